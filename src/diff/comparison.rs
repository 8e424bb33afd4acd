//! Comparing two worlds.

use std::collections::BTreeSet;

use super::findings::{ByKind, Changes, Findings, commonest};
use super::options::Rules;
use super::outcome::{FileResult, Hashes, Note, Ratchet, RegionResult, Story, Summary, add};
use super::pair::{Compared, Pair};
use super::walk::{Job, Progress, walk};
use super::{Comparer, Counts, Detail, Difference, Kind, Options, Outcome};
use crate::error::{Error, Result};
use crate::pos::ChunkPos;
use crate::storage::{ChunkKey, Form, Storage};
use crate::verdict::{Known, Observed, SetHash, Shard, Standing};

/// The chunks that a map tells of on a click, and the lines of each kind for each.
pub(super) const NOTES: usize = 2000;
const LINES_A_KIND: usize = 4;
/// Distinct changes that are counted in one job, and in all. Past these, the rarest are forgotten.
const CHANGES_A_JOB: usize = 2048;
const CHANGES: usize = 10_000;
/// The commonest changes that are kept in the end.
pub(super) const COMMONEST: usize = 20;

/// Compares two worlds, folders, regions or files.
///
/// ```no_run
/// use chunkproof::{World, diff};
///
/// let (before, after) = (World::open("before")?, World::open("after")?);
/// let outcome = diff::worlds(before.storage(), after.storage(), &diff::Options::default())?;
/// assert!(outcome.is_same(), "{outcome}");
/// # Ok::<(), chunkproof::Error>(())
/// ```
pub fn worlds(a: &dyn Storage, b: &dyn Storage, options: &Options) -> Result<Outcome> {
    Comparison { options: options.clone(), ..Comparison::default() }.run(a, b)
}

/// A comparison of two worlds, with all that [`worlds`] leaves at its default.
pub struct Comparison<'a> {
    /// What counts as the same.
    pub options: Options,
    /// How many differences of each kind to put into words.
    pub details: usize,
    /// The part of the regions and files to compare.
    pub shard: Option<Shard>,
    /// The differences to accept.
    pub known: Option<&'a Known>,
    /// Keeps what [`Outcome::accept`] needs.
    pub updating: bool,
    /// Keeps what a report needs. To hash both sides, even identical records are then read.
    pub reporting: bool,
    /// Is told how far it has come.
    pub progress: Option<Progress<'a>>,
}

impl Default for Comparison<'_> {
    fn default() -> Self {
        let (options, details) = (Options::default(), Self::DETAILS);
        Self { options, details, shard: None, known: None, updating: false, reporting: false, progress: None }
    }
}

/// One record that differs.
struct Differing {
    /// `None` for a file, and for a region that does not open.
    chunk: Option<ChunkPos>,
    observed: Observed,
    standing: Standing,
    counts: Counts,
    details: Vec<Difference>,
}

/// The results of one job.
#[derive(Default)]
struct Done {
    compared: Vec<Option<ChunkPos>>,
    left_out: u64,
    differing: Vec<Differing>,
    changes: Changes,
    approximate: bool,
    hashes: [SetHash; 2],
}

struct Gathered {
    outcome: Outcome,
    changes: Changes,
    /// For more details of each kind.
    room: ByKind<usize>,
    /// The listed records that still differ.
    met: BTreeSet<String>,
}

impl Comparison<'_> {
    /// The default for `details`.
    pub const DETAILS: usize = 20;

    /// Compares every record, in parallel and in bounded memory. The outcome does not depend on the number of threads.
    pub fn run(&self, a: &dyn Storage, b: &dyn Storage) -> Result<Outcome> {
        if let Some([file, other]) =
            [[a, b], [b, a]].into_iter().find(|[a, b]| a.form() == Form::File && b.form() != Form::File)
        {
            let message = format!(
                "is a single file that holds no chunks, and cannot be compared with {}",
                other.path().display()
            );
            return Err(Error::invalid(message).at(file.path().display()));
        }
        let known = self.known.map(|known| Ratchet { hash: known.hash(), ..Ratchet::default() });
        let hashes = self.reporting.then(Hashes::default);
        let summary = Summary {
            rules: Rules::of(&self.options, &[a, b]),
            shard: self.shard,
            known,
            hashes,
            ..Summary::default()
        };
        let origins: BTreeSet<_> = [a, b].iter().filter_map(|side| Some(side.origin()?.dimension)).collect();
        let origin = origins
            .first()
            .filter(|_| origins.len() == 1 && a.form() != Form::World && b.form() != Form::World)
            .cloned();
        let story = Story {
            a: a.path().display().to_string(),
            b: b.path().display().to_string(),
            origin,
            most_details: self.details,
            ..Story::default()
        };
        let outcome = Outcome { summary, story, observed: Vec::new() };
        let mut gathered =
            Gathered { outcome, changes: Changes::default(), room: [self.details; _], met: BTreeSet::new() };

        let work = |gathered: &_, comparer: &mut _, job: &_| self.job([a, b], gathered, comparer, job);
        let merge = |gathered: &mut _, job: &_, done| self.merge(gathered, job, done);
        let left_out = walk([a, b], (&self.options, self.shard, self.progress), &mut gathered, work, merge)?;

        let Gathered { mut outcome, changes, met, .. } = gathered;
        let Outcome { summary, story, .. } = &mut outcome;
        add(&mut summary.left_out, &left_out);
        summary.regions.retain(|region| !region.compared.is_empty() || !region.counts.is_empty());
        if let Some((known, ratchet)) = self.known.zip(summary.known.as_mut()) {
            let held = |id: &&str| self.shard.is_none_or(|shard| shard.holds(&shard_key(id)));
            ratchet.fixed = known.ids().filter(|id| !met.contains(*id)).filter(held).map(String::from).collect();
        }
        story.commonest = commonest(changes, COMMONEST);
        story.details.sort_by_key(|detail| detail.difference.kind);
        summary.check_something_was_compared()?;
        Ok(outcome)
    }

    fn job(
        &self,
        worlds: [&dyn Storage; 2],
        gathered: &Gathered,
        comparer: &mut Comparer,
        job: &Job<'_, 2>,
    ) -> Result<Done> {
        let noting = self.reporting && gathered.outcome.story.notes.len() < NOTES;
        let (mut room, least) = (gathered.room, if noting { LINES_A_KIND } else { 0 });
        let mut pair =
            Pair { worlds, options: &self.options, hashing: self.reporting, comparer, room, hashes: [None; 2] };
        let mut done = Done::default();
        let mut next = |chunk, id: &dyn Fn() -> String, compare: &mut dyn FnMut(&mut Pair<'_>) -> Result<Compared>| {
            pair.room = room.map(|room| room.max(least));
            let compared = compare(&mut pair)?;
            for (sum, hash) in done.hashes.iter_mut().zip(pair.hashes).filter(|_| self.reporting) {
                hash.inspect(|hash| sum.add(&id(), hash.as_bytes()));
            }
            match compared {
                Compared::LeftOut => done.left_out += 1,
                Compared::Same => done.compared.push(chunk),
                Compared::Differs(findings) => {
                    done.compared.push(chunk);
                    let differing = self.differing(chunk, id(), *findings, &mut done);
                    differing
                        .details
                        .iter()
                        .for_each(|detail| room[detail.kind as usize] = room[detail.kind as usize].saturating_sub(1));
                    done.differing.push(differing);
                }
            }
            Ok::<_, Error>(())
        };
        match job {
            Job::File { name, entries } => next(None, &|| name.clone(), &mut |pair| pair.file(entries))?,
            Job::Chunks { regions, first, .. } if regions.sides.iter().flatten().any(Result::is_err) => {
                if *first {
                    next(None, &|| regions.key.to_string(), &mut |pair| pair.region(regions))?;
                }
            }
            Job::Chunks { regions, chunks, .. } => {
                for &pos in chunks {
                    next(Some(pos), &|| regions.key.chunk(pos).to_string(), &mut |pair| pair.chunk(regions, pos))?;
                }
            }
        }
        Ok(done)
    }

    fn differing(&self, chunk: Option<ChunkPos>, id: String, mut findings: Findings, done: &mut Done) -> Differing {
        let counts = findings.counts();
        let cause = counts.keys().map(|kind| kind.plural()).collect::<Vec<_>>().join(", ");
        let how = format!("{} {:032x}", findings.total(), findings.fingerprint());
        let standing = self.known.map_or(Standing::New, |known| known.standing(&id, &how));
        if standing == Standing::Known {
            findings.details.clear();
        } else {
            done.approximate |= add_changes(&mut done.changes, findings.changes, CHANGES_A_JOB);
        }
        Differing { chunk, observed: Observed { id, how, cause }, standing, counts, details: findings.details }
    }

    fn merge(&self, gathered: &mut Gathered, job: &Job<'_, 2>, done: Done) {
        let Outcome { summary, story, .. } = &mut gathered.outcome;
        story.commonest_is_approximate |= done.approximate | add_changes(&mut gathered.changes, done.changes, CHANGES);
        if done.left_out > 0 {
            *summary.left_out.entry(Rules::UNFINISHED.into()).or_default() += done.left_out;
        }
        if let Some(hashes) = &mut summary.hashes {
            hashes.a += done.hashes[0];
            hashes.b += done.hashes[1];
        }
        let tally = if matches!(job, Job::File { .. }) { &mut summary.files } else { &mut summary.chunks };
        tally.compared += done.compared.len() as u64;
        tally.differing += done.differing.len() as u64;
        if let Job::Chunks { regions, first, .. } = job {
            let (key, (counts, compared, differing, failing)) = (&regions.key, Default::default());
            let (dimension, kind, x, z) = (key.dimension.clone(), key.kind, key.pos.x, key.pos.z);
            summary.regions.extend(first.then_some(RegionResult {
                dimension,
                kind,
                x,
                z,
                counts,
                compared,
                differing,
                failing,
            }));
            let region = summary.regions.last_mut().expect("a region's first job comes first");
            done.compared.iter().flatten().for_each(|pos| region.compared.add(pos.slot()));
        }
        for differing in done.differing {
            self.count(gathered, job, &differing);
            self.tell(gathered, job, differing);
        }
    }

    fn count(
        &self,
        gathered: &mut Gathered,
        job: &Job<'_, 2>,
        Differing { chunk, observed, standing, counts, .. }: &Differing,
    ) {
        let summary = &mut gathered.outcome.summary;
        add(&mut summary.counts, counts);
        if let Some(hashes) = &mut summary.hashes {
            hashes.differences.add(&observed.id, observed.how.as_bytes());
        }
        if let Some(ratchet) = &mut summary.known {
            *match standing {
                Standing::New => &mut ratchet.new,
                Standing::Changed => &mut ratchet.changed,
                Standing::Known => &mut ratchet.known,
            } += 1;
            gathered.met.extend((*standing != Standing::New).then(|| observed.id.clone()));
        }
        match (job, summary.regions.last_mut()) {
            (Job::Chunks { .. }, Some(region)) => {
                add(&mut region.counts, counts);
                chunk.inspect(|pos| region.differing.add(pos.slot()));
                chunk.filter(|_| *standing != Standing::Known).inspect(|pos| region.failing.add(pos.slot()));
            }
            _ => drop(
                summary
                    .differing_files
                    .insert(observed.id.clone(), FileResult { counts: counts.clone(), standing: *standing }),
            ),
        }
    }

    fn tell(
        &self,
        gathered: &mut Gathered,
        job: &Job<'_, 2>,
        Differing { chunk, observed, counts, details, .. }: Differing,
    ) {
        let Outcome { story, observed: kept, .. } = &mut gathered.outcome;
        kept.extend(self.updating.then_some(observed));
        if details.is_empty() {
            return;
        }
        let (record, dimension) = match job {
            Job::Chunks { regions, .. } => {
                let mut key = regions.key.clone();
                key.dimension = story.origin.clone().unwrap_or(key.dimension);
                (chunk.map_or_else(|| key.to_string(), |pos| key.chunk(pos).to_string()), Some(key.dimension))
            }
            Job::File { name, entries } => match entries.iter().flatten().next() {
                Some(file) if name != crate::storage::FileEntry::ALONE => (file.path.display().to_string(), None),
                _ => (name.clone(), None),
            },
        };
        if let Some((dimension, chunk)) =
            dimension.clone().zip(chunk).filter(|_| self.reporting && story.notes.len() < NOTES)
        {
            let of_kind = |&kind: &Kind| details.iter().filter(move |detail| detail.kind == kind).take(LINES_A_KIND);
            let lines = counts.keys().flat_map(of_kind).map(Difference::to_string).collect();
            story.notes.push(Note { dimension, chunk, counts, lines });
        }
        for difference in details {
            if let Some(left) = gathered.room[difference.kind as usize].checked_sub(1) {
                gathered.room[difference.kind as usize] = left;
                story.details.push(Detail { record: record.clone(), dimension: dimension.clone(), chunk, difference });
            }
        }
    }
}

/// Returns whether any were forgotten to keep to `most`.
fn add_changes(total: &mut Changes, changes: Changes, most: usize) -> bool {
    changes.into_iter().for_each(|(change, count)| *total.entry(change).or_default() += count);
    let too_many = total.len() > most;
    if too_many {
        let kept = commonest(std::mem::take(total), most / 2);
        total.extend(kept.into_iter().map(|change| ((change.kind, change.change), change.count)));
    }
    too_many
}

/// What decides the shard of a record that a known-difference file lists: a chunk's region, or else its own name.
fn shard_key(id: &str) -> String {
    let chunk = || {
        let [dimension, kind, "chunk", x, z] = id.split(' ').collect::<Vec<_>>()[..] else { return None };
        let kind = crate::storage::ChunkKind::ALL.into_iter().find(|known| known.name() == kind)?;
        let pos = ChunkPos::new(x.trim_matches(['(', ',']).parse().ok()?, z.trim_end_matches(')').parse().ok()?);
        Some(ChunkKey { dimension: dimension.parse().ok()?, kind, pos })
    };
    chunk().map_or_else(|| id.into(), |key| key.region().to_string())
}
