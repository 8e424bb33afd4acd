//! The report of a comparison: writing it, joining its shards, and comparing two.

mod map;
mod page;

use std::collections::BTreeSet;
use std::path::Path;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde::{Deserialize, Serialize};

use super::comparison::{COMMONEST, NOTES};
use super::findings::{self, commonest};
use super::outcome::{Story, add};
use super::text::counts_in_words;
use super::{Kind, Outcome, Record, Summary};
use crate::error::{Error, Result};
use crate::text::printable;
use crate::verdict::{self, Changes, FORMAT, OutDir, Sealed, Shard, pretty_json, read_json};

/// Holds what `report.json` must not: the words for the differences, which quote the worlds.
const STORY_FILE: &str = "failures/differences.json";

#[derive(Serialize, Deserialize)]
struct StoryFile<S> {
    format: u32,
    /// The hash of the report that it belongs to.
    report: String,
    #[serde(flatten)]
    story: S,
}

impl Outcome {
    /// Writes `report.html`, `junit.xml`, the differences and, last, `report.json`. The comparison must have had `reporting` set.
    pub fn publish(&self, out: OutDir) -> Result<Sealed> {
        let sealed = Sealed::new(verdict::Kind::Diff, self.verdict(), &self.summary);
        if !self.story.commonest.is_empty() {
            let file = StoryFile { format: FORMAT, report: sealed.sha256().into(), story: &self.story };
            out.write(STORY_FILE, &pretty_json(&file))?;
        }
        out.write("junit.xml", &self.junit()?)?;
        out.write("report.html", &page::render(self, &sealed)?)?;
        out.publish(&sealed)?;
        Ok(sealed)
    }

    /// Reads what [`Outcome::publish`] wrote, from the folder or its `report.json`. The words for the
    /// differences are read too, if they are still beside it.
    pub fn read(path: &Path) -> Result<Self> {
        let sealed = Sealed::read(path)?;
        let file = if path.is_dir() { path } else { crate::durable::parent(path) }.join(STORY_FILE);
        let stored =
            file.is_file().then(|| read_json::<StoryFile<Story>>(&file, "a list of differences")).transpose()?;
        let story =
            stored.filter(|stored| stored.report == sealed.sha256()).map(|stored| stored.story).unwrap_or_default();
        Ok(Self { summary: sealed.body(verdict::Kind::Diff)?, story, observed: Vec::new() })
    }

    /// Joins the shards of one comparison. Missing, repeated and mismatched ones are refused.
    pub fn merge(mut shards: Vec<Self>) -> Result<Self> {
        Shard::check_complete(shards.iter().map(|shard| shard.summary.shard))?;
        shards.sort_by_key(|shard| shard.summary.shard.map(String::from));
        let story = merge_stories(shards.iter_mut().map(|shard| std::mem::take(&mut shard.story)));
        let mut summary = Summary { shard: None, ..shards.remove(0).summary };
        shards.into_iter().try_for_each(|shard| summary.absorb(shard.summary))?;
        summary.regions.sort_by_cached_key(|region| (region.dimension.clone(), region.kind, region.x, region.z));
        summary.known.iter_mut().for_each(|known| known.fixed.sort());
        summary.check_something_was_compared()?;
        Ok(Self { summary, story, observed: Vec::new() })
    }

    /// A test for each region and each differing file, and one for the whole.
    fn junit(&self) -> Result<String> {
        let case = |name: &str, failure: Option<(String, String)>| {
            let mut status = TestCaseStatus::success();
            if let Some((message, description)) = failure {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_message(message).set_description(description);
            }
            TestCase::new(&*printable(name), status)
        };
        let summary = &self.summary;
        let mut suite = TestSuite::new("diff");
        suite.add_test_case(case(
            "the worlds are the same",
            summary.failed().then(|| (summary.sentence(), self.to_string())),
        ));
        for region in &summary.regions {
            let name = format!("{} {} region ({}, {})", region.dimension, region.kind, region.x, region.z);
            suite.add_test_case(case(
                &name,
                (!region.failing.is_empty()).then(|| (counts_in_words(&region.counts), String::new())),
            ));
        }
        for (name, file) in &summary.differing_files {
            let failed = file.standing != verdict::Standing::Known;
            suite.add_test_case(case(name, failed.then(|| (counts_in_words(&file.counts), String::new()))));
        }
        let mut report = quick_junit::Report::new("chunkproof diff");
        report.add_test_suite(suite);
        report.to_string().map_err(|error| Error::invalid(format!("cannot write junit.xml: {error}")))
    }
}

impl Summary {
    /// The records that differ in only one of this comparison and a `new` one, less the known ones, and the counts that moved.
    pub fn changes_to(&self, new: &Self) -> Changes {
        let [before, after] = [self, new].map(|summary| summary.records(false).collect::<BTreeSet<Record>>());
        let mut changes = Changes {
            improved: before.difference(&after).map(|record| format!("{record} no longer differs")).collect(),
            regressed: after.difference(&before).map(|record| format!("{record} now differs")).collect(),
            notes: Vec::from_iter(self.rules.check_same(&new.rules).err().map(|error| error.to_string())),
        };
        for kind in Kind::ALL {
            let [was, is] = [self, new].map(|summary| summary.counts.get(&kind).copied().unwrap_or(0));
            let list = if is < was { &mut changes.improved } else { &mut changes.regressed };
            list.extend((is != was).then(|| format!("differences in {}: {was} -> {is}", kind.plural())));
        }
        changes.notes.extend((self.shard != new.shard).then(|| "the reports are of different shards".into()));
        changes
    }

    fn absorb(&mut self, other: Self) -> Result<()> {
        self.rules.check_same(&other.rules)?;
        match (&mut self.known, other.known) {
            (None, None) => {}
            (Some(known), Some(other)) if known.hash == other.hash => {
                (known.known, known.new, known.changed) =
                    (known.known + other.known, known.new + other.new, known.changed + other.changed);
                known.fixed.extend(other.fixed);
            }
            _ => return Err(Error::invalid("mismatched shards: they were made with different --known files")),
        }
        for (tally, other) in [(&mut self.chunks, other.chunks), (&mut self.files, other.files)] {
            tally.compared += other.compared;
            tally.differing += other.differing;
        }
        if let Some((hashes, other)) = self.hashes.as_mut().zip(other.hashes) {
            hashes.a += other.a;
            hashes.b += other.b;
            hashes.differences += other.differences;
        }
        add(&mut self.counts, &other.counts);
        add(&mut self.left_out, &other.left_out);
        self.regions.extend(other.regions);
        self.differing_files.extend(other.differing_files);
        Ok(())
    }
}

fn merge_stories(stories: impl Iterator<Item = Story>) -> Story {
    let (mut whole, mut changes) = (Story::default(), findings::Changes::default());
    for story in stories.filter(|story| !story.commonest.is_empty()) {
        // A shard keeps only its own commonest, so a change that missed its list goes uncounted.
        whole.commonest_is_approximate |= story.commonest_is_approximate || story.commonest.len() == COMMONEST;
        story
            .commonest
            .into_iter()
            .for_each(|change| *changes.entry((change.kind, change.change)).or_default() += change.count);
        whole.details.extend(story.details);
        whole.notes.extend(story.notes);
        whole = Story { a: story.a, b: story.b, origin: story.origin, most_details: story.most_details, ..whole };
    }
    whole.commonest = commonest(changes, COMMONEST);
    whole.notes.truncate(NOTES);
    let kinds = Kind::ALL
        .map(|kind| whole.details.iter().filter(move |detail| detail.difference.kind == kind).take(whole.most_details));
    whole.details = kinds.into_iter().flatten().cloned().collect();
    whole
}
