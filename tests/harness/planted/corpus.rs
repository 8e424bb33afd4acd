//! The `corpus` suite, on small worlds made here.

use std::fs;
use std::path::Path;

use chunkproof::harness::ops::compression::Compress;
use chunkproof::harness::ops::nbt::Roundtrip;
use chunkproof::harness::ops::region::Read;
use chunkproof::harness::ops::{Operation, Written};
use chunkproof::harness::{Evidence, Implementation, Options, Own, Plan, Run, run};
use chunkproof::nbt::compound;
use chunkproof::region::{self, Payload};
use chunkproof::{ChunkPos, Codec, Result};
use tempfile::TempDir;

use super::Fault;
use crate::support::{self, hex};

/// Two chunks and three NBT files, among files that are neither.
fn world() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let chunks = [(-1, Codec::Zlib), (-2, Codec::Lz4)].map(|(x, codec)| {
        let nbt = compound! { "xPos": x, "zPos": 0, "sign": "secret words" }.to_bytes()?;
        Ok((ChunkPos::new(x, 0), Payload::encode(&nbt, codec, 7)))
    });
    let region = region::to_files(ChunkPos::new(-1, 0).region(), chunks).unwrap().remove("r.-1.0.mca").unwrap();
    // -0.0, which a round trip is right to respell.
    let level = Codec::Gzip.compress(&hex("0a 0000 05 0001 61 80000000 00"));
    for (name, bytes) in [
        ("wörld one/region/r.-1.0.mca", &region[..]),
        ("wörld one/region/r.0.0.mca", b""),
        ("wörld one/region/._r.-1.0.mca", b"\0\x05\x16\x07"),
        ("wörld one/level.dat", &level),
        ("wörld one/level.dat_old", &level),
        ("wörld one/uid.dat", &[7; 16]),
        ("packet.nbt", &hex("0a 01 0001 61 05 00")),
        ("notes.txt", b"\nnot NBT"),
        ("logs/latest.log.gz", &Codec::Gzip.compress(b"[Server] Done")),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn check(candidate: &dyn Implementation, world: &Path, references: &[&dyn Implementation]) -> Result<Run> {
    let plan = Plan { worlds: vec![world.into()], ..Plan::default() };
    run(
        candidate,
        &Options { suites: vec!["corpus".into()], plan, references: references.into(), ..Options::default() },
    )
}

fn report(run: &Run) -> String {
    serde_json::to_string(&run.report).unwrap()
}

#[test]
fn with_no_reference_each_codec_is_round_tripped_and_the_report_says_so() {
    let run = check(&Own, world().path(), &[]).unwrap();
    run.assert_passed();
    let suite = &run.report.suites[0];
    // Each of five is read, saved as NBT, and compressed four ways.
    assert_eq!((suite.cases, suite.evidence[&Evidence::Own]), (30, 30));
    assert!(suite.note.as_ref().unwrap().contains("only the round trip"));
}

#[test]
fn the_hashes_do_not_depend_on_where_the_world_is() {
    let hashes = |_| serde_json::to_value(&check(&Own, world().path(), &[]).unwrap().report.suites).unwrap();
    assert_eq!(hashes(1), hashes(2));
}

#[test]
fn a_damaged_chunk_fails_by_name_and_hides_no_other() {
    let world = world();
    let path = world.path().join("wörld one/region/r.-1.0.mca");
    let mut bytes = fs::read(&path).unwrap();
    bytes[8192 + 20] ^= 0xff;
    fs::write(path, bytes).unwrap();
    fs::write(world.path().join("wörld one/level.dat"), b"\x1f\x8b\x08").unwrap();
    fs::write(world.path().join("r.5.5.mca"), [0; 100]).unwrap();

    let run = check(&Own, world.path(), &[]).unwrap();
    assert_eq!((run.report.suites[0].differed, run.report.suites[0].agreed), (3, 18));
    assert!(run.report.failures.iter().all(|group| group.fails && group.rule == "damaged-input"));
    assert!(!report(&run).contains(world.path().to_str().unwrap()));
}

#[test]
fn a_folder_with_nothing_to_check_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let message = |path: &Path| check(&Own, path, &[]).err().unwrap().to_string();
    assert!(message(folder.path()).contains("holds no region file and no NBT file"));
    assert!(message(&folder.path().join("missing")).contains("missing"));
}

fn loses_a_letter(request: Roundtrip) -> Result<Written> {
    let bytes = request.answer()?.bytes.0;
    Ok(bytes.iter().map(|&byte| if byte == b'w' { b'v' } else { byte }).collect::<Vec<_>>().into())
}

#[test]
fn planted_faults_are_caught_and_the_report_holds_no_content() {
    let faults = [
        Fault::new::<Roundtrip>("a letter changes", loses_a_letter),
        Fault::new::<Compress>("the last byte is dropped", |mut op| {
            op.bytes.0.pop();
            op.answer()
        }),
        Fault::new::<Read>("negative regions are read as positive", |op| {
            let mut listed = op.answer()?;
            listed.chunks.iter_mut().for_each(|chunk| chunk.x &= 31);
            Ok(listed)
        }),
    ];
    for fault in faults {
        let run = check(&fault, world().path(), &[]).unwrap();
        assert!(run.report.failures.iter().any(|group| group.fails), "{}", fault.hello());
        assert!(report(&run).contains("wörld one/") || report(&run).contains("packet.nbt"));
        assert!(!report(&run).contains("secret"));
    }
}

#[test]
fn a_live_reference_is_asked_in_place_of_the_round_trip() {
    let reference = Fault::new::<Roundtrip>("a letter changes", loses_a_letter);
    let run = check(&Own, world().path(), &[&reference]).unwrap();
    assert_eq!((run.report.suites[0].differed, run.report.suites[0].evidence[&Evidence::Peer]), (2, 5));
}

mod shared {
    use super::*;

    #[test]
    #[ignore = "needs CHUNKPROOF_SHARED"]
    fn real_nbt_files_and_lz4_chunks_survive_the_round_trip() {
        for world in ["corpus/nbt", "corpus/regions/1.21.9-lz4-pumpkin"] {
            check(&Own, &support::shared(world), &[]).unwrap().assert_passed();
        }
    }
}
