//! Every section gets a container of block states and one of biomes.

use std::ops::Range;

use foldhash::HashSet;

use crate::nbt::{Compound, Value, compound};
use crate::palette::{BIOME_CELLS, Format};
use crate::upgrade::edit::Edit;
use crate::upgrade::legacy::{biomes, section, state};
use crate::{Context, Result};

/// Biome numbers in a chunk of 16 sections.
const SHORT: usize = 16 * BIOME_CELLS;
/// And in one of 24, from a snapshot of 1.17.
pub(super) const TALL: usize = 24 * BIOME_CELLS;

/// Converts a chunk's sections, and adds those that it lacks of the range `ys`.
pub(super) fn convert(level: &mut Compound, ys: Range<i32>, numbers: &[i32]) -> Result<()> {
    let mut sections = level.take_list("Sections").unwrap_or_default();
    let present: HashSet<i32> = sections.iter().filter_map(Value::as_compound).map(section::y).collect();
    sections.extend(ys.clone().filter(|y| !present.contains(y)).map(|y| Value::from(compound! { "Y": y as i8 })));
    // Most sections have the biomes of the one before.
    let mut last: Option<([i32; BIOME_CELLS], Compound)> = None;
    for stored in sections.iter_mut().filter_map(Value::as_compound_mut) {
        let blocks = take_blocks(stored).at("BlockStates").with_place(|| section::place(stored))?;
        stored.insert("block_states", blocks);
        if ys.contains(&section::y(stored)) {
            let cells = biome_cells(numbers, section::y(stored), ys.start);
            if last.as_ref().is_none_or(|(known, _)| *known != cells) {
                last = Some((cells, biome_container(&cells)?));
            }
            stored.insert_some("biomes", last.as_ref().map(|(_, container)| container.clone()));
        }
    }
    level.insert("Sections", sections);
    Ok(())
}

fn container(palette: Vec<Value>, words: Vec<i64>) -> Compound {
    if palette.len() == 1 {
        compound! { "palette": palette }
    } else {
        compound! { "palette": palette, "data": words }
    }
}

fn take_blocks(stored: &mut Compound) -> Result<Compound> {
    let palette = stored.take_list("Palette").unwrap_or_default();
    let Some(Value::LongArray(mut words)) = stored.remove("BlockStates").filter(|_| !palette.is_empty()) else {
        if palette.iter().filter_map(Value::as_compound).any(|state| state.name("Name") != Some("air")) {
            return Err(crate::Error::malformed(
                "a section has a `Palette` but no `BlockStates`, and would become air",
            ));
        }
        return Ok(container(vec![state::new("air", &[]).into()], Vec::new()));
    };
    if palette.len() > 1 && words.len() != Format::PaddedBlocks.words(palette.len()) {
        words = Format::Blocks.pack(palette.len(), &section::unpack(Format::PaddedBlocks, palette.len(), &words)?)?;
    }
    Ok(container(palette, words))
}

/// The biome numbers of one section. Above and below what was stored, the nearest layer repeats.
fn biome_cells(numbers: &[i32], y: i32, lowest: i32) -> [i32; BIOME_CELLS] {
    const PLAINS: i32 = 1;
    let first_layer = match numbers.len() {
        SHORT => y * 4,
        TALL => (y - lowest) * 4,
        _ => return [PLAINS; BIOME_CELLS],
    };
    let top_layer = numbers.len() as i32 / 16 - 1;
    std::array::from_fn(|cell| numbers[(first_layer + cell as i32 / 16).clamp(0, top_layer) as usize * 16 + cell % 16])
}

fn biome_container(cells: &[i32; BIOME_CELLS]) -> Result<Compound> {
    let mut numbers = Vec::new();
    let indexes = cells.map(|number| section::index_of(&mut numbers, number));
    let words = Format::Biomes.pack(numbers.len(), &indexes)?;
    Ok(container(numbers.into_iter().map(|number| biomes::name(number).into()).collect(), words))
}

/// The blocks of a converted section.
pub(super) struct Blocks<'a> {
    pub palette: &'a [Value],
    words: &'a [i64],
}

impl<'a> Blocks<'a> {
    pub fn of(stored: &'a Compound) -> Option<Self> {
        let container = stored.compound("block_states")?;
        let words = if let Some(Value::LongArray(words)) = container.get("data") { &words[..] } else { &[] };
        Some(Self { palette: container.list("palette")?, words })
    }

    /// The state in a cell, unless the container is too damaged to tell.
    pub fn get(&self, cell: usize) -> Option<&'a Value> {
        let bits = Format::Blocks.bits(self.palette.len());
        let Some(per_word) = 64usize.checked_div(bits) else { return self.palette.first() };
        let word = *self.words.get(cell / per_word)? as u64;
        self.palette.get((word >> (cell % per_word * bits) & ((1 << bits) - 1)) as usize)
    }
}
