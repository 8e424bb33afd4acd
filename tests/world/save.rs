use std::fs;

use chunkproof::anvil::{self, Anvil};
use chunkproof::nbt::compound;
use chunkproof::storage::FileEntry;
use chunkproof::{Dimension, ErrorKind, Limits, Result, World};

use crate::build::*;
use crate::crash::half_saved;

fn edit(world: &mut World, x: i32) -> Result<()> {
    world.set_block(OVERWORLD, (x, 0, 0), &"gold_block".parse()?).map(drop)
}

fn edit_and_save(folder: &Folder, path: &str) -> Result<()> {
    let mut world = folder.open(path);
    edit(&mut world, 0).and_then(|()| world.save())
}

fn time(folder: &Folder) -> Option<i32> {
    let world = folder.open("world");
    world.file_nbt(&world.file("level.dat").unwrap()).unwrap().compound("Data").unwrap().int("Time")
}

#[test]
fn a_file_that_changed_since_it_was_read_is_refused() {
    // First the very chunk, then only its neighbour.
    for x in [0, 16] {
        let folder = Folder::with_world();
        let (mut slow, mut quick) = (folder.open("world"), folder.open("world"));
        edit(&mut slow, 1).unwrap();
        edit(&mut quick, x).and_then(|()| quick.save()).unwrap();
        let before = folder.snapshot("world");
        assert_eq!(slow.save().unwrap_err().kind(), ErrorKind::Conflict);
        assert!(folder.snapshot("world") == before);
    }
}

#[test]
fn level_dat_is_saved_with_the_chunks_unless_it_changed_since_it_was_read() {
    for interfere in [false, true] {
        let folder = Folder::with_world();
        let mut world = folder.open("world");
        let level = world.file("level.dat").unwrap();
        world.file_nbt(&level).unwrap();
        if interfere {
            folder.file("world/level.dat", gzip(&compound! { "Data": compound! { "Time": 1, "by": "the game" } }));
        }
        world.set_file_nbt(&level, &compound! { "Data": compound! { "Time": 9 } }).unwrap();
        edit(&mut world, 0).unwrap();
        assert_eq!(world.save().err().map(|error| error.kind()), interfere.then_some(ErrorKind::Conflict));
        let block = folder.open("world").block(OVERWORLD, (0, 0, 0)).unwrap();
        assert_eq!(
            (time(&folder), block.name()),
            if interfere { (Some(1), "minecraft:stone") } else { (Some(9), "minecraft:gold_block") }
        );
    }
}

#[test]
fn one_world_can_save_again_and_again() {
    let folder = Folder::with_world();
    let mut world = folder.open("world");
    (0..5).try_for_each(|x| edit(&mut world, x).and_then(|()| world.save())).unwrap();
    assert_eq!(folder.open("world").block(OVERWORLD, (4, 0, 0)).unwrap().name(), "minecraft:gold_block");
    assert_eq!(folder.read("world/region/r.0.0.mca").len(), 4 * 4096, "a chunk that fits stays in its sectors");
}

#[test]
fn a_save_under_way_keeps_out_another_by_any_path() {
    let folder = Folder::with_world();
    let anvil = Anvil::open(folder.at("world"), &Limits::DEFAULT).unwrap();
    let transaction = anvil.begin().unwrap();
    for path in ["world", "world/region", "world/region/r.0.0.mca", "."] {
        assert_eq!(edit_and_save(&folder, path).unwrap_err().kind(), ErrorKind::Locked, "{path}");
    }
    drop(transaction);
    edit_and_save(&folder, "world/region/r.0.0.mca").unwrap();
    assert_eq!(folder.open("world").block(OVERWORLD, (0, 0, 0)).unwrap().name(), "minecraft:gold_block");
}

#[test]
fn a_save_spans_the_folders_of_a_bukkit_server() {
    let folder = Folder::with_world();
    let mut world = folder
        .level("world_nether", 5023)
        .region("world_nether/DIM-1/region/r.0.0.mca", &[(0, terrain(0, 0))])
        .open(".");
    edit(&mut world, 0).unwrap();
    world.set_block(&Dimension::NETHER, (0, 0, 0), &"dirt".parse().unwrap()).unwrap();
    world.save().unwrap();
    assert_eq!(folder.open("world_nether").block(&Dimension::NETHER, (0, 0, 0)).unwrap().name(), "minecraft:dirt");
    assert_eq!(folder.open("world").block(OVERWORLD, (0, 0, 0)).unwrap().name(), "minecraft:gold_block");
}

#[test]
fn the_next_write_finishes_a_save_and_reading_does_not() {
    for path in ["world", "world/region/r.0.0.mca"] {
        let folder = half_saved();
        let (before, world) = (folder.snapshot("world"), folder.open(path));
        world.block(OVERWORLD, (0, 0, 0)).unwrap();
        assert!(world.storage().warnings()[0].contains("a save was cut short"));
        let copied = anvil::export(world.storage(), &folder.at("copy"), &|_, payload| Ok(Some(payload)));
        assert_eq!(copied.unwrap_err().kind(), ErrorKind::Conflict, "half a save is not copied as a whole world");
        assert!(folder.snapshot("world") == before && time(&folder).is_none());

        edit_and_save(&folder, path).unwrap();
        assert_eq!((time(&folder), folder.open("world").storage().unfinished_save()), (Some(2), None));
    }
}

#[test]
fn recovery_touches_nothing_once_the_game_has_changed_a_file() {
    for changed in ["world/level.dat", "world/region/r.0.0.mca", "world/data/gone.dat"] {
        let folder = half_saved();
        let before = folder.file(changed, region(&[(0, terrain(0, 0))]).0).snapshot("world");
        let error = folder.open("world").save().unwrap_err();
        assert!(error.kind() == ErrorKind::Conflict && error.to_string().contains(&changed[6..]), "{error}");
        assert!(folder.snapshot("world") == before);
    }
}

/// The hash is BLAKE3's published one for no input.
const JOURNAL_1: &str = r#"{"format": 1, "steps": [
    {"path": "data/empty.dat", "old": null, "new": "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"}
]}"#;

#[test]
fn a_journal_of_format_1_is_finished_and_a_later_or_escaping_one_is_refused() {
    for (from, to, refusal) in
        [("", "", None), (": 1,", ": 2,", Some(ErrorKind::Version)), ("data/", "../", Some(ErrorKind::Invalid))]
    {
        let folder = Folder::with_world();
        folder
            .file("world/.chunkproof-save/.steps.json", JOURNAL_1.replace(from, to))
            .file("world/.chunkproof-save/data/empty.dat", "");
        assert_eq!(folder.open("world").save().err().map(|error| error.kind()), refusal);
        assert_eq!(folder.at("world/data/empty.dat").exists(), refusal.is_none());
    }
}

#[test]
fn a_save_never_writes_outside_the_world() {
    let folder = Folder::with_world();
    let mut world = folder.open("world");
    world.set_file_bytes(&FileEntry { name: "x".into(), path: "../x".into() }, Some(Vec::new())).unwrap();
    assert_eq!(world.save().unwrap_err().kind(), ErrorKind::Invalid);
    assert!(!folder.at("x").exists());
}

#[cfg(unix)]
#[test]
fn a_save_never_writes_through_a_link() {
    let folder = Folder::with_world();
    fs::rename(folder.at("world/region"), folder.at("elsewhere")).unwrap();
    std::os::unix::fs::symlink(folder.at("elsewhere"), folder.at("world/region")).unwrap();
    let before = folder.snapshot("elsewhere");
    for path in ["world", "world/region"] {
        assert!(edit_and_save(&folder, path).unwrap_err().to_string().contains("symbolic link"), "{path}");
    }
    assert!(folder.snapshot("elsewhere") == before);
}

#[cfg(unix)]
#[test]
fn what_is_read_only_is_refused_and_other_permissions_are_kept() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with_world();
    let (before, chmod) = (folder.snapshot("world"), |path, mode| {
        fs::set_permissions(folder.at(path), fs::Permissions::from_mode(mode)).unwrap()
    });
    for path in ["world", "world/region", "world/region/r.0.0.mca"] {
        chmod(path, 0o555);
        let error = edit_and_save(&folder, "world").unwrap_err();
        assert_eq!(error.io_kind(), Some(std::io::ErrorKind::PermissionDenied), "{error}");
        assert!(folder.snapshot("world") == before);
        chmod(path, 0o750);
    }
    edit_and_save(&folder, "world").unwrap();
    assert_eq!(folder.at("world/region/r.0.0.mca").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}
