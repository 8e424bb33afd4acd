//! The values of the protocol that JSON has no type for.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::nbt::NbtString;

/// Declares a value that travels as a string, from the two conversions and the pattern of the string.
macro_rules! in_a_string {
    ($(#[doc = $doc:literal] $name:ident($inner:ty), $pattern:expr, $print:expr, $parse:expr;)*) => {$(
        #[doc = $doc]
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $inner);

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let print: fn(&$inner) -> String = $print;
                serializer.serialize_str(&print(&self.0))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Parser { expected: $doc.trim(), parse: $parse }).map(Self)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"description": $doc.trim(), "type": "string", "pattern": $pattern})
            }
        }
    )*};
}

const BASE64: &str = "^[A-Za-z0-9+/]*={0,2}$";

in_a_string! {
    /// Bytes, in padded base64.
    Bytes(Vec<u8>), BASE64, |bytes| BASE64_STANDARD.encode(bytes), |text| BASE64_STANDARD.decode(text).ok();
    /// Big-endian 16-bit cells, in padded base64.
    Cells(Vec<u16>), BASE64, |cells| join(cells, u16::to_be_bytes), |text| split(text, u16::from_be_bytes);
    /// Big-endian 64-bit words, in padded base64.
    Words(Vec<u64>), BASE64, |words| join(words, u64::to_be_bytes), |text| split(text, u64::from_be_bytes);
    /// A 64-bit integer, as a signed decimal string.
    Long(i64), "^-?[0-9]+$", i64::to_string, |text| text.parse().ok();
    /// The bits of a float, as 8 hex digits.
    FloatBits(u32), "^[0-9a-f]{8}$", |bits| format!("{bits:08x}"), |text| u32::from_str_radix(text, 16).ok();
    /// The bits of a double, as 16 hex digits.
    DoubleBits(u64), "^[0-9a-f]{16}$", |bits| format!("{bits:016x}"), |text| u64::from_str_radix(text, 16).ok();
}

impl Copy for Long {}
impl Copy for FloatBits {}
impl Copy for DoubleBits {}

struct Parser<T> {
    expected: &'static str,
    parse: fn(&str) -> Option<T>,
}

impl<T> de::Visitor<'_> for Parser<T> {
    type Value = T;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.expected.trim_end_matches('.').to_lowercase().as_str())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        let start = &text[..text.floor_char_boundary(40)];
        (self.parse)(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(start), &self))
    }
}

fn join<T: Copy, const N: usize>(items: &[T], to_bytes: fn(T) -> [u8; N]) -> String {
    BASE64_STANDARD.encode(items.iter().copied().map(to_bytes).collect::<Vec<_>>().as_flattened())
}

fn split<T, const N: usize>(text: &str, from_bytes: fn([u8; N]) -> T) -> Option<Vec<T>> {
    let bytes = BASE64_STANDARD.decode(text).ok()?;
    let (items, rest) = bytes.as_chunks();
    rest.is_empty().then(|| items.iter().copied().map(from_bytes).collect())
}

/// A string; or its UTF-16 units, if it holds a lone surrogate.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Spelling", into = "Spelling")]
pub struct Text(pub NbtString);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected text: a string, or {\"utf16\":[…]}")]
enum Spelling {
    Plain(String),
    Units { utf16: Vec<u16> },
}

impl From<Spelling> for Text {
    fn from(spelling: Spelling) -> Self {
        match spelling {
            Spelling::Plain(text) => Self(text.into()),
            Spelling::Units { utf16 } => Self(NbtString::from_units(&utf16)),
        }
    }
}

impl From<Text> for Spelling {
    fn from(Text(text): Text) -> Self {
        text.as_str().map_or_else(|| Self::Units { utf16: text.units().collect() }, |plain| Self::Plain(plain.into()))
    }
}
