//! Reading SNBT: the cursor, the limits, and the containers.

use super::TEXT_GROWTH;
use super::literal::Width;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::nbt::{Compound, NbtString, Value};

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    /// Whether bare words are read as they were before 1.21.5.
    pub(super) older: bool,
    pub(super) limits: &'a Limits,
    nodes_left: usize,
    bytes_left: usize,
    levels_left: usize,
    /// Functions now open, such as `bool(`. They nest apart from containers.
    pub(super) calls: usize,
    /// Children of the containers now open. Gathering them here gives each one allocation of its own size.
    entries: Vec<(NbtString, Value)>,
    elements: Vec<Value>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, limits: &'a Limits, older: bool) -> Self {
        Self {
            text: text.strip_prefix('\u{feff}').unwrap_or(text),
            at: 0,
            older,
            limits,
            nodes_left: limits.nodes,
            bytes_left: limits.max_bytes(),
            levels_left: limits.max_depth(),
            calls: 0,
            entries: Vec::new(),
            elements: Vec::new(),
        }
    }

    pub(super) fn whole(mut self) -> Result<Value> {
        if self.text.len() / TEXT_GROWTH > self.bytes_left {
            return Err(self.limits.too_large());
        }
        let value = self.value()?;
        self.token();
        if self.at < self.text.len() { Err(self.expected("the end of the text")) } else { Ok(value) }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    /// The byte here, or 0 at the end.
    #[inline(always)]
    pub(super) fn peek(&self) -> u8 {
        self.bytes().get(self.at).copied().unwrap_or(0)
    }

    /// Skips white space, and gives the byte after it.
    #[inline(always)]
    pub(super) fn token(&mut self) -> u8 {
        loop {
            let byte = self.peek();
            if byte > b' ' || !matches!(byte, b'\t'..=b'\r' | 0x1c..=b' ') {
                return byte;
            }
            self.at += 1;
        }
    }

    /// Takes this punctuation if it comes next.
    #[inline(always)]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        // rustc 1.95 miscompiles an integer `==` whose result is used as a number and then branched on.
        if self.token() != byte {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline(always)]
    fn value(&mut self) -> Result<Value> {
        let first = self.token();
        if self.nodes_left == 0 {
            return Err(self.place(self.at, self.limits.too_many_nodes()));
        }
        self.nodes_left -= 1;
        match first {
            b'{' => self.compound(),
            b'[' => self.bracketed(),
            _ => self.scalar(first),
        }
    }

    #[inline]
    pub(super) fn scalar(&mut self, first: u8) -> Result<Value> {
        match first {
            b'"' | b'\'' => self.quoted(first).map(Value::String),
            b'0'..=b'9' | b'-' | b'+' | b'.' if !self.older => self.number(),
            _ => self.word_value(),
        }
    }

    fn compound(&mut self) -> Result<Value> {
        self.descend()?;
        let start = self.entries.len();
        while !self.eat(b'}') {
            let key = self.key()?;
            let value = self.value()?;
            self.entries.push((key, value));
            self.separator(b'}')?;
        }
        self.levels_left += 1;
        Ok(Value::Compound(Compound::from_entries(self.entries.split_off(start))))
    }

    /// Reads a key and its colon.
    #[inline]
    fn key(&mut self) -> Result<NbtString> {
        let key = match self.peek() {
            quote @ (b'"' | b'\'') => self.quoted(quote)?,
            _ => match self.word()? {
                "" => return Err(self.expected("a key or `}`")),
                word => word.into(),
            },
        };
        if self.eat(b':') { Ok(key) } else { Err(self.expected("`:`")) }
    }

    fn bracketed(&mut self) -> Result<Value> {
        if let Some(width) = self.array_prefix() {
            return self.array(width);
        }
        self.descend()?;
        let start = self.elements.len();
        while !self.eat(b']') {
            let value = self.value()?;
            self.elements.push(value);
            self.separator(b']')?;
        }
        self.levels_left += 1;
        Ok(Value::List(self.elements.split_off(start)))
    }

    /// Takes `[B;`, `[I;` or `[L;`, or else nothing.
    #[inline]
    fn array_prefix(&mut self) -> Option<Width> {
        let open = self.at;
        self.at += 1;
        let letter = self.token();
        self.at += 1;
        if matches!(letter, b'B' | b'I' | b'L') && self.eat(b';') {
            return Width::of_suffix(letter);
        }
        self.at = open;
        None
    }

    #[inline(never)]
    fn array(&mut self, width: Width) -> Result<Value> {
        Ok(match width {
            Width::Byte => Value::ByteArray(self.items(Width::Byte, |n| n as u8)?),
            Width::Long => Value::LongArray(self.items(Width::Long, |n| n)?),
            _ => Value::IntArray(self.items(Width::Int, |n| n as i32)?),
        })
    }

    #[inline(always)]
    fn items<T>(&mut self, width: Width, narrow: impl Fn(i64) -> T) -> Result<Vec<T>> {
        // Nothing nests in an array, so its commas give its size before any memory is taken.
        let rest = &self.bytes()[self.at..];
        let inside = &rest[..memchr::memchr(b']', rest).unwrap_or(rest.len())];
        let commas = memchr::memchr_iter(b',', inside).count();
        self.spend(commas.saturating_mul(size_of::<T>()))?;
        let mut items = Vec::with_capacity(commas + 1);
        while !self.eat(b']') {
            items.push(narrow(self.item(width)?));
            self.separator(b']')?;
        }
        Ok(items)
    }

    /// Takes the comma after a child, or stops before the closing bracket.
    #[inline(always)]
    fn separator(&mut self, close: u8) -> Result<()> {
        match self.token() {
            b',' => self.at += 1,
            found if found == close => {}
            _ => return Err(self.expected(if close == b'}' { "`,` or `}`" } else { "`,` or `]`" })),
        }
        Ok(())
    }

    /// Steps over an opening bracket.
    #[inline]
    fn descend(&mut self) -> Result<()> {
        if self.levels_left == 0 {
            return Err(self.place(self.at, self.limits.too_deep()));
        }
        self.levels_left -= 1;
        self.at += 1;
        Ok(())
    }

    /// Counts the bytes of a string or an array against the limit.
    #[inline(always)]
    pub(super) fn spend(&mut self, bytes: usize) -> Result<()> {
        match self.bytes_left.checked_sub(bytes) {
            Some(left) => self.bytes_left = left,
            None => return Err(self.place(self.at, self.limits.too_large())),
        }
        Ok(())
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        let found = match self.text[self.at..].chars().next() {
            None => "the end of the text".into(),
            Some(c) if c.is_ascii_graphic() => format!("`{c}`"),
            Some(c) if c.is_whitespace() || c.is_control() => format!("U+{:04X}", u32::from(c)),
            Some(c) => format!("`{c}` (U+{:04X})", u32::from(c)),
        };
        self.fault(self.at, format!("expected {what}, found {found}"))
    }

    #[cold]
    pub(super) fn fault(&self, at: usize, message: impl Into<String>) -> Error {
        self.place(at, Error::malformed(message))
    }

    #[cold]
    pub(super) fn place(&self, at: usize, error: Error) -> Error {
        let before = &self.text[..at];
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        error.at(format_args!("line {line}, column {column}"))
    }
}

/// A piece of the text, short enough for a message.
#[cold]
pub(super) fn excerpt(text: &str) -> String {
    let text = text.trim_end();
    let shown = &text[..text.floor_char_boundary(40)];
    format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
}
