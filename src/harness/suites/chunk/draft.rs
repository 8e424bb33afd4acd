//! Building chunks as the game of any data version saves them.

use crate::block::BlockState;
use crate::chunk::{LEVEL_UNWRAPPED, Numeric, palette_entry};
use crate::harness::Request;
use crate::harness::ops::chunk::{BlockEdit, ListCells, Roundtrip, SetBlock};
use crate::harness::wire::Bytes;
use crate::nbt::{Compound, Value, compound};
use crate::palette::{BIOME_CELLS, BLOCK_CELLS, Format};
use crate::{ChunkPos, DataVersion};

/// States that have kept their names and properties since 1.13.
const STATES: [&str; 12] = [
    "air",
    "stone",
    "dirt",
    "oak_log[axis=x]",
    "oak_log[axis=y]",
    "water[level=0]",
    "water[level=7]",
    "grass_block[snowy=false]",
    "bedrock",
    "furnace[facing=south,lit=true]",
    "cave_air",
    "oak_slab[type=top,waterlogged=true]",
];
const BIOMES: [&str; 10] =
    ["plains", "river", "desert", "forest", "ocean", "taiga", "swamp", "beach", "jungle", "savanna"];

/// The most distinct states that [`Draft::state`] has.
pub(super) const MOST_STATES: usize = STATES.len() + 1296;

/// A finished chunk with the fields that the game always writes.
#[derive(Clone)]
pub(super) struct Draft {
    pub version: DataVersion,
    pub pos: ChunkPos,
    /// The fields under `Level`, or from 1.18 at the root, by their newest names.
    pub fields: Compound,
    pub sections: Vec<Compound>,
}

/// Cells that use each of `size` entries, last entry first, spread so that they fall on every part of a word.
pub(super) fn spread(size: usize, cells: usize) -> Vec<u16> {
    let mut spread = vec![0; cells];
    let step = if size * 13 < cells { 13 } else { 1 };
    (1..size).for_each(|entry| spread[(size - 1 - entry) * step] = entry as u16);
    spread[cells - 1] = size as u16 - 1;
    spread
}

impl Draft {
    pub fn new(version: DataVersion, pos: ChunkPos) -> Self {
        let none = || Value::List(Vec::new());
        let mut fields = compound! {
            "xPos": pos.x, "zPos": pos.z, "LastUpdate": 5_000_000_123i64, "InhabitedTime": 77i64, "block_entities": none(),
        };
        if version < DataVersion::FLATTENING {
            fields.extend(compound! { "TerrainPopulated": true, "LightPopulated": true, "HeightMap": vec![0i32; 256], "Biomes": vec![1u8; 256] });
        } else {
            // The last status was renamed in 1.14, and gained its namespace in 1.20.
            let status = [(3463, "minecraft:full"), (1911, "full"), (0, "postprocessed")];
            fields.insert(
                "Status",
                status.iter().find(|(since, _)| version.0 >= *since).map_or("", |(_, status)| status),
            );
            fields.extend(compound! { "Heightmaps": compound! {}, "block_ticks": none(), "fluid_ticks": none() });
        }
        if version >= LEVEL_UNWRAPPED {
            fields.extend(compound! { "yPos": -4, "structures": compound! { "starts": compound! {}, "References": compound! {} } });
        } else {
            fields.insert("Entities", none());
        }
        let mut draft = Self { version, pos, fields, sections: Vec::new() };
        if (DataVersion::FLATTENING..DataVersion::SECTION_CONTAINERS).contains(&version) {
            draft.fields.insert("Biomes", vec![1i32; draft.biome_ids()]);
        }
        draft
    }

    /// How many ids `Biomes` holds: one a column, or from 1.15 one a cube.
    pub fn biome_ids(&self) -> usize {
        if self.version.0 >= 2203 { 1024 } else { 256 }
    }

    pub fn has_containers(&self) -> bool {
        self.version >= DataVersion::SECTION_CONTAINERS
    }

    pub fn is_numeric(&self) -> bool {
        self.version < DataVersion::FLATTENING
    }

    /// The height of its lowest section.
    pub fn floor(&self) -> i32 {
        if self.has_containers() { -4 } else { 0 }
    }

    /// One of [`MOST_STATES`] distinct states, of which the first is air.
    pub fn state(&self, index: usize) -> BlockState {
        if self.is_numeric() {
            // Planks, then wool: blocks with data.
            let code =
                [0, 1 << 4, 3 << 4, 5 << 4 | 2].get(index).copied().unwrap_or_else(|| (35 << 4) + index as u16 - 4);
            return Numeric::state(code);
        }
        let wire = |n: usize| {
            let [east, north, south, west] = [1, 3, 9, 27].map(|place| ["none", "side", "up"][n / 16 / place % 3]);
            format!("redstone_wire[east={east},north={north},power={},south={south},west={west}]", n % 16)
        };
        let text = STATES.get(index).map_or_else(|| wire(index - STATES.len()), |&state| state.into());
        text.parse().expect("these are states")
    }

    /// Adds a section of the first `size` states.
    #[must_use]
    pub fn with_blocks(self, y: i32, size: usize) -> Self {
        let states: Vec<_> = (0..size).map(|index| self.state(index + usize::from(size == 1))).collect();
        self.with_states(y, &states, &spread(size, BLOCK_CELLS))
    }

    #[must_use]
    pub fn with_states(mut self, y: i32, states: &[BlockState], cells: &[u16]) -> Self {
        if !self.is_numeric() {
            let entries = states.iter().map(|state| palette_entry(state, self.version)).collect();
            return self.with_entries(y, entries, cells);
        }
        let codes: Vec<_> = states.iter().map(|state| Numeric::code_of(state).expect("these are numeric")).collect();
        let fields = Numeric::fields(&cells.iter().map(|&cell| codes[usize::from(cell)]).collect::<Vec<_>>());
        let mut section = self.empty_section(y);
        section.extend(fields.into_iter().filter_map(|(key, value)| Some((key, value?))));
        self.sections.push(section);
        self
    }

    /// Adds a section whose palette is stored just so.
    #[must_use]
    pub fn with_entries(mut self, y: i32, entries: Vec<Value>, cells: &[u16]) -> Self {
        let mut section = self.empty_section(y);
        let format = Format::of_blocks(self.version);
        if self.has_containers() {
            section.insert("block_states", container(format, ["palette", "data"], entries, cells));
        } else {
            section.extend(container(format, ["Palette", "BlockStates"], entries, cells));
        }
        self.sections.push(section);
        self.with_biomes(1, &[0; BIOME_CELLS])
    }

    fn empty_section(&self, y: i32) -> Compound {
        let mut section = compound! { "Y": y as i8 };
        // Before 1.14 every section has its light.
        if self.version < DataVersion::OPTIONAL_LIGHT {
            section.extend([("BlockLight", vec![0u8; 2048]), ("SkyLight", vec![0xff; 2048])]);
        }
        section
    }

    /// Sets the biomes of the last section, from 1.18. `size` is at most 10.
    #[must_use]
    pub fn with_biomes(mut self, size: usize, cells: &[u16]) -> Self {
        if self.has_containers() {
            let entries = BIOMES[..size].iter().map(|name| format!("minecraft:{name}").into()).collect();
            self.last().insert("biomes", container(Format::Biomes, ["palette", "data"], entries, cells));
        }
        self
    }

    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(key, value);
        self
    }

    #[must_use]
    pub fn with_section(mut self, edit: impl FnOnce(&mut Compound)) -> Self {
        edit(self.last());
        self
    }

    /// Edits the last section's block palette and data, which are given with their keys.
    #[must_use]
    pub fn with_container(self, edit: impl FnOnce(&mut Compound, [&str; 2])) -> Self {
        self.with_section(|section| match section.compound_mut("block_states") {
            Some(container) => edit(container, ["palette", "data"]),
            None => edit(section, ["Palette", "BlockStates"]),
        })
    }

    fn last(&mut self) -> &mut Compound {
        self.sections.last_mut().expect("a section was added")
    }

    /// A compound with the position of a cell.
    pub fn placed(&self, y: i32, cell: usize, mut fields: Compound) -> Compound {
        let pos = self.pos.block(y, cell);
        fields.extend([("x", pos.x), ("y", pos.y), ("z", pos.z)]);
        fields
    }

    pub fn edit(&self, y: i32, cell: usize, state: usize) -> BlockEdit {
        let pos = self.pos.block(y, cell);
        BlockEdit { pos: [pos.x, pos.y, pos.z], state: self.state(state).to_string() }
    }

    pub fn bytes(&self) -> Bytes {
        let mut root = self.fields.clone();
        root.insert("sections", Value::list(self.sections.clone()));
        if self.version < LEVEL_UNWRAPPED {
            let old = [
                ("sections", "Sections"),
                ("block_entities", "TileEntities"),
                ("block_ticks", "TileTicks"),
                ("fluid_ticks", "LiquidTicks"),
                ("entities", "Entities"),
            ];
            for (new, old) in old {
                root.rename(new, old);
            }
            root = compound! { "Level": root };
        }
        if self.version > DataVersion::UNSTAMPED {
            root.insert("DataVersion", self.version.0);
        }
        Bytes(root.to_bytes().expect("a draft is within the limits"))
    }

    pub fn roundtrip(&self) -> Request {
        Request::new(&Roundtrip { bytes: self.bytes() })
    }

    pub fn cells(&self) -> Request {
        Request::new(&ListCells { bytes: self.bytes() })
    }

    pub fn set(&self, edits: Vec<BlockEdit>) -> Request {
        Request::new(&SetBlock { bytes: self.bytes(), edits })
    }
}

pub(super) fn container(format: Format, [palette, data]: [&str; 2], entries: Vec<Value>, cells: &[u16]) -> Compound {
    let words = format.pack(entries.len(), cells).expect("the cells are within the palette");
    let mut container = compound! { palette: entries };
    if !words.is_empty() {
        container.insert(data, words);
    }
    container
}
