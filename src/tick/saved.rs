//! The `block_ticks` and `fluid_ticks` lists of a chunk.

use super::{Priority, SavedTick};
use crate::error::{Context, Error, Result};
use crate::nbt::{Compound, CompoundRef, NbtString, Value, ValueRef, compound};
use crate::pos::{BlockPos, ChunkPos};

/// Before 1.18, a chunk's fields lie in this compound.
const LEVEL: &str = "Level";

/// One of a chunk's two lists of ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TickList {
    /// `block_ticks`, or `Level.TileTicks` before 1.18.
    Blocks,
    /// `fluid_ticks`, or `Level.LiquidTicks` before 1.18.
    Fluids,
}

impl TickList {
    /// Its key in the root of a chunk, and its key in `Level`.
    const fn keys(self) -> (&'static str, &'static str) {
        match self {
            Self::Blocks => ("block_ticks", "TileTicks"),
            Self::Fluids => ("fluid_ticks", "LiquidTicks"),
        }
    }

    /// Reads this list from the root of the chunk at `pos`, as [`read_list`] does. A missing list is empty.
    pub fn read<T>(
        self,
        chunk: CompoundRef<'_>,
        pos: ChunkPos,
        lookup: impl FnMut(&str) -> Option<T>,
    ) -> Result<Vec<SavedTick<T>>> {
        let (key, older_key) = self.keys();
        match chunk.fields([key, LEVEL]) {
            [None, Some(ValueRef::Compound(level))] => {
                entries(level.get(older_key), &format!("{LEVEL}.{older_key}"), pos, lookup)
            }
            [list, _] => entries(list, key, pos, lookup),
        }
    }

    /// Replaces this list in the root of a chunk, and leaves every other field as it is.
    pub fn write<T>(self, chunk: &mut Compound, ticks: &[SavedTick<T>], name: impl FnMut(&T) -> NbtString) {
        let (key, older_key) = self.keys();
        let in_root = chunk.contains(key);
        match chunk.compound_mut(LEVEL) {
            Some(level) if !in_root => level.insert(older_key, write_list(ticks, name)),
            _ => chunk.insert(key, write_list(ticks, name)),
        };
    }
}

/// Reads a list of ticks in order, dropping those outside `chunk` as the game does.
///
/// `lookup` gets each id as stored, which may lack its namespace. A number of any type is narrowed as
/// by the game's codecs. A malformed entry or an unknown type is an error that names it, where the game
/// would log it and lose the tick.
pub fn read_list<T>(
    list: ValueRef<'_>,
    chunk: ChunkPos,
    lookup: impl FnMut(&str) -> Option<T>,
) -> Result<Vec<SavedTick<T>>> {
    entries(Some(list), "ticks", chunk, lookup)
}

/// The list that a chunk stores for these ticks. `name` gives a type's id.
pub fn write_list<T>(ticks: &[SavedTick<T>], mut name: impl FnMut(&T) -> NbtString) -> Value {
    Value::list(ticks.iter().map(|SavedTick { kind, pos, delay, priority }| {
        compound! { "i": name(kind), "x": pos.x, "y": pos.y, "z": pos.z, "t": *delay, "p": priority.get() }
    }))
}

fn entries<T>(
    list: Option<ValueRef<'_>>,
    path: &str,
    chunk: ChunkPos,
    mut lookup: impl FnMut(&str) -> Option<T>,
) -> Result<Vec<SavedTick<T>>> {
    let Some(list) = list else { return Ok(Vec::new()) };
    let list = list.as_list().ok_or_else(|| wrong_type(list, "a List")).at(path)?;
    let mut ticks = Vec::new();
    for (index, stored) in list.loaded().enumerate() {
        let tick = entry(stored, &mut lookup).with_place(|| format!("{path}[{index}]"))?;
        if tick.pos.chunk() == chunk {
            ticks.push(tick);
        }
    }
    Ok(ticks)
}

fn entry<T>(stored: ValueRef<'_>, lookup: &mut impl FnMut(&str) -> Option<T>) -> Result<SavedTick<T>> {
    let fields = stored.as_compound().ok_or_else(|| wrong_type(stored, "a Compound"))?;
    let [i, x, y, z, t, p] = fields.fields(["i", "x", "y", "z", "t", "p"]);
    let id = field(i, "i", "a String", ValueRef::as_string)?;
    let int = |value, key| field(value, key, "a number", |value| Some(value.as_number()?.codec_int()));
    let pos = BlockPos::new(int(x, "x")?, int(y, "y")?, int(z, "z")?);
    let (delay, priority) = (int(t, "t")?, Priority::clamped(int(p, "p")?));
    let kind = id.to_str().and_then(|id| lookup(&id));
    let kind = kind.ok_or_else(|| Error::malformed(format!("unknown type `{id}` at {pos}")))?;
    Ok(SavedTick { kind, pos, delay, priority })
}

fn field<'a, V>(
    value: Option<ValueRef<'a>>,
    key: &str,
    wanted: &str,
    read: impl FnOnce(ValueRef<'a>) -> Option<V>,
) -> Result<V> {
    let value = value.ok_or_else(|| Error::malformed(format!("`{key}` is missing")))?;
    read(value).ok_or_else(|| wrong_type(value, wanted)).at(key)
}

fn wrong_type(found: ValueRef<'_>, wanted: &str) -> Error {
    Error::malformed(format!("expected {wanted}, found {}", found.tag()))
}
