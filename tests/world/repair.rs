use std::collections::BTreeMap;

use chunkproof::anvil::Anvil;
use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::{Limits, repair};
use proptest::prelude::*;

use crate::build::*;
use crate::check::{report, two, two_blocks, with_blocks};
use crate::crash::half_saved;
use crate::plain::{self, Plain};
use crate::support;

const REGION: &str = "world/region/r.0.0.mca";
const MENDED: &str = "out/region/r.0.0.mca";

/// Repairs into `out`, and checks that the source is untouched and the copy sound. Returns each outcome, with its chunk's x.
#[track_caller]
fn mend(folder: &Folder, source: &str) -> Vec<(&'static str, Option<i32>)> {
    let before = folder.snapshot("world");
    let done =
        repair::repair(&Anvil::open(folder.at(source), &Limits::DEFAULT).unwrap(), &folder.at("out"), &|| {}).unwrap();
    assert!(folder.snapshot("world") == before);
    assert_eq!(report(folder, "out").findings, []);
    let outcomes: Vec<_> =
        done.actions.iter().map(|action| (action.outcome.name(), action.place.chunk.map(|pos| pos.x))).collect();
    assert_eq!(
        done.set_aside.is_some_and(|path| path.exists()),
        outcomes.iter().any(|(outcome, _)| *outcome == "set-aside")
    );
    outcomes
}

fn both() -> BTreeMap<usize, Compound> {
    BTreeMap::from([(0, terrain(0, 0)), (1, terrain(1, 0))])
}

fn saved_at(x: i32, time: i64) -> Compound {
    with(terrain(x, 0), "LastUpdate", time)
}

#[test]
fn a_sound_world_is_copied_and_its_stale_records_stay_dead() {
    let folder = Folder::with_world();
    folder.file("world/entities/r.0.0.mca", region(&[(0, entities(0, 0, [cow(1)]))]).entry(0, 0, 0).0);
    assert_eq!(mend(folder.file(REGION, two().stale(2, &zlib(&terrain(7, 7))).0), "world"), []);
    assert_eq!((folder.chunks(MENDED), folder.chunks("out/entities/r.0.0.mca").len()), (both(), 0));
}

#[test]
fn a_lost_header_is_rebuilt_with_the_newest_copies_of_any_codec() {
    let folder = Folder::with_world();
    let mut file =
        Plain::new().stale(2, &zlib(&saved_at(0, 5))).stale(1, &gzip(&saved_at(0, 9))).stale(2, &zlib(&saved_at(0, 7)));
    file = file
        .stale(3, &terrain(1, 0).to_bytes().unwrap())
        .stale(4, &chunkproof::Codec::Lz4.compress(&terrain(2, 0).to_bytes().unwrap()));
    file = file.stale(2, &zlib(&saved_at(3, 1))).stale(130, b"");
    folder.file(REGION, file.0).file("world/region/c.3.0.mcc", zlib(&terrain(3, 0)));
    assert_eq!(mend(&folder, "world"), [0, 1, 2, 3].map(|x| ("recovered", Some(x))));
    let expected = [saved_at(0, 9), terrain(1, 0), terrain(2, 0), terrain(3, 0)];
    assert_eq!(folder.chunks(MENDED), expected.into_iter().enumerate().collect());
}

#[test]
fn recovered_entities_are_listed_as_possibly_deleted_and_a_rival_copy_is_kept() {
    let (folder, copies) =
        (Folder::with_world(), [vec![cow(1)], vec![cow(1), cow(2)]].map(|cows| zlib(&entities(4, 0, cows))));
    folder.file("world/entities/r.0.0.mca", Plain::new().stale(2, &copies[0]).stale(2, &copies[1]).0);
    assert_eq!(mend(&folder, "world"), [("set-aside", None), ("possibly-deleted", Some(4))]);
    let kept = plain::read(folder.at("out/entities/r.0.0.mca")).remove(&4).unwrap().data;
    let aside = folder.snapshot("out.set-aside").into_values().next().unwrap();
    assert!([&kept, &aside] == [&copies[0], &copies[1]] || [&aside, &kept] == [&copies[0], &copies[1]]);
}

#[test]
fn only_the_damaged_entry_is_searched_for() {
    let folder = Folder::with_world();
    let file = two().stale(2, &zlib(&terrain(7, 0))).stale(2, &zlib(&saved_at(0, 999))).entry(1, 900, 1);
    assert_eq!(mend(folder.file(REGION, file.0), "world"), [("recovered", Some(1))]);
    assert_eq!(folder.chunks(MENDED), both());
    assert_eq!(plain::read(folder.at(MENDED))[&1].timestamp, 1001);
}

#[test]
fn overlaps_and_swapped_slots_are_mended() {
    for file in [two().entry(0, 2, 2), two().entry(1, 2, 1), two().entry(0, 3, 1).entry(1, 2, 1)] {
        let folder = Folder::with_world();
        let outcomes = mend(folder.file(REGION, file.0), "world");
        assert!(outcomes.len() == 2 && outcomes.iter().all(|(outcome, _)| *outcome != "set-aside"), "{outcomes:?}");
        assert_eq!(folder.chunks(MENDED), both());
    }
}

#[test]
fn a_misplaced_chunk_goes_home_if_there_is_room_and_is_set_aside_if_not() {
    let folder = Folder::with_world();
    folder.region(REGION, &[(0, terrain(0, 0)), (1, saved_at(0, 3)), (2, terrain(-1, 0))]);
    assert_eq!(mend(&folder, "world"), [("mended", Some(-1)), ("set-aside", Some(1))]);
    assert_eq!(folder.chunks("out/region/r.-1.0.mca"), BTreeMap::from([(31, terrain(-1, 0))]));
    assert_eq!(folder.chunks(MENDED), BTreeMap::from([(0, terrain(0, 0))]));
    assert_eq!(folder.read("out.set-aside/region/r.0.0.mca.sector-3.nbt"), zlib(&saved_at(0, 3)));
}

#[test]
fn a_region_under_another_regions_name_gets_its_own_back() {
    let folder = Folder::with_world();
    assert_eq!(
        mend(folder.file("world/r.5.5.mca", two().0), "world/r.5.5.mca"),
        [("mended", Some(0)), ("mended", Some(1))]
    );
    assert_eq!(folder.chunks("out/r.0.0.mca"), both());
}

#[test]
fn what_cannot_be_read_or_placed_is_set_aside_whole() {
    let folder = Folder::with_world();
    let (damaged, nowhere) =
        (two().chunk(2, 2, b"\x78\x9cnot deflate").0, zlib(&compound! { "Sections": Compound::new() }));
    folder.file(REGION, &damaged).file("world/region/c.9.9.mcc", "stray").file("world/region/r.1.0.mca", "short");
    folder.file("world/poi/r.0.0.mca", Plain::new().stale(2, &nowhere).0).file("world/data/raids.dat", "");
    assert_eq!(mend(&folder, "world").iter().filter(|(outcome, _)| *outcome == "set-aside").count(), 5);
    assert_eq!(folder.chunks(MENDED), both());
    let aside: Vec<_> = folder.snapshot("out.set-aside").into_values().collect();
    assert_eq!(aside, [vec![], nowhere, b"stray".into(), damaged, b"short".into()]);
}

#[test]
fn a_bad_palette_costs_only_what_cannot_be_read() {
    let folder = Folder::with_world();
    let old_keys = compound! { "palette": Value::list([compound! { "Name": "minecraft:sand" }]) };
    folder.region(REGION, &[(0, with_blocks(0, two_blocks(vec![0; 255]))), (1, with_blocks(1, old_keys))]);
    assert_eq!(mend(&folder, "world"), [("set-aside", Some(0)), ("set-aside", Some(1))]);
    let blocks =
        [(0, 0, 0), (0, 16, 0), (16, 0, 0)].map(|pos| folder.open("out").block(OVERWORLD, pos).unwrap().to_string());
    assert_eq!(blocks, ["minecraft:air", "minecraft:dirt", "minecraft:sand"]);
    assert!(folder.read("out.set-aside/region/r.0.0.mca") == folder.read(REGION));
}

#[test]
fn before_1_18_an_unreadable_section_is_left_out() {
    let section = |y: i8, size| compound! { "Y": y, "Blocks": vec![1u8; size], "Data": vec![0u8; 2048] };
    let chunk = |sections| compound! { "Level": compound! { "xPos": 0, "zPos": 0, "Sections": Value::list::<Compound>(sections) } };
    let folder = Folder::with_world();
    assert_eq!(
        mend(folder.region(REGION, &[(0, chunk(vec![section(0, 100), section(1, 4096)]))]), "world"),
        [("set-aside", Some(0))]
    );
    assert_eq!(folder.chunks(MENDED)[&0], chunk(vec![section(1, 4096)]));
}

#[test]
fn entities_that_share_a_uuid_are_all_kept() {
    let folder = Folder::with_world();
    folder.region(
        "world/entities/r.0.0.mca",
        &[(0, entities(0, 0, [cow(1), cow(1), cow(2)])), (1, entities(1, 0, [cow(1)]))],
    );
    assert_eq!(mend(&folder, "world"), [("mended", Some(0)), ("mended", Some(1))]);
    let cows: Vec<_> = folder
        .chunks("out/entities/r.0.0.mca")
        .values()
        .flat_map(|root| root.list("Entities").unwrap().to_vec())
        .collect();
    assert_eq!((cows.len(), &cows[0], &cows[2]), (4, &cow(1).into(), &cow(2).into()));
}

#[test]
fn a_damaged_or_missing_level_dat_comes_from_its_backup() {
    for missing in [false, true] {
        let folder = Folder::with_world();
        std::fs::rename(folder.at("world/level.dat"), folder.at("world/level.dat_old")).unwrap();
        if !missing {
            folder.file("world/level.dat", [0; 30]);
        }
        assert!(mend(&folder, "world").contains(&("recovered", None)));
        assert_eq!(folder.read("out/level.dat"), folder.read("world/level.dat_old"));
    }
}

#[test]
fn an_unfinished_save_is_finished_in_the_copy_or_else_set_aside() {
    let folder = half_saved();
    assert_eq!(mend(&folder, "world"), [("mended", None)]);
    assert_eq!(folder.read("out/level.dat"), folder.read("world/.chunkproof-save/level.dat"));

    let folder = half_saved();
    assert_eq!(
        mend(folder.level("world", 1).file("world/data/gone.dat", gzip(&cow(1))), "world"),
        [("set-aside", None)]
    );
    assert_eq!(folder.read("out/level.dat"), folder.read("world/level.dat"));
    assert!(folder.at("out.set-aside/.chunkproof-save/level.dat").exists());
}

proptest! {
    #![proptest_config(support::seeded(60))]

    #[test]
    fn no_damage_to_entries_loses_a_chunk(entries in prop::collection::vec((0usize..8, 1u32..10, 0u8..4), 1..6)) {
        let chunks: Vec<_> = (0..6).map(|x| (x, terrain(x as i32, 0))).collect();
        let file = entries.iter().fold(region(&chunks), |file, &(slot, sector, count)| file.entry(slot, sector, count));
        let folder = Folder::with_world();
        mend(folder.file(REGION, file.0), "world");
        prop_assert_eq!(folder.chunks(MENDED), chunks.into_iter().collect::<BTreeMap<_, _>>());
    }

    #[test]
    fn after_any_damage_the_copy_is_sound_and_each_chunk_is_there_or_listed(offset in 0usize..16_384, fill: u8, run in 1usize..6000) {
        let (folder, mut file) = (Folder::with_world(), two().0);
        // The entries themselves are left: one that is zeroed cannot be told from a deleted chunk's.
        file[offset.max(8)..(offset + run).clamp(8, 16_384)].fill(fill);
        let outcomes = mend(folder.file(REGION, file), "world");
        for (slot, chunk) in both() {
            prop_assert!(folder.chunks(MENDED).get(&slot) == Some(&chunk) || outcomes.contains(&("set-aside", Some(slot as i32))));
        }
    }
}

#[test]
fn a_record_past_the_limits_is_set_aside_and_the_others_are_recovered() {
    let (folder, huge) = (Folder::with_world(), with(terrain(1, 0), "more", vec![0u8; 1 << 20]));
    folder.file(REGION, Plain::new().stale(2, &zlib(&terrain(0, 0))).stale(2, &zlib(&huge)).0);
    let source = Anvil::open(folder.at("world"), &Limits { bytes: 1 << 19, ..Limits::DEFAULT }).unwrap();
    let done = repair::repair(&source, &folder.at("out"), &|| {}).unwrap();
    assert_eq!(folder.chunks(MENDED), BTreeMap::from([(0, terrain(0, 0))]));
    assert!(done.set_aside.is_some_and(|path| path.exists()));
}
