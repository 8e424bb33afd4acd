//! Folding the structure files of 1.12 into chunks.

use chunkproof::DataVersion;
use chunkproof::nbt::Compound;
use chunkproof::upgrade::{Upgrader, legacy::StructureFiles};

use super::{OVERWORLD, at, snbt};

fn temples() -> StructureFiles {
    let mut files = StructureFiles::default();
    let file = "{data: {Features: {
        '[-3,2]': {id: Temple, ChunkX: -3, ChunkZ: 2, Children: [{id: TeSH}]},
        '[5,2]': {id: Temple, ChunkX: 5, ChunkZ: 2, Children: [{id: Iglu}]},
        '[-3,11]': {id: Temple, ChunkX: -3, ChunkZ: 11, Children: [{id: TeDP}]},
        '[-3,3]': {id: ModTower, ChunkX: -3, ChunkZ: 3}}}}";
    files.add(snbt(file)).unwrap();
    files
}

fn upgrade(chunk: &str, to: i32) -> Compound {
    temples().upgrade_chunk(&Upgrader::to(DataVersion(to)).unwrap(), snbt(chunk), OVERWORLD).unwrap().data
}

#[test]
fn a_chunk_gets_its_own_starts_and_references_to_those_within_eight_chunks() {
    let expected = snbt(
        "{Starts: {Swamp_Hut: {id: Swamp_Hut, ChunkX: -3, ChunkZ: 2, Children: [{id: TeSH}]}},
          References: {Swamp_Hut: [L; 0x2fffffffd], Igloo: [L; 0x200000005]}}",
    );
    assert_eq!(at(&upgrade("{Level: {xPos: -3, zPos: 2}}", 1493), "Level.Structures"), Some(&expected.into()));
}

#[test]
fn folded_starts_get_the_later_fixes() {
    let chunk = upgrade("{Level: {xPos: -3, zPos: 2}}", 2860);
    assert_eq!(at(&chunk, "structures.starts.Swamp_Hut.ChunkX"), Some(&(-3).into()));
}

#[test]
fn a_chunk_that_stays_before_the_fold_or_starts_after_it_gets_nothing() {
    assert_eq!(at(&upgrade("{Level: {xPos: -3, zPos: 2}}", 1492), "Level.Structures"), None);
    let newer = "{DataVersion: 1493, Level: {xPos: -3, zPos: 2, hasLegacyStructureData: 1b}}";
    assert_eq!(at(&upgrade(newer, 1631), "Level.Structures"), None);
}
