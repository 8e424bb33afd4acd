//! The tables of chunks and regions.

use rusqlite::{Row, params};

use super::Rows;
use super::files::{path_bytes, path_in};
use crate::error::{Error, Result};
use crate::pos::{ChunkPos, RegionPos};
use crate::region::SLOTS;
use crate::storage::{ChunkKind, RegionEntry, RegionKey};
use crate::store::{ChunkName, ChunkPath};

/// Which of a region's chunks exist: a bit for each slot, lowest first.
#[derive(Clone, Debug)]
pub(in crate::store) struct Slots([u8; SLOTS / 8]);

impl Slots {
    pub const EMPTY: Self = Self([0; _]);

    pub fn has(&self, slot: usize) -> bool {
        self.0[slot / 8] >> (slot % 8) & 1 != 0
    }

    pub fn set(&mut self, slot: usize, present: bool) {
        let bit = 1 << (slot % 8);
        self.0[slot / 8] = if present { self.0[slot / 8] | bit } else { self.0[slot / 8] & !bit };
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|byte| u64::from(byte.count_ones())).sum()
    }

    pub fn chunks(&self, region: RegionPos) -> Vec<ChunkPos> {
        (0..SLOTS).filter(|&slot| self.has(slot)).map(|slot| region.chunk(slot)).collect()
    }
}

#[derive(Clone, Debug)]
pub(in crate::store) struct RegionRow {
    pub entry: RegionEntry,
    /// `None` for a damaged region, which is kept as the files that it was.
    pub slots: Option<Slots>,
}

impl RegionRow {
    fn read(row: &Row<'_>) -> Result<Self> {
        let (dimension, kind): (String, String) = (row.get(0)?, row.get(1)?);
        let pos = RegionPos::new(row.get(2)?, row.get(3)?);
        let known = dimension.parse::<crate::storage::Dimension>().ok().filter(|known| known.id() == dimension);
        let (Some(dimension), Some(kind), true) = (known, ChunkKind::of_folder(&kind), pos.is_in_range()) else {
            return Err(Error::malformed(format!("{dimension:?} {kind:?} {pos} is not a region")));
        };
        let entry = RegionEntry { key: RegionKey { dimension, kind, pos }, path: path_in(row, 4)? };
        Ok(Self { entry, slots: row.get::<_, Option<_>>(5)?.map(Slots) })
    }
}

impl Rows {
    /// The name and the record of the chunk at a path.
    pub fn chunk<T>(&self, path: &ChunkPath, read: impl FnOnce(ChunkName, Vec<u8>) -> T) -> Result<Option<T>> {
        let sql = "SELECT key, record FROM chunks WHERE key & 4294967295 = ?1 AND path = ?2";
        self.one(sql, params![path.hash(), path.to_string()], |row| Ok(read(name_in(row)?, row.get(1)?)))
    }

    /// Writes a chunk, or with `None` removes it. A chunk keeps its name for as long as it exists.
    pub fn put_chunk(&self, path: &ChunkPath, record: Option<&[u8]>) -> Result<()> {
        let (hash, text) = (path.hash(), path.to_string());
        let sql = "SELECT key, path = ?2 FROM chunks WHERE key & 4294967295 = ?1";
        let colliding = self.all(sql, params![hash, text], |row| Ok((name_in(row)?, row.get::<_, bool>(1)?)))?;
        let own = colliding.iter().find(|(_, own)| *own).map(|&(name, _)| name);
        let key =
            own.unwrap_or_else(|| ChunkName::first_free(hash, colliding.iter().map(|&(name, _)| name))).key() as i64;
        match (own, record) {
            (None, None) => Ok(0),
            (None, Some(record)) => self.run("INSERT INTO chunks VALUES (?1, ?2, ?3)", params![key, text, record]),
            (Some(_), Some(record)) => self.run("UPDATE chunks SET record = ?2 WHERE key = ?1", params![key, record]),
            (Some(_), None) => self.run("DELETE FROM chunks WHERE key = ?1", [key]),
        }
        .map(drop)
    }

    /// The path of every chunk, in the order of their keys.
    pub fn paths(&self) -> Result<Vec<ChunkPath>> {
        let parse = |text: String| text.parse().map_err(|error: Error| Error::malformed(error.message()));
        self.all("SELECT path FROM chunks", [], |row| parse(row.get(0)?))
    }

    pub fn region(&self, key: &RegionKey) -> Result<Option<RegionRow>> {
        let sql = "SELECT * FROM regions WHERE dimension = ?1 AND kind = ?2 AND x = ?3 AND z = ?4";
        self.one(sql, params![key.dimension.id(), key.kind.folder(), key.pos.x, key.pos.z], RegionRow::read)
    }

    /// A region of the same dimension and kind, or else of the same dimension.
    pub fn sibling(&self, key: &RegionKey) -> Result<Option<RegionEntry>> {
        let like = |sql, params: &[&dyn rusqlite::ToSql]| self.one(sql, params, |row| Ok(RegionRow::read(row)?.entry));
        let (dimension, kind) = (key.dimension.id(), key.kind.folder());
        match like("SELECT * FROM regions WHERE dimension = ?1 AND kind = ?2", params![dimension, kind])? {
            None => like("SELECT * FROM regions WHERE dimension = ?1", params![dimension]),
            found => Ok(found),
        }
    }

    /// Every region, sorted by key, and how many chunks there were at that same moment.
    pub fn regions(&self) -> Result<(Vec<RegionRow>, u64)> {
        self.0.execute_batch("SAVEPOINT listing")?;
        let mut regions = self.all("SELECT * FROM regions", [], RegionRow::read)?;
        let chunks = self.one("SELECT count(*) FROM chunks", [], |row| Ok(row.get::<_, i64>(0)? as u64))?;
        self.0.execute_batch("RELEASE listing")?;
        regions.sort_by(|a, b| a.entry.key.cmp(&b.entry.key));
        Ok((regions, chunks.unwrap_or(0)))
    }

    pub fn put_region(&self, RegionRow { entry: RegionEntry { key, path }, slots }: &RegionRow) -> Result<()> {
        let (path, slots) = (path_bytes(path)?, slots.as_ref().map(|slots| &slots.0[..]));
        let values = params![key.dimension.id(), key.kind.folder(), key.pos.x, key.pos.z, path, slots];
        self.run("REPLACE INTO regions VALUES (?1, ?2, ?3, ?4, ?5, ?6)", values).map(drop)
    }
}

fn name_in(row: &Row<'_>) -> Result<ChunkName> {
    Ok(ChunkName::from_key(row.get::<_, i64>(0)? as u64))
}
