//! Differences between two terrain, entity or POI chunks, which may be of different data versions.

use std::collections::BTreeMap;

use super::cells::Cells;
use super::values::{differing, same};
use super::{Both, Explainer, Step};
use crate::chunk::{ChunkRef, LEVEL_UNWRAPPED, SectionRef};
use crate::diff::Kind;
use crate::diff::lists::ListOf;
use crate::error::Result;
use crate::nbt::{CompoundRef, NbtStr, ValueRef};
use crate::palette::BLOCK_CELLS;
use crate::pos::{BlockPos, ChunkPos};
use crate::version::DataVersion;

/// Keys that 1.18 renamed, and that are matched across it.
const RENAMED: [Both<&str>; 5] = [
    ["Sections", "sections"],
    ["TileEntities", "block_entities"],
    ["TileTicks", "block_ticks"],
    ["LiquidTicks", "fluid_ticks"],
    ["Entities", "entities"],
];

type Values<'a> = Both<Option<ValueRef<'a>>>;

/// Two chunks that are being walked.
#[derive(Clone, Copy)]
struct Chunks<'a> {
    views: Both<Option<ChunkRef<'a>>>,
    pos: ChunkPos,
}

impl<'a> Explainer<'a, '_> {
    pub(super) fn chunk(&mut self, roots: Both<CompoundRef<'a>>, slot: Option<ChunkPos>) {
        let views = [0, 1].map(|side| ChunkRef::at_version(roots[side], self.versions[side]).ok());
        let pos = slot.or_else(|| views.iter().flatten().find_map(ChunkRef::position)).unwrap_or_default();
        let chunks = Chunks { views, pos };
        let wrapped = self.versions.map(|version| version < LEVEL_UNWRAPPED);
        let levels = [0, 1].map(|side| roots[side].compound("Level").filter(|_| wrapped[side]));
        if levels[0].is_some() != levels[1].is_some() && wrapped[0] != wrapped[1] {
            return self.across_layouts(chunks, roots, levels);
        }
        for (key, values) in differing(roots.map(Some)) {
            match levels {
                [Some(_), Some(_)] if key == "Level" => self.under(Step::Key(key), |this| {
                    differing(levels)
                        .into_iter()
                        .for_each(|(key, values)| this.chunk_field(chunks, key, values, [true; 2]));
                }),
                _ => self.chunk_field(chunks, key, values, [false; 2]),
            }
        }
    }

    /// One chunk has its fields under `Level`, and the other at its root.
    fn across_layouts(
        &mut self,
        chunks: Chunks<'a>,
        roots: Both<CompoundRef<'a>>,
        levels: Both<Option<CompoundRef<'a>>>,
    ) {
        let mut fields = BTreeMap::<String, (NbtStr<'a>, Values<'a>)>::new();
        for side in 0..2 {
            let outer = roots[side].iter().filter(|&(key, _)| levels[side].is_none() || key != "Level");
            for (key, value) in outer.chain(levels[side].into_iter().flatten()) {
                let renamed = RENAMED.iter().find(|[old, _]| levels[side].is_some() && key == *old);
                let name = renamed.map_or_else(|| key.to_string(), |[_, new]| new.to_string());
                fields.entry(name).or_insert((key, [None; 2])).1[side] = Some(value);
            }
        }
        for (key, values) in fields.into_values().filter(|&(_, values)| !same(values)) {
            self.chunk_field(chunks, key, values, levels.map(|level| level.is_some()));
        }
    }

    fn chunk_field(&mut self, chunks: Chunks<'a>, key: NbtStr<'a>, values: Values<'a>, in_level: Both<bool>) {
        let side = usize::from(values[0].is_none());
        match ListOf::at(key, self.versions[side], in_level[side]) {
            Some(list) => self.under(Step::Key(key), |this| match list {
                ListOf::Sections => this.sections(chunks, values),
                ListOf::BlockEntities => this.members(Kind::BlockEntity, values),
                ListOf::Entities => this.members(Kind::Entity, values),
                ListOf::Ticks => this.members(Kind::Tick, values),
                ListOf::PoiSections => this.as_kind(Kind::Poi, |this| this.poi(values, true)),
            }),
            None if key == "Biomes" => self.under(Step::Key(key), |this| this.biome_arrays(chunks, values)),
            None if key == "Heightmaps" || key == "HeightMap" => {
                self.as_kind(Kind::Heightmap, |this| this.field(key, values))
            }
            None => self.field(key, values),
        }
    }

    /// Walks the sections of a POI chunk, or one of them.
    fn poi(&mut self, values: Values<'a>, by_height: bool) {
        let compounds = values.map(|value| value?.as_compound());
        let is_sound = (0..2).all(|side| compounds[side].is_some() == values[side].is_some());
        let each_key = |this: &mut Self| {
            for (key, values) in differing(compounds).into_iter().filter(|_| is_sound) {
                this.under(Step::Key(key), |this| match by_height {
                    true => this.poi(values, false),
                    false if key == "Records" => this.members(Kind::Poi, values),
                    false => this.values(values),
                });
            }
        };
        self.or_else(each_key, |this| this.values(values));
    }

    fn biome_arrays(&mut self, chunks: Chunks<'a>, values: Values<'a>) {
        let cells = chunks.views.map(|view| Cells::numbered(&view?.biome_array()?.ids()));
        let by_cell = |this: &mut Self| match &cells {
            [Some(a), Some(b)] if a.cells.len() == b.cells.len() => {
                this.cells(Kind::Biome, [a, b], &|cell| match a.cells.len() {
                    256 => chunks.pos.block(0, cell),
                    _ => chunks.pos.biome_block(cell as i32 / 64, cell % 64),
                })
            }
            _ => {}
        };
        self.or_else(by_cell, |this| this.as_kind(Kind::Biome, |this| this.values(values)));
    }

    /// As [`Self::or_else`], but between two versions the same cells are expected to be spelled otherwise.
    fn or_in_one_version(&mut self, walk: impl FnOnce(&mut Self), fallback: impl FnOnce(&mut Self)) {
        if self.versions[0] == self.versions[1] { self.or_else(walk, fallback) } else { walk(self) }
    }

    fn sections(&mut self, chunks: Chunks<'a>, lists: Values<'a>) {
        let Some(heights) = by_height(chunks.views) else { return self.values(lists) };
        let each_height = |this: &mut Self| {
            for (y, [a, b]) in heights {
                for index in 0..a.len().max(b.len()) {
                    let sections = [a.get(index), b.get(index)];
                    if !same(sections.map(|section| Some(ValueRef::Compound(section?.compound())))) {
                        this.member(Kind::Field, format!("section {y}"), None, |this| {
                            this.section(chunks.pos, y, sections)
                        });
                    }
                }
            }
        };
        self.or_in_one_version(each_height, |this| this.values(lists));
    }

    fn section(&mut self, pos: ChunkPos, y: i32, sections: Both<Option<&SectionRef<'a>>>) {
        let fields = differing(sections.map(|section| section.map(SectionRef::compound)));
        let names = self.versions.map(block_keys);
        let (blocks, others): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|&(key, _)| names.into_iter().flatten().any(|&name| key == name));
        if let Some(&(key, values)) = blocks.first() {
            let cells = [0, 1].map(|side| Cells::blocks(sections[side], self.versions[side]).map(Some));
            self.or_in_one_version(
                |this| {
                    this.under(Step::Key(key), |this| {
                        this.container(Kind::Block, &cells, values, &|cell| pos.block(y, cell))
                    })
                },
                |this| blocks.iter().for_each(|&(key, values)| this.field(key, values)),
            );
        }
        for (key, values) in others {
            match values {
                // A section that holds only air and no light is the same as none.
                _ if key == "Y" && sections.iter().any(Option::is_none) => {}
                _ if key == "biomes" => self.under(Step::Key(key), |this| {
                    this.or_else(
                        |this| {
                            this.container(Kind::Biome, &sections.map(Cells::biomes), values, &|cell| {
                                pos.biome_block(y, cell)
                            })
                        },
                        |this| this.as_kind(Kind::Biome, |this| this.values(values)),
                    );
                }),
                _ if key != "SkyLight" && key != "BlockLight" => self.field(key, values),
                [Some(ValueRef::ByteArray(a)), Some(ValueRef::ByteArray(b))]
                    if [a.len(), b.len()] == [BLOCK_CELLS / 2; 2] =>
                {
                    self.under(Step::Key(key), |this| this.light([a, b], key.to_string(), &|cell| pos.block(y, cell)));
                }
                _ => self.as_kind(Kind::Light, |this| this.field(key, values)),
            }
        }
    }

    fn container(
        &mut self,
        kind: Kind,
        cells: &Both<Result<Option<Cells>>>,
        values: Values<'a>,
        place: &dyn Fn(usize) -> BlockPos,
    ) {
        match cells {
            [Ok(Some(a)), Ok(Some(b))] => {
                self.cells(kind, [a, b], place);
                for (key, values) in differing(values.map(|value| value?.as_compound())) {
                    if key != "palette" && key != "data" {
                        self.field(key, values);
                    }
                }
            }
            [Ok(_), Ok(_)] => {}
            _ => self.as_kind(Kind::Unreadable, |this| {
                let faults = cells.each_ref().map(|cells| cells.as_ref().err().map(|fault| fault.message().into()));
                this.report(Some(format!("{} that the game would not read", kind.plural())), values, || faults);
            }),
        }
    }
}

/// The keys of a section that hold its blocks.
fn block_keys(version: DataVersion) -> &'static [&'static str] {
    if version >= DataVersion::SECTION_CONTAINERS {
        &["block_states"]
    } else if version >= DataVersion::FLATTENING {
        &["Palette", "BlockStates"]
    } else {
        &["Blocks", "Data", "Add"]
    }
}

/// The sections of both sides. `None` if either has one that is not a compound.
fn by_height(views: Both<Option<ChunkRef<'_>>>) -> Option<BTreeMap<i32, Both<Vec<SectionRef<'_>>>>> {
    let mut heights = BTreeMap::<_, Both<Vec<_>>>::new();
    for (side, view) in views.into_iter().enumerate() {
        for section in view?.sections() {
            let section = section.ok()?;
            heights.entry(section.y()).or_default()[side].push(section);
        }
    }
    Some(heights)
}
