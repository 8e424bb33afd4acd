//! A reference for block states and fluids, answered through the `minecraft_data` crate's own API.
//!
//! The crate's tables were dumped from the game. Our embedded registry is generated from the same
//! crate, but our fluids are derived by rule, so only the fluid answers are independent of ours.

use std::io::{self, BufRead, Write};

use minecraft_data::{
    block, block_state, block_state_property_key as Key, block_state_property_value as Val, block_state_props, fluid,
    fluid_state,
};
use serde_json::{Value, json};

/// An operation: its name, its request's list, its answer's list, and the answer to one item.
type Operation = (&'static str, &'static str, &'static str, fn(&Value) -> Option<Value>);

const OPERATIONS: [Operation; 4] = [
    ("registry.states", "ids", "states", |id| Some(spell(state(id)?).into())),
    ("registry.ids", "states", "ids", |text| Some(parse(text.as_str()?)?.id().into())),
    ("fluid.of_blocks", "ids", "fluids", |id| Some(state(id)?.to_fluid().id().into())),
    ("fluid.states", "ids", "states", describe_fluid),
];

fn state(id: &Value) -> Option<block_state> {
    block_state::new(id.as_u64()?.try_into().ok()?)
}

fn properties(state: block_state) -> Vec<(Key, Val)> {
    block_state_props(state, &mut [(Key::age, Val::d_0); 16]).to_vec()
}

fn spell(state: block_state) -> String {
    let name = format!("minecraft:{}", state.to_block().name());
    let mut pairs = properties(state);
    pairs.sort_by_key(|(key, _)| key.name());
    let pairs = pairs.iter().map(|(key, value)| format!("{}={}", key.name(), value.name()));
    match pairs.collect::<Vec<_>>().join(",") {
        list if list.is_empty() => name,
        list => format!("{name}[{list}]"),
    }
}

fn parse(text: &str) -> Option<block_state> {
    let (name, list) = match text.split_once('[') {
        Some((name, rest)) => (name, rest.strip_suffix(']')?),
        None => (text, ""),
    };
    let block: block = name.strip_prefix("minecraft:")?.parse().ok()?;
    let mut pairs = Vec::new();
    for pair in list.split_terminator(',') {
        let (key, value) = pair.split_once('=')?;
        pairs.push((key.parse().ok()?, value.parse().ok()?));
    }
    let state = block_state::parse(block, &mut pairs);
    // The crate passes over a property that does not apply, where the operation is strict.
    let held = properties(state);
    pairs.iter().all(|pair| held.contains(pair)).then_some(state)
}

fn describe_fluid(id: &Value) -> Option<Value> {
    let state = fluid_state::new(id.as_u64()?.try_into().ok()?)?;
    Some(json!({
        "fluid": state.to_fluid().id(),
        "amount": state.level(),
        "height": format!("{:08x}", (f32::from(state.level()) / 9.0).to_bits()),
        "source": matches!(state.to_fluid(), fluid::water | fluid::lava),
        "falling": state.falling(),
        "full": state.level() == 8,
        "block": spell(state.to_block()),
    }))
}

fn answer(request: &Value) -> (&'static str, Value) {
    if request["op"] == "hello" {
        let ops = OPERATIONS.map(|operation| operation.0);
        return ("ok", json!({"name": "minecraft_data", "version": "4.2.0+26.3", "ops": ops}));
    }
    let Some((_, asked, answered, each)) = OPERATIONS.iter().find(|op| request["op"] == op.0) else {
        return ("unsupported", "no such operation".into());
    };
    match request[asked].as_array() {
        Some(items) => ("ok", json!({*answered: items.iter().map(each).collect::<Value>()})),
        None => ("rejected", format!("`{asked}` must be a list").into()),
    }
}

fn main() -> io::Result<()> {
    let mut output = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let (outcome, body) = answer(&request);
        let line = json!({"id": request["id"], outcome: body}).to_string();
        writeln!(output, "{line}")?;
    }
    Ok(())
}
