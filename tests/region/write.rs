use std::path::Path;

use chunkproof::region::{self, Payload};
use chunkproof::{ChunkPos, Codec, Error, ErrorKind, RegionPos, Result};

use crate::{names, plain};

const REGION: RegionPos = RegionPos::new(-1, 0);

fn chunk(slot: usize, size: usize) -> Result<(ChunkPos, Payload)> {
    Ok((REGION.chunk(slot), Payload { codec: Codec::None, timestamp: 7, data: vec![slot as u8 + 1; size] }))
}

fn export(destination: &Path) -> Result<std::path::PathBuf> {
    region::export(destination, REGION, [chunk(0, 1_044_475), chunk(1, 1_044_476), chunk(2, 4091), chunk(3, 4092)])
}

#[test]
fn data_goes_external_only_past_1_044_475_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let path = export(folder.path()).unwrap();
    assert_eq!(names(folder.path()), ["c.-31.0.mcc", "r.-1.0.mca"]);
    let read: Vec<_> =
        plain::read(&path).into_values().map(|chunk| (chunk.codec, chunk.timestamp, chunk.data.len())).collect();
    assert_eq!(read, [(3, 7, 1_044_475), (131, 7, 1_044_476), (3, 7, 4091), (3, 7, 4092)]);
    assert_eq!(path.metadata().unwrap().len(), (2 + 255 + 1 + 1 + 2) * 4096);
}

#[test]
fn a_region_in_memory_is_the_one_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let chunks = || [chunk(5, 1_044_476), chunk(2, 10)];
    region::export(folder.path(), REGION, chunks()).unwrap();
    let files = region::to_files(REGION, chunks()).unwrap();
    assert_eq!(files.keys().cloned().collect::<Vec<_>>(), names(folder.path()));
    assert!(files.iter().all(|(name, bytes)| *bytes == std::fs::read(folder.path().join(name)).unwrap()));
}

#[test]
fn a_failed_export_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let chunks = [chunk(0, 2_000_000), Err(Error::malformed("damaged"))];
    assert_eq!(region::export(&folder.path().join("new/deeper"), REGION, chunks).unwrap_err().message(), "damaged");
    assert!(names(folder.path()).is_empty());
}

#[test]
fn neither_a_region_nor_an_external_chunk_is_overwritten() {
    for name in ["r.-1.0.mca", "c.-31.0.mcc"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), "mine").unwrap();
        assert_eq!(export(folder.path()).unwrap_err().kind(), ErrorKind::AlreadyExists);
        assert_eq!(names(folder.path()), [name]);
        assert_eq!(std::fs::read(folder.path().join(name)).unwrap(), b"mine");
    }
}

#[test]
fn an_output_region_keeps_its_coordinates_in_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name: &str| region::export(&folder.path().join(name), REGION, [chunk(0, 1)]);
    for name in ["r.0.0.mca", "copy.mca"] {
        assert!(export(name).unwrap_err().to_string().contains("call it r.-1.0.mca"), "{name}");
    }
    assert_eq!(export("r.-1.0.lz4.mca").unwrap(), folder.path().join("r.-1.0.lz4.mca"));
    assert_eq!(export("out").unwrap(), folder.path().join("out/r.-1.0.mca"));
    assert_eq!(export("server.1.21/").unwrap(), folder.path().join("server.1.21/r.-1.0.mca"));
}

#[test]
fn a_chunk_of_another_region_or_given_twice_is_refused() {
    assert_eq!(region::to_files(RegionPos::new(0, 0), [chunk(0, 1)]).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(region::to_files(REGION, [chunk(0, 1), chunk(0, 1)]).unwrap_err().kind(), ErrorKind::Invalid);
}
