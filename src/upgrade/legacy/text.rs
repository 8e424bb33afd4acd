//! Plain strings becoming JSON text components.

use crate::nbt::{Compound, Value};
use crate::upgrade::json::{Json, plain_text};

/// Turns a string into the component that shows it.
pub fn wrap(value: &mut Value) {
    if let Value::String(text) = value {
        *value = plain_text(std::mem::take(text)).into();
    }
}

/// Turns a `CustomName` into a component. An empty one goes.
pub fn wrap_custom_name(named: &mut Compound) {
    match named.get_mut("CustomName") {
        Some(Value::String(name)) if name.is_empty() => drop(named.remove("CustomName")),
        name => name.into_iter().for_each(wrap),
    }
}

/// Turns a line of a sign or a page of a book, which may be plain text or sloppy JSON, into strict JSON.
pub fn make_strict(value: &mut Value) {
    let text = value.as_str().unwrap_or_default();
    let enclosed = [('"', '"'), ('{', '}'), ('[', ']')].iter().any(|&(a, b)| text.starts_with(a) && text.ends_with(b));
    match (enclosed || text == "null").then(|| Json::parse_lenient(text)).flatten() {
        Some(Json::Null) => *value = plain_text("").into(),
        Some(Json::String(text)) => *value = plain_text(text).into(),
        Some(json) => *value = json.sorted().to_string().into(),
        None => wrap(value),
    }
}

/// The four ints of a UUID in text, read as Java reads one.
pub fn uuid(text: &str) -> Option<Value> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    is_plain.then(|| crate::nbt::snbt::uuid(text)).flatten()
}
