//! A survey of what a world holds.

use std::collections::BTreeMap;

use crate::block::BlockState;
use crate::chunk::{BlockCounts, ChunkRef};
use crate::compression::Codec;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::nbt::{CompoundRef, Document, Tag};
use crate::storage::{self, ChunkKey, ChunkKind, Dimension, FileEntry, RegionEntry, Storage, StoredChunk};
use crate::version::DataVersion;

/// Only this many damaged chunks are described; all are counted.
const MOST_DAMAGE_KEPT: usize = 100;

/// What some regions hold. Every chunk in it was inflated and validated.
#[derive(Debug, Default)]
pub struct Survey {
    /// Sound chunks, by dimension and kind.
    pub chunks: BTreeMap<(Dimension, ChunkKind), u64>,
    /// Sound chunks, by data version.
    pub data_versions: BTreeMap<DataVersion, u64>,
    /// Sound chunks, by codec.
    pub codecs: BTreeMap<Codec, u64>,
    /// Their size as stored.
    pub stored_bytes: u64,
    /// Their size inflated.
    pub inflated_bytes: u64,
    /// The cells of each block state, if they were asked for. Only stored sections count.
    pub blocks: BTreeMap<BlockState, u64>,
    /// How many chunks, or whole regions, could not be read. They add to nothing above.
    pub damaged: u64,
    /// The first hundred of those, sorted.
    pub damage: Vec<String>,
}

impl Survey {
    /// Reads every chunk of `regions` in parallel, calling `progress` for each. One damaged chunk does not hide the others.
    pub fn of(
        storage: &dyn Storage,
        regions: &[RegionEntry],
        count_blocks: bool,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Self> {
        let start = || (Self::default(), count_blocks.then(BlockCounts::default));
        let parts = storage::fold(storage, regions, start, |(survey, blocks), chunk| {
            progress();
            match chunk.and_then(|chunk| survey.add(&chunk, blocks.as_mut())) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::Malformed | ErrorKind::NotFound | ErrorKind::Unsupported) =>
                {
                    survey.damaged += 1;
                    survey.note_damage([error.to_string()]);
                    Ok(())
                }
                other => other,
            }
        })?;
        let mut whole = Self::default();
        for (part, blocks) in parts {
            add_all(&mut whole.chunks, part.chunks);
            add_all(&mut whole.data_versions, part.data_versions);
            add_all(&mut whole.codecs, part.codecs);
            add_all(&mut whole.blocks, blocks.unwrap_or_default().into_map());
            whole.stored_bytes += part.stored_bytes;
            whole.inflated_bytes += part.inflated_bytes;
            whole.damaged += part.damaged;
            whole.note_damage(part.damage);
        }
        Ok(whole)
    }

    fn add(&mut self, stored: &StoredChunk<'_>, blocks: Option<&mut BlockCounts>) -> Result<()> {
        let ChunkKey { dimension, kind, .. } = &stored.key;
        let (version, size) = stored.with_nbt(|document| {
            let chunk = ChunkRef::new(document.compound()?)?;
            blocks.filter(|_| *kind == ChunkKind::Terrain).map_or(Ok(()), |blocks| blocks.add(&chunk))?;
            Ok((chunk.version(), document.bytes().len()))
        })?;
        *self.chunks.entry((dimension.clone(), *kind)).or_default() += 1;
        *self.data_versions.entry(version).or_default() += 1;
        *self.codecs.entry(stored.payload.codec).or_default() += 1;
        self.stored_bytes += stored.payload.data.len() as u64;
        self.inflated_bytes += size as u64;
        Ok(())
    }

    /// Keeps the first in sorted order, so that the list does not depend on the threads.
    fn note_damage(&mut self, damage: impl IntoIterator<Item = String>) {
        self.damage.extend(damage);
        self.damage.sort();
        self.damage.truncate(MOST_DAMAGE_KEPT);
    }
}

fn add_all<K: Ord>(totals: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    if totals.is_empty() {
        return *totals = more;
    }
    more.into_iter().for_each(|(key, count)| *totals.entry(key).or_default() += count);
}

/// What one NBT file is.
#[derive(Debug)]
pub struct FileSurvey {
    /// Its compression.
    pub codec: Codec,
    /// Its size as stored.
    pub stored_bytes: usize,
    /// Its size inflated.
    pub inflated_bytes: usize,
    /// Its `DataVersion`, or that inside `Data`, where level.dat keeps it.
    pub data_version: Option<DataVersion>,
    /// The root's keys and their types.
    pub keys: BTreeMap<String, Tag>,
    /// The cells of each block state, if they were asked for.
    pub blocks: BTreeMap<BlockState, u64>,
}

impl FileSurvey {
    /// Reads and validates a file. Blocks can be counted only if it is a chunk.
    pub fn of(storage: &dyn Storage, file: &FileEntry, count_blocks: bool) -> Result<Self> {
        let stored = storage.read_file(file)?;
        let survey = || {
            let codec = Codec::detect(&stored);
            let inflated = codec.decompress(&stored, storage.limits())?;
            let document = Document::named(&*inflated, storage.limits())?;
            let root = document.compound()?;
            let version = root.int("DataVersion").or_else(|| root.compound("Data")?.int("DataVersion"));
            Ok::<_, Error>(Self {
                codec,
                stored_bytes: stored.len(),
                inflated_bytes: inflated.len(),
                data_version: version.map(DataVersion),
                keys: root.iter().map(|(key, value)| (key.to_string(), value.tag())).collect(),
                blocks: if count_blocks { blocks_of(root)? } else { BTreeMap::new() },
            })
        };
        survey().with_place(|| storage.file_place(file))
    }
}

fn blocks_of(root: CompoundRef<'_>) -> Result<BTreeMap<BlockState, u64>> {
    let (chunk, mut counts) = (ChunkRef::new(root)?, BlockCounts::default());
    if chunk.section_list().is_none() {
        return Err(Error::invalid("not a chunk, so it has no blocks to count"));
    }
    counts.add(&chunk)?;
    Ok(counts.into_map())
}
