//! NBT in JSON: a flat list of nodes, so that deep NBT needs no deep JSON.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::protocol::to_json;
use super::wire::{Bytes, DoubleBits, FloatBits, Long, Text};
use crate::nbt::{Compound, NbtString, Value};
use crate::{Error, Limits, Result};

/// Loaded NBT, as nodes in pre-order. "No tag" has no nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tree(pub Vec<Node>);

/// `[key, type, value]`. Only a child of a compound has a key, and a container's value is its number of children.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Node(pub Option<Text>, pub NodeType, pub Json);

/// The type of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is the tag of its name")]
pub enum NodeType {
    Byte,
    Short,
    Int,
    Long,
    Float,
    Double,
    ByteArray,
    String,
    List,
    Compound,
    IntArray,
    LongArray,
}

impl Node {
    /// The node for `value`, without its children.
    pub fn of(key: Option<&NbtString>, value: &Value) -> Self {
        let bytes = |bytes| to_json(&Bytes(bytes));
        let (kind, json) = match value {
            Value::Byte(n) => (NodeType::Byte, (*n).into()),
            Value::Short(n) => (NodeType::Short, (*n).into()),
            Value::Int(n) => (NodeType::Int, (*n).into()),
            Value::Long(n) => (NodeType::Long, to_json(&Long(*n))),
            Value::Float(x) => (NodeType::Float, to_json(&FloatBits(x.to_bits()))),
            Value::Double(x) => (NodeType::Double, to_json(&DoubleBits(x.to_bits()))),
            Value::ByteArray(items) => (NodeType::ByteArray, bytes(items.clone())),
            Value::String(text) => (NodeType::String, to_json(&Text(text.clone()))),
            Value::List(elements) => (NodeType::List, elements.len().into()),
            Value::Compound(entries) => (NodeType::Compound, entries.len().into()),
            Value::IntArray(items) => (NodeType::IntArray, bytes(items.iter().flat_map(|n| n.to_be_bytes()).collect())),
            Value::LongArray(items) => {
                (NodeType::LongArray, bytes(items.iter().flat_map(|n| n.to_be_bytes()).collect()))
            }
        };
        Self(key.cloned().map(Text), kind, json)
    }

    /// Its value, bit for bit. That of a container is empty.
    pub fn value(&self) -> Result<Value> {
        let json = &self.2;
        Ok(match self.1 {
            NodeType::Byte => i8::deserialize(json)?.into(),
            NodeType::Short => i16::deserialize(json)?.into(),
            NodeType::Int => i32::deserialize(json)?.into(),
            NodeType::Long => Long::deserialize(json)?.0.into(),
            NodeType::Float => f32::from_bits(FloatBits::deserialize(json)?.0).into(),
            NodeType::Double => f64::from_bits(DoubleBits::deserialize(json)?.0).into(),
            NodeType::ByteArray => Bytes::deserialize(json)?.0.into(),
            NodeType::String => Text::deserialize(json)?.0.into(),
            NodeType::List => Value::List(Vec::new()),
            NodeType::Compound => Compound::default().into(),
            NodeType::IntArray => items(json, i32::from_be_bytes)?.into(),
            NodeType::LongArray => items(json, i64::from_be_bytes)?.into(),
        })
    }
}

fn items<T, const N: usize>(json: &Json, from_bytes: fn([u8; N]) -> T) -> Result<Vec<T>> {
    match Bytes::deserialize(json)?.0.as_chunks() {
        (items, []) => Ok(items.iter().copied().map(from_bytes).collect()),
        _ => Err(Error::malformed(format!("an array's bytes are not a multiple of {N}"))),
    }
}

impl Tree {
    /// The tree of `root`.
    pub fn of(root: Option<&Value>) -> Self {
        let mut tree = Self(Vec::new());
        root.into_iter().for_each(|root| tree.push(None, root));
        tree
    }

    fn push(&mut self, key: Option<&NbtString>, value: &Value) {
        self.0.push(Node::of(key, value));
        match value {
            Value::List(elements) => elements.iter().for_each(|element| self.push(None, element)),
            Value::Compound(entries) => entries.iter().for_each(|(key, value)| self.push(Some(key), value)),
            _ => {}
        }
    }

    /// The value that it spells, bit for bit. Nodes left over, a missing node and a repeated key are errors.
    pub fn to_value(&self) -> Result<Option<Value>> {
        let mut nodes = self.0.iter();
        let root = nodes.next().map(|root| build(root, &mut nodes, Limits::MAX_DEPTH)).transpose()?;
        if nodes.len() > 0 { Err(Error::malformed("the tree has nodes after its root's last")) } else { Ok(root) }
    }
}

fn build(node: &Node, rest: &mut std::slice::Iter<'_, Node>, levels_left: usize) -> Result<Value> {
    let mut value = node.value()?;
    if !matches!(node.1, NodeType::List | NodeType::Compound) {
        return Ok(value);
    }
    let levels_left = levels_left.checked_sub(1).ok_or_else(|| Limits::DEFAULT.too_deep())?;
    for _ in 0..u32::deserialize(&node.2)? {
        let child = rest.next().ok_or_else(|| Error::malformed("the tree ends before a container's last child"))?;
        let built = build(child, rest, levels_left)?;
        match (&mut value, &child.0) {
            (Value::List(elements), None) => elements.push(built),
            (Value::Compound(entries), Some(Text(key))) => {
                if entries.insert(key.clone(), built).is_some() {
                    return Err(Error::malformed(format!("the tree has the key {key:?} twice in one compound")));
                }
            }
            _ => return Err(Error::malformed("a node has a key if and only if it is a child of a compound")),
        }
    }
    Ok(value)
}
