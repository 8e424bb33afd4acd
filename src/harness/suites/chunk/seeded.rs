//! Random chunks in every form.

use proptest::prelude::any;

use super::cases::{items, light};
use super::draft::{Draft, MOST_STATES};
use crate::block::Registry;
use crate::chunk::palette_entry;
use crate::harness::{Random, Request};
use crate::nbt::{Value, compound};
use crate::palette::{BIOME_CELLS, BLOCK_CELLS};
use crate::{ChunkPos, DataVersion};

/// Releases, and the first version of each form. 26.3 has the most turns.
const VERSIONS: [i32; 20] = [
    99, 1343, 1451, 1631, 1976, 2230, 2527, 2730, 2832, 2844, 2975, 3955, 4671, 4903, 5006, 5009, 5023, 5023, 5023,
    5023,
];
/// Palette sizes on both sides of each change of width.
const SIZES: [usize; 12] = [1, 1, 2, 2, 3, 4, 8, 9, 16, 17, 32, 33];

pub(super) fn request(random: &mut Random, version: Option<DataVersion>) -> Request {
    let turn = random.index() as usize;
    let version = version.unwrap_or(DataVersion(VERSIONS[turn % VERSIONS.len()]));
    let reach = *random.pick(&[2, 40, 1_875_000]);
    let mut draft = Draft::new(version, ChunkPos::new(random.draw(-reach..reach), random.draw(-reach..reach)));
    let mut heights = vec![draft.floor() + random.draw(0..8)];
    if random.one_in(3) {
        heights.push(heights[0] + random.draw(1..8));
    }
    for &y in &heights {
        draft = section(random, draft, y);
    }
    if random.one_in(3) {
        let chest = |cell| draft.placed(heights[0], cell, compound! { "id": "minecraft:chest", "Items": items() });
        let chests = Value::list([chest(random.draw(2048..BLOCK_CELLS)), chest(random.draw(0..2048_usize))]);
        draft = draft.with("block_entities", chests);
    }
    if random.one_in(3) {
        draft = draft.with("mod:unknown", compound! { "long": random.draw(any::<i64>()), "half": 0.5f32 });
    }
    match turn % 3 {
        0 => draft.cells(),
        1 => draft.roundtrip(),
        _ => {
            let edits = 0..random.draw(1..20);
            draft.set(
                edits
                    .map(|_| draft.edit(*random.pick(&heights), random.draw(0..BLOCK_CELLS), random.draw(0..40_usize)))
                    .collect(),
            )
        }
    }
}

fn section(random: &mut Random, draft: Draft, y: i32) -> Draft {
    let size = if random.one_in(30) { random.draw(60..300_usize) } else { *random.pick(&SIZES) };
    let first = if random.one_in(2) { 0 } else { random.draw(0..MOST_STATES - size) };
    let mut states: Vec<_> = (first..first + size).map(|index| draft.state(index)).collect();
    let cells = cells(random, size, BLOCK_CELLS);
    let mut draft = match Registry::embedded_for(draft.version) {
        None => draft.with_states(y, &states, &cells),
        Some(registry) => {
            for state in states.iter_mut().filter(|_| size <= 9) {
                let block = registry.blocks().nth(random.draw(0..registry.blocks().len())).expect("it is in range");
                let other = block.states().nth(random.draw(0..block.states().len())).filter(|_| random.one_in(2));
                *state = other.unwrap_or(block.default_state()).to_block_state();
            }
            // Upgraded chunks spell default states in full.
            let spelling = if random.one_in(4) { DataVersion::STATE_ID_KEYS } else { draft.version };
            draft.with_entries(y, states.iter().map(|state| palette_entry(state, spelling)).collect(), &cells)
        }
    };
    let biomes = random.draw(1..=10_usize);
    draft = draft.with_biomes(biomes, &self::cells(random, biomes, BIOME_CELLS));
    if random.one_in(4) {
        draft = draft.with_section(|section| drop(section.insert("SkyLight", light(random.draw(1..=255_u8)))));
    }
    draft
}

/// One value with others scattered in it, which keeps the recording small. Some entries go unused.
fn cells(random: &mut Random, size: usize, count: usize) -> Vec<u16> {
    let mut cells = vec![random.draw(0..size) as u16; count];
    for _ in 0..size.min(24) {
        cells[random.draw(0..count)] = random.draw(0..size) as u16;
    }
    cells
}
