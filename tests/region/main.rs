//! Region files, and publishing files safely.

mod durable;
#[path = "../support/plain_region.rs"]
mod plain;
mod read;
#[path = "../support/mod.rs"]
mod support;
mod write;

use chunkproof::nbt::compound;

/// The NBT of a chunk that says where it is.
fn chunk_at(x: i32, z: i32) -> Vec<u8> {
    compound! { "xPos": x, "zPos": z }.to_bytes().unwrap()
}

/// The names in a folder, sorted.
fn names(folder: &std::path::Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
