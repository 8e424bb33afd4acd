//! The thirteen tag ids.

use std::fmt;

/// The type of an NBT value. Its discriminant is its id in the binary form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Tag {
    /// Closes a compound, and is the element type of an empty list.
    End,
    /// An `i8`; also a boolean.
    Byte,
    /// An `i16`.
    Short,
    /// An `i32`.
    Int,
    /// An `i64`.
    Long,
    /// An `f32`.
    Float,
    /// An `f64`.
    Double,
    /// An array of bytes.
    ByteArray,
    /// UTF-16 text, stored as modified UTF-8.
    String,
    /// Values in order.
    List,
    /// Values by name.
    Compound,
    /// An array of `i32`.
    IntArray,
    /// An array of `i64`.
    LongArray,
}

impl Tag {
    /// Every tag, in the order of their ids.
    pub const ALL: [Self; 13] = [
        Self::End,
        Self::Byte,
        Self::Short,
        Self::Int,
        Self::Long,
        Self::Float,
        Self::Double,
        Self::ByteArray,
        Self::String,
        Self::List,
        Self::Compound,
        Self::IntArray,
        Self::LongArray,
    ];

    /// The tag with this id.
    #[inline]
    pub fn from_id(id: u8) -> Option<Self> {
        Self::ALL.get(usize::from(id)).copied()
    }

    /// The size of a value, for the tags where it is fixed.
    #[inline]
    pub const fn fixed_size(self) -> Option<usize> {
        match self {
            Self::End => Some(0),
            Self::Byte => Some(1),
            Self::Short => Some(2),
            Self::Int | Self::Float => Some(4),
            Self::Long | Self::Double => Some(8),
            _ => None,
        }
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
