//! Working through the records of one or two worlds on every thread, with results in a fixed order.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::{Comparer, Content, LeftOut, Options};
use crate::error::{Context, Result};
use crate::pos::ChunkPos;
use crate::storage::{FileEntry, FileKind, RegionEntry, RegionKey, Storage, StoredRegion, open_listed};
use crate::verdict::Shard;

/// Chunks in one job. It is fixed, so that nothing depends on the number of threads.
const CHUNKS_A_JOB: usize = 16;
/// Jobs for each thread between two merges.
const JOBS_A_THREAD: usize = 96;
/// Regions of each side that are opened between two merges; some systems allow 256 open files.
const MOST_OPEN: usize = 48;

/// Told how many regions and files have been begun, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// One region, on each of `N` sides.
pub(super) struct Regions<'a, const N: usize> {
    pub key: RegionKey,
    pub entries: [Option<RegionEntry>; N],
    pub sides: [Option<Result<Box<dyn StoredRegion + 'a>>>; N],
    /// Of the whole files. They are only needed where a header is damaged, and then once for all of its chunks.
    pub file_hashes: [OnceLock<Option<blake3::Hash>>; N],
}

/// A piece of work for one thread.
pub(super) enum Job<'a, const N: usize> {
    /// The first job of a region has `first` set, even if there are no chunks.
    Chunks {
        regions: Arc<Regions<'a, N>>,
        chunks: Vec<ChunkPos>,
        first: bool,
    },
    File {
        name: String,
        entries: [Option<FileEntry>; N],
    },
}

/// Runs `work` on every job in parallel, and `merge` on each result in the order of regions, slots
/// and file names. Returns what was left out.
pub(super) fn walk<'a, const N: usize, S: Sync, R: Send>(
    sides: [&'a dyn Storage; N],
    (options, shard, progress): (&Options, Option<Shard>, Option<Progress<'_>>),
    state: &mut S,
    work: impl Fn(&S, &mut Comparer, &Job<'a, N>) -> Result<R> + Sync,
    mut merge: impl FnMut(&mut S, &Job<'a, N>, R),
) -> Result<LeftOut> {
    let mut left_out = LeftOut::new();
    let (total, mut jobs) = jobs(sides, shard, &mut left_out)?;
    let idle = Mutex::new(Vec::new());
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    let mut begun = 0;
    loop {
        let (mut window, mut opened) = (Vec::new(), 0);
        while opened < MOST_OPEN
            && (window.len() < JOBS_A_THREAD || window.len() < JOBS_A_THREAD * rayon::current_num_threads())
            && let Some(job) = jobs.next()
        {
            opened += usize::from(matches!(job, Job::Chunks { first: true, .. }));
            begun += u64::from(!matches!(job, Job::Chunks { first: false, .. }));
            window.push(job);
        }
        let run = |job| {
            let spare = idle().pop();
            let mut comparer = spare.unwrap_or_else(|| Comparer::new(options));
            let result = work(state, &mut comparer, job);
            idle().push(comparer);
            result
        };
        let results: Vec<_> = match window.len() {
            0 => break,
            jobs if jobs == 1 || rayon::current_num_threads() == 1 => window.iter().map(run).collect(),
            _ => window.par_iter().with_max_len(1).map(run).collect(),
        };
        for (job, result) in window.iter().zip(results) {
            merge(state, job, result?);
        }
        progress.inspect(|progress| progress(begun, total));
    }
    idle().iter_mut().for_each(|comparer| comparer.former.drain_left_out(&mut left_out));
    Ok(left_out)
}

/// The jobs of a shard, and how many regions and files they cover. A region is opened when its turn comes.
fn jobs<'a, const N: usize>(
    sides: [&'a dyn Storage; N],
    shard: Option<Shard>,
    left_out: &mut LeftOut,
) -> Result<(u64, impl Iterator<Item = Job<'a, N>> + use<'a, N>)> {
    let held = |name: &str| shard.is_none_or(|shard| shard.holds(name));
    let (mut regions, mut files) = (BTreeMap::new(), BTreeMap::new());
    for (side, storage) in sides.iter().enumerate() {
        for region in storage.regions()?.into_iter().filter(|region| held(&region.key.to_string())) {
            let key = region.key.clone();
            regions.entry(key).or_insert([const { None }; N])[side] = Some(region);
        }
        for file in storage.files()?.into_iter().filter(|file| held(&file.name)) {
            if file.kind() == FileKind::Backup {
                *left_out.entry("backups".into()).or_default() += 1;
            } else {
                let name = file.name.clone();
                files.entry(name).or_insert([const { None }; N])[side] = Some(file);
            }
        }
    }
    let total = (regions.len() + files.len()) as u64;
    let regions = regions.into_iter().flat_map(move |(key, entries)| {
        let sides = std::array::from_fn(|side| Some(open_listed(sides[side], entries[side].as_ref()?)));
        let regions = Arc::new(Regions { key, entries, sides, file_hashes: [const { OnceLock::new() }; N] });
        let mut chunks: Vec<_> = regions.sides.iter().flatten().flatten().flat_map(|region| region.chunks()).collect();
        chunks.sort_by_key(|pos| pos.slot());
        chunks.dedup();
        let runs = chunks.chunks(CHUNKS_A_JOB).chain(chunks.is_empty().then_some(&[][..])).enumerate();
        runs.map(|(run, chunks)| Job::Chunks { regions: regions.clone(), chunks: chunks.into(), first: run == 0 })
            .collect::<Vec<_>>()
    });
    Ok((total, regions.chain(files.into_iter().map(|(name, entries)| Job::File { name, entries }))))
}

/// How a file is read, going by its name. `None` for one that only has bytes.
pub(crate) fn content_of(file: &FileEntry) -> Option<fn(&[u8]) -> Content<'_>> {
    let lone_json = file.name == FileEntry::ALONE && file.path.extension().is_some_and(|extension| extension == "json");
    if lone_json || file.kind().is_json() {
        Some(|bytes| Content::Json(bytes))
    } else {
        file.kind().is_nbt().then_some(|bytes| Content::Nbt(bytes))
    }
}

/// The size of a file, and the hash of its canonical form as mere bytes. It is never all in memory.
pub(crate) fn hash_bytes(storage: &dyn Storage, file: &FileEntry) -> Result<(u64, blake3::Hash)> {
    hash_stream(storage.open_file(file)?).with_place(|| storage.file_place(file))
}

pub(super) fn hash_stream(stream: impl Read) -> io::Result<(u64, blake3::Hash)> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(b"B".chain(stream))?;
    Ok((hasher.count() - 1, hasher.finalize()))
}
