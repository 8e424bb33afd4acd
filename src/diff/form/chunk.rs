//! Terrain, entity and POI chunks in canonical form.

use super::container::{Container, Containers};
use super::entries::Holding;
use super::tree::{Tree, compounds, list_header};
use crate::chunk::{Blocks, ChunkRef, LEVEL_UNWRAPPED, Paletted, SectionRef};
use crate::diff::Profile;
use crate::diff::lists::{ListOf, block_entity_position};
use crate::nbt::{CompoundRef, NbtStr, Tag, ValueRef};
use crate::version::DataVersion;

pub(super) fn is_unfinished(root: CompoundRef<'_>, version: DataVersion) -> bool {
    !crate::chunk::is_finished(root.compound("Level").filter(|_| version < LEVEL_UNWRAPPED).unwrap_or(root))
}

pub(super) fn write<'a>(
    tree: &mut Tree<'a, '_>,
    root: CompoundRef<'a>,
    version: DataVersion,
    profile: Profile,
    containers: &mut Containers,
) {
    let chunk = ChunkRef::at_version(root, version).ok();
    let (blocks, biomes) = Default::default();
    let mut writer = ChunkWriter { chunk, version, profile, containers, blocks, biomes };
    tree.compound_with(root, |tree, key, value| match value {
        ValueRef::Compound(level) if version < LEVEL_UNWRAPPED && key == "Level" => {
            tree.header(Tag::Compound, key);
            tree.compound_with(level, |tree, key, value| writer.field(tree, key, value, true));
        }
        _ => writer.field(tree, key, value, false),
    });
}

struct ChunkWriter<'a, 'c> {
    chunk: Option<ChunkRef<'a>>,
    version: DataVersion,
    profile: Profile,
    containers: &'c mut Containers,
    blocks: Container,
    biomes: Container,
}

impl<'a> ChunkWriter<'a, '_> {
    fn field(&mut self, tree: &mut Tree<'a, '_>, key: NbtStr<'a>, value: ValueRef<'a>, in_level: bool) {
        tree.header(value.tag(), key);
        let two_runs = self.profile == Profile::TwoRuns;
        match (ListOf::at(key, self.version, in_level), value) {
            (Some(ListOf::Sections), _) => self.sections(tree, value),
            (Some(ListOf::Entities), _) => tree.unordered(value),
            (Some(ListOf::Ticks), _) if two_runs => tree.unordered(value),
            (Some(ListOf::BlockEntities), _) => match compounds(value) {
                Some(mut block_entities) => {
                    // Of two at one position the game keeps the later, so their order stays.
                    block_entities.sort_by_cached_key(|&block_entity| block_entity_position(block_entity));
                    tree.ordered(&block_entities);
                }
                None => tree.value(value),
            },
            (Some(ListOf::PoiSections), ValueRef::Compound(sections)) if two_runs => poi_sections(tree, sections),
            _ => tree.value(value),
        }
    }

    fn sections(&mut self, tree: &mut Tree<'a, '_>, list: ValueRef<'a>) {
        let Some(chunk) = self.chunk else { return tree.value(list) };
        let mut sections = Vec::with_capacity(32);
        for section in chunk.sections() {
            let Ok(section) = section else { return tree.value(list) };
            sections.push(section);
        }
        if !sections.is_sorted_by_key(SectionRef::y) {
            sections.sort_by_key(SectionRef::y);
        }
        // Where two share a height, air in one may hide the blocks of the other.
        let distinct = sections.windows(2).all(|pair| pair[0].y() != pair[1].y());
        let header = tree.out.len();
        tree.list_header(Tag::End, 0);
        let mut count = 0;
        for section in &sections {
            let (start, mut has_content) = (tree.out.len(), true);
            tree.element(section.compound(), |tree| has_content = self.section(tree, section, distinct));
            if has_content || !distinct {
                count += 1;
            } else {
                tree.out.truncate(start);
            }
        }
        tree.out[header..header + 5].copy_from_slice(&list_header(Tag::Compound, count));
    }

    /// Returns whether anything but `Y` was written.
    fn section(&mut self, tree: &mut Tree<'a, '_>, section: &SectionRef<'a>, drop_air: bool) -> bool {
        let Self { containers, version, .. } = self;
        containers.trim();
        let stored = section.has_blocks().then(|| section.blocks().ok().flatten()).flatten();
        let blocks = match stored {
            Some(Blocks::Named(blocks)) => {
                containers.prepare(&blocks, Holding::Blocks(*version), &mut self.blocks).map(|()| blocks)
            }
            _ => None,
        };
        let biomes = section.biomes().ok().flatten();
        let biomes = biomes.filter(|biomes| containers.prepare(biomes, Holding::Biomes, &mut self.biomes).is_some());
        let air = drop_air && blocks.is_some() && containers.is_air(&self.blocks);
        let inline = blocks.as_ref().filter(|_| *version < DataVersion::SECTION_CONTAINERS);
        let contained = blocks.as_ref().filter(|_| inline.is_none());
        let numeric = matches!(stored, Some(Blocks::Numeric(_)));

        let mut has_content = false;
        tree.compound_with(section.compound(), |tree, key, value| {
            let start = tree.out.len();
            match (value, contained, inline, &biomes) {
                (ValueRef::Compound(fields), Some(stored), ..) if key == "block_states" => {
                    if !air || fields.iter().any(|(key, _)| key != "palette" && key != "data") {
                        container(tree, (key, fields), Tag::Compound, stored, containers, &self.blocks);
                    }
                }
                (ValueRef::Compound(fields), .., Some(stored)) if key == "biomes" => {
                    container(tree, (key, fields), Tag::String, stored, containers, &self.biomes);
                }
                (_, _, Some(_), _) if air && (key == "Palette" || key == "BlockStates") => {}
                (_, _, Some(_), _) if key == "Palette" => {
                    containers.write_palette(tree, key, Tag::Compound, &self.blocks)
                }
                (_, _, Some(stored), _) if key == "BlockStates" => self.blocks.write_data(tree, key, stored),
                (ValueRef::ByteArray(add), ..) if numeric && key == "Add" && add.iter().all(|&pair| pair == 0) => {}
                _ => tree.entry(key, value),
            }
            has_content |= tree.out.len() > start && key != "Y";
        });
        has_content
    }
}

#[inline]
fn container<'a>(
    tree: &mut Tree<'a, '_>,
    (key, fields): (NbtStr<'a>, CompoundRef<'a>),
    entry_tag: Tag,
    stored: &Paletted<'_>,
    containers: &Containers,
    container: &Container,
) {
    tree.header(Tag::Compound, key);
    tree.compound_with(fields, |tree, key, value| {
        if key == "palette" {
            containers.write_palette(tree, key, entry_tag, container);
        } else if key == "data" {
            container.write_data(tree, key, stored);
        } else {
            tree.entry(key, value);
        }
    });
}

/// A section's records lie in the order that a hash map gave them, which depends on when each was added.
fn poi_sections<'a>(tree: &mut Tree<'a, '_>, sections: CompoundRef<'a>) {
    tree.compound_with(sections, |tree, y, section| {
        let ValueRef::Compound(section) = section else { return tree.entry(y, section) };
        tree.header(Tag::Compound, y);
        tree.compound_with(section, |tree, key, value| {
            tree.header(value.tag(), key);
            if key == "Records" { tree.unordered(value) } else { tree.value(value) }
        });
    });
}
