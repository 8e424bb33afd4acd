//! Reading a parsed chunk in place.

use super::biome_array::BiomeArray;
use super::section::{LEVEL_UNWRAPPED, SectionRef, air, wrong_type};
use crate::block::BlockState;
use crate::error::{Error, ErrorKind, Result};
use crate::nbt::{CompoundRef, ListRef, NbtStr, Number, ValueRef};
use crate::pos::{BlockPos, ChunkPos};
use crate::version::DataVersion;

/// What the game gives a section that stores no biomes.
pub(super) const DEFAULT_BIOME: &str = "minecraft:plains";

/// Every status before `full` that any version has had.
const UNFINISHED: &str = "empty base carved liquid_carved decorated lighted mobs_spawned finalized structure_starts \
    structure_references biomes noise surface carvers liquid_carvers terrain features initialize_light light spawn \
    heightmaps";

/// [`ChunkRef::is_finished`], from the compound that holds a chunk's fields.
pub(crate) fn is_finished(level: CompoundRef<'_>) -> bool {
    let Some(status) = level.string("Status").and_then(NbtStr::to_str) else { return true };
    let status = status.strip_prefix("minecraft:").unwrap_or(&status);
    // A finished chunk that is waiting to be extended below y = 0 is marked `empty`.
    !UNFINISHED.split(' ').any(|unfinished| unfinished == status) || level.get("below_zero_retrogen").is_some()
}

/// A terrain chunk, borrowed from its parsed NBT. Nothing is decoded until it is asked for.
#[derive(Clone, Copy, Debug)]
pub struct ChunkRef<'a> {
    root: CompoundRef<'a>,
    level: CompoundRef<'a>,
    sections: Option<ListRef<'a>>,
    version: DataVersion,
}

impl<'a> ChunkRef<'a> {
    /// Finds the sections where the chunk's own data version keeps them.
    pub fn new(root: CompoundRef<'a>) -> Result<Self> {
        Self::at_version(root, root.int("DataVersion").map_or(DataVersion::UNSTAMPED, DataVersion))
    }

    /// As [`ChunkRef::new`], whatever the chunk's stamp says.
    pub(crate) fn at_version(root: CompoundRef<'a>, version: DataVersion) -> Result<Self> {
        let [wrapped, sections] = root.fields(["Level", "sections"]);
        let wrapped = wrapped.and_then(ValueRef::as_compound);
        let old_sections = wrapped.and_then(|level| level.get("Sections"));
        let (level, sections, key, misplaced) = if version >= LEVEL_UNWRAPPED {
            (root, sections, "sections", old_sections)
        } else {
            (wrapped.unwrap_or(root), old_sections, "Level.Sections", sections)
        };
        match sections {
            None if misplaced.is_some() => {
                Err(Error::malformed(format!("the sections are not at `{key}`, where data version {version} has them")))
            }
            None | Some(ValueRef::List(_)) => {
                Ok(Self { root, level, sections: sections.and_then(ValueRef::as_list), version })
            }
            other => Err(wrong_type(other, "List").at(key)),
        }
    }

    /// Its `DataVersion`, or [`DataVersion::UNSTAMPED`].
    pub fn version(&self) -> DataVersion {
        self.version
    }

    /// The root of its NBT.
    pub fn root(&self) -> CompoundRef<'a> {
        self.root
    }

    /// The compound that holds its fields: `Level` before 1.18, and the root since.
    pub fn level(&self) -> CompoundRef<'a> {
        self.level
    }

    /// Its `xPos` and `zPos`.
    pub fn position(&self) -> Option<ChunkPos> {
        let [x, z] = self.level.fields(["xPos", "zPos"]).map(|field| field?.as_number().map(Number::int));
        Some(ChunkPos::new(x?, z?))
    }

    /// Its `Status`, which chunks have from 1.13.
    pub fn status(&self) -> Option<NbtStr<'a>> {
        self.level.string("Status")
    }

    /// Whether the generator is done with it. A status that no version has had counts as finished.
    pub fn is_finished(&self) -> bool {
        is_finished(self.level)
    }

    /// The stored list of sections.
    pub fn section_list(&self) -> Option<ListRef<'a>> {
        self.sections
    }

    /// Its sections in stored order.
    #[inline]
    pub fn sections(&self) -> impl Iterator<Item = Result<SectionRef<'a>>> + use<'a> {
        let version = self.version;
        let sections = self.sections.into_iter().flat_map(ListRef::loaded);
        sections.enumerate().map(move |(index, section)| SectionRef::new(section, index, version))
    }

    /// The section at a height. Of several, the last that stores blocks counts, as in the game.
    pub fn section(&self, y: i32) -> Result<Option<SectionRef<'a>>> {
        let mut found: Option<SectionRef<'a>> = None;
        for section in self.sections() {
            let section = section?;
            if section.y() == y && (section.has_blocks() || !found.is_some_and(|found| found.has_blocks())) {
                found = Some(section);
            }
        }
        Ok(found)
    }

    /// The block at a position, of whose x and z only the place within the chunk is used. Where
    /// nothing is stored it is air.
    pub fn block(&self, pos: BlockPos) -> Result<BlockState> {
        self.section(pos.section_y())?.map_or_else(|| Ok(air(self.version)), |section| section.block(pos.cell()))
    }

    /// The biome at a position, of whose x and z only the place within the chunk is used.
    pub fn biome(&self, pos: BlockPos) -> Result<String> {
        if self.version < DataVersion::SECTION_CONTAINERS {
            let ids = self.biome_ids()?;
            return Ok(ids[BiomeArray::index(ids.len(), pos)?].to_string());
        }
        let Some(biomes) = self.section(pos.section_y())?.map(|section| section.biomes()).transpose()?.flatten() else {
            return Ok(DEFAULT_BIOME.into());
        };
        let index = biomes.get(pos.biome_cell())?.into();
        Ok(biomes.biomes().nth(index).expect("the index is within the palette")?.to_string())
    }

    /// The numeric biomes of a chunk from before 1.18, if it has any.
    pub fn biome_array(&self) -> Option<BiomeArray<'a>> {
        match self.level.get("Biomes").filter(|_| self.version < DataVersion::SECTION_CONTAINERS)? {
            ValueRef::ByteArray(bytes) if !bytes.is_empty() => Some(BiomeArray::Bytes(bytes)),
            ValueRef::IntArray(ints) if !ints.is_empty() => Some(BiomeArray::Ints(ints)),
            _ => None,
        }
    }

    pub(super) fn biome_ids(&self) -> Result<Vec<i32>> {
        self.biome_array()
            .map(BiomeArray::ids)
            .ok_or_else(|| Error::new(ErrorKind::NotFound, "the chunk has no biomes yet"))
    }

    /// Reads every palette entry and cell, and returns the first fault.
    pub fn validate(&self) -> Result<()> {
        self.sections().try_for_each(|section| section?.validate())
    }
}
