//! Operations on binary NBT.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Op, Operation, Written};
use crate::harness::tree::{Node, Tree};
use crate::harness::wire::{Bytes, DoubleBits, FloatBits, Long};
use crate::nbt::{Document, Number, Value, ValueRef, Writer};
use crate::{Error, Limits, Result};

pub(super) const OPS: &[Op] = &[Op::of::<Roundtrip>(), Op::of::<Decode>(), Op::of::<Encode>(), Op::of::<Coerce>()];

/// The two forms of an NBT root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Root {
    /// That of files: a compound with a name.
    Named,
    /// That of the network: any tag with no name, or a lone 0 for no tag.
    Nameless,
}

impl Root {
    /// The literal view of `bytes`.
    pub fn view(self, bytes: &[u8]) -> Result<Document<'_>> {
        match self {
            Self::Named => Document::named(bytes, &Limits::DEFAULT),
            Self::Nameless => Document::nameless(bytes, &Limits::DEFAULT),
        }
    }

    /// Writes `value` as the game would, under `name` if this form has one.
    pub fn write(self, name: &[u8], value: Option<&Value>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, &Limits::DEFAULT);
        match (self, value) {
            (Self::Named, Some(Value::Compound(root))) => writer.named(name, root)?,
            (Self::Named, _) => return Err(Error::invalid("a named root must be a Compound")),
            (Self::Nameless, _) => writer.nameless(value)?,
        }
        Ok(bytes)
    }
}

impl Bytes {
    /// A value as NBT with a nameless root, if it can be written.
    pub(in crate::harness) fn of_nbt(value: &Value) -> Option<Self> {
        Root::Nameless.write(b"", Some(value)).ok().map(Self)
    }

    /// The value that it holds, if it is NBT with a nameless root.
    pub(in crate::harness) fn to_nbt(&self) -> Option<Value> {
        Root::Nameless.view(&self.0).ok()?.root().map(ValueRef::to_value)
    }
}

/// Loads NBT, then writes it with the same kind of root.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Roundtrip {
    /// The form of the root.
    pub root: Root,
    /// Uncompressed NBT.
    pub bytes: Bytes,
}

impl Operation for Roundtrip {
    const NAME: &'static str = "nbt.roundtrip";
    type Output = Written;

    fn answer(self) -> Result<Written> {
        let document = self.root.view(&self.bytes.0)?;
        Ok(self.root.write(document.name(), document.root().map(ValueRef::to_value).as_ref())?.into())
    }
}

/// Loads NBT into a tree.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Decode {
    /// The form of the root.
    pub root: Root,
    /// Uncompressed NBT.
    pub bytes: Bytes,
}

/// The result of [`Decode`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Decoded {
    /// The loaded values.
    pub tree: Tree,
}

impl Operation for Decode {
    const NAME: &'static str = "nbt.decode";
    type Output = Decoded;

    fn answer(self) -> Result<Decoded> {
        let document = self.root.view(&self.bytes.0)?;
        Ok(Decoded { tree: Tree::of(document.root().map(ValueRef::to_value).as_ref()) })
    }
}

/// Writes a tree as NBT.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Encode {
    /// The form of the root.
    pub root: Root,
    /// The values to write.
    pub tree: Tree,
}

impl Operation for Encode {
    const NAME: &'static str = "nbt.encode";
    type Output = Written;

    fn answer(self) -> Result<Written> {
        Ok(self.root.write(b"", self.tree.to_value()?.as_ref())?.into())
    }
}

/// Reads tags as every kind of number.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Coerce {
    /// Single nodes.
    pub values: Vec<Node>,
}

/// The result of [`Coerce`].
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Coerced {
    /// One for each value: `null` for a tag that is not a number.
    pub results: Vec<Option<Readings>>,
}

/// One number, as the game's two paths read it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Readings {
    /// By a tag's accessors, which round down.
    pub accessor: ByAccessor,
    /// By codecs, which truncate.
    pub codec: ByCodec,
}

/// A number as each accessor reads it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[allow(missing_docs, reason = "each field is named for its type")]
pub struct ByAccessor {
    pub byte: i8,
    pub short: i16,
    pub int: i32,
    pub long: Long,
    pub float: FloatBits,
    pub double: DoubleBits,
    pub boolean: bool,
}

/// A number as each codec reads it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[allow(missing_docs, reason = "each field is named for its type")]
pub struct ByCodec {
    pub int: i32,
    pub long: Long,
}

impl Operation for Coerce {
    const NAME: &'static str = "nbt.coerce";
    type Output = Coerced;

    fn answer(self) -> Result<Coerced> {
        let readings = |number: Number| {
            let is_nan = number.double().is_nan();
            let accessor = ByAccessor {
                byte: number.byte(),
                short: number.short(),
                int: number.int(),
                long: Long(number.long()),
                float: FloatBits(if is_nan { 0x7fc0_0000 } else { number.float().to_bits() }),
                double: DoubleBits(if is_nan { 0x7ff8 << 48 } else { number.double().to_bits() }),
                boolean: number.boolean(),
            };
            Readings { accessor, codec: ByCodec { int: number.codec_int(), long: Long(number.codec_long()) } }
        };
        let results = self.values.iter().map(|node| Ok(node.value()?.as_number().map(readings)));
        Ok(Coerced { results: results.collect::<Result<_>>()? })
    }
}
