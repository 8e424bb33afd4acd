//! An outcome in words.

use std::fmt;

use super::outcome::Summary;
use super::{Kind, LeftOut, Outcome};
use crate::text::{counted, printable, thousands};

/// The commonest changes and the stale known differences that the terminal lists.
const LISTED: usize = 10;

/// As `blocks 12, entities 1`.
#[cfg(feature = "harness")]
pub(super) fn counts_in_words(counts: &super::Counts) -> String {
    counts.iter().map(|(kind, &count)| format!("{} {}", kind.plural(), thousands(count))).collect::<Vec<_>>().join(", ")
}

/// What was left out, as `clocks 2,048, unfinished chunks 12`.
pub fn left_out_in_words(left_out: &LeftOut) -> String {
    left_out
        .iter()
        .map(|(reason, &count)| format!("{} {}", printable(reason), thousands(count)))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Summary {
    /// The result, in a sentence.
    pub(super) fn sentence(&self) -> String {
        let tallies = [(self.chunks, "chunk"), (self.files, "file")];
        let join =
            |parts: Vec<String>| if parts.is_empty() { "no chunks and no files".into() } else { parts.join(" and ") };
        let shard = self.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
        let upgraded = self.rules.upgraded_to.map(|version| format!(", upgraded to {version}")).unwrap_or_default();
        let under = format!("(profile {}{upgraded}{shard})", self.rules.profile);
        if self.counts.is_empty() {
            let compared = tallies
                .iter()
                .filter(|(tally, _)| tally.compared > 0)
                .map(|(tally, noun)| counted(tally.compared, noun));
            return format!("The same: {} compared {under}.", join(compared.collect()));
        }
        let differing = tallies.iter().filter(|(tally, _)| tally.compared > 0);
        let differing = differing
            .map(|(tally, noun)| format!("{} of {}", thousands(tally.differing), counted(tally.compared, noun)));
        format!("{} in {} {under}.", counted(self.counts.values().sum(), "difference"), join(differing.collect()))
    }

    /// What a reader must know to make sense of the counts.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(known) = &self.known {
            let [accepted, new, changed, fixed] =
                [known.known, known.new, known.changed, known.fixed.len() as u64].map(thousands);
            remarks.push(format!(
                "Known differences, by chunk or file: {accepted} as listed, {new} new, {changed} changed, {fixed} gone."
            ));
            remarks.extend(
                known.fixed.iter().take(LISTED).map(|id| format!("Listed, but no longer different: {}", printable(id))),
            );
            remarks.extend(self.failed().then(|| "If this is as intended, run again with --update-known.".into()));
        }
        if let Some(&count) = self.counts.get(&Kind::DataVersion).filter(|_| self.rules.upgraded_to.is_none()) {
            let records = counted(count, "record");
            remarks.push(format!(
                "The data version differs in {records}. To compare both sides as 26.3 would read them, add --upgrade."
            ));
        }
        if self.counts.contains_key(&Kind::Unreadable) {
            remarks.push("What cannot be read is never the same; `chunkproof check` tells more about damage.".into());
        }
        if !self.left_out.is_empty() {
            remarks.push(format!("Left out: {}.", left_out_in_words(&self.left_out)));
        }
        let idle = self
            .rules
            .ignore
            .iter()
            .filter(|path| self.shard.is_none() && !self.left_out.contains_key(&format!("--ignore {path}")));
        remarks.extend(idle.map(|path| format!("--ignore {} matched nothing.", printable(path))));
        remarks
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { summary, story, .. } = self;
        writeln!(f, "{}", summary.sentence())?;
        let width = summary.counts.values().map(|&count| thousands(count).len()).max().unwrap_or(0);
        for (kind, &count) in &summary.counts {
            writeln!(f, "  {:>width$}  {}", thousands(count), kind.plural())?;
        }
        // Where every change is listed below, a ranking would only repeat them.
        if story.commonest.first().is_some_and(|change| change.count > 1)
            || story.details.is_empty() && !story.commonest.is_empty()
        {
            writeln!(f, "\nCommonest changes{}", if story.commonest_is_approximate { " (at least)" } else { "" })?;
            for change in story.commonest.iter().take(LISTED) {
                writeln!(
                    f,
                    "  {:>width$}  {}: {}",
                    thousands(change.count),
                    change.kind.plural(),
                    printable(&change.change)
                )?;
            }
        }
        for details in story.details.chunk_by(|a, b| a.difference.kind == b.difference.kind) {
            let kind = details[0].difference.kind;
            writeln!(f)?;
            details.iter().try_for_each(|detail| writeln!(f, "{detail}"))?;
            if details.len() == story.most_details && summary.counts.get(&kind) > Some(&(details.len() as u64)) {
                writeln!(f, "… (--details N lists N of each kind)")?;
            }
        }
        let remarks = summary.remarks();
        if !remarks.is_empty() && !summary.counts.is_empty() {
            writeln!(f)?;
        }
        remarks.iter().try_for_each(|remark| writeln!(f, "{remark}"))
    }
}
