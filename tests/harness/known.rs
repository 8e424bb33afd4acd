//! The ratchet.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::fakes::{EMOJI, PROTO, read_json, small_run};
use crate::support::{Ran, repo};

fn gated(folder: &Path, fake: &[&str]) -> Ran {
    small_run(folder, fake, &["--known", "known.json"])
}

/// A folder whose `known.json` accepts that the emoji is rejected.
fn accepting_the_emoji() -> TempDir {
    let folder = tempdir().unwrap();
    small_run(folder.path(), &["reject", EMOJI], &["--known", "known.json", "--update-known"]).exits(0);
    folder
}

#[test]
fn a_listed_difference_passes_with_the_hash_of_the_run_that_listed_it() {
    let folder = accepting_the_emoji();
    let updating = read_json(folder.path().join("out/report.json"));
    gated(folder.path(), &["reject", EMOJI]).exits(0);
    let report = read_json(folder.path().join("out/report.json"));
    assert_eq!((&report["suites"][0]["known"], &report["sha256"]), (&json!(1), &updating["sha256"]));
}

#[test]
fn a_new_difference_fails_even_with_a_listed_cause() {
    let folder = accepting_the_emoji();
    // Both the emoji and the reversed surrogates start so.
    let ran = gated(folder.path(), &["reject", "CgAACAABYQAG7"]).exits(1);
    assert!(ran.stdout.contains("1 failed") && ran.stdout.contains("1 known difference"), "{}", ran.stdout);
}

#[test]
fn a_listed_difference_that_now_passes_fails() {
    let ran = gated(accepting_the_emoji().path(), &["echo"]).exits(1);
    assert!(ran.stdout.contains("now passes, starting with string/emoji"), "{}", ran.stdout);
}

#[test]
fn a_listed_difference_that_fails_differently_fails() {
    for mode in ["crash", "unsupported", "misshapen"] {
        let ran = gated(accepting_the_emoji().path(), &[mode, EMOJI]).exits(1);
        assert!(ran.stdout.contains("[changed]"), "{}", ran.stdout);
    }
}

#[test]
fn a_pinned_operation_cannot_be_dropped() {
    let ran = gated(accepting_the_emoji().path(), &["no-ops"]).exits(1);
    assert!(ran.stdout.contains("no longer declares nbt.roundtrip"), "{}", ran.stdout);
}

#[test]
fn updating_keeps_reasons_and_other_suites_and_drops_what_passes() {
    let folder = accepting_the_emoji();
    let file = folder.path().join("known.json");
    let mut known = read_json(&file);
    known["differences"][0]["reason"] = "We store UTF-8.".into();
    let other = json!({"cause": "z", "reason": "Later.", "cases": {"palette/x": "how"}});
    known["differences"].as_array_mut().unwrap().push(other.clone());
    // As an editor on Windows saves it.
    fs::write(&file, format!("\u{feff}{known:#}").replace('\n', "\r\n")).unwrap();

    let update = |fake: &[&str]| {
        small_run(folder.path(), fake, &["--known", "known.json", "--update-known"]).exits(0);
        read_json(&file)["differences"].take()
    };
    assert_eq!(update(&["reject", EMOJI]), known["differences"]);
    let after = update(&["reject", PROTO]);
    assert_eq!((&after[0]["reason"], &after[1]), (&json!("Not explained yet."), &other));
    assert_eq!(update(&["echo"]), json!([other]));
}

#[test]
fn a_file_of_format_1_still_works() {
    let known = repo("tests/harness/stored/1/known.json");
    small_run(tempdir().unwrap().path(), &["reject", EMOJI], &["--known", known.to_str().unwrap()]).exits(0);
}

#[test]
fn a_file_that_is_missing_foreign_or_from_the_future_is_refused() {
    let folder = tempdir().unwrap();
    gated(folder.path(), &["echo"]).fails_with("known.json");
    let files = [
        ("[1,", "not a known-difference file"),
        (r#"{"format":2}"#, "format 2"),
        (r#"{"format":1,"kind":"diff","differences":[]}"#, "known differences of `diff`"),
        (r#"{"format":1,"kind":"run","diferences":[]}"#, "diferences"),
    ];
    for (text, words) in files {
        fs::write(folder.path().join("known.json"), text).unwrap();
        small_run(folder.path(), &["echo"], &["--known", "known.json", "--update-known"]).fails_with(words);
        assert_eq!(fs::read_to_string(folder.path().join("known.json")).unwrap(), text);
    }
}

#[test]
fn a_run_that_compares_nothing_leaves_the_file_alone() {
    let folder = accepting_the_emoji();
    let before = fs::read(folder.path().join("known.json")).unwrap();
    let ran = small_run(folder.path(), &["no-ops"], &["--known", "known.json", "--update-known"]).exits(1);
    assert!(ran.stderr.contains("is left as it was"), "{}", ran.stderr);
    assert_eq!(fs::read(folder.path().join("known.json")).unwrap(), before);
}
