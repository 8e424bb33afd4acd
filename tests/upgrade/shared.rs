//! Records that the game wrote, and what the game made of them.

use std::collections::BTreeSet;
use std::path::Path;

use chunkproof::block::Registry;
use chunkproof::nbt::{Compound, Value};
use chunkproof::region::Region;
use chunkproof::upgrade::{Kind, Upgrader};
use chunkproof::{DataVersion, Limits, compression, diff};
use rayon::prelude::*;

use crate::census::Census;
use crate::engine::{OVERWORLD, check_stored};
use crate::support::{files, repo, shared};

const LIMITS: &Limits = &Limits::DEFAULT;

/// Each with its place.
fn chunks(file: &Path) -> Vec<(String, Compound)> {
    let region = Region::open(file, LIMITS).unwrap();
    let read =
        |pos| Compound::from_bytes(&region.read(pos).unwrap().unwrap().inflate(LIMITS).unwrap(), LIMITS).unwrap();
    region.chunks().map(|pos| (region.place(pos), read(pos))).collect()
}

fn nbt(file: &Path) -> Compound {
    Compound::from_bytes(&compression::read_file(file, LIMITS).unwrap().1, LIMITS).unwrap()
}

fn upgrade(kind: Kind, record: Compound, target: DataVersion) -> Compound {
    Upgrader::to(target).unwrap().upgrade(kind, record, OVERWORLD).unwrap().data
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn chunks_match_the_games_own_fixer_tag_for_tag() {
    let mut compared = 0;
    for pair in ["1.18.2-to-1.21.11-minestom", "1.20.5pre-to-1.21.11-minestom"] {
        let pair = shared("corpus/upgrade-pairs").join(pair);
        for file in files(&pair.join("before/region")) {
            let (before, after) = (chunks(&file), chunks(&pair.join("after/region").join(file.file_name().unwrap())));
            assert_eq!(before.len(), after.len());
            for ((place, before), (_, after)) in before.into_iter().zip(after) {
                let ours = upgrade(Kind::Chunk, before, DataVersion(4671));
                let differences = || diff::chunks(&ours.to_bytes().unwrap(), &after.to_bytes().unwrap()).unwrap();
                assert!(ours == after, "{place}: {}", differences());
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 634);
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn structure_templates_match_the_games_by_position() {
    let pumpkin = shared("corpus/upgrade-pairs/structures-26.1.2-to-26.2-pumpkin");
    let snapshots = shared("game-data/structures");
    let pairs = [
        (pumpkin.join("before"), pumpkin.join("after")),
        (snapshots.join("26.2-rc-2"), snapshots.join("26.3-snapshot-9")),
    ];
    let mut compared = 0;
    for (before, after) in pairs {
        for file in files(&before) {
            let theirs = nbt(&after.join(file.strip_prefix(&before).unwrap()));
            let ours = upgrade(Kind::Structure, nbt(&file), Kind::Structure.version_of(&theirs));
            let differences = diff::files(&ours.to_bytes().unwrap(), &theirs.to_bytes().unwrap()).unwrap();
            assert!(differences.is_empty(), "{}: {differences}", file.display());
            compared += 1;
        }
    }
    assert_eq!(compared, 21);
}

/// The data versions, up to `to`, whose fixes change a record.
fn versions_that_change(kind: Kind, mut record: Compound, to: DataVersion) -> Vec<i32> {
    let from = kind.version_of(&record);
    let versions: BTreeSet<_> = chunkproof::upgrade::steps().map(|(step, _)| step.version).collect();
    let changes = |version: &DataVersion| {
        let next = upgrade(kind, record.clone(), *version);
        record.insert("DataVersion", version.0);
        std::mem::replace(&mut record, next) != record
    };
    versions
        .into_iter()
        .filter(|&version| from < version && version <= to)
        .filter(changes)
        .map(|version| version.0)
        .collect()
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn the_manual_lists_the_fixes_that_the_games_output_shows() {
    let pairs = [files(&shared("corpus/upgrade-pairs")), files(&shared("game-data/structures/26.2-rc-2"))].concat();
    let versions = |file: &std::path::PathBuf| -> Vec<i32> {
        let has = |words: &str| file.to_str().unwrap().contains(words);
        if has("minestom/before/region") {
            let each = chunks(file).into_iter();
            each.flat_map(|(_, chunk)| versions_that_change(Kind::Chunk, chunk, DataVersion(4671))).collect()
        } else if has("pumpkin/before") || has("26.2-rc-2") {
            let after = file.to_str().unwrap().replace("/before/", "/after/").replace("26.2-rc-2", "26.3-snapshot-9");
            versions_that_change(Kind::Structure, nbt(file), Kind::Structure.version_of(&nbt(after.as_ref())))
        } else {
            Vec::new()
        }
    };
    let shown: BTreeSet<_> = pairs.par_iter().flat_map_iter(versions).collect();
    let list = shown.iter().map(i32::to_string).collect::<Vec<_>>().join(", ");
    assert!(std::fs::read_to_string(repo("docs/fixes.md")).unwrap().contains(&format!("| {list} |")), "{list}");
}

fn records(file: &Path) -> Vec<(Kind, String, Compound)> {
    let folder = file.parent().and_then(Path::file_name).and_then(|name| name.to_str()).unwrap();
    let kind = match (folder, file.file_name().unwrap().to_str().unwrap().rsplit_once('.')) {
        ("entities", Some((_, "mca"))) => Kind::EntityChunk,
        ("poi", Some((_, "mca"))) => Kind::PoiChunk,
        (_, Some((_, "mca"))) => Kind::Chunk,
        (_, Some(("level", "dat"))) => Kind::Level,
        (_, Some(("scoreboard", "dat"))) => Kind::Scoreboard,
        (_, Some(("raids" | "raids_end", "dat"))) => Kind::Raids,
        (_, Some((uuid, "dat"))) if uuid.len() == 36 => Kind::Player,
        _ => return Vec::new(),
    };
    let records =
        if file.extension().unwrap() == "mca" { chunks(file) } else { vec![(file.display().to_string(), nbt(file))] };
    records.into_iter().map(|(place, record)| (kind, place, record)).collect()
}

/// Finds ids by the look of what surrounds them, so as not to depend on the upgrader's table of nesting.
fn gather_ids(key: &str, value: &Value, ids: &mut BTreeSet<(&'static str, String)>) {
    match value {
        Value::List(list) => list.iter().for_each(|value| gather_ids(key, value, ids)),
        Value::Compound(_) if key == "minecraft:custom_data" => {}
        Value::Compound(fields) => {
            let registry = match key {
                _ if fields.contains("Count") => "item with no components",
                _ if fields.contains("count") => "item",
                "palette" => "block",
                "block_entities" => "block_entity_type",
                "entities" | "Entities" | "Passengers" | "entity" => "entity_type",
                _ => "",
            };
            let id = fields.str("id").or(fields.str("Name").map(|_| "minecraft:under the key Name"));
            ids.extend(id.filter(|_| !registry.is_empty()).map(|id| (registry, id.into())));
            for (inner, value) in fields {
                let inner = if key == "biomes" { "biome" } else { inner.as_str().unwrap_or_default() };
                gather_ids(inner, value, ids);
            }
        }
        Value::String(id) if key == "biome" => _ = ids.insert(("biome", id.to_string())),
        _ => {}
    }
}

fn exists((registry, id): &(&str, String)) -> bool {
    let list = match *registry {
        "block" => return Registry::embedded().block_named(id).is_some(),
        "biome" => shared("game-data/biomes-26.3-snapshot-9.txt"),
        _ => repo("tests/data/ids-26.3").join(format!("{registry}.txt")),
    };
    std::fs::read_to_string(list).is_ok_and(|list| list.lines().any(|known| known == id))
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_record_from_1_18_on_reaches_26_3_by_any_route() {
    let folders = ["corpus/worlds", "corpus/regions", "corpus/upgrade-pairs"].map(shared);
    let is_old = |file: &Path| (8..18).any(|minor| file.to_str().unwrap().contains(&format!("/1.{minor}")));
    let files: Vec<_> = folders.iter().flat_map(|folder| files(folder)).filter(|file| !is_old(file)).collect();
    let check = |(kind, place, record): (Kind, String, Compound)| {
        let from = kind.version_of(&record);
        if kind == Kind::Chunk && from >= DataVersion(2970) && record.contains("sections") {
            assert!(check_stored(&record, DataVersion::CURRENT), "{place}: cannot be upgraded as bytes");
        }
        let direct = upgrade(kind, record.clone(), DataVersion::CURRENT);
        // Some fixes make items, such as an arrow's own, or a saddle that was a flag.
        let kept = Census::of(&direct);
        for (registry, count) in Census::of(&record).counts() {
            assert!(kept.0.get(registry).is_some_and(|ids| ids.len() >= count), "{place}: lost a {registry}");
        }
        let stepwise = Upgrader::default().one_walk_per_fix().upgrade(kind, record.clone(), OVERWORLD).unwrap().data;
        assert!(direct == stepwise, "{place}: differs from one walk per fix");
        let half = upgrade(kind, record, DataVersion(from.0.midpoint(DataVersion::CURRENT.0)));
        let half = Compound::from_bytes(&half.to_bytes().unwrap(), LIMITS).unwrap();
        assert!(direct == upgrade(kind, half, DataVersion::CURRENT), "{place}: two legs differ from one");
        let mut ids = BTreeSet::new();
        gather_ids("", &direct.into(), &mut ids);
        (1, ids)
    };
    let merge = |(count, mut ids): (usize, BTreeSet<_>), (more, others)| {
        ids.extend::<BTreeSet<_>>(others);
        (count + more, ids)
    };
    let (count, ids) = files.par_iter().flat_map_iter(|file| records(file)).map(check).reduce(Default::default, merge);
    let unknown: Vec<_> = ids.iter().filter(|id| id.1.starts_with("minecraft:") && !exists(id)).collect();
    assert!(unknown.is_empty(), "not in 26.3: {unknown:?}");
    println!("{count} records, {} ids", ids.len());
    assert!(count > 1000 && ids.len() > 500, "only {count} records and {} ids", ids.len());
}
