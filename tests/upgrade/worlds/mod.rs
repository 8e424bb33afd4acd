//! Upgrading whole folders. A world is spelt as one compound: by path, the root of each NBT file, a list of the
//! chunks of each region, and the text of anything else.

mod command;
mod in_place;
mod shared;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chunkproof::anvil::Anvil;
use chunkproof::migrate::{self, Options};
use chunkproof::nbt::{Compound, Value};
use chunkproof::{Codec, DataVersion, Limits, Result};

use crate::plain::{self, Plain};
use crate::support;

const LIMITS: &Limits = &Limits::DEFAULT;

pub fn open(path: &Path) -> Anvil {
    Anvil::open(path, LIMITS).unwrap()
}

pub fn write(folder: &Path, world: &Value) {
    let nbt = |root: &Value, codec: Codec| codec.compress(&root.as_compound().unwrap().to_bytes().unwrap());
    for (path, file) in world.as_compound().unwrap() {
        let bytes = match file {
            Value::String(text) => text.to_string().into_bytes(),
            Value::List(chunks) => {
                let add = |region: Plain, (slot, chunk)| region.chunk(slot, 2, &nbt(chunk, Codec::Zlib));
                chunks.iter().enumerate().fold(Plain::new(), add).0
            }
            root => nbt(root, Codec::Gzip),
        };
        let path = folder.join(path.to_string());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

/// Every file's bytes, but for the locks.
pub fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = support::files(folder).into_iter().filter(|file| !file.ends_with("session.lock"));
    files.map(|file| (file.strip_prefix(folder).unwrap().to_owned(), fs::read(&file).unwrap())).collect()
}

/// Stamps of `version` are left out, and so is a level's `Version`, if it names that one.
pub fn read(folder: &Path, version: DataVersion) -> Value {
    let nbt = |stored: &[u8]| {
        let mut root =
            Compound::from_bytes(&Codec::detect(stored).decompress(stored, LIMITS).unwrap(), LIMITS).unwrap();
        let stamped = if root.contains("Data") { root.compound_mut("Data").unwrap() } else { &mut root };
        stamped.retain(|key, value| match key.as_str() {
            Some("DataVersion") => *value != Value::Int(version.0),
            Some("Version") => value.as_compound().and_then(|label| label.int("Id")) != Some(version.0),
            _ => true,
        });
        Value::Compound(root)
    };
    let file = |(path, bytes): (PathBuf, Vec<u8>)| {
        let value = if path.extension().is_some_and(|end| end == "mca") {
            Value::list(plain::read(folder.join(&path)).values().map(|chunk| nbt(&chunk.data)))
        } else if Codec::detect(&bytes) == Codec::Gzip {
            nbt(&bytes)
        } else {
            String::from_utf8(bytes).unwrap().into()
        };
        (path.to_string_lossy().replace('\\', "/"), value)
    };
    snapshot(folder).into_iter().map(file).collect::<Compound>().into()
}

/// Upgrades a world to a new place and in place, which must come to the same.
pub fn upgrade(world: &Value, target: DataVersion) -> Result<Value> {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (folder.path().join("old"), folder.path().join("new"));
    write(&old, world);
    let (before, options) = (snapshot(&old), Options { target, ..Options::default() });
    let copied = migrate::upgrade(Arc::new(open(&old)), &new, &options, &|| ());
    assert!(snapshot(&old) == before, "the source was changed");
    assert_eq!(migrate::upgrade_in_place(open(&old), &options, &|| ()).is_ok(), copied.is_ok());
    if let Err(error) = copied {
        assert!(snapshot(&old) == before && !new.exists(), "a failure left something behind");
        return Err(error);
    }
    assert_eq!(read(&old, target), read(&new, target));
    Ok(read(&new, target))
}
