//! Building the editable tree from the view, normalising as the game does when it loads.

use super::{Compound, CompoundRef, Document, ListRef, NbtString, Value, ValueRef};
use crate::error::Result;
use crate::limits::Limits;

/// Entries of the compounds now open. Gathering them here gives each compound one allocation of its own size.
type Pending = Vec<(NbtString, Value)>;

impl ValueRef<'_> {
    /// The value as the game loads it.
    pub fn to_value(self) -> Value {
        value(self, &mut Pending::new())
    }
}

impl CompoundRef<'_> {
    /// The compound as the game loads it.
    pub fn to_compound(self) -> Compound {
        compound(self, &mut Pending::with_capacity(64))
    }
}

impl Compound {
    /// Loads uncompressed NBT with a named root. [`Document::named`] also gives the name.
    pub fn from_bytes(bytes: &[u8], limits: &Limits) -> Result<Self> {
        Ok(Document::named(bytes, limits)?.compound()?.to_compound())
    }
}

#[inline]
fn value(view: ValueRef<'_>, pending: &mut Pending) -> Value {
    match view {
        ValueRef::Byte(n) => Value::Byte(n),
        ValueRef::Short(n) => Value::Short(n),
        ValueRef::Int(n) => Value::Int(n),
        ValueRef::Long(n) => Value::Long(n),
        ValueRef::Float(x) => Value::Float(if x == 0.0 { 0.0 } else { x }),
        ValueRef::Double(x) => Value::Double(if x == 0.0 { 0.0 } else { x }),
        ValueRef::ByteArray(bytes) => Value::ByteArray(bytes.to_vec()),
        ValueRef::String(string) => Value::String(string.into()),
        ValueRef::List(view) => Value::List(list(view, pending)),
        ValueRef::Compound(view) => Value::Compound(compound(view, pending)),
        ValueRef::IntArray(array) => Value::IntArray(array.iter().collect()),
        ValueRef::LongArray(array) => Value::LongArray(array.iter().collect()),
    }
}

fn list(view: ListRef<'_>, pending: &mut Pending) -> Vec<Value> {
    let mut elements = Vec::with_capacity(view.len());
    for element in view {
        elements.push(value(element.unwrapped(), pending));
    }
    elements
}

fn compound(view: CompoundRef<'_>, pending: &mut Pending) -> Compound {
    let start = pending.len();
    for (key, entry) in view {
        let entry = value(entry, pending);
        pending.push((key.into(), entry));
    }
    Compound::from_entries(pending.drain(start..).collect())
}
