//! Tests that need outside tools.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::tempdir;

use crate::fakes::{EMOJI, small_run};
use crate::support::{chunkproof, repo};

/// Frames the report at a phone's and a desktop's width, and writes what each rendering is like into the document.
const PROBE: &str = r#"<!doctype html>
<iframe src="out/report.html" width="360" height="800"></iframe><iframe src="out/report.html" width="1280" height="800"></iframe>
<script>
onload = () => {
  const seen = [...document.querySelectorAll("iframe")].map(({ contentWindow: view, contentDocument: page }) => ({
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    active: page.querySelectorAll("script, img, link, iframe, a").length + view.performance.getEntriesByType("resource").length,
    red: Number(view.getComputedStyle(page.body).backgroundColor.match(/\d+/)[0]),
    stacked: view.getComputedStyle(page.querySelector("thead")).display === "none",
    text: page.body.innerText,
  }));
  document.body.textContent = "SEEN" + JSON.stringify(seen).replace(/[<>&]/g, (c) => "\\u00" + c.charCodeAt(0).toString(16)) + "SEEN";
};
</script>"#;

fn render(folder: &Path, is_dark: bool) -> Vec<Value> {
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
    chromium.args(["--allow-file-access-from-files", &format!("--user-data-dir={}", folder.join("profile").display())]);
    chromium
        .arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!is_dark)))
        .arg(folder.join("probe.html"));
    let page = String::from_utf8(chromium.output().expect("chromium is installed").stdout).unwrap();
    serde_json::from_str(page.split("SEEN").nth(1).unwrap_or_else(|| panic!("{page}"))).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_fits_both_widths_follows_the_colour_scheme_and_shows_markup_as_text() {
    let folder = tempdir().unwrap();
    small_run(folder.path(), &["hostile", EMOJI], &[]).exits(1);
    fs::write(folder.path().join("probe.html"), PROBE).unwrap();
    for is_dark in [false, true] {
        for (seen, is_narrow) in render(folder.path(), is_dark).iter().zip([true, false]) {
            assert!(seen["overflows"] == false && seen["active"] == 0 && seen["stacked"] == is_narrow, "{seen}");
            assert_eq!(seen["red"].as_u64().unwrap() < 128, is_dark);
            for words in ["FAIL", "rejected: <script>alert(1)</script>", "chunkproof replay out/failures/"] {
                assert!(seen["text"].as_str().unwrap().contains(words), "{seen}");
            }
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
