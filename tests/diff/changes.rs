//! Any one change is found, placed, and moves the canonical form, however the rest is disguised.

use chunkproof::chunk::Chunk;
use chunkproof::diff::{Comparer, Content, Options};
use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::palette::{Format, order_by_first_use};
use chunkproof::{ChunkPos, DataVersion, Limits};
use proptest::prelude::*;

use crate::disguise::Shuffler;
use crate::samples::{BLOCKS, at, block_index, chunk_lines, terrain};
use crate::support::seeded;

const POS: ChunkPos = ChunkPos::new(-3, 12);

/// A sample of some version, and how to disguise its changed copy.
#[derive(Clone, Copy, Debug)]
struct Sample {
    version: i32,
    seed: u64,
    unused: usize,
}

fn samples() -> impl Strategy<Value = Sample> {
    let versions = prop::sample::select(&[1631, 2586, 3955, 5023][..]);
    (versions, 1..u64::MAX, prop::sample::select(&[0, 2, 14, 300][..])).prop_map(|(version, seed, unused)| Sample {
        version,
        seed,
        unused,
    })
}

impl Sample {
    fn lines(self, change: impl FnOnce(&mut Compound)) -> Vec<String> {
        let (before, mut after) = (terrain(self.version, POS), terrain(self.version, POS));
        change(&mut after);
        chunk_lines(&before, &Shuffler(self.seed).chunk(after, self.unused))
    }

    /// A path in the newest layout, in this version's.
    fn path(self, path: &str) -> String {
        let old = [
            ("block_entities", "TileEntities"),
            ("block_ticks", "TileTicks"),
            ("sections", "Sections"),
            ("entities", "Entities"),
        ];
        match self.version {
            2844.. => path.into(),
            _ => old.iter().fold(format!("Level.{path}"), |path, (new, old)| path.replace(new, old)),
        }
    }

    fn setting(self, path: &str, value: impl Into<Value>) -> Vec<String> {
        self.lines(|chunk| *at(chunk, &self.path(path)) = value.into())
    }
}

fn edit(root: &mut Compound, edit: impl FnOnce(&mut Chunk)) {
    let mut chunk = Chunk::from_bytes(root.to_bytes().unwrap(), &Limits::DEFAULT).unwrap();
    edit(&mut chunk);
    *root = Compound::from_bytes(&chunk.to_bytes().unwrap(), &Limits::DEFAULT).unwrap();
}

/// Makes a small change to the `nth` value that is neither a list nor a compound, or adds a key to the `nth` compound.
fn nudge(value: &mut Value, nth: &mut usize) -> bool {
    let hit = *nth == 0;
    *nth = nth.wrapping_sub(usize::from(!matches!(value, Value::List(_))));
    match value {
        Value::List(list) => return list.iter_mut().any(|value| nudge(value, nth)),
        Value::Compound(compound) if !hit => return compound.iter_mut().any(|(_, value)| nudge(value, nth)),
        _ if !hit => return false,
        Value::Compound(compound) => drop(compound.insert("unknown", 0i8)),
        Value::Byte(n) => *n += 5,
        Value::Int(n) => *n += 1,
        Value::Long(n) => *n += 1,
        Value::Float(x) => *x = x.next_up(),
        Value::Double(x) => *x = x.next_up(),
        Value::String(text) => *text = format!("{text}x").into(),
        Value::ByteArray(bytes) => bytes[77] ^= 1,
        Value::IntArray(ints) => ints[0] ^= 1,
        Value::LongArray(longs) => longs[0] ^= 1,
        Value::Short(n) => *n += 1,
    }
    true
}

#[test]
fn every_value_and_every_compound_of_a_chunk_counts() {
    for version in [1631, 5023] {
        let before = terrain(version, POS);
        let changed = (0..).map_while(|mut nth| {
            let mut after = Value::from(before.clone());
            nudge(&mut after, &mut nth).then_some(after)
        });
        let found: Vec<_> =
            changed.map(|after| !chunk_lines(&before, after.as_compound().unwrap()).is_empty()).collect();
        assert!(found.len() > 80 && found.iter().all(|&found| found), "{found:?}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_disguise_alone_changes_nothing(sample in samples()) {
        prop_assert_eq!(sample.lines(|_| ()), [""; 0]);
    }

    /// Unlike the samples', these cells are sparse, so that entries are first used anywhere in a section, or never.
    #[test]
    fn a_container_is_rebuilt_in_order_of_first_use(
        version in prop::sample::select(&[1631, 2586][..]),
        size in prop::sample::select(&[2u16, 9, 16, 17, 40, 300][..]),
        placed in prop::collection::vec((0..4096usize, any::<u16>()), 1..60),
    ) {
        let mut cells = vec![size - 1; 4096];
        placed.iter().for_each(|&(cell, index)| cells[cell] = index % size);
        // Its keys are in order.
        let chunk = |states: &[u16], cells: &[u16]| {
            let palette = Value::list(states.iter().map(|state| compound! { "Name": format!("mod:{state}") }));
            let words = Format::of_blocks(DataVersion(version)).pack(states.len(), cells).unwrap();
            let section = compound! { "BlockStates": words, "Palette": palette, "Y": 0i8 };
            compound! { "DataVersion": version, "Level": compound! { "Sections": Value::list([section]) } }.to_bytes().unwrap()
        };
        let stored = chunk(&Vec::from_iter(0..size), &cells);
        let order = order_by_first_use(&mut cells, size.into());
        let mut comparer = Comparer::new(&Options::default());
        prop_assert!(comparer.canonical(Content::Chunk(&stored)).unwrap()[2..] == chunk(&order, &cells)[3..]);
    }

    #[test]
    fn a_block_is_found(sample in samples(), y in 0..2, cell in 0..4096usize) {
        let pos = POS.block(y, cell);
        let lines = sample.lines(|root| edit(root, |chunk| drop(chunk.set_block(pos, &"dirt".parse().unwrap()).unwrap())));
        prop_assert_eq!(lines, [format!("{pos}: {} -> dirt", BLOCKS[usize::from(block_index(cell))])]);
    }

    #[test]
    fn a_biome_is_found(sample in samples(), y in 0..2, cell in 0..64usize) {
        let (sample, pos) = (Sample { version: sample.version.max(2844), ..sample }, POS.biome_block(y, cell));
        let lines = sample.lines(|root| edit(root, |chunk| drop(chunk.set_biome(pos, "minecraft:desert").unwrap())));
        prop_assert_eq!(lines, [format!("{pos}: biome: {} -> desert", if (8..16).contains(&cell) { "river" } else { "plains" })]);
    }

    #[test]
    fn a_light_value_is_found(sample in samples(), cell in 0..4096usize, level in 0..15u8) {
        let mut light = vec![0xff; 2048];
        light[cell / 2] = if cell % 2 == 0 { 0xf0 | level } else { level << 4 | 0x0f };
        prop_assert_eq!(sample.setting("sections.1.SkyLight", light), [format!("{}: SkyLight: 15 -> {level}", POS.block(1, cell))]);
    }

    #[test]
    fn a_tick_is_found(sample in samples(), delay in 31..1000) {
        prop_assert_eq!(sample.setting("block_ticks.1.t", delay), [format!("(-48, 8, 192): fire tick: t: 30 -> {delay}")]);
    }

    #[test]
    fn an_item_is_found(sample in samples(), count in 6..64) {
        let lines = sample.setting("block_entities.0.Items.1.count", count);
        prop_assert_eq!(lines, [format!("(-48, 3, 192): chest: Items slot 3: count: 5 -> {count}")]);
    }

    #[test]
    fn an_entity_is_found(sample in samples(), health in 0..10) {
        let told = format!("(-48, 21, 192): cow 00000000-0000-0000-0000-000000000002: Health: 10.0f -> {health}.0f");
        prop_assert_eq!(sample.setting("entities.1.Health", health as f32), [told]);
    }

    #[test]
    fn an_unknown_key_is_found(sample in samples(), number in any::<u32>()) {
        let key = format!("mod:{number}");
        let lines = sample.lines(|chunk| drop(at(chunk, &sample.path("sections.1")).as_compound_mut().unwrap().insert(&*key, 1i8)));
        prop_assert_eq!(lines, [format!("section 1: {key}: only in B: 1b")]);
    }
}
