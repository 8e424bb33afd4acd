//! From a chunk's NBT to ten-byte blocks. Whatever they cannot hold exactly stays NBT.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::cells::{Cells, Saved, format};
use super::terrain::{Content, MAX_SECTIONS, Section, Terrain};
use super::{Resolve, TINT_KEY};
use crate::chunk::{Blocks, ChunkRef, Numeric, Paletted, SectionRef, state_keys};
use crate::compression::Codec;
use crate::error::Result;
use crate::limits::Limits;
use crate::nbt::{Document, NbtStr, Tag, ValueRef};
use crate::palette::{BLOCK_CELLS, Format};
use crate::region::Payload;
use crate::store::ids::is_id;
use crate::store::overflow::Property;
use crate::store::{Block, Handle, Overflow};
use crate::version::DataVersion;

/// The key of a numeric block's four bits of data.
pub(super) const DATA: &[u8] = b"data";

/// `None` if the NBT has no sound list of sections. It fails only if `resolve` does.
pub(super) fn lift(
    nbt: &[u8],
    payload: &Payload,
    resolve: &mut Resolve<'_>,
    limits: &Limits,
) -> Result<Option<Terrain>> {
    let Ok(document) = Document::named(nbt, limits) else { return Ok(None) };
    let Ok(chunk) = document.compound().and_then(ChunkRef::new) else { return Ok(None) };
    let Some(list) = chunk.section_list().filter(|list| list.len() <= MAX_SECTIONS) else { return Ok(None) };
    let mut lifter =
        Lifter { nbt, version: chunk.version(), resolve, overflow: Overflow::default(), counts: Vec::new() };
    let mut sections = Vec::with_capacity(list.len());
    for (section, stored) in chunk.sections().zip(list) {
        match (section, stored) {
            (Ok(section), ValueRef::Compound(stored)) if section.compound().range() == stored.range() => {
                sections.push(lifter.section(&section)?);
            }
            _ => return Ok(None),
        }
    }
    let range = list.range();
    Ok(Some(Terrain {
        timestamp: payload.timestamp,
        // A store hands its chunks out uncompressed, and the game read no such chunk before 1.15.
        codec: if payload.codec == Codec::None { Codec::Zlib } else { payload.codec },
        version: chunk.version(),
        shell: [&nbt[..=range.start], &[0; 4], &nbt[range.end..]].concat(),
        list_at: range.start,
        sections,
        overflow: lifter.overflow,
    }))
}

/// Numeric block 0 is air, and any other has its number as its id.
pub(super) fn numeric_block(code: u16, resolve: &mut Resolve<'_>) -> Result<Block> {
    let mut digits = itoa::Buffer::new();
    let handle = if code >> 4 == 0 { Handle::AIR } else { resolve(digits.format(code >> 4))? };
    let data = [(DATA, digits.format(code & 15).as_bytes())];
    Ok(Block::from_properties(handle, if code & 15 == 0 { &[] } else { &data }, &mut Overflow::default()))
}

struct Lifter<'a, 'r> {
    nbt: &'a [u8],
    version: DataVersion,
    resolve: &'a mut Resolve<'r>,
    overflow: Overflow,
    counts: Vec<u16>,
}

impl Lifter<'_, '_> {
    fn section(&mut self, section: &SectionRef<'_>) -> Result<Section> {
        let (y, whole) = (section.y() as i8, || section.compound().bytes().to_vec());
        let lifted = match section.blocks() {
            Ok(None) if section.compound().get(TINT_KEY).is_none() => Some((Content::Nothing, whole())),
            Ok(Some(blocks)) => self.blocks(section, blocks)?,
            _ => None,
        };
        let (content, fields) = lifted.unwrap_or_else(|| (Content::Carried, whole()));
        Ok(Section { y, content, fields })
    }

    /// The blocks and the other fields.
    fn blocks(&mut self, section: &SectionRef<'_>, blocks: Blocks<'_>) -> Result<Option<(Content, Vec<u8>)>> {
        let keys: &[&str] = match blocks {
            Blocks::Numeric(_) => &[TINT_KEY, "Blocks", "Data", "Add"],
            Blocks::Named(_) if self.version < DataVersion::SECTION_CONTAINERS => &[TINT_KEY, "Palette", "BlockStates"],
            Blocks::Named(_) => &[TINT_KEY, "block_states"],
        };
        let (mut values, mut fields) = ([None; 4], Vec::new());
        let mut entries = section.compound().iter();
        let mut start = entries.offset();
        while let Some((key, value)) = entries.next() {
            match keys.iter().position(|wanted| key == *wanted) {
                Some(at) if values[at].is_some() => return Ok(None),
                Some(at) => values[at] = Some(value),
                None => fields.extend_from_slice(&self.nbt[start..entries.offset()]),
            }
            start = entries.offset();
        }
        fields.push(Tag::End as u8);
        let saved = match (blocks, values[1]) {
            (Blocks::Numeric(blocks), _) => Some(self.numeric(&blocks)?),
            (Blocks::Named(blocks), Some(ValueRef::Compound(container))) => {
                let expected = if blocks.packed().bits() == 0 { 1 } else { 2 };
                if container.len() == expected { self.named(&blocks)? } else { None }
            }
            (Blocks::Named(blocks), _) => self.named(&blocks)?,
        };
        let mut cells = saved.map(Cells::Saved);
        if let Some(tints) = values[0] {
            cells = cells.and_then(|cells| tinted(cells, tints, format(self.version)));
        }
        Ok(cells.map(|cells| (Content::Blocks { cells, add: values[3].is_some() }, fields)))
    }

    fn numeric(&mut self, blocks: &Numeric<'_>) -> Result<Saved> {
        let (mut cells, mut palette, mut indexes) = (blocks.codes(), Vec::new(), HashMap::default());
        // A code's low bits name a slot of this cache, which nearly always hits.
        let mut recent = [(u32::MAX, 0); 1024];
        for cell in &mut cells {
            let (code, slot) = (*cell, usize::from(*cell ^ *cell >> 10) % 1024);
            if recent[slot].0 != u32::from(code) {
                let index = *indexes.entry(code).or_insert(palette.len() as u16);
                if usize::from(index) == palette.len() {
                    palette.push(numeric_block(code, self.resolve)?);
                }
                recent[slot] = (code.into(), index);
            }
            *cell = recent[slot].1;
        }
        let words = Format::Blocks.pack(palette.len(), &cells)?;
        Ok(Saved::new(palette, &words))
    }

    fn named(&mut self, blocks: &Paletted<'_>) -> Result<Option<Saved>> {
        if blocks.count(&mut self.counts).is_err() {
            return Ok(None);
        }
        let mut palette = Vec::with_capacity(blocks.palette().len());
        for entry in blocks.palette() {
            let mut properties = SmallVec::new();
            let Some(id) = plain_state(entry, self.version, &mut properties) else { return Ok(None) };
            palette.push(Block::from_properties((self.resolve)(id)?, &properties, &mut self.overflow));
        }
        Ok(Some(Saved { palette, words: blocks.packed().bytes().to_vec() }))
    }
}

/// The id of a palette entry that holds a state and nothing more. Its properties are left sorted.
fn plain_state<'a>(
    entry: ValueRef<'a>,
    version: DataVersion,
    properties: &mut SmallVec<[Property<'a>; 8]>,
) -> Option<&'a str> {
    let id = |name: NbtStr<'a>| name.as_utf8().filter(|id| is_id(id));
    let compact = version >= DataVersion::COMPACT_STATES;
    let ValueRef::Compound(compound) = entry else { return id(entry.as_string().filter(|_| compact)?) };
    match (compound.len(), compound.fields(state_keys(version))) {
        (1, [Some(name), None]) => id(name.as_string()?),
        (1, [None, None]) if compact => id(entry.unwrapped().as_string()?),
        (2, [Some(name), Some(ValueRef::Compound(stored))]) => {
            for (key, value) in stored {
                // Keys are compared by their bytes, which only ASCII makes safe.
                properties.push((Some(key.bytes()).filter(|key| key.is_ascii())?, value.as_string()?.bytes()));
            }
            properties.sort_unstable_by_key(|&(key, _)| key);
            id(name.as_string().filter(|_| properties.is_sorted_by(|a, b| a.0 < b.0))?)
        }
        _ => None,
    }
}

/// `None` unless the tints are as a store would give them out.
fn tinted(mut cells: Cells, tints: ValueRef<'_>, format: Format) -> Option<Cells> {
    let ValueRef::IntArray(tints) = tints else { return None };
    let resident = cells.resident(format).ok().filter(|_| tints.len() == BLOCK_CELLS)?;
    for (cell, tint) in tints.iter().enumerate() {
        let tint = u16::try_from(tint).ok().filter(|&tint| tint <= Block::MAX_TINT)?;
        resident.set(cell, Block { tint, ..resident.get(cell) });
    }
    cells.any(|block| block.tint != 0).then_some(cells)
}
