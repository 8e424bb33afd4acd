//! Checking a world against a saved digest.

use std::collections::BTreeMap;
use std::{fmt, path::Path};

use serde::Serialize;

use super::Digest;
use crate::diff::Options;
use crate::diff::options::Rules;
use crate::error::{Error, Result};
use crate::pos::RegionPos;
use crate::storage::RegionKey;
use crate::text::{self, printable};

/// A region or a file whose hash is not the one expected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Moved {
    /// As `overworld terrain r.0.-1`, or a file's name.
    pub part: String,
    /// `changed`, `new` or `gone`.
    pub how: &'static str,
}

impl fmt::Display for Moved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.part), self.how)
    }
}

/// A saved digest.
#[derive(Clone, Debug)]
pub enum Expected {
    /// As `digest --json` prints it.
    Parts(Digest),
    /// As `digest` prints it. It cannot tell what moved.
    Hash(String),
}

impl Expected {
    /// Reads either form.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = crate::compression::read_plain(path)?;
        let hash = text::decode(&bytes).and_then(|text| blake3::Hash::from_hex(text.split_whitespace().next()?).ok());
        hash.map_or_else(|| Digest::read(path).map(Self::Parts), |hash| Ok(Self::Hash(hash.to_string())))
    }

    /// The profile and the ignored paths that it was made with, as far as it states them.
    pub fn options(&self) -> Result<Options> {
        let Self::Parts(Digest { rules, .. }) = self else { return Ok(Options::default()) };
        Ok(Options { profile: rules.profile, ..Options::ignoring(&rules.ignore)? })
    }

    /// The regions and files of a digest that are not as expected. If it is a shard, only its own count.
    pub fn moved_in(&self, digest: &Digest) -> Result<Vec<Moved>> {
        match (self, digest.hash()) {
            (Self::Parts(expected), _) => digest.moved_from(expected),
            (Self::Hash(_), None) => {
                Err(Error::invalid("a shard cannot be checked against a bare hash; save the digest with --json"))
            }
            (Self::Hash(expected), Some(hash)) => {
                let part = "the whole (a digest saved with --json would name the parts)";
                Ok(Vec::from_iter((expected != hash).then(|| Moved { part: part.into(), how: "changed" })))
            }
        }
    }
}

impl Digest {
    /// The regions and files that differ from those of an `expected` digest.
    fn moved_from(&self, expected: &Self) -> Result<Vec<Moved>> {
        Rules { upgraded_to: expected.rules.upgraded_to, ..self.rules.clone() }.check_same(&expected.rules)?;
        if expected.shard.is_some() && expected.shard != self.shard {
            return Err(Error::invalid("the expected digest is one shard; merge its shards first"));
        }
        let mut parts = BTreeMap::<_, [Option<&str>; 2]>::new();
        for (side, digest) in [expected, self].into_iter().enumerate() {
            let held = digest.parts().filter(|(key, ..)| self.shard.is_none_or(|shard| shard.holds(key)));
            held.for_each(|(_, part, hash)| parts.entry(part).or_default()[side] = Some(hash));
        }
        let moved = parts.into_iter().filter_map(|((_, part), hashes)| match hashes {
            [None, _] => Some(Moved { part, how: "new" }),
            [_, None] => Some(Moved { part, how: "gone" }),
            [old, new] => (old != new).then_some(Moved { part, how: "changed" }),
        });
        Ok(moved.collect())
    }

    /// For each region and file: what decides its shard, whether it is a file and its name, and its hash.
    fn parts(&self) -> impl Iterator<Item = (String, (bool, String), &str)> {
        let kinds =
            self.dimensions.iter().flat_map(|(dimension, part)| part.kinds.iter().map(move |kind| (dimension, kind)));
        let regions = kinds.flat_map(|(dimension, (&kind, part))| {
            part.regions.iter().map(move |(name, region)| {
                let pos: RegionPos = crate::region::parse_file_name(&format!("{name}.mca")).unwrap_or_default();
                let key = RegionKey { dimension: dimension.clone(), kind, pos };
                (key.to_string(), (false, format!("{dimension} {kind} {name}")), region.digest.as_str())
            })
        });
        regions.chain(self.files.iter().map(|(name, hash)| (name.clone(), (true, name.clone()), hash.as_str())))
    }
}
