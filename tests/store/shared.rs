//! The real worlds.

use std::fs;
use std::path::{Path, PathBuf};

use chunkproof::storage::{ChunkKind, open_listed};
use chunkproof::store::{self, Record, Store, Tints};
use chunkproof::{World, diff, patch};

use crate::build::{Folder, OVERWORLD};
use crate::engine::{LIMITS, assert_same};
use crate::support::{copy_folder, files, shared};

fn folders(relative: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(shared(relative)).unwrap().map(|entry| entry.unwrap().path());
    let mut folders: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    folders.sort();
    assert!(folders.len() > 5);
    folders
}

fn size(folder: &Path) -> u64 {
    files(folder).iter().map(|file| file.metadata().unwrap().len()).sum()
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_world_goes_in_and_out_as_ten_byte_blocks_and_is_no_larger() {
    for source in ["corpus/worlds", "corpus/regions"].into_iter().flat_map(folders) {
        let folder = Folder::new();
        let imported = store::import(World::open(&source).unwrap().storage(), &folder.at("store"), &|| {}).unwrap();
        let store = folder.store();
        store::export(&store, &folder.at("out"), Tints::Refuse, &|| {}).unwrap();
        assert_same(&source, &folder.at("store"));
        assert_same(&source, &folder.at("out"));
        assert_eq!(imported.damaged_regions, [""; 0]);
        // This one is a single `.mcc` file, which has no sector padding for a store to save.
        let percent = if source.ends_with("1.15-mcc-mcworldlib") { 102 } else { 100 };
        assert!(size(&folder.at("store")) * 100 <= size(&source) * percent, "{}", source.display());

        for path in store.paths().unwrap().iter().filter(|path| path.key().unwrap().kind == ChunkKind::Terrain) {
            let Some(Record::Terrain(terrain)) = store.load(path).unwrap() else { continue };
            for y in -128..128 {
                terrain.block(chunkproof::BlockPos::new(0, y * 16, 0)).unwrap();
            }
        }
    }
}

fn save_patch(before: &Path, after: &Path, patch: &Path) {
    let [before, after] = [before, after].map(|path| World::open(path).unwrap());
    let outcome = diff::worlds(before.storage(), after.storage(), &Default::default()).unwrap();
    assert!(!outcome.is_same());
    patch::save(before.storage(), after.storage(), &outcome, patch).unwrap();
}

fn apply(folder: &Folder, base: &Path) {
    let patch = Store::open(folder.at("patch"), LIMITS).unwrap();
    patch::apply(&patch, World::open(base).unwrap().storage(), &folder.at("out"), &|| {}).unwrap();
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn before_and_its_patch_is_after() {
    for pair in folders("corpus/upgrade-pairs") {
        for [before, after] in [["before", "after"], ["after", "before"]].map(|sides| sides.map(|side| pair.join(side)))
        {
            let folder = Folder::new();
            save_patch(&before, &after, &folder.at("patch"));
            apply(&folder, &before);
            assert_same(&after, &folder.at("out"));
        }
    }
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn the_patch_for_one_block_is_under_64_kb() {
    for source in ["1.18.1-go-mc", "1.20.5-chunker", "26.2-pastry-panic"].map(|name| shared("corpus/worlds").join(name))
    {
        let folder = Folder::new();
        copy_folder(&source, &folder.at("after"));
        let mut world = folder.open("after");
        let largest = {
            let regions = world.storage().regions().unwrap();
            let region = open_listed(world.storage(), &regions[0]).unwrap();
            region.chunks().into_iter().max_by_key(|&pos| region.read(pos).unwrap().unwrap().data.len()).unwrap()
        };
        world.set_block(OVERWORLD, largest.block(1, 0), &"sponge".parse().unwrap()).unwrap();
        world.save().unwrap();
        save_patch(&source, &folder.at("after"), &folder.at("patch"));
        assert!(size(&folder.at("patch")) < 64_000);
        apply(&folder, &source);
        assert_same(&folder.at("after"), &folder.at("out"));
    }
}
