//! A run in words: for the terminal, and for the other reports to quote.

use std::fmt::Write;
use std::path::Path;

use similar::{ChangeTag, TextDiff};

use super::{Report, Run, SuiteReport};

use crate::harness::{Evidence, Failure, Outcome};
use crate::text::{counted, plain, thousands};
use crate::verdict::{Standing, Verdict};

/// The terminal shows this many failures in full, and one line for each of the rest.
const IN_FULL: usize = 10;

/// One side of a diff: pieces of printable text, each marked if the other side lacks it.
pub(super) type Marked = Vec<(bool, String)>;

/// Escape codes, if they are wanted.
#[derive(Clone, Copy)]
struct Paint(bool);

impl Paint {
    const BOLD: &str = "1";
    const RED: &str = "31";
    const GREEN: &str = "32";
    const YELLOW: &str = "33";

    fn with(self, code: &str, text: &str) -> String {
        if self.0 { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }

    fn diff(self, colour: &str, pieces: &Marked) -> String {
        let piece = |(marked, text): &(bool, String)| {
            self.with(&format!("{colour}{}", if *marked { ";1;4" } else { "" }), text)
        };
        pieces.iter().map(piece).collect()
    }
}

impl SuiteReport {
    /// `model 5,000, self 12`, strongest first.
    pub(super) fn evidence_text(&self) -> String {
        let kinds = self.evidence.iter().rev().map(|(kind, cases)| format!("{kind} {}", thousands(*cases)));
        kinds.collect::<Vec<_>>().join(", ")
    }

    /// The headings of [`columns`](Self::columns).
    pub(super) const COLUMNS: [&str; 8] =
        ["cases", "values", "agreed", "required", "quirk", "unsupported", "crashed", "timed out"];

    /// Its row in a table, with the differences split by tier.
    pub(super) fn columns(&self) -> [u64; 8] {
        let required = self.differed - self.quirks;
        [self.cases, self.values, self.agreed, required, self.quirks, self.unsupported, self.crashed, self.timed_out]
    }
}

impl Report {
    /// The result, in a sentence or two.
    pub fn summary(&self) -> String {
        let total = self.total();
        let mut summary = format!("{} of {} agreed", thousands(total.agreed), counted(total.cases, "case"));
        let causes = self.failures.iter().filter(|group| group.fails).count() as u64;
        let tolerated = total.cases - total.agreed - total.failed - total.known;
        let parts = [
            (total.failed, format!("{} failed, for {}", thousands(total.failed), counted(causes, "cause"))),
            (total.known, counted(total.known, "known difference")),
            (tolerated, format!("{} tolerated", counted(tolerated, "quirk"))),
        ];
        parts.iter().filter(|(count, _)| *count > 0).for_each(|(_, part)| summary += &format!("; {part}"));
        summary.push('.');
        if total.cases > 0 && total.evidence.keys().eq([&Evidence::Own]) {
            summary += " The only reference was chunkproof's own library.";
        }
        if let Some(shard) = self.shard {
            summary += &format!(" This is shard {shard}; only the merged report can pass.");
        }
        summary
    }

    /// How each suite's run was limited.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        self.suites.iter().filter_map(|suite| Some(format!("{}: {}", suite.name, suite.note.as_ref()?)))
    }

    /// `failure` in full, with the command that replays it if the report is in a folder.
    pub(super) fn failure_text(&self, failure: &Failure, out: Option<&Path>, styled: bool) -> String {
        let replay = out.map(|out| format!("  replay   {}\n", self.replay_command(failure, out)));
        failure.to_text(styled) + &replay.unwrap_or_default()
    }

    /// The command that replays `failure`, once the report is in the folder `out`.
    pub(super) fn replay_command(&self, failure: &Failure, out: &Path) -> String {
        let file = out.join(failure.group.file()).display().to_string();
        let candidate = self.host.candidate.iter().flat_map(|command| ["--candidate", command]);
        let words = ["chunkproof", "replay", &file].into_iter().chain(candidate);
        plain(&shlex::try_join(words).unwrap_or_default())
    }
}

impl Failure {
    /// One word for how it counts.
    pub(super) fn label(&self) -> String {
        match (self.group.standing, self.group.outcome) {
            (Standing::Known, _) => "known".into(),
            (Standing::Changed, _) => "changed".into(),
            (Standing::New, Outcome::Differed) => self.group.tier.to_string(),
            (Standing::New, outcome) => outcome.to_string(),
        }
    }

    /// What there is to say besides the rule and the two values, as printable text under headings.
    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let seen_in = self.seen_in.as_ref().map(|report| format!(" (seen in {report})")).unwrap_or_default();
        let changed = "The known-difference file lists this case as failing in another way.";
        let stood_in =
            "Our own library answered for the smaller inputs, having agreed with the reference on the whole case.";

        let facts = [
            ("known", (self.group.standing == Standing::Changed).then(|| changed.into())),
            ("reason", self.reason.clone()),
            ("case", Some(format!("{}{seen_in}", self.group.case))),
            ("shrunk", self.shrunk_against_self.then(|| stood_in.into())),
            ("input", Some(self.input.clone())),
            ("at", Some(self.path.clone()).filter(|path| !path.is_empty())),
        ];
        facts.into_iter().filter_map(|(name, text)| Some((name, plain(&text?)))).collect()
    }

    /// The lines of its detail, printable.
    pub(super) fn detail_lines(&self) -> Vec<String> {
        self.detail.lines().map(|line| plain(&line.replace('\t', "    "))).collect()
    }

    /// The reference's value and the candidate's, with what differs marked.
    pub(super) fn diff(&self) -> [Marked; 2] {
        let (expected, found) = (plain(&self.expected), plain(&self.found));
        let (old, new) = (words(&expected), words(&found));
        let diff = TextDiff::from_slices(&old, &new);
        // Marks help only where the two are alike.
        let alike = diff.ratio() >= 0.5;
        [ChangeTag::Insert, ChangeTag::Delete].map(|other_side| {
            let mut pieces = Marked::new();
            for change in diff.iter_all_changes().filter(|change| change.tag() != other_side) {
                let marked = alike && change.tag() != ChangeTag::Equal;
                match pieces.last_mut() {
                    Some((last, text)) if *last == marked => text.push_str(change.value()),
                    _ => pieces.push((marked, change.value().into())),
                }
            }
            pieces
        })
    }

    fn heading(&self, paint: Paint) -> String {
        let colour = if self.group.fails { Paint::RED } else { Paint::YELLOW };
        let title = paint.with(Paint::BOLD, &plain(&self.group.title()));
        format!(
            "{} {title} ({})\n",
            paint.with(colour, &format!("[{}]", self.label())),
            counted(self.group.count, "case")
        )
    }

    /// The failure in full, with foreign text made printable; in colour if `styled`.
    pub fn to_text(&self, styled: bool) -> String {
        let paint = Paint(styled);
        let [expected, found] = self.diff();
        let mut lines = vec![("rule", plain(&self.rule_text))];
        lines.extend(self.facts());
        lines.extend([("expected", paint.diff(Paint::GREEN, &expected)), ("found", paint.diff(Paint::RED, &found))]);
        // The bar keeps an adapter's line from passing for one of ours, or for a command to a CI runner.
        lines.extend(self.detail_lines().into_iter().map(|line| ("", format!("| {line}"))));
        lines.iter().fold(self.heading(paint), |text, (name, line)| format!("{text}  {name:<9}{line}\n"))
    }
}

impl Run {
    /// The failures, a table of the suites and the verdict; in colour if `styled`.
    ///
    /// With the folder that it was published in, each failure shows the command that replays it.
    pub fn to_text(&self, out: Option<&Path>, styled: bool) -> String {
        let (report, paint, mut text) = (&self.report, Paint(styled), String::new());
        let in_full = self.failures.iter().take(IN_FULL).take_while(|failure| failure.group.fails).count();
        for failure in &self.failures[..in_full] {
            text += &report.failure_text(failure, out, styled);
            text.push('\n');
        }
        text.extend(self.failures[in_full..].iter().map(|failure| failure.heading(paint)));
        text.extend((in_full < self.failures.len()).then_some('\n'));
        text += &table(report, paint);

        let sides =
            [format!("candidate: {}", report.candidate), format!("reference: {}", report.references.join("; "))];
        for line in sides.into_iter().chain(report.notes()) {
            _ = writeln!(text, "{}", plain(&line));
        }
        for problem in &report.problems {
            _ = writeln!(text, "{} {}", paint.with(Paint::RED, "problem:"), plain(problem));
        }
        let colour = match report.verdict() {
            Verdict::Pass => Paint::GREEN,
            Verdict::Fail => Paint::RED,
            Verdict::Partial => Paint::YELLOW,
        };
        let verdict = paint.with(&format!("1;{colour}"), &report.verdict().to_string().to_uppercase());
        _ = writeln!(text, "\n{verdict} {}\nsha256 {}", report.summary(), report.seal().sha256());
        text
    }
}

/// The suites, without the columns of failures that none has.
fn table(report: &Report, paint: Paint) -> String {
    if report.suites.is_empty() {
        return String::new();
    }
    let totals = report.total().columns();
    let row = |name: &str, cells: [String; 8], evidence: &str| {
        let shown = cells.iter().enumerate().filter(|&(column, _)| column < 3 || totals[column] > 0);
        let width = |column: usize| SuiteReport::COLUMNS[column].len().max(thousands(totals[column]).len()) + 2;
        let cells: String = shown.map(|(column, cell)| format!("{cell:>0$}", width(column))).collect();
        format!("{:<11}{cells}  {evidence}", plain(name)).trim_end().to_owned()
    };
    let mut text = paint.with(Paint::BOLD, &row("suite", SuiteReport::COLUMNS.map(Into::into), "evidence")) + "\n";
    for suite in &report.suites {
        _ = writeln!(text, "{}", row(&suite.name, suite.columns().map(thousands), &suite.evidence_text()));
    }
    text + "\n"
}

/// Words, escapes such as `\uD800`, and each other character by itself.
fn words(mut text: &str) -> Vec<&str> {
    let next = || {
        let first = text.chars().next()?;
        let rest = &text[first.len_utf8()..];
        let rest = if first.is_alphanumeric() || first == '\\' {
            rest.trim_start_matches(char::is_alphanumeric)
        } else {
            rest
        };
        let word = &text[..text.len() - rest.len()];
        text = rest;
        Some(word)
    };
    std::iter::from_fn(next).collect()
}
