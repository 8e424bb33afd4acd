//! From ten-byte blocks back to a chunk's NBT, in the form of its own data version.

use super::TINT_KEY;
use super::cells::{Cells, Saved};
use super::lift::DATA;
use super::terrain::{Content, Terrain};
use crate::chunk::{Numeric, state_keys};
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::nbt::{Tag, Value};
use crate::palette::BLOCK_CELLS;
use crate::store::overflow::{write_property, write_string};
use crate::store::{Block, BoundRegistry, Handle, Overflow};
use crate::version::DataVersion;

pub(super) fn lower(terrain: &Terrain, ids: &BoundRegistry, limits: &Limits) -> Result<Vec<u8>> {
    let (before, after) = terrain.shell.split_at(terrain.list_at);
    let mut lowerer = Lowerer { terrain, ids, limits, out: Vec::with_capacity(terrain.shell.len() + (64 << 10)) };
    lowerer.out.extend_from_slice(before);
    lowerer.out.push(if terrain.sections.is_empty() { after[0] } else { Tag::Compound as u8 });
    write_count(&mut lowerer.out, terrain.sections.len());
    for section in &terrain.sections {
        if let Content::Blocks { cells, add } = &section.content {
            lowerer.blocks(cells, *add).with_place(|| format!("section {}", section.y))?;
        }
        lowerer.out.extend_from_slice(&section.fields);
        lowerer.check_size()?;
    }
    lowerer.out.extend_from_slice(&after[5..]);
    lowerer.check_size().map(|()| lowerer.out)
}

/// The `id << 4 | data` of a block from before 1.13. That of an orphan is air's.
pub(super) fn numeric_code(block: Block, ids: &BoundRegistry, overflow: &Overflow) -> Result<u16> {
    let Some(name) = ids.id(block.handle) else { return Ok(0) };
    let id = if block.handle == Handle::AIR { Some(0) } else { name.parse::<u16>().ok() };
    let mut data = block.overflow_index().is_none().then_some(0);
    block.each_property(overflow, |(key, value)| {
        data = data.filter(|_| key == DATA).and_then(|_| str::from_utf8(value).ok()?.parse::<u16>().ok());
    })?;
    match (id, data) {
        (Some(id @ ..4096), Some(data @ ..16)) => Ok(id << 4 | data),
        _ => Err(Error::malformed(format!("a chunk from before 1.13 cannot hold {}", block.state(ids, overflow)?))),
    }
}

struct Lowerer<'a> {
    terrain: &'a Terrain,
    ids: &'a BoundRegistry,
    limits: &'a Limits,
    out: Vec<u8>,
}

impl Lowerer<'_> {
    fn check_size(&self) -> Result<()> {
        if self.out.len() > self.limits.max_bytes() { Err(self.limits.too_large()) } else { Ok(()) }
    }

    fn blocks(&mut self, cells: &Cells, add: bool) -> Result<()> {
        let (format, ids) = (self.terrain.format(), self.ids);
        let shown = |block: Block| if ids.is_live(block.handle) { block } else { Block::AIR };
        let merged;
        let mut saved = cells.saved(format)?;
        if cells.any(|block| block.tint != 0 || !ids.is_live(block.handle)) {
            let indexes = saved.packed(format)?.to_vec()?;
            let tints: Vec<_> = indexes.iter().map(|&index| shown(saved.palette[usize::from(index)]).tint).collect();
            if tints.iter().any(|&tint| tint != 0) {
                write_header(&mut self.out, Tag::IntArray, TINT_KEY);
                write_count(&mut self.out, tints.len());
                self.out.extend(tints.iter().flat_map(|&tint| u32::from(tint).to_be_bytes()));
            }
            merged = cells.map(format, |block| Block { tint: 0, ..shown(block) })?;
            saved = merged.saved(format)?;
        }
        if self.terrain.is_numeric() {
            self.numeric(&saved, add)
        } else if self.terrain.version < DataVersion::SECTION_CONTAINERS {
            self.paletted(&saved, ["Palette", "BlockStates"])
        } else {
            write_header(&mut self.out, Tag::Compound, "block_states");
            self.paletted(&saved, ["palette", "data"]).map(|()| self.out.push(Tag::End as u8))
        }
    }

    fn numeric(&mut self, saved: &Saved, add: bool) -> Result<()> {
        let code = |&block| numeric_code(block, self.ids, &self.terrain.overflow);
        let palette = saved.palette.iter().map(code).collect::<Result<Vec<_>>>()?;
        let mut codes = [0; BLOCK_CELLS];
        saved.packed(self.terrain.format())?.unpack(&mut codes)?;
        codes.iter_mut().for_each(|cell| *cell = palette[usize::from(*cell)]);
        for (key, array) in Numeric::fields(&codes) {
            match array {
                Some(Value::ByteArray(bytes)) => write_bytes(&mut self.out, key, &bytes),
                _ if add => write_bytes(&mut self.out, key, &[0; BLOCK_CELLS / 2]),
                _ => {}
            }
        }
        Ok(())
    }

    fn paletted(&mut self, saved: &Saved, [palette_key, data_key]: [&str; 2]) -> Result<()> {
        let [id_key, properties_key] = state_keys(self.terrain.version);
        let compact = self.terrain.version >= DataVersion::COMPACT_STATES;
        let bare = compact && !saved.palette.iter().any(|block| block.has_properties());
        write_header(&mut self.out, Tag::List, palette_key);
        self.out.push(if bare { Tag::String } else { Tag::Compound } as u8);
        write_count(&mut self.out, saved.palette.len());
        for block in &saved.palette {
            let (out, id) = (&mut self.out, self.ids.id(block.handle).expect("orphans have become air").as_bytes());
            if bare {
                write_string(out, id);
            } else if block.has_properties() {
                write_header(out, Tag::Compound, properties_key);
                block.each_property(&self.terrain.overflow, |property| write_property(out, property))?;
                out.push(Tag::End as u8);
                write_property(out, (id_key.as_bytes(), id));
                out.push(Tag::End as u8);
            } else {
                // In a list of compounds, a bare string is wrapped in one whose key is empty.
                write_property(out, (if compact { b"" } else { id_key.as_bytes() }, id));
                out.push(Tag::End as u8);
            }
            // Many blocks may name one large overflow entry.
            self.check_size()?;
        }
        if !saved.words.is_empty() {
            write_header(&mut self.out, Tag::LongArray, data_key);
            write_count(&mut self.out, saved.words.len() / 8);
            self.out.extend_from_slice(&saved.words);
        }
        Ok(())
    }
}

fn write_header(out: &mut Vec<u8>, tag: Tag, key: &str) {
    out.push(tag as u8);
    write_string(out, key.as_bytes());
}

pub(super) fn write_count(out: &mut Vec<u8>, count: usize) {
    out.extend_from_slice(&(count as u32).to_be_bytes());
}

/// Appends a ByteArray entry.
pub(super) fn write_bytes(out: &mut Vec<u8>, key: &str, bytes: &[u8]) {
    write_header(out, Tag::ByteArray, key);
    write_count(out, bytes.len());
    out.extend_from_slice(bytes);
}
