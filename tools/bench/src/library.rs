//! Our library's tasks, and the floors.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use chunkproof::block::{BlockSection, Registry, StateId};
use chunkproof::chunk::{BlockCounts, ChunkRef};
use chunkproof::nbt::{Compound, Document, snbt};
use chunkproof::palette::{Format, Packed};
use chunkproof::region::{self, Payload, Region};
use chunkproof::tick::{GAME_CAP, Priority, Scheduler};
use chunkproof::{ChunkPos, Codec, Limits, world};

use crate::task::{Task, each, edits, records, sections, texts, untimed};

const LIMITS: &Limits = &Limits::DEFAULT;

pub fn prepare(name: &str, input: &Path) -> Task {
    let number = || input.file_name().unwrap().to_str().unwrap().parse::<u64>().unwrap();
    let parse = |text: &String| snbt::parse(text, LIMITS).unwrap();
    match name.split_once(' ').unwrap_or((name, "")) {
        ("inflate", copies) => inflate(copies.split(' ').flat_map(|copy| regions(&input.join(copy))).collect()),
        ("view", _) => each(records(input), |bytes| Document::named(&bytes[..], LIMITS).map(drop).unwrap()),
        ("edit", _) => each(records(input), |bytes| {
            let mut root = Compound::from_bytes(bytes, LIMITS).unwrap();
            root.insert("DataVersion", 1);
            root.to_bytes().unwrap()
        }),
        ("splice", _) => each(records(input), |bytes| {
            Document::named(&bytes[..], LIMITS).unwrap().with_value(&["DataVersion"], Some(1.into()), LIMITS).unwrap()
        }),
        ("parse", _) => each(texts(input), parse),
        ("print", _) => each(texts(input).iter().map(parse).collect(), |tree| snbt::Format::COMPACT.text(tree)),
        ("unpack", path) => {
            let (portable, mut cells) = (path == "portable", [0; 4096]);
            each(sections(input), move |(size, words)| {
                let packed = Packed::new(Format::Blocks, *size, words).unwrap();
                if portable { packed.portable() } else { packed }.unpack(black_box(&mut cells)).unwrap();
            })
        }
        ("get" | "set", _) => {
            let edits = edits(number());
            let mut section = BlockSection::filled(Registry::embedded(), StateId(0)).unwrap();
            edits.iter().for_each(|&(cell, state)| _ = section.set(cell, StateId(state)));
            match name {
                "set" => each(edits, move |&(cell, state)| section.set(cell, StateId(state)).unwrap()),
                _ => each(edits, move |&(cell, _)| section.get(cell)),
            }
        }
        ("count", _) => each(vec![regions(&input.join("world"))], |paths| count(paths)),
        ("recompress", copy) => {
            let scratch = input.to_owned();
            each(regions(&input.join(copy)), move |path| {
                recompress(path, tempfile::tempdir_in(&scratch).unwrap().path())
            })
        }
        ("drain", chunks) => drain(chunks.parse().unwrap()),
        ("read", store) => {
            let storage = world::open_storage(&input.join(store), LIMITS).unwrap();
            let regions = storage.regions().unwrap();
            let key = |(slot, region): (usize, u16)| {
                let key = &regions[usize::from(region / 31)].key;
                key.chunk(key.pos.chunk(slot % 1024))
            };
            let keys = edits(regions.len() as u64)
                .into_iter()
                .map(key)
                .filter(|key| storage.read_chunk(key).unwrap().is_some())
                .take(4000)
                .collect();
            each(keys, move |key| storage.read_chunk(key).unwrap().unwrap().inflate(LIMITS).unwrap().len())
        }
        _ => panic!("no task is named {name}"),
    }
}

/// Runs 100 ticks in each chunk, at mixed times and priorities, to the end.
fn drain(chunks: i32) -> Task {
    let mut full = Scheduler::new();
    let mut scatter = edits(7).into_iter().cycle();
    for (round, n) in (0..100).flat_map(|round| (0..chunks).map(move |n| (round, n))) {
        let (chunk, (delay, priority)) = (ChunkPos::new(n % 100, n / 100), scatter.next().unwrap());
        if round == 0 {
            full.load(chunk, []);
        }
        assert!(full.schedule(
            0u16,
            chunk.block(0, round),
            delay as i64 % 20,
            Priority::clamped(i32::from(priority / 31) - 3)
        ));
    }
    Box::new(move || {
        let (mut scheduler, mut left) = (untimed(|| full.clone()), chunks * 100);
        for now in 0.. {
            scheduler.run(now, GAME_CAP, |_| true, |_, _| left -= 1);
            if left == 0 {
                break;
            }
        }
        untimed(|| drop(scheduler));
    })
}

fn regions(world: &Path) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(world).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "mca")).collect()
}

fn payloads(region: &Region) -> impl Iterator<Item = (ChunkPos, Payload)> + '_ {
    region.chunks().map(|pos| (pos, region.read(pos).unwrap().unwrap()))
}

/// The floor: the fastest inflater that we know of, from memory into one buffer, with none of our code.
fn inflate(regions: Vec<PathBuf>) -> Task {
    let all = regions.iter().flat_map(|path| {
        payloads(&Region::open(path, LIMITS).unwrap()).map(|(_, payload)| payload.data).collect::<Vec<_>>()
    });
    let (mut decoder, mut output) = (flate2::Decompress::new(true), vec![0; 32 << 20]);
    each(all.collect(), move |data| {
        decoder.reset(true);
        assert_eq!(
            decoder.decompress(data, &mut output, flate2::FlushDecompress::Finish).unwrap(),
            flate2::Status::StreamEnd
        );
    })
}

fn count(regions: &[PathBuf]) -> usize {
    let mut counts = BlockCounts::default();
    for path in regions {
        for (_, payload) in payloads(&Region::open(path, LIMITS).unwrap()) {
            let bytes = payload.inflate(LIMITS).unwrap();
            let document = Document::named(&*bytes, LIMITS).unwrap();
            counts.add(&ChunkRef::new(document.compound().unwrap()).unwrap()).unwrap();
        }
    }
    counts.into_map().len()
}

fn recompress(path: &Path, destination: &Path) {
    let source = Region::open(path, LIMITS).unwrap();
    let again = payloads(&source)
        .map(|(pos, payload)| Ok((pos, Payload::encode(&payload.inflate(LIMITS)?, Codec::Zlib, payload.timestamp))));
    region::export(destination, source.pos(), again).unwrap();
}
