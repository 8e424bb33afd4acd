//! Recording references, and using the recordings.

use std::fs;
use std::io::{Read, Write};

use chunkproof::harness::{Evidence, Options, Own, Plan, Recorder, Recordings, run};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use tempfile::tempdir;

use crate::fakes::{EMOJI, SMALL, fake};
use crate::stranger::{Bug, stranger};
use crate::support::{chunkproof, files, repo};

#[test]
fn a_recording_has_the_same_bytes_each_time_and_stands_for_its_reference() {
    let (reference, suites) = (stranger(Bug::None), ["nbt".to_owned()]);
    let plan = Plan { cases: Some(20), ..Plan::default() };
    let [first, second] = [(); 2].map(|()| {
        let folder = tempdir().unwrap();
        let recorder = Recorder { references: &[&reference], suites: &suites, plan: &plan, folder: folder.path() };
        (fs::read(&recorder.record().unwrap()[0].file).unwrap(), folder)
    });
    assert!(first.0 == second.0);

    let recordings = Recordings::open(first.1.path()).unwrap();
    let options = Options { suites: suites.into(), all_tiers: true, ..Options::default() };
    let as_reference = run(&reference, &Options { references: vec![&recordings], ..options.clone() }).unwrap();
    let as_candidate = run(&recordings, &Options { references: vec![&reference], plan, ..options }).unwrap();
    as_reference.assert_passed();
    assert_eq!(as_reference.report.suites, as_candidate.report.suites);
}

#[test]
fn our_library_stands_in_for_a_new_seed_as_self_evidence() {
    let recordings = Recordings::open(&repo(SMALL)).unwrap();
    let plan = Plan { seed: Some(99), cases: Some(10), ..Plan::default() };
    let run =
        run(&Own, &Options { references: vec![&recordings], suites: vec!["nbt".into()], plan, ..Options::default() })
            .unwrap();
    assert_eq!(run.report.suites[0].evidence, [(Evidence::Own, 10), (Evidence::Model, 12)].into());
}

#[test]
fn checking_finds_changed_answers_and_missing_cases() {
    let folder = tempdir().unwrap();
    let record = |fake: &str, more: &[&str]| {
        chunkproof(
            folder.path(),
            ["record", "--suite", "nbt", "--cases", "0", "--out", ".", "--reference", fake].iter().chain(more),
        )
    };
    record(&fake(&["echo"]), &[]).exits(0);
    record(&fake(&["echo"]), &["--check"]).exits(0);
    let changed = record(&fake(&["reject", EMOJI]), &["--check"]).exits(1);
    assert!(changed.stdout.contains("string/emoji: is answered otherwise"), "{}", changed.stdout);
    record(&fake(&["crash", EMOJI]), &[]).fails_with("string/emoji: the reference ended");

    fs::copy(repo(SMALL), folder.path().join("nbt.jsonl.gz")).unwrap();
    assert!(record(&fake(&["echo"]), &["--check"]).exits(1).stdout.contains("is not in the recording"));
}

#[test]
fn a_recording_that_is_edited_cut_or_from_the_future_is_refused() {
    let (folder, whole, mut text) = (tempdir().unwrap(), fs::read(repo(SMALL)).unwrap(), String::new());
    GzDecoder::new(&whole[..]).read_to_string(&mut text).unwrap();
    let edited = |from, to| {
        let mut file = GzEncoder::new(Vec::new(), Compression::fast());
        file.write_all(text.replace(from, to).as_bytes()).unwrap();
        file.finish().unwrap()
    };
    let damaged = [
        (edited("emoji", "smile"), "sha256 does not match"),
        (edited("\"format\":1", "\"format\":2"), "a recording of format 2"),
        (whole[..whole.len() - 20].to_vec(), "x.jsonl.gz"),
        (Vec::new(), "not a recording"),
    ];
    for (bytes, words) in damaged {
        fs::write(folder.path().join("x.jsonl.gz"), bytes).unwrap();
        chunkproof(folder.path(), ["run", "--reference", "x.jsonl.gz"]).fails_with(words);
    }
}

#[test]
fn the_fixtures_take_under_5_mb() {
    assert!(files(&repo("fixtures")).iter().map(|file| file.metadata().unwrap().len()).sum::<u64>() < 5_000_000);
}
