//! The editable tree.

use super::{Compound, NbtString, Number, Tag};

/// An NBT value as the game holds it in memory. A list may mix types; wrappers exist only in the bytes.
///
/// Equality is the game's: key order is free, and any two NaNs are the same.
#[derive(Clone, Debug)]
pub enum Value {
    /// A Byte.
    Byte(i8),
    /// A Short.
    Short(i16),
    /// An Int.
    Int(i32),
    /// A Long.
    Long(i64),
    /// A Float.
    Float(f32),
    /// A Double.
    Double(f64),
    /// A ByteArray. Java reads its bytes as signed.
    ByteArray(Vec<u8>),
    /// A String.
    String(NbtString),
    /// A List.
    List(Vec<Value>),
    /// A Compound.
    Compound(Compound),
    /// An IntArray.
    IntArray(Vec<i32>),
    /// A LongArray.
    LongArray(Vec<i64>),
}

impl Value {
    /// Its type.
    #[inline]
    pub fn tag(&self) -> Tag {
        match self {
            Self::Byte(_) => Tag::Byte,
            Self::Short(_) => Tag::Short,
            Self::Int(_) => Tag::Int,
            Self::Long(_) => Tag::Long,
            Self::Float(_) => Tag::Float,
            Self::Double(_) => Tag::Double,
            Self::ByteArray(_) => Tag::ByteArray,
            Self::String(_) => Tag::String,
            Self::List(_) => Tag::List,
            Self::Compound(_) => Tag::Compound,
            Self::IntArray(_) => Tag::IntArray,
            Self::LongArray(_) => Tag::LongArray,
        }
    }

    /// A list of these elements.
    pub fn list<T: Into<Value>>(elements: impl IntoIterator<Item = T>) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }

    /// The number, if it is any numeric tag.
    pub fn as_number(&self) -> Option<Number> {
        Some(match *self {
            Self::Byte(n) => Number::Integer(n.into()),
            Self::Short(n) => Number::Integer(n.into()),
            Self::Int(n) => Number::Integer(n.into()),
            Self::Long(n) => Number::Integer(n),
            Self::Float(x) => Number::Float(x),
            Self::Double(x) => Number::Double(x),
            _ => return None,
        })
    }

    /// The text, if it is a string with no lone surrogate.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(string) = self { string.as_str() } else { None }
    }

    /// The elements, if it is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// The elements to edit, if it is a list.
    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Value>> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// The compound, if it is one.
    pub fn as_compound(&self) -> Option<&Compound> {
        if let Self::Compound(compound) = self { Some(compound) } else { None }
    }

    /// The compound to edit, if it is one.
    pub fn as_compound_mut(&mut self) -> Option<&mut Compound> {
        if let Self::Compound(compound) = self { Some(compound) } else { None }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Byte(a), Self::Byte(b)) => a == b,
            (Self::Short(a), Self::Short(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Long(a), Self::Long(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b || a.is_nan() && b.is_nan(),
            (Self::Double(a), Self::Double(b)) => a == b || a.is_nan() && b.is_nan(),
            (Self::ByteArray(a), Self::ByteArray(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Compound(a), Self::Compound(b)) => a == b,
            (Self::IntArray(a), Self::IntArray(b)) => a == b,
            (Self::LongArray(a), Self::LongArray(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

macro_rules! value_from {
    ($($source:ty => $variant:ident),* $(,)?) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from! {
    bool => Byte, i8 => Byte, i16 => Short, i32 => Int, i64 => Long, f32 => Float, f64 => Double,
    &str => String, String => String, NbtString => String, Compound => Compound,
    Vec<u8> => ByteArray, Vec<i32> => IntArray, Vec<i64> => LongArray, Vec<Value> => List,
}
