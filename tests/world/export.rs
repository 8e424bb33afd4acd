use chunkproof::anvil::{self, Anvil, Exported};
use chunkproof::{Codec, Limits, Result};

use crate::build::*;
use crate::plain::{self, Plain};

fn copy(folder: &Folder, from: &str, to: &str, codec: Codec) -> Result<Exported> {
    let source = Anvil::open(folder.at(from), &Limits::DEFAULT)?;
    anvil::export(&source, &folder.at(to), &|_, payload| payload.recompress(codec, &Limits::DEFAULT).map(Some))
}

#[test]
fn a_recompressed_world_has_the_same_chunks_timestamps_and_files() {
    let folder = Folder::with_world();
    folder
        .region("world/DIM1/entities/r.0.0.mca", &[(0, entities(0, 0, [cow(1)]))])
        .file("world/datapacks/a b.zip", vec![7; 600_000]);
    for codec in Codec::ALL {
        let written = copy(&folder, "world", codec.name(), codec).unwrap();
        assert_eq!((written.regions, written.chunks, written.files), (2, 3, 2));
        for (path, bytes) in folder.snapshot("world") {
            let [from, to] = ["world", codec.name()].map(|world| format!("{world}/{}", path.display()));
            if path.extension().unwrap() != "mca" {
                assert!(folder.read(&to) == bytes);
                continue;
            }
            assert_eq!(folder.chunks(&to), folder.chunks(&from));
            assert!(
                plain::read(folder.at(&to))
                    .iter()
                    .all(|(&slot, chunk)| (chunk.codec, chunk.timestamp) == (codec.id(), 1000 + slot as u32))
            );
        }
    }
    assert!(folder.snapshot("zlib") == folder.snapshot("world"), "an unchanged copy keeps its payloads");
}

#[test]
fn a_damaged_chunk_fails_the_copy_and_nothing_is_left() {
    let folder = Folder::with_world();
    folder.file("world/poi/r.0.0.mca", Plain::new().chunk(2, 2, b"not zlib").0);
    let error = copy(&folder, "world", "new/copy", Codec::Zlib).unwrap_err().to_string();
    assert!(error.contains("r.0.0.mca: chunk (2, 0): zlib data"), "{error}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_copy_is_refused_inside_its_source_and_over_anything() {
    let folder = Folder::with_world();
    assert!(copy(&folder, "world", "world/a/b", Codec::Lz4).unwrap_err().to_string().contains("inside the source"));
    assert!(
        copy(folder.file("taken", ""), "world", "taken/", Codec::Lz4)
            .unwrap_err()
            .to_string()
            .contains("already exists")
    );
}

#[test]
fn a_stray_mcc_file_makes_way_for_a_chunk_that_becomes_external() {
    let (folder, big) = (Folder::with_world(), with(terrain(0, 0), "padding", vec![0u8; 1 << 20]));
    folder.region("world/region/r.0.0.mca", &[(0, big.clone())]).file("world/region/c.0.0.mcc", "stray");
    copy(&folder, "world", "copy", Codec::None).unwrap();
    assert!(folder.chunks("copy/region/r.0.0.mca")[&0] == big);
    assert_eq!(folder.read("copy/region/c.0.0.mcc.stray"), b"stray");
    assert_eq!(
        copy(&folder, "copy", "back", Codec::Zlib).unwrap().files,
        2,
        "a .mcc file in use is part of its region"
    );
}
