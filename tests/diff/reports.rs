//! What `diff --out` writes.
#![cfg(feature = "cli")]

use std::fs;

use tempfile::TempDir;

use crate::commands::{run, worlds, write_b};
use crate::samples::write_file;

fn read(folder: &TempDir, file: &str) -> String {
    fs::read_to_string(folder.path().join(file)).unwrap()
}

#[test]
fn a_report_is_intact_and_holds_no_world_content() {
    let folder = worlds();
    let printed = run(&folder, "diff a b --out r --json").exits(1).json();
    assert_eq!(run(&folder, "report verify r --json").exits(0).json()["sha256"], printed["sha256"]);
    let report = read(&folder, "r/report.json");
    assert!(
        report.contains(r#""verdict": "fail""#) && !report.contains("dirt") && !report.contains("LastUpdate"),
        "{report}"
    );
    assert!(read(&folder, "r/report.html").contains("stone -&#62; dirt"));
    assert!(read(&folder, "r/junit.xml").contains(r#"failures="4""#));
}

#[test]
fn the_hash_covers_both_worlds_but_not_their_paths() {
    let folder = worlds();
    let hash =
        |args: &str| run(&folder, &format!("diff {args} --out r --json")).json()["sha256"].as_str().unwrap().to_owned();
    assert_ne!(hash("a a"), hash("b b"));
    assert_eq!(hash("a b"), hash("./a/ ./b/ --details 3"));
}

#[test]
fn a_comparison_that_cannot_be_made_leaves_no_stale_pass() {
    let folder = worlds();
    run(&folder, "diff a a --out r").exits(0);
    run(&folder, "diff a missing --out r").exits(2);
    assert_eq!(fs::read_dir(folder.path().join("r")).unwrap().count(), 0);
}

#[test]
fn four_merged_shards_have_the_hash_of_the_whole() {
    let folder = worlds();
    run(&folder, "diff a b --known known.json --update-known").exits(0);
    write_file(folder.path(), "b/icon.png", b"");
    for flags in ["", " --profile two-runs", " --known known.json"] {
        run(&folder, &format!("diff a b --out whole{flags}")).exits(1);
        let verdicts = [1, 2, 3, 4].map(|shard| {
            run(&folder, &format!("diff a b --json --shard {shard}/4 --out {shard}{flags}")).json()["verdict"].clone()
        });
        assert!(!verdicts.contains(&"pass".into()));
        assert!(
            run(&folder, "report merge 4 2 3 1 --out merged").exits(1).stdout.contains("icon.png: 10 bytes -> 0 bytes")
        );
        assert_eq!(read(&folder, "merged/report.json"), read(&folder, "whole/report.json"));
    }
    run(&folder, "report merge 1 2 3 --out merged").fails_with("4/4 is missing");
    run(&folder, "diff a b --shard 4/4 --out 4");
    run(&folder, "report merge 1 2 3 4 --out merged").fails_with("mismatched");
}

#[test]
fn two_reports_are_compared_by_record() {
    let folder = worlds();
    run(&folder, "diff a b --out old").exits(1);
    write_b(&folder, "minecraft:stone");
    run(&folder, "diff a b --out new").exits(1);
    assert!(
        run(&folder, "report compare old new")
            .exits(0)
            .stdout
            .contains("overworld terrain chunk (4, 1) no longer differs")
    );
    assert!(
        run(&folder, "report compare new old").exits(1).stdout.contains("overworld terrain chunk (4, 1) now differs")
    );
}

#[test]
fn markup_in_a_world_stays_text() {
    let folder = worlds();
    write_b(&folder, "<script>\u{1b}[2J]]>");
    write_file(folder.path(), "b/<img src=x>.txt", b"");
    assert!(!run(&folder, "diff a b --out r").exits(1).stdout.contains('\u{1b}'));
    for page in [read(&folder, "r/report.html"), read(&folder, "r/junit.xml")] {
        assert!(
            page.contains("script") && !["<script", "<img", "\u{1b}", "]]>"].iter().any(|markup| page.contains(markup))
        );
    }
}
