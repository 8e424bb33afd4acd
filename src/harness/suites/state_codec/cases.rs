//! Sweeps over every state, and named cases.

use serde_json::{Value as Json, json};

use super::seeded::in_format;
use crate::block::Registry;
use crate::block::codec::Form;
use crate::fluid::FluidState;
use crate::harness::ops::Operation;
use crate::harness::ops::state_codec::{Decode, Encode, StateCodec, StateFormat, StateKind};
use crate::harness::{Case, Plan, Request, Source, Sources};

const BATCH: usize = 512;

/// A codec, and the operation put to it.
type Sweep = (&'static str, StateCodec);

/// The block sweeps that are recorded whole. All eight would make the recording several megabytes, so it holds a
/// sample of the others, and a live reference is asked the rest.
fn is_recorded((op, codec): Sweep) -> bool {
    codec.format == StateFormat::Json && (op == Encode::NAME) == (codec.form == Form::Compact)
}

fn codecs(kind: StateKind) -> impl Iterator<Item = StateCodec> {
    let forms = move |format| [Form::Compact, Form::Full].map(|form| StateCodec { kind, format, form });
    [StateFormat::Json, StateFormat::Nbt].into_iter().flat_map(forms)
}

fn sweeps(kind: StateKind) -> impl Iterator<Item = Sweep> {
    codecs(kind).flat_map(|codec| [(Encode::NAME, codec), (Decode::NAME, codec)])
}

pub(super) fn label(codec: StateCodec) -> String {
    format!("{:?}/{:?}/{:?}", codec.kind, codec.format, codec.form).to_lowercase()
}

fn batches<'a>((op, codec): Sweep, name: &str, ids: impl Iterator<Item = u32>) -> Vec<Source<'a>> {
    let source = |ids: &[u32]| {
        let ids = ids.to_vec();
        Source::lazy(format!("{op}/{}/{name}/{}", label(codec), ids[0]), move || match op {
            Encode::NAME => Request::new(&Encode { codec, ids }),
            _ => Request::new(&Decode { codec, values: ids.into_iter().map(|id| codec.encode(id)).collect() }),
        })
    };
    ids.collect::<Vec<_>>().chunks(BATCH).map(source).collect()
}

fn all_blocks<'a>(sweep: Sweep) -> Vec<Source<'a>> {
    batches(sweep, "all", 0..Registry::embedded().state_count() as u32)
}

/// Default states are where the two forms differ, so JSON has them all. NBT has some of them, and some others.
fn some_blocks<'a>(sweep: Sweep) -> Vec<Source<'a>> {
    let defaults = Registry::embedded().blocks().map(|block| block.default_state().id().0.into());
    match sweep.1.format {
        StateFormat::Json => batches(sweep, "defaults", defaults),
        StateFormat::Nbt => batches(sweep, "sample", defaults.step_by(20).flat_map(|id: u32| [id, id + 1])),
    }
}

pub(super) fn recorded<'a>() -> Sources<'a> {
    let fluids = sweeps(StateKind::Fluid).flat_map(|sweep| batches(sweep, "all", 0..FluidState::all().len() as u32));
    let blocks = sweeps(StateKind::Block)
        .flat_map(|sweep| if is_recorded(sweep) { all_blocks(sweep) } else { some_blocks(sweep) });
    Box::new(named().into_iter().map(Source::from).chain(fluids).chain(blocks))
}

pub(super) fn live(plan: &Plan) -> Sources<'_> {
    Box::new(
        sweeps(StateKind::Block)
            .filter(|&sweep| !is_recorded(sweep) && plan.live.contains(sweep.0))
            .flat_map(all_blocks),
    )
}

fn named() -> Vec<Case> {
    let log = |properties: Json| json!({ "id": "minecraft:oak_log", "properties": properties });
    let water = |level: Json| json!({ "id": "minecraft:water", "properties": { "level": level } });
    let blocks = [
        ("bare-name-is-the-default-state", json!("minecraft:oak_log")),
        ("no-properties-is-the-default-state", json!({ "id": "minecraft:oak_stairs" })),
        ("partial", json!({ "id": "minecraft:oak_stairs", "properties": { "facing": "east" } })),
        ("one-bad-of-two", json!({ "id": "minecraft:oak_stairs", "properties": { "facing": "up", "half": "top" } })),
        ("no-namespace", json!({ "id": "stone" })),
        ("empty-namespace", json!({ "id": ":stone" })),
        ("other-namespace", json!({ "id": "mod:stone" })),
        ("capitals", json!({ "id": "minecraft:Stone" })),
        ("unknown-block", json!({ "id": "minecraft:cheese" })),
        ("brackets", json!("minecraft:oak_log[axis=x]")),
        ("older-keys", json!({ "Name": "minecraft:oak_log", "Properties": { "axis": "x" } })),
        ("older-properties-key", json!({ "id": "minecraft:oak_log", "Properties": { "axis": "x" } })),
        ("wrapper", json!({ "": "minecraft:stone" })),
        ("id-is-a-number", json!({ "id": 1 })),
        ("unknown-property", log(json!({ "axis": "x", "colour": "red" }))),
        ("value-in-capitals", log(json!({ "axis": "X" }))),
        ("properties-is-a-string", log(json!("axis=x"))),
        ("integer-with-a-sign", water(json!("+3"))),
        ("integer-with-a-zero", water(json!("03"))),
        ("integer-out-of-range", water(json!("16"))),
        ("integer-that-wraps", water(json!("4294967299"))),
        ("integer-as-a-number", water(json!(3))),
    ];
    let fluids = [
        ("default-is-falling", json!("minecraft:water")),
        ("source-has-no-level", water(json!("3"))),
        ("partial", json!({ "id": "flowing_lava", "properties": { "level": "8" } })),
        ("level-0", json!({ "id": "flowing_water", "properties": { "level": "0", "falling": "false" } })),
        ("block-is-no-fluid", json!({ "id": "minecraft:air" })),
    ];
    let mut cases = Vec::new();
    for (kind, values) in [(StateKind::Block, &blocks[..]), (StateKind::Fluid, &fluids[..])] {
        for codec in codecs(kind) {
            for (name, value) in values {
                let decode = Decode { codec, values: vec![in_format(codec.format, value)] };
                let case = Case::new(format!("{name}/{}", label(codec)), &decode);
                cases.push(if name.ends_with("the-default-state") { case.seen_in("dynmap 4262") } else { case });
            }
            cases.push(Case::new(format!("no-such-id/{}", label(codec)), &Encode { codec, ids: vec![35_723, 65_537] }));
        }
    }
    cases
}
