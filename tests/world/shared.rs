//! Real worlds and regions.

use std::path::PathBuf;

use chunkproof::anvil::{self, Anvil};
use chunkproof::repair::{self, Outcome};
use chunkproof::storage::{ChunkKind, Storage};
use chunkproof::{Codec, Limits, World, check};

use crate::build::*;
use crate::{plain, support};

fn folders(relative: &str) -> Vec<PathBuf> {
    let mut folders: Vec<_> =
        support::shared(relative).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    folders
}

fn open(path: impl AsRef<std::path::Path>) -> Anvil {
    Anvil::open(path, &Limits::DEFAULT).unwrap()
}

fn region_files() -> Vec<PathBuf> {
    let mut files = support::files(&support::shared("corpus"));
    files.retain(|file| file.extension().is_some_and(|end| end == "mca"));
    files
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn the_corpus_has_no_damage_and_every_region_of_it_is_found() {
    let pairs = [folders("corpus/upgrade-pairs"), folders("corpus/second-upgrader")].concat();
    let sides = pairs.iter().flat_map(|pair| [pair.join("before"), pair.join("after")]);
    let (mut regions, mut chunks) = (0, 0);
    for path in folders("corpus/worlds").into_iter().chain(folders("corpus/regions")).chain(sides) {
        let report = check::check(&open(&path), &|| {}).unwrap();
        assert_eq!(report.findings, [], "{}", path.display());
        (regions, chunks) = (regions + report.regions, chunks + report.chunks);
    }
    println!("{regions} regions, {chunks} chunks");
    assert_eq!(regions, region_files().len() as u64);
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_chunk_comes_back_from_a_zeroed_header() {
    let (mut in_place, mut aside) = (0, 0);
    for file in region_files() {
        let (folder, chunks) = (Folder::new(), plain::read(&file));
        let kind = open(&file).regions().unwrap()[0].key.kind;
        let name = file.file_name().unwrap().to_str().unwrap();
        let path = format!("{}/{name}", kind.folder());
        let mut bytes = std::fs::read(&file).unwrap();
        bytes.iter_mut().take(8192).for_each(|byte| *byte = 0);
        folder.file(&path, bytes);
        for external in support::files(file.parent().unwrap()).iter().filter(|file| file.extension().unwrap() == "mcc")
        {
            std::fs::copy(external, folder.at(kind.folder()).join(external.file_name().unwrap())).unwrap();
        }
        let report = repair::repair(&open(folder.at(kind.folder())), &folder.at("out"), &|| {}).unwrap();
        let mended = plain::read(folder.at("out").join(name));
        let set_aside = report.set_aside.map(|_| folder.snapshot("out.set-aside")).unwrap_or_default();
        for (slot, chunk) in chunks {
            if mended.get(&slot).is_some_and(|found| found.data == chunk.data) {
                in_place += 1;
                continue;
            }
            // Entity and POI chunks have no clock, and an empty POI chunk has no position.
            println!("{} slot {slot}: {}", file.display(), mended.contains_key(&slot));
            assert!(
                kind != ChunkKind::Terrain && set_aside.values().any(|data| *data == chunk.data),
                "{} slot {slot}",
                file.display()
            );
            aside += 1;
        }
        assert!(
            kind != ChunkKind::Entities || report.actions.iter().all(|action| action.outcome != Outcome::Recovered)
        );
    }
    println!("{in_place} chunks back in place, {aside} set aside");
    assert!(in_place > 0);
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_world_survives_recompression_and_an_edit() {
    for path in folders("corpus/worlds") {
        let (folder, source) = (Folder::new(), open(&path));
        anvil::export(&source, &folder.at("world"), &|_, payload| {
            payload.recompress(Codec::Lz4, &Limits::DEFAULT).map(Some)
        })
        .unwrap();
        let copy = folder.snapshot("world");
        assert_eq!(copy.len(), support::files(&path).len());
        for region in source.regions().unwrap() {
            let inflated = |root: &std::path::Path| {
                let inflate = |chunk: plain::Stored| {
                    let nbt = Codec::from_id(chunk.codec).unwrap().decompress(&chunk.data, &Limits::DEFAULT).unwrap();
                    (chunk.timestamp, nbt.into_vec())
                };
                plain::read(root.join(&region.path))
                    .into_iter()
                    .map(|(slot, chunk)| (slot, inflate(chunk)))
                    .collect::<Vec<_>>()
            };
            assert!(inflated(&path) == inflated(&folder.at("world")), "{}", region.path.display());
        }
        assert!(source.files().unwrap().iter().all(|file| copy[&file.path] == source.read_file(file).unwrap()));

        let mut world = folder.open("world");
        let note =
            |last: &mut Option<_>, key: &chunkproof::storage::ChunkKey, chunk: chunkproof::chunk::ChunkRef<'_>| {
                *last = last.take().max(chunk.is_finished().then(|| (key.clone(), chunk.version().0)));
                Ok(())
            };
        let (key, version) = world.fold_chunks(|| None, note).unwrap().into_iter().flatten().max().unwrap();
        let (pos, state) = (key.pos.block(1, 77), if version < 1451 { "41:0" } else { "minecraft:gold_block" });
        world.set_block(&key.dimension, pos, &state.parse().unwrap()).unwrap();
        world.save().unwrap();
        assert_eq!(World::open(folder.at("world")).unwrap().block(&key.dimension, pos).unwrap().to_string(), state);
        assert_eq!(crate::check::report(&folder, "world").findings, []);
    }
}
