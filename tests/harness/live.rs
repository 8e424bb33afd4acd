//! Tests that need outside tools.

use tempfile::tempdir;

use crate::fakes::{EMOJI, small_run};
use crate::support::browser::browse;
use crate::support::{chunkproof, repo};

const PROBE: &str = r#"(view, page) => ({
  stacked: view.getComputedStyle(page.querySelector("thead")).display === "none",
  text: page.body.innerText,
})"#;

#[test]
#[ignore = "needs Chromium"]
fn the_page_fits_both_widths_follows_the_colour_scheme_and_shows_markup_as_text() {
    let folder = tempdir().unwrap();
    small_run(folder.path(), &["hostile", EMOJI], &[]).exits(1);
    for seen in browse(folder.path(), PROBE) {
        assert_eq!(seen["stacked"], seen["narrow"]);
        for words in ["FAIL", "rejected: <script>alert(1)</script>", "chunkproof replay out/failures/"] {
            assert!(seen["text"].as_str().unwrap().contains(words), "{seen}");
        }
    }
}

#[test]
#[ignore = "needs Java"]
fn the_nbt_suite_agrees_with_the_java_reference_on_another_seed() {
    let reference = repo("oracle/java/run");
    let args = [
        "run",
        "--json",
        "--suite",
        "nbt",
        "--seed",
        "1",
        "--timeout",
        "60",
        "--reference",
        reference.to_str().unwrap(),
    ];
    let report = chunkproof(tempdir().unwrap().path(), args).exits(0).json();
    let evidence = &report["suites"][0]["evidence"];
    assert!(evidence["self"].is_null() && evidence["library"].as_u64() > Some(400), "{evidence}");
}
