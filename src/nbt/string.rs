//! The editable tree's strings.

use std::{cmp::Ordering, fmt};

use super::mutf8::{NbtStr, display, encode, is_plain};
use super::window;

/// An owned string. Up to 30 ASCII characters take no allocation. It sorts by UTF-16 unit, as Java's
/// do, and displays a lone surrogate as `\uD800`.
///
/// ```
/// use chunkproof::nbt::NbtString;
///
/// assert_eq!(NbtString::from("stone").as_str(), Some("stone"));
/// assert_eq!(NbtString::from_units(&[0xd800]).as_str(), None);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NbtString(Repr);

/// Each string has exactly one form: the first that can hold it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    /// A length and that many ASCII bytes without NUL, then zeros. They are their own modified UTF-8,
    /// and are loaded, compared and written whole, with no branch on the length.
    Short(u8, [u8; SHORT]),
    Text(Box<str>),
    /// It holds a lone surrogate.
    Units(Box<[u16]>),
}

const SHORT: usize = 30;

impl NbtString {
    /// The string of these UTF-16 units.
    pub fn from_units(units: &[u16]) -> Self {
        String::from_utf16(units).map_or_else(|_| Self(Repr::Units(units.into())), Self::from)
    }

    /// The first `len` bytes of `source` as a string, if they make a short one and `source` has bytes to spare.
    #[inline(always)]
    pub(super) fn short(source: &[u8], len: usize) -> Option<Self> {
        let window = source.first_chunk().filter(|window| len <= SHORT && window::starts_plain(window, len))?;
        Some(Self(Repr::Short(len as u8, *window::start(window, len).first_chunk()?)))
    }

    /// The text, or `None` if it holds a lone surrogate.
    #[inline]
    #[allow(unsafe_code)]
    pub fn as_str(&self) -> Option<&str> {
        match &self.0 {
            // SAFETY: both places that make this form check that the bytes are ASCII.
            Repr::Short(len, bytes) => {
                Some(unsafe { std::str::from_utf8_unchecked(&bytes[..usize::from(*len).min(SHORT)]) })
            }
            Repr::Text(text) => Some(text),
            Repr::Units(_) => None,
        }
    }

    /// Whether it is the empty string.
    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self.0, Repr::Short(0, _))
    }

    /// The UTF-16 units.
    pub fn units(&self) -> impl Iterator<Item = u16> + '_ {
        let units = if let Repr::Units(units) = &self.0 { &units[..] } else { &[] };
        self.as_str().unwrap_or_default().encode_utf16().chain(units.iter().copied())
    }

    /// Appends its modified UTF-8, with no length before it.
    pub fn encode(&self, output: &mut Vec<u8>) {
        match self.as_str() {
            Some(text) if is_plain(text.as_bytes()) => output.extend_from_slice(text.as_bytes()),
            _ => encode(self.units(), output),
        }
    }

    /// Appends a short string with its length. Returns false, with nothing appended, for any other.
    #[inline(always)]
    pub(super) fn write_short(&self, output: &mut Vec<u8>) -> bool {
        let Repr::Short(len, bytes) = &self.0 else { return false };
        let end = output.len() + 2 + usize::from(*len);
        output.reserve(2 + SHORT);
        output.extend_from_slice(&[0, *len]);
        output.extend_from_slice(bytes);
        output.truncate(end);
        true
    }

    /// Ten bits in which different keys of one compound mostly differ.
    #[inline]
    pub(super) fn fingerprint(&self) -> usize {
        let Repr::Short(len, bytes) = &self.0 else { return 0 };
        let words = bytes
            .as_chunks()
            .0
            .iter()
            .fold(u64::from(*len), |mixed, word| mixed.rotate_left(9) ^ u64::from_le_bytes(*word));
        (words.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize
    }
}

impl Default for NbtString {
    fn default() -> Self {
        "".into()
    }
}

impl From<NbtStr<'_>> for NbtString {
    fn from(stored: NbtStr<'_>) -> Self {
        match stored.as_utf8() {
            Some(text) => text.into(),
            None => Self::from_units(&stored.units().collect::<Vec<_>>()),
        }
    }
}

impl From<&str> for NbtString {
    #[inline]
    fn from(text: &str) -> Self {
        if text.len() > SHORT || !is_plain(text.as_bytes()) {
            return Self(Repr::Text(text.into()));
        }
        let mut bytes = [0; SHORT];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Self(Repr::Short(text.len() as u8, bytes))
    }
}

impl From<String> for NbtString {
    fn from(text: String) -> Self {
        if text.len() > SHORT { Self(Repr::Text(text.into())) } else { text.as_str().into() }
    }
}

impl PartialEq<str> for NbtString {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.as_str() == Some(other)
    }
}

impl PartialEq<&str> for NbtString {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl Ord for NbtString {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.as_str(), other.as_str()) {
            // UTF-8 and UTF-16 order differ only between two characters that are both past U+D7FF.
            (Some(a), Some(b)) if a.is_ascii() => a.cmp(b),
            _ => self.units().cmp(other.units()),
        }
    }
}

impl PartialOrd for NbtString {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for NbtString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = self.as_str() { f.pad(text) } else { display(self.units(), f) }
    }
}

impl fmt::Debug for NbtString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(f)
    }
}
