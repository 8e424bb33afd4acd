//! The canonical form: the one spelling of a record, which `diff`, `digest` and the harness share.
//!
//! It is itself NBT, in the layout of the record's own data version. Whatever is valid there is
//! respelled into a valid form, and whatever is not is left as it is, so the two can never meet.
//! `docs/digest.md` is its specification; any change to its bytes needs a new algorithm version.

mod chunk;
mod container;
mod entries;
mod json;
mod nibbles;
mod omit;
mod template;
mod tree;

pub use omit::LeftOut;
pub(super) use template::palettes;
pub(super) use tree::{compounds, key_order};

use std::mem;

use super::{Options, Profile};
use crate::compression::Codec;
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;
use crate::nbt::{CompoundRef, Document, ValueRef};
use crate::version::DataVersion;
use container::Containers;
use omit::Omissions;
use tree::Tree;

/// For NBT that is derived from a record, and so may outgrow the limits that the record met.
pub(super) const ROOMY: Limits = Limits { bytes: Limits::MAX_BYTES, nodes: usize::MAX, depth: Limits::MAX_DEPTH };

/// One record of a world, as it is handed to a [`Comparer`](super::Comparer).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content<'a> {
    /// The uncompressed NBT of a terrain, entity or POI chunk.
    Chunk(&'a [u8]),
    /// An NBT file in any codec: level.dat, a player, saved data, a template. If it is not NBT, its bytes count.
    Nbt(&'a [u8]),
    /// A file of statistics or advancements. If it is not JSON, its bytes count.
    Json(&'a [u8]),
    /// Any other file.
    Bytes(&'a [u8]),
}

/// What a record turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Chunk,
    Template,
    Nbt,
    Json,
    Bytes,
}

/// A record in canonical form.
#[derive(Debug)]
pub(super) struct Form {
    pub shape: Shape,
    /// As stored, whether or not it is then left out.
    pub version: DataVersion,
    /// A region's chunk that the generator has not finished, under a profile that leaves those out.
    pub unfinished: bool,
    /// A letter for the shape, then NBT with a nameless root or, after `B`, the file itself.
    pub bytes: Vec<u8>,
}

impl Default for Form {
    fn default() -> Self {
        Self { shape: Shape::Bytes, version: DataVersion::UNSTAMPED, unfinished: false, bytes: Vec::new() }
    }
}

impl Form {
    fn start(&mut self, shape: Shape, version: DataVersion) {
        (self.shape, self.version, self.unfinished) = (shape, version, false);
        self.bytes.clear();
        self.bytes.extend_from_slice(match shape {
            Shape::Bytes => b"B",
            Shape::Json => b"J\x0a",
            _ => b"N\x0a",
        });
    }

    /// What follows the letter.
    pub fn body(&self) -> &[u8] {
        &self.bytes[1..]
    }
}

/// Makes canonical forms. It keeps buffers and palette entries from one record to the next.
pub(super) struct Former {
    profile: Profile,
    limits: Limits,
    omissions: Option<Omissions>,
    containers: Containers,
    /// A record without what is left out.
    trimmed: Vec<u8>,
}

impl Former {
    pub fn new(options: &Options) -> Self {
        Self {
            profile: options.profile,
            limits: options.limits,
            omissions: options.leaves_out().then(|| Omissions::new(options)),
            containers: Containers::default(),
            trimmed: Vec::new(),
        }
    }

    /// Fails on a chunk that is not NBT, and on anything past the limits.
    pub fn write(&mut self, content: Content<'_>, form: &mut Form) -> Result<()> {
        let bytes = match content {
            Content::Chunk(nbt) => {
                return self.document(&Document::named(nbt, &self.limits)?, Some(Shape::Chunk), form);
            }
            Content::Nbt(stored) => match self.nbt_file(stored, form) {
                // The limits must never decide whether two files are the same.
                Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                Ok(true) => return Ok(()),
                _ => stored,
            },
            Content::Json(text) => match json::to_nbt(text, &ROOMY) {
                Some(nbt) => return self.document(&Document::named(nbt, &self.limits)?, Some(Shape::Json), form),
                None => self.limits.check_json(&crate::text::decode(text).unwrap_or_default()).map(|()| text)?,
            },
            Content::Bytes(bytes) => bytes,
        };
        form.start(Shape::Bytes, DataVersion::UNSTAMPED);
        form.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Returns `false` if bytes follow the root: the file may only start like NBT.
    fn nbt_file(&mut self, stored: &[u8], form: &mut Form) -> Result<bool> {
        let nbt = Codec::detect(stored).decompress(stored, &self.limits)?;
        let document = Document::named(&*nbt, &self.limits)?;
        let whole = document.trailing().is_empty();
        if whole {
            self.document(&document, None, form)?;
        }
        Ok(whole)
    }

    fn document(&mut self, document: &Document<'_>, shape: Option<Shape>, form: &mut Form) -> Result<()> {
        let root = document.compound()?;
        let (in_region, shape) = (shape == Some(Shape::Chunk), shape.unwrap_or_else(|| shape_of(root)));
        form.start(shape, root.int("DataVersion").map_or(DataVersion::UNSTAMPED, DataVersion));
        if in_region && self.profile == Profile::TwoRuns {
            form.unfinished = chunk::is_unfinished(root, form.version);
        }
        let mut trimmed = mem::take(&mut self.trimmed);
        if self.omissions.as_mut().is_some_and(|omissions| omissions.apply(shape, document, root, &mut trimmed)) {
            self.respell(&Document::named(&trimmed[..], &ROOMY)?, form)?;
        } else {
            self.respell(document, form)?;
        }
        self.trimmed = trimmed;
        Ok(())
    }

    fn respell(&mut self, document: &Document<'_>, form: &mut Form) -> Result<()> {
        let root = document.compound()?;
        let mut tree = Tree::new(document, &mut form.bytes);
        match form.shape {
            Shape::Chunk => chunk::write(&mut tree, root, form.version, self.profile, &mut self.containers),
            Shape::Template => template::write(root, form.version, tree.out)?,
            _ => tree.compound(root),
        }
        Ok(())
    }

    /// Moves the counts of what has been left out so far into `total`.
    pub fn drain_left_out(&mut self, total: &mut LeftOut) {
        if let Some(omissions) = &mut self.omissions {
            omissions.drain_into(total);
        }
    }
}

/// A file's name does not tell what it holds: chunks and templates are both saved as `.nbt`.
fn shape_of(root: CompoundRef<'_>) -> Shape {
    let [x, level, position, entities, size, blocks] =
        root.fields(["xPos", "Level", "Position", "Entities", "size", "blocks"]);
    let old_x = level.and_then(ValueRef::as_compound).and_then(|level| level.get("xPos"));
    if x.or(old_x).or(position.and(entities)).is_some() {
        Shape::Chunk
    } else if size.and(blocks).is_some() {
        Shape::Template
    } else {
        Shape::Nbt
    }
}
