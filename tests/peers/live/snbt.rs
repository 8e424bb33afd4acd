//! Two other parsers and printers as references for ours, on the grammar that all three share.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{chunkproof, repo};

/// How each case that `adapter` answers otherwise than our library fails, with a hash of the answer.
fn differences(adapter: &[&str]) -> BTreeMap<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let candidate = shlex::try_join(adapter.iter().copied()).unwrap();
    let reference = shlex::try_join([env!("CARGO_BIN_EXE_chunkproof"), "adapter"]).unwrap();
    let flags = "run --json --suite snbt --data-version 3955 --tier all --shrink-steps 0 --known known --update-known";
    let arguments = flags.split(' ').chain(["--candidate", &candidate, "--reference", &reference]);
    let report = chunkproof(folder.path(), arguments).exits(0).json();
    assert!(report["suites"][0]["agreed"].as_u64().unwrap() > 1000, "{}", report["suites"]);

    let known: Value = serde_json::from_slice(&std::fs::read(folder.path().join("known")).unwrap()).unwrap();
    let cases = known["differences"].as_array().unwrap().iter().flat_map(|group| group["cases"].as_object().unwrap());
    cases.map(|(case, how)| (case.clone(), how.as_str().unwrap().to_owned())).collect()
}

#[test]
#[ignore = "needs tools/scoreboard/install"]
fn deepslate_and_fastsnbt_outvote_us_only_on_nesting_past_the_limit() {
    let home = std::env::var_os("CHUNKPROOF_PEERS").map_or_else(|| repo("target/peers"), PathBuf::from);
    let deepslate = differences(&["node", repo("oracle/node/adapter.js").to_str().unwrap(), "deepslate"]);
    let fastsnbt = differences(&[home.join("build/debug/peer-adapters").to_str().unwrap(), "fastsnbt"]);

    // Another spelling of the same value is no vote against it.
    let is_vote = |(case, how): &(&String, &String)| fastsnbt.get(*case) == Some(*how) && !how.contains("spelling");
    let outvoted: Vec<_> = deepslate.iter().filter(is_vote).map(|(case, _)| case).collect();
    assert_eq!(outvoted, ["snbt/shared/parse/nesting/513-compounds", "snbt/shared/parse/nesting/513-lists"]);
}
