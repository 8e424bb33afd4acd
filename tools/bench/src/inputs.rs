//! The benchmark's inputs, made from real worlds on first use.
//!
//! An input is a folder. It holds a world as `world`, copies of it that differ only in storage
//! (`identical`, `recompressed`, `shuffled`, `lz4`), and samples of it for tasks that need no files.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use chunkproof::block::Registry;
use chunkproof::chunk::{Blocks, ChunkRef, palette_entry};
use chunkproof::nbt::{Compound, Document, Value};
use chunkproof::palette::Format;
use chunkproof::region::{self, Payload, Region};
use chunkproof::{ChunkPos, Codec, DataVersion, Limits, RegionPos, compression};
use rayon::prelude::*;

use crate::task::files;

const LIMITS: &Limits = &Limits::DEFAULT;
const MODERN: &[&str] = &[
    "regions/1.18.2-prismarine",
    "regions/1.19.4-prismarine",
    "regions/1.21.1-prismarine",
    "worlds/1.18.1-go-mc/region",
];
const LEVEL: &str = "worlds/1.20.5-chunker/level.dat";

type Encode = dyn Fn(&Compound) -> Payload + Sync;

pub struct Inputs {
    pub corpus: PathBuf,
    pub folder: PathBuf,
}

impl Inputs {
    /// The folder of an input. A number names no data, and is for the task to read.
    pub fn get(&self, name: &str) -> PathBuf {
        let input = self.folder.join(name);
        if !name.replace(',', "").bytes().all(|c| c.is_ascii_digit()) && !input.join("ready").exists() {
            let _ = fs::remove_dir_all(&input);
            self.make(name, &input);
            write(&input.join("ready"), b"");
        }
        input
    }

    fn make(&self, name: &str, input: &Path) {
        let tile = |folder, chunks: Vec<Compound>, count, level: &str| {
            samples(input, &chunks);
            worlds(input, folder, &chunks, count, &fs::read(self.corpus.join(level)).unwrap());
        };
        match name {
            "terrain" => tile("region", self.finished(MODERN), 4096, LEVEL),
            "one region" => tile("region", self.finished(MODERN), 1024, LEVEL),
            "wide palettes" => {
                tile("region", self.finished(MODERN).into_iter().take(64).map(widened).collect(), 512, LEVEL)
            }
            "entities" => tile(
                "entities",
                self.chunks(&[
                    "worlds/26.2-pastry-panic/dimensions/minecraft/overworld/entities",
                    "worlds/1.18.1-go-mc/entities",
                ]),
                8192,
                LEVEL,
            ),
            "1.20" => tile(
                "region",
                self.finished(&[
                    "worlds/1.20.5-chunker/region",
                    "regions/1.20.4-ens-gijs",
                    "regions/1.20.6-prismarine",
                ]),
                2048,
                LEVEL,
            ),
            "1.15" => {
                tile("region", self.finished(&["regions/1.14.4-prismarine", "regions/1.15.2-chunker"]), 2048, LEVEL)
            }
            "1.12" => tile(
                "region",
                self.chunks(&["regions/1.12.2-prismarine"]),
                2048,
                "worlds/1.12.2-debug-amulet/level.dat",
            ),
            "24 MB chunk" => tile("region", self.chunks(&["regions/1.15-mcc-mcworldlib"]), 1, LEVEL),
            "level.dat" => tile("region", vec![self.file(LEVEL)], 0, LEVEL),
            "tiny files" => {
                let player = self.file("nbt/simdnbt/simple_player.dat");
                tile("region", vec![player.clone()], 0, LEVEL);
                let stored = Codec::Gzip.compress(&player.to_bytes().unwrap());
                for (copy, n) in ["world", "identical"].iter().flat_map(|copy| (0..4000).map(move |n| (copy, n))) {
                    write(&input.join(format!("{copy}/playerdata/00000000-0000-4000-8000-{n:012x}.dat")), &stored);
                }
            }
            "large" => self.large(input),
            _ => panic!("no input is named {name}"),
        }
    }

    /// Worlds of 200,000 and 20,000 of the smallest real chunks, each with a copy in which every chunk differs.
    fn large(&self, input: &Path) {
        let mut chunks = self.finished(MODERN);
        chunks.sort_by_cached_key(|chunk| chunk.to_bytes().unwrap().len());
        chunks.truncate(64);
        for suffix in ["", ".changed"] {
            for (name, count) in [("world", 200_000), ("small", 20_000)] {
                let world = input.join(format!("{name}{suffix}"));
                write(&world.join("level.dat"), &fs::read(self.corpus.join(LEVEL)).unwrap());
                regions(&world.join("region"), &chunks, count, zlib);
            }
            chunks.iter_mut().for_each(|chunk| _ = chunk.insert("InhabitedTime", -1i64));
        }
    }

    fn file(&self, path: &str) -> Compound {
        Compound::from_bytes(&compression::read_file(&self.corpus.join(path), LIMITS).unwrap().1, LIMITS).unwrap()
    }

    fn chunks(&self, folders: &[&str]) -> Vec<Compound> {
        let paths = folders.iter().flat_map(|folder| files(&self.corpus, folder));
        let regions = paths
            .filter(|path| path.extension().is_some_and(|end| end == "mca"))
            .map(|path| Region::open(path, LIMITS).unwrap());
        let load = |payload: Payload| Compound::from_bytes(&payload.inflate(LIMITS).unwrap(), LIMITS).unwrap();
        regions
            .flat_map(|region| region.chunks().map(|pos| load(region.read(pos).unwrap().unwrap())).collect::<Vec<_>>())
            .collect()
    }

    fn finished(&self, folders: &[&str]) -> Vec<Compound> {
        let is_full = |chunk: &Compound| {
            chunk.compound("Level").unwrap_or(chunk).str("Status").is_some_and(|status| status.ends_with("full"))
        };
        self.chunks(folders).into_iter().filter(is_full).collect()
    }
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn samples(input: &Path, records: &[Compound]) {
    let mut requests = String::new();
    for (n, record) in records.iter().enumerate() {
        let bytes = record.to_bytes().unwrap();
        let base64 = BASE64_STANDARD.encode(&bytes);
        requests += &format!("{{\"id\":{n},\"op\":\"nbt.roundtrip\",\"root\":\"named\",\"bytes\":\"{base64}\"}}\n");
        write(&input.join(format!("nbt/{n:04}")), &bytes);
        let text = record.to_string();
        // The peers predate escapes and mixed lists, and do not all read an empty key or exponents.
        if n % 8 == 0 && !text.contains('\\') {
            write(&input.join(format!("snbt/{n:04}")), text.as_bytes());
        }
        let document = Document::named(bytes, LIMITS).unwrap();
        for section in
            ChunkRef::new(document.compound().unwrap()).unwrap().sections().map(Result::unwrap).filter(|_| n % 16 == 0)
        {
            if let Some(Blocks::Named(blocks)) = section.blocks().unwrap()
                && blocks.packed().bits() > 0
            {
                let size = (blocks.palette().len() as u16).to_be_bytes();
                write(
                    &input.join(format!("sections/{n:04}-{}", section.index())),
                    &[&size, blocks.packed().bytes()].concat(),
                );
            }
        }
    }
    write(&input.join("requests.jsonl"), requests.as_bytes());
}

fn zlib(chunk: &Compound) -> Payload {
    Payload::encode(&chunk.to_bytes().unwrap(), Codec::Zlib, 1)
}

fn worlds(input: &Path, folder: &str, chunks: &[Compound], count: usize, level: &[u8]) {
    let recompressed = |chunk: &Compound| {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(7));
        encoder.write_all(&chunk.to_bytes().unwrap()).unwrap();
        Payload { codec: Codec::Zlib, timestamp: 2, data: encoder.finish().unwrap() }
    };
    let copies: [(&str, &Encode); 5] = [
        ("world", &zlib),
        ("identical", &zlib),
        ("recompressed", &recompressed),
        ("shuffled", &|chunk| zlib(&shuffled(chunk))),
        ("lz4", &|chunk| Payload::encode(&chunk.to_bytes().unwrap(), Codec::Lz4, 1)),
    ];
    for (copy, encode) in copies {
        write(&input.join(copy).join("level.dat"), level);
        regions(&input.join(copy).join(folder), chunks, count, encode);
    }
}

/// Repeats `chunks` over `count` slots, giving each its slot's position.
fn regions(folder: &Path, chunks: &[Compound], count: usize, encode: impl Fn(&Compound) -> Payload + Sync) {
    fs::create_dir_all(folder).unwrap();
    (0..count).into_par_iter().step_by(1024).for_each(|first| {
        let pos = RegionPos::new((first / 1024 % 16) as i32, (first / 1024 / 16) as i32);
        let payloads = (first..count.min(first + 1024)).map(|n| {
            let at = pos.chunk(n % 1024);
            Ok((at, encode(&moved(chunks[n % chunks.len()].clone(), at))))
        });
        region::export(folder, pos, payloads).unwrap();
    });
}

fn moved(mut chunk: Compound, to: ChunkPos) -> Compound {
    if chunk.contains("Position") {
        chunk.insert("Position", vec![to.x, to.z]);
    } else if let Some(level) = chunk.compound_mut("Level") {
        level.extend([("xPos", to.x), ("zPos", to.z)]);
    } else {
        chunk.extend([("xPos", to.x), ("zPos", to.z)]);
    }
    chunk
}

/// The same content, with every compound's keys and every 1.18 palette in reverse.
fn shuffled(compound: &Compound) -> Compound {
    let reversed = |(key, value): &(chunkproof::nbt::NbtString, Value)| {
        let mut value = match value {
            Value::Compound(inner) => shuffled(inner).into(),
            Value::List(list) => Value::list(
                list.iter().map(|item| item.as_compound().map_or_else(|| item.clone(), |inner| shuffled(inner).into())),
            ),
            other => other.clone(),
        };
        if let Some(container) = value.as_compound_mut()
            && let Some(Value::LongArray(words)) = container.get("data").cloned()
            && let Some(palette) = container.list_mut("palette")
        {
            let (format, size) = (if key == "biomes" { Format::Biomes } else { Format::Blocks }, palette.len());
            palette.reverse();
            let cells: Vec<u16> =
                format.unpack(size, &words).unwrap().iter().map(|index| size as u16 - 1 - index).collect();
            container.insert("data", format.pack(size, &cells).unwrap());
        }
        (key.clone(), value)
    };
    compound.iter().rev().map(reversed).collect()
}

/// The chunk with 20 to 500 states in each of its lowest sections, in runs, as a large build has them.
fn widened(mut chunk: Compound) -> Compound {
    let version = DataVersion(chunk.int("DataVersion").unwrap());
    let salt = chunk.int("xPos").unwrap().unsigned_abs() as usize;
    let containers = chunk
        .list_mut("sections")
        .unwrap()
        .iter_mut()
        .filter_map(|section| section.as_compound_mut()?.compound_mut("block_states"));
    for (container, size) in containers.zip([20, 30, 50, 90, 200, 500]) {
        let states = Registry::embedded().states().skip(salt).step_by(61).take(size);
        let cells: Vec<u16> = crate::task::edits(size as u64)
            .iter()
            .flat_map(|&(run, state)| vec![state / 31; run % 7])
            .take(4096)
            .collect();
        container.insert("palette", Value::list(states.map(|state| palette_entry(&state.to_block_state(), version))));
        container.insert("data", Format::Blocks.pack(size, &cells).unwrap());
    }
    chunk
}
