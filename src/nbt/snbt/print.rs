//! Printing SNBT.

use std::io::{self, Write};

use super::decimal::{self, BYTE_ITEMS, ROOM};
use super::word::{boolean, is_bare};
use crate::nbt::{Compound, NbtString, Value};
use crate::text;

/// How SNBT is laid out. Every layout without colours parses back to the same value.
///
/// ```
/// use chunkproof::nbt::{compound, snbt::Format};
///
/// let sorted = Format { sorted: true, ..Format::INDENTED };
/// assert_eq!(sorted.compound_text(&compound! { "b": 1i8, "a": "x" }), "{\n  a: \"x\",\n  b: 1b\n}");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// One entry a line, two spaces a level. Arrays and lists of numbers stay on one line.
    pub indented: bool,
    /// Keys in the game's order, by UTF-16 unit, rather than the compound's own.
    pub sorted: bool,
    /// Escapes all that a terminal would obey ([`text::is_hidden`]). The game escapes only what is below U+0020.
    pub escape_hidden: bool,
    /// Colours for a terminal.
    pub colours: Option<Colours>,
}

/// The escape sequence that starts each kind of token. A reset follows the token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colours {
    /// A compound's keys.
    pub key: &'static str,
    /// Strings, with their quotes.
    pub string: &'static str,
    /// Numbers, and the items of arrays.
    pub number: &'static str,
    /// A number's suffix, and the letter that opens an array.
    pub suffix: &'static str,
}

impl Colours {
    /// Cyan keys, green strings, yellow numbers and red suffixes, much as the game's `/data` shows them.
    pub const ANSI: Self = Self { key: "\x1b[36m", string: "\x1b[32m", number: "\x1b[33m", suffix: "\x1b[31m" };
}

impl Format {
    /// The game's compact form, character for character.
    pub const GAME: Self = Self { indented: false, sorted: true, escape_hidden: false, colours: None };
    /// The game's compact form, made safe to show on a terminal.
    pub const COMPACT: Self = Self { escape_hidden: true, ..Self::GAME };
    /// For people, with keys in their stored order.
    pub const INDENTED: Self = Self { indented: true, sorted: false, ..Self::COMPACT };

    /// The text of a value.
    pub fn text(&self, value: &Value) -> String {
        let mut printer = Printer::new(self, None);
        printer.value(value);
        printer.into_text()
    }

    /// The text of a compound.
    pub fn compound_text(&self, compound: &Compound) -> String {
        let mut printer = Printer::new(self, None);
        printer.compound(compound);
        printer.into_text()
    }

    /// Writes a value, with no newline after it. Indented text goes out in pieces, and is never all in memory.
    pub fn write(&self, value: &Value, output: &mut dyn Write) -> io::Result<()> {
        let mut printer = Printer::new(self, Some(output));
        printer.value(value);
        printer.flush();
        printer.written
    }
}

/// Whether a byte may start a character that is escaped, or that decides the quotes.
static SPECIAL: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = b' ';
    while byte <= b'~' {
        table[byte as usize] = matches!(byte, b'"' | b'\'' | b'\\');
        byte += 1;
    }
    table
};

/// Items of an array are printed on the stack, this many at a time.
const BATCH: usize = 32;

struct Printer<'a> {
    format: &'a Format,
    out: Vec<u8>,
    sink: Option<&'a mut dyn Write>,
    written: io::Result<()>,
    depth: usize,
    /// The sorted entries of the compounds now open, each after its first byte.
    order: Vec<(u8, &'a (NbtString, Value))>,
}

impl<'a> Printer<'a> {
    fn new(format: &'a Format, sink: Option<&'a mut dyn Write>) -> Self {
        Self { format, out: Vec::with_capacity(512), sink, written: Ok(()), depth: 0, order: Vec::new() }
    }

    fn into_text(self) -> String {
        String::from_utf8(self.out).expect("only whole characters are printed")
    }

    fn flush(&mut self) {
        let Some(sink) = &mut self.sink else { return };
        if self.written.is_ok() {
            self.written = sink.write_all(&self.out);
        }
        self.out.clear();
    }

    #[inline]
    fn value(&mut self, value: &'a Value) {
        match value {
            Value::List(list) => self.list(list),
            Value::Compound(compound) => self.compound(compound),
            _ => self.leaf(value),
        }
    }

    #[inline(never)]
    fn leaf(&mut self, value: &Value) {
        match *value {
            Value::Byte(n) => self.integer(n.into(), b"b"),
            Value::Short(n) => self.integer(n.into(), b"s"),
            Value::Int(n) => self.integer(n.into(), b""),
            Value::Long(n) => self.integer(n, b"L"),
            Value::Float(x) if x.is_finite() => self.number(|out| decimal::write_float(out, x), b"f"),
            Value::Double(x) if x.is_finite() => self.number(|out| decimal::write_float(out, x), b"d"),
            Value::Float(x) => self.non_finite("float", x.into()),
            Value::Double(x) => self.non_finite("double", x),
            Value::String(ref string) => self.painted(|colours| colours.string, |printer| printer.quoted(string)),
            Value::ByteArray(ref items) => self.array(b'B', items, |room, byte| {
                let item = &BYTE_ITEMS[usize::from(byte)];
                room[..8].copy_from_slice(item);
                item[7].into()
            }),
            Value::IntArray(ref items) => self.array(b'I', items, |room, n| item(room, n.into(), b", ")),
            Value::LongArray(ref items) => self.array(b'L', items, |room, n| item(room, n, b"L, ")),
            Value::List(_) | Value::Compound(_) => unreachable!("containers are not leaves"),
        }
    }

    fn compound(&mut self, compound: &'a Compound) {
        let broken = self.format.indented && !compound.is_empty();
        self.open(b'{');
        if self.format.sorted && compound.len() > 1 {
            let start = self.order.len();
            self.push_sorted(compound);
            for index in 0..compound.len() {
                self.before_child(index, broken);
                self.entry(self.order[start + index].1);
            }
            self.order.truncate(start);
        } else {
            for (index, entry) in compound.iter().enumerate() {
                self.before_child(index, broken);
                self.entry(entry);
            }
        }
        self.close(b'}', broken);
    }

    fn push_sorted(&mut self, compound: &'a Compound) {
        let start = self.order.len();
        // Outside ASCII, bytes do not sort as UTF-16 units do, so those all tie.
        let first = |key: &NbtString| match key.as_str() {
            Some(key) => key.bytes().next().unwrap_or(0).min(0x80),
            None => key.units().next().unwrap_or(0).min(0x80) as u8,
        };
        self.order.extend(compound.iter().map(|entry| (first(&entry.0), entry)));
        self.order[start..].sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.0.cmp(&b.1.0)));
    }

    #[inline]
    fn entry(&mut self, (key, value): &'a (NbtString, Value)) {
        self.key(key);
        self.value(value);
    }

    #[inline]
    fn key(&mut self, key: &NbtString) {
        let bare = |key: &&str| {
            matches!(key.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z' | b'.' | b'_', ..])
                && key.bytes().all(is_bare)
                && boolean(key).is_none()
        };
        self.painted(
            |colours| colours.key,
            |printer| match key.as_str().filter(bare) {
                Some(key) => printer.out.extend_from_slice(key.as_bytes()),
                None => printer.quoted(key),
            },
        );
        self.out.push(b':');
        self.space();
    }

    fn list(&mut self, list: &'a [Value]) {
        let broken = self.format.indented && list.iter().any(|value| value.as_number().is_none());
        self.open(b'[');
        for (index, value) in list.iter().enumerate() {
            self.before_child(index, broken);
            self.value(value);
        }
        self.close(b']', broken);
    }

    #[inline(always)]
    fn open(&mut self, bracket: u8) {
        self.out.push(bracket);
        self.depth += 1;
    }

    #[inline(always)]
    fn before_child(&mut self, index: usize, broken: bool) {
        if index > 0 {
            self.out.push(b',');
        }
        if broken {
            self.new_line();
        } else if index > 0 {
            self.space();
        }
    }

    #[inline(always)]
    fn close(&mut self, bracket: u8, broken: bool) {
        self.depth -= 1;
        if broken {
            self.new_line();
        }
        self.out.push(bracket);
    }

    #[inline(always)]
    fn space(&mut self) {
        if self.format.indented {
            self.out.push(b' ');
        }
    }

    fn new_line(&mut self) {
        if self.out.len() >= 64 << 10 {
            self.flush();
        }
        // Indentation can be a thousand times the rest, so none is made for a sink that has failed.
        if self.written.is_ok() {
            self.out.push(b'\n');
            self.out.resize(self.out.len() + 2 * self.depth, b' ');
        }
    }

    #[inline(always)]
    fn painted(&mut self, colour: impl FnOnce(&Colours) -> &'static str, print: impl FnOnce(&mut Self)) {
        if let Some(colours) = &self.format.colours {
            self.out.extend_from_slice(colour(colours).as_bytes());
        }
        print(self);
        if self.format.colours.is_some() {
            self.out.extend_from_slice(b"\x1b[0m");
        }
    }

    #[inline(always)]
    fn number(&mut self, digits: impl FnOnce(&mut Vec<u8>), suffix: &[u8]) {
        self.painted(|colours| colours.number, |printer| digits(&mut printer.out));
        if let [letter] = *suffix {
            self.painted(|colours| colours.suffix, |printer| printer.out.push(letter));
        }
    }

    #[inline]
    fn integer(&mut self, n: i64, suffix: &[u8]) {
        let digits = |out: &mut Vec<u8>| {
            let start = out.len();
            out.extend_from_slice(&[0; ROOM]);
            let length = decimal::write(out.last_chunk_mut().expect("room was just made"), n);
            out.truncate(start + length);
        };
        self.number(digits, suffix);
    }

    #[cold]
    fn non_finite(&mut self, function: &str, x: f64) {
        let name = decimal::non_finite_name(x);
        self.number(|out| out.extend_from_slice(format!("{function}({name})").as_bytes()), b"");
    }

    /// `item` writes an item, a comma and a space, and gives the length without the space.
    #[inline(always)]
    fn array<T: Copy>(&mut self, letter: u8, items: &[T], item: impl Fn(&mut [u8; ROOM], T) -> usize) {
        self.out.push(b'[');
        self.painted(|colours| colours.suffix, |printer| printer.out.push(letter));
        self.out.push(b';');
        if !items.is_empty() {
            self.space();
            let gap = usize::from(self.format.indented);
            let print = |printer: &mut Self| {
                let mut buffer = [0; BATCH * ROOM];
                printer.out.reserve(items.len() * (2 + 2 * size_of::<T>()));
                for batch in items.chunks(BATCH) {
                    let mut at = 0;
                    for &value in batch {
                        at += item(buffer[at..].first_chunk_mut().expect("each item has room"), value) + gap;
                    }
                    printer.out.extend_from_slice(&buffer[..at]);
                }
                printer.out.truncate(printer.out.len() - 1 - gap);
            };
            self.painted(|colours| colours.number, print);
        }
        self.out.push(b']');
    }

    #[inline]
    fn quoted(&mut self, string: &NbtString) {
        match string.as_str() {
            Some(text) if !text.bytes().fold(false, |seen, byte| seen | SPECIAL[usize::from(byte)]) => {
                self.out.push(b'"');
                self.out.extend_from_slice(text.as_bytes());
                self.out.push(b'"');
            }
            Some(text) => self.escaped(text.chars().map(Ok)),
            None => {
                let units: Vec<u16> = string.units().collect();
                let decoded = char::decode_utf16(units.iter().copied());
                self.escaped(decoded.map(|unit| unit.map_err(|lone| lone.unpaired_surrogate())));
            }
        }
    }

    /// Prints characters and lone surrogates, in the quotes that the game would choose.
    #[inline(never)]
    fn escaped(&mut self, text: impl Iterator<Item = Result<char, u16>> + Clone) {
        let first_quote = text.clone().find(|c| matches!(c, Ok('"' | '\'')));
        let quote = if first_quote == Some(Ok('"')) { b'\'' } else { b'"' };
        let out = &mut self.out;
        let coded = |out: &mut Vec<u8>, code: u32| {
            let text = if code < 0x100 { format!("\\x{code:02X}") } else { format!("\\u{code:04X}") };
            out.extend_from_slice(text.as_bytes());
        };
        out.push(quote);
        for c in text {
            match c {
                Ok(c) if c == '\\' || c == char::from(quote) => out.extend_from_slice(&[b'\\', c as u8]),
                Ok(c @ ' '..='~') => out.push(c as u8),
                Ok(c @ ('\x08' | '\t' | '\n' | '\x0c' | '\r')) => {
                    out.extend_from_slice(&[b'\\', b"btn fr"[c as usize - 8]])
                }
                Ok(c) if c < ' ' || self.format.escape_hidden && text::is_hidden(c) => coded(out, c.into()),
                Ok(c) => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
                Err(lone) => coded(out, lone.into()),
            }
        }
        out.push(quote);
    }
}

#[inline(always)]
fn item<const N: usize>(room: &mut [u8; ROOM], n: i64, ending: &[u8; N]) -> usize {
    let length = decimal::write(room, n);
    room[length..length + N].copy_from_slice(ending);
    length + N - 1
}
