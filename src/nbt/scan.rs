//! The one pass that validates binary NBT, and notes where each container ends.

use super::mutf8::{self, NbtStr};
use super::path::{Fault, Step};
use super::tag::Tag;
use super::window;
use crate::error::Error;
use crate::limits::Limits;

/// Where a container ends, so that a reader can step over it at once.
///
/// Compounds have one, as do lists whose elements vary in size, in the order that they open.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// The offset after its last byte.
    pub end: u32,
    /// The index of the first extent after those nested in it.
    pub next: u32,
    /// Its entries or elements.
    pub len: u32,
}

/// How far past a string to look for more ASCII.
const LOOKAHEAD: usize = 128;

/// The offset after whatever was scanned.
type Scanned = Result<usize, Box<Fault>>;

pub(super) struct Scanner<'a> {
    bytes: &'a [u8],
    limits: &'a Limits,
    nodes_left: usize,
    /// From the last string to here all bytes are ASCII, as tags and short lengths are too. Strings before it need no check.
    ascii_end: usize,
    pub extents: Vec<Extent>,
    /// Whether any string leaves ASCII. If none does, equal keys have equal bytes.
    pub wide_text: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(bytes: &'a [u8], limits: &'a Limits) -> Self {
        // Real chunks have a container for about every 100 bytes.
        let extents = Vec::with_capacity((bytes.len() / 64).min(4096) + 4);
        Self { bytes, limits, nodes_left: limits.nodes, ascii_end: 0, extents, wide_text: false }
    }

    /// Scans the root's payload, which starts at `at`.
    pub fn root(&mut self, id: u8, at: usize) -> crate::Result<usize> {
        let scanned = self.spend(1).and_then(|()| self.payload(id, at, self.limits.max_depth()));
        scanned.map_err(|fault| fault.into_error())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn payload(&mut self, id: u8, at: usize, levels_left: usize) -> Scanned {
        match id {
            1 => self.skip(at, 1),
            2 => self.skip(at, 2),
            3 | 5 => self.skip(at, 4),
            4 | 6 => self.skip(at, 8),
            7 => self.array(at, 1),
            8 => self.string(at),
            9 => self.list(at, levels_left),
            10 => self.compound(at, levels_left),
            11 => self.array(at, 4),
            12 => self.array(at, 8),
            _ => Err(unknown_tag(id, at)),
        }
    }

    #[inline(never)]
    fn compound(&mut self, at: usize, levels_left: usize) -> Scanned {
        self.entries(at, levels_left)
    }

    /// It is inlined into lists too, where most compounds are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn entries(&mut self, mut at: usize, levels_left: usize) -> Scanned {
        let levels_left = self.descend(levels_left)?;
        let extent = self.open();
        let mut len = 0;
        loop {
            let [id] = self.read(at)?;
            if id == 0 {
                return Ok(self.close(extent, at + 1, len));
            } else if id > Tag::LongArray as u8 {
                return Err(unknown_tag(id, at));
            }
            self.spend(1)?;
            len += 1;
            let value = self.string(at + 1)?;
            at = match self.payload(id, value, levels_left) {
                Ok(end) => end,
                Err(fault) => return Err(self.under_key(fault, at + 3, value)),
            };
        }
    }

    #[inline(never)]
    fn list(&mut self, start: usize, levels_left: usize) -> Scanned {
        let levels_left = self.descend(levels_left)?;
        let [id] = self.read(start)?;
        let count = self.length(start + 1)?;
        let mut at = start + 5;
        // The game looks at the element id only when it reads an element.
        if count == 0 {
            return Ok(at);
        }
        let element = Tag::from_id(id).ok_or_else(|| unknown_tag(id, start))?;
        if element == Tag::End {
            return Err(malformed(start, format!("a list of {count} elements has no element type")));
        }
        let least_end = self.skip(at, count.saturating_mul(element.fixed_size().unwrap_or(1)))?;
        self.spend(count)?;
        if element.fixed_size().is_some() {
            return Ok(least_end);
        }
        let extent = self.open();
        let under = |index| move |fault: Box<Fault>| fault.under(Step::Index(index));
        match element {
            Tag::String => at = self.strings(at, count)?,
            Tag::Compound => {
                for index in 0..count {
                    at = self.entries(at, levels_left).map_err(under(index))?;
                }
            }
            _ => at = (0..count).try_fold(at, |at, index| self.payload(id, at, levels_left).map_err(under(index)))?,
        }
        Ok(self.close(extent, at, count))
    }

    #[inline(never)]
    fn strings(&mut self, mut at: usize, count: usize) -> Scanned {
        for index in 0..count {
            at = self.string(at).map_err(|fault| fault.under(Step::Index(index)))?;
        }
        Ok(at)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self, at: usize) -> Scanned {
        let end = at + 2 + usize::from(u16::from_be_bytes(self.read(at)?));
        if end > self.ascii_end {
            self.ascii_end = at + 2 + window::ascii_start(&self.bytes[at + 2..], end - at + LOOKAHEAD);
            if end > self.ascii_end {
                std::hint::cold_path();
                self.any_string(at + 2, end)?;
            }
        }
        Ok(end)
    }

    #[inline(never)]
    fn any_string(&mut self, start: usize, end: usize) -> Result<(), Box<Fault>> {
        let text = &self.bytes[start..self.skip(start, end - start)?];
        if !text.is_ascii() {
            self.wide_text = true;
            if let Some(offset) = mutf8::first_fault(text) {
                let hint = if text[offset] >= 0xf0 { " (4-byte UTF-8 must be stored as two surrogates)" } else { "" };
                return Err(malformed(start + offset, format!("a string is not modified UTF-8{hint}")));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn array(&self, at: usize, item: usize) -> Scanned {
        self.skip(at + 4, self.length(at)?.saturating_mul(item))
    }

    #[inline(always)]
    fn length(&self, at: usize) -> Result<usize, Box<Fault>> {
        let length = i32::from_be_bytes(self.read(at)?);
        usize::try_from(length).map_err(|_| negative_length(length, at))
    }

    #[inline(always)]
    fn read<const N: usize>(&self, at: usize) -> Result<[u8; N], Box<Fault>> {
        // An offset fits 32 bits, and saying so saves a check.
        let at = at as u32 as usize;
        self.bytes.get(at..at + N).and_then(<[u8]>::first_chunk).copied().ok_or_else(|| self.cut_short(at, N))
    }

    /// `at` must not be past the end.
    #[inline(always)]
    fn skip(&self, at: usize, size: usize) -> Scanned {
        if size <= self.bytes.len() - at { Ok(at + size) } else { Err(self.cut_short(at, size)) }
    }

    #[inline(always)]
    fn spend(&mut self, nodes: usize) -> Result<(), Box<Fault>> {
        self.nodes_left = self.nodes_left.checked_sub(nodes).ok_or_else(|| self.over(Limits::too_many_nodes))?;
        Ok(())
    }

    #[inline(always)]
    fn descend(&self, levels_left: usize) -> Result<usize, Box<Fault>> {
        levels_left.checked_sub(1).ok_or_else(|| self.over(Limits::too_deep))
    }

    #[inline(always)]
    fn open(&mut self) -> usize {
        self.extents.push(Extent::default());
        self.extents.len() - 1
    }

    #[inline(always)]
    fn close(&mut self, extent: usize, end: usize, len: usize) -> usize {
        self.extents[extent] = Extent { end: end as u32, next: self.extents.len() as u32, len: len as u32 };
        end
    }

    #[cold]
    #[inline(never)]
    fn over(&self, limit: fn(&Limits) -> Error) -> Box<Fault> {
        Fault::new(limit(self.limits))
    }

    #[cold]
    #[inline(never)]
    fn cut_short(&self, at: usize, size: usize) -> Box<Fault> {
        malformed(at, format!("cut short: needs {size} more bytes, has {}", self.bytes.len().saturating_sub(at)))
    }

    #[cold]
    #[inline(never)]
    fn under_key(&self, fault: Box<Fault>, start: usize, end: usize) -> Box<Fault> {
        fault.under(Step::Key(NbtStr(&self.bytes[start..end]).into()))
    }
}

#[cold]
#[inline(never)]
fn malformed(at: usize, message: String) -> Box<Fault> {
    Fault::new(Error::malformed(message).at(format_args!("NBT byte {at}")))
}

#[cold]
#[inline(never)]
fn unknown_tag(id: u8, at: usize) -> Box<Fault> {
    malformed(at, format!("unknown tag id {id}"))
}

#[cold]
#[inline(never)]
fn negative_length(length: i32, at: usize) -> Box<Fault> {
    malformed(at, format!("negative length {length}"))
}
