//! A block in ten bytes.
//!
//! Every field means the same under any registry: bits stand for keys and values by name, and 0 is
//! always "absent", so no default is ever implied.

use std::sync::LazyLock;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::ids::{BoundRegistry, Handle, is_plain};
use super::overflow::{self, Overflow, Property, write_property};
use crate::block::BlockState;
use crate::error::{Error, Result};
use crate::nbt::NbtStr;

/// A property with bits of its own in `spatial`, which hold its value's place in `values`, from 1.
struct Field {
    key: &'static str,
    shift: u32,
    bits: u32,
    values: &'static [&'static str],
}

const fn field(key: &'static str, shift: u32, bits: u32, values: &'static [&'static str]) -> Field {
    Field { key, shift, bits, values }
}

const ROTATIONS: &[&str] = &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15"];
const SIDES: &[&str] = &["false", "true", "none", "low", "tall", "side", "up"];

/// The fields of `spatial`, by its top bit: a block is either oriented or connected.
const LAYOUTS: [&[Field]; 2] = [
    &[
        field("facing", 0, 3, &["down", "up", "north", "south", "west", "east"]),
        field("axis", 3, 2, &["x", "y", "z"]),
        field("half", 5, 3, &["top", "bottom", "upper", "lower"]),
        field("rotation", 8, 5, ROTATIONS),
    ],
    &[
        field("north", 0, 3, SIDES),
        field("east", 3, 3, SIDES),
        field("south", 6, 3, SIDES),
        field("west", 9, 3, SIDES),
        field("up", 12, 2, &["false", "true"]),
    ],
];
/// The bits of `spatial` that each layout uses.
const USED: [u16; 2] = [0x1fff, 0xbfff];
const CONNECTED: u16 = 1 << 15;

/// What the low four bits of `extra` stand for, from 1.
#[rustfmt::skip]
const VARIANTS: [(&str, &str); 15] = [
    ("part", "head"), ("part", "foot"),
    ("type", "top"), ("type", "bottom"), ("type", "double"),
    ("type", "single"), ("type", "left"), ("type", "right"),
    ("type", "normal"), ("type", "sticky"),
    ("hinge", "left"), ("hinge", "right"),
    ("face", "floor"), ("face", "wall"), ("face", "ceiling"),
];
const VARIANT_MASK: u32 = 15;
/// Where `extra` has its three codes.
const CODE_SHIFTS: [u32; 3] = [4, 13, 22];
const CODE_MASK: u32 = 511;
/// In `extra`: where the codes would be, there is an index into the overflow area.
const OVERFLOWS: u32 = 1 << 31;

/// Each way that a pair of the vocabulary can be held; 0 where it cannot.
#[derive(Clone, Copy, Default)]
struct Coding {
    spatial: [u16; 2],
    variant: u8,
    code: u16,
}

struct Vocabulary {
    /// By code, less one.
    pairs: Vec<Property<'static>>,
    codings: HashMap<Property<'static>, Coding>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let pair = |key: &'static str, value: &'static str| (key.as_bytes(), value.as_bytes());
    let lines = include_str!("vocabulary.txt").lines().filter(|line| !line.starts_with('#'));
    let keys = lines.filter_map(|line| line.split_once(' '));
    let pairs: Vec<_> = keys.flat_map(|(key, values)| values.split(' ').map(move |value| pair(key, value))).collect();
    let mut codings: HashMap<_, _> =
        pairs.iter().zip(1..).map(|(&pair, code)| (pair, Coding { code, ..Coding::default() })).collect();
    for (&(key, value), variant) in VARIANTS.iter().zip(1..) {
        codings.entry(pair(key, value)).or_default().variant = variant;
    }
    for (layout, fields) in LAYOUTS.into_iter().enumerate() {
        for field in fields {
            for (value, number) in field.values.iter().zip(1..) {
                codings.entry(pair(field.key, value)).or_default().spatial[layout] = number << field.shift;
            }
        }
    }
    Vocabulary { pairs, codings }
});

/// One block as a store holds it. All zeros is air.
///
/// ```
/// use chunkproof::store::{Block, IdTable, Overflow, Registration};
///
/// let ids = IdTable::new().bind(&Registration::of(["minecraft:red_bed"])?)?.registry;
/// let (bed, mut overflow) = ("red_bed[facing=north,part=foot]".parse()?, Overflow::default());
/// let block = Block::pack(&bed, &ids, &mut overflow)?;
/// assert_eq!(block.to_bytes(), [0, 1, 0, 0, 0, 3, 0, 0, 0, 2]);
/// assert_eq!(block.state(&ids, &overflow)?, bed);
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    /// Its type.
    pub handle: Handle,
    /// A colour of 12 bits, or 0 for none.
    pub tint: u16,
    /// Its facing, axis, half and rotation, or else its connections.
    pub spatial: u16,
    /// Its variant, such as a bed's head or foot, and its other properties.
    pub extra: u32,
}

impl Block {
    /// `minecraft:air`, with no tint.
    pub const AIR: Self = Self { handle: Handle::AIR, tint: 0, spatial: 0, extra: 0 };
    /// The largest tint.
    pub const MAX_TINT: u16 = 0xfff;
    /// The size of a saved block.
    pub const BYTES: usize = 10;

    /// Packs a state whose block is registered. Properties that do not fit go to `overflow`.
    pub fn pack(state: &BlockState, ids: &BoundRegistry, overflow: &mut Overflow) -> Result<Self> {
        let fits = |text: &str| text.len() <= u16::MAX.into() && is_plain(text);
        if !state.properties().all(|(key, value)| fits(key) && fits(value)) {
            let rule = "a key or value has at most 65,535 bytes, with no NUL and no character past U+FFFF";
            return Err(Error::invalid(rule).at(state.name()));
        }
        let properties: Vec<_> = state.properties().map(|(key, value)| (key.as_bytes(), value.as_bytes())).collect();
        Ok(Self::from_properties(ids.require(state.name())?, &properties, overflow))
    }

    /// `properties` are sorted by key, and no key repeats.
    pub(super) fn from_properties(handle: Handle, properties: &[Property<'_>], overflow: &mut Overflow) -> Self {
        let mut block = Self { handle, ..Self::AIR };
        if properties.is_empty() {
            return block;
        }
        let known: &HashMap<Property<'_>, Coding> = &VOCABULARY.codings;
        let codings: SmallVec<[Coding; 8]> =
            properties.iter().map(|pair| known.get(pair).copied().unwrap_or_default()).collect();
        let (layout, flag) = if codings.iter().any(|coding| coding.spatial[0] != 0) { (0, 0) } else { (1, CONNECTED) };
        let mut rest: SmallVec<[(Property<'_>, u16); 8]> = SmallVec::new();
        for (&pair, coding) in properties.iter().zip(codings) {
            if coding.spatial[layout] != 0 {
                block.spatial |= coding.spatial[layout] | flag;
            } else if coding.variant != 0 && block.extra == 0 {
                block.extra = coding.variant.into();
            } else {
                rest.push((pair, coding.code));
            }
        }
        if rest.len() <= CODE_SHIFTS.len() && rest.iter().all(|&(_, code)| code != 0) {
            rest.iter().zip(CODE_SHIFTS).for_each(|(&(_, code), shift)| block.extra |= u32::from(code) << shift);
            return block;
        }
        let mut entry = Vec::new();
        rest.iter().for_each(|&(pair, _)| write_property(&mut entry, pair));
        block.with_overflow_index(overflow.intern(&entry))
    }

    /// The state that it stands for. An orphan, and a handle past the table's end, read as air.
    pub fn state(self, ids: &BoundRegistry, overflow: &Overflow) -> Result<BlockState> {
        let Some(id) = ids.id(self.handle) else { return Ok(BlockState::air()) };
        let text = |bytes| NbtStr::new(bytes).map(|text| text.to_string()).unwrap_or_default();
        let mut properties = Vec::new();
        self.each_property(overflow, |(key, value)| properties.push((text(key), text(value))))?;
        Ok(BlockState::new(id, properties))
    }

    /// Whether it has any property.
    pub(super) fn has_properties(self) -> bool {
        self.spatial & !CONNECTED != 0 || self.extra != 0
    }

    /// Fails if it has bits that stand for nothing. The time does not depend on its overflow entry's size.
    pub(super) fn check(self, overflow: &Overflow) -> Result<()> {
        self.unpack(overflow, |_| {}).map(drop)
    }

    /// Visits each property.
    pub(super) fn each_property<'a>(self, overflow: &'a Overflow, mut visit: impl FnMut(Property<'a>)) -> Result<()> {
        self.unpack(overflow, &mut visit).map(|entry| overflow::properties(entry).for_each(visit))
    }

    /// Visits the properties in the ten bytes, and returns the overflow entry, which is empty if there is none.
    fn unpack<'a>(self, overflow: &'a Overflow, mut visit: impl FnMut(Property<'a>)) -> Result<&'a [u8]> {
        let unknown = || Error::malformed(format!("{:02x?} is not a ten-byte block", self.to_bytes()));
        let layout = usize::from(self.spatial >> 15);
        if self.tint > Self::MAX_TINT || self.spatial & !USED[layout] != 0 {
            return Err(unknown());
        }
        for field in LAYOUTS[layout] {
            if let Some(at) = usize::from(self.spatial >> field.shift & ((1 << field.bits) - 1)).checked_sub(1) {
                visit((field.key.as_bytes(), field.values.get(at).ok_or_else(unknown)?.as_bytes()));
            }
        }
        if let Some(at) = (self.extra & VARIANT_MASK).checked_sub(1) {
            let (key, value) = VARIANTS[at as usize];
            visit((key.as_bytes(), value.as_bytes()));
        }
        if let Some(index) = self.overflow_index() {
            return overflow.entry(index);
        }
        for at in CODE_SHIFTS.into_iter().filter_map(|shift| (self.extra >> shift & CODE_MASK).checked_sub(1)) {
            visit(*VOCABULARY.pairs.get(at as usize).ok_or_else(unknown)?);
        }
        Ok(&[])
    }

    /// Its entry in its chunk's overflow area, if it has one.
    pub fn overflow_index(self) -> Option<u32> {
        (self.extra & OVERFLOWS != 0).then_some((self.extra & !OVERFLOWS) >> CODE_SHIFTS[0])
    }

    fn with_overflow_index(self, index: u32) -> Self {
        Self { extra: OVERFLOWS | index << CODE_SHIFTS[0] | self.extra & VARIANT_MASK, ..self }
    }

    /// The same block in a chunk with another overflow area.
    pub(super) fn moved(self, from: &Overflow, to: &mut Overflow) -> Result<Self> {
        self.overflow_index().map_or(Ok(self), |index| Ok(self.with_overflow_index(to.intern(from.entry(index)?))))
    }

    /// Type, tint, spatial and extra, each big-endian.
    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let [[a, b], [c, d], [e, f]] = [self.handle.0, self.tint, self.spatial].map(u16::to_be_bytes);
        let [g, h, i, j] = self.extra.to_be_bytes();
        [a, b, c, d, e, f, g, h, i, j]
    }

    /// The reverse of [`Block::to_bytes`].
    pub fn from_bytes([a, b, c, d, e, f, g, h, i, j]: [u8; Self::BYTES]) -> Self {
        let [handle, tint, spatial] = [[a, b], [c, d], [e, f]].map(u16::from_be_bytes);
        Self { handle: Handle(handle), tint, spatial, extra: u32::from_be_bytes([g, h, i, j]) }
    }
}
