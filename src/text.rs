//! Text coming in from files, and going out to a terminal.

use std::borrow::Cow;

/// Decodes a text file: UTF-8, or whatever its byte order mark says. `None` if it is neither.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    (!damaged).then_some(text)
}

/// What to tell the user when [`decode`] gives nothing.
pub const NOT_TEXT: &str = "not UTF-8 text; save the file as UTF-8";

/// Whether a terminal would obey this character rather than show it.
pub fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes control characters and direction overrides, so that foreign text stays text.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_hidden(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// [`printable`], and safe too for XML, which has no U+FFFE or U+FFFF, and for the log of a GitHub runner, which obeys `##[`
/// anywhere in a line.
pub fn plain(text: &str) -> String {
    printable(text).replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}").replace("##[", "##\\[")
}

/// Bytes in lower-case hexadecimal.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `12,345`.
pub fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `1 chunk`, `2 chunks`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}
