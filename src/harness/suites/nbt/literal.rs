//! NBT exactly as it is spelled, in a tree that can be edited.
//!
//! Cases are built from it and answers are compared on it, since [`Value`] forgets all that the game normalises.

use std::collections::BTreeMap;
use std::fmt;

use crate::harness::ops::nbt::Root;
use crate::nbt::{NbtStr, NbtString, Tag, Value, ValueRef};
use crate::text::hex;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Literal {
    /// A number, string or array, and its bytes without any length.
    Leaf(Tag, Vec<u8>),
    /// The element id and the elements.
    List(u8, Vec<Literal>),
    Compound(Vec<(Vec<u8>, Literal)>),
}

/// The bytes of one item of an array.
pub(super) fn item_size(tag: Tag) -> Option<usize> {
    match tag {
        Tag::ByteArray => Some(1),
        Tag::IntArray => Some(4),
        Tag::LongArray => Some(8),
        _ => None,
    }
}

/// The game's spelling of `units`.
pub(super) fn spell_units(units: &[u16]) -> Vec<u8> {
    spell_string(&NbtString::from_units(units))
}

pub(super) fn spell_string(string: &NbtString) -> Vec<u8> {
    let mut bytes = Vec::new();
    string.encode(&mut bytes);
    bytes
}

/// The game's spelling of a string that is spelled `bytes`.
pub(super) fn respell(bytes: &[u8]) -> Vec<u8> {
    NbtStr::new(bytes).map_or_else(|| bytes.to_vec(), |text| text.canonical().into_owned())
}

/// Lends the bytes of a number, string or array, without any length. Those of a container are its whole payload.
pub(super) fn with_leaf_bytes<T>(leaf: ValueRef<'_>, take: impl FnOnce(&[u8]) -> T) -> T {
    match leaf {
        ValueRef::Byte(n) => take(&n.to_be_bytes()),
        ValueRef::Short(n) => take(&n.to_be_bytes()),
        ValueRef::Int(n) => take(&n.to_be_bytes()),
        ValueRef::Long(n) => take(&n.to_be_bytes()),
        ValueRef::Float(x) => take(&x.to_be_bytes()),
        ValueRef::Double(x) => take(&x.to_be_bytes()),
        ValueRef::String(text) => take(text.bytes()),
        ValueRef::ByteArray(items) => take(items),
        ValueRef::IntArray(items) => take(items.bytes()),
        ValueRef::LongArray(items) => take(items.bytes()),
        ValueRef::List(list) => take(list.bytes()),
        ValueRef::Compound(compound) => take(compound.bytes()),
    }
}

impl Literal {
    /// The root `{a: self}`.
    pub fn under_a(self) -> Self {
        Self::Compound(vec![(b"a".into(), self)])
    }

    /// A list of elements of one type.
    pub fn list(elements: Vec<Self>) -> Self {
        Self::List(elements.first().map_or(0, |first| first.tag() as u8), elements)
    }

    /// The wrapper `{"": self}`.
    pub fn wrapped(self) -> Self {
        Self::Compound(vec![(Vec::new(), self)])
    }

    pub fn from_view(view: ValueRef<'_>) -> Self {
        match view {
            ValueRef::List(list) => Self::List(list.element_id(), list.iter().map(Self::from_view).collect()),
            ValueRef::Compound(compound) => {
                Self::Compound(compound.iter().map(|(key, it)| (key.bytes().into(), Self::from_view(it))).collect())
            }
            leaf => Self::Leaf(leaf.tag(), with_leaf_bytes(leaf, <[u8]>::to_vec)),
        }
    }

    /// A value as it is in memory: its lists have no element id, and may mix types.
    pub fn from_value(value: &Value) -> Self {
        let bytes = match value {
            Value::List(elements) => return Self::List(0, elements.iter().map(Self::from_value).collect()),
            Value::Compound(entries) => {
                return Self::Compound(
                    entries.iter().map(|(key, it)| (spell_string(key), Self::from_value(it))).collect(),
                );
            }
            Value::Byte(n) => n.to_be_bytes().into(),
            Value::Short(n) => n.to_be_bytes().into(),
            Value::Int(n) => n.to_be_bytes().into(),
            Value::Long(n) => n.to_be_bytes().into(),
            Value::Float(x) => x.to_be_bytes().into(),
            Value::Double(x) => x.to_be_bytes().into(),
            Value::String(text) => spell_string(text),
            Value::ByteArray(items) => items.clone(),
            Value::IntArray(items) => items.iter().flat_map(|n| n.to_be_bytes()).collect(),
            Value::LongArray(items) => items.iter().flat_map(|n| n.to_be_bytes()).collect(),
        };
        Self::Leaf(value.tag(), bytes)
    }

    pub fn tag(&self) -> Tag {
        match self {
            Self::Leaf(tag, _) => *tag,
            Self::List(..) => Tag::List,
            Self::Compound(_) => Tag::Compound,
        }
    }

    /// Its value, if it is a Float or a Double.
    pub fn real(&self) -> Option<f64> {
        match self {
            Self::Leaf(Tag::Float, bytes) => Some(f32::from_be_bytes(*bytes.as_array()?).into()),
            Self::Leaf(Tag::Double, bytes) => Some(f64::from_be_bytes(*bytes.as_array()?)),
            _ => None,
        }
    }

    pub fn is_wrapper(&self) -> bool {
        matches!(self, Self::Compound(entries) if !entries.is_empty() && entries.iter().all(|(key, _)| key.is_empty()))
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (elements, entries) = match self {
            Self::Leaf(..) => (&[][..], &[][..]),
            Self::List(_, elements) => (&elements[..], &[][..]),
            Self::Compound(entries) => (&[][..], &entries[..]),
        };
        elements.iter().chain(entries.iter().map(|(_, value)| value))
    }

    /// It and all below it.
    pub fn nodes(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|node| waiting.extend(node.children())))
    }

    /// The spelling of each key and string in it.
    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.nodes().flat_map(|node| {
            let (text, entries) = match node {
                Self::Leaf(Tag::String, text) => (Some(&text[..]), &[][..]),
                Self::Compound(entries) => (None, &entries[..]),
                _ => (None, &[][..]),
            };
            text.into_iter().chain(entries.iter().map(|(key, _)| &key[..]))
        })
    }

    /// The lists and compounds that it nests, itself included.
    pub fn depth(&self) -> usize {
        self.children().map(Self::depth).max().unwrap_or(0) + usize::from(!matches!(self, Self::Leaf(..)))
    }

    /// What the game makes of it, so that two spellings of one value are equal. Without `unwrap`, wrappers stay.
    pub fn loaded(&self, unwrap: bool) -> Self {
        match self {
            Self::Leaf(tag, bytes) => match self.real() {
                Some(0.0) => Self::Leaf(*tag, vec![0; bytes.len()]),
                Some(x) if x.is_nan() => Self::nan(*tag),
                _ if *tag == Tag::String => Self::Leaf(*tag, respell(bytes)),
                _ => self.clone(),
            },
            Self::List(_, elements) => {
                let load = |element: &Self| match element.children().last() {
                    Some(inner) if unwrap && element.is_wrapper() => inner.loaded(unwrap),
                    _ => element.loaded(unwrap),
                };
                Self::List(0, elements.iter().map(load).collect())
            }
            Self::Compound(entries) => {
                let last_wins: BTreeMap<_, _> = entries.iter().map(|(key, value)| (respell(key), value)).collect();
                Self::Compound(last_wins.into_iter().map(|(key, value)| (key, value.loaded(unwrap))).collect())
            }
        }
    }

    /// The one NaN that the game writes.
    pub fn nan(tag: Tag) -> Self {
        Self::Leaf(tag, if tag == Tag::Float { vec![0x7f, 0xc0, 0, 0] } else { vec![0x7f, 0xf8, 0, 0, 0, 0, 0, 0] })
    }

    /// Applies `edit` to it and all below it.
    pub fn edit_all(&mut self, edit: &impl Fn(&mut Self)) {
        edit(self);
        match self {
            Self::Leaf(..) => {}
            Self::List(_, elements) => elements.iter_mut().for_each(|element| element.edit_all(edit)),
            Self::Compound(entries) => entries.iter_mut().for_each(|(_, value)| value.edit_all(edit)),
        }
    }

    /// Sorts each compound by its keys' text. Equal keys keep their order, which decides the one that wins.
    pub fn sorted(mut self) -> Self {
        self.edit_all(&|node| {
            if let Self::Compound(entries) = node {
                entries.sort_by_cached_key(|(key, _)| respell(key));
            }
        });
        self
    }

    /// Its bytes as a root. `name` is left out of a nameless one.
    pub fn to_bytes(&self, root: Root, name: &[u8]) -> Vec<u8> {
        let mut bytes = vec![self.tag() as u8];
        if root == Root::Named {
            write_text(name, &mut bytes);
        }
        self.write(&mut bytes);
        bytes
    }

    fn write(&self, output: &mut Vec<u8>) {
        match self {
            Self::Leaf(Tag::String, text) => write_text(text, output),
            Self::Leaf(tag, bytes) => {
                output.extend(item_size(*tag).into_iter().flat_map(|size| ((bytes.len() / size) as u32).to_be_bytes()));
                output.extend_from_slice(bytes);
            }
            Self::List(id, elements) => {
                output.push(*id);
                output.extend((elements.len() as u32).to_be_bytes());
                elements.iter().for_each(|element| element.write(output));
            }
            Self::Compound(entries) => {
                for (key, value) in entries {
                    output.push(value.tag() as u8);
                    write_text(key, output);
                    value.write(output);
                }
                output.push(0);
            }
        }
    }

    /// A list of any elements, wrapped as the game stores them.
    pub fn stored_list(elements: Vec<Self>) -> Self {
        let mixed = elements.windows(2).any(|pair| pair[0].tag() != pair[1].tag());
        let wrap = |it: Self| if it.is_wrapper() || mixed && it.tag() != Tag::Compound { it.wrapped() } else { it };
        Self::list(elements.into_iter().map(wrap).collect())
    }

    /// A value [from memory](Self::from_value), with all of its lists as the game stores them.
    pub fn stored(self) -> Self {
        match self {
            Self::Leaf(..) => self,
            Self::List(_, elements) => Self::stored_list(elements.into_iter().map(Self::stored).collect()),
            Self::Compound(entries) => {
                Self::Compound(entries.into_iter().map(|(key, it)| (key, it.stored())).collect())
            }
        }
    }
}

fn write_text(text: &[u8], output: &mut Vec<u8>) {
    output.extend((text.len() as u16).to_be_bytes());
    output.extend_from_slice(text);
}

/// A string or key, quoted, with all but printable ASCII as `\uXXXX`; and its bytes, if the game spells it otherwise.
pub(super) fn quote(bytes: &[u8]) -> String {
    let unit = |unit: u16| match unit {
        0x22 | 0x5c => format!("\\{}", char::from(unit as u8)),
        0x20..0x7f => char::from(unit as u8).into(),
        _ => format!("\\u{unit:04X}"),
    };
    let quoted: String = NbtStr::new(bytes).into_iter().flat_map(NbtStr::units).map(unit).collect();
    if NbtStr::new(bytes).is_some() && respell(bytes) == bytes {
        format!("\"{quoted}\"")
    } else {
        format!("\"{quoted}\"<{}>", hex(bytes))
    }
}

/// As SNBT, with what that cannot spell in angle brackets.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let integer =
            |bytes: &[u8]| bytes[1..].iter().fold(i64::from(bytes[0] as i8), |n, &byte| n << 8 | i64::from(byte));
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Leaf(Tag::String, text) => f.write_str(&quote(text)),
            Self::Leaf(tag, bytes) => match (self.real(), item_size(*tag)) {
                (Some(x), _) if x.is_nan() => write!(f, "NaN<{}>", hex(bytes)),
                (Some(x), _) if *tag == Tag::Float => write!(f, "{:?}f", x as f32),
                (Some(x), _) => write!(f, "{x:?}d"),
                (_, Some(size)) => {
                    write!(f, "[{};", &tag.to_string()[..1])?;
                    bytes
                        .chunks(size)
                        .enumerate()
                        .try_for_each(|(at, item)| write!(f, "{}{}", comma(at), integer(item)))?;
                    f.write_str("]")
                }
                _ => write!(f, "{}{}", integer(bytes), ["b", "s", "", "L"][*tag as usize - 1]),
            },
            Self::List(id @ 1.., elements) if elements.is_empty() => write!(f, "[]<type {id}>"),
            Self::List(_, elements) => {
                f.write_str("[")?;
                elements.iter().enumerate().try_for_each(|(at, element)| write!(f, "{}{element}", comma(at)))?;
                f.write_str("]")
            }
            Self::Compound(entries) => {
                f.write_str("{")?;
                for (at, (key, value)) in entries.iter().enumerate() {
                    let quoted = quote(key);
                    let is_bare = !key.is_empty() && key.iter().all(|&c| c.is_ascii_alphanumeric() || c == b'_');
                    write!(f, "{}{}:{value}", comma(at), if is_bare { quoted.trim_matches('"') } else { &quoted })?;
                }
                f.write_str("}")
            }
        }
    }
}
