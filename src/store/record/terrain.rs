//! Reading and editing a chunk of ten-byte blocks.

use foldhash::HashSet;

use super::cells::{Cells, format};
use super::{lift, lower};
use crate::block::BlockState;
use crate::chunk::Numeric;
use crate::compression::Codec;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::nbt::{Tag, Value, compound};
use crate::palette::{BLOCK_CELLS, Container, Format};
use crate::pos::{BlockPos, ChunkPos};
use crate::region::Payload;
use crate::store::{Block, BoundRegistry, Handle, Overflow};
use crate::version::DataVersion;

/// The most sections in a record: far more than the 256 heights that a section can have.
pub(super) const MAX_SECTIONS: usize = 4096;

/// A terrain chunk: sections of ten-byte blocks, an overflow area, and everything else as NBT.
///
/// Of a position's x and z, only the place within the chunk is used. Edits change blocks alone: light,
/// heightmaps and block entities are the engine's to keep right.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// When it was saved, in seconds since 1970.
    pub timestamp: i32,
    /// How an export compresses it.
    pub codec: Codec,
    pub(super) version: DataVersion,
    /// The chunk's NBT, with an empty list of sections.
    pub(super) shell: Vec<u8>,
    /// Where that list's five bytes start.
    pub(super) list_at: usize,
    pub(super) sections: Vec<Section>,
    pub(super) overflow: Overflow,
}

#[derive(Clone, Debug)]
pub(super) struct Section {
    pub y: i8,
    pub content: Content,
    /// Its other NBT entries, and the closing End.
    pub fields: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    /// It stores no blocks, and is all air.
    Nothing,
    /// `add` says that a numeric section had an `Add` array.
    Blocks { cells: Cells, add: bool },
    /// Its blocks are damaged, or hold more than states, so they are still among its fields.
    Carried,
}

impl Section {
    pub fn cells(&self) -> Option<&Cells> {
        if let Content::Blocks { cells, .. } = &self.content { Some(cells) } else { None }
    }
}

impl Terrain {
    /// A finished chunk of the current version, with no sections yet.
    pub fn empty(pos: ChunkPos) -> Self {
        let root = compound! {
            "DataVersion": DataVersion::CURRENT.0, "xPos": pos.x, "zPos": pos.z,
            "Status": "minecraft:full", "sections": Value::list::<Value>([]),
        };
        let data = root.to_bytes().expect("five values are within the limits");
        let payload = Payload { codec: Codec::None, timestamp: Payload::now(), data };
        let lifted = lift::lift(&payload.data, &payload, &mut |_| Ok(Handle::AIR), &Limits::DEFAULT);
        lifted.ok().flatten().expect("it has a list of sections")
    }

    /// Its `DataVersion`, or [`DataVersion::UNSTAMPED`].
    pub fn version(&self) -> DataVersion {
        self.version
    }

    /// The properties that its blocks have no room for.
    pub fn overflow(&self) -> &Overflow {
        &self.overflow
    }

    /// The block at a position as it is saved, orphan or not. Where nothing is stored it is air.
    pub fn block(&self, pos: BlockPos) -> Result<Block> {
        match self.find(pos.section_y()).map(|at| &self.sections[at].content) {
            None | Some(Content::Nothing) => Ok(Block::AIR),
            Some(Content::Blocks { cells, .. }) => cells.get(pos.cell(), self.format()),
            Some(Content::Carried) => Err(carried(pos.section_y())),
        }
    }

    /// The state at a position, which for an orphan is air. Before 1.13 it is named `id:data`.
    pub fn state(&self, pos: BlockPos, ids: &BoundRegistry) -> Result<BlockState> {
        let block = self.block(pos)?;
        if self.is_numeric() {
            lower::numeric_code(block, ids, &self.overflow).map(Numeric::state)
        } else {
            block.state(ids, &self.overflow)
        }
    }

    /// Puts a state of a registered block at a position, with no tint. A missing section is made.
    pub fn set(&mut self, pos: BlockPos, state: &BlockState, ids: &BoundRegistry) -> Result<()> {
        let block = if self.is_numeric() {
            lift::numeric_block(Numeric::code_of(state)?, &mut |id| ids.require(id))?
        } else {
            Block::pack(state, ids, &mut self.overflow)?
        };
        let replaced = self.edit(pos.section_y()).map(|cells| cells.set(pos.cell(), block));
        let spare = *replaced.as_ref().unwrap_or(&block);
        if let Some(index) = spare.overflow_index()
            && !self.any(|block| block.overflow_index() == Some(index))
        {
            self.overflow.release(index);
        }
        replaced.map(drop)
    }

    /// Gives the block at a position a tint of 12 bits, or with 0 none.
    pub fn set_tint(&mut self, pos: BlockPos, tint: u16) -> Result<()> {
        if tint > Block::MAX_TINT {
            return Err(Error::invalid(format!("the tint {tint:#x} has more than 12 bits")));
        }
        let cells = self.edit(pos.section_y())?;
        cells.set(pos.cell(), Block { tint, ..cells.get(pos.cell()) });
        Ok(())
    }

    /// Whether any block has a tint.
    pub fn has_tints(&self) -> bool {
        self.any(|block| block.tint != 0)
    }

    /// Takes every tint off.
    pub fn drop_tints(&mut self) -> Result<()> {
        self.replace(|block| Block { tint: 0, ..block })
    }

    /// Whether any block is an orphan, or has a handle past the table's end.
    pub fn has_orphans(&self, ids: &BoundRegistry) -> bool {
        self.any(|block| !ids.is_live(block.handle))
    }

    /// Replaces those with air, so that no pack brings them back.
    pub fn purge_orphans(&mut self, ids: &BoundRegistry) -> Result<()> {
        self.replace(|block| if ids.is_live(block.handle) { block } else { Block::AIR })
    }

    /// The chunk as uncompressed NBT, with air in place of orphans, and tints under [`TINT_KEY`](super::TINT_KEY).
    pub fn to_nbt(&self, ids: &BoundRegistry, limits: &Limits) -> Result<Vec<u8>> {
        lower::lower(self, ids, limits)
    }

    /// For a chunk that was read as NBT, edited and lifted again: a cell that is still air gets its
    /// orphan back, and a block that was replaced loses its tint.
    #[cfg(feature = "store")]
    pub(in crate::store) fn inherit(&mut self, old: &Self, ids: &BoundRegistry) -> Result<()> {
        let hidden = |block: Block| block.tint != 0 || !ids.is_live(block.handle);
        for (at, section) in old.sections.iter().enumerate() {
            let Some(before) = section.cells().filter(|cells| cells.any(hidden)) else { continue };
            let y = section.y.into();
            let has_orphans = before.any(|block| !ids.is_live(block.handle));
            let has_cells = self.find(y).is_some_and(|at| self.sections[at].cells().is_some());
            if old.find(y) != Some(at) || !(has_orphans || has_cells) {
                continue;
            } else if has_orphans && old.is_numeric() != self.is_numeric() {
                return Err(Error::invalid("its orphans cannot be kept across 1.13; purge them first"));
            }
            for cell in 0..BLOCK_CELLS {
                let was = before.get(cell, old.format())?;
                if !hidden(was) {
                    continue;
                }
                let was = was.moved(&old.overflow, &mut self.overflow)?;
                let cells = self.edit(y)?;
                let now = cells.get(cell);
                if !ids.is_live(was.handle) && now == Block::AIR {
                    cells.set(cell, was);
                } else if now != was && now.tint == was.tint {
                    cells.set(cell, Block { tint: 0, ..now });
                }
            }
        }
        Ok(())
    }

    pub(super) fn is_numeric(&self) -> bool {
        self.version < DataVersion::FLATTENING
    }

    pub(super) fn format(&self) -> Format {
        format(self.version)
    }

    /// Whether any block of any palette passes a test.
    pub(in crate::store) fn any(&self, mut test: impl FnMut(Block) -> bool) -> bool {
        self.sections.iter().filter_map(Section::cells).any(|cells| cells.any(&mut test))
    }

    /// Of several sections at one height, the last that stores blocks counts, as in the game.
    fn find(&self, y: i32) -> Option<usize> {
        let at_height = self.sections.iter().enumerate().filter(|(_, section)| i32::from(section.y) == y);
        at_height.max_by_key(|(_, section)| !matches!(section.content, Content::Nothing)).map(|(at, _)| at)
    }

    fn edit(&mut self, y: i32) -> Result<&mut Container<Block>> {
        let at = self.find(y).map_or_else(|| self.add_section(y), Ok)?;
        let format = self.format();
        let content = &mut self.sections[at].content;
        if let Content::Nothing = content {
            *content = Content::Blocks { cells: Cells::Resident(Container::filled(Block::AIR)), add: false };
        }
        match content {
            Content::Blocks { cells, .. } => cells.resident(format),
            _ => Err(carried(y)),
        }
    }

    fn add_section(&mut self, y: i32) -> Result<usize> {
        let height = i8::try_from(y).ok().filter(|_| self.sections.len() < MAX_SECTIONS);
        let y = height.ok_or_else(|| Error::invalid(format!("a chunk cannot have a section at height {y}")))?;
        let mut fields = vec![Tag::Byte as u8, 0, 1, b'Y', y as u8];
        // Before 1.14 the game needs a section's light, even if it is about to work it out again.
        for key in ["BlockLight", "SkyLight"].into_iter().filter(|_| self.version < DataVersion::OPTIONAL_LIGHT) {
            lower::write_bytes(&mut fields, key, &[0; BLOCK_CELLS / 2]);
        }
        fields.push(Tag::End as u8);
        let at = self.sections.partition_point(|section| section.y < y);
        self.sections.insert(at, Section { y, content: Content::Nothing, fields });
        Ok(at)
    }

    fn replace(&mut self, replacement: impl Fn(Block) -> Block) -> Result<()> {
        let format = self.format();
        for section in &mut self.sections {
            if let Content::Blocks { cells, .. } = &mut section.content
                && cells.any(|block| replacement(block) != block)
            {
                *cells = cells.map(format, &replacement).at(format_args!("section {}", section.y))?;
            }
        }
        let mut unused: HashSet<u32> = (0..self.overflow.entries().len() as u32).collect();
        self.any(|block| {
            block.overflow_index().inspect(|index| _ = unused.remove(index));
            unused.is_empty()
        });
        let mut unused: Vec<_> = unused.into_iter().collect();
        unused.sort_unstable();
        unused.into_iter().for_each(|index| self.overflow.release(index));
        Ok(())
    }
}

fn carried(y: i32) -> Error {
    let why = "its blocks are damaged or hold more than states, so they are kept as NBT";
    Error::new(ErrorKind::Unsupported, why).at(format_args!("section {y}"))
}
