//! What a patch touches, and what it expects to find there.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::diff::{Comparer, Content, Options, content_of, hash_bytes};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::pos::{ChunkPos, RegionPos};
use crate::region::SLOTS;
use crate::storage::{ChunkKind, Dimension, FileEntry, RegionKey, Storage, StoredRegion};
use crate::store::Store;

/// The version of these notes, and of the fingerprints in them.
pub(super) const FORMAT: &str = "1";

/// The hash of a record's canonical form under the `exact` profile, or `None` if there is no record.
pub(super) type Fingerprint = Option<String>;

/// A region that a patch touches. A slot that is listed here, and that the patch has no chunk for, is emptied.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct TouchedRegion {
    pub dimension: Dimension,
    pub kind: ChunkKind,
    pub x: i32,
    pub z: i32,
    /// Whether it goes to the patch's path even if the base has it elsewhere.
    pub moved: bool,
    /// What the base must have, by slot.
    pub before: BTreeMap<usize, Fingerprint>,
}

/// A file that a patch touches. One that the patch does not hold is removed.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct TouchedFile {
    pub name: String,
    pub moved: bool,
    pub before: Fingerprint,
}

/// All the notes of a patch.
#[derive(Debug)]
pub(super) struct Touched {
    pub regions: BTreeMap<RegionKey, TouchedRegion>,
    pub files: BTreeMap<String, TouchedFile>,
}

impl Touched {
    pub const REGION: &str = "region";
    pub const FILE: &str = "file";

    pub fn read(patch: &Store) -> Result<Self> {
        fn notes<T: DeserializeOwned>(patch: &Store, kind: &str) -> Result<Vec<T>> {
            let parse = |note: &String| serde_json::from_str(note).at(format_args!("a `{kind}` note"));
            patch.notes(kind)?.iter().map(parse).collect::<Result<_>>().in_file(patch.path())
        }
        let refuse = |error: Error| Err(error.at(patch.path().display()));
        match patch.note(Store::PATCH)?.as_deref() {
            Some(FORMAT) => {}
            Some(other) => {
                let message = format!("the patch has format version {other}; this release knows {FORMAT}");
                return refuse(Error::new(ErrorKind::Version, message));
            }
            None => return refuse(Error::invalid("a whole world, not a patch; `store export` writes it out")),
        }
        let mut regions = BTreeMap::new();
        for region in notes::<TouchedRegion>(patch, Self::REGION)? {
            let pos = RegionPos::new(region.x, region.z);
            let key = RegionKey { dimension: region.dimension.clone(), kind: region.kind, pos };
            if !pos.is_in_range() || region.before.keys().any(|&slot| slot >= SLOTS) {
                return refuse(Error::malformed("its note names a chunk that cannot exist").at(key));
            }
            regions.insert(key, region);
        }
        let files = notes::<TouchedFile>(patch, Self::FILE)?.into_iter().map(|file| (file.name.clone(), file));
        Ok(Self { regions, files: files.collect() })
    }
}

pub(super) fn comparer(world: &dyn Storage) -> Comparer {
    Comparer::new(&Options { limits: *world.limits(), ..Options::default() })
}

/// The fingerprint of each of these chunks of a world's region.
pub(super) fn chunk_fingerprints(
    world: &dyn Storage,
    key: &RegionKey,
    chunks: &[ChunkPos],
) -> Result<Vec<Fingerprint>> {
    let region = if chunks.is_empty() { None } else { world.region(key)? };
    let Some(region) = region else { return Ok(vec![None; chunks.len()]) };
    let each = |comparer: &mut Comparer, &pos| chunk_fingerprint(world, &*region, pos, comparer);
    let all: Vec<_> = chunks.par_iter().map_init(|| comparer(world), each).collect();
    all.into_iter().collect()
}

/// A damaged chunk is known by its stored bytes, if it has any, so that a patch can mend it.
fn chunk_fingerprint(
    world: &dyn Storage,
    region: &dyn StoredRegion,
    pos: ChunkPos,
    comparer: &mut Comparer,
) -> Result<Fingerprint> {
    let payload = match region.read(pos) {
        Ok(None) => return Ok(None),
        Ok(Some(payload)) => payload,
        Err(error) if matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Unsupported) => {
            return Ok(Some("unreadable".into()));
        }
        Err(error) => return Err(error),
    };
    match payload.inflate(world.limits()).and_then(|nbt| comparer.canonical(Content::Chunk(&nbt)).map(blake3::hash)) {
        Ok(hash) => Ok(Some(hash.to_string())),
        Err(error) if matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Unsupported) => {
            Ok(Some(format!("damaged {}", blake3::hash(&payload.data))))
        }
        Err(error) => Err(error.at(region.place(pos))),
    }
}

pub(super) fn file_fingerprint(
    world: &dyn Storage,
    file: Option<&FileEntry>,
    comparer: &mut Comparer,
) -> Result<Fingerprint> {
    let Some(file) = file else { return Ok(None) };
    let hash = match content_of(file) {
        Some(content) => blake3::hash(comparer.canonical(content(&world.read_file(file)?)).at(world.file_place(file))?),
        None => hash_bytes(world, file)?.1,
    };
    Ok(Some(hash.to_string()))
}
