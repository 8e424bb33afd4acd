//! Real worlds from before 1.18.

mod corpus;
mod other_port;
mod second_upgrader;

use std::path::Path;

use chunkproof::nbt::Compound;
use chunkproof::region::Region;
use chunkproof::{ChunkPos, Limits};

fn chunks(path: &Path) -> Vec<(ChunkPos, Compound)> {
    let limits = Limits::default();
    let region = Region::open(path, &limits).unwrap();
    let read = |pos| Compound::from_bytes(&region.read(pos).unwrap().unwrap().inflate(&limits).unwrap(), &limits);
    region.chunks().map(|pos| (pos, read(pos).unwrap())).collect()
}
