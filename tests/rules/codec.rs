use chunkproof::block::Registry;
use chunkproof::block::codec::{self, Form};
use chunkproof::fluid::{self, FluidState};
use chunkproof::nbt::{Document, Value, Writer};
use chunkproof::{Limits, Result};
use serde_json::{Value as Json, json};

fn decoded(json: Json, form: Form) -> Result<String> {
    codec::decode(Registry::embedded(), &json, form).map(|state| state.to_string())
}

#[test]
fn a_default_state_is_a_string_only_in_the_compact_form() {
    let written = |state: &str, form| {
        codec::encode::<Json>(Registry::embedded().resolve_state(&state.parse().unwrap()).unwrap(), form)
    };
    assert_eq!(written("oak_log", Form::Compact), "minecraft:oak_log");
    assert_eq!(written("oak_log", Form::Full), json!({ "id": "minecraft:oak_log", "properties": { "axis": "y" } }));
    assert_eq!(written("stone", Form::Full), json!({ "id": "minecraft:stone" }));
    let slab = json!({ "id": "minecraft:oak_slab", "properties": { "type": "top", "waterlogged": "false" } });
    assert_eq!(written("oak_slab[type=top]", Form::Compact), slab);
}

#[test]
fn a_bad_property_takes_its_default_and_spares_the_others() {
    let candle =
        json!({ "id": ":candle", "properties": { "candles": "+03", "lit": true, "waterlogged": "TRUE", "x": "y" } });
    assert_eq!(decoded(candle, Form::Full).unwrap(), "minecraft:candle[candles=3,lit=false,waterlogged=false]");
    assert_eq!(decoded(json!({ "id": "oak_log", "properties": 7 }), Form::Full).unwrap(), "minecraft:oak_log[axis=y]");
    assert!(Registry::embedded().resolve("candle", [("candles", "+03")]).is_err());
}

#[test]
fn a_bad_id_is_an_error_that_says_why() {
    let why = |json, form| decoded(json, form).unwrap_err().to_string();
    assert!(why(json!("oak_lag"), Form::Compact).contains("oak_log"));
    assert!(why(json!("stone"), Form::Full).contains("found a string"));
    assert!(why(json!({ "Name": "stone" }), Form::Compact).contains("before 26.3"));
    assert!(why(json!({ "id": 1 }), Form::Compact).contains("not text"));
    assert!(
        fluid::codec::decode(&json!("air"), Form::Compact).unwrap_err().to_string().contains("unknown fluid `air`")
    );
}

#[test]
fn every_state_comes_back_from_nbt_in_both_forms() {
    let (registry, mut bytes) = (Registry::embedded(), Vec::new());
    for form in [Form::Compact, Form::Full] {
        for state in registry.states() {
            let tree: Value = codec::encode(state, form);
            assert_eq!(codec::decode(registry, &tree, form).unwrap(), state);
            bytes.clear();
            Writer::new(&mut bytes, &Limits::DEFAULT).nameless(Some(&tree)).unwrap();
            let document = Document::nameless(&bytes[..], &Limits::DEFAULT).unwrap();
            assert_eq!(codec::decode(registry, document.root().unwrap(), form).unwrap(), state);
        }
        for state in FluidState::all() {
            assert_eq!(fluid::codec::decode(&fluid::codec::encode::<Value>(state, form), form).unwrap(), state);
        }
    }
}
