//! What must hold of every real record from before 1.18, with no reference to compare it with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use chunkproof::nbt::{Compound, Value};
use chunkproof::upgrade::{Kind, UnknownIds, Upgrader, legacy::StructureFiles};
use chunkproof::{DataVersion, ErrorKind, Limits, compression};
use rayon::prelude::*;

use super::chunks;
use crate::census::Census;
use crate::legacy::{OVERWORLD, at, check_states, compounds};
use crate::support;

const LAST_LEGACY: DataVersion = DataVersion(2860);

fn read(path: &Path) -> Compound {
    let limits = Limits::default();
    Compound::from_bytes(&compression::read_file(path, &limits).unwrap().1, &limits).unwrap()
}

/// The records of a file that a fix can concern.
fn records(path: &Path) -> Vec<(Kind, Compound)> {
    let (name, folder) = (path.file_name().unwrap().to_str().unwrap(), path.parent().unwrap());
    let kind = match name {
        _ if name.ends_with(".mca") && folder.ends_with("entities") => Kind::EntityChunk,
        _ if name.ends_with(".mca") && folder.ends_with("poi") => Kind::PoiChunk,
        _ if name.ends_with(".mca") => Kind::Chunk,
        "level.dat" => return vec![(Kind::Level, read(path))],
        "raids.dat" | "raids_end.dat" => return vec![(Kind::Raids, read(path))],
        "Mineshaft.dat" | "Village.dat" => return vec![(Kind::StructureIndex, read(path))],
        _ => return Vec::new(),
    };
    chunks(path).into_iter().map(|(_, chunk)| (kind, chunk)).collect()
}

fn old_files(modded: bool) -> Vec<PathBuf> {
    let is_old = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_str().unwrap();
        let minor = name.strip_prefix("1.").and_then(|rest| rest.split(['.', '-']).next()?.parse::<u8>().ok());
        name.contains("forge") == modded && (minor.is_some_and(|minor| minor < 18) || name.starts_with("1.18-pre"))
    };
    let folders =
        ["corpus/regions", "corpus/worlds"].into_iter().flat_map(|folder| support::shared(folder).read_dir().unwrap());
    folders.map(|entry| entry.unwrap().path()).filter(is_old).flat_map(|folder| support::files(&folder)).collect()
}

/// Every id of 26.3, as `registry id`.
fn current_ids() -> BTreeSet<String> {
    let list = |registry| (registry, support::repo(&format!("tests/data/ids-26.3/{registry}.txt")));
    let lists = ["item", "entity_type", "block_entity_type"].map(list).into_iter();
    let mut ids = BTreeSet::new();
    for (registry, path) in lists.chain([("biome", support::shared("game-data/biomes-26.3-snapshot-9.txt"))]) {
        let text = std::fs::read_to_string(path).unwrap();
        ids.extend(text.lines().map(|id| format!("{registry} minecraft:{}", id.trim_start_matches("minecraft:"))));
    }
    ids
}

fn check(kind: Kind, old: &Compound, upgrader: Upgrader, stop: DataVersion, ids: &BTreeSet<String>) -> Census {
    let new = upgrader.upgrade(kind, old.clone(), OVERWORLD).unwrap().data;
    let first_leg = Upgrader::to(stop.max(kind.version_of(old))).unwrap().drop_unknown_ids(true);
    let halfway = first_leg.upgrade(kind, old.clone(), OVERWORLD).unwrap().data;
    let halfway = Compound::from_bytes(&halfway.to_bytes().unwrap(), &Limits::default()).unwrap();
    assert!(upgrader.upgrade(kind, halfway, OVERWORLD).unwrap().data == new, "two legs differ, by way of {stop}");

    check_states(&new);
    let mut census = Census::of(&new);
    assert_eq!(census.counts(), Census::of(old).counts());
    let biomes = compounds(&new, "sections").filter_map(|section| at(section, "biomes.palette")?.as_list()).flatten();
    census.0.insert("biome", biomes.map(|biome| biome.as_str().unwrap().into()).collect());
    for (registry, found) in &census.0 {
        for id in found.iter().filter(|id| id.starts_with("minecraft:")) {
            assert!(ids.contains(&format!("{registry} {id}")), "no such {registry}: {id}");
        }
    }
    census
}

fn modded<'a>(states: impl Iterator<Item = &'a Compound>, key: &str) -> Vec<&'a str> {
    states.filter_map(|state| state.str(key)).filter(|name| !name.starts_with("minecraft:")).collect()
}

/// The first legs that records take in turn.
const STOPS: [i32; 9] = [134, 704, 1343, 1451, 1493, 1976, 2527, 2840, 2860];

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_unmodded_record_reaches_the_current_version_whole() {
    let ids = current_ids();
    let check_file = |path: &PathBuf| {
        let records = records(path);
        for ((kind, old), stop) in records.iter().zip(STOPS.into_iter().cycle()) {
            let census = check(*kind, old, Upgrader::default(), DataVersion(stop), &ids);
            let foreign = census.0.values().flatten().find(|id| !id.starts_with("minecraft:"));
            assert_eq!(foreign, None, "{}", path.display());
        }
        records.iter().filter(|(kind, old)| kind.version_of(old) < LAST_LEGACY).count()
    };
    let checked: usize = old_files(false).par_iter().map(check_file).sum();
    println!("{checked} records");
    assert!(checked > 2000, "only {checked} records");
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn modded_worlds_keep_their_named_ids_and_stop_at_their_numeric_ones() {
    let (ids, dropping) = (current_ids(), Upgrader::default().drop_unknown_ids(true));
    let (mut unknown, mut modded_cells, mut modded_names) = (UnknownIds::default(), BTreeMap::new(), 0);
    for (kind, old) in old_files(true).iter().flat_map(|path| records(path)) {
        check(kind, &old, dropping, LAST_LEGACY, &ids);
        let upgraded = dropping.upgrade(kind, old.clone(), OVERWORLD).unwrap();
        let refusal = Upgrader::default().upgrade(kind, old.clone(), OVERWORLD).err().map(|error| error.kind());
        assert_eq!(refusal, (!upgraded.unknown_ids.is_empty()).then_some(ErrorKind::Unsupported));
        unknown.merge(&upgraded.unknown_ids);

        let old_states = old.compound("Level").into_iter().flat_map(|level| compounds(level, "Sections"));
        let old_states = modded(old_states.flat_map(|section| compounds(section, "Palette")), "Name");
        let new_states = compounds(&upgraded.data, "sections").filter_map(|section| section.compound("block_states"));
        assert_eq!(modded(new_states.flat_map(|blocks| compounds(blocks, "palette")), "id"), old_states);
        modded_names += old_states.len();
        for section in old.compound("Level").into_iter().flat_map(|level| compounds(level, "Sections")) {
            let Some(Value::ByteArray(blocks)) = section.get("Blocks") else { continue };
            for (cell, &low) in blocks.iter().enumerate() {
                let high = if let Some(Value::ByteArray(add)) = section.get("Add") {
                    add[cell / 2] >> (cell % 2 * 4) & 15
                } else {
                    0
                };
                if let id @ (253 | 254 | 256..) = i32::from(high) << 8 | i32::from(low) {
                    *modded_cells.entry(id).or_insert(0) += 1;
                }
            }
        }
    }
    println!("{unknown}");
    assert!(!modded_cells.is_empty() && modded_names > 0);
    assert_eq!(unknown.iter().map(|(_, id, count)| (id, count)).collect::<BTreeMap<_, _>>(), modded_cells);
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn the_mineshafts_of_a_1_8_world_end_up_in_its_chunks() {
    let world = support::shared("corpus/worlds/1.8.3-substrate");
    let file = read(&world.join("data/Mineshaft.dat"));
    let mut structures = StructureFiles::default();
    structures.add(file.clone()).unwrap();
    let mut folded = 0;
    for (pos, old) in chunks(&world.join("region/r.0.0.mca")) {
        let Some(start) = at(&file, &format!("data.Features.[{},{}]", pos.x, pos.z)) else { continue };
        let new = structures.upgrade_chunk(&Upgrader::default(), old, OVERWORLD).unwrap().data;
        let pieces = at(&new, "structures.starts.minecraft:mineshaft.Children");
        assert_eq!(pieces, start.as_compound().unwrap().get("Children"));
        folded += 1;
    }
    assert!(folded > 0);
}
