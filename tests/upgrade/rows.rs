//! Holds the list of the game's changes, the fixes and the cases to one another.

use std::collections::BTreeSet;

use chunkproof::DataVersion;
use chunkproof::upgrade::{self, Step};

use crate::{case, support};

struct Row {
    step: Step,
    /// As cases give it.
    name: String,
    handling: String,
    note: String,
}

fn table(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| line.split('\t').collect())
}

fn step(cells: &[&str]) -> Step {
    Step { version: DataVersion(cells[0].trim_start_matches("<=").parse().unwrap()), number: cells[1].parse().unwrap() }
}

fn rows() -> Vec<Row> {
    let read = |name| std::fs::read_to_string(support::repo("tests/upgrade").join(name)).unwrap();
    let text = read("rows_legacy.tsv") + &read("rows.tsv");
    let row = |cells: Vec<&str>| Row {
        step: step(&cells),
        name: format!("{}-{}", cells[0], cells[2]),
        handling: cells[3].into(),
        note: cells.get(4).copied().unwrap_or_default().into(),
    };
    table(&text).map(row).collect()
}

#[test]
fn every_row_has_a_fix_and_a_case_or_a_stated_reason() {
    let steps: BTreeSet<_> = upgrade::steps().map(|(step, _)| step).collect();
    let cases = case::with_worlds().into_iter().filter(|case| case.expected.as_ref() != Ok(&case.input));
    let shown: BTreeSet<_> = cases.map(|case| case.row).collect();
    let fault = |row: &Row| match row.handling.as_str() {
        "fix" if !steps.contains(&row.step) => Some("no fix at its step"),
        "fix" | "world" => (!shown.contains(&row.name)).then_some("no case that changes data"),
        "nesting" | "none" => row.note.is_empty().then_some("no reason"),
        _ => Some("unknown handling"),
    };
    let faults: Vec<_> = rows().iter().filter_map(|row| Some(format!("{}: {}", row.name, fault(row)?))).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_fix_and_case_belongs_to_a_row() {
    let rows = rows();
    let names: BTreeSet<_> = rows.iter().map(|row| &row.name).collect();
    assert_eq!(names.len(), rows.len(), "two rows have one name");
    for (step, kind) in upgrade::steps() {
        assert!(rows.iter().any(|row| row.step == step && row.handling == "fix"), "no row for {kind} fix {step}");
    }
    for case in case::with_worlds() {
        assert!(names.contains(&case.row), "{}: no row is named {}", case.place, case.row);
    }
}

mod shared {
    use super::*;

    #[test]
    #[ignore = "needs CHUNKPROOF_SHARED"]
    fn the_rows_cover_every_known_change() {
        let known = std::fs::read_to_string(support::shared("facts/upgrades.tsv")).unwrap();
        let mut ours: Vec<_> = rows().iter().map(|row| row.step).collect();
        let mut missing = Vec::new();
        for step in table(&known).skip(1).map(|cells| step(&cells)) {
            match ours.iter().position(|&row| row == step) {
                Some(position) => drop(ours.swap_remove(position)),
                None => missing.push(step.to_string()),
            }
        }
        assert!(missing.is_empty(), "too few rows at {missing:?}");
    }
}
