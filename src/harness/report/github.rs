//! Annotations and a job summary for GitHub Actions.

use std::fmt::Write;
use std::path::Path;

use super::{Run, SuiteReport};
use crate::text::plain;
use crate::text::thousands;

/// GitHub shows ten annotations of a kind for each step.
const ANNOTATIONS: usize = 10;
/// A job summary may take 1 MiB.
const SUMMARISED: usize = 50;

/// `text` as the message of a workflow command.
fn command_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// `text` as Markdown that shows just that text.
fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '<' | '>' | '&' => format!("&#{};", u32::from(c)),
        ',' | ';' => c.into(),
        _ if c.is_ascii_punctuation() => format!("\\{c}"),
        _ => c.into(),
    };
    plain(text).chars().map(escape).collect()
}

impl Run {
    /// Workflow commands that annotate a job with what failed, for a report published in `out`.
    pub fn github_annotations(&self, out: &Path) -> String {
        let problems = self.report.problems.iter().map(|problem| ("chunkproof".into(), plain(problem)));
        let failures = self.failures.iter().filter(|failure| failure.group.fails);
        let failures = failures.map(|it| (plain(&it.group.title()), self.report.failure_text(it, Some(out), false)));
        let annotation = |(title, text): (String, String)| {
            let title = command_data(&title).replace(':', "%3A").replace(',', "%2C");
            format!("::error title={title}::{}\n", command_data(text.trim_end()))
        };
        problems.chain(failures).take(ANNOTATIONS).map(annotation).collect()
    }

    /// The verdict, the suites and the failures in Markdown, for `$GITHUB_STEP_SUMMARY`.
    pub fn github_summary(&self) -> String {
        let report = &self.report;
        let candidate = markdown(&report.candidate.to_string());
        let mut text =
            format!("## chunkproof: {} for {candidate}\n\n{}\n\n", report.verdict(), markdown(&report.summary()));
        for line in report.problems.iter().cloned().chain(report.notes()) {
            _ = writeln!(text, "- {}", markdown(&line));
        }
        _ = writeln!(
            text,
            "\n| suite | {} | evidence |\n|---|{}---|",
            SuiteReport::COLUMNS.join(" | "),
            "--:|".repeat(8)
        );
        for suite in &report.suites {
            let cells = suite.columns().map(thousands).join(" | ");
            _ = writeln!(text, "| {} | {cells} | {} |", markdown(&suite.name), suite.evidence_text());
        }
        if !self.failures.is_empty() {
            text += "\n| | cause | cases | rule | expected | found |\n|---|---|--:|---|---|---|\n";
        }
        for failure in self.failures.iter().take(SUMMARISED) {
            let (label, title, count) = (failure.label(), failure.group.title(), thousands(failure.group.count));
            let cells = [&label, &title, &count, &failure.rule_text, &failure.expected, &failure.found];
            _ = writeln!(text, "| {} |", cells.map(|cell| markdown(cell)).join(" | "));
        }
        if self.failures.len() > SUMMARISED {
            _ = writeln!(text, "\n{} more are in `report.html`.", self.failures.len() - SUMMARISED);
        }
        text + &format!("\nsha256 `{}`\n\n", report.seal().sha256())
    }
}
