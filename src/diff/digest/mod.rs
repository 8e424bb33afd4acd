//! One hash of a world's canonical form, and its parts. `docs/digest.md` specifies it.

mod check;

pub use check::{Expected, Moved};

use std::collections::BTreeMap;
use std::{fmt, path::Path};

use blake3::Hash;
use serde::{Deserialize, Serialize};

use super::options::Rules;
use super::outcome::add;
use super::walk::{Job, Progress, content_of, hash_bytes, walk};
use super::{Comparer, Content, LeftOut, Options};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::storage::{ChunkKind, Dimension, RegionKey, Storage};
use crate::verdict::{FORMAT, Shard, read_json};

/// Changes whenever a canonical form or the tree of hashes does. Digests of each version go on being checked.
const ALGORITHM: &str = "chunkproof-digest-1";

/// The hash of a world, broken down by dimension, kind of chunk, region and file. It prints as the hash
/// alone, and serialises as `digest --json` does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest {
    /// A shard has none: only the merged parts stand for the world.
    digest: Option<String>,
    format: u32,
    algorithm: String,
    #[serde(flatten)]
    rules: Rules,
    #[serde(skip_serializing_if = "Option::is_none", default)]
    shard: Option<Shard>,
    dimensions: BTreeMap<Dimension, DimensionPart>,
    files: BTreeMap<String, String>,
    left_out: LeftOut,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct DimensionPart {
    digest: String,
    kinds: BTreeMap<ChunkKind, KindPart>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct KindPart {
    digest: String,
    chunks: u64,
    /// By name, as `r.0.-1`.
    regions: BTreeMap<String, RegionPart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct RegionPart {
    digest: String,
    chunks: u64,
}

/// The digest of a world, a folder, a region or a file. A chunk that cannot be read is an error.
pub fn digest(storage: &dyn Storage, options: &Options) -> Result<Digest> {
    Digest::of(storage, options, None, None)
}

/// The hash of some named hashes, which are in hex.
fn node<N: AsRef<str>, H: AsRef<str>>(children: impl IntoIterator<Item = (N, H)>) -> String {
    let mut children: Vec<_> = children.into_iter().collect();
    children.sort_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
    let mut lines = String::new();
    for (name, hash) in &children {
        lines.extend([hash.as_ref(), name.as_ref(), "\0"]);
    }
    blake3::hash(lines.as_bytes()).to_string()
}

/// The hash of each record of a job; `None` for a chunk that is left out.
fn hash_job(
    storage: &dyn Storage,
    options: &Options,
    comparer: &mut Comparer,
    job: &Job<'_, 1>,
) -> Result<Vec<Option<Hash>>> {
    match job {
        Job::Chunks { regions, chunks, .. } => {
            let Some(region) = &regions.sides[0] else { return Ok(Vec::new()) };
            let region = region.as_ref().map_err(Error::clone)?;
            let hash = |&pos| {
                let Some(payload) = region.read(pos)? else { return Ok(None) };
                let hash = payload.inflate(&options.limits).and_then(|nbt| comparer.hash(Content::Chunk(&nbt)));
                hash.with_place(|| region.place(pos))
            };
            chunks.iter().map(hash).collect()
        }
        Job::File { entries: [Some(file)], .. } => Ok(vec![match content_of(file) {
            Some(content) => {
                comparer.hash(content(&storage.read_file(file)?)).with_place(|| storage.file_place(file))?
            }
            None => Some(hash_bytes(storage, file)?.1),
        }]),
        Job::File { .. } => Ok(Vec::new()),
    }
}

/// A digest in the making.
struct Gathered {
    digest: Digest,
    /// The region at hand, and its chunks so far.
    open: Option<(RegionKey, Vec<(String, String)>)>,
}

impl Gathered {
    fn add(&mut self, job: &Job<'_, 1>, hashes: Vec<Option<Hash>>) {
        match job {
            Job::Chunks { regions, chunks, first } => {
                if *first {
                    self.close();
                }
                let (_, named) = self.open.get_or_insert_with(|| (regions.key.clone(), Vec::new()));
                for (pos, hash) in chunks.iter().zip(hashes) {
                    match hash {
                        Some(hash) => named.push((format!("c.{}.{}", pos.x, pos.z), hash.to_hex().as_str().into())),
                        None => *self.digest.left_out.entry(Rules::UNFINISHED.into()).or_default() += 1,
                    }
                }
            }
            Job::File { name, .. } => {
                self.digest.files.extend(hashes.iter().flatten().map(|hash| (name.clone(), hash.to_string())));
            }
        }
    }

    fn close(&mut self) {
        let Some((key, chunks)) = self.open.take().filter(|(_, chunks)| !chunks.is_empty()) else { return };
        let kind = self.digest.dimensions.entry(key.dimension).or_default().kinds.entry(key.kind).or_default();
        let part = RegionPart { chunks: chunks.len() as u64, digest: node(chunks) };
        kind.regions.insert(format!("r.{}.{}", key.pos.x, key.pos.z), part);
    }
}

impl Digest {
    /// As [`digest`], for one `shard` of the regions and files, and telling of its `progress`.
    pub fn of(
        storage: &dyn Storage,
        options: &Options,
        shard: Option<Shard>,
        progress: Option<Progress<'_>>,
    ) -> Result<Self> {
        let (dimensions, files, left_out) = Default::default();
        let (algorithm, rules) = (ALGORITHM.into(), Rules::of(options, &[storage]));
        let digest = Self { digest: None, format: FORMAT, algorithm, rules, shard, dimensions, files, left_out };
        let mut gathered = Gathered { digest, open: None };
        let work = |_: &_, comparer: &mut _, job: &_| hash_job(storage, options, comparer, job);
        let mut left_out = walk([storage], (options, shard, progress), &mut gathered, work, Gathered::add)?;
        gathered.close();
        gathered.digest.left_out.append(&mut left_out);
        gathered.digest.summed()
    }

    /// Works out every hash above those of regions and files.
    fn summed(mut self) -> Result<Self> {
        for dimension in self.dimensions.values_mut() {
            for kind in dimension.kinds.values_mut() {
                kind.digest = node(kind.regions.iter().map(|(name, region)| (name, &region.digest)));
                kind.chunks = kind.regions.values().map(|region| region.chunks).sum();
            }
            dimension.digest = node(dimension.kinds.iter().map(|(kind, part)| (kind.name(), &part.digest)));
        }
        if self.shard.is_none() {
            // Shards must agree on it, but an upgraded view has the digest of an upgraded copy.
            self.rules.upgraded_to = None;
            let terrain = self.dimensions.values().any(|dimension| dimension.kinds.contains_key(&ChunkKind::Terrain));
            Rules::refuse_if_nothing_is_left(&self.left_out, terrain)?;
            let dimensions = node(self.dimensions.iter().map(|(dimension, part)| (dimension.id(), &part.digest)));
            let world = node([("dimensions", dimensions), ("files", node(&self.files))]);
            self.digest = Some(node([(format!("{ALGORITHM} {}", self.rules.profile), world)]));
        }
        Ok(self)
    }

    /// Reads what `digest --json` wrote, and refuses it if its parts do not add up to its hash.
    pub fn read(path: &Path) -> Result<Self> {
        let digest: Self = read_json(path, "a digest")?;
        if digest.algorithm != ALGORITHM {
            let message = format!("a digest made by `{}`; this release knows {ALGORITHM}", digest.algorithm);
            return Err(Error::new(ErrorKind::Version, message).at(path.display()));
        } else if digest.clone().summed().in_file(path)? != digest {
            return Err(Error::malformed("the digest was changed after it was written: its parts do not add up")
                .at(path.display()));
        }
        Ok(digest)
    }

    /// Joins the shards of one digest. Missing, repeated and mismatched ones are refused.
    pub fn merge(mut shards: Vec<Self>) -> Result<Self> {
        Shard::check_complete(shards.iter().map(|digest| digest.shard))?;
        let mut whole = Self { shard: None, ..shards.swap_remove(0) };
        for shard in shards {
            whole.rules.check_same(&shard.rules)?;
            for (dimension, part) in shard.dimensions {
                let kinds = &mut whole.dimensions.entry(dimension).or_default().kinds;
                part.kinds
                    .into_iter()
                    .for_each(|(kind, part)| kinds.entry(kind).or_default().regions.extend(part.regions));
            }
            whole.files.extend(shard.files);
            add(&mut whole.left_out, &shard.left_out);
        }
        whole.summed()
    }

    /// The hash, as 64 hex digits. A shard has none.
    pub fn hash(&self) -> Option<&str> {
        self.digest.as_deref()
    }

    /// How many values, chunks and files it does not cover, by reason.
    pub fn left_out(&self) -> &LeftOut {
        &self.left_out
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.hash().unwrap_or("(one shard)"))
    }
}
