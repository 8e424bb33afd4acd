//! The report in a browser.
#![cfg(feature = "cli")]

use crate::commands::{run, worlds, write_b};
use crate::support::browser::browse;

/// Clicks the map where chunk (4, 1) is drawn, which is its bottom right corner, and then closes what that shows.
const PROBE: &str = r#"async (view, page) => {
  const shown = () => [...page.querySelectorAll(".spot")].filter((spot) => spot.checkVisibility());
  const click = (target) => new Promise((done) => {
    view.onhashchange = done;
    target.dispatchEvent(new view.MouseEvent("click", { bubbles: true }));
  });
  const map = page.querySelector(".map .same");
  map.scrollIntoView({ block: "center" });
  const [before, land] = [shown().length, map.getBoundingClientRect()];
  await click(page.elementFromPoint(land.right - land.width / 20, land.bottom - land.height / 8));
  const [spot] = shown();
  const { left, right, top, bottom } = spot.getBoundingClientRect();
  const seen = { told: spot.innerText, fits: left >= 0 && top >= 0 && right <= view.innerWidth && bottom <= view.innerHeight };
  await click(spot.querySelector(".close"));
  return { ...seen, others: before + shown().length, maps: page.querySelectorAll(".map").length };
}"#;

#[test]
#[ignore = "needs Chromium"]
fn a_click_on_the_map_shows_what_changed_there_as_text() {
    let folder = worlds();
    write_b(&folder, "<img src=x>");
    run(&folder, "diff a b --out out").exits(1);
    for seen in browse(folder.path(), PROBE) {
        assert!(seen["fits"] == true && seen["others"] == 0 && seen["maps"] == 2, "{seen}");
        let told = seen["told"].as_str().unwrap();
        assert!(
            told.contains("overworld chunk (4, 1)") && told.contains("(64, 0, 16): stone -> <img src=x>"),
            "{seen}"
        );
    }
}
