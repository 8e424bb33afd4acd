//! Records and worlds to compare.

use std::fs;
use std::path::Path;

use chunkproof::diff::{self, Comparer, Content, Options, Outcome};
use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::palette::Format;
use chunkproof::region::{self, Payload};
use chunkproof::world::open_storage;
use chunkproof::{ChunkPos, Codec, Limits};

#[track_caller]
pub fn snbt(text: &str) -> Compound {
    text.parse().unwrap()
}

pub fn bytes(text: &str) -> Vec<u8> {
    snbt(text).to_bytes().unwrap()
}

/// The lines that tell two records apart. There are none if and only if their canonical forms are equal.
#[track_caller]
pub fn lines_with(options: &Options, a: Content<'_>, b: Content<'_>) -> Vec<String> {
    let mut comparer = Comparer::new(options);
    let lines: Vec<_> = comparer.compare(a, b).unwrap().details.iter().map(ToString::to_string).collect();
    let first = comparer.canonical(a).unwrap().to_vec();
    assert_eq!(lines.is_empty(), first == comparer.canonical(b).unwrap(), "{lines:?}");
    lines
}

#[track_caller]
pub fn chunk_lines(a: &Compound, b: &Compound) -> Vec<String> {
    lines_with(&Options::default(), Content::Chunk(&a.to_bytes().unwrap()), Content::Chunk(&b.to_bytes().unwrap()))
}

/// Follows keys and indexes, joined by dots.
#[track_caller]
pub fn at<'a>(root: &'a mut Compound, path: &str) -> &'a mut Value {
    let mut steps = path.split('.');
    let first = root.get_mut(steps.next().unwrap()).expect(path);
    steps.fold(first, |value, step| match value {
        Value::List(list) => &mut list[step.parse::<usize>().unwrap()],
        value => value.as_compound_mut().and_then(|compound| compound.get_mut(step)).expect(path),
    })
}

/// The block in a cell of a sample section.
pub fn block_index(cell: usize) -> u16 {
    (cell * 7 % 11 % 3) as u16
}

pub const BLOCKS: [&str; 3] = ["stone", "oak_log[axis=y]", "air"];

/// A finished chunk with sections 0 and 1, a chest, two ticks and two cows, in the form of a version from 1.13 on.
pub fn terrain(version: i32, pos: ChunkPos) -> Compound {
    let [name, properties] = if version >= 5006 { ["id", "properties"] } else { ["Name", "Properties"] };
    let palette = format!(
        "[{{{name}:'minecraft:stone'}},{{{name}:'minecraft:oak_log',{properties}:{{axis:y}}}},{{{name}:'minecraft:air'}}]"
    );
    let palette: Value = palette.parse().unwrap();
    let words = Format::of_blocks(chunkproof::DataVersion(version))
        .pack(3, &Vec::from_iter((0..4096).map(block_index)))
        .unwrap();
    let section = |y: i8| {
        let mut section = compound! { "Y": y, "SkyLight": vec![0xffu8; 2048] };
        if version >= 2844 {
            let biomes =
                compound! { "palette": Value::list(["minecraft:plains", "minecraft:river"]), "data": vec![0xff00i64] };
            section.extend(compound! { "block_states": compound! { "palette": palette.clone(), "data": words.clone() }, "biomes": biomes });
        } else {
            section.extend(compound! { "Palette": palette.clone(), "BlockStates": words.clone() });
        }
        section
    };
    let (x, z) = (pos.x * 16, pos.z * 16);
    let [sections, block_entities, ticks, entities] = match version {
        2844.. => ["sections", "block_entities", "block_ticks", "entities"],
        _ => ["Sections", "TileEntities", "TileTicks", "Entities"],
    };
    let mut level = snbt(&format!(
        "{{xPos:{},zPos:{},Status:'minecraft:full',LastUpdate:100L,InhabitedTime:5L,
        {block_entities}:[
            {{id:'minecraft:chest',x:{x},y:3,z:{z},Items:[{{Slot:0b,id:'minecraft:stick',count:1}},{{Slot:3b,id:'minecraft:diamond',count:5}}]}},
            {{id:'minecraft:bed',x:{x},y:4,z:{z}}}],
        {ticks}:[{{i:'minecraft:sand',x:{x},y:9,z:{z},t:2,p:0}},{{i:'minecraft:fire',x:{x},y:8,z:{z},t:30,p:0}}],
        {entities}:[
            {{id:'minecraft:cow',UUID:[I;0,0,0,1],Pos:[{x}.0,20.5,{z}.0],Motion:[0.0,0.0,0.0],Health:10f,Age:0}},
            {{id:'minecraft:cow',UUID:[I;0,0,0,2],Pos:[{x}.0,21.5,{z}.0],Motion:[0.0,0.0,0.0],Health:10f,Age:0}}]}}",
        pos.x, pos.z
    ));
    level.insert(sections, Value::list([section(0), section(1)]));
    let mut root = if version >= 2844 {
        level
    } else {
        compound! { "Level": level }
    };
    root.insert("DataVersion", version);
    root
}

pub fn write_file(world: &Path, name: &str, bytes: &[u8]) {
    let path = world.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub fn write_nbt(world: &Path, name: &str, text: &str) {
    write_file(world, name, &Codec::Gzip.compress(&bytes(text)));
}

/// Writes the regions that hold these payloads, in place of any there.
pub fn write_payloads(folder: &Path, mut chunks: Vec<(ChunkPos, Payload)>) {
    chunks.sort_by_key(|(pos, _)| pos.region());
    for chunks in chunks.chunk_by(|a, b| a.0.region() == b.0.region()) {
        for (name, bytes) in region::to_files(chunks[0].0.region(), chunks.iter().cloned().map(Ok)).unwrap() {
            write_file(folder, &name, &bytes);
        }
    }
}

pub fn write_chunks(folder: &Path, codec: Codec, chunks: impl IntoIterator<Item = (ChunkPos, Compound)>) {
    let encode =
        |(pos, chunk): (_, Compound)| (pos, Payload::encode(&chunk.to_bytes().unwrap(), codec, codec.id().into()));
    write_payloads(folder, chunks.into_iter().map(encode).collect());
}

/// Forty chunks across four regions.
pub fn positions() -> impl Iterator<Item = ChunkPos> {
    (-5..5).flat_map(|x| (-2..2).map(move |z| ChunkPos::new(x, z)))
}

/// A world of 1.21.1, with `edit` applied to each overworld chunk.
pub fn write_world(world: &Path, edit: impl Fn(ChunkPos, &mut Compound)) {
    let edited = |pos| {
        let mut chunk = terrain(3955, pos);
        edit(pos, &mut chunk);
        (pos, chunk)
    };
    write_chunks(&world.join("region"), Codec::Zlib, positions().map(edited));
    write_chunks(&world.join("DIM-1/region"), Codec::Zlib, [(ChunkPos::new(0, 0), terrain(3955, ChunkPos::new(0, 0)))]);
    write_nbt(world, "level.dat", "{Data:{DataVersion:3955,LevelName:Sample,LastPlayed:1L}}");
    write_nbt(world, "data/map_0.dat", "{DataVersion:3955,data:{scale:0b}}");
    write_file(world, "stats/0.json", br#"{"stats":{"minecraft:mined":{"minecraft:stone":3}},"DataVersion":3955}"#);
    write_file(world, "icon.png", b"not really");
}

pub fn digest_of(path: &Path, options: &Options) -> String {
    diff::digest(&*open_storage(path, &Limits::DEFAULT).unwrap(), options).unwrap().to_string()
}

pub fn outcome_with(a: &Path, b: &Path, options: &Options) -> chunkproof::Result<Outcome> {
    let [a, b] = [a, b].map(|path| open_storage(path, &Limits::DEFAULT).unwrap());
    diff::worlds(&*a, &*b, options)
}

/// Compares two readable worlds, and checks that their digests agree with the result.
#[track_caller]
pub fn outcome(a: &Path, b: &Path) -> Outcome {
    let options = Options::default();
    let outcome = outcome_with(a, b, &options).unwrap();
    assert_eq!(outcome.is_same(), digest_of(a, &options) == digest_of(b, &options), "{outcome}");
    outcome
}

pub fn details(outcome: &Outcome) -> Vec<String> {
    outcome.details().iter().map(ToString::to_string).collect()
}
