//! The literal, borrowed view of a validated document.

use std::{fmt, ops::Range};

use super::{ArrayRef, Document, NbtStr, Number, Tag};

/// A value exactly as it is stored: -0.0, NaN payloads, duplicate keys and list wrappers all show.
#[derive(Clone, Copy, Debug)]
// With a narrower tag a value is copied in overlapping pieces, which stalls the processor.
#[repr(u64)]
pub enum ValueRef<'a> {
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
    /// A ByteArray.
    ByteArray(&'a [u8]),
    /// A String.
    String(NbtStr<'a>),
    /// A List.
    List(ListRef<'a>),
    /// A Compound.
    Compound(CompoundRef<'a>),
    /// An IntArray.
    IntArray(ArrayRef<'a, 4>),
    /// A LongArray.
    LongArray(ArrayRef<'a, 8>),
}

impl<'a> ValueRef<'a> {
    /// Its type.
    #[inline]
    pub fn tag(self) -> Tag {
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

    /// The number, if it is any numeric tag.
    #[inline]
    pub fn as_number(self) -> Option<Number> {
        Some(match self {
            Self::Byte(n) => Number::Integer(n.into()),
            Self::Short(n) => Number::Integer(n.into()),
            Self::Int(n) => Number::Integer(n.into()),
            Self::Long(n) => Number::Integer(n),
            Self::Float(x) => Number::Float(x),
            Self::Double(x) => Number::Double(x),
            _ => return None,
        })
    }

    /// The string, if it is one.
    #[inline]
    pub fn as_string(self) -> Option<NbtStr<'a>> {
        if let Self::String(string) = self { Some(string) } else { None }
    }

    /// The list, if it is one.
    #[inline]
    pub fn as_list(self) -> Option<ListRef<'a>> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// The compound, if it is one.
    #[inline]
    pub fn as_compound(self) -> Option<CompoundRef<'a>> {
        if let Self::Compound(compound) = self { Some(compound) } else { None }
    }

    /// What the game makes of this as a list's element: a compound whose only key is `""` gives its value.
    #[inline]
    #[must_use]
    pub fn unwrapped(self) -> Self {
        match self {
            Self::Compound(compound) if matches!(compound.0.rest(), [1..=12, 0, 0, ..]) => {
                compound.wrapped().unwrap_or(self)
            }
            _ => self,
        }
    }
}

/// A place in a document: an offset, and the index of the next container's extent.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    document: &'a Document<'a>,
    at: u32,
    extent: u32,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub(super) fn new(document: &'a Document<'a>, at: usize, extent: u32) -> Self {
        Self { document, at: at as u32, extent }
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.document.bytes[self.at as usize..]
    }

    #[inline(always)]
    fn take(&mut self, size: usize) -> &'a [u8] {
        let start = self.at as usize;
        self.at += size as u32;
        &self.document.bytes[start..start + size]
    }

    #[inline(always)]
    fn fixed<const N: usize>(&mut self) -> [u8; N] {
        self.take(N).try_into().expect("N bytes were taken")
    }

    #[inline(always)]
    fn string(&mut self) -> NbtStr<'a> {
        let size = u16::from_be_bytes(self.fixed());
        NbtStr(self.take(size.into()))
    }

    #[inline(always)]
    fn array(&mut self, item: usize) -> &'a [u8] {
        let count = u32::from_be_bytes(self.fixed());
        self.take(count as usize * item)
    }

    #[inline(always)]
    fn leave_container(&mut self) {
        let extent = self.document.extents[self.extent as usize];
        (self.at, self.extent) = (extent.end, extent.next);
    }

    /// Reads a list's header, and moves to its first element.
    #[inline(always)]
    fn list_header(&mut self) -> (u8, u32) {
        let [id, count @ ..] = self.fixed::<5>();
        (id, u32::from_be_bytes(count))
    }

    #[inline(always)]
    fn leave_list(&mut self) {
        match self.list_header() {
            (_, 0) => {}
            (1, count) => self.at += count,
            (2, count) => self.at += count * 2,
            (3 | 5, count) => self.at += count * 4,
            (4 | 6, count) => self.at += count * 8,
            _ => self.leave_container(),
        }
    }

    /// Reads the value here, and moves past it.
    #[inline(always)]
    pub(super) fn value(&mut self, id: u8) -> ValueRef<'a> {
        let start = *self;
        match id {
            1 => ValueRef::Byte(i8::from_be_bytes(self.fixed())),
            2 => ValueRef::Short(i16::from_be_bytes(self.fixed())),
            3 => ValueRef::Int(i32::from_be_bytes(self.fixed())),
            4 => ValueRef::Long(i64::from_be_bytes(self.fixed())),
            5 => ValueRef::Float(f32::from_be_bytes(self.fixed())),
            6 => ValueRef::Double(f64::from_be_bytes(self.fixed())),
            7 => ValueRef::ByteArray(self.array(1)),
            8 => ValueRef::String(self.string()),
            9 => {
                self.leave_list();
                ValueRef::List(ListRef(start))
            }
            10 => {
                self.leave_container();
                ValueRef::Compound(CompoundRef(start))
            }
            11 => ValueRef::IntArray(ArrayRef::new(self.array(4))),
            _ => ValueRef::LongArray(ArrayRef::new(self.array(8))),
        }
    }
}

/// A borrowed compound. A look-up walks its keys, so to read several use [`CompoundRef::fields`].
#[derive(Clone, Copy)]
pub struct CompoundRef<'a>(Cursor<'a>);

impl<'a> CompoundRef<'a> {
    /// The entries in stored order, duplicates included.
    #[inline]
    pub fn iter(self) -> Entries<'a> {
        Entries(Cursor { extent: self.0.extent + 1, ..self.0 })
    }

    /// The number of stored entries, duplicates included.
    #[inline]
    pub fn len(self) -> usize {
        self.0.document.extents[self.0.extent as usize].len as usize
    }

    /// Whether it has no entries.
    pub fn is_empty(self) -> bool {
        self.0.rest()[0] == 0
    }

    /// The values of several keys, found in one walk. The last duplicate wins, as in the game.
    #[inline]
    pub fn fields<const N: usize>(self, keys: [&str; N]) -> [Option<ValueRef<'a>>; N] {
        let mut found = [None; N];
        let wide_text = self.0.document.wide_text;
        for (name, value) in self {
            for (slot, key) in found.iter_mut().zip(keys) {
                if name.0 == key.as_bytes() || wide_text && spelled_otherwise(name, key) {
                    *slot = Some(value);
                    break;
                }
            }
        }
        found
    }

    /// The value of a key. The last duplicate wins, as in the game.
    pub fn get(self, key: &str) -> Option<ValueRef<'a>> {
        self.fields([key])[0]
    }

    /// Any numeric value of a key, as the game's `int` accessor reads it.
    pub fn int(self, key: &str) -> Option<i32> {
        self.get(key)?.as_number().map(Number::int)
    }

    /// The value of a key, if it is a string.
    pub fn string(self, key: &str) -> Option<NbtStr<'a>> {
        self.get(key)?.as_string()
    }

    /// The value of a key, if it is a list.
    pub fn list(self, key: &str) -> Option<ListRef<'a>> {
        self.get(key)?.as_list()
    }

    /// The value of a key, if it is a compound.
    pub fn compound(self, key: &str) -> Option<CompoundRef<'a>> {
        self.get(key)?.as_compound()
    }

    /// Where its payload lies in the document's bytes, the closing End included.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.0.at as usize..self.0.document.extents[self.0.extent as usize].end as usize
    }

    /// Its payload as stored, the closing End included.
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.0.document.bytes[self.range()]
    }

    /// All the bytes of the document that it is in.
    pub(super) fn source(self) -> &'a [u8] {
        &self.0.document.bytes
    }

    fn wrapped(self) -> Option<ValueRef<'a>> {
        self.iter().try_fold(None, |_, (key, value)| key.is_empty().then_some(Some(value)))?
    }
}

#[inline(never)]
fn spelled_otherwise(name: NbtStr<'_>, key: &str) -> bool {
    name == key
}

impl<'a> IntoIterator for CompoundRef<'a> {
    type Item = (NbtStr<'a>, ValueRef<'a>);
    type IntoIter = Entries<'a>;

    #[inline]
    fn into_iter(self) -> Entries<'a> {
        self.iter()
    }
}

impl fmt::Debug for CompoundRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(*self).finish()
    }
}

/// The entries of a [`CompoundRef`].
#[derive(Clone)]
pub struct Entries<'a>(Cursor<'a>);

impl Entries<'_> {
    /// The offset in the document's bytes of the next entry's tag id, or of the closing End.
    #[inline]
    pub fn offset(&self) -> usize {
        self.0.at as usize
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = (NbtStr<'a>, ValueRef<'a>);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<Self::Item> {
        let id = self.0.document.bytes[self.0.at as usize];
        if id == 0 {
            return None;
        }
        self.0.at += 1;
        Some((self.0.string(), self.0.value(id)))
    }
}

/// A borrowed list.
#[derive(Clone, Copy)]
pub struct ListRef<'a>(Cursor<'a>);

impl<'a> ListRef<'a> {
    /// The stored element id. That of an empty list may be any byte.
    pub fn element_id(self) -> u8 {
        self.0.rest()[0]
    }

    /// The number of elements.
    #[inline]
    pub fn len(self) -> usize {
        self.iter().len()
    }

    /// Whether it has no elements.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The elements as stored, wrappers included.
    #[inline]
    pub fn iter(self) -> Elements<'a> {
        let mut cursor = Cursor { extent: self.0.extent + 1, ..self.0 };
        let (id, left) = cursor.list_header();
        Elements { cursor, id, left }
    }

    /// The elements as the game loads them, with wrappers removed.
    #[inline]
    pub fn loaded(self) -> impl ExactSizeIterator<Item = ValueRef<'a>> + Clone {
        self.iter().map(ValueRef::unwrapped)
    }

    /// Where its payload lies in the document's bytes, from the element id on.
    #[inline]
    pub fn range(self) -> Range<usize> {
        let mut end = self.0;
        end.leave_list();
        self.0.at as usize..end.at as usize
    }

    /// Its payload as stored, from the element id on.
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.0.document.bytes[self.range()]
    }
}

impl<'a> IntoIterator for ListRef<'a> {
    type Item = ValueRef<'a>;
    type IntoIter = Elements<'a>;

    #[inline]
    fn into_iter(self) -> Elements<'a> {
        self.iter()
    }
}

impl fmt::Debug for ListRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(*self).finish()
    }
}

/// The elements of a [`ListRef`].
#[derive(Clone)]
pub struct Elements<'a> {
    cursor: Cursor<'a>,
    id: u8,
    left: u32,
}

impl<'a> Iterator for Elements<'a> {
    type Item = ValueRef<'a>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<ValueRef<'a>> {
        self.left = self.left.checked_sub(1)?;
        Some(self.cursor.value(self.id))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left as usize, Some(self.left as usize))
    }
}

impl ExactSizeIterator for Elements<'_> {}
