//! Visiting chunks on every thread, in bounded memory.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::{ChunkKey, RegionEntry, Storage, StoredRegion, open_listed};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::nbt::Document;
use crate::pos::ChunkPos;
use crate::region::Payload;

/// A chunk met in a scan, still compressed.
pub struct StoredChunk<'a> {
    /// The slot that it was found in.
    pub key: ChunkKey,
    /// The chunk as stored.
    pub payload: Payload,
    region: &'a dyn StoredRegion,
    limits: &'a Limits,
}

impl StoredChunk<'_> {
    /// The chunk, as errors name it.
    pub fn place(&self) -> String {
        self.region.place(self.key.pos)
    }

    /// Inflates and validates the NBT, and hands it to `read`. Any error comes back naming the chunk.
    pub fn with_nbt<T>(&self, read: impl FnOnce(&Document<'_>) -> Result<T>) -> Result<T> {
        let inflated = self.payload.inflate(self.limits);
        inflated.and_then(|nbt| read(&Document::named(&*nbt, self.limits)?)).with_place(|| self.place())
    }
}

/// Visits every chunk of `regions` in parallel, even if there is only one region, and returns each
/// thread's total. Which thread gets which chunk varies, so merge the totals in a way that does not mind.
///
/// A damaged chunk, or a region that does not open, reaches `visit` as an error, to be noted or
/// returned. The scan ends with the first error returned, in the order of the chunks.
pub fn fold<T: Send>(
    storage: &dyn Storage,
    regions: &[RegionEntry],
    start: impl Fn() -> T + Sync,
    visit: impl Fn(&mut T, Result<StoredChunk<'_>>) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    share_out(stops(storage, regions), start, |total, (entry, stop)| match stop {
        Stop::Unopened(error) => visit(total, Err(error)),
        Stop::Chunk(region, pos) => {
            let Some(read) = region.read(pos).transpose() else { return Ok(()) };
            let (key, limits) = (entry.key.chunk(pos), storage.limits());
            visit(total, read.map(|payload| StoredChunk { key, payload, region: &*region, limits }))
        }
    })
}

/// One piece of work in a scan.
pub(crate) enum Stop<'a> {
    Unopened(Error),
    Chunk(Arc<dyn StoredRegion + 'a>, ChunkPos),
}

/// The work in `regions`, in order. A region is opened when it is reached, and closed after its last chunk.
pub(crate) fn stops<'a>(
    storage: &'a dyn Storage,
    regions: &'a [RegionEntry],
) -> impl Iterator<Item = (&'a RegionEntry, Stop<'a>)> + Send {
    regions.iter().flat_map(move |entry| match open_listed(storage, entry).map(Arc::<dyn StoredRegion>::from) {
        Err(error) => vec![(entry, Stop::Unopened(error))],
        Ok(region) => region.chunks().into_iter().map(|pos| (entry, Stop::Chunk(Arc::clone(&region), pos))).collect(),
    })
}

/// How many chunks the headers of `regions` list, for a progress bar. A region that does not open counts for none.
pub fn count_chunks(storage: &dyn Storage, regions: &[RegionEntry]) -> u64 {
    let open = regions.iter().filter_map(|entry| storage.region(&entry.key).ok()?);
    open.map(|region| region.chunks().len() as u64).sum()
}

/// Hands items out in order to one worker a thread, and returns each worker's total. Since every
/// item handed out is finished, the error returned is the first in order, whatever the timing.
pub(crate) fn share_out<I, T: Send>(
    items: impl Iterator<Item = I> + Send,
    start: impl Fn() -> T + Sync,
    work: impl Fn(&mut T, I) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let queue = Mutex::new(Some(items.enumerate()));
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || lock().as_mut()?.next();
    let worker = |_| {
        let mut total = start();
        while let Some((index, item)) = next() {
            if let Err(error) = work(&mut total, item) {
                *lock() = None;
                return Err((index, error));
            }
        }
        Ok(total)
    };
    let mut ends: Vec<Result<T, (usize, Error)>> = match rayon::current_num_threads() {
        1 => vec![worker(0)],
        threads => (0..threads).into_par_iter().with_max_len(1).map(worker).collect(),
    };
    ends.sort_by_key(|end| end.as_ref().err().map(|(index, _)| *index));
    ends.into_iter().map(|end| end.map_err(|(_, error)| error)).collect()
}
