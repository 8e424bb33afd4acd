//! Opening a report in Chromium.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Frames the report at a phone's and a desktop's width, and writes what each rendering is like into the document.
const FRAMES: &str = r#"<!doctype html>
<iframe src="out/report.html" width="360" height="800"></iframe><iframe src="out/report.html" width="1280" height="800"></iframe>
<script>
onload = async () => {
  const seen = [];
  for (const { contentWindow: view, contentDocument: page } of document.querySelectorAll("iframe")) {
    seen.push({
      ...await (PROBE)(view, page),
      narrow: view.innerWidth < 400,
      overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
      active: page.querySelectorAll("script, img, link, iframe, a:not([href^='#'])").length + view.performance.getEntriesByType("resource").length,
      red: Number(view.getComputedStyle(page.body).backgroundColor.match(/\d+/)[0]),
    });
  }
  document.body.textContent = "SEEN" + JSON.stringify(seen).replace(/[<>&]/g, (c) => "\\u00" + c.charCodeAt(0).toString(16)) + "SEEN";
};
</script>"#;

/// Renders `out/report.html` narrow and wide, in light and dark. Checks that it fits, follows the colour scheme, and
/// loads and runs nothing. Returns what `probe`, a JavaScript function of the window and the document, gives for each.
pub fn browse(folder: &Path, probe: &str) -> Vec<Value> {
    std::fs::write(folder.join("probe.html"), FRAMES.replace("PROBE", probe)).unwrap();
    let render = |is_dark: bool| {
        let mut chromium = Command::new("chromium");
        chromium.args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
        chromium.args(["--allow-file-access-from-files", "--virtual-time-budget=10000"]);
        chromium.arg(format!("--user-data-dir={}", folder.join("profile").display()));
        chromium.arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!is_dark)));
        let page = chromium.arg(folder.join("probe.html")).output().expect("chromium is installed").stdout;
        let page = String::from_utf8(page).unwrap();
        let seen: Vec<Value> = serde_json::from_str(page.split("SEEN").nth(1).unwrap()).expect(&page);
        assert_eq!(seen.len(), 2);
        for seen in &seen {
            assert!(seen["overflows"] == false && seen["active"] == 0, "{seen}");
            assert_eq!(seen["red"].as_u64().unwrap() < 128, is_dark);
        }
        seen
    };
    [false, true].into_iter().flat_map(render).collect()
}
