//! Comparing and hashing single records.

use std::fmt;

use super::explain::explain;
use super::findings::Findings;
use super::form::{Form, Former};
use super::{Content, Counts, Difference, Options};
use crate::error::{Context, Result};

/// How many differences of each kind a [`Comparer`] puts into words.
const DETAILS: usize = 100;

/// Compares and hashes records in canonical form. Keep one for many records: it reuses its buffers,
/// and remembers the palette entries that it has seen.
///
/// ```
/// use chunkproof::diff::{Comparer, Content, Options};
/// use chunkproof::nbt::compound;
///
/// let a = compound! { "Time": 1i64, "raining": false }.to_bytes()?;
/// let b = compound! { "raining": true, "Time": 2i64 }.to_bytes()?;
///
/// let mut comparer = Comparer::new(&Options::ignoring(["Time"])?);
/// let differences = comparer.compare(Content::Nbt(&a), Content::Nbt(&b))?;
/// assert_eq!(differences.to_string(), "raining: 0b -> 1b\n");
/// # Ok::<(), chunkproof::Error>(())
/// ```
pub struct Comparer {
    pub(super) former: Former,
    pub(super) forms: [Form; 2],
}

/// How two records differ. It prints a line for each detail.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Differences {
    /// How many there are of each kind. These are never capped.
    pub counts: Counts,
    /// The first hundred of each kind.
    pub details: Vec<Difference>,
}

impl Differences {
    /// Whether the records are the same.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }
}

impl fmt::Display for Differences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.details.iter().try_for_each(|difference| writeln!(f, "{difference}"))
    }
}

impl Comparer {
    /// A comparer that keeps what these options keep.
    pub fn new(options: &Options) -> Self {
        Self { former: Former::new(options), forms: Default::default() }
    }

    /// A record's canonical form, which two records share if and only if they are the same.
    /// Fails on a chunk that is not NBT, and on anything past the limits.
    pub fn canonical(&mut self, content: Content<'_>) -> Result<&[u8]> {
        self.former.write(content, &mut self.forms[0])?;
        Ok(&self.forms[0].bytes)
    }

    /// The hash of a record's canonical form, or `None` for a chunk that the profile leaves out.
    pub(super) fn hash(&mut self, content: Content<'_>) -> Result<Option<blake3::Hash>> {
        let form = &mut self.forms[0];
        self.former.write(content, form)?;
        Ok((!form.unfinished).then(|| blake3::hash(&form.bytes)))
    }

    /// How two records differ. Identical bytes are the same without being read; otherwise this
    /// fails as [`Comparer::canonical`] does.
    pub fn compare(&mut self, a: Content<'_>, b: Content<'_>) -> Result<Differences> {
        if a == b {
            return Ok(Differences::default());
        }
        let [form_a, form_b] = &mut self.forms;
        self.former.write(a, form_a).at("A")?;
        self.former.write(b, form_b).at("B")?;
        let mut findings = Findings::new([DETAILS; _]);
        if form_a.bytes != form_b.bytes && !(form_a.unfinished && form_b.unfinished) {
            explain(form_a, form_b, None, &mut findings)?;
        }
        let counts = findings.counts();
        Ok(Differences { counts, details: findings.details })
    }
}

/// How the uncompressed NBT of two terrain, entity or POI chunks differs, under the `exact` profile.
pub fn chunks(a: &[u8], b: &[u8]) -> Result<Differences> {
    Comparer::new(&Options::default()).compare(Content::Chunk(a), Content::Chunk(b))
}

/// How two NBT files differ, compressed or not, under the `exact` profile.
pub fn files(a: &[u8], b: &[u8]) -> Result<Differences> {
    Comparer::new(&Options::default()).compare(Content::Nbt(a), Content::Nbt(b))
}
