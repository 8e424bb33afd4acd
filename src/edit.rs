//! A raw edit of one block in a copy of a region file.

use std::path::{Path, PathBuf};

use crate::block::BlockState;
use crate::chunk::Chunk;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::pos::BlockPos;
use crate::region::{self, Payload, Region};
use crate::world::suits;

/// One block to change.
#[derive(Clone, Debug)]
pub struct BlockEdit {
    /// Its position in the dimension.
    pub pos: BlockPos,
    /// What it becomes.
    pub state: BlockState,
    /// Whether to refuse what [`World::set_block`](crate::World::set_block) refuses.
    pub checked: bool,
}

/// What an edit did.
#[derive(Clone, Debug)]
pub struct Edited {
    /// The new region file.
    pub path: PathBuf,
    /// The block that was there.
    pub old: BlockState,
    /// The block that is there, with any defaults filled in.
    pub new: BlockState,
}

/// Exports a region with one block changed. The chunk keeps its codec, its timestamp and every byte
/// outside that section's palette and data; the other chunks keep their payloads. A damaged chunk
/// fails the export, since the copy would lack it.
pub fn copy_region(source: &Path, destination: &Path, edit: &BlockEdit, limits: &Limits) -> Result<Edited> {
    let region = Region::open(source, limits)?;
    let at = edit.pos.chunk();
    if at.region() != region.pos() {
        let message =
            format!("block {} is in {}, not in region {}", edit.pos, region::file_name(at.region()), region.pos());
        return Err(Error::invalid(message).at(source.display()));
    }
    let stored = region
        .read(at)?
        .ok_or_else(|| Error::new(ErrorKind::NotFound, "it is not in the file").at(region.place(at)))?;
    let (payload, old, new) = apply(&stored, edit, limits).with_place(|| region.place(at))?;
    let read = |pos| if pos == at { Ok(Some(payload.clone())) } else { region.read(pos) };
    let chunks = region.chunks().filter_map(|pos| Some(read(pos).transpose()?.map(|payload| (pos, payload))));
    Ok(Edited { path: region::export(destination, region.pos(), chunks)?, old, new })
}

fn apply(stored: &Payload, edit: &BlockEdit, limits: &Limits) -> Result<(Payload, BlockState, BlockState)> {
    let mut chunk = Chunk::from_bytes(stored.inflate(limits)?.into_vec(), limits)?;
    if edit.checked {
        suits::check(&chunk, &edit.state)?;
    }
    let old = chunk.set_block(edit.pos, &edit.state)?;
    Ok((Payload::encode(&chunk.to_bytes()?, stored.codec, stored.timestamp), old, chunk.block(edit.pos)?))
}
