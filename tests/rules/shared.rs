use std::path::PathBuf;

use chunkproof::nbt::snbt::{Encoding, FileOptions, NbtFile};
use chunkproof::nbt::{Compound, Document, Value};
use chunkproof::region::Region;
use chunkproof::tick::TickList;
use chunkproof::{BlockPos, Codec, Limits};

use crate::support::{files, shared};

fn corpus(extensions: &[&str]) -> Vec<PathBuf> {
    let wanted =
        |path: &PathBuf| extensions.iter().any(|extension| path.extension().is_some_and(|it| it == *extension));
    files(&shared("corpus")).into_iter().filter(wanted).collect()
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_nbt_file_survives_text_and_back() {
    // One file has an escape, `\0`, that the game refuses.
    let paths = corpus(&["dat", "nbt", "schem", "chunk", "mcc", "snbt"]);
    assert!(paths.len() > 250);
    for path in paths.iter().filter(|path| !path.ends_with("ridiculous.snbt")) {
        let options = FileOptions { nameless: path.ends_with("unnamed.nbt"), ..FileOptions::default() };
        let convert = |file: &NbtFile, to| NbtFile::from_bytes(&file.to_bytes(to).unwrap(), &options).unwrap();
        let original = NbtFile::open(path, &options).unwrap();
        let back = convert(&convert(&original, Encoding::Snbt), Encoding::Binary(Codec::None));
        assert!(original.value().unwrap() == back.value().unwrap(), "{}", path.display());
    }
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_saved_tick_inside_its_chunk_is_written_back() {
    let (mut inside, mut outside) = (0, 0);
    for path in corpus(&["mca"]) {
        let region = Region::open(&path, &Limits::DEFAULT).unwrap();
        for pos in region.chunks() {
            let bytes = region.read(pos).unwrap().unwrap().inflate(&Limits::DEFAULT).unwrap().into_vec();
            let document = Document::named(bytes, &Limits::DEFAULT).unwrap();
            let root = document.compound().unwrap();
            for (list, key) in [(TickList::Blocks, "block_ticks"), (TickList::Fluids, "fluid_ticks")] {
                let Some(stored) = root.list(key) else { continue };
                let is_inside = |entry: &Value| {
                    let [x, z] = ["x", "z"].map(|axis| entry.as_compound().unwrap().int(axis).unwrap());
                    BlockPos::new(x, 0, z).chunk() == pos
                };
                let expected: Vec<_> = stored.iter().map(|entry| entry.to_value()).filter(is_inside).collect();
                let mut written = Compound::new();
                list.write(&mut written, &list.read(root, pos, |id| Some(id.to_owned())).unwrap(), |id| {
                    id.as_str().into()
                });
                assert_eq!(written.list(key).unwrap(), expected, "{}: chunk {pos}", path.display());
                (inside, outside) = (inside + expected.len(), outside + stored.len() - expected.len());
            }
        }
    }
    println!("{inside} ticks inside their chunks");
    assert!(inside > 0);
    assert_eq!(outside, 669);
}
