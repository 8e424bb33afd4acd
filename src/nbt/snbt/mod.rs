//! SNBT, the text form of NBT, in the grammar of 1.21.5.
//!
//! [`Value`] and [`Compound`] print compactly through `Display` and parse through `FromStr`. [`parse`]
//! takes limits, and [`Format`] has the other layouts.
//!
//! ```
//! use chunkproof::nbt::{Compound, snbt::Format};
//!
//! let item: Compound = "{id: 'minecraft:stone', count: 0x40, tags: [B; 1, 240ub,]}".parse()?;
//! assert_eq!(item.to_string(), r#"{count:64,id:"minecraft:stone",tags:[B;1B,-16B]}"#);
//! assert_eq!(Format::INDENTED.text(&"{a:[1,2]}".parse()?), "{\n  a: [1, 2]\n}");
//! # Ok::<(), chunkproof::Error>(())
//! ```
//!
//! The game has no spelling for some values. Here they are `float(NaN)`, `double(-Infinity)` and so on,
//! `""` for an empty key, and `\uD800` for a lone surrogate.

mod decimal;
mod file;
mod json;
mod literal;
mod parse;
mod print;
mod quoted;
mod word;

use std::{fmt, str::FromStr};

pub use file::{Encoding, FileOptions, NbtFile};
pub use json::Untyped;
pub use print::{Colours, Format};
pub(crate) use word::uuid;

use super::{Compound, Value};
use crate::error::{Error, Result};
use crate::limits::Limits;
use parse::Parser;

/// Text may be this many times the byte limit, since it spends up to seven characters on a stored byte.
const TEXT_GROWTH: usize = 8;

/// Reads one value in the grammar of 1.21.5, which also covers the text that earlier versions printed.
///
/// An error gives the line and column. A byte order mark is skipped, and -0.0 becomes 0.0.
///
/// ```
/// use chunkproof::{Limits, nbt::snbt};
///
/// let error = snbt::parse("{\n  a: 300b\n}", &Limits::DEFAULT).unwrap_err();
/// assert_eq!(error.to_string(), "line 2, column 6: `300b` is out of range for a Byte (-128 to 127)");
/// ```
pub fn parse(text: &str, limits: &Limits) -> Result<Value> {
    Parser::new(text, limits, false).whole()
}

/// Reads hand-written text as the game did before 1.21.5, when any bare word that was not a plain
/// number in range was a string: `1.20.4`, `007` and `300b`, but also `0x10` and `1e3`.
///
/// ```
/// use chunkproof::{Limits, nbt::snbt};
///
/// assert_eq!(snbt::parse_older("[1.20.4, 0x10]", &Limits::DEFAULT)?.to_string(), r#"["1.20.4","0x10"]"#);
/// # Ok::<(), chunkproof::Error>(())
/// ```
pub fn parse_older(text: &str, limits: &Limits) -> Result<Value> {
    Parser::new(text, limits, true).whole()
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text, &Limits::DEFAULT)
    }
}

impl FromStr for Compound {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse()? {
            Value::Compound(compound) => Ok(compound),
            other => Err(Error::malformed(format!("expected a Compound, found {}", other.tag()))),
        }
    }
}

/// `{}` is [`Format::COMPACT`], and `{:#}` is [`Format::INDENTED`].
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format_of(f).text(self))
    }
}

/// `{}` is [`Format::COMPACT`], and `{:#}` is [`Format::INDENTED`].
impl fmt::Display for Compound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format_of(f).compound_text(self))
    }
}

fn format_of(f: &fmt::Formatter<'_>) -> Format {
    if f.alternate() { Format::INDENTED } else { Format::COMPACT }
}
