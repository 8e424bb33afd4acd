//! Building the editable tree from the view, normalising as the game does when it loads.

use super::{Compound, CompoundRef, Document, ListRef, NbtStr, NbtString, Value, ValueRef};
use crate::error::Result;
use crate::limits::Limits;

impl ValueRef<'_> {
    /// The value as the game loads it.
    pub fn to_value(self) -> Value {
        value(self, &[])
    }
}

impl CompoundRef<'_> {
    /// The compound as the game loads it.
    pub fn to_compound(self) -> Compound {
        let (source, mut stored) = (self.source(), self.iter());
        let entry = |_| {
            let (key, entry) = stored.next().expect("the entries were counted");
            (string(key, source), value(entry, source))
        };
        Compound::from_entries((0..self.len()).map(entry).collect())
    }
}

impl Compound {
    /// Loads uncompressed NBT with a named root. [`Document::named`] also gives the name.
    pub fn from_bytes(bytes: &[u8], limits: &Limits) -> Result<Self> {
        Ok(Document::named(bytes, limits)?.compound()?.to_compound())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn value(view: ValueRef<'_>, source: &[u8]) -> Value {
    match view {
        ValueRef::Byte(n) => Value::Byte(n),
        ValueRef::Short(n) => Value::Short(n),
        ValueRef::Int(n) => Value::Int(n),
        ValueRef::Long(n) => Value::Long(n),
        ValueRef::Float(x) => Value::Float(if x == 0.0 { 0.0 } else { x }),
        ValueRef::Double(x) => Value::Double(if x == 0.0 { 0.0 } else { x }),
        ValueRef::ByteArray(bytes) => Value::ByteArray(bytes.to_vec()),
        ValueRef::String(stored) => Value::String(string(stored, source)),
        ValueRef::List(view) => Value::List(list(view, source)),
        ValueRef::Compound(view) => Value::Compound(view.to_compound()),
        ValueRef::IntArray(array) => Value::IntArray(array.iter().collect()),
        ValueRef::LongArray(array) => Value::LongArray(array.iter().collect()),
    }
}

fn list(view: ListRef<'_>, source: &[u8]) -> Vec<Value> {
    let mut stored = view.iter();
    (0..stored.len()).map(|_| value(stored.next().expect("the elements were counted").unwrapped(), source)).collect()
}

/// If `stored` lies in `source`, the bytes after it let a short string be copied whole.
#[inline(always)]
fn string(stored: NbtStr<'_>, source: &[u8]) -> NbtString {
    let onward = source.get(stored.bytes().as_ptr().addr().wrapping_sub(source.as_ptr().addr())..);
    onward.and_then(|onward| NbtString::short(onward, stored.bytes().len())).unwrap_or_else(|| stored.into())
}
