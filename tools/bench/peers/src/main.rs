//! The peers' side of the benchmark. For each line `TASK<tab>INPUT` it prints the seconds that one run takes.

#[path = "../../src/task.rs"]
mod task;

use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use fastanvil::{CurrentJavaChunk, PackedBits};
use foldhash::HashMap;
use na_nbt::{BE, Writable};
use palettevec::{PaletteVec, index_buffer::fast::FastIndexBuffer, palette::hybrid::HybridPalette};
use quartz_nbt::io::Flavor;
use task::{Task, each, edits, files, records, sections, texts};

fn main() {
    let mut prepared: HashMap<String, Task> = HashMap::default();
    for line in io::stdin().lines().map(Result::unwrap) {
        // An empty line ends a row, and frees what it needed.
        let Some((name, input)) = line.split_once('\t') else {
            prepared.clear();
            continue;
        };
        println!("{}", task::time(prepared.entry(line.clone()).or_insert_with(|| prepare(name, Path::new(input)))));
    }
}

fn prepare(name: &str, input: &Path) -> Task {
    let regions = || files(input, "world/region");
    match name.split_once(": ").expect("a task is named `job: peer`") {
        ("view", "na_nbt") => each(records(input), |bytes| na_nbt::read_borrowed::<BE>(bytes).map(drop).unwrap()),
        ("view", "simdnbt") => {
            each(records(input), |bytes| simdnbt::borrow::read(&mut Cursor::new(bytes)).map(drop).unwrap())
        }
        ("edit", peer) => edit(peer, records(input)),
        ("parse", "fastsnbt") => each(texts(input), |text| fastsnbt::from_str::<fastnbt::Value>(text).unwrap()),
        ("parse", "valence_nbt") => each(texts(input), |text| valence_nbt::snbt::from_snbt_str(text).unwrap()),
        ("parse", "quartz_nbt") => each(texts(input), |text| quartz_nbt::snbt::parse(text).unwrap()),
        ("print", peer) => print(peer, &texts(input)),
        ("unpack", "fastanvil") => unpack(sections(input)),
        ("get" | "set", "palettevec") => resident(name.starts_with("set"), input),
        ("count", "mca + simdnbt") => each(vec![regions()], |paths| count_with_simdnbt(paths)),
        ("count", "fastanvil") => each(vec![regions()], |paths| count_with_fastanvil(paths)),
        ("recompress", "mca") => each(files(input, "lz4/region"), |path| recompress(path)),
        ("diff", "fastanvil") => {
            let pairs = regions().into_iter().zip(files(input, "recompressed/region")).collect();
            each(pairs, |(a, b)| assert!(chunks_of(a).eq(chunks_of(b))))
        }
        _ => panic!("no task is named {name}"),
    }
}

fn edit(peer: &str, records: Vec<Vec<u8>>) -> Task {
    const KEY: &str = "DataVersion";
    let edit: fn(&Vec<u8>) -> Vec<u8> = match peer {
        "na_nbt" => |bytes| {
            let na_nbt::ValueOwn::Compound(mut root) = na_nbt::read_owned::<BE, BE>(bytes).unwrap() else {
                panic!("not a compound")
            };
            root.insert(KEY, 1);
            na_nbt::ValueOwn::Compound(root).write_to_vec::<BE>()
        },
        "simdnbt" => |bytes| {
            let mut root = simdnbt::owned::read(&mut Cursor::new(bytes)).unwrap().unwrap().as_compound();
            root.remove(KEY);
            root.insert(KEY, 1);
            let mut output = Vec::new();
            simdnbt::owned::BaseNbt::new("", root).write(&mut output);
            output
        },
        "valence_nbt" => |bytes| {
            let (mut root, name) = valence_nbt::from_binary::<String>(&mut bytes.as_slice()).unwrap();
            root.insert(KEY, 1);
            let mut output = Vec::new();
            valence_nbt::to_binary(&root, &mut output, &name).unwrap();
            output
        },
        "fastnbt" => |bytes| {
            let mut root: std::collections::HashMap<String, fastnbt::Value> = fastnbt::from_bytes(bytes).unwrap();
            root.insert(KEY.into(), 1.into());
            fastnbt::to_bytes(&root).unwrap()
        },
        _ => |bytes| {
            let (mut root, name) = quartz_nbt::io::read_nbt(&mut bytes.as_slice(), Flavor::Uncompressed).unwrap();
            root.insert(KEY, 1);
            let mut output = Vec::new();
            quartz_nbt::io::write_nbt(&mut output, Some(&name), &root, Flavor::Uncompressed).unwrap();
            output
        },
    };
    each(records, edit)
}

fn print(peer: &str, texts: &[String]) -> Task {
    let texts = texts.iter();
    match peer {
        "fastsnbt" => each(texts.map(|text| fastsnbt::from_str::<fastnbt::Value>(text).unwrap()).collect(), |tree| {
            fastsnbt::to_string(tree).unwrap()
        }),
        "valence_nbt" => each(
            texts.map(|text| valence_nbt::snbt::from_snbt_str(text).unwrap()).collect(),
            valence_nbt::snbt::to_snbt_string,
        ),
        _ => each(texts.map(|text| quartz_nbt::snbt::parse(text).unwrap()).collect(), quartz_nbt::NbtCompound::to_snbt),
    }
}

fn unpack(sections: Vec<(usize, Vec<u8>)>) -> Task {
    let load = |(size, bytes): (usize, Vec<u8>)| {
        let words = bytes.as_chunks().0.iter().map(|word| i64::from_be_bytes(*word)).collect();
        (fastanvil::bits_per_block(size), PackedBits(fastnbt::LongArray::new(words)))
    };
    let mut cells = [0; 4096];
    each(sections.into_iter().map(load).collect(), move |(bits, words)| {
        words.unpack_blockstates(*bits, std::hint::black_box(&mut cells))
    })
}

/// The input's name is the number of distinct states.
fn resident(set: bool, input: &Path) -> Task {
    let edits = edits(input.file_name().unwrap().to_str().unwrap().parse().unwrap());
    let mut section = PaletteVec::<u16, HybridPalette<32, u16>, FastIndexBuffer>::filled(0, 4096);
    edits.iter().for_each(|(cell, state)| section.set(*cell, state));
    if set {
        each(edits, move |(cell, state)| section.set(*cell, state))
    } else {
        each(edits, move |(cell, _)| section.get(*cell).copied())
    }
}

fn each_chunk(path: &Path, mut work: impl FnMut(u8, u8, &[u8])) {
    let bytes = fs::read(path).unwrap();
    let mut region = mca::RegionReader::new(&bytes).unwrap();
    for (x, z) in region.generated_chunks().unwrap() {
        work(x, z, region.chunk(x, z).unwrap().unwrap());
    }
}

/// Neither library unpacks a palette, so that is the plain loop that their users write.
fn count_with_simdnbt(regions: &[PathBuf]) -> HashMap<Vec<u8>, u64> {
    let mut totals = HashMap::default();
    let (mut key, mut counts) = (Vec::new(), Vec::new());
    let mut add = |_, _, bytes: &[u8]| {
        let chunk = simdnbt::borrow::read(&mut Cursor::new(bytes)).unwrap().unwrap();
        for section in chunk.list("sections").and_then(|list| list.compounds()).into_iter().flatten() {
            let Some(blocks) = section.compound("block_states") else { continue };
            let palette = blocks.list("palette").unwrap().compounds().unwrap();
            counts.clear();
            counts.resize(palette.len(), 0);
            match blocks.long_array("data") {
                None => counts[0] = 4096,
                Some(words) => {
                    let bits = fastanvil::bits_per_block(counts.len());
                    let mut left = 4096;
                    for word in words {
                        for place in 0..left.min(64 / bits) {
                            counts[(word as usize >> (place * bits)) & ((1 << bits) - 1)] += 1;
                        }
                        left -= left.min(64 / bits);
                    }
                }
            }
            for (entry, &count) in palette.into_iter().zip(&counts) {
                key.clear();
                key.extend_from_slice(entry.string("Name").unwrap().as_bytes());
                for (name, value) in entry.compound("Properties").iter().flat_map(|properties| properties.iter()) {
                    key.extend_from_slice(name.as_bytes());
                    key.extend_from_slice(value.string().unwrap().as_bytes());
                }
                match totals.get_mut(&key) {
                    Some(total) => *total += count,
                    None => _ = totals.insert(key.clone(), count),
                }
            }
        }
    };
    regions.iter().for_each(|path| each_chunk(path, &mut add));
    totals
}

fn inflated(path: &Path) -> impl Iterator<Item = Vec<u8>> {
    let mut region = fastanvil::Region::from_stream(Cursor::new(fs::read(path).unwrap())).unwrap();
    (0..1024).filter_map(move |slot| region.read_chunk(slot % 32, slot / 32).unwrap())
}

fn chunks_of(path: &Path) -> impl Iterator<Item = fastnbt::Value> {
    inflated(path).map(|bytes| fastnbt::from_bytes(&bytes).unwrap())
}

fn count_with_fastanvil(regions: &[PathBuf]) -> HashMap<String, u64> {
    let mut totals = HashMap::default();
    for bytes in regions.iter().flat_map(|path| inflated(path)) {
        let chunk: CurrentJavaChunk = fastnbt::from_bytes(&bytes).unwrap();
        for blocks in chunk.sections.iter().flat_map(|tower| tower.sections()).map(|section| &section.block_states) {
            let mut counts = vec![0; blocks.palette().len()];
            match blocks.try_iter_indices() {
                Some(indexes) => indexes.for_each(|index| counts[index] += 1),
                None => counts.fill(4096),
            }
            for (block, count) in blocks.palette().iter().zip(counts) {
                *totals.entry(block.encoded_description().to_owned()).or_default() += count;
            }
        }
    }
    totals
}

fn recompress(path: &Path) {
    let mut writer = mca::RegionWriter::new();
    each_chunk(path, |x, z, bytes| writer.set_chunk(x, z, bytes.to_vec(), mca::Compression::ZLib).unwrap());
    let mut output = io::BufWriter::new(File::create(path.with_file_name("../../peer-output")).unwrap());
    writer.write(&mut output).unwrap();
    output.flush().unwrap();
    output.get_ref().sync_all().unwrap();
}
