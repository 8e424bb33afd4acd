//! Random NBT: mostly as the game writes it, sometimes as it only reads it, and sometimes damaged.

use proptest::prelude::any;

use super::cases::{BAD_TEXTS, DOUBLES, FLOATS, INTEGERS, ODD_DOUBLES, ODD_FLOATS, UNITS, encoding_of, integer_bytes};
use super::codecs;
use super::input::Input;
use super::literal::{Literal, item_size, spell_units};
use crate::harness::ops::nbt::{Coerce, Decode, Root, Roundtrip};
use crate::harness::tree::Node;
use crate::harness::wire::Bytes;
use crate::harness::{Random, Request};
use crate::nbt::{Tag, Value};

const WORDS: [&str; 12] = ["a", "b", "c", "x", "Y", "id", "Pos", "data", "Name", "0", "a b", "minecraft:air"];
const ODD_TEXTS: [&[u8]; 4] = [b"\0", b"\xc1\xa1", b"\xe0\x81\xa1", b"\xe0\x80\x80"];

pub(super) fn request(random: &mut Random) -> Option<Request> {
    Some(match random.index() % 40 {
        0..20 => Request::new(&input(random, Style::Plain)),
        20..24 => Request::new(&input(random, Style::Odd)),
        24..31 => Request::new(&damaged(random)),
        31 => Request::new(&input(random, Style::BadText)),
        kind @ 32..35 => {
            let Roundtrip { root, bytes } = if kind == 32 { damaged(random) } else { input(random, Style::Odd) };
            Request::new(&Decode { root, bytes })
        }
        35..37 => Request::new(&encoding_of(&input(random, Style::Plain))?),
        37 => {
            let (x, n) =
                (f64::from(random.draw(any::<i16>())) / 8.0, random.draw(any::<i64>()) >> random.draw(0..64u32));
            let scale = *random.pick(&[1.0, 1e6, 1e16]);
            let value = random.pick(&[Value::from(n), Value::from(x * scale), Value::from((x * scale) as f32)]).clone();
            Request::new(&Coerce { values: vec![Node::of(None, &value)] })
        }
        _ => codecs::seeded(random),
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Only what the game writes.
    Plain,
    /// Also what it normalises.
    Odd,
    /// With strings that it refuses.
    BadText,
}

fn input(random: &mut Random, style: Style) -> Roundtrip {
    let mut maker = Maker { random, style };
    let root = if maker.random.one_in(6) { Root::Nameless } else { Root::Named };
    let name = if maker.random.one_in(8) { maker.random.pick(&WORDS).as_bytes().into() } else { Vec::new() };
    let input = Input { name, ..Input::of(root, maker.compound(1, 3)) };
    Roundtrip { root, bytes: Bytes(input.to_bytes()) }
}

/// Well-formed NBT, cut short or with one byte changed, added or dropped. Some of it stays well-formed.
fn damaged(random: &mut Random) -> Roundtrip {
    let mut input = input(random, Style::Plain);
    let bytes = &mut input.bytes.0;
    let at = random.draw(1..bytes.len() as u32) as usize;
    let byte = *random.pick(&[0, 1, 9, 10, 13, 0x7f, 0x80, 0xff]);
    match random.draw(0..5u32) {
        0 | 1 => bytes.truncate(at),
        2 => bytes[at] = byte,
        3 => bytes.insert(at, byte),
        _ => _ = bytes.remove(at),
    }
    input
}

struct Maker<'a> {
    random: &'a mut Random,
    style: Style,
}

impl Maker<'_> {
    fn oddly(&mut self) -> bool {
        self.style == Style::Odd && self.random.one_in(4)
    }

    fn tag(&mut self, levels_left: u32) -> Tag {
        let containers = [Tag::List, Tag::Compound];
        let tag = *if self.random.one_in(5) { self.random.pick(&containers) } else { self.random.pick(&Tag::ALL[1..]) };
        if levels_left == 0 && containers.contains(&tag) { Tag::String } else { tag }
    }

    fn integer(&mut self, tag: Tag) -> Vec<u8> {
        let n = match self.random.draw(0..8u32) {
            0 => self.random.draw(any::<i64>()),
            1..4 => *self.random.pick(&INTEGERS),
            _ => self.random.draw(-2..6i64),
        };
        integer_bytes(tag, n)
    }

    fn text(&mut self) -> Vec<u8> {
        if self.style == Style::BadText && self.random.one_in(2) {
            return [self.random.pick(&["", "a"]).as_bytes(), *self.random.pick(&BAD_TEXTS)].concat();
        } else if self.oddly() && self.random.one_in(3) {
            return self.random.pick(&ODD_TEXTS).to_vec();
        } else if !self.random.one_in(6) {
            return self.random.pick(&WORDS).as_bytes().into();
        }
        let mut units = Vec::new();
        for _ in 0..self.random.draw(0..4u32) {
            match self.random.draw(0..4u32) {
                0 => units.push(self.random.draw(any::<u16>())),
                1 => units.extend([self.random.draw(0xd800..0xdc00u16), self.random.draw(0xdc00..0xe000u16)]),
                _ => units.push(*self.random.pick(&UNITS)),
            }
        }
        spell_units(&units)
    }

    fn real(&mut self, tag: Tag) -> Literal {
        let (oddly, any_bits) = (self.oddly(), self.random.one_in(5));
        let bytes = match tag {
            _ if any_bits => integer_bytes(tag, self.random.draw(any::<i64>())),
            Tag::Float => self.random.pick(if oddly { &ODD_FLOATS[..] } else { &FLOATS }).to_be_bytes().into(),
            _ => self.random.pick(if oddly { &ODD_DOUBLES[..] } else { &DOUBLES }).to_be_bytes().into(),
        };
        let real = Literal::Leaf(tag, bytes);
        if oddly { real } else { real.loaded(false) }
    }

    fn value(&mut self, tag: Tag, levels_left: u32) -> Literal {
        match tag {
            Tag::Compound => self.compound(0, levels_left - 1),
            Tag::List => self.list(levels_left - 1),
            Tag::String => Literal::Leaf(tag, self.text()),
            Tag::Float | Tag::Double => self.real(tag),
            _ => {
                let items = if item_size(tag).is_some() { self.random.draw(0..3u32) } else { 1 };
                Literal::Leaf(tag, (0..items).flat_map(|_| self.integer(tag)).collect())
            }
        }
    }

    fn list(&mut self, levels_left: u32) -> Literal {
        let (count, tag, mixed) = (self.random.draw(0..4u32), self.tag(levels_left), self.random.one_in(6));
        let element = |_| {
            let tag = if mixed { self.tag(levels_left) } else { tag };
            self.value(tag, levels_left)
        };
        let elements: Vec<_> = (0..count).map(element).collect();
        match self.oddly() {
            true if elements.is_empty() => Literal::List(tag as u8, elements),
            true => Literal::list(elements.into_iter().map(Literal::wrapped).collect()),
            false => Literal::stored_list(elements),
        }
    }

    fn compound(&mut self, least: u32, levels_left: u32) -> Literal {
        let mut entries: Vec<(Vec<u8>, Literal)> = Vec::new();
        for _ in 0..self.random.draw(least..4) {
            let repeat = entries.first().filter(|_| self.oddly()).map(|(key, _)| key.clone());
            let key = self.text();
            if repeat.is_some() || entries.iter().all(|(taken, _)| *taken != key) {
                let tag = self.tag(levels_left);
                entries.push((repeat.unwrap_or(key), self.value(tag, levels_left)));
            }
        }
        Literal::Compound(entries)
    }
}
