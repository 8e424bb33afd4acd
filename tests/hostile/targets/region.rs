//! Region files: each chunk reads as a plain reader has it, no sector is handed out twice, and a rewrite is the same.
//!
//! A file is mostly padding, so an input leaves that out. It is a header entry for each of [`SLOTS`], two bytes for how
//! much to cut from the file's end, and then the first [`PIECE`] bytes of each sector.

use chunkproof::nbt::compound;
use chunkproof::region::{self, Files, Payload, Region, SECTOR};
use chunkproof::{Codec, RegionPos};

use super::{LIMITS, Shape, Target};

pub const TARGET: Target = Target { name: "region", check, seeds: |_| seeds(), shape: Shape::Bytes };

pub const POS: RegionPos = RegionPos::new(-1, 2);
const SLOTS: [usize; 6] = [0, 1, 31, 32, 500, 1023];
const HEAD: usize = SLOTS.len() * 4 + 2;
const PIECE: usize = 128;

fn nbt(slot: usize) -> Vec<u8> {
    compound! { "xPos": POS.chunk(slot).x, "zPos": POS.chunk(slot).z, "DataVersion": 5023, "Status": "full" }
        .to_bytes()
        .unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |turn: usize| {
        let mut seed = vec![0; HEAD];
        for (index, slot) in SLOTS.into_iter().enumerate().take(turn % SLOTS.len() + 1) {
            seed[index * 4..][..4].copy_from_slice(&[0, 0, index as u8 + 2, 1]);
            let codec = Codec::ALL[(index + turn) % 4];
            let (id, data) =
                if turn % 5 == index { (130, Vec::new()) } else { (codec.id(), codec.compress(&nbt(slot))) };
            seed.extend((data.len() as u32 + 1).to_be_bytes().into_iter().chain([id]).chain(data));
            seed.resize(HEAD + (index + 1) * PIECE, 0);
        }
        seed
    };
    (0..24).map(seed).collect()
}

/// The region's file, and a `.mcc` file for the first two slots.
pub fn expand(input: &[u8]) -> Option<Files> {
    let (head, pieces) = input.split_first_chunk::<HEAD>()?;
    let mut file = vec![0; 2 * SECTOR];
    for (slot, entry) in SLOTS.iter().zip(head.chunks(4)) {
        file[slot * 4..][..4].copy_from_slice(entry);
        file[SECTOR + slot * 4] = *slot as u8;
    }
    for piece in pieces.chunks(PIECE).take(16) {
        file.extend_from_slice(piece);
        file.resize(file.len().next_multiple_of(SECTOR), 0);
    }
    file.truncate(file.len().saturating_sub(u16::from_be_bytes([head[HEAD - 2], head[HEAD - 1]]).into()));
    static EXTERNAL: std::sync::LazyLock<[(String, Vec<u8>); 2]> = std::sync::LazyLock::new(|| {
        [0, 1].map(|slot| (region::external_name(POS.chunk(slot)), Codec::Zlib.compress(&nbt(slot))))
    });
    Some(EXTERNAL.iter().cloned().chain([(region::file_name(POS), file)]).collect())
}

fn check(input: &[u8]) -> bool {
    let Some(files) = expand(input) else { return false };
    let size = files[&region::file_name(POS)].len();
    let Ok(region) = Region::from_files(POS, files.clone(), LIMITS) else {
        assert!((1..2 * SECTOR).contains(&size));
        return false;
    };
    let mut read = Vec::new();
    for pos in SLOTS.map(|slot| POS.chunk(slot)) {
        let expected = plain(&files, pos.slot());
        assert_eq!(region.read_unchecked(pos).ok().flatten(), expected);
        let shares = |other| {
            let [a, b] = [pos, other].map(|pos| region.location(pos).map_or(0..0, |at| at.sectors()));
            other != pos && a.start.max(b.start) < a.end.min(b.end)
        };
        assert!(region.overlap(pos).is_none_or(shares));
        match region.read(pos) {
            Ok(Some(payload)) => {
                assert_eq!((Some(&payload), region.codec(pos)), (expected.as_ref(), Some(payload.codec)));
                read.push((pos, payload));
            }
            Ok(None) => assert_eq!(region.location(pos), None),
            Err(error) => {
                assert!(expected.is_none() || region.overlap(pos).is_some());
                assert!(error.to_string().starts_with(&region.place(pos)), "{error}");
            }
        }
    }
    let inline = read.iter().filter(|chunk| !region.is_external(chunk.0));
    let starts: Vec<_> = inline.map(|chunk| region.location(chunk.0).unwrap().sector).collect();
    assert!((0..starts.len()).all(|at| !starts[..at].contains(&starts[at])), "one record was read as two chunks");

    let rewritten = region::to_files(POS, read.iter().cloned().map(Ok)).unwrap();
    assert!(read.iter().all(|(pos, payload)| plain(&rewritten, pos.slot()).as_ref() == Some(payload)));
    !read.is_empty()
}

fn plain(files: &Files, slot: usize) -> Option<Payload> {
    let file = &files[&region::file_name(POS)];
    let int = |at: usize| Some(i32::from_be_bytes(*file.get(at..)?.first_chunk()?));
    let entry = int(slot * 4)? as u32 as usize;
    let (start, room) = ((entry >> 8) * SECTOR, (entry & 255) * SECTOR);
    let (length, id) = (int(start)?, *file.get(start + 4)?);
    let data = match usize::try_from(length) {
        _ if start < 2 * SECTOR || room == 0 || length == 0 => return None,
        _ if id >= 128 => files.get(&region::external_name(POS.chunk(slot)))?,
        Ok(length) if length + 4 <= room => file.get(start + 5..start + 4 + length)?,
        _ => return None,
    };
    Some(Payload { codec: Codec::from_id(id & 127)?, timestamp: int(SECTOR + slot * 4)?, data: data.to_vec() })
}
