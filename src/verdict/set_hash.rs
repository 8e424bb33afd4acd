//! A hash of many items that does not depend on their order.

use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// The sum, modulo 2²⁵⁶, of the BLAKE3 hashes of some items, shown as 64 hex digits.
///
/// Threads and shards each add up their own items, in constant memory, and the sum of their sums is the hash of the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct SetHash {
    high: u128,
    low: u128,
}

impl SetHash {
    /// Adds the item called `name`, which holds `content`.
    pub fn add(&mut self, name: &str, content: &[u8]) {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&(name.len() as u64).to_be_bytes()).update(name.as_bytes()).update(content);
        *self += Self::from_hash(hasher.finalize());
    }

    fn from_hash(hash: blake3::Hash) -> Self {
        let (halves, _) = hash.as_bytes().as_chunks();
        Self { high: u128::from_be_bytes(halves[0]), low: u128::from_be_bytes(halves[1]) }
    }
}

impl AddAssign for SetHash {
    fn add_assign(&mut self, other: Self) {
        let (low, carry) = self.low.overflowing_add(other.low);
        *self = Self { high: self.high.wrapping_add(other.high).wrapping_add(carry.into()), low };
    }
}

impl fmt::Display for SetHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}{:032x}", self.high, self.low)
    }
}

impl TryFrom<String> for SetHash {
    type Error = blake3::HexError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        blake3::Hash::from_hex(hex).map(Self::from_hash)
    }
}

impl From<SetHash> for String {
    fn from(hash: SetHash) -> Self {
        hash.to_string()
    }
}
