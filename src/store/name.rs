//! Chunk paths, and the names that their hashes give.

use std::{fmt, str::FromStr};

use crate::error::{Error, Result};
use crate::pos::ChunkPos;
use crate::storage::{ChunkKey, ChunkKind, Dimension};

/// The successive primes above a million, by a sieve.
const PRIMES: [u32; ChunkPath::MAX_LEN] = {
    const START: usize = 1_000_000;
    let (mut composite, mut divisor) = ([false; 4096], 2);
    while divisor * divisor < START + composite.len() {
        let mut at = START.next_multiple_of(divisor) - START;
        while at < composite.len() {
            composite[at] = true;
            at += divisor;
        }
        divisor += 1;
    }
    let (mut primes, mut found, mut at) = ([0; ChunkPath::MAX_LEN], 0, 0);
    while found < primes.len() {
        if !composite[at] {
            primes[found] = (START + at) as u32;
            found += 1;
        }
        at += 1;
    }
    primes
};

/// The dimensions that a number stands for. Any other is [`SPELT_OUT`].
const NUMBERED: [Dimension; 3] = [Dimension::OVERWORLD, Dimension::NETHER, Dimension::END];
const SPELT_OUT: u32 = 0xff;
/// The hex digits of a coordinate.
const LEVELS: usize = 8;

/// Where a chunk is: a sequence of integers, coarse to fine.
///
/// ```
/// use chunkproof::store::ChunkPath;
///
/// let path: ChunkPath = "746_a9e_ff9_485_481_09d".parse()?;
/// assert_eq!(path.hash(), 0x97c7fcf8);
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkPath(Vec<u32>);

impl ChunkPath {
    /// The most elements in a path.
    pub const MAX_LEN: usize = 256;

    /// A path of 1 to [`ChunkPath::MAX_LEN`] elements.
    pub fn new(elements: impl Into<Vec<u32>>) -> Result<Self> {
        let elements = elements.into();
        if (1..=Self::MAX_LEN).contains(&elements.len()) {
            return Ok(Self(elements));
        }
        Err(Error::invalid(format!("a chunk's path has 1 to {} elements, not {}", Self::MAX_LEN, elements.len())))
    }

    /// The path of a Minecraft chunk. It fails only for a dimension whose id is over 247 bytes.
    pub fn of(key: &ChunkKey) -> Result<Self> {
        let number = NUMBERED.iter().position(|dimension| *dimension == key.dimension);
        let mut elements = Vec::with_capacity(1 + LEVELS);
        elements.push((key.kind as u32) << 8 | number.map_or(SPELT_OUT, |number| number as u32));
        if number.is_none() {
            elements.extend(key.dimension.id().bytes().map(u32::from));
        }
        let digit = |coordinate: i32, level: usize| coordinate as u32 >> (4 * level) & 15;
        elements.extend((0..LEVELS).rev().map(|level| digit(key.pos.x, level) << 8 | digit(key.pos.z, level)));
        Self::new(elements).map_err(|error| error.at(key))
    }

    /// The Minecraft chunk that has this path, if any has.
    pub fn key(&self) -> Option<ChunkKey> {
        let (first, rest) = self.0.split_first()?;
        let (id, levels) = rest.split_last_chunk::<LEVELS>()?;
        let dimension = match NUMBERED.get((first & 0xff) as usize) {
            Some(dimension) => dimension.clone(),
            None => id.iter().map(|&byte| char::from_u32(byte)).collect::<Option<String>>()?.parse().ok()?,
        };
        let coordinate = |shift: u32| levels.iter().fold(0, |sum, level| sum << 4 | level >> shift & 15) as i32;
        let kind = *ChunkKind::ALL.get((first >> 8) as usize)?;
        let key = ChunkKey { dimension, kind, pos: ChunkPos::new(coordinate(8), coordinate(0)) };
        (Self::of(&key).ok()? == *self).then_some(key)
    }

    /// Its elements.
    pub fn elements(&self) -> &[u32] {
        &self.0
    }

    /// The sum of each element times the successive primes above a million, wrapping at 32 bits.
    pub fn hash(&self) -> u32 {
        self.0.iter().zip(&PRIMES).fold(0, |sum, (element, &prime)| sum.wrapping_add(element.wrapping_mul(prime)))
    }
}

impl fmt::Display for ChunkPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:03x}", self.0[0])?;
        self.0[1..].iter().try_for_each(|element| write!(f, "_{element:03x}"))
    }
}

impl FromStr for ChunkPath {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let elements = text.split('_').map(|element| u32::from_str_radix(element, 16));
        let refuse = |_| Error::invalid(format!("{text:?} is not a chunk's path, such as 746_a9e_09d"));
        Self::new(elements.collect::<Result<Vec<_>, _>>().map_err(refuse)?)
    }
}

/// What a store calls a chunk: its path's hash, and a collision number from 1.
///
/// ```
/// use chunkproof::store::ChunkName;
///
/// let name = ChunkName::from_key(0x1_97c7_fcf8);
/// assert_eq!((name.to_string(), name.number()), ("97c7fcf8_2".into(), 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkName(u64);

impl ChunkName {
    /// The name with this hash, and the lowest number that none of `taken` has.
    pub fn first_free(hash: u32, taken: impl IntoIterator<Item = Self>) -> Self {
        let mut taken: Vec<_> = taken.into_iter().collect();
        taken.sort_unstable();
        taken
            .into_iter()
            .fold(Self(hash.into()), |free, name| if name == free { Self(free.0 + (1 << 32)) } else { free })
    }

    /// The name that a database key stands for.
    pub const fn from_key(key: u64) -> Self {
        Self(key)
    }

    /// The database key: the hash in the low 32 bits, and the number less one in the high.
    pub const fn key(self) -> u64 {
        self.0
    }

    /// The hash of the chunk's path.
    pub const fn hash(self) -> u32 {
        self.0 as u32
    }

    /// The collision number, from 1.
    pub const fn number(self) -> u64 {
        (self.0 >> 32) + 1
    }
}

impl fmt::Display for ChunkName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}_{}", self.hash(), self.number())
    }
}
