//! A store's `level.dat`: the format version and the block id table.

use std::path::Path;

use super::IdTable;
use crate::compression::{self, Codec};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::nbt::{Document, Value, compound};

pub(super) const LEVEL: &str = "level.dat";
/// The version of everything in a store.
pub(super) const FORMAT: i32 = 1;

pub(super) fn check_format(format: i64) -> Result<()> {
    if format == i64::from(FORMAT) {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Version, format!("the store has format version {format}; this release knows {FORMAT}")))
}

pub(super) fn encode(table: &IdTable) -> Result<Vec<u8>> {
    let root = compound! { "StoreFormat": FORMAT, "BlockIds": Value::list(table.ids()) };
    Ok(Codec::Gzip.compress(&root.to_bytes()?))
}

/// The table of the store in `folder`. It is no part of the world, so a user's limits do not apply.
pub(super) fn read(folder: &Path) -> Result<IdTable> {
    let path = folder.join(LEVEL);
    let (_, nbt) = compression::read_file(&path, &Limits::DEFAULT)?;
    decode(&nbt).in_file(path)
}

fn decode(nbt: &[u8]) -> Result<IdTable> {
    let document = Document::named(nbt, &Limits::DEFAULT)?;
    let root = document.compound()?;
    let missing = |key| Error::malformed(format!("no `{key}`: this is not the level.dat of a store"));
    check_format(root.int("StoreFormat").ok_or_else(|| missing("StoreFormat"))?.into())?;
    let ids = root.list("BlockIds").ok_or_else(|| missing("BlockIds"))?.iter().take(IdTable::MAX_LEN + 1);
    let ids: Option<Vec<_>> = ids.map(|id| id.as_string()?.to_str()).collect();
    IdTable::from_ids(ids.ok_or_else(|| Error::malformed("`BlockIds` holds something other than text"))?)
}
