//! Differences in blocks, biomes and light, cell by cell.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Both, Explainer, show};
use crate::chunk::{Blocks, Numeric, SectionRef};
use crate::diff::{Difference, Kind};
use crate::error::Result;
use crate::nbt::ValueRef;
use crate::palette::{BLOCK_CELLS, order_by_first_use};
use crate::pos::BlockPos;
use crate::version::DataVersion;

/// Cells that index a list of names.
pub(super) struct Cells {
    pub names: Vec<String>,
    pub cells: Vec<u16>,
}

impl Cells {
    /// A section's blocks. Where it stores none they are air.
    pub fn blocks(section: Option<&SectionRef<'_>>, version: DataVersion) -> Result<Self> {
        Ok(match section.map(SectionRef::blocks).transpose()?.flatten() {
            None => {
                let air = if version < DataVersion::FLATTENING { "0:0" } else { "air" };
                Self { names: vec![air.into()], cells: vec![0; BLOCK_CELLS] }
            }
            Some(Blocks::Numeric(blocks)) => {
                let mut cells = blocks.codes().to_vec();
                let bound = cells.iter().max().map_or(0, |&code| usize::from(code) + 1);
                let codes = order_by_first_use(&mut cells, bound);
                Self { names: codes.into_iter().map(|code| Numeric::state(code).to_string()).collect(), cells }
            }
            Some(Blocks::Named(blocks)) => {
                blocks.states().try_for_each(|state| state.map(drop))?;
                let names = blocks.palette().loaded().map(|entry| show::state(entry, version).unwrap_or_default());
                Self { names: names.collect(), cells: blocks.to_vec()? }
            }
        })
    }

    pub fn biomes(section: Option<&SectionRef<'_>>) -> Result<Option<Self>> {
        let Some(biomes) = section.map(SectionRef::biomes).transpose()?.flatten() else { return Ok(None) };
        biomes.biomes().try_for_each(|biome| biome.map(drop))?;
        let names = biomes.palette().loaded().filter_map(ValueRef::as_string).map(show::id).collect();
        Ok(Some(Self { names, cells: biomes.to_vec()? }))
    }

    /// The biomes of a chunk from before 1.18. A taller array starts at a height that the chunk does not store.
    pub fn numbered(ids: &[i32]) -> Option<Self> {
        let cells = || Self { names: ids.iter().map(i32::to_string).collect(), cells: (0..ids.len() as u16).collect() };
        matches!(ids.len(), 256 | 1024).then(cells)
    }
}

impl Explainer<'_, '_> {
    /// Compares two sets of as many cells. `place` gives a cell's position.
    pub(super) fn cells(&mut self, kind: Kind, [a, b]: Both<&Cells>, place: &dyn Fn(usize) -> BlockPos) {
        let hashes = |side: &Cells| side.names.iter().map(|name| xxh3_64(name.as_bytes())).collect::<Vec<_>>();
        let (a_hashes, b_hashes) = (hashes(a), hashes(b));
        let mut pairs = HashMap::<(u16, u16), u64>::default();
        let mut marks = Vec::new();
        let path = self.pattern();
        for (cell, (&from, &to)) in a.cells.iter().zip(&b.cells).enumerate() {
            let hashes = [a_hashes[usize::from(from)], b_hashes[usize::from(to)]];
            if hashes[0] == hashes[1] {
                continue;
            }
            *pairs.entry((from, to)).or_default() += 1;
            marks.push((hashes[0].rotate_left(1) ^ hashes[1]).wrapping_add(cell as u64).to_le_bytes());
            self.findings.show(kind, || Difference {
                kind,
                pos: Some(place(cell)),
                what: if kind == Kind::Biome { "biome".into() } else { String::new() },
                path: path.clone(),
                a: Some(a.names[usize::from(from)].clone()),
                b: Some(b.names[usize::from(to)].clone()),
            });
        }
        if !marks.is_empty() {
            self.findings.mark(&[format!("{}{path}", place(0)).as_bytes(), marks.as_flattened()]);
        }
        for ((from, to), count) in pairs {
            self.findings.count(kind, format!("{} -> {}", a.names[usize::from(from)], b.names[usize::from(to)]), count);
        }
    }

    /// Compares two light arrays of a section. Every cell is counted, and the first is shown.
    pub(super) fn light(&mut self, [a, b]: Both<&[u8]>, what: String, place: &dyn Fn(usize) -> BlockPos) {
        let level = |array: &[u8], cell: usize| array[cell / 2] >> (cell % 2 * 4) & 15;
        let (mut marks, mut first) = (Vec::new(), None);
        for cell in (0..BLOCK_CELLS).filter(|&cell| level(a, cell) != level(b, cell)) {
            first.get_or_insert(cell);
            marks.push([(cell >> 8) as u8, cell as u8, level(a, cell) << 4 | level(b, cell)]);
        }
        let Some(first) = first else { return };
        let path = self.pattern();
        self.findings.count(Kind::Light, path.clone(), marks.len() as u64);
        self.findings.mark(&[format!("{}{path}", place(0)).as_bytes(), marks.as_flattened()]);
        let (a, b) = (level(a, first).to_string(), show::and_more(level(b, first), marks.len() - 1));
        let pos = Some(place(first));
        self.findings.show(Kind::Light, || Difference { kind: Kind::Light, pos, what, path, a: Some(a), b: Some(b) });
    }
}
