//! Writing the tree as binary NBT, as the game does.

use std::cell::Cell;

use super::path::{Fault, Step};
use super::{Compound, NbtString, Tag, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;

type Written = Result<(), Box<Fault>>;

/// Appends binary NBT to a buffer.
///
/// NaNs become the canonical one, empty lists get element id 0, and mixed lists get wrappers. A string
/// of more than 65,535 bytes is an error, where the game would store an empty one; so is anything
/// deeper or larger than the limits, which could not be read back. On an error nothing is appended.
pub struct Writer<'a> {
    output: &'a mut Vec<u8>,
    limits: &'a Limits,
}

impl Compound {
    /// The uncompressed bytes of a file or chunk with this root, an empty root name and the default limits.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        thread_local! {
            /// The size of the last result. Records come in runs of a kind, so it saves growing the next.
            static LAST_SIZE: Cell<usize> = const { Cell::new(0) };
        }
        let mut bytes = Vec::with_capacity((2 * LAST_SIZE.get()).clamp(1024, 120 << 10));
        Writer::new(&mut bytes, &Limits::DEFAULT).named(b"", self)?;
        LAST_SIZE.set(bytes.len());
        bytes.shrink_to_fit();
        Ok(bytes)
    }
}

impl<'a> Writer<'a> {
    /// A writer that appends to `output`.
    pub fn new(output: &'a mut Vec<u8>, limits: &'a Limits) -> Self {
        Self { output, limits }
    }

    /// Writes the form of files and chunks. The name is stored bytes, as [`Document::name`](super::Document::name) gives them.
    pub fn named(&mut self, name: &[u8], root: &Compound) -> Result<()> {
        self.whole(|writer, depth| {
            writer.output.push(Tag::Compound as u8);
            writer.output.extend_from_slice(&string_length(name.len())?);
            writer.output.extend_from_slice(name);
            writer.compound(root, depth)
        })
    }

    /// Writes the network form; `None` is its "no tag".
    pub fn nameless(&mut self, root: Option<&Value>) -> Result<()> {
        self.whole(|writer, depth| {
            writer.output.push(root.map_or(Tag::End, Value::tag) as u8);
            root.map_or(Ok(()), |root| writer.value(root, depth))
        })
    }

    /// Writes the tag id and key of an entry, whose payload must follow.
    pub(crate) fn header(&mut self, tag: Tag, key: &NbtString) -> Result<()> {
        self.output.push(tag as u8);
        self.string(key).map_err(|fault| fault.into_error())
    }

    /// Writes one entry of a compound: tag id, key and payload.
    pub fn entry(&mut self, key: &NbtString, value: &Value) -> Result<()> {
        self.whole(|writer, depth| writer.keyed(key, value, depth))
    }

    fn whole(&mut self, write: impl FnOnce(&mut Self, usize) -> Written) -> Result<()> {
        let start = self.output.len();
        let error = match write(self, self.limits.max_depth()) {
            Err(fault) => fault.into_error(),
            Ok(()) if self.output.len() - start > self.limits.max_bytes() => self.limits.too_large(),
            Ok(()) => return Ok(()),
        };
        self.output.truncate(start);
        Err(error)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, value: &Value, levels_left: usize) -> Written {
        match value {
            Value::Byte(n) => self.put(n.to_be_bytes()),
            Value::Short(n) => self.put(n.to_be_bytes()),
            Value::Int(n) => self.put(n.to_be_bytes()),
            Value::Long(n) => self.put(n.to_be_bytes()),
            Value::Float(x) => self.put(if x.is_nan() { 0x7fc0_0000 } else { x.to_bits() }.to_be_bytes()),
            Value::Double(x) => self.put(if x.is_nan() { 0x7ff8 << 48 } else { x.to_bits() }.to_be_bytes()),
            Value::ByteArray(bytes) => {
                self.count(bytes.len());
                self.output.extend_from_slice(bytes);
            }
            Value::String(string) => return self.string(string),
            Value::List(list) => return self.list(list, levels_left),
            Value::Compound(compound) => return self.compound(compound, levels_left),
            Value::IntArray(items) => self.array(items, i32::to_be_bytes),
            Value::LongArray(items) => self.array(items, i64::to_be_bytes),
        }
        Ok(())
    }

    fn compound(&mut self, compound: &Compound, levels_left: usize) -> Written {
        let levels_left = self.descend(levels_left)?;
        for (key, value) in compound {
            self.keyed(key, value, levels_left)?;
        }
        self.output.push(Tag::End as u8);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keyed(&mut self, key: &NbtString, value: &Value, levels_left: usize) -> Written {
        self.output.push(value.tag() as u8);
        self.string(key)?;
        self.value(value, levels_left).map_err(|fault| fault.under(Step::Key(key.clone())))
    }

    fn list(&mut self, list: &[Value], levels_left: usize) -> Written {
        let levels_left = self.descend(levels_left)?;
        let first = list.first().map_or(Tag::End, Value::tag);
        let element = if list.iter().all(|value| value.tag() == first) { first } else { Tag::Compound };
        self.output.push(element as u8);
        self.count(list.len());
        for (index, value) in list.iter().enumerate() {
            let written = match value {
                Value::Compound(compound) if compound.len() != 1 || !compound.contains("") => {
                    self.compound(compound, levels_left)
                }
                _ if element == Tag::Compound => self.wrapped(value, levels_left),
                _ => self.value(value, levels_left),
            };
            written.map_err(|fault| fault.under(Step::Index(index)))?;
        }
        Ok(())
    }

    fn wrapped(&mut self, value: &Value, levels_left: usize) -> Written {
        let levels_left = self.descend(levels_left)?;
        self.put([value.tag() as u8, 0, 0]);
        self.value(value, levels_left)?;
        self.output.push(Tag::End as u8);
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self, string: &NbtString) -> Written {
        if string.write_short(self.output) { Ok(()) } else { self.any_string(string) }
    }

    fn any_string(&mut self, string: &NbtString) -> Written {
        self.put([0; 2]);
        let start = self.output.len();
        string.encode(self.output);
        let length = string_length(self.output.len() - start)?;
        self.output[start - 2..start].copy_from_slice(&length);
        Ok(())
    }

    fn array<T: Copy, const N: usize>(&mut self, items: &[T], to_bytes: impl Fn(T) -> [u8; N]) {
        self.count(items.len());
        self.output.extend(items.iter().flat_map(|&item| to_bytes(item)));
    }

    /// A count past 2^31 would wrap, but such a value is also past the byte limit.
    #[inline]
    fn count(&mut self, count: usize) {
        self.put((count as u32).to_be_bytes());
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        self.output.extend_from_slice(&bytes);
    }

    #[inline]
    fn descend(&self, levels_left: usize) -> Result<usize, Box<Fault>> {
        levels_left.checked_sub(1).ok_or_else(|| Fault::new(self.limits.too_deep()))
    }
}

#[inline]
fn string_length(length: usize) -> Result<[u8; 2], Box<Fault>> {
    u16::try_from(length).map(u16::to_be_bytes).map_err(|_| too_long(length))
}

#[cold]
fn too_long(length: usize) -> Box<Fault> {
    Fault::new(Error::new(ErrorKind::Limit, format!("a string of {length} bytes; NBT holds at most 65535")))
}
