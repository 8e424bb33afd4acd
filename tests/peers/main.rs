//! The smallest adapters, the Action's scripts and the scoreboard's reports.
#![cfg(feature = "cli")]

mod live;
#[path = "../support/mod.rs"]
mod support;

use std::fs::read_to_string;

use support::{chunkproof, files, repo};

#[test]
fn each_smallest_adapter_has_under_50_lines() {
    for file in ["python/adapter.py", "javascript/adapter.mjs", "java/Adapter.java", "rust/src/main.rs"] {
        let lines = read_to_string(repo("oracle/minimal").join(file)).unwrap().lines().count();
        assert!(lines < 50, "{file} has {lines} lines");
    }
}

#[test]
fn the_tutorial_quotes_the_python_adapter_as_it_is() {
    let adapter = read_to_string(repo("oracle/minimal/python/adapter.py")).unwrap();
    assert!(read_to_string(repo("docs/adapters.md")).unwrap().contains(&adapter));
}

#[test]
fn the_scoreboard_links_to_intact_reports_of_at_least_ten_libraries() {
    let page = read_to_string(repo("docs/scoreboard.md")).unwrap();
    let reports = files(&repo("reports/scoreboard"));
    assert!(reports.len() >= 10);
    for report in reports {
        let name = report.file_name().unwrap().to_str().unwrap();
        assert!(page.contains(&format!("(../reports/scoreboard/{name})")), "{name}");
        chunkproof(&repo("reports/scoreboard"), ["report", "verify", name]).exits(0);
    }
}
