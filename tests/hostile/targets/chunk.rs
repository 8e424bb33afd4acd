//! Saved chunks of every layout: a valid one can be read and counted, and an edit changes one block and no other.

use chunkproof::block::{BlockState, Registry};
use chunkproof::chunk::{BlockCounts, Chunk, ChunkRef};
use chunkproof::diff::{self, Comparer, Content, Options};
use chunkproof::nbt::{Compound, Value};
use chunkproof::palette::Format;
use chunkproof::{BlockPos, DataVersion};

use super::{LIMITS, Shape, Target, hash};

pub const TARGET: Target = Target { name: "chunk", check, seeds: |_| seeds(), shape: Shape::Nbt };

pub fn seeds() -> Vec<Vec<u8>> {
    let zeros = |letter: char, count: usize| format!("[{letter};{}]", vec!["0"; count].join(","));
    let mut seeds = Vec::new();
    for (version, size) in [1343, 1631, 2586, 3955, 5006, 5023].into_iter().flat_map(|v| [(v, 1), (v, 3), (v, 17)]) {
        let (name, properties) = if version < 5006 { ("Name", "Properties") } else { ("id", "properties") };
        let entry = |index: usize| match index {
            0 if version > 5006 => "'minecraft:stone'".to_owned(),
            0 => format!("{{{name}:'minecraft:stone'}}"),
            _ => format!("{{{name}:'minecraft:water',{properties}:{{level:'{}'}}}}", index - 1),
        };
        let palette = Vec::from_iter((0..size).map(entry)).join(",");
        let cells = Vec::from_iter((0..4096).map(|cell| (cell % size) as u16));
        let data = Value::from(Format::of_blocks(DataVersion(version)).pack(size, &cells).unwrap());
        let things = "[{id:'minecraft:chest',x:1,y:2,z:3,UUID:[I;1,2,3,4],Pos:[1d,2d,3d],Items:[{Slot:0b,id:'a'}]}]";
        let ticks = "[{i:'minecraft:water',x:1,y:2,z:3,t:5,p:0}]";
        let old = |biomes: String, blocks: String| {
            format!(
                "Level:{{xPos:0,zPos:0,Status:'full',Biomes:{biomes},TileEntities:{things},Entities:{things},\
                 TileTicks:{ticks},Sections:[{{Y:0b,{blocks}}},{{Y:-1b}}]}}"
            )
        };
        let body = match version {
            1343 => old(zeros('B', 256), format!("Blocks:{},Data:{1},Add:{1}", zeros('B', 4096), zeros('B', 2048))),
            1631 => old(zeros('I', 256), format!("Palette:[{palette}],BlockStates:{data}")),
            2586 => old(zeros('I', 1024), format!("Palette:[{palette}],BlockStates:{data}")),
            _ => format!(
                "xPos:0,yPos:0,zPos:0,Status:'minecraft:full',block_entities:{things},fluid_ticks:{ticks},\
                 Heightmaps:{{WORLD_SURFACE:{}}},PostProcessing:[[1s]],sections:[{{Y:0b,block_states:{{data:{data},\
                 palette:[{palette}]}},biomes:{{palette:['minecraft:plains','a:b'],data:[L;6]}}}},{{Y:1b}}]",
                zeros('L', 37)
            ),
        };
        seeds.push(format!("{{DataVersion:{version},{body}}}").parse::<Compound>().unwrap().to_bytes().unwrap());
    }
    seeds
}

fn check(input: &[u8]) -> bool {
    drop(Comparer::new(&Options::default()).canonical(Content::Chunk(input)));
    super::store::check_lossless(input);
    let Ok(mut chunk) = Chunk::from_bytes(input.to_vec(), LIMITS) else { return false };
    let view = chunk.view().unwrap();
    let heights: Vec<_> = view.sections().flatten().map(|section| section.y()).chain([1]).collect();
    let (y, cell) = (heights[hash(input) / 4096 % heights.len()], hash(input) % 4096);
    let origin = view.position().unwrap_or_default();
    let (Some(x), Some(z)) = (origin.x.checked_mul(16), origin.z.checked_mul(16)) else { return false };
    let at = |cell: usize| BlockPos::new(x + cell as i32 % 16, y * 16 + cell as i32 / 256, z + cell as i32 / 16 % 16);
    let (pos, beside) = (at(cell), at(cell ^ 1));

    let valid = view.validate().is_ok();
    let before = [pos, beside].map(|pos| view.block(pos).ok());
    assert!(!valid || before.iter().all(Option::is_some));
    check_counts(&view, valid, pos);

    let state = if chunk.version() < DataVersion::FLATTENING { "291:14" } else { "mod:ore[a=b]" };
    let state: BlockState = state.parse().unwrap();
    if let Ok(old) = chunk.set_block(pos, &state) {
        let saved = chunk.to_bytes().unwrap();
        let view = chunk.view().unwrap();
        assert_eq!(Some(&old), before[0].as_ref());
        assert_eq!([pos, beside].map(|pos| view.block(pos).ok()), [Some(state.clone()), before[1].clone()]);
        assert!(!valid || view.validate().is_ok());
        assert!(old == state || !diff::chunks(input, &saved).unwrap().is_empty());
    }
    let biome = if chunk.version() < DataVersion::SECTION_CONTAINERS { "7" } else { "mod:fen" };
    if chunk.set_biome(pos, biome).is_ok() {
        assert_eq!(chunk.view().unwrap().biome(pos).unwrap(), biome);
    }
    valid
}

fn check_counts(view: &ChunkRef<'_>, valid: bool, pos: BlockPos) {
    let mut counts = BlockCounts::default();
    let counted = counts.add(view).is_ok();
    assert!(counted || !valid);
    let Ok(Some(section)) = view.section(pos.section_y()) else { return };
    if counted && section.has_blocks() {
        let counts = counts.into_map();
        assert!(counts.contains_key(&view.block(pos).unwrap()) && counts.values().sum::<u64>() % 4096 == 0);
    }
    if let Ok(loaded) = section.load(Registry::embedded()) {
        let state = Registry::embedded().state(loaded.get(pos.cell())).unwrap();
        assert_eq!(state.to_block_state(), view.block(pos).unwrap());
    }
}
