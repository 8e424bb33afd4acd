//! Faults that the `chunk` suite must catch.

use chunkproof::harness::ops::chunk::{ChunkCells, ListCells, NamedCells, Roundtrip, SetBlock};
use chunkproof::harness::ops::{Operation, Written};
use chunkproof::harness::wire::{Bytes, Text};
use chunkproof::harness::{Options, Own, Plan, Run, run};
use chunkproof::nbt::{Compound, Value};
use chunkproof::palette::Format;
use chunkproof::region::{self, Payload};
use chunkproof::{ChunkPos, Codec, DataVersion, Error, Limits, RegionPos, Result};

use super::Fault;

/// Calls `edit` on every compound of a chunk.
fn rewritten(bytes: Bytes, edit: fn(&mut Compound)) -> Result<Bytes> {
    fn visit(value: &mut Value, edit: fn(&mut Compound)) {
        match value {
            Value::List(list) => list.iter_mut().for_each(|value| visit(value, edit)),
            Value::Compound(compound) => {
                edit(compound);
                compound.iter_mut().for_each(|(_, value)| visit(value, edit));
            }
            _ => {}
        }
    }
    let mut root = Compound::from_bytes(&bytes.0, &Limits::DEFAULT)?.into();
    visit(&mut root, edit);
    Ok(Bytes(root.as_compound().unwrap().to_bytes()?))
}

fn saving(request: Roundtrip, edit: fn(&mut Compound)) -> Result<Written> {
    Ok(Written { bytes: rewritten(request.answer()?.bytes, edit)? })
}

fn listing(request: ListCells, edit: fn(&mut Compound)) -> Result<ChunkCells> {
    ListCells { bytes: rewritten(request.bytes, edit)? }.answer()
}

fn bending_blocks(request: ListCells, bend: fn(&mut NamedCells)) -> Result<ChunkCells> {
    let mut listed = request.answer()?;
    listed.sections.iter_mut().filter_map(|section| section.blocks.as_mut()).for_each(bend);
    Ok(listed)
}

fn repack(container: &mut Compound, [palette, data]: [&str; 2], from: Format, to: Format) {
    if let (Some(palette), Some(Value::LongArray(words))) = (container.list(palette), container.get(data))
        && let Ok(cells) = from.unpack(palette.len(), words)
    {
        container.insert(data, to.pack(palette.len(), &cells).unwrap());
    }
}

fn replaced(written: Written, from: &[u8], to: &[u8]) -> Written {
    let mut bytes = written.bytes.0;
    if let Some(at) = bytes.windows(from.len()).position(|window| window == from) {
        bytes.splice(at..at + from.len(), to.iter().copied());
    }
    bytes.into()
}

fn drops_unknown_keys(request: Roundtrip) -> Result<Written> {
    saving(request, |compound| compound.retain(|key, _| !key.to_string().starts_with("mod:")))
}

fn swaps_x_and_z(request: ListCells) -> Result<ChunkCells> {
    bending_blocks(request, |blocks| {
        blocks.cells.0 =
            (0..4096).map(|cell| blocks.cells.0[cell & 0xf00 | (cell & 15) << 4 | cell >> 4 & 15]).collect();
    })
}

fn knows_no_id_key(request: ListCells) -> Result<ChunkCells> {
    let version = Compound::from_bytes(&request.bytes.0, &Limits::DEFAULT)?.int("DataVersion");
    if version >= Some(5006) { Err(Error::malformed("no Name")) } else { request.answer() }
}

#[test]
fn each_fault_is_caught_under_its_own_rule() {
    let faults = [
        ("field-kept", Fault::new::<Roundtrip>("drops unknown keys", drops_unknown_keys)),
        (
            "light-kept",
            Fault::new::<Roundtrip>("drops light-only sections", |op| {
                saving(op, |compound| {
                    compound
                        .list_mut("sections")
                        .into_iter()
                        .for_each(|list| list.retain(|it| it.as_compound().unwrap().contains("block_states")));
                })
            }),
        ),
        (
            "valid-container",
            Fault::new::<Roundtrip>("saves Name in 26.3", |op| {
                saving(op, |compound| {
                    if compound.contains("properties") {
                        compound.rename("id", "Name");
                    }
                })
            }),
        ),
        (
            "valid-container",
            Fault::new::<Roundtrip>("pads before 1.16", |op| {
                saving(op, |it| repack(it, ["Palette", "BlockStates"], Format::SpanningBlocks, Format::PaddedBlocks))
            }),
        ),
        (
            "tick-kept",
            Fault::new::<Roundtrip>("sorts ticks by delay", |op| {
                saving(op, |compound| {
                    compound
                        .list_mut("block_ticks")
                        .into_iter()
                        .for_each(|list| list.sort_by_key(|it| it.as_compound().unwrap().int("t")));
                })
            }),
        ),
        (
            "data-version-kept",
            Fault::new::<Roundtrip>("stamps its own version", |op| {
                saving(op, |compound| {
                    if compound.int("DataVersion") == Some(3955) {
                        compound.insert("DataVersion", 4189);
                    }
                })
            }),
        ),
        (
            "block-entity-kept",
            Fault::new::<Roundtrip>("widens item counts", |op| {
                saving(op, |compound| {
                    compound.int("Count").map(|count| compound.insert("Count", count));
                })
            }),
        ),
        (
            "entity-kept",
            Fault::new::<Roundtrip>("merges entities by UUID", |op| {
                saving(op, |compound| {
                    compound.list_mut("entities").into_iter().for_each(|list| list.truncate(1));
                })
            }),
        ),
        (
            "modified-utf8",
            Fault::new::<Roundtrip>("writes an overlong key", |op| {
                Ok(replaced(op.answer()?, b"\0\x04xPos", b"\0\x05\xc1\xb8Pos"))
            }),
        ),
        (
            "readable-output",
            Fault::new::<Roundtrip>("forgets the last End", |op| {
                Ok(op.answer()?.bytes.0.split_last().unwrap().1.to_vec().into())
            }),
        ),
        (
            "negative-zero",
            Fault::new::<Roundtrip>("echoes its input", |op| op.clone().answer().map(|_| op.bytes.0.into())).quirk(),
        ),
        ("block-kept", Fault::new::<ListCells>("swaps x and z", swaps_x_and_z)),
        (
            "block-kept",
            Fault::new::<ListCells>("takes a bare name for the first state", |op| {
                bending_blocks(op, |blocks| {
                    let bare = blocks.palette.iter_mut().filter(|name| name.0 == "minecraft:oak_log");
                    bare.for_each(|name| *name = Text("minecraft:oak_log[axis=x]".into()));
                })
            }),
        ),
        (
            "block-kept",
            Fault::new::<ListCells>("ignores Add", |op| listing(op, |compound| drop(compound.remove("Add")))),
        ),
        (
            "block-kept",
            Fault::new::<ListCells>("reads Y unsigned", |op| {
                let mut listed = op.answer()?;
                listed.sections.iter_mut().for_each(|section| section.y &= 255);
                Ok(listed)
            }),
        ),
        (
            "biome-kept",
            Fault::new::<ListCells>("reads biome bytes signed", |op| {
                let mut listed = op.answer()?;
                let ids = listed.biomes.iter_mut().flat_map(|biomes| &mut biomes.palette);
                ids.filter(|id| id.0 == "160").for_each(|id| *id = Text("-96".into()));
                Ok(listed)
            }),
        ),
        (
            "reject-bad-container",
            Fault::new::<ListCells>("pads short data", |op| {
                listing(op, |compound| {
                    if let Some(Value::LongArray(words)) = compound.get_mut("data")
                        && words.len() == 255
                    {
                        words.push(0);
                    }
                })
            }),
        ),
        ("accept-valid", Fault::new::<ListCells>("knows no 26.3 entries", knows_no_id_key)),
        (
            "block-kept",
            Fault::new::<SetBlock>("lets the first edit win", |mut op| {
                op.edits.reverse();
                op.answer()
            }),
        ),
        (
            "reject-outside",
            Fault::new::<SetBlock>("wraps positions into the chunk", |mut op| {
                op.edits.iter_mut().filter(|edit| edit.pos[0] == -49).for_each(|edit| edit.pos[0] += 16);
                op.answer()
            }),
        ),
    ];
    for (rule, fault) in faults {
        let run = fault.first_failure("chunk", 0);
        let broken: Vec<_> = run.report.failures.iter().filter(|group| group.fails).map(|group| &*group.rule).collect();
        assert_eq!(broken, [rule], "{}:\n{}", fault.hello.name, run.to_text(None, false));
    }
}

fn run_chunk(candidate: &dyn chunkproof::harness::Implementation, plan: Plan) -> Run {
    run(candidate, &Options { suites: vec!["chunk".into()], plan, all_tiers: true, ..Options::default() }).unwrap()
}

#[test]
fn our_library_agrees_with_the_recording() {
    let run = run_chunk(&Own, Plan::default());
    assert!(run.report.failures.is_empty(), "{}", run.to_text(None, false));
}

#[test]
fn another_palette_order_and_filled_defaults_are_free() {
    let free = Fault::new::<ListCells>("reverses palettes", |op| {
        bending_blocks(op, |blocks| {
            blocks.palette.reverse();
            blocks.cells.0.iter_mut().for_each(|cell| *cell = blocks.palette.len() as u16 - 1 - *cell);
            let bare = blocks.palette.iter_mut().filter(|name| name.0 == "minecraft:oak_log");
            bare.for_each(|name| *name = Text("minecraft:oak_log[axis=y]".into()));
        })
    });
    let run = run_chunk(&free, Plan { data_version: Some(DataVersion::CURRENT), cases: Some(0), ..Plan::default() });
    assert!(run.report.failures.is_empty(), "{}", run.to_text(None, false));
}

#[test]
fn a_library_for_an_older_version_is_not_failed_on_newer_forms() {
    for version in [3955, 4189] {
        let plan = Plan { data_version: Some(DataVersion(version)), ..Plan::default() };
        let run = run_chunk(&Fault::new::<ListCells>("1.21 only", knows_no_id_key), plan);
        assert!(run.report.failures.is_empty(), "{}", run.to_text(None, false));
        assert!(run.report.suites[0].cases > 50);
    }
}

#[test]
fn a_chunk_of_a_world_is_shrunk_to_the_block_that_matters() {
    let mut cells = vec![0; 4096];
    (0..4096).step_by(7).for_each(|cell| cells[cell] = (cell % 40) as u16);
    let section = |y: i32| {
        let mut section: Compound =
            format!("{{Y:{y}b,block_states:{{}},biomes:{{palette:['minecraft:river']}}}}").parse().unwrap();
        let palette = (0..40).map(|n| format!("{{Name:'mod:block_{n}'}}").parse::<Compound>().unwrap());
        let container = section.compound_mut("block_states").unwrap();
        container.insert("palette", Value::list(palette));
        container.insert("data", Format::Blocks.pack(40, &cells).unwrap());
        section
    };
    let mut chunk: Compound =
        "{DataVersion:3700,xPos:1,zPos:2,Status:full,block_entities:[{id:chest,x:16,y:0,z:32}]}".parse().unwrap();
    chunk.insert("sections", Value::list((0..4).map(section)));
    let folder = tempfile::tempdir().unwrap();
    let payload = Payload::encode(&chunk.to_bytes().unwrap(), Codec::Zlib, 0);
    region::export(&folder.path().join("r.0.0.mca"), RegionPos::new(0, 0), [Ok((ChunkPos::new(1, 2), payload))])
        .unwrap();

    let fault = Fault::new::<ListCells>("loses one modded block", |op| {
        bending_blocks(op, |blocks| {
            blocks
                .palette
                .iter_mut()
                .filter(|name| name.0 == "mod:block_21")
                .for_each(|name| *name = Text("minecraft:air".into()));
        })
    });
    let plan = Plan {
        worlds: vec![folder.path().into()],
        data_version: Some(DataVersion(3955)),
        cases: Some(0),
        ..Plan::default()
    };
    let run = run_chunk(&fault, plan);
    let shrunk = run.failures[0].request.parse::<ListCells>().unwrap().bytes.0;
    let shrunk = Compound::from_bytes(&shrunk, &Limits::DEFAULT).unwrap();
    let [section] = shrunk.list("sections").unwrap() else { panic!("{shrunk}") };
    assert!(
        section.to_string().starts_with(r#"{Y:"#)
            && section.to_string().ends_with(r#"b,block_states:{palette:[{Name:"mod:block_21"}]}}"#),
        "{shrunk}"
    );
    assert_eq!(shrunk.len(), 4, "{shrunk}");
}
