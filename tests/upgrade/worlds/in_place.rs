//! An upgrade in place that is cut short at every step ends as one that was not.

use std::fs;
use std::path::Path;

use chunkproof::migrate::{self, Options, Report};
use chunkproof::nbt::Value;
use chunkproof::storage::Storage;
use chunkproof::{Dimension, ErrorKind, Result};

use super::{open, snapshot, write};
use crate::faults::{Fault, Faulty, restore};

const WORLD: &str = r#"{"level.dat": {Data: {DataVersion: 4671, DayTime: 5L}}, "region/r.0.0.mca": [{DataVersion: 4671}],
    "playerdata/a.dat": {DataVersion: 4671}, "icon.png": "kept", "session.lock": ""}"#;

const BUKKIT: &str = r#"{"world/level.dat": {Data: {DataVersion: 4671}}, "world/session.lock": "", "world_nether/session.lock": "",
    "world_nether/level.dat": {Data: {DataVersion: 4671}}, "world_nether/DIM-1/region/r.0.0.mca": [{DataVersion: 4671}]}"#;

fn made(world: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), &world.parse::<Value>().unwrap());
    folder
}

fn upgrade(folder: &Path) -> Result<Report> {
    migrate::upgrade_in_place(open(folder), &Options::default(), &|| ())
}

#[test]
fn after_a_power_cut_at_any_step_the_same_call_finishes() {
    for world in [WORLD, BUKKIT] {
        let folder = made(world);
        let disk = Faulty::new(folder.path(), Fault::Watch);
        migrate::upgrade_in_place(open(folder.path()).on(disk.clone()), &Options::default(), &|| ()).unwrap();
        let (whole, crashes) = (snapshot(folder.path()), disk.crashes());
        assert!(crashes.len() > 10);
        for image in crashes {
            let crashed = tempfile::tempdir().unwrap();
            restore(&image, crashed.path());
            upgrade(crashed.path()).unwrap_or_else(|error| panic!("{error}, from {:#?}", image.keys()));
            let mut found = snapshot(crashed.path());
            // Files that were only staged may stay beside a world that is whole.
            found.retain(|path, _| !path.to_string_lossy().starts_with(".chunkproof-tmp-"));
            assert!(found == whole, "{:#?}, from {:#?}", found.keys(), image.keys());
        }
    }
}

#[test]
fn a_full_disk_leaves_the_old_world_or_one_that_can_be_finished() {
    let finished = made(WORLD);
    let old = snapshot(finished.path());
    upgrade(finished.path()).unwrap();
    for room in 1.. {
        let folder = made(WORLD);
        let world = open(folder.path()).on(Faulty::new(folder.path(), Fault::Full(room)));
        if migrate::upgrade_in_place(world, &Options::default(), &|| ()).is_ok() {
            return assert!(room > 5);
        }
        assert!(open(folder.path()).unfinished_save().is_some() || snapshot(folder.path()) == old, "at {room}");
        upgrade(folder.path()).unwrap();
        assert!(snapshot(folder.path()) == snapshot(finished.path()), "at {room}");
    }
}

#[test]
fn a_world_that_is_held_is_left_alone() {
    let folder = made(WORLD);
    let (old, holder) = (snapshot(folder.path()), open(folder.path()));
    let held = holder.begin().unwrap();
    assert_eq!(upgrade(folder.path()).unwrap_err().kind(), ErrorKind::Locked);
    drop(held);
    assert!(snapshot(folder.path()) == old);
}

#[test]
fn an_empty_folder_of_the_old_layout_does_not_hide_a_dimension() {
    let folder = made(BUKKIT);
    fs::create_dir(folder.path().join("world_nether/DIM-1/poi")).unwrap();
    upgrade(folder.path()).unwrap();
    assert!(!folder.path().join("world_nether").exists());
    assert_eq!(open(folder.path()).dimensions().unwrap(), [Dimension::NETHER]);
}
