//! Reading chunks and their sections, as trees from before 1.18 hold them.

use crate::chunk::Numeric;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::nbt::{Compound, Value, ValueRef};
use crate::palette::{BLOCK_CELLS, Format};
use crate::{BlockPos, ChunkPos};

/// The position that a chunk states.
pub fn chunk_pos(level: &Compound) -> ChunkPos {
    ChunkPos::new(level.int("xPos").unwrap_or(0), level.int("zPos").unwrap_or(0))
}

/// The position of a block entity or tick.
pub fn block_pos(thing: &Compound) -> BlockPos {
    let [x, y, z] = ["x", "y", "z"].map(|key| thing.int(key).unwrap_or(0));
    BlockPos::new(x, y, z)
}

/// A chunk's sections.
pub fn all(level: &Compound) -> impl Iterator<Item = &Compound> {
    level.list("Sections").unwrap_or_default().iter().filter_map(Value::as_compound)
}

/// Refuses more sections than there are values of `Y`, before work is done for each of their cells.
pub fn check_count(level: &Compound) -> Result<()> {
    match all(level).count() {
        ..=256 => Ok(()),
        count => Err(Error::malformed(format!("{count} sections; a chunk has at most 256"))),
    }
}

/// A section's `Y`, which is a byte.
pub fn y(section: &Compound) -> i32 {
    section.number("Y").map_or(0, |y| y.byte().into())
}

/// A section, as errors name it.
pub fn place(section: &Compound) -> String {
    format!("section {}", y(section))
}

/// A section's blocks, if they are numbers.
pub fn numeric(section: &Compound) -> Result<Option<Numeric<'_>>> {
    let array = |key| match section.get(key) {
        Some(Value::ByteArray(bytes)) => Some(ValueRef::ByteArray(bytes)),
        _ => None,
    };
    let Some(ids) = array("Blocks") else { return Ok(None) };
    // Mods that lift the limit on ids keep `Blocks`, and give it another meaning.
    if let Some(key) = ["Blocks16", "Add2", "Palette"].into_iter().find(|key| section.contains(key)) {
        let message = format!("{key} beside Blocks: a mod stored its block ids in a form of its own");
        return Err(Error::new(ErrorKind::Unsupported, message).at(place(section)));
    }
    let data = array("Data").or(Some(ValueRef::ByteArray(&[0; BLOCK_CELLS / 2])));
    Numeric::new(ids, data, array("Add")).map(Some).with_place(|| place(section))
}

/// A section's `Palette` and `BlockStates`, if it has both.
pub fn packed(section: &Compound) -> Option<(&[Value], &[i64])> {
    match (section.list("Palette")?, section.get("BlockStates")?) {
        (palette @ [_, ..], Value::LongArray(words)) => Some((palette, words)),
        _ => None,
    }
}

/// Each cell's index. Some mods saved indexes wider than the palette needs, so the length tells the width.
pub fn unpack(format: Format, palette_len: usize, words: &[i64]) -> Result<Vec<u16>> {
    if palette_len == 1 {
        return Ok(vec![0; BLOCK_CELLS]);
    }
    let mut sizes = (format.bits(palette_len)..=16).map(|bits| 1 << bits);
    match sizes.find(|&size| format.words(size) == words.len()) {
        Some(size) if format.bits(size) > format.bits(palette_len) => {
            let cells = format.unpack(size, words)?;
            // Packing checks that every index is in the palette.
            format.pack(palette_len, &cells).map(|_| cells)
        }
        _ => format.unpack(palette_len, words),
    }
}

/// The cells of a section that [`packed`] accepts, in the packing of before 1.16.
pub fn spanning_cells(section: &Compound) -> Result<Vec<u16>> {
    let (palette, words) = packed(section).unwrap_or_default();
    unpack(Format::SpanningBlocks, palette.len(), words).at("BlockStates").with_place(|| place(section))
}

/// The bit of `UpgradeData.Sides` for the edge or corner that a cell is on, or 0 inside the chunk.
pub fn side(cell: usize) -> u8 {
    match (cell & 15, cell >> 4 & 15) {
        (15, 0) => 2,
        (0, 0) => 128,
        (_, 0) => 1,
        (15, 15) => 8,
        (0, 15) => 32,
        (_, 15) => 16,
        (15, _) => 4,
        (0, _) => 64,
        _ => 0,
    }
}

/// The index of an entry in a palette, which is added if it is new.
pub fn index_of<T: PartialEq>(palette: &mut Vec<T>, entry: T) -> u16 {
    palette.iter().position(|known| *known == entry).unwrap_or_else(|| {
        palette.push(entry);
        palette.len() - 1
    }) as u16
}
