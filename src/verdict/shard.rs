//! Splitting work between machines by a stable hash.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Result};

/// One part of a comparison, written `I/N` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "harness", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// Shard `index` of `count`.
    pub fn new(index: u32, count: u32) -> Result<Self> {
        if (1..=count).contains(&index) {
            Ok(Self { index, count })
        } else {
            Err(Error::invalid(format!("there is no shard {index}/{count}: shards count from 1 to N")))
        }
    }

    /// Whether the case or file named `key` belongs to this shard: XXH3 of the name, modulo the count.
    pub fn holds(self, key: &str) -> bool {
        xxh3_64(key.as_bytes()) % u64::from(self.count) == u64::from(self.index - 1)
    }

    /// Refuses `shards` unless they are each part of one split exactly once. `None` is an unsharded report.
    pub fn check_complete(shards: impl IntoIterator<Item = Option<Self>>) -> Result<()> {
        let mut shards: Vec<Self> = shards
            .into_iter()
            .collect::<Option<_>>()
            .ok_or_else(|| Error::invalid("one of the reports is not a shard: it was made without --shard"))?;
        shards.sort_by_key(|shard| shard.index);
        let first = *shards.first().ok_or_else(|| Error::invalid("there are no shards to merge"))?;
        if let Some(other) = shards.iter().find(|shard| shard.count != first.count) {
            return Err(Error::invalid(format!("mismatched shards: {first} and {other} are of different splits")));
        }
        if let Some(pair) = shards.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::invalid(format!("shard {} is repeated", pair[0])));
        }
        let absent = |index: &u32| shards.binary_search_by_key(index, |shard| shard.index).is_err();
        match (1..=first.count).find(absent) {
            Some(index) => {
                Err(Error::invalid(format!("shard {index}/{} is missing ({} given)", first.count, shards.len())))
            }
            None => Ok(()),
        }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (index, count) = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)))
            .ok_or_else(|| Error::invalid(format!("{text:?} is not a shard: write I/N, as in 1/4")))?;
        Self::new(index, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
