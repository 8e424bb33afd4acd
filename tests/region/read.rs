use chunkproof::region::{self, Files, Payload, Region};
use chunkproof::{ChunkPos, Codec, ErrorKind, Limits, RegionPos};
use proptest::prelude::*;

use crate::plain::Plain;
use crate::{chunk_at, support};

fn open(file: Plain) -> Region {
    Region::from_files(RegionPos::new(0, 0), Files::from([("r.0.0.mca".into(), file.0)]), &Limits::DEFAULT).unwrap()
}

fn data(region: &Region, x: i32) -> Vec<u8> {
    region.read(ChunkPos::new(x, 0)).unwrap().unwrap().data
}

#[test]
fn slots_at_negative_coordinates_count_from_the_lower_corner() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("r.-1.-2.mca");
    Plain::new().chunk(0, 3, b"first").chunk(1023, 2, b"last").write(&path);
    let region = Region::open(&path, &Limits::DEFAULT).unwrap();
    assert_eq!(region.chunks().collect::<Vec<_>>(), [ChunkPos::new(-32, -64), ChunkPos::new(-1, -33)]);
    let last = Payload { codec: Codec::Zlib, timestamp: 2023, data: b"last".into() };
    assert_eq!(region.read(ChunkPos::new(-1, -33)).unwrap(), Some(last));
    assert_eq!(region.read(ChunkPos::new(0, 0)).unwrap(), None, "the same slot of another region");
}

#[test]
fn one_damaged_chunk_names_its_place_and_hides_no_other() {
    let sound = || Plain::new().chunk(0, 3, b"sound").chunk(1, 3, b"other");
    for (file, words) in [
        (sound().entry(1, 1, 1), "sector 1, which is in the header"),
        (sound().entry(1, 3, 0), "with a count of 0"),
        (sound().entry(1, 4, 1), "past the end of the file"),
        (sound().word(3 * 4096, 0), "sector 3: a length of 0"),
        (sound().word(3 * 4096, u32::MAX), "a length of -1"),
        (sound().word(3 * 4096, 4093), "a length of 4093, but only 4092 bytes are there"),
        (Plain(sound().0[..3 * 4096 + 4].into()), "where the file is cut short"),
        (Plain::new().chunk(0, 3, b"sound").chunk(1, 9, b"x"), "unknown codec 9"),
        (Plain::new().chunk(0, 3, b"sound").chunk(1, 127, b"x"), "a custom codec"),
        (Plain::new().chunk(0, 3, b"sound").chunk(1, 130, b""), "c.1.0.mcc, which is missing"),
    ] {
        let region = open(file);
        let error = region.read(ChunkPos::new(1, 0)).unwrap_err().to_string();
        assert!(error.starts_with("r.0.0.mca: chunk (1, 0): ") && error.contains(words), "{error}");
        assert_eq!(data(&region, 0), b"sound");
    }
}

#[test]
fn a_short_last_sector_is_read() {
    assert_eq!(data(&open(Plain(Plain::new().chunk(0, 3, b"short").0[..8192 + 10].into())), 0), b"short");
}

#[test]
fn an_empty_file_has_no_chunks_and_half_a_header_is_refused() {
    assert_eq!(open(Plain(Vec::new())).chunks().count(), 0);
    let files = Files::from([("r.0.0.mca".into(), vec![0; 4096])]);
    let error = Region::from_files(RegionPos::new(0, 0), files, &Limits::DEFAULT).unwrap_err();
    assert_eq!(error.to_string(), "r.0.0.mca: the header is cut short: 4096 of 8192 bytes");
}

#[test]
fn of_two_slots_on_one_record_only_its_owner_gets_it() {
    let region = open(Plain::new().chunk(0, 3, &chunk_at(0, 0)).entry(1, 2, 1));
    assert_eq!(data(&region, 0), chunk_at(0, 0));
    let error = region.read(ChunkPos::new(1, 0)).unwrap_err().to_string();
    assert_eq!(error, "r.0.0.mca: chunk (1, 0): overlaps chunk (0, 0): it holds chunk (0, 0)");
    assert_eq!(region.read_unchecked(ChunkPos::new(1, 0)).unwrap().unwrap().data, chunk_at(0, 0));
}

#[test]
fn every_chunk_under_a_long_claim_overlaps() {
    let region =
        open(Plain::new().chunk(0, 3, b"a").chunk(1, 3, b"b").chunk(2, 3, b"c").chunk(3, 3, b"d").entry(0, 2, 3));
    let overlaps: Vec<_> = region.chunks().map(|pos| region.overlap(pos).map(|other| other.x)).collect();
    assert_eq!(overlaps, [Some(1), Some(0), Some(0), None]);
}

#[test]
fn a_renamed_file_is_placed_by_its_chunks() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["backup.mca", "r.0.0 (1).mca", "région"] {
        Plain::new().chunk(33, 3, &chunk_at(-63, 97)).write(folder.path().join(name));
        assert_eq!(Region::open(folder.path().join(name), &Limits::DEFAULT).unwrap().pos(), RegionPos::new(-2, 3));
    }
    Plain::new().write(folder.path().join("r.4.-5.mca.bak"));
    assert_eq!(
        Region::open(folder.path().join("r.4.-5.mca.bak"), &Limits::DEFAULT).unwrap().pos(),
        RegionPos::new(4, -5)
    );
}

#[test]
fn only_the_games_own_spelling_names_a_region() {
    assert_eq!(region::parse_file_name("r.-1.20.mca"), Some(RegionPos::new(-1, 20)));
    for name in
        ["r.0.0.mca.bak", "r.0.0 (1).mca", "r.00.0.mca", "r.+1.0.mca", "._r.0.0.mca", "r.2000000000.0.mca", "r.0.0.mcr"]
    {
        assert_eq!(region::parse_file_name(name), None, "{name}");
    }
}

#[test]
fn an_external_chunk_past_the_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    Plain::new().chunk(0, 131, b"").write(folder.path().join("r.0.0.mca"));
    std::fs::write(folder.path().join("c.0.0.mcc"), [0; 101]).unwrap();
    let region = Region::open(folder.path().join("r.0.0.mca"), &Limits { bytes: 100, ..Limits::DEFAULT }).unwrap();
    assert_eq!(region.read(ChunkPos::new(0, 0)).unwrap_err().kind(), ErrorKind::Limit);
}

proptest! {
    #![proptest_config(support::seeded(300))]

    #[test]
    fn any_entry_leaves_a_chunk_its_own_data_or_an_error(sector in 0u32..8, count: u8, cut in 8192usize..20_480) {
        let mut file = (0..3).fold(Plain::new(), |file, x| file.chunk(x, 3, &chunk_at(x as i32, 0))).entry(3, sector, count);
        file.0.truncate(cut);
        let region = open(file);
        for pos in region.chunks() {
            match region.read(pos) {
                Ok(payload) => prop_assert_eq!(payload.unwrap().data, chunk_at(pos.x, 0)),
                Err(_) => prop_assert!(pos.x == 3 || cut < (pos.x as usize + 2) * 4096 + 31),
            }
        }
    }
}
