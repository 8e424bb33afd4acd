//! The files that a run writes, their hash, and `report verify`, `merge` and `compare`.

use std::fs;
use std::path::Path;
use std::process::Command;

use chunkproof::harness::{Options, Plan, Run, run, schemas};
use chunkproof::verdict::{OutDir, Shard, Verdict};
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::tempdir;

use crate::fakes::{EMOJI, PROTO, fake, read_json, small_run, small_run_args};
use crate::stranger::{Bug, stranger};
use crate::support::{chunkproof, files, hex, repo};

#[test]
fn threads_and_shards_change_no_hash_even_with_failures() {
    let (candidate, folder) = (stranger(Bug::ReplacesLoneSurrogates), tempdir().unwrap());
    let part = |jobs, shard| {
        let plan = Plan { cases: Some(200), ..Plan::default() };
        run(&candidate, &Options { suites: vec!["nbt".into()], plan, jobs: Some(jobs), shard, ..Options::default() })
            .unwrap()
    };
    let shards = [3, 1, 4, 2].map(|index| {
        part(2, Some(Shard::new(index, 4).unwrap())).publish(OutDir::clear(folder.path()).unwrap()).unwrap();
        Run::read(folder.path()).unwrap()
    });
    assert!(shards.iter().all(|shard| shard.report.suites[0].cases > 200));
    let (whole, merged) = (part(1, None), Run::merge(shards.into()).unwrap());
    assert!(whole.report.verdict() == Verdict::Fail && whole.failures == merged.failures);
    for other in [merged, part(3, None)] {
        assert_eq!(whole.report.seal().sha256(), other.report.seal().sha256());
    }
}

#[test]
fn merging_needs_each_shard_of_one_run_once() {
    let folder = tempdir().unwrap();
    let shard = |out: &str, more: &[&str]| {
        small_run(folder.path(), &["echo"], &[&["--json", "--out", out], more].concat()).exits(0).json()
    };
    assert_eq!(shard("1", &["--shard", "1/2"])["verdict"], "partial");
    shard("2", &["--shard", "2/2"]);
    shard("of-3", &["--shard", "2/3"]);
    shard("tier", &["--shard", "2/2", "--tier", "all"]);
    let whole = shard("whole", &[]);

    let merge = |shards: &[&str]| {
        chunkproof(folder.path(), ["report", "merge", "--json", "--out", "merged"].iter().chain(shards))
    };
    let merged = merge(&["2", "1"]).exits(0).json();
    assert_eq!((&merged["verdict"], &merged["sha256"]), (&json!("pass"), &whole["sha256"]));
    merge(&["merged", "1"]).fails_with("one of the reports to read");
    merge(&["1"]).fails_with("shard 2/2 is missing");
    assert!(!folder.path().join("merged/report.json").exists());
    merge(&["1", "2", "2"]).fails_with("shard 2/2 is repeated");
    merge(&["1", "of-3"]).fails_with("different splits");
    merge(&["1", "tier"]).fails_with("differ in --tier");
    merge(&["1", "whole"]).fails_with("not a shard");
    edit(&folder.path().join("2/report.json"), |report| report["suites"][0]["cases"] = 99.into());
    merge(&["1", "2"]).fails_with("was changed");
}

fn edit(file: &Path, change: impl FnOnce(&mut serde_json::Value)) {
    let mut json = read_json(file);
    change(&mut json);
    fs::write(file, json.to_string()).unwrap();
}

#[test]
fn verifying_catches_a_changed_figure_or_verdict_but_not_a_changed_time() {
    let folder = tempdir().unwrap();
    for (field, value, code) in
        [("/times/seconds", json!(9), 0), ("/suites/0/agreed", json!(12), 1), ("/verdict", json!("pass"), 1)]
    {
        small_run(folder.path(), &["reject", EMOJI], &[]).exits(1);
        edit(&folder.path().join("out/report.json"), |report| *report.pointer_mut(field).unwrap() = value);
        chunkproof(folder.path(), ["report", "verify", "out/report.json"]).exits(code);
    }
    edit(&folder.path().join("out/report.json"), |report| report["format"] = 2.into());
    chunkproof(folder.path(), ["report", "verify", "out"]).fails_with("a report of format 2");
}

#[test]
fn the_hash_is_sha256_of_the_sorted_compact_json_without_times_and_host() {
    let mut report = small_run(tempdir().unwrap().path(), &["reject", EMOJI], &["--json"]).json();
    let [stated, ..] = ["sha256", "times", "host"].map(|field| report.as_object_mut().unwrap().remove(field).unwrap());
    report.sort_all_objects();
    assert_eq!(Sha256::digest(report.to_string()).to_vec(), hex(stated.as_str().unwrap()));
    assert!(!report.to_string().contains(EMOJI));
}

#[test]
fn a_report_of_format_1_still_verifies_and_opens() {
    let stored = repo("tests/harness/stored/1/report");
    chunkproof(&stored, ["report", "verify", "."]).exits(0);
    assert_eq!(Run::read(&stored).unwrap().failures[0].group.case, "string/emoji");
}

#[test]
fn comparing_lists_what_improved_and_what_regressed() {
    let folder = tempdir().unwrap();
    for (out, fake) in
        [("emoji", ["reject", EMOJI]), ("proto", ["reject", PROTO]), ("sound", ["echo", ""]), ("gone", ["no-ops", ""])]
    {
        small_run(folder.path(), &fake, &["--out", out]);
    }
    let compare =
        |old, new, code| chunkproof(folder.path(), ["report", "compare", "--json", old, new]).exits(code).json();
    let traded = compare("emoji", "proto", 1);
    assert_eq!(
        traded["improved"],
        json!(["nbt: nbt.roundtrip: accept-valid: a character past U+FFFF (required): 0 cases, was 1"])
    );
    assert_eq!(
        traded["regressed"],
        json!(["nbt: nbt.roundtrip: accept-valid: a particular key (required): 1 case, was 0"])
    );
    assert_eq!(compare("emoji", "sound", 0)["improved"][0], "the verdict was fail, and is pass");
    assert_eq!(compare("emoji", "gone", 1)["improved"], json!([]));
}

#[test]
fn the_last_report_is_removed_first_and_nothing_else_is() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("out");
    small_run(folder.path(), &["reject", EMOJI], &[]).exits(1);
    assert_eq!(files(&out).len(), 4);
    let others = [out.join("failures/notes.txt"), out.join("notes.json")];
    others.iter().for_each(|file| fs::write(file, "mine").unwrap());
    small_run(folder.path(), &["no-start"], &[]).exits(2);
    assert_eq!(files(&out), others);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_the_clearing_out_of_the_folder() {
    let (folder, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    fs::write(elsewhere.path().join("mine.json"), "mine").unwrap();
    std::os::unix::fs::symlink(elsewhere.path(), folder.path().join("failures")).unwrap();
    small_run(folder.path(), &["echo"], &["--out", "."]).fails_with("symbolic link");
    assert_eq!(files(elsewhere.path()).len(), 1);
}

#[test]
fn markup_and_escapes_from_an_adapter_stay_text_in_every_output() {
    for mode in ["hostile", "hostile-crash"] {
        let folder = tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_chunkproof"));
        command.args(small_run_args(&fake(&[mode, EMOJI]), &[])).current_dir(folder.path());
        let output = command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md").output().unwrap();
        let terminal = String::from_utf8(output.stdout).unwrap();
        let commands: Vec<_> = terminal.lines().filter(|line| line.trim_start().starts_with("::")).collect();
        assert!(commands.len() == 1 && commands[0].starts_with("::error title=nbt%3A"), "{terminal}");
        assert!(terminal.contains(r"\u{1b}[31m") && !terminal.contains("##["), "{terminal}");

        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        let (html, junit, summary) = (read("out/report.html"), read("out/junit.xml"), read("summary.md"));
        assert!(html.contains("script") && junit.contains("&lt;script&gt;") && summary.contains("| nbt | 12 |"));
        for text in [&html, &junit, &summary] {
            assert!(!text.contains("<script") && !text.contains("]]>"), "{text}");
        }
        assert!(!summary.contains("[x](y)"));
        for text in [&html, &junit, &summary, &terminal] {
            assert!(!text.contains(['\x1b', '\u{9b}', '\u{202e}', '\u{ffff}']), "{text}");
        }
    }
}

#[test]
fn junit_fails_exactly_when_the_run_does() {
    let folder = tempdir().unwrap();
    let runs = [
        ("echo", r#"failures="0" errors="0""#),
        ("reject", r#"failures="1""#),
        ("crash", r#"errors="1""#),
        ("no-ops", r#"failures="3""#),
    ];
    for (mode, counts) in runs {
        small_run(folder.path(), &[mode, EMOJI], &[]);
        let junit = fs::read_to_string(folder.path().join("out/junit.xml")).unwrap();
        assert!(junit.lines().nth(1).unwrap().contains(counts), "{junit}");
    }
}

#[test]
fn the_checked_in_schemas_are_current() {
    for (name, text) in schemas() {
        let file = repo("docs/schemas").join(name);
        if std::env::var_os("CHUNKPROOF_UPDATE_SCHEMAS").is_some() {
            fs::write(&file, &text).unwrap();
        }
        assert!(
            fs::read_to_string(file).unwrap() == text,
            "{name} is stale: run this test with CHUNKPROOF_UPDATE_SCHEMAS=1"
        );
    }
}
