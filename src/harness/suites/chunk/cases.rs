//! Named chunks, in the forms of any one data version.

use super::draft::{Draft, spread};
use crate::block::BlockState;
use crate::chunk::{Numeric, state_keys};
use crate::harness::ops::chunk::{BlockEdit, ListCells, Roundtrip};
use crate::harness::wire::Bytes;
use crate::harness::{Case, Request};
use crate::nbt::{Compound, NbtString, Value, compound};
use crate::palette::{BIOME_CELLS, BLOCK_CELLS, Format};
use crate::{ChunkPos, DataVersion};

/// Those whose named cases are recorded: 1.12.2, 1.15.2, 1.16.5, 1.21.1 and 26.3.
pub(super) const VERSIONS: [DataVersion; 5] =
    [DataVersion(1343), DataVersion(2230), DataVersion(2586), DataVersion(3955), DataVersion::CURRENT];

struct Named {
    base: Draft,
    /// The height of the section that most cases have.
    y: i32,
    cases: Vec<Case>,
}

pub(super) fn named(version: DataVersion) -> Vec<Case> {
    let base = Draft::new(version, ChunkPos::new(-3, 12));
    let mut named = Named { y: base.floor(), base, cases: Vec::new() };
    if named.base.is_numeric() {
        named.numeric();
    } else {
        named.palettes();
        named.broken_palettes();
    }
    named.biomes();
    named.sections();
    named.fields();
    named.edits();
    if version >= DataVersion::COMPACT_STATES {
        named.compact_entries();
    }
    named.cases
}

impl Named {
    fn add(&mut self, name: &str, seen_in: &str, request: Request) {
        let case = Case::of(format!("{}/{name}/{}", self.base.version, &request.op()["chunk.".len()..]), request);
        self.cases.push(if seen_in.is_empty() { case } else { case.seen_in(seen_in) });
    }

    fn both(&mut self, name: &str, seen_in: &str, draft: &Draft) {
        self.add(name, seen_in, draft.cells());
        self.add(name, seen_in, draft.roundtrip());
    }

    fn blocks(&self, size: usize) -> Draft {
        self.base.clone().with_blocks(self.y, size)
    }

    fn numeric(&mut self) {
        self.both("data-nibbles", "", &self.blocks(20));
        let modded = [0, 200 << 4 | 3, 256 << 4, 4095 << 4 | 15].map(Numeric::state);
        self.both("ids-past-127-and-255", "", &self.base.clone().with_states(0, &modded, &spread(4, BLOCK_CELLS)));
        let short = self.blocks(3).with_section(|section| drop(section.insert("Data", vec![0u8; 2047])));
        self.add("data-one-byte-short", "", short.cells());
    }

    fn palettes(&mut self) {
        let sizes = [
            (1, ""),
            (2, "Minestom 2450"),
            (5, "Minestom 2450"),
            (16, ""),
            (17, "mapcrafter 373"),
            (33, ""),
            (257, "SteelMC 658"),
        ];
        for (size, seen_in) in sizes {
            self.both(&format!("palette-of-{size}"), seen_in, &self.blocks(size));
        }
        let states = |indexes: &[usize]| indexes.iter().map(|&index| self.base.state(index)).collect::<Vec<_>>();
        let (many, repeated) = (states(&Vec::from_iter(0..17)), states(&[1, 3, 1, 0]));
        self.both(
            "unused-entries-widen-the-data",
            "",
            &self.base.clone().with_states(self.y, &many, &spread(3, BLOCK_CELLS)),
        );
        self.both("repeated-entry", "", &self.base.clone().with_states(self.y, &repeated, &spread(4, BLOCK_CELLS)));
        let modded = [BlockState::air(), BlockState::new("create:shaft", [("axis", "z"), ("powered", "7")])];
        self.both("modded-block", "", &self.base.clone().with_states(self.y, &modded, &spread(2, BLOCK_CELLS)));
        if Format::of_blocks(self.base.version) != Format::SpanningBlocks {
            let soiled = self.blocks(17).with_container(|container, [_, data]| {
                if let Some(Value::LongArray(words)) = container.get_mut(data) {
                    words[0] |= -1 << 60;
                }
            });
            self.both("unused-bits-set", "", &soiled);
        }
    }

    fn broken_palettes(&mut self) {
        let resized = |size, words: usize| {
            self.blocks(size).with_container(|container, [_, data]| drop(container.insert(data, vec![0i64; words])))
        };
        let other_packing = if Format::of_blocks(self.base.version) == Format::SpanningBlocks { 342 } else { 320 };
        let past = self.blocks(3).with_container(|container, [_, data]| drop(container.insert(data, vec![3i64; 256])));
        let key = if state_keys(self.base.version)[0] == "id" { "Name" } else { "id" };
        let entry = |entry: Value| self.base.clone().with_entries(self.y, vec![entry], &[0; BLOCK_CELLS]);
        let mut broken = vec![
            ("data-one-long-short", "C2ME-fabric 74", resized(2, 255)),
            ("data-one-long-over", "C2ME-fabric 74", resized(2, 257)),
            ("data-at-1-bit", "Minestom 2450", resized(2, 64)),
            ("data-in-the-other-packing", "mapcrafter 373", resized(17, other_packing)),
            ("data-missing", "", self.blocks(2).with_container(|container, [_, data]| drop(container.remove(data)))),
            ("index-past-the-palette", "", past),
            ("entry-with-the-keys-of-another-version", "", entry(compound! { key: "minecraft:stone" }.into())),
        ];
        if self.base.version < DataVersion::COMPACT_STATES {
            broken.push(("string-entry-too-early", "", entry("minecraft:stone".into())));
        }
        broken.into_iter().for_each(|(name, seen_in, draft)| self.add(name, seen_in, draft.cells()));
    }

    fn compact_entries(&mut self) {
        let log =
            |axis: &str| Value::from(compound! { "id": "minecraft:oak_log", "properties": compound! { "axis": axis } });
        let bare = |name: &str| Value::from(format!("minecraft:{name}"));
        let palettes = [
            ("bare-strings", "dynmap 4262", vec![bare("air"), bare("stone"), bare("oak_log"), bare("grass_block")]),
            ("wrapped-strings-and-compounds", "dynmap 4262", vec![bare("air"), log("z"), bare("oak_log")]),
            ("default-state-as-a-compound", "", vec![compound! { "id": "minecraft:stone" }.into(), log("y")]),
            ("one-state-in-two-spellings", "", vec![bare("oak_log"), log("y"), bare("air")]),
        ];
        for (name, seen_in, entries) in palettes {
            let draft = self.base.clone().with_entries(self.y, entries.clone(), &spread(entries.len(), BLOCK_CELLS));
            self.both(name, seen_in, &draft);
            self.add(name, seen_in, draft.set(vec![draft.edit(self.y, 100, 3)]));
        }
    }

    fn biomes(&mut self) {
        if self.base.has_containers() {
            for (size, seen_in) in [(2, "Hephaistos 23"), (3, ""), (5, ""), (9, "")] {
                self.both(
                    &format!("biome-palette-of-{size}"),
                    seen_in,
                    &self.blocks(1).with_biomes(size, &spread(size, BIOME_CELLS)),
                );
            }
            return;
        }
        let ids = spread(3, self.base.biome_ids()).into_iter().map(|cell| [1, 7, 160][usize::from(cell)]);
        let array = if self.base.is_numeric() {
            Value::ByteArray(ids.collect())
        } else {
            Value::IntArray(ids.map(i32::from).collect())
        };
        self.both("numeric-biomes", "", &self.blocks(1).with("Biomes", array));
    }

    fn sections(&mut self) {
        let (base, y) = (self.base.clone(), self.y);
        self.both("no-sections", "", &base);
        self.both("gap-between-sections", "", &self.blocks(2).with_blocks(y + 15, 3));
        self.both("sections-out-of-order", "", &base.clone().with_blocks(y + 1, 3).with_blocks(y, 2));
        if base.version >= DataVersion::OPTIONAL_LIGHT {
            let mut lit =
                base.clone().with_blocks(y, 2).with_section(|section| drop(section.insert("BlockLight", light(5))));
            lit.sections.insert(0, compound! { "Y": y as i8 - 1, "SkyLight": light(1) });
            lit.sections.push(compound! { "Y": y as i8 + 1, "SkyLight": light(9) });
            self.both("light-only-sections", "prismarine-provider-anvil 74", &lit.with("isLightOn", true));
        }
        if base.has_containers() {
            self.both(
                "negative-section-y",
                "minecraft-world-downloader 615",
                &self.blocks(3).with_blocks(-1, 2).with_blocks(0, 4),
            );
            self.both("custom-height", "", &base.with("yPos", -127).with_blocks(-127, 2).with_blocks(126, 3));
        }
    }

    fn fields(&mut self) {
        let (draft, y) = (self.blocks(2), self.y);
        let unknown = || compound! { "mod:data": compound! { "n": i64::MIN + 1, "list": Value::list([1i16, -1]), "ints": vec![7i32] } };
        let mut extended = draft.clone().with_section(|section| section.extend(unknown()));
        extended.fields.extend(unknown());
        let chest = |cell, name: NbtString| {
            draft.placed(y, cell, compound! { "id": "minecraft:chest", "CustomName": name, "Items": items() })
        };
        let chests = [chest(9, "\"\u{1f48e}\0é\"".into()), chest(2, NbtString::from_units(&[34, 0xd800, 34]))];
        let tick = |cell, delay: i32| draft.placed(y, cell, compound! { "i": "minecraft:sand", "t": delay, "p": 0 });
        let cow = |health: f32| compound! { "id": "minecraft:cow", "UUID": vec![1, 2, 3, 4], "Health": health, "Motion": Value::list([0.0, -0.078, 0.0]) };
        let heights = compound! { "WORLD_SURFACE": vec![0x0100_8040_2010_0804_i64; if draft.version < DataVersion::PADDED_PACKING { 36 } else { 37 }] };
        let mut drafts = vec![
            ("unknown-fields", extended),
            ("chests", draft.clone().with("block_entities", Value::list([chest(9, "a".into()), chest(2, "b".into())]))),
            ("text-past-ascii", draft.clone().with("block_entities", Value::list(chests))),
            ("ticks-in-order", draft.clone().with("block_ticks", Value::list([tick(7, 4), tick(1, -2), tick(3, 4)]))),
        ];
        if !draft.is_numeric() {
            drafts.push(("heightmaps", draft.clone().with("Heightmaps", heights)));
            drafts.push((
                "unfinished-with-entities",
                draft.clone().with("Status", "empty").with("entities", Value::list([cow(10.0), cow(4.5)])),
            ));
        }
        drafts.into_iter().for_each(|(name, draft)| self.add(name, "", draft.roundtrip()));

        // Our writer would mend these, so the stand-ins are replaced in the bytes.
        let mut odd = draft.clone().with("zero", f64::from_bits(0x1122_3344_5566_7788)).bytes().0;
        let at = memchr::memmem::find(&odd, &0x1122_3344_5566_7788_u64.to_be_bytes()).expect("it was just written");
        odd[at..at + 8].copy_from_slice(&(-0.0_f64).to_be_bytes());
        self.add("negative-zero", "", Request::new(&Roundtrip { bytes: Bytes(odd) }));
        let mut cut = draft.bytes();
        cut.0.truncate(cut.0.len() - 3);
        self.add("cut-short", "", Request::new(&ListCells { bytes: cut.clone() }));
        self.add("cut-short", "", Request::new(&Roundtrip { bytes: cut }));
    }

    fn edits(&mut self) {
        let (base, y) = (self.base.clone(), self.y);
        let last_of_17 = [0, BLOCK_CELLS - 1].map(|cell| base.edit(y, cell, 0));
        let outside =
            BlockEdit { pos: [base.pos.block(y, 0).x - 1, y * 16, base.pos.block(y, 0).z], ..base.edit(y, 0, 2) };
        let edits = [
            ("into-one-state", "Minestom 2450", 1, vec![base.edit(y, 0x123, 3)]),
            ("corners", "", 3, [0, 15, 0xf0, 0xf00, 0xfff].map(|cell| base.edit(y, cell, 9)).into()),
            ("same-cell-twice", "", 2, vec![base.edit(y, 5, 5), base.edit(y, 5, 6)]),
            ("grows-to-17", "mapcrafter 373", 16, vec![base.edit(y, 1, 16)]),
            ("shrinks-to-16", "", 17, last_of_17.to_vec()),
            ("leaves-only-air", "", 2, last_of_17.to_vec()),
            ("outside-the-chunk", "", 2, vec![outside]),
        ];
        for (name, seen_in, size, edits) in edits {
            self.add(name, seen_in, self.blocks(size).set(edits));
        }
        if base.is_numeric() {
            self.add(
                "id-past-255",
                "",
                self.blocks(2).set(vec![BlockEdit { state: "300:9".into(), ..base.edit(y, 7, 0) }]),
            );
        }
    }
}

/// A light array whose two nibbles differ.
pub(super) fn light(seed: u8) -> Vec<u8> {
    let mut light = vec![0xf0; 2048];
    light[usize::from(seed) * 7] = seed;
    light
}

pub(super) fn items() -> Value {
    let item = |slot: i8, id: &str| -> Compound {
        compound! { "Slot": slot, "id": id, "Count": 5i8 }
    };
    Value::list([item(0, "minecraft:diamond"), item(26, "minecraft:stick")])
}
