//! Comparisons with reports and dumps that the game made.

use std::io::Read;

use chunkproof::DataVersion;
use chunkproof::block::{Registry, StateId};
use chunkproof::fluid::{Fluid, FluidState, FluidTable};
use serde_json::{Value, json};

fn game_data(name: &str) -> Vec<u8> {
    std::fs::read(crate::support::shared("game-data").join(name)).unwrap()
}

fn game_json(name: &str) -> Value {
    let mut bytes = game_data(name);
    if name.ends_with(".gz") {
        let packed = std::mem::take(&mut bytes);
        flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
    }
    serde_json::from_slice(&bytes).unwrap()
}

/// Compares with the JSON itself, so that our loader has no say in what is expected.
fn assert_equals_report(registry: &Registry, name: &str) {
    let report = game_json(name);
    let report = report.as_object().unwrap();
    assert_eq!(registry.blocks().len(), report.len());
    let mut states = 0;
    for (name, entry) in report {
        let block = registry.block_named(name).unwrap();
        let or_empty = |value: &Value| value.get("properties").cloned().unwrap_or(json!({}));
        let declared = block.properties().map(|p| (p.name(), p.values().collect::<Value>()));
        assert_eq!(declared.collect::<Value>(), or_empty(entry));
        for entry in entry["states"].as_array().unwrap() {
            let state = registry.state(StateId(entry["id"].as_u64().unwrap() as u16)).unwrap();
            assert_eq!(state.name(), name);
            assert_eq!(state.properties().collect::<Value>(), or_empty(entry));
            assert_eq!(state.is_default(), entry["default"] == true);
            states += 1;
        }
    }
    assert_eq!(registry.state_count(), states);
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn the_embedded_registry_equals_the_games_report() {
    assert_equals_report(Registry::embedded(), "blocks-26.3-snapshot-9.json.gz");
    let ids = &game_json("registries-26.3-snapshot-9.json.gz")["minecraft:block"]["entries"];
    for block in Registry::embedded().blocks() {
        assert_eq!(ids[block.name()]["protocol_id"], block.id().0);
    }
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn the_games_reports_load() {
    for (name, version, states) in
        [("blocks-26.3-snapshot-9.json.gz", 5011, 35_723), ("blocks-26.2.json.gz", 4903, 32_366)]
    {
        let registry = Registry::from_report(&game_data(name), DataVersion(version)).unwrap();
        assert_eq!(registry.state_count(), states);
        assert_equals_report(&registry, name);
        FluidTable::new(&registry).unwrap();
    }
}

fn float_bits(value: &Value) -> u32 {
    (value.as_f64().unwrap() as f32).to_bits()
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn fluids_equal_the_articdata_dump() {
    let mut states = 0;
    for (name, entry) in game_json("fluids-articdata-1.20.4.json").as_object().unwrap() {
        let fluid = Fluid::named(name).unwrap();
        assert_eq!(entry["id"], fluid as u8);
        assert_eq!(entry["defaultStateId"], fluid.default_state().id());
        for entry in entry["states"].as_array().unwrap() {
            let state = FluidState::from_id(entry["stateId"].as_u64().unwrap() as u8).unwrap();
            assert_eq!(state.fluid(), fluid);
            assert_eq!(entry["source"], state.is_source());
            assert_eq!(entry["amount"], state.amount());
            assert_eq!(float_bits(&entry["ownHeight"]), state.own_height().to_bits());
            let typed = |(key, value): (_, &str)| (key, value.parse::<Value>().unwrap());
            assert_eq!(entry["properties"], state.properties().map(typed).collect::<Value>());
            let block = Registry::embedded().state(FluidTable::embedded().block_of(state));
            assert_eq!(entry["blockState"], block.unwrap().name());
            states += 1;
        }
    }
    assert_eq!(states, FluidState::COUNT);
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn fluids_equal_the_pumpkin_dump() {
    let mut ours = FluidState::all();
    for fluid in game_json("fluids-pumpkin-26.1.json").as_array().unwrap() {
        for (index, entry) in fluid["states"].as_array().unwrap().iter().enumerate() {
            let state = ours.next().unwrap();
            assert_eq!(Fluid::named(fluid["name"].as_str().unwrap()), Some(state.fluid()));
            assert_eq!(fluid["default_state_index"] == index, state.is_default());
            assert_eq!(entry["level"], state.amount());
            assert_eq!(entry["is_still"], state.is_source());
            assert_eq!(entry["is_empty"], state.is_empty());
            assert_eq!(float_bits(&entry["height"]), state.own_height().to_bits());
            // 26.3 has three more states before water than 26.1 had.
            let shift = if state.is_empty() { 0 } else { 3 };
            assert_eq!(entry["block_state_id"], FluidTable::embedded().block_of(state).0 - shift);
        }
    }
    assert_eq!(ours.len(), 0);
}
