//! Operations on NBT as text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::nbt::Root;
use super::{Op, Operation, Written};
use crate::harness::wire::{Bytes, Text};
use crate::nbt::snbt::Format;
use crate::{Error, Result};

pub(super) const OPS: &[Op] = &[Op::of::<Parse>(), Op::of::<Print>()];

/// Reads SNBT in the grammar of 1.21.5, and writes the value with a nameless root.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Parse {
    /// The text.
    pub text: Text,
}

impl Parse {
    /// The request to read `text`.
    pub fn of(text: &str) -> Self {
        Self { text: Text(text.into()) }
    }
}

impl Operation for Parse {
    const NAME: &'static str = "snbt.parse";
    type Output = Written;

    fn answer(self) -> Result<Written> {
        let text = self.text.0.as_str().ok_or_else(|| Error::malformed("a lone surrogate must be escaped"))?;
        Ok(Root::Nameless.write(b"", Some(&text.parse()?))?.into())
    }
}

/// Loads NBT, and prints it in the game's compact form.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Print {
    /// Uncompressed NBT, with a nameless root.
    pub bytes: Bytes,
}

/// The result of `snbt.print`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Printed {
    /// The text.
    pub text: Text,
}

impl Operation for Print {
    const NAME: &'static str = "snbt.print";
    type Output = Printed;

    fn answer(self) -> Result<Printed> {
        let document = Root::Nameless.view(&self.bytes.0)?;
        let root = document.root().ok_or_else(|| Error::invalid("there is no tag to print"))?;
        Ok(Printed { text: Text(Format::GAME.text(&root.to_value()).into()) })
    }
}
