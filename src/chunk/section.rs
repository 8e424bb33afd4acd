//! One section of a saved chunk.

use std::fmt;

use super::entry::{StateRef, biome_name};
use super::numeric::Numeric;
use crate::block::{BlockSection, BlockState, Registry};
use crate::error::{Context, Error, Result};
use crate::nbt::{CompoundRef, ListRef, NbtString, ValueRef};
use crate::palette::{Format, Packed};
use crate::version::DataVersion;

/// From 21w43a a chunk's fields are at its root, not under `Level`.
pub(crate) const LEVEL_UNWRAPPED: DataVersion = DataVersion(2844);

/// Where something is in a chunk, for errors: `sections[4].block_states.data`.
#[derive(Clone, Copy, Debug)]
struct Place {
    version: DataVersion,
    index: u32,
    keys: &'static [&'static str; 2],
}

impl Place {
    const SECTION: &'static [&'static str; 2] = &["", ""];
    const OLD_BLOCKS: &'static [&'static str; 2] = &[".Palette", ".BlockStates"];
    const BLOCKS: &'static [&'static str; 2] = &[".block_states.palette", ".block_states.data"];
    const BIOMES: &'static [&'static str; 2] = &[".biomes.palette", ".biomes.data"];

    fn palette(self) -> String {
        format!("{self}{}", self.keys[0])
    }

    fn data(self) -> String {
        format!("{self}{}", self.keys[1])
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", if self.version >= LEVEL_UNWRAPPED { "sections" } else { "Level.Sections" }, self.index)
    }
}

/// A section, borrowed from a parsed chunk.
#[derive(Clone, Copy, Debug)]
pub struct SectionRef<'a> {
    compound: CompoundRef<'a>,
    y: i32,
    /// The fields that hold blocks, whose meaning depends on the version.
    blocks: [Option<ValueRef<'a>>; 3],
    biomes: Option<ValueRef<'a>>,
    place: Place,
}

/// The blocks of a section.
#[derive(Clone, Copy, Debug)]
pub enum Blocks<'a> {
    /// Before 1.13.
    Numeric(Numeric<'a>),
    /// From 1.13.
    Named(Paletted<'a>),
}

impl<'a> SectionRef<'a> {
    #[inline]
    pub(super) fn new(section: ValueRef<'a>, index: usize, version: DataVersion) -> Result<Self> {
        let place = Place { version, index: index as u32, keys: Place::SECTION };
        let compound = section.as_compound().ok_or_else(|| wrong_type(Some(section), "Compound").at(place))?;
        let (y, blocks, biomes) = if version >= DataVersion::SECTION_CONTAINERS {
            let [y, blocks, biomes] = compound.fields(["Y", "block_states", "biomes"]);
            (y, [blocks, None, None], biomes)
        } else if version >= DataVersion::FLATTENING {
            let [y, palette, data] = compound.fields(["Y", "Palette", "BlockStates"]);
            (y, [palette, data, None], None)
        } else {
            let [y, ids, data, add] = compound.fields(["Y", "Blocks", "Data", "Add"]);
            (y, [ids, data, add], None)
        };
        // The game reads a missing `Y` as 0.
        let y = y.and_then(ValueRef::as_number).map_or(0, |y| y.byte().into());
        Ok(Self { compound, y, blocks, biomes, place })
    }

    /// Its height in sections: its lowest block is at 16 times this.
    pub fn y(&self) -> i32 {
        self.y
    }

    /// Its position in the chunk's list of sections.
    pub fn index(&self) -> usize {
        self.place.index as usize
    }

    /// All of its fields.
    pub fn compound(&self) -> CompoundRef<'a> {
        self.compound
    }

    /// Whether it stores blocks, sound or not. One that holds only light does not, and is all air.
    pub fn has_blocks(&self) -> bool {
        self.blocks[0].is_some()
    }

    /// Its blocks, or `None` if it stores none.
    #[inline]
    pub fn blocks(&self) -> Result<Option<Blocks<'a>>> {
        let version = self.place.version;
        let [Some(first), second, third] = self.blocks else { return self.no_blocks() };
        Ok(Some(if version >= DataVersion::SECTION_CONTAINERS {
            Blocks::Named(Paletted::in_compound(first, Format::Blocks, Place { keys: Place::BLOCKS, ..self.place })?)
        } else if version >= DataVersion::FLATTENING {
            let place = Place { keys: Place::OLD_BLOCKS, ..self.place };
            Blocks::Named(Paletted::new([Some(first), second], Format::of_blocks(version), place)?)
        } else {
            Blocks::Numeric(Numeric::new(first, second, third).at(self.place)?)
        }))
    }

    /// Blocks in another version's form are not taken for air, as the game would take them.
    fn no_blocks(&self) -> Result<Option<Blocks<'a>>> {
        const KEYS: [&str; 4] = ["block_states", "Palette", "BlockStates", "Blocks"];
        let Some((key, _)) = KEYS.iter().zip(self.compound.fields(KEYS)).find(|(_, value)| value.is_some()) else {
            return Ok(None);
        };
        Err(Error::malformed(format!("`{key}` is not how data version {} stores blocks", self.place.version))
            .at(self.place))
    }

    /// Its biomes, or `None` if it stores none, as no section does before 1.18.
    pub fn biomes(&self) -> Result<Option<Paletted<'a>>> {
        let place = Place { keys: Place::BIOMES, ..self.place };
        self.biomes.map(|biomes| Paletted::in_compound(biomes, Format::Biomes, place)).transpose()
    }

    /// The block in one cell.
    pub fn block(&self, cell: usize) -> Result<BlockState> {
        match self.blocks()? {
            None => Ok(air(self.place.version)),
            Some(Blocks::Numeric(blocks)) => Ok(Numeric::state(blocks.code(cell))),
            Some(Blocks::Named(blocks)) => {
                let index = blocks.get(cell)?.into();
                Ok(blocks.states().nth(index).expect("the index is within the palette")?.to_state())
            }
        }
    }

    /// Its blocks as ids of a registry, which must be that of the chunk's data version. A state that the
    /// registry lacks is an error, where the game would put air in its place.
    pub fn load<'r>(&self, registry: &'r Registry) -> Result<BlockSection<'r>> {
        registry.check_version(self.place.version)?;
        let Some(Blocks::Named(blocks)) = self.blocks()? else {
            return BlockSection::filled(registry, registry.resolve_state(&self.block(0)?)?.id());
        };
        let resolve = |(index, state): (usize, Result<StateRef<'_>>)| {
            Ok(registry.resolve_state(&state?.as_stored()).with_place(|| blocks.entry_place(index))?.id())
        };
        let palette = blocks.states().enumerate().map(resolve).collect::<Result<Vec<_>>>()?;
        BlockSection::from_indexes(registry, &palette, &blocks.to_vec()?)
    }

    /// Reads every palette entry and cell, and returns the first fault.
    pub fn validate(&self) -> Result<()> {
        let mut counts = Vec::new();
        if let Some(Blocks::Named(blocks)) = self.blocks()? {
            blocks.states().try_for_each(|state| state.map(drop))?;
            blocks.count(&mut counts)?;
        }
        if let Some(biomes) = self.biomes()? {
            biomes.biomes().try_for_each(|biome| biome.map(drop))?;
            biomes.count(&mut counts)?;
        }
        Ok(())
    }
}

/// What a section with no blocks holds.
pub(super) fn air(version: DataVersion) -> BlockState {
    if version >= DataVersion::FLATTENING { BlockState::air() } else { Numeric::state(0) }
}

#[cold]
pub(super) fn wrong_type(found: Option<ValueRef<'_>>, expected: &str) -> Error {
    Error::malformed(
        found.map_or_else(|| "missing".into(), |found| format!("a {}, expected a {expected}", found.tag())),
    )
}

/// A saved palette, and its cells. Its errors name their place in the chunk.
#[derive(Clone, Copy, Debug)]
pub struct Paletted<'a> {
    palette: ListRef<'a>,
    cells: Packed<'a>,
    place: Place,
}

impl<'a> Paletted<'a> {
    #[inline]
    fn in_compound(container: ValueRef<'a>, format: Format, place: Place) -> Result<Self> {
        Self::new(container.as_compound().map_or([None; 2], |fields| fields.fields(["palette", "data"])), format, place)
    }

    #[inline]
    fn new([palette, data]: [Option<ValueRef<'a>>; 2], format: Format, place: Place) -> Result<Self> {
        let palette =
            palette.and_then(ValueRef::as_list).ok_or_else(|| wrong_type(palette, "List").at(place.palette()))?;
        let words = match data {
            Some(ValueRef::LongArray(words)) => words.bytes(),
            _ => &[],
        };
        let cells = Packed::new(format, palette.len(), words)
            .with_place(|| if palette.is_empty() { place.palette() } else { place.data() })?;
        Ok(Self { palette, cells, place })
    }

    /// The palette as stored. [`ListRef::loaded`] gives its entries without their wrappers.
    pub fn palette(&self) -> ListRef<'a> {
        self.palette
    }

    /// The packed indexes.
    pub fn packed(&self) -> Packed<'a> {
        self.cells
    }

    /// The entries of a block palette.
    pub fn states(&self) -> impl ExactSizeIterator<Item = Result<StateRef<'a>>> + use<'a> {
        let this = *self;
        self.palette.loaded().enumerate().map(move |(index, entry)| this.state(index, entry))
    }

    pub(super) fn state(&self, index: usize, entry: ValueRef<'a>) -> Result<StateRef<'a>> {
        StateRef::new(entry, self.place.version).with_place(|| self.entry_place(index))
    }

    /// The entries of a biome palette.
    pub fn biomes(&self) -> impl ExactSizeIterator<Item = Result<NbtString>> + use<'a> {
        let this = *self;
        self.palette
            .loaded()
            .enumerate()
            .map(move |(index, entry)| biome_name(entry).with_place(|| this.entry_place(index)))
    }

    fn entry_place(&self, index: usize) -> String {
        format!("{}[{index}]", self.place.palette())
    }

    /// As [`Packed::get`].
    pub fn get(&self, cell: usize) -> Result<u16> {
        self.cells.get(cell).with_place(|| self.place.data())
    }

    /// As [`Packed::unpack`].
    pub fn unpack(&self, cells: &mut [u16]) -> Result<()> {
        self.cells.unpack(cells).with_place(|| self.place.data())
    }

    /// As [`Packed::to_vec`].
    pub fn to_vec(&self) -> Result<Vec<u16>> {
        self.cells.to_vec().with_place(|| self.place.data())
    }

    /// As [`Packed::count`].
    pub fn count(&self, counts: &mut Vec<u16>) -> Result<()> {
        self.cells.count(counts).with_place(|| self.place.data())
    }
}
