//! Seeded texts: valid ones in either grammar, damaged ones, and values to print.

use proptest::prelude::any;

use super::printing;
use crate::harness::ops::snbt::Parse;
use crate::harness::{Random, Request};

pub(super) fn request(random: &mut Random) -> Option<Request> {
    let (turn, modern) = (random.index() / 2 % 5, !random.index().is_multiple_of(2));
    let mut speller = Speller { random, modern };
    let text = speller.compound(2);
    match turn {
        0 => printing(&text).or_else(|| Some(Request::new(&Parse::of(&text)))),
        1 => Some(Request::new(&Parse::of(&speller.damage(&text)))),
        _ => Some(Request::new(&Parse::of(&text))),
    }
}

#[derive(Clone, Copy)]
enum Shape {
    Integer(u32),
    Float,
    Double,
    Text,
    Array(u32),
    List,
    Compound,
}

/// Leaves first.
const SHAPES: [Shape; 13] = [
    Shape::Integer(8),
    Shape::Integer(16),
    Shape::Integer(32),
    Shape::Integer(64),
    Shape::Float,
    Shape::Double,
    Shape::Text,
    Shape::Text,
    Shape::Array(8),
    Shape::Array(32),
    Shape::Array(64),
    Shape::List,
    Shape::Compound,
];

struct Speller<'a> {
    random: &'a mut Random,
    /// Whether what 1.21.5 added may be used.
    modern: bool,
}

impl Speller<'_> {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        self.random.pick::<&str>(options)
    }

    /// True now and then, if the new grammar is allowed.
    fn newer(&mut self, one_in: u32) -> bool {
        self.modern && self.random.one_in(one_in)
    }

    fn gap(&mut self) -> &'static str {
        if self.random.one_in(12) { self.pick(&[" ", " ", "\n  ", "\t", "\r\n"]) } else { "" }
    }

    fn shape(&mut self, levels: u32) -> Shape {
        *self.random.pick(&SHAPES[..if levels == 0 { 11 } else { 13 }])
    }

    fn value(&mut self, shape: Shape, levels: u32) -> String {
        match shape {
            Shape::Integer(8) if self.random.one_in(4) => self.flag(),
            Shape::Integer(bits) => self.integer(bits),
            Shape::Float => self.float(true),
            Shape::Double => self.float(false),
            Shape::Text if self.random.one_in(4) => self.pick(&["a", "stone", "x1.2", "_", "B", "e1", "a-b+c"]).into(),
            Shape::Text => self.quoted(),
            Shape::Array(32) if self.newer(3) => {
                let groups = [32, 16, 16, 16, 48].map(|bits| format!("{:x}", self.random.draw(0..1u64 << bits)));
                format!("uuid('{}')", groups.join("-"))
            }
            Shape::Array(bits) => {
                let items = self.children(0, |speller| {
                    let bits = if speller.newer(4) { *speller.random.pick(&[8, 16, 32]) } else { bits };
                    speller.integer(bits)
                });
                format!("[{};{items}]", ["B", "I", "L"][bits as usize / 32])
            }
            Shape::List => {
                let shape = self.shape(levels - 1);
                let elements = self.children(0, |speller| {
                    let shape = if speller.newer(3) { speller.shape(levels - 1) } else { shape };
                    speller.value(shape, levels - 1)
                });
                format!("[{elements}]")
            }
            Shape::Compound => self.compound(levels - 1),
        }
    }

    fn children(&mut self, least: u32, mut child: impl FnMut(&mut Self) -> String) -> String {
        let count = self.random.draw(least..3);
        let children: Vec<_> = (0..count).map(|_| format!("{}{}{}", self.gap(), child(self), self.gap())).collect();
        children.join(",") + if count > 0 && self.random.one_in(20) { "," } else { "" }
    }

    fn compound(&mut self, levels: u32) -> String {
        let entries = self.children(1, |speller| {
            let bare = ["a", "a", "a", "b", "b", "Z", "id", "1", "-x", "true"];
            let key = if speller.random.one_in(10) { speller.quoted() } else { speller.pick(&bare).into() };
            let shape = speller.shape(levels);
            format!("{key}{}:{}{}", speller.gap(), speller.gap(), speller.value(shape, levels))
        });
        format!("{{{entries}}}")
    }

    fn flag(&mut self) -> String {
        if !self.newer(2) {
            return self.pick(&["true", "false"]).into();
        }
        let shape = *self.random.pick(&SHAPES[..6]);
        format!("bool({})", self.value(shape, 0))
    }

    fn integer(&mut self, bits: u32) -> String {
        let n = match self.random.draw(0..8) {
            0 => i64::MIN >> (64 - bits),
            1 => i64::MAX >> (64 - bits),
            _ => self.random.draw(any::<i64>()) >> self.random.draw(64 - bits..64),
        };
        let letter = self.random.pick(&[["b", "B"], ["s", "S"], ["i", "I"], ["l", "L"]][bits.ilog2() as usize - 3]);
        if !self.newer(2) {
            return format!("{n}{}", if bits == 32 { "" } else { letter });
        }
        let signed = self.random.one_in(2);
        let size = if signed { n.unsigned_abs() } else { n as u64 & u64::MAX >> (64 - bits) };
        let sign = if signed && n < 0 { "-" } else { self.pick(&["", "", "", "+"]) };
        let (prefix, digits) = match self.random.draw(0..if bits > 16 { 3 } else { 4 }) {
            0 => ("", size.to_string()),
            1 => ("0x", format!("{size:x}")),
            2 => ("0X", format!("{size:X}")),
            _ => ("0b", format!("{size:b}")),
        };
        // Without its letter a number takes the default of its radix, and may be out of range.
        let signedness = if self.random.one_in(8) { "" } else { ["u", "s"][usize::from(signed)] };
        format!("{sign}{prefix}{}{}{signedness}{letter}", self.underscored(digits), self.gap())
    }

    fn underscored(&mut self, mut digits: String) -> String {
        if digits.len() > 1 && self.newer(3) {
            digits.insert(self.random.draw(1..digits.len() as u32) as usize, '_');
        }
        digits
    }

    fn float(&mut self, single: bool) -> String {
        let name = if single { "float" } else { "double" };
        let suffix = if single { self.pick(&["f", "F"]) } else { self.pick(&["d", "D", ""]) };
        if self.newer(20) {
            return format!("{name}({})", self.pick(&["NaN", "Infinity", "-Infinity"]));
        }
        let sign = self.pick(&["", "", "-"]);
        let digits = match self.random.draw(0..5) {
            0 if single => format!("{:e}", f32::from_bits(self.random.draw(0..0x7f80_0000u32))),
            0 => format!("{:e}", f64::from_bits(self.random.draw(0..0x7ffu64 << 52))),
            1 => format!("{}.", self.random.draw(0..100)),
            2 => format!(".{:03}", self.random.draw(0..100)),
            _ => {
                let whole = self.random.draw(0..1000u32).to_string();
                let point = if self.newer(3) { "e".into() } else { format!(".{}E", self.random.draw(0..100)) };
                format!("{}{point}{}", self.underscored(whole), self.random.draw(-8..9))
            }
        };
        format!("{sign}{digits}{suffix}")
    }

    fn quoted(&mut self) -> String {
        let (quote, escaped, other) = *self.random.pick(&[("\"", "\\\"", "'"), ("'", "\\'", "\"")]);
        let plain = ["a", "a", "b", "1", " ", ":", ",", "]", "é", "☃", "😀", "\\\\", escaped, other];
        let escapes = [
            "\\n",
            "\\n",
            "\\t",
            "\\r",
            "\\b",
            "\\f",
            "\\x00",
            "\\x1f",
            "\\s",
            "\\xE9",
            "\\u2603",
            "\\uD83D",
            "\\uDE00",
            "\\U0001F600",
            "\\N{Snowman}",
        ];
        let pieces =
            (0..self.random.draw(0..5)).map(|_| if self.newer(3) { self.pick(&escapes) } else { self.pick(&plain) });
        format!("{quote}{}{quote}", pieces.collect::<String>())
    }

    /// Cuts the text short, or drops, adds or replaces one character.
    fn damage(&mut self, text: &str) -> String {
        let starts: Vec<_> = text.char_indices().skip(1).collect();
        let (at, old) = *self.random.pick(&starts);
        let noise: Vec<_> = "{}[]:;,\"'\\ 0019_.-+bsuxeLf()".chars().collect();
        let (before, new, after) = (&text[..at], self.random.pick(&noise), &text[at + old.len_utf8()..]);
        match self.random.draw(0..7) {
            0 => before.into(),
            1 | 2 => format!("{before}{after}"),
            3 | 4 => format!("{before}{new}{after}"),
            _ => format!("{before}{new}{old}{after}"),
        }
    }
}
