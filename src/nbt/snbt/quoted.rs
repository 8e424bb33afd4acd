//! Reading quoted strings and their escapes.

use super::parse::{Parser, excerpt};
use crate::error::Result;
use crate::nbt::NbtString;

impl<'a> Parser<'a> {
    /// Reads the string that opens here.
    #[inline]
    pub(super) fn quoted(&mut self, quote: u8) -> Result<NbtString> {
        let open = self.at;
        self.at += 1;
        match self.run(open, quote)? {
            (text, true) => Ok(text.into()),
            (text, false) => self.escaped(open, quote, text),
        }
    }

    /// Takes the text up to the next backslash or closing quote, and that mark. Tells whether it was the quote.
    #[inline(always)]
    fn run(&mut self, open: usize, quote: u8) -> Result<(&'a str, bool)> {
        let start = self.at;
        let Some(length) = memchr::memchr2(quote, b'\\', &self.bytes()[start..]) else {
            return Err(self.fault(open, "the string that opens here is never closed"));
        };
        self.spend(length + 1)?;
        self.at += length + 1;
        Ok((&self.text[start..start + length], self.bytes()[start + length] == quote))
    }

    /// Reads the rest of a string, from just after its first backslash.
    #[inline(never)]
    fn escaped(&mut self, open: usize, quote: u8, first: &str) -> Result<NbtString> {
        let mut text = String::with_capacity(first.len() + 32) + first;
        // What comes before `text`, once an escape has named a surrogate, which UTF-8 cannot hold.
        let mut units = Vec::new();
        loop {
            let code = self.escape()?;
            if let Some(c) = char::from_u32(code) {
                text.push(c);
            } else {
                units.extend(text.encode_utf16().chain([code as u16]));
                text.clear();
            }
            let (run, closed) = self.run(open, quote)?;
            text.push_str(run);
            if closed && units.is_empty() {
                return Ok(text.into());
            } else if closed {
                units.extend(text.encode_utf16());
                return Ok(NbtString::from_units(&units));
            }
        }
    }

    /// Reads what follows a backslash, and gives its code point.
    fn escape(&mut self) -> Result<u32> {
        let plain = match self.peek() {
            b'b' => 8,
            b's' => b' ',
            b't' => b'\t',
            b'n' => b'\n',
            b'f' => 12,
            b'r' => b'\r',
            same @ (b'\\' | b'\'' | b'"') => same,
            b'x' => return self.hex_escape(2),
            b'u' => return self.hex_escape(4),
            b'U' => return self.hex_escape(8),
            b'N' => return self.named_escape(),
            _ => return Err(self.expected(r#"one of b s t n f r x u U N \ ' " after a backslash"#)),
        };
        self.at += 1;
        Ok(plain.into())
    }

    fn hex_escape(&mut self, digits: usize) -> Result<u32> {
        let backslash = self.at - 1;
        self.at += 1;
        let mut code = 0;
        for _ in 0..digits {
            let digit = char::from(self.peek()).to_digit(16);
            code = code << 4 | digit.ok_or_else(|| self.expected(&format!("{digits} hex digits")))?;
            self.at += 1;
        }
        if code > char::MAX.into() {
            return Err(self.fault(backslash, format!("U+{code:X} is past the last code point, U+10FFFF")));
        }
        Ok(code)
    }

    fn named_escape(&mut self) -> Result<u32> {
        let backslash = self.at - 1;
        let inside = self.text[self.at..].strip_prefix("N{").unwrap_or_default();
        let length = inside.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || b"- ".contains(&byte)).count();
        if !inside[length..].starts_with('}') {
            return Err(self.fault(backslash, r"`\N` needs a character's name in braces, as in `\N{SNOWMAN}`"));
        }
        self.at += "N{}".len() + length;
        let name = inside[..length].trim();
        // The crate also matches aliases and loose spellings, which Java refuses. Controls have only aliases.
        let exact = |&c: &char| {
            unicode_names2::name(c).map_or(c.is_control(), |known| known.to_string().eq_ignore_ascii_case(name))
        };
        let found = name.starts_with(char::is_alphabetic).then(|| unicode_names2::character(name)).flatten();
        let unknown = || self.fault(backslash, format!("no character is named {}", excerpt(name)));
        found.filter(exact).map(u32::from).ok_or_else(unknown)
    }
}
