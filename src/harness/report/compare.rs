//! What changed between two runs.

use std::collections::{BTreeMap, BTreeSet};

use super::Report;
use crate::text::{counted, thousands};
use crate::verdict::{Changes, Verdict};

impl Report {
    /// What improved and what regressed from this report to `new`.
    pub fn changes_to(&self, new: &Self) -> Changes {
        let mut changes = Changes::default();
        let (was, is) = (self.verdict(), new.verdict());
        let mut add = |is_better: bool, line: String| {
            if is_better { &mut changes.improved } else { &mut changes.regressed }.push(line);
        };
        if (was == Verdict::Fail) != (is == Verdict::Fail) {
            add(was == Verdict::Fail, format!("the verdict was {was}, and is {is}"));
        }
        for op in self.candidate.ops.symmetric_difference(&new.candidate.ops) {
            let is_gained = new.candidate.has(op);
            add(is_gained, format!("{op} is {} declared", if is_gained { "now" } else { "no longer" }));
        }
        let (old_suites, new_suites) = (self.suites_compared(), new.suites_compared());
        for suite in old_suites.symmetric_difference(&new_suites) {
            let is_gained = new_suites.contains(suite);
            add(is_gained, format!("the suite {suite} is {} compared", if is_gained { "now" } else { "no longer" }));
        }
        let (old_causes, new_causes) = (self.causes(), new.causes());
        for key @ (suite, cause) in old_causes.keys().chain(new_causes.keys()).collect::<BTreeSet<_>>() {
            let (before, after) = (*old_causes.get(key).unwrap_or(&0), *new_causes.get(key).unwrap_or(&0));
            // A failure that is gone because its suite was not run is no gain.
            if after > before || after < before && new_suites.contains(suite) {
                add(after < before, format!("{cause}: {}, was {}", counted(after, "case"), thousands(before)));
            }
        }
        let asked_otherwise = self.mismatches(new).into_iter().filter(|what| *what != "the candidate");
        changes.notes.extend(asked_otherwise.map(|what| format!("the runs differ in {what}")));
        for (old, new) in
            self.suites.iter().filter_map(|old| Some((old, new.suites.iter().find(|it| it.name == old.name)?)))
        {
            if (old.hashes.cases, old.agreed) == (new.hashes.cases, new.agreed)
                && old.hashes.candidate != new.hashes.candidate
            {
                changes.notes.push(format!("in {}, as many cases agree, but some answers have changed", old.name));
            }
        }
        changes
    }

    fn suites_compared(&self) -> BTreeSet<&str> {
        self.suites.iter().filter(|suite| suite.compared() > 0).map(|suite| suite.name.as_str()).collect()
    }

    /// The cases that fail for each suite and cause, known or not.
    fn causes(&self) -> BTreeMap<(&str, String), u64> {
        let mut causes = BTreeMap::new();
        for group in &self.failures {
            *causes.entry((group.suite.as_str(), format!("{} ({})", group.title(), group.tier))).or_default() +=
                group.count;
        }
        causes
    }
}
