//! Malformed and partial states, and smaller ones.

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::block::Registry;
use crate::block::codec::Form;
use crate::harness::ops::state_codec::{Decode, StateCodec, StateFormat, StateKind};
use crate::harness::wire::Bytes;
use crate::harness::{Random, Request};
use crate::nbt::{Value, snbt::Untyped};

/// Between them they have every kind of property, and a default that is not the first state.
const BLOCKS: [&str; 12] = [
    "stone",
    "water",
    "oak_log",
    "snow",
    "wheat",
    "furnace",
    "repeater",
    "oak_slab",
    "candle",
    "oak_leaves",
    "lever",
    "light",
];

/// A value made as JSON, as it travels in `format`.
pub(super) fn in_format(format: StateFormat, value: &Json) -> Json {
    fn nbt(value: &Json) -> Value {
        match value {
            Json::Null => Value::ByteArray(Vec::new()),
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => (number.as_i64().unwrap_or_default() as i32).into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Value::list(items.iter().map(nbt)),
            Json::Object(fields) => Value::Compound(fields.iter().map(|(key, value)| (&**key, nbt(value))).collect()),
        }
    }
    if format == StateFormat::Json { value.clone() } else { StateFormat::nbt(&nbt(value)) }
}

/// A state that departs from its written form in at least one way.
pub(super) fn request(random: &mut Random) -> Request {
    // Long runs of one codec keep the recording small.
    let run = random.index() / 50;
    let codec = StateCodec {
        kind: if run % 5 == 4 { StateKind::Fluid } else { StateKind::Block },
        format: if run % 3 == 2 { StateFormat::Nbt } else { StateFormat::Json },
        form: if run % 4 == 3 { Form::Full } else { Form::Compact },
    };
    let id = match codec.kind {
        StateKind::Fluid => random.draw(0..37u32),
        StateKind::Block => {
            let block = Registry::embedded().block_named(random.pick(&BLOCKS)).expect("it is a block of 26.3");
            random.pick(&block.states().collect::<Vec<_>>()).id().0.into()
        }
    };
    let whole = StateCodec { format: StateFormat::Json, form: Form::Full, ..codec }.encode(id);
    let mut value = whole.clone();
    while value == whole || value.is_object() && random.one_in(4) {
        damage(&mut value, random);
    }
    Request::new(&Decode { codec, values: vec![in_format(codec.format, &value)] })
}

fn not_a_string(random: &mut Random) -> Json {
    random.pick(&[json!(1), json!(true), json!(false), json!(null), json!([]), json!(["x"]), json!({})]).clone()
}

fn damage(value: &mut Json, random: &mut Random) {
    let Some(state) = value.as_object_mut() else { return };
    let id = state.get("id").and_then(Json::as_str).unwrap_or_default().to_owned();
    match random.draw(0..20) {
        0 => *value = if random.one_in(2) { not_a_string(random) } else { respell_id(&id, random).into() },
        1 => _ = state.insert("id".into(), not_a_string(random)),
        2..=4 => _ = state.insert("id".into(), respell_id(&id, random).into()),
        5 => _ = state.insert("properties".into(), not_a_string(random)),
        6 => _ = state.insert("extra".into(), 1.into()),
        7 => {
            let (old, new) = *random.pick(&[("id", "Name"), ("properties", "Properties")]);
            if let Some(moved) = state.remove(old) {
                state.insert(new.into(), moved);
            }
        }
        _ => state.get_mut("properties").and_then(Json::as_object_mut).map_or((), |map| damage_property(map, random)),
    }
}

fn respell_id(id: &str, random: &mut Random) -> String {
    let path = id.rsplit(':').next().unwrap_or_default();
    let spellings =
        ["@", "@", "@", ":@", "mod:@", "Minecraft:@", "minecraft::@", " @", "@ ", "@s", "@[]", "minecraft:", ""];
    random.pick(&spellings).replace('@', path)
}

fn damage_property(properties: &mut Map<String, Json>, random: &mut Random) {
    let keys: Vec<_> = properties.keys().cloned().chain(["colour".into()]).collect();
    let key = random.pick(&keys).clone();
    let old = properties.remove(&key).and_then(|old| Some(old.as_str()?.to_owned())).unwrap_or_else(|| "red".into());
    let new = match random.draw(0..10) {
        0..=2 => return,
        3 => old.parse().unwrap_or_else(|_| not_a_string(random)),
        4 => old.to_uppercase().into(),
        _ => random
            .pick(&["+@", "0@", "-@", " @", "@ ", "@.0", "", "0", "1", "99", "-0", "true", "x"])
            .replace('@', &old)
            .into(),
    };
    properties.insert(key, new);
}

/// `value` without one of its keys, or one of its properties.
pub(super) fn with_fewer_keys(format: StateFormat, value: &Json) -> Vec<Json> {
    fn fewer(value: &Json) -> Vec<Json> {
        let Some(fields) = value.as_object() else { return Vec::new() };
        let without = |key: &String| {
            fields.iter().filter(|(other, _)| *other != key).map(|(k, v)| (k.clone(), v.clone())).collect::<Json>()
        };
        let mut smaller: Vec<_> = fields.keys().map(without).collect();
        for properties in fewer(&value["properties"]) {
            smaller.push(fields.clone().into_iter().chain([("properties".into(), properties)]).collect());
        }
        smaller
    }
    let from_nbt = || {
        let bytes = Bytes::deserialize(value).ok()?;
        serde_json::to_value(Untyped(&bytes.to_nbt()?)).ok()
    };
    let plain = if format == StateFormat::Json { Some(value.clone()) } else { from_nbt() };
    plain.iter().flat_map(fewer).map(|smaller| in_format(format, &smaller)).collect()
}
