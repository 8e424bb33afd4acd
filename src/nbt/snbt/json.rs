//! A value as plain JSON, for tools such as `jq`.

use serde::{Serialize, Serializer};

use crate::nbt::Value;

/// Serialises a value without its NBT types: compounds as objects, lists and arrays as arrays.
///
/// Longs are decimal strings, since many JSON readers would round them. NaN and the infinities are the
/// strings `NaN`, `Infinity` and `-Infinity`, and a lone surrogate is the six characters `\uD800`.
///
/// ```
/// use chunkproof::nbt::snbt::Untyped;
///
/// let value = "{a: [1b, 2L, 0.1f]}".parse()?;
/// assert_eq!(serde_json::to_string(&Untyped(&value))?, r#"{"a":[1,"2",0.1]}"#);
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Untyped<'a>(pub &'a Value);

impl Serialize for Untyped<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Byte(n) => n.serialize(serializer),
            Value::Short(n) => n.serialize(serializer),
            Value::Int(n) => n.serialize(serializer),
            Value::Long(n) => serializer.collect_str(n),
            Value::Float(x) if x.is_finite() => x.serialize(serializer),
            Value::Double(x) if x.is_finite() => x.serialize(serializer),
            Value::Float(x) => super::decimal::non_finite_name((*x).into()).serialize(serializer),
            Value::Double(x) => super::decimal::non_finite_name(*x).serialize(serializer),
            Value::String(string) => serializer.collect_str(string),
            Value::ByteArray(items) => serializer.collect_seq(items.iter().map(|&byte| byte as i8)),
            Value::IntArray(items) => items.serialize(serializer),
            Value::LongArray(items) => serializer.collect_seq(items.iter().map(i64::to_string)),
            Value::List(list) => serializer.collect_seq(list.iter().map(Untyped)),
            Value::Compound(compound) => {
                serializer.collect_map(compound.iter().map(|(key, value)| (key.to_string(), Untyped(value))))
            }
        }
    }
}
