//! Upgrading a chunk from bytes to bytes, without building trees for its sections.
//!
//! Blocks, biomes and light are most of a chunk, and the same few palette entries recur all over a world. So the
//! fixes get a chunk in which these four keys of each section are mere tickets. Those that come back are then
//! copied from the stored bytes, with each palette entry upgraded once and remembered.

use std::cell::RefCell;
use std::ops::Range;

use foldhash::HashMap;

use super::{Kind, Origin, Upgraded, Upgrader};
use crate::chunk::Spellings;
use crate::nbt::{Compound, CompoundRef, Document, ListRef, NbtString, Tag, Value, ValueRef, Writer};
use crate::{DataVersion, Limits, Result};

/// From these versions on, a chunk's own fixes may remove what is [`HELD`], but none looks into it or moves it.
/// They end where a palette can first hold several types.
const FROM: Range<DataVersion> = DataVersion(2970)..DataVersion::STATE_ID_KEYS;

/// The keys of a section that are held back, and the kind of the entries in the `palette` of each.
const HELD: [(&str, Option<Kind>); 4] =
    [("block_states", Some(Kind::BlockState)), ("biomes", Some(Kind::Biome)), ("BlockLight", None), ("SkyLight", None)];

/// A thread forgets its palette entries once they take about this many bytes.
const REMEMBERED: usize = 2 << 20;

thread_local! {
    static ENTRIES: RefCell<Entries> = RefCell::default();
}

/// Upgraded palette entries, by their stored bytes.
#[derive(Default)]
struct Entries {
    /// Indexes into `upgraded`.
    known: HashMap<(Kind, DataVersion, DataVersion), Spellings>,
    upgraded: RefCell<Vec<Box<[u8]>>>,
    size: usize,
}

/// One of [`HELD`], as it is stored.
struct Held<'a> {
    /// Its tag, key and payload.
    entry: &'a [u8],
    /// Its palette, the kind of that, and where in `entry` it lies.
    palette: Option<(ListRef<'a>, Kind, Range<usize>)>,
}

impl Upgrader {
    /// The NBT of [`Upgrader::upgrade`] of a terrain chunk, several times as quickly. `None` for a chunk that this
    /// cannot be done for, because of its version or an odd shape.
    pub fn upgrade_stored_chunk(
        &self,
        chunk: &Document<'_>,
        origin: Origin,
        limits: &Limits,
    ) -> Result<Option<Upgraded<Vec<u8>>>> {
        let root = chunk.compound()?;
        if !root.int("DataVersion").is_some_and(|version| FROM.contains(&DataVersion(version))) {
            return Ok(None);
        }
        let mut held = Vec::new();
        let Some(tree) = hold_back(root, chunk.bytes(), &mut held) else { return Ok(None) };
        let Upgraded { mut data, from, unknown_ids } = self.upgrade(Kind::Chunk, tree, origin)?;
        let Some(Value::List(sections)) = data.remove("sections") else { return Ok(None) };

        let mut output = Vec::with_capacity(chunk.bytes().len() + 1024);
        Writer::new(&mut output, limits).named(chunk.name(), &data)?;
        // The root's end gives way to the sections.
        output.pop();
        Writer::new(&mut output, limits).header(Tag::List, &"sections".into())?;
        output.push(Tag::Compound as u8);
        output.extend((sections.len() as u32).to_be_bytes());
        for section in sections.iter().filter_map(Value::as_compound) {
            for (key, value) in section {
                match value {
                    &Value::Int(ticket) if HELD.iter().any(|(name, _)| key == name) => {
                        self.restore(&held[ticket as usize], from, &mut output)?;
                    }
                    _ => Writer::new(&mut output, limits).entry(key, value)?,
                }
            }
            output.push(Tag::End as u8);
        }
        output.push(Tag::End as u8);
        if output.len() > limits.max_bytes() {
            return Err(limits.too_large());
        }
        Ok(Some(Upgraded { data: output, from, unknown_ids }))
    }

    fn restore(&self, held: &Held<'_>, from: DataVersion, output: &mut Vec<u8>) -> Result<()> {
        let Some((palette, kind, place)) = &held.palette else {
            output.extend_from_slice(held.entry);
            return Ok(());
        };
        // A list starts with the tag of its elements and their count, which no fix changes.
        output.extend_from_slice(&held.entry[..place.start + 5]);
        ENTRIES.with_borrow_mut(|entries| {
            if entries.size > REMEMBERED {
                *entries = Entries::default();
            }
            let known = entries.known.entry((*kind, from, self.target())).or_default();
            let upgrade = |_, entry: ValueRef<'_>| {
                let (value, mut nbt) =
                    (self.upgrade_value(*kind, entry.to_value(), from, Origin::UNKNOWN)?, Vec::new());
                Writer::new(&mut nbt, &Limits::DEFAULT).nameless(Some(&value.data))?;
                entries.size += 2 * nbt.len() + 64;
                let mut upgraded = entries.upgraded.borrow_mut();
                upgraded.push(nbt[1..].into());
                Ok(upgraded.len() as u32 - 1)
            };
            known.number(*palette, upgrade, |_, number| {
                output.extend_from_slice(&entries.upgraded.borrow()[number as usize])
            })?;
            output.extend_from_slice(&held.entry[place.end..]);
            Ok(())
        })
    }
}

/// The chunk as a tree, with each of [`HELD`] replaced by its index in `held`.
fn hold_back<'a>(root: CompoundRef<'a>, source: &'a [u8], held: &mut Vec<Held<'a>>) -> Option<Compound> {
    let section = |section: ValueRef<'a>| {
        let (mut stored, mut entries) = (section.unwrapped().as_compound()?.iter(), Vec::with_capacity(6));
        let mut start = stored.offset();
        while let Some((key, value)) = stored.next() {
            let value = match HELD.iter().find(|(name, _)| key == *name) {
                None => value.to_value(),
                Some(&(_, kind)) => {
                    let palette = kind.zip(value.as_compound().and_then(|container| container.list("palette")));
                    let palette = match palette {
                        Some((kind, list)) if !is_plain(list, kind) => return None,
                        Some((kind, list)) => Some((list, kind, list.range().start - start..list.range().end - start)),
                        None => None,
                    };
                    held.push(Held { entry: &source[start..stored.offset()], palette });
                    Value::Int(held.len() as i32 - 1)
                }
            };
            entries.push((NbtString::from(key), value));
            start = stored.offset();
        }
        Some(Value::Compound(Compound::from_entries(entries)))
    };
    let sections = root.list("sections")?.iter().map(section).collect::<Option<Vec<_>>>()?;
    let others = root.iter().filter(|(key, _)| *key != "sections").map(|(key, value)| (key.into(), value.to_value()));
    let mut chunk = Compound::from_entries(others.collect());
    chunk.insert("sections", Value::List(sections));
    Some(chunk)
}

/// Whether each entry of a palette has the type that the game gives it, and is no wrapper, whose first key is empty.
fn is_plain(palette: ListRef<'_>, kind: Kind) -> bool {
    palette.iter().all(|entry| match entry {
        ValueRef::Compound(state) => kind == Kind::BlockState && !matches!(state.bytes(), [_, 0, 0, ..]),
        ValueRef::String(_) => kind == Kind::Biome,
        _ => false,
    })
}
