//! A save cut short at every step leaves a world that the game can read, and that ends all old or all new.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use chunkproof::anvil::Anvil;
use chunkproof::nbt::{Compound, compound};
use chunkproof::region::Payload;
use chunkproof::storage::{Changes, ChunkKey, ChunkKind, Storage};
use chunkproof::{ChunkPos, Codec, Dimension, Limits, Result, World};

use crate::build::*;
use crate::faults::{Fault, Faulty, Image, restore};
use crate::plain::{self, Plain};

/// Every chunk's NBT and every other file, by where it is.
type Records = BTreeMap<String, Vec<u8>>;

/// Reads as the game would, which knows nothing of journals.
fn records(folder: &Folder) -> Records {
    let mut records = Records::new();
    for (path, bytes) in
        folder.snapshot("world").into_iter().filter(|(path, _)| !path.to_string_lossy().starts_with('.'))
    {
        match path.extension().and_then(|end| end.to_str()) {
            Some("mca") => {
                records.extend(plain::read(folder.at("world").join(&path)).into_iter().map(|(slot, chunk)| {
                    let nbt =
                        Codec::from_id(chunk.codec & 127).unwrap().decompress(&chunk.data, &Limits::DEFAULT).unwrap();
                    (format!("{} {slot}", path.display()), nbt.into_vec())
                }))
            }
            Some("mcc") => {}
            _ => drop(records.insert(path.display().to_string(), bytes)),
        }
    }
    records
}

fn bytes(root: Compound) -> Vec<u8> {
    root.to_bytes().unwrap()
}

/// The old world, the changes, and the records before and after.
struct Scene {
    image: Image,
    changes: Changes,
    old: Records,
    new: Records,
}

impl Scene {
    /// A save that changes, adds and removes chunks and files, in folders old and new. With `external`,
    /// one chunk enters a `.mcc` file, one leaves one, and one stays in one but is offered in another codec.
    fn new(external: bool) -> Self {
        let folder = Folder::new();
        let mut file = Plain::new();
        for x in 0..4 {
            file = if external && x >= 2 {
                folder.file(&format!("world/region/c.{x}.0.mcc"), bytes(terrain(x, 0)));
                file.chunk(x as usize, 131, b"")
            } else {
                file.chunk(x as usize, 2, &zlib(&terrain(x, 0)))
            };
        }
        folder.level("world", 5023).file("world/region/r.0.0.mca", file.0).file("world/data/gone.dat", "old");
        let (old, mut changes) = (records(&folder), Changes::default());
        let mut new = old.clone();
        let mut put = |dimension, kind, path: &str, x: i32, root: Compound, codec| {
            let nbt = bytes(root);
            changes
                .chunks
                .insert(ChunkKey { dimension, kind, pos: ChunkPos::new(x, 0) }, Some(Payload::encode(&nbt, codec, 1)));
            new.insert(format!("{} {x}", Path::new(path).display()), nbt);
        };
        let mut noise = vec![0; if external { 1_050_000 } else { 5000 }];
        blake3::Hasher::new().finalize_xof().fill(&mut noise);
        let big = |x| with(terrain(x, 0), "noise", noise.clone());
        for (x, root, codec) in
            [(1, big(1), Codec::None), (2, filled(2, 0, "dirt"), Codec::Zlib), (3, big(3), Codec::Lz4)]
        {
            put(Dimension::OVERWORLD, ChunkKind::Terrain, "region/r.0.0.mca", x, root, codec);
        }
        if !external {
            put(
                Dimension::END,
                ChunkKind::Entities,
                "DIM1/entities/r.0.0.mca",
                0,
                entities(0, 0, [cow(1)]),
                Codec::Zlib,
            );
            let level = gzip(&compound! { "Data": compound! { "Time": 2 } });
            changes.files.extend([("level.dat".into(), Some(level.clone())), ("data/gone.dat".into(), None)]);
            new.insert("level.dat".into(), level);
            new.remove("data/gone.dat");
        }
        Self { image: Faulty::new(&folder.at("world"), Fault::None).durable(), changes, old, new }
    }

    fn save(&self, fault: Fault) -> (Folder, Arc<Faulty>, Result<()>) {
        let folder = restored(&self.image);
        let disk = Faulty::new(&folder.at("world"), fault);
        let saved = open(&folder, &disk).commit(&self.changes);
        (folder, disk, saved)
    }

    /// Checks that each record is old or new, recovers, and returns whether all ended new.
    fn settle(&self, folder: &Folder) -> bool {
        let now = records(folder);
        for name in self.old.keys().chain(self.new.keys()).chain(now.keys()) {
            assert!(
                now.get(name) == self.old.get(name) || now.get(name) == self.new.get(name),
                "{name} is neither old nor new"
            );
        }
        drop(open(folder, &Faulty::new(&folder.at("world"), Fault::None)).begin().unwrap());
        assert!(
            folder.snapshot("world").keys().all(|path| !path.to_string_lossy().starts_with('.')),
            "something was left over"
        );
        let ended = records(folder);
        assert!(ended == self.old || ended == self.new, "the world ended half saved");
        ended == self.new
    }
}

fn restored(image: &Image) -> Folder {
    let folder = Folder::new();
    restore(image, &folder.at("world"));
    folder
}

fn open(folder: &Folder, disk: &Arc<Faulty>) -> Anvil {
    Anvil::open(folder.at("world"), &Limits::DEFAULT).unwrap().on(disk.clone())
}

fn cut_everywhere(scene: &Scene) {
    let (_, disk, saved) = scene.save(Fault::Watch);
    saved.unwrap();
    assert!(records(&restored(&disk.durable())) == scene.new, "a save that has returned survives a power cut");
    let crashes = disk.crashes();
    let ends: BTreeSet<_> = crashes.iter().map(|image| scene.settle(&restored(image))).collect();
    println!("{} operations, {} states", disk.operations(), crashes.len());
    assert_eq!(ends, BTreeSet::from([false, true]));
}

#[test]
fn a_kill_or_a_power_cut_at_any_step_ends_all_old_or_all_new() {
    cut_everywhere(&Scene::new(false));
}

#[test]
fn so_it_does_while_chunks_move_in_and_out_of_mcc_files() {
    cut_everywhere(&Scene::new(true));
}

#[test]
fn a_failed_step_or_a_full_disk_ends_as_the_error_says() {
    let scene = Scene::new(false);
    for at in 1..=scene.save(Fault::None).1.operations() {
        for fault in [Fault::Once(at), Fault::Full(at)] {
            let (folder, _, saved) = scene.save(fault);
            let promised =
                saved.as_ref().err().is_none_or(|error| error.to_string().contains("the next one will finish it"));
            assert!(promised || records(&folder) == scene.old, "{fault:?}");
            assert_eq!(scene.settle(&folder), promised, "{fault:?}: {saved:?}");
        }
    }
}

#[test]
fn a_save_that_failed_can_be_tried_again() {
    for at in 1.. {
        let folder = Folder::with_world();
        let disk = Faulty::new(&folder.at("world"), Fault::Once(at));
        let mut world = World::from_storage(Box::new(open(&folder, &disk)));
        world.set_block(OVERWORLD, (0, 0, 0), &"dirt".parse().unwrap()).unwrap();
        world.set_file_bytes(&world.file("level.dat").unwrap(), Some(b"new".into())).unwrap();
        let first = world.save();
        world.save().unwrap();
        assert_eq!(folder.open("world").block(OVERWORLD, (0, 0, 0)).unwrap().name(), "minecraft:dirt");
        assert_eq!(folder.read("world/level.dat"), b"new");
        if first.is_ok() {
            return assert!(disk.operations() < at, "fault {at} went unreported");
        }
    }
}

#[test]
fn a_power_cut_during_recovery_from_a_kill_is_as_safe() {
    let (scene, mut crashes) = (Scene::new(false), Vec::new());
    for at in 1..=scene.save(Fault::None).1.operations() {
        let (folder, disk, _) = scene.save(Fault::Dead(at));
        disk.set(Fault::Watch);
        open(&folder, &disk).recover().unwrap();
        crashes.extend(disk.crashes().into_iter().filter(|image| !crashes.contains(image)).collect::<Vec<_>>());
    }
    let ended_new = crashes.iter().filter(|image| scene.settle(&restored(image))).count();
    println!("{} states", crashes.len());
    assert!(ended_new > 0);
}

/// A world whose save was killed after its regions were in place, and before `level.dat` was.
pub fn half_saved() -> Folder {
    let scene = Scene::new(false);
    let mut cut = (1..).map(|at| scene.save(Fault::Dead(at)).0);
    cut.find(|folder| records(folder).get("region/r.0.0.mca 2") == scene.new.get("region/r.0.0.mca 2")).unwrap()
}
