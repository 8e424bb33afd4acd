//! A chunk that can be edited.

use std::collections::BTreeMap;

use super::biome_array::BiomeArray;
use super::entry::{StateRef, completed, palette_entry};
use super::layer::Layer;
use super::numeric::Numeric;
use super::section::{Blocks, LEVEL_UNWRAPPED, SectionRef};
use super::view::{ChunkRef, DEFAULT_BIOME};
use crate::block::{BlockSection, BlockState, Registry};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::nbt::splice::{Change, Element, splice};
use crate::nbt::{Compound, Document, NbtString, Value, Writer};
use crate::palette::{BIOME_CELLS, BLOCK_CELLS, Format};
use crate::pos::{BlockPos, ChunkPos};
use crate::version::DataVersion;

type Changes = crate::nbt::splice::Changes<'static>;

/// A terrain chunk that owns its NBT.
///
/// Setting a block or biome rewrites that section's palette and data, in the form of the chunk's own
/// version, and leaves every other byte as it was. So light, heightmaps and block entities are not
/// brought up to date: [`World::set_block`](crate::world::World::set_block) sees to those.
#[derive(Clone, Debug)]
pub struct Chunk {
    stored: Document<'static>,
    version: DataVersion,
    position: Option<ChunkPos>,
    limits: Limits,
    /// Changes that are not yet in `stored`, by section height.
    blocks: BTreeMap<i32, EditedBlocks>,
    biomes: BTreeMap<i32, Layer<NbtString>>,
    biome_ids: Option<Vec<i32>>,
}

#[derive(Clone, Debug)]
enum EditedBlocks {
    Numeric(Vec<u16>),
    Named(Layer<BlockState>),
}

impl Chunk {
    /// Parses a chunk's uncompressed NBT.
    pub fn from_bytes(bytes: Vec<u8>, limits: &Limits) -> Result<Self> {
        let stored = Document::named(bytes, limits)?;
        let view = ChunkRef::new(stored.compound()?)?;
        let (version, position) = (view.version(), view.position());
        Ok(Self {
            stored,
            version,
            position,
            limits: *limits,
            blocks: BTreeMap::new(),
            biomes: BTreeMap::new(),
            biome_ids: None,
        })
    }

    /// Its `DataVersion`, or [`DataVersion::UNSTAMPED`].
    pub fn version(&self) -> DataVersion {
        self.version
    }

    /// Its `xPos` and `zPos`.
    pub fn position(&self) -> Option<ChunkPos> {
        self.position
    }

    /// Everything that can be read, with edits so far included.
    pub fn view(&mut self) -> Result<ChunkRef<'_>> {
        if self.is_edited() {
            *self = Self::from_bytes(self.to_bytes()?, &self.limits)?;
        }
        self.stored()
    }

    fn is_edited(&self) -> bool {
        !self.blocks.is_empty() || !self.biomes.is_empty() || self.biome_ids.is_some()
    }

    fn stored(&self) -> Result<ChunkRef<'_>> {
        ChunkRef::new(self.stored.compound()?)
    }

    fn check_inside(&self, pos: BlockPos) -> Result<()> {
        match self.position {
            Some(own) if own != pos.chunk() => Err(Error::invalid(format!(
                "block {pos} is in chunk {}, but this chunk's xPos and zPos say {own}",
                pos.chunk()
            ))),
            _ => Ok(()),
        }
    }

    /// The block at a world position. Where nothing is stored it is air.
    pub fn block(&self, pos: BlockPos) -> Result<BlockState> {
        self.check_inside(pos)?;
        match self.blocks.get(&pos.section_y()) {
            Some(EditedBlocks::Numeric(codes)) => Ok(Numeric::state(codes[pos.cell()])),
            Some(EditedBlocks::Named(layer)) => Ok(layer.get(pos.cell()).clone()),
            None => self.stored()?.block(pos),
        }
    }

    /// The biome at a world position.
    pub fn biome(&self, pos: BlockPos) -> Result<String> {
        self.check_inside(pos)?;
        match (&self.biome_ids, self.biomes.get(&pos.section_y())) {
            (Some(ids), _) => Ok(ids[BiomeArray::index(ids.len(), pos)?].to_string()),
            (None, Some(layer)) => Ok(layer.get(pos.biome_cell()).to_string()),
            (None, None) => self.stored()?.biome(pos),
        }
    }

    /// Refuses a `minecraft:` state that the game would not load into this chunk, and suggests the
    /// nearest. Only 26.3's blocks are known, so any name passes for another version, as do mods' blocks.
    pub fn check_state(&self, state: &BlockState) -> Result<()> {
        if self.version >= DataVersion::FLATTENING && Numeric::code_of(state).is_ok() {
            return Err(Error::invalid(format!("cannot hold {state}: from 1.13 a block has a name, not a number")));
        }
        match Registry::embedded_for(self.version) {
            Some(registry) if state.name().starts_with("minecraft:") => registry.resolve_state(state).map(drop),
            _ => Ok(()),
        }
    }

    /// Sets the block at a world position, and returns the one that was there. The state is not
    /// checked: see [`Chunk::check_state`].
    pub fn set_block(&mut self, pos: BlockPos, state: &BlockState) -> Result<BlockState> {
        self.check_inside(pos)?;
        let (y, version) = (pos.section_y(), self.version);
        let code = if version < DataVersion::FLATTENING { Numeric::code_of(state)? } else { 0 };
        if !self.blocks.contains_key(&y) {
            let unpacked = self.unpack_blocks(y)?;
            self.blocks.insert(y, unpacked);
        }
        Ok(match self.blocks.get_mut(&y).expect("the section is unpacked") {
            EditedBlocks::Numeric(codes) => Numeric::state(std::mem::replace(&mut codes[pos.cell()], code)),
            EditedBlocks::Named(layer) => {
                layer.set(pos.cell(), completed(state.clone(), version), |state| palette_entry(state, version))
            }
        })
    }

    /// Replaces the blocks of the section at a height. [`SectionRef::load`] reads them.
    pub fn set_section(&mut self, y: i32, section: &BlockSection<'_>) -> Result<()> {
        let registry = section.registry();
        registry.check_version(self.version)?;
        self.editable_section(y)?;
        let (ids, cells) = section.cells().to_indexes();
        let states = ids.iter().filter_map(|&id| registry.state(id)).map(|state| state.to_block_state());
        self.blocks.insert(y, self.named_blocks(states, cells.into()));
        Ok(())
    }

    /// Sets the biome at a world position, and returns the one that was there. Before 1.18 a biome is a number.
    pub fn set_biome(&mut self, pos: BlockPos, biome: &str) -> Result<String> {
        let old = self.biome(pos)?;
        if self.version < DataVersion::SECTION_CONTAINERS {
            let refuse = |_| Error::invalid(format!("cannot hold `{biome}`: before 1.18 a biome is a number"));
            let id =
                if self.version < DataVersion::FLATTENING { biome.parse::<u8>().map(i32::from) } else { biome.parse() }
                    .map_err(refuse)?;
            let mut ids = self.biome_ids.take().map_or_else(|| self.stored()?.biome_ids(), Ok)?;
            let index = BiomeArray::index(ids.len(), pos)?;
            ids[index] = id;
            self.biome_ids = Some(ids);
            return Ok(old);
        }
        let y = pos.section_y();
        if !self.biomes.contains_key(&y) {
            let unpacked = match self.editable_section(y)?.map(|section| section.biomes()).transpose()?.flatten() {
                Some(stored) => Layer::unpack(&stored, stored.biomes())?,
                None => Layer::new(vec![(DEFAULT_BIOME.into(), DEFAULT_BIOME.into())], vec![0; BIOME_CELLS]),
            };
            self.biomes.insert(y, unpacked);
        }
        let layer = self.biomes.get_mut(&y).expect("the section is unpacked");
        layer.set(pos.biome_cell(), crate::block::qualify(biome).as_str().into(), |biome| biome.clone().into());
        Ok(old)
    }

    /// Edits any other field, through the tree that the game would load. On an error nothing changes.
    pub fn edit_nbt<T>(&mut self, edit: impl FnOnce(&mut Compound) -> T) -> Result<T> {
        let mut root = self.view()?.root().to_compound();
        let result = edit(&mut root);
        let mut bytes = Vec::with_capacity(self.stored.bytes().len());
        Writer::new(&mut bytes, &self.limits).named(self.stored.name(), &root)?;
        *self = Self::from_bytes(bytes, &self.limits)?;
        Ok(result)
    }

    /// The section at a height, if stored, once it is clear that the game would keep one there.
    fn editable_section(&self, y: i32) -> Result<Option<SectionRef<'_>>> {
        let view = self.stored()?;
        let mut heights = Vec::new();
        for section in view.sections() {
            heights.extend(Some(section?).filter(SectionRef::has_blocks).map(|section| section.y()));
        }
        // From 1.18 the game saves every section of the dimension's height; before, it leaves out empty ones.
        if self.version < DataVersion::SECTION_CONTAINERS {
            heights.extend([0, 15]);
        } else {
            heights.extend(view.level().int("yPos").map(|lowest| lowest.clamp(-128, 127)));
        }
        match (heights.iter().min(), heights.iter().max()) {
            (Some(low), Some(high)) if (low..=high).contains(&&y) => view.section(y),
            (Some(low), Some(high)) => Err(Error::invalid(format!(
                "outside the chunk's height, which is y = {} to {}",
                low * 16,
                high * 16 + 15
            ))),
            _ => Err(Error::invalid("the chunk has no sections yet, so its height is unknown")),
        }
    }

    fn unpack_blocks(&self, y: i32) -> Result<EditedBlocks> {
        Ok(match self.editable_section(y)?.map(|section| section.blocks()).transpose()?.flatten() {
            Some(Blocks::Numeric(stored)) => EditedBlocks::Numeric(stored.codes().into()),
            Some(Blocks::Named(stored)) => {
                EditedBlocks::Named(Layer::unpack(&stored, stored.states().map(|state| state.map(StateRef::to_state)))?)
            }
            None if self.version < DataVersion::FLATTENING => EditedBlocks::Numeric(vec![0; BLOCK_CELLS]),
            None => self.named_blocks([BlockState::air()].into_iter(), vec![0; BLOCK_CELLS]),
        })
    }

    fn named_blocks(&self, palette: impl Iterator<Item = BlockState>, cells: Vec<u16>) -> EditedBlocks {
        let spelled = |state| (palette_entry(&state, self.version), state);
        EditedBlocks::Named(Layer::new(palette.map(spelled).map(|(entry, state)| (state, entry)).collect(), cells))
    }

    /// Its uncompressed NBT.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if !self.is_edited() {
            return Ok(self.stored.bytes().to_vec());
        }
        let view = self.stored()?;
        let mut changes = Changes::new();
        if !self.blocks.is_empty() || !self.biomes.is_empty() {
            let key = if self.version >= LEVEL_UNWRAPPED { "sections" } else { "Sections" };
            changes.push((key, Change::Elements(self.section_changes(&view)?)));
        }
        if let Some(ids) = &self.biome_ids {
            let array = match view.biome_array() {
                Some(BiomeArray::Bytes(_)) => Value::ByteArray(ids.iter().map(|&id| id as u8).collect()),
                _ => Value::IntArray(ids.clone()),
            };
            changes.push(("Biomes", Change::Set(Some(array))));
        }
        if self.version < LEVEL_UNWRAPPED {
            changes = vec![("Level", Change::Within(changes))];
        }
        splice(&self.stored, &changes, &self.limits)
    }

    fn section_changes(&self, view: &ChunkRef<'_>) -> Result<Vec<Element<'static>>> {
        let mut sections: Vec<(i32, Element<'_>)> = view
            .sections()
            .map(|section| section.map(|section| (section.y(), (Some(section.index()), Changes::new()))))
            .collect::<Result<_>>()?;
        let blocks = self.blocks.iter().map(|(&y, blocks)| self.block_changes(blocks).map(|changes| (y, changes)));
        let biomes = self.biomes.iter().map(|(&y, biomes)| Ok((y, container("biomes", biomes.pack(Format::Biomes)?))));
        for edit in blocks.chain(biomes) {
            let (y, changes) = edit?;
            let stored = view.section(y)?.map(|section| section.index());
            let at =
                sections.iter().position(|(own_y, (index, _))| (*own_y, *index) == (y, stored)).unwrap_or_else(|| {
                    let at = sections.iter().position(|(other, _)| *other > y).unwrap_or(sections.len());
                    sections.insert(at, (y, (None, self.new_section(y))));
                    at
                });
            sections[at].1.1.extend(changes);
        }
        Ok(sections.into_iter().map(|(_, element)| element).collect())
    }

    fn new_section(&self, y: i32) -> Changes {
        let mut fields = vec![("Y", Value::Byte(y as i8))];
        if self.version < DataVersion::OPTIONAL_LIGHT {
            fields.extend([("BlockLight", vec![0u8; 2048].into()), ("SkyLight", vec![0xffu8; 2048].into())]);
        }
        set_all(fields.into_iter().map(|(key, value)| (key, Some(value))))
    }

    fn block_changes(&self, blocks: &EditedBlocks) -> Result<Changes> {
        Ok(match (blocks, Format::of_blocks(self.version)) {
            (EditedBlocks::Numeric(codes), _) => set_all(Numeric::fields(codes)),
            (EditedBlocks::Named(layer), Format::Blocks) => container("block_states", layer.pack(Format::Blocks)?),
            (EditedBlocks::Named(layer), format) => {
                set_all(["Palette", "BlockStates"].into_iter().zip(layer.pack(format)?))
            }
        })
    }
}

fn set_all(fields: impl IntoIterator<Item = (&'static str, Option<Value>)>) -> Changes {
    fields.into_iter().map(|(key, value)| (key, Change::Set(value))).collect()
}

fn container(key: &'static str, packed: [Option<Value>; 2]) -> Changes {
    vec![(key, Change::Within(set_all(["palette", "data"].into_iter().zip(packed))))]
}
