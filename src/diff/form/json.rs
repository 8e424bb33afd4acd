//! Statistics and advancements as NBT, so that paths and differences work on them as on any record.

use serde_json::Value as Json;

use crate::limits::Limits;
use crate::nbt::{Value, Writer};

/// The NBT of a JSON object. There is none if a value would be lost: a null, or a number that is not a Long.
pub(super) fn to_nbt(bytes: &[u8], limits: &Limits) -> Option<Vec<u8>> {
    // The game skips a byte order mark, but reads nothing but UTF-8.
    let json = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok()?;
    let mut nbt = Vec::with_capacity(bytes.len());
    Writer::new(&mut nbt, limits).named(b"", value(json)?.as_compound()?).ok()?;
    Some(nbt)
}

fn value(json: Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => flag.into(),
        Json::Number(number) => number.as_i64()?.into(),
        Json::String(text) => text.into(),
        Json::Array(items) => Value::List(items.into_iter().map(value).collect::<Option<_>>()?),
        Json::Object(members) => {
            Value::Compound(members.into_iter().map(|(key, json)| Some((key, value(json)?))).collect::<Option<_>>()?)
        }
    })
}
