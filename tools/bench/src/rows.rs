//! What is timed against what.

use Goal::{Cost, Speed};
use Timed::{Command, Library, Peer, Wall};

/// Something to time.
#[derive(Clone, Copy)]
pub enum Timed {
    /// A task of `library.rs`.
    Library(&'static str),
    /// A task of the peers' program.
    Peer(&'static str),
    /// The whole process of a command, run in the input's folder on one thread. `OUT` is a fresh path,
    /// `NEW:BLOCK` a block not yet used, and `< FILE` its standard input.
    Command(&'static str),
    /// A command, by the clock on the wall and with its own `--jobs`.
    Wall(&'static str),
}

/// How a row's ratio is read, with the project's target if it has one.
#[derive(Clone, Copy)]
pub enum Goal {
    /// Our time over the baseline's: at most this.
    Cost(Option<f64>),
    /// The baseline's time over ours: at least this.
    Speed(Option<f64>),
}

/// One comparison, on each of its inputs. The baseline is the fastest of `against`, and the goal applies to the first input.
pub struct Row {
    pub title: &'static str,
    pub ours: Timed,
    pub against: &'static [Timed],
    pub goal: Goal,
    pub inputs: &'static [&'static str],
}

const fn row(
    title: &'static str,
    ours: Timed,
    against: &'static [Timed],
    goal: Goal,
    inputs: &'static [&'static str],
) -> Row {
    Row { title, ours, against, goal, inputs }
}

const FLOOR: &[Timed] = &[Library("inflate world")];
const COUNTERS: &[Timed] = &[Peer("count: mca + simdnbt"), Peer("count: fastanvil")];
const EDITORS: &[Timed] = &[
    Peer("edit: na_nbt"),
    Peer("edit: simdnbt"),
    Peer("edit: valence_nbt"),
    Peer("edit: fastnbt"),
    Peer("edit: quartz_nbt"),
];
const RECOMPRESS: &[Timed] = &[Library("recompress world")];
const RECORDS: &[&str] = &["terrain", "entities", "level.dat", "24 MB chunk"];
const TEXTS: &[&str] = &["terrain", "entities", "level.dat"];
const WORLDS: &[&str] = &["terrain", "wide palettes", "entities", "1.15", "1.12", "24 MB chunk"];
const SECTIONS: &[&str] = &["terrain", "wide palettes"];
const STATES: &[&str] = &["12", "100", "1000"];
const INSPECT: Timed = Command("inspect world --blocks");

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("`inspect --blocks`", INSPECT, FLOOR, Cost(Some(1.3)), &["terrain", "wide palettes", "1.15", "1.12"]),
    row("`inspect --blocks`", INSPECT, COUNTERS, Speed(Some(3.0)), SECTIONS),
    row("Count blocks, library", Library("count"), FLOOR, Cost(Some(1.3)), &["terrain"]),
    row("Validated NBT view", Library("view"), &[Peer("view: na_nbt"), Peer("view: simdnbt")], Speed(Some(0.9)), RECORDS),
    row("Parse, edit a value, write", Library("splice"), EDITORS, Speed(Some(1.5)), RECORDS),
    row("Edit through a tree", Library("edit"), EDITORS.split_at(1).1, Speed(Some(1.5)), RECORDS),
    row("Edit through a tree", Library("edit"), EDITORS.split_at(1).0, Speed(None), &["terrain"]),
    row("SNBT parse", Library("parse"), &[Peer("parse: fastsnbt"), Peer("parse: valence_nbt"), Peer("parse: quartz_nbt")], Speed(Some(2.0)), TEXTS),
    row("SNBT print", Library("print"), &[Peer("print: fastsnbt"), Peer("print: valence_nbt"), Peer("print: quartz_nbt")], Speed(Some(2.0)), TEXTS),
    row("Unpack a section, vector", Library("unpack vector"), &[Peer("unpack: fastanvil")], Speed(Some(30.0)), SECTIONS),
    row("Unpack a section, portable", Library("unpack portable"), &[Peer("unpack: fastanvil")], Speed(Some(7.0)), SECTIONS),
    row("Resident get, by distinct states", Library("get"), &[Peer("get: palettevec")], Speed(Some(1.2)), STATES),
    row("Resident set, by distinct states", Library("set"), &[Peer("set: palettevec")], Speed(Some(1.2)), STATES),
    row("Drain scheduled ticks", Library("drain 10000"), &[Library("drain 1000")], Cost(Some(15.0)), &["1,000,000"]),
    row("`copy-region`, LZ4 to zlib", Command("copy-region lz4 OUT zlib"), &[Peer("recompress: mca")], Speed(Some(1.2)), &["terrain"]),
    row("`diff`, recompressed", Command("diff world recompressed"), &[Library("inflate world recompressed")], Cost(Some(1.2)), WORLDS),
    row("`diff`, recompressed", Command("diff world recompressed"), &[Peer("diff: fastanvil")], Speed(Some(5.0)), &["terrain"]),
    row("`diff`, identical", Command("diff world identical"), FLOOR, Cost(Some(0.2)), &["terrain"]),
    row("`diff`, shuffled", Command("diff world shuffled"), &[Library("inflate world shuffled")], Cost(Some(2.3)), WORLDS),
    row("`digest`", Command("digest world"), FLOOR, Cost(Some(2.2)), WORLDS),
    row("`digest`, LZ4", Command("digest lz4"), &[Command("digest world")], Cost(None), &["terrain"]),
    row("`check`", Command("check world"), FLOOR, Cost(None), &["terrain", "wide palettes"]),
    row("`store import`", Command("store import world OUT"), RECOMPRESS, Cost(Some(1.5)), &["terrain", "entities", "1.12"]),
    row("`store export`", Command("store export world.store OUT"), RECOMPRESS, Cost(Some(1.5)), &["terrain", "entities", "1.12"]),
    row("Read random chunks of a store of 200,000", Library("read world.store"), &[Library("read small.store")], Cost(Some(1.5)), &["large"]),
    row("`diff` of 200,000 that all differ", Command("diff world world.changed"), &[Command("diff small small.changed")], Cost(Some(11.5)), &["large"]),
    row("`digest` of 200,000", Command("digest world"), &[Command("digest small")], Cost(Some(11.5)), &["large"]),
    row("`upgrade`", Command("upgrade world OUT"), RECOMPRESS, Cost(Some(2.0)), &["1.20"]),
    row("`upgrade`", Command("upgrade world OUT"), RECOMPRESS, Cost(Some(4.0)), &["1.12", "1.15"]),
    row("`get-block`", Command("get-block world 20 0 20"), &[Command("--version")], Cost(Some(1.5)), &["terrain", "1.12"]),
    row("`dump`", Command("dump world/level.dat"), &[Command("--version")], Cost(None), &["level.dat"]),
    row("`nbt-copy`, to SNBT", Command("nbt-copy nbt/0000 OUT none snbt"), &[Library("edit")], Cost(None), &["24 MB chunk"]),
    row("`edit-block-data`", Command("edit-block-data world/region/r.0.0.mca OUT/ 20 0 20 dirt"), &[Command("copy-region world/region/r.0.0.mca OUT/")], Cost(None), &["one region"]),
    row("`set-block`", Command("set-block identical 20 0 20 NEW:BLOCK"), &[Command("copy-region world/region/r.0.0.mca OUT/")], Cost(None), &["one region"]),
    row("`repair`, of a sound world", Command("repair world OUT"), FLOOR, Cost(None), &["terrain"]),
    row("Load and save NBT, adapter", Command("adapter < requests.jsonl"), &[Library("edit")], Cost(None), &["terrain", "entities", "24 MB chunk"]),
    row("`inspect --blocks`, two threads", Wall("inspect world --blocks --jobs 2"), &[Wall("inspect world --blocks --jobs 1")], Speed(Some(1.8)), &["terrain", "one region"]),
    row("`digest`, two threads", Wall("digest world --jobs 2"), &[Wall("digest world --jobs 1")], Speed(Some(1.8)), &["terrain", "one region", "tiny files"]),
    row("`diff`, two threads", Wall("diff world shuffled --jobs 2"), &[Wall("diff world shuffled --jobs 1")], Speed(Some(1.8)), &["terrain", "one region"]),
    row("`copy-region`, two threads", Wall("copy-region lz4 OUT zlib --jobs 2"), &[Wall("copy-region lz4 OUT zlib --jobs 1")], Speed(Some(1.8)), &["terrain", "one region"]),
];
