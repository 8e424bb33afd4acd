//! Faults that the `registry` suite must catch, and the game's report as its reference.

use std::fs;

use chunkproof::Codec;
use chunkproof::block::Registry;
use chunkproof::harness::ops::Operation;
use chunkproof::harness::ops::registry::{Ids, States};
use chunkproof::harness::{Evidence, Options, Own, run};
use serde_json::{Map, Value, json};

use super::{Fault, assert_caught};
use crate::support::{self, chunkproof};

fn bend_states(request: Ids, bend: fn(&str) -> String) -> Ids {
    Ids { states: request.states.iter().map(|state| bend(state)).collect() }
}

#[test]
fn planted_faults_are_caught() {
    let faults = [
        Fault::new::<States>("ids cut to 16 bits", |op| {
            States { ids: op.ids.iter().map(|id| id & 0xffff).collect() }.answer()
        }),
        Fault::new::<States>("ids held in a signed short", |op| {
            States { ids: op.ids.iter().map(|&id| if id > 32_767 { -1 } else { id }).collect() }.answer()
        }),
        Fault::new::<States>("two states swapped", |op| {
            States { ids: op.ids.iter().map(|&id| if id / 2 == 6257 { id ^ 1 } else { id }).collect() }.answer()
        }),
        Fault::new::<Ids>("a bare name is the first state", |op| {
            let first = |text: &str| Some(Registry::embedded().block_named(text)?.states().next()?.to_string());
            Ids { states: op.states.into_iter().map(|text| first(&text).unwrap_or(text)).collect() }.answer()
        }),
        Fault::new::<Ids>("unknown properties ignored", |op| {
            bend_states(op, |it| it.replace(",colour=red", "")).answer()
        }),
        Fault::new::<Ids>("values in any case", |op| bend_states(op, str::to_lowercase).answer()),
        Fault::new::<Ids>("the namespace ignored", |op| {
            bend_states(op, |it| it.replace("mod:", "minecraft:")).answer()
        }),
    ];
    assert_caught("registry", faults);
}

#[test]
fn every_state_is_checked_both_ways_and_against_the_hash_of_the_games_report() {
    let run = run(&Own, &Options { suites: vec!["registry".into()], ..Options::default() }).unwrap();
    run.assert_passed();
    assert!(run.report.suites[0].values > 3 * 35_723);
    assert_eq!(run.report.suites[0].evidence[&Evidence::Game], 2);
}

/// The first blocks of 26.3, in the form of the game's report.
fn small_report(granite: u32, stone: u32) -> Vec<u8> {
    let block = |(name, id)| (format!("minecraft:{name}"), json!({"states": [{"id": id, "default": true}]}));
    let blocks: Map<String, Value> =
        [("air", 0), ("granite", granite), ("stone", stone)].map(block).into_iter().collect();
    serde_json::to_vec(&blocks).unwrap()
}

#[test]
fn a_report_answers_from_its_own_rows() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("blocks.json.gz");
    fs::write(&file, Codec::Gzip.compress(&small_report(1, 2))).unwrap();
    let report = chunkproof::harness::open(file.to_str().unwrap(), None, Default::default()).unwrap();
    let answer = report.answer(&chunkproof::harness::Request::new(&States { ids: vec![1, 2, 3] }));
    assert_eq!(answer.ok(), Some(&json!({"states": ["minecraft:granite", "minecraft:stone", null]})));
}

#[test]
fn a_report_that_contradicts_itself_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("blocks.json"), small_report(1, 1)).unwrap();
    let ran = chunkproof(folder.path(), ["run", "--suite", "registry", "--reference", "blocks.json"]);
    ran.fails_with("blocks.json: block \"minecraft:stone\": state id 1 is used twice");
}

mod shared {
    use super::*;

    fn against(report: &std::path::Path) -> support::Ran {
        let folder = tempfile::tempdir().unwrap();
        chunkproof(folder.path(), ["run", "--json", "--suite", "registry", "--reference", report.to_str().unwrap()])
    }

    #[test]
    #[ignore = "needs CHUNKPROOF_SHARED"]
    fn the_games_report_agrees_gzipped_or_not() {
        let (folder, gzipped) =
            (tempfile::tempdir().unwrap(), support::shared("game-data/blocks-26.3-snapshot-9.json.gz"));
        let plain = folder.path().join("blocks.json");
        fs::write(&plain, chunkproof::compression::read_file(&gzipped, &Default::default()).unwrap().1).unwrap();
        let [first, second] = [&gzipped, &plain].map(|report| against(report).exits(0).json());
        assert_eq!(first["sha256"], second["sha256"]);
        assert_eq!(first["suites"][0]["evidence"], json!({"game": first["suites"][0]["cases"]}));
    }

    #[test]
    #[ignore = "needs CHUNKPROOF_SHARED"]
    fn the_report_of_another_version_differs() {
        against(&support::shared("game-data/blocks-26.2.json.gz")).exits(1);
    }
}
