//! The flattening of a chunk's cells: numbers become palettes of named states.

use super::neighbours::{self, Rule};
use crate::Result;
use crate::chunk::Numeric;
use crate::nbt::{Compound, Value, compound};
use crate::palette::Format;
use crate::upgrade::legacy::blocks::{NUMBERS, TABLE};
use crate::upgrade::legacy::section;
use crate::upgrade::{UnknownIds, edit::Edit, run::Run};

/// The ids of blocks whose shape can depend on another chunk, such as fences, stairs, wire and chests.
/// They are listed in `UpgradeData`, for the running game to settle.
const DEFERRED: [u8; 42] = [
    25, 26, 51, 53, 54, 55, 67, 85, 93, 94, 101, 102, 106, 107, 108, 109, 113, 114, 128, 132, 134, 135, 136, 139, 146,
    156, 160, 163, 164, 180, 183, 184, 185, 186, 187, 188, 189, 190, 191, 192, 199, 203,
];

/// A section on its way to a palette.
pub(super) struct Section {
    pub y: i32,
    pub palette: Vec<Value>,
    pub cells: Vec<u16>,
    /// The cells that look at a neighbour or a block entity.
    pub dependent: Vec<(usize, Rule)>,
    /// Deferred cells inside the chunk.
    deferred: Vec<i32>,
    /// The edges that deferred cells lie on.
    sides: u8,
}

impl Section {
    fn new(y: i32, numeric: Numeric, unknown_ids: &mut UnknownIds) -> Self {
        /// In place of a palette index, for a code that is new or whose cells need more than an index.
        const SLOW: u16 = u16::MAX;

        let mut section =
            Self { y, palette: Vec::new(), cells: Vec::new(), dependent: Vec::new(), deferred: Vec::new(), sides: 0 };
        // Places in the table's states. Air comes first, used or not.
        let mut states = vec![0];
        // The last entry stands for every id past 255.
        let mut indexes = [SLOW; NUMBERS + 1];
        let mut cells = numeric.codes();
        for (cell, slot) in cells.iter_mut().enumerate() {
            let code = usize::from(*slot);
            *slot = indexes[code.min(NUMBERS)];
            if *slot == SLOW {
                let state = TABLE.by_number.get(code).copied().flatten();
                *slot = section::index_of(&mut states, state.unwrap_or(0));
                if state.is_none() {
                    unknown_ids.add("block", code as i32 >> 4, 1);
                } else if !section.note(cell, code) {
                    indexes[code] = *slot;
                }
            }
        }
        section.cells = cells.into();
        section.palette = states.into_iter().map(|state| TABLE.states[usize::from(state)].clone()).collect();
        section
    }

    /// Records a cell that is deferred or dependent, and returns whether it is either.
    fn note(&mut self, cell: usize, code: usize) -> bool {
        let (deferred, rule) = (DEFERRED.contains(&((code >> 4) as u8)), Rule::of(code >> 4, code & 15));
        self.dependent.extend(rule.map(|rule| (cell, rule)));
        match section::side(cell) {
            _ if !deferred => return rule.is_some(),
            0 => self.deferred.push(cell as i32),
            side => self.sides |= side,
        }
        true
    }

    pub fn set(&mut self, cell: usize, state: Compound) {
        self.cells[cell] = section::index_of(&mut self.palette, state.into());
    }
}

pub(super) fn flatten(chunk: &mut Compound, run: &mut Run) -> Result<()> {
    let Some(level) = chunk.compound_mut("Level").filter(|level| level.list("Sections").is_some()) else {
        return Ok(());
    };
    section::check_count(level)?;
    let mut sections = Vec::new();
    for stored in section::all(level) {
        let numeric = section::numeric(stored)?;
        sections.push(numeric.map(|numeric| Section::new(section::y(stored), numeric, &mut run.unknown_ids)));
    }
    neighbours::settle(&mut sections, level, &mut run.unknown_ids);

    let (mut sides, mut indices) = (0, Vec::new());
    for (stored, flattened) in level.each("Sections").zip(sections) {
        let Some(flattened) = flattened else { continue };
        stored.remove_all(&["Blocks", "Data", "Add"]);
        stored.insert("BlockStates", Format::SpanningBlocks.pack(flattened.palette.len(), &flattened.cells)?);
        stored.insert("Palette", flattened.palette);
        sides |= flattened.sides;
        indices.push((flattened.y.to_string(), flattened.deferred));
    }
    level.insert("UpgradeData", compound! { "Sides": sides as i8, "Indices": Compound::from_iter(indices) });
    Ok(())
}
