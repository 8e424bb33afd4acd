//! Validated binary NBT.

use std::{borrow::Cow, fmt};

use super::scan::{Extent, Scanner};
use super::tag::Tag;
use super::view::{CompoundRef, Cursor, ValueRef};
use crate::error::{Error, Result};
use crate::limits::Limits;

/// Uncompressed NBT that is known to be well formed, borrowed or owned. Reading it cannot fail.
///
/// Its only allocation is twelve bytes for each compound or list, with which a look-up steps over
/// any value in constant time. Bytes after the root are ignored, as in the game.
#[derive(Clone)]
pub struct Document<'a> {
    pub(super) bytes: Cow<'a, [u8]>,
    pub(super) extents: Vec<Extent>,
    pub(super) wide_text: bool,
    /// Where the root's payload starts and ends.
    start: usize,
    end: usize,
}

impl<'a> Document<'a> {
    /// Validates the form of files and chunks: a compound with a name.
    pub fn named(bytes: impl Into<Cow<'a, [u8]>>, limits: &Limits) -> Result<Self> {
        let bytes = bytes.into();
        let start = match *bytes {
            [10, high, low, ..] => 3 + usize::from(u16::from_be_bytes([high, low])),
            [] | [10, ..] => 3,
            [id, ..] => {
                let found = Tag::from_id(id).map_or_else(|| format!("unknown tag id {id}"), |tag| tag.to_string());
                return Err(Error::malformed(format!("NBT byte 0: the root must be a Compound, found {found}")));
            }
        };
        Self::scan(bytes, start, limits)
    }

    /// Validates the network form: any tag with no name, or a lone 0 for no tag.
    pub fn nameless(bytes: impl Into<Cow<'a, [u8]>>, limits: &Limits) -> Result<Self> {
        Self::scan(bytes.into(), 1, limits)
    }

    fn scan(bytes: Cow<'a, [u8]>, start: usize, limits: &Limits) -> Result<Self> {
        if bytes.len() > limits.max_bytes() {
            return Err(limits.too_large());
        } else if bytes.is_empty() {
            return Err(Error::malformed("empty: there is no NBT"));
        } else if bytes.len() < start {
            return Err(Error::malformed("NBT byte 1: cut short in the root's name"));
        }
        let mut scanner = Scanner::new(&bytes, limits);
        let end = if bytes[0] == 0 { start } else { scanner.root(bytes[0], start)? };
        let Scanner { extents, wide_text, .. } = scanner;
        Ok(Self { bytes, extents, wide_text, start, end })
    }

    /// The root, or `None` for the network form's "no tag".
    pub fn root(&self) -> Option<ValueRef<'_>> {
        (self.bytes[0] != 0).then(|| Cursor::new(self, self.start, 0).value(self.bytes[0]))
    }

    /// The root as a compound, which that of a named document always is.
    pub fn compound(&self) -> Result<CompoundRef<'_>> {
        self.root().and_then(ValueRef::as_compound).ok_or_else(|| Error::malformed("the root is not a Compound"))
    }

    /// The root's name as stored. The game never decodes it, so it need not be valid text.
    pub fn name(&self) -> &[u8] {
        self.bytes.get(3..self.start).unwrap_or_default()
    }

    /// The bytes up to the root's end.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.end]
    }

    /// The bytes after the root's end.
    pub fn trailing(&self) -> &[u8] {
        &self.bytes[self.end..]
    }

    /// Whether every string is ASCII, so that equal strings have equal bytes.
    pub fn is_ascii(&self) -> bool {
        !self.wide_text
    }

    /// The same document, owning its bytes.
    pub fn into_owned(self) -> Document<'static> {
        Document {
            bytes: Cow::Owned(self.bytes.into_owned()),
            extents: self.extents,
            wide_text: self.wide_text,
            start: self.start,
            end: self.end,
        }
    }
}

impl fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Document").field(&self.root()).finish()
    }
}
