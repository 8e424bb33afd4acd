//! Modified UTF-8, in which Java stores strings of UTF-16 units, lone surrogates included.

use std::{borrow::Cow, fmt};

/// The length and value of the unit that starts `bytes`. Overlong forms and a raw NUL pass, as in the JDK.
#[inline]
fn first_unit(bytes: &[u8]) -> Option<(usize, u16)> {
    let low = |byte: u8| u16::from(byte & 0x3f);
    match *bytes {
        [a @ 0..0x80, ..] => Some((1, a.into())),
        [a @ 0xc0..0xe0, b @ 0x80..0xc0, ..] => Some((2, u16::from(a & 0x1f) << 6 | low(b))),
        [a @ 0xe0..0xf0, b @ 0x80..0xc0, c @ 0x80..0xc0, ..] => {
            Some((3, u16::from(a & 0x0f) << 12 | low(b) << 6 | low(c)))
        }
        _ => None,
    }
}

/// The offset of the first sequence that is not modified UTF-8.
pub(super) fn first_fault(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    while at < bytes.len() {
        match first_unit(&bytes[at..]) {
            Some((size, _)) => at += size,
            None => return Some(at),
        }
    }
    None
}

pub(super) fn encode(units: impl Iterator<Item = u16>, output: &mut Vec<u8>) {
    for unit in units {
        let tail = |shift: u32| 0x80 | (unit >> shift) as u8 & 0x3f;
        match unit {
            1..0x80 => output.push(unit as u8),
            0 | 0x80..0x800 => output.extend_from_slice(&[0xc0 | (unit >> 6) as u8, tail(0)]),
            _ => output.extend_from_slice(&[0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
        }
    }
}

/// A borrowed string, in the valid modified UTF-8 that it was stored as.
///
/// Two are equal if they hold the same units, however each is spelled; [`NbtStr::bytes`] shows the spelling.
#[derive(Clone, Copy)]
pub struct NbtStr<'a>(pub(super) &'a [u8]);

impl<'a> NbtStr<'a> {
    /// Checks that `bytes` are modified UTF-8.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        first_fault(bytes).is_none().then_some(Self(bytes))
    }

    /// The bytes as stored.
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    /// Whether it is the empty string.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The UTF-16 units.
    pub fn units(self) -> impl Iterator<Item = u16> + 'a {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let (size, unit) = first_unit(rest)?;
            rest = &rest[size..];
            Some(unit)
        })
    }

    /// The text, if the stored bytes are also plain UTF-8, as nearly all are.
    #[inline]
    #[allow(unsafe_code)]
    pub fn as_utf8(self) -> Option<&'a str> {
        if self.0.is_ascii() {
            // SAFETY: ASCII is UTF-8. For short strings this test is several times as fast as `from_utf8`.
            return Some(unsafe { std::str::from_utf8_unchecked(self.0) });
        }
        std::str::from_utf8(self.0).ok()
    }

    /// The text, or `None` if it holds a lone surrogate.
    #[inline]
    pub fn to_str(self) -> Option<Cow<'a, str>> {
        match self.as_utf8() {
            Some(text) => Some(Cow::Borrowed(text)),
            None => char::decode_utf16(self.units()).collect::<Result<String, _>>().ok().map(Cow::Owned),
        }
    }

    /// The bytes that the game would write for it: shortest forms, and NUL as `C0 80`.
    #[inline]
    pub fn canonical(self) -> Cow<'a, [u8]> {
        if is_plain(self.0) {
            return Cow::Borrowed(self.0);
        }
        let mut bytes = Vec::with_capacity(self.0.len());
        encode(self.units(), &mut bytes);
        Cow::Owned(bytes)
    }
}

/// Whether these bytes mean the same in UTF-8 and in the game's spelling: ASCII without NUL.
#[inline]
pub(super) fn is_plain(bytes: &[u8]) -> bool {
    const ONES: u64 = u64::MAX / 0xff;
    let odd = |word: &[u8; 8]| {
        let word = u64::from_ne_bytes(*word);
        (word | word.wrapping_sub(ONES)) & ONES << 7
    };
    match bytes.last_chunk() {
        Some(last) => bytes.as_chunks().0.iter().fold(odd(last), |seen, word| seen | odd(word)) == 0,
        None => bytes.iter().all(|&byte| byte as i8 > 0),
    }
}

impl PartialEq for NbtStr<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || !(self.0.is_ascii() && other.0.is_ascii()) && self.units().eq(other.units())
    }
}

impl Eq for NbtStr<'_> {}

impl PartialEq<&str> for NbtStr<'_> {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        // Any spelling that differs from UTF-8 is longer than it.
        self.0 == other.as_bytes()
            || self.0.len() > other.len() && !self.0.is_ascii() && self.units().eq(other.encode_utf16())
    }
}

/// Writes UTF-16 units, with a lone surrogate as `\uD800`.
pub(super) fn display(units: impl Iterator<Item = u16>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    char::decode_utf16(units).try_for_each(|unit| match unit {
        Ok(c) => write!(f, "{c}"),
        Err(lone) => write!(f, "\\u{:04X}", lone.unpaired_surrogate()),
    })
}

impl fmt::Display for NbtStr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = self.as_utf8() { f.pad(text) } else { display(self.units(), f) }
    }
}

impl fmt::Debug for NbtStr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(f)
    }
}
