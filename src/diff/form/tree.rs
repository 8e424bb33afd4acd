//! Writing any NBT value in one spelling: as the game loads it, with keys in order.

use std::{cmp::Ordering, ops::Range};

use crate::nbt::{CompoundRef, Document, Entries, ListRef, NbtStr, Tag, ValueRef};

/// The bytes of an entry before its key: a type and a length.
const ENTRY_HEAD: usize = 3;

/// The order of keys: by UTF-16 unit.
pub(in crate::diff) fn key_order(a: NbtStr<'_>, b: NbtStr<'_>) -> Ordering {
    if a.bytes().is_ascii() && b.bytes().is_ascii() { a.bytes().cmp(b.bytes()) } else { a.units().cmp(b.units()) }
}

/// The elements of a list as loaded, if every one is a compound.
pub(in crate::diff) fn compounds(value: ValueRef<'_>) -> Option<Vec<CompoundRef<'_>>> {
    let list = value.as_list()?;
    let mut compounds = Vec::with_capacity(list.len().min(64));
    for element in list.loaded() {
        compounds.push(element.as_compound()?);
    }
    Some(compounds)
}

/// One entry of a compound that is being written.
struct Open<'a> {
    /// The first eight bytes of its key, which nearly always settle its place.
    prefix: u64,
    /// Gives it next.
    from: Entries<'a>,
    /// Its size, if its stored bytes are canonical. Otherwise 0.
    as_stored: u32,
}

impl<'a> Open<'a> {
    #[inline]
    fn read(&self) -> (NbtStr<'a>, ValueRef<'a>) {
        self.from.clone().next().expect("it was read before")
    }
}

/// Appends the canonical bytes of values from one document.
pub(super) struct Tree<'a, 'o> {
    pub out: &'o mut Vec<u8>,
    source: &'a [u8],
    /// The entries of the compounds now open.
    open: Vec<Open<'a>>,
    /// Whether every string can be copied as it is.
    ascii: bool,
}

impl<'a, 'o> Tree<'a, 'o> {
    pub fn new(document: &'a Document<'_>, out: &'o mut Vec<u8>) -> Self {
        Self { out, source: document.bytes(), open: Vec::with_capacity(64), ascii: document.is_ascii() }
    }

    /// Appends bytes of the document. For a few, copying a fixed number and taking some back beats a call.
    #[inline(always)]
    fn copy(&mut self, at: usize, size: usize) {
        match self.source[at..].first_chunk::<48>() {
            Some(window) if size <= window.len() => {
                let end = self.out.len() + size;
                self.out.extend_from_slice(window);
                self.out.truncate(end);
            }
            _ => self.out.extend_from_slice(&self.source[at..at + size]),
        }
    }

    #[inline(always)]
    pub fn put(&mut self, bytes: &[u8]) {
        self.out.extend_from_slice(bytes);
    }

    /// Writes the type and key that start a compound's entry.
    #[inline(always)]
    pub fn header(&mut self, tag: Tag, key: NbtStr<'_>) {
        self.out.push(tag as u8);
        self.string(key);
    }

    /// Writes the element type and count that start a list.
    #[inline]
    pub fn list_header(&mut self, tag: Tag, count: usize) {
        self.put(&list_header(tag, count));
    }

    #[inline(always)]
    pub fn entry(&mut self, key: NbtStr<'_>, value: ValueRef<'a>) {
        self.header(value.tag(), key);
        self.value(value);
    }

    pub fn value(&mut self, value: ValueRef<'a>) {
        match value {
            ValueRef::Byte(n) => self.put(&n.to_be_bytes()),
            ValueRef::Short(n) => self.put(&n.to_be_bytes()),
            ValueRef::Int(n) => self.put(&n.to_be_bytes()),
            ValueRef::Long(n) => self.put(&n.to_be_bytes()),
            // Adding zero turns -0.0 into 0.0, and changes no other number.
            ValueRef::Float(x) => self.put(&if x.is_nan() { 0x7fc0_0000 } else { (x + 0.0).to_bits() }.to_be_bytes()),
            ValueRef::Double(x) => self.put(&if x.is_nan() { 0x7ff8 << 48 } else { (x + 0.0).to_bits() }.to_be_bytes()),
            ValueRef::ByteArray(bytes) => self.array(bytes.len(), bytes),
            ValueRef::String(string) => self.string(string),
            ValueRef::List(list) => self.list(list),
            ValueRef::Compound(compound) => self.compound(compound),
            ValueRef::IntArray(array) => self.array(array.len(), array.bytes()),
            ValueRef::LongArray(array) => self.array(array.len(), array.bytes()),
        }
    }

    #[inline]
    pub fn array(&mut self, count: usize, bytes: &[u8]) {
        self.put(&(count as u32).to_be_bytes());
        self.put(bytes);
    }

    #[inline(always)]
    fn string(&mut self, string: NbtStr<'_>) {
        if self.ascii || string.bytes().is_ascii() {
            self.put(&(string.bytes().len() as u16).to_be_bytes());
            self.put(string.bytes());
        } else {
            self.wide_string(string);
        }
    }

    /// The shortest form of each unit. That includes NUL, so that no string outgrows its length field.
    #[inline(never)]
    fn wide_string(&mut self, string: NbtStr<'_>) {
        let spelled = string.canonical();
        let mut shortest = Vec::with_capacity(spelled.len());
        let mut bytes = spelled.iter();
        while let Some(&byte) = bytes.next() {
            // In the game's spelling, C0 starts nothing but NUL.
            shortest.push(if byte == 0xc0 && bytes.next().is_some() { 0 } else { byte });
        }
        self.put(&(shortest.len() as u16).to_be_bytes());
        self.put(&shortest);
    }

    pub fn compound(&mut self, compound: CompoundRef<'a>) {
        let entries = self.open(compound);
        for index in entries.clone() {
            let open = &self.open[index];
            let (at, size) = (open.from.offset(), open.as_stored as usize);
            if size > 0 {
                self.copy(at, size);
                continue;
            }
            let (key, value) = open.read();
            if self.ascii || key.bytes().is_ascii() {
                self.copy(at, ENTRY_HEAD + key.bytes().len());
            } else {
                self.header(value.tag(), key);
            }
            match value {
                ValueRef::Compound(compound) => self.compound(compound),
                _ => self.value(value),
            }
        }
        self.close(entries);
    }

    /// Writes a compound, leaving each of its entries, in order, to `entry`.
    #[inline]
    pub fn compound_with(
        &mut self,
        compound: CompoundRef<'a>,
        mut entry: impl FnMut(&mut Self, NbtStr<'a>, ValueRef<'a>),
    ) {
        let entries = self.open(compound);
        for index in entries.clone() {
            let (key, value) = self.open[index].read();
            entry(self, key, value);
        }
        self.close(entries);
    }

    #[inline(always)]
    fn close(&mut self, entries: Range<usize>) {
        self.open.truncate(entries.start);
        self.out.push(Tag::End as u8);
    }

    /// Pushes a compound's entries in key order.
    fn open(&mut self, compound: CompoundRef<'a>) -> Range<usize> {
        let (start, mut entries, mut ascii_keys) = (self.open.len(), compound.iter(), true);
        loop {
            let from = entries.clone();
            let Some((key, value)) = entries.next() else { break };
            let ascii_key = self.ascii || key.bytes().is_ascii();
            let canonical = match value {
                ValueRef::Float(x) => is_plain(x.into()),
                ValueRef::Double(x) => is_plain(x),
                ValueRef::String(text) => self.ascii || text.bytes().is_ascii(),
                ValueRef::List(_) => {
                    is_plain_list(&self.source[from.offset() + ENTRY_HEAD + key.bytes().len()..entries.offset()])
                }
                ValueRef::Compound(_) => false,
                _ => true,
            };
            let as_stored = if ascii_key && canonical { entries.offset() - from.offset() } else { 0 } as u32;
            let prefix = prefix(&self.source[from.offset() + ENTRY_HEAD..], key.bytes().len());
            ascii_keys &= ascii_key;
            self.open.push(Open { prefix, from, as_stored });
        }
        let entries = &mut self.open[start..];
        if !ascii_keys {
            // Only in ASCII is the order of bytes that of units, whatever the spelling.
            entries.iter_mut().for_each(|entry| entry.prefix = 0);
        }
        entries.sort_unstable_by_key(|entry| entry.prefix);
        if entries.windows(2).any(|pair| pair[0].prefix == pair[1].prefix) {
            self.settle_ties(start);
        }
        start..self.open.len()
    }

    /// Orders the entries that share a prefix. Of two with one key the last stays, as in the game.
    #[inline(never)]
    fn settle_ties(&mut self, start: usize) {
        let mut repeats = false;
        for tied in self.open[start..].chunk_by_mut(|a, b| a.prefix == b.prefix).filter(|tied| tied.len() > 1) {
            tied.sort_unstable_by(|a, b| {
                key_order(a.read().0, b.read().0).then_with(|| {
                    repeats = true;
                    b.from.offset().cmp(&a.from.offset())
                })
            });
        }
        if repeats {
            let mut entries = self.open.split_off(start);
            entries.dedup_by(|a, b| a.read().0 == b.read().0);
            self.open.append(&mut entries);
        }
    }

    fn list(&mut self, list: ListRef<'a>) {
        if is_plain_list(list.bytes()) {
            return self.put(list.bytes());
        }
        let Some(first) = list.loaded().next().map(ValueRef::tag) else { return self.list_header(Tag::End, 0) };
        let mixed = list.element_id() == Tag::Compound as u8 && list.loaded().any(|element| element.tag() != first);
        self.list_header(if mixed { Tag::Compound } else { first }, list.len());
        for element in list.loaded() {
            match element {
                ValueRef::Compound(compound) => self.element(compound, |tree| tree.compound(compound)),
                _ if mixed => self.wrapped(element.tag(), |tree| tree.value(element)),
                _ => self.value(element),
            }
        }
    }

    /// Writes a compound that lies in a list, wrapping it if it looks like a wrapper.
    #[inline]
    pub fn element(&mut self, compound: CompoundRef<'a>, write: impl FnOnce(&mut Self)) {
        if matches!(compound.bytes(), [1..=12, 0, 0, ..]) && compound.iter().all(|(key, _)| key.is_empty()) {
            self.wrapped(Tag::Compound, write);
        } else {
            write(self);
        }
    }

    fn wrapped(&mut self, tag: Tag, write: impl FnOnce(&mut Self)) {
        self.put(&[tag as u8, 0, 0]);
        write(self);
        self.out.push(Tag::End as u8);
    }

    /// Writes a list of compounds in the order given.
    pub fn ordered(&mut self, compounds: &[CompoundRef<'a>]) {
        self.list_header(Tag::Compound, compounds.len());
        for &compound in compounds {
            self.element(compound, |tree| tree.compound(compound));
        }
    }

    /// Writes a list of compounds in the order of their canonical bytes. Any other value is written as it is.
    pub fn unordered(&mut self, value: ValueRef<'a>) {
        let Some(compounds) = compounds(value).filter(|compounds| compounds.len() > 1) else {
            return self.value(value);
        };
        self.list_header(Tag::Compound, compounds.len());
        let start = self.out.len();
        let mut ranges = Vec::with_capacity(compounds.len());
        for compound in compounds {
            let from = self.out.len() - start;
            self.element(compound, |tree| tree.compound(compound));
            ranges.push(from..self.out.len() - start);
        }
        let written = self.out.split_off(start);
        ranges.sort_unstable_by_key(|range| &written[range.clone()]);
        ranges.into_iter().for_each(|range| self.put(&written[range]));
    }
}

/// Whether a number is neither a NaN nor -0.0, and so is loaded as it is stored.
#[inline(always)]
fn is_plain(x: f64) -> bool {
    !x.is_nan() && x.to_bits() != 1 << 63
}

/// Whether a list's payload holds only numbers, if anything, and is canonical as it is.
#[inline]
fn is_plain_list(payload: &[u8]) -> bool {
    match payload {
        [id, 0, 0, 0, 0] => *id == 0,
        [1..=4, ..] => true,
        [5, _, _, _, _, floats @ ..] => floats.as_chunks().0.iter().all(|&x| is_plain(f32::from_be_bytes(x).into())),
        [6, _, _, _, _, doubles @ ..] => doubles.as_chunks().0.iter().all(|&x| is_plain(f64::from_be_bytes(x))),
        _ => false,
    }
}

/// The first eight of the `len` bytes that start `bytes`, padded with zeros, as a number that sorts as they do.
#[inline(always)]
fn prefix(bytes: &[u8], len: usize) -> u64 {
    let word = match bytes.first_chunk() {
        Some(&word) => word,
        None => std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)),
    };
    u64::from_be_bytes(word) & !u64::MAX.unbounded_shr(8 * len as u32)
}

/// The element type and count that start a list. An empty list has no type.
#[inline]
pub(super) fn list_header(tag: Tag, count: usize) -> [u8; 5] {
    let [a, b, c, d] = (count as u32).to_be_bytes();
    [if count == 0 { Tag::End } else { tag } as u8, a, b, c, d]
}
