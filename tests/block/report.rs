use std::io::Write;

use chunkproof::DataVersion;
use chunkproof::block::{Registry, StateId};

const REPORT: &str = r#"{
 "mod:lamp": {"definition": {}, "properties": {"lit": ["true", "false"], "axis": ["x", "y"]}, "states": [
  {"id": 1, "properties": {"lit": "true", "axis": "x"}},
  {"id": 2, "properties": {"lit": "false", "axis": "x"}},
  {"id": 4, "properties": {"lit": "false", "axis": "y"}, "default": true},
  {"id": 3, "properties": {"lit": "true", "axis": "y"}}]},
 "minecraft:air": {"states": [{"id": 0, "default": true}]}
}"#;

fn states(bytes: &[u8]) -> chunkproof::Result<Vec<String>> {
    let registry = Registry::from_report(bytes, DataVersion(1))?;
    Ok(registry.states().map(|state| state.to_string()).collect())
}

#[test]
fn a_report_loads_plain_gzipped_or_with_a_byte_order_mark() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(REPORT.as_bytes()).unwrap();
    let marked = format!("\u{feff}{}", REPORT.replace('\n', "\r\n"));
    for bytes in [REPORT.as_bytes(), &gzip.finish().unwrap(), marked.as_bytes()] {
        let expected = [
            "minecraft:air",
            "mod:lamp[axis=x,lit=true]",
            "mod:lamp[axis=x,lit=false]",
            "mod:lamp[axis=y,lit=true]",
            "mod:lamp[axis=y,lit=false]",
        ];
        assert_eq!(states(bytes).unwrap(), expected);
    }
}

#[test]
fn the_listed_ids_are_trusted_over_the_numbering_rule() {
    let moved = REPORT.replace("\"id\": 0", "\"id\": X").replace("\"id\": 4", "\"id\": 0");
    let moved = moved.replace('X', "4");
    let registry = Registry::from_report(moved.as_bytes(), DataVersion(1)).unwrap();
    assert_eq!(registry.resolve("mod:lamp", []).unwrap().id(), StateId(0));
    assert_eq!(registry.state(StateId(4)).unwrap().name(), "minecraft:air");
    assert_eq!(registry.state(StateId(3)).unwrap().to_string(), "mod:lamp[axis=y,lit=true]");
}

#[test]
fn an_inconsistent_report_is_refused_with_the_cause() {
    for (from, to, cause) in [
        ("\"id\": 2", "\"id\": 1", "state id 1 is used twice"),
        ("\"id\": 2", "\"id\": 5", "state id 5 leaves a gap"),
        ("\"id\": 2", "\"id\": -2", "line 4"),
        ("\"id\": 2", "\"default\": true, \"id\": 2", "2 default states"),
        ("0, \"default\": true", "0", "0 default states"),
        ("mod:lamp", "minecraft:air", "\"minecraft:air\" is repeated"),
        ("mod:lamp", "Lamp", "namespace:name"),
        ("[\"x\", \"y\"]", "[\"x\", \"y\", \"z\"]", "4 states, but its properties give 6"),
        ("[\"x\", \"y\"]", "[\"x\", \"x\"]", "repeats a value"),
        ("\"axis\": \"y\"", "\"axis\": \"q\"", "\"q\" is not a value"),
        ("\"axis\": \"y\"", "\"axis\": \"x\"", "repeats another state's properties"),
        (", \"axis\": \"y\"", "", "does not have the block's properties"),
        ("\"states\"", "\"entries\"", "not the game's blocks.json"),
        (REPORT, "{}", "no states"),
    ] {
        let message = states(REPORT.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn every_truncation_is_an_error() {
    for length in 0..REPORT.len() {
        assert!(states(&REPORT.as_bytes()[..length]).is_err());
    }
}
