//! Faults in the state codecs.

use chunkproof::Result;
use chunkproof::block::codec::Form;
use chunkproof::harness::ops::Operation;
use chunkproof::harness::ops::state_codec::{Decode, DecodedStates, Encode, StateCodec, StateKind};

use super::{Fault, assert_caught};

/// Decodes with `from` replaced in each value's JSON.
fn reading(op: Decode, from: &str, to: &str) -> Result<DecodedStates> {
    let values = serde_json::from_str(&serde_json::to_string(&op.values)?.replace(from, to))?;
    Decode { values, ..op }.answer()
}

fn in_form(codec: StateCodec, form: Form) -> StateCodec {
    StateCodec { form, ..codec }
}

#[test]
fn faults_in_the_state_codecs_are_caught() {
    assert_caught(
        "state-codec",
        [
            Fault::new::<Decode>("an unknown block is air", |op| {
                Ok(DecodedStates { ids: op.answer()?.ids.into_iter().map(|id| id.or(Some(0))).collect() })
            }),
            Fault::new::<Decode>("the older keys are read", |op| reading(op, "\"Properties\"", "\"properties\"")),
            Fault::new::<Decode>("a number serves as a value", |op| reading(op, "\"level\":3", "\"level\":\"3\"")),
            Fault::new::<Decode>("a plus sign spoils a value", |op| reading(op, "\"+", "\"?")),
            Fault::new::<Decode>("the namespace is ignored", |op| reading(op, "mod:", "")),
            Fault::new::<Decode>("a default source is still", |op| {
                let is_fluid = op.codec.kind == StateKind::Fluid;
                let still = |id| if is_fluid && id == Some(17) { Some(18) } else { id };
                Ok(DecodedStates { ids: op.answer()?.ids.into_iter().map(still).collect() })
            }),
            Fault::new::<Decode>("a bad property is an error", |op| reading(op, "minecraft:oak_stairs\"", "?\""))
                .quirk(),
            Fault::new::<Decode>("the full codec reads strings", |op| {
                Decode { codec: in_form(op.codec, Form::Compact), ..op }.answer()
            })
            .quirk(),
            Fault::new::<Encode>("the full codec writes strings", |op| {
                Encode { codec: in_form(op.codec, Form::Compact), ..op }.answer()
            }),
            Fault::new::<Encode>("nothing is compact", |op| {
                Encode { codec: in_form(op.codec, Form::Full), ..op }.answer()
            })
            .quirk(),
            Fault::new::<Encode>("one state is its neighbour", |op| {
                Encode { ids: op.ids.iter().map(|&id| if id == 3001 { 3000 } else { id }).collect(), ..op }.answer()
            }),
        ],
    );
}
