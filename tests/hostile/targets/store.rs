//! Store records: one that decodes can be saved, read and edited, and comes back as the same NBT.
//!
//! An input is the inflated body of a terrain record.

use std::sync::LazyLock;

use chunkproof::block::BlockState;
use chunkproof::region::Payload;
use chunkproof::store::{BoundRegistry, IdTable, Record};
use chunkproof::{BlockPos, Codec, DataVersion, diff};

use super::{LIMITS, Shape, Target, chunk, hash};

pub const TARGET: Target = Target { name: "store", check, seeds: |_| seeds(), shape: Shape::Bytes };

/// Terrain, zlib, and a timestamp.
const HEAD: [u8; 6] = [1, 2, 0, 0, 0, 0];

static IDS: LazyLock<BoundRegistry> = LazyLock::new(|| {
    let named = ["minecraft:air", "minecraft:stone", "minecraft:water", "mod:ore", ""].map(String::from);
    IdTable::from_ids(named.into_iter().chain((1..256).map(|id| id.to_string()))).unwrap().bind_all()
});

fn lift(nbt: &[u8]) -> Option<Record> {
    Record::from_payload(&Payload { codec: Codec::None, timestamp: 0, data: nbt.to_vec() }, &IDS, LIMITS).ok()
}

fn saved_and_read(record: &Record) -> Record {
    Record::decode(&record.encode(LIMITS).unwrap(), LIMITS).unwrap()
}

fn nbt(record: Record) -> Option<Vec<u8>> {
    Some(record.into_payload(&IDS, LIMITS).ok()?.inflate(LIMITS).unwrap().to_vec())
}

/// For the chunk target: whatever a chunk holds, a store gives back the same.
pub fn check_lossless(chunk: &[u8]) {
    let Some(record) = lift(chunk) else { return };
    let differences = diff::chunks(chunk, &nbt(saved_and_read(&record)).unwrap()).unwrap();
    assert!(differences.is_empty(), "{differences}");
}

fn odd_state(version: DataVersion) -> BlockState {
    if version < DataVersion::FLATTENING { "35:14" } else { "mod:ore[grain=fine,level=3]" }.parse().unwrap()
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for chunk in chunk::seeds() {
        let Some(Record::Terrain(plain)) = lift(&chunk) else { panic!("a sound chunk was not taken apart") };
        let (mut edited, pos) = (plain.clone(), BlockPos::new(1, 2, 3));
        // A section that holds more than a store takes apart stays as it is.
        let _ = edited.set(pos, &odd_state(plain.version()), &IDS).and_then(|()| edited.set_tint(pos, 9));
        let encoded = [plain, edited].map(|terrain| Record::Terrain(terrain).encode(LIMITS).unwrap());
        seeds.extend(encoded.map(|bytes| Codec::Zlib.decompress(&bytes[HEAD.len()..], LIMITS).unwrap().to_vec()));
    }
    seeds
}

/// A zlib stream of one stored block, since compressing would take most of the time.
fn stored(body: &[u8]) -> Option<Vec<u8>> {
    let length = u16::try_from(body.len()).ok()?;
    let (a, b) = body.iter().fold((1u64, 0), |(a, b), &byte| (a + u64::from(byte), a + b + u64::from(byte)));
    let adler = [b, a].map(|sum| ((sum % 65_521) as u16).to_be_bytes());
    Some([&[0x78, 1, 1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), body, adler.as_flattened()].concat())
}

fn check(input: &[u8]) -> bool {
    drop(Record::decode(input, LIMITS));
    let record = stored(input).and_then(|body| Record::decode(&[&HEAD[..], &body].concat(), LIMITS).ok());
    let Some(Record::Terrain(mut terrain)) = record.clone() else { return false };
    assert_eq!(record.as_ref().map(saved_and_read).and_then(nbt), record.and_then(nbt));

    let at = |cell: usize| BlockPos::new(cell as i32 % 16, cell as i32 / 256, cell as i32 / 16 % 16);
    let (pos, beside) = (at(hash(input) % 8192), at((hash(input) % 8192) ^ 1));
    let (state, before) = (odd_state(terrain.version()), terrain.state(beside, &IDS).ok());
    if terrain.set(pos, &state, &IDS).is_ok() {
        terrain.purge_orphans(&IDS).and_then(|()| terrain.drop_tints()).unwrap();
        let Record::Terrain(terrain) = saved_and_read(&Record::Terrain(terrain)) else { panic!("it changed kind") };
        assert_eq!([pos, beside].map(|pos| terrain.state(pos, &IDS).ok()), [Some(state), before]);
        assert!(!terrain.has_tints() && !terrain.has_orphans(&IDS));
    }
    true
}
