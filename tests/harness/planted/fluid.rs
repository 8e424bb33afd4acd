//! Faults that the `fluid` suite must catch.

use chunkproof::Result;
use chunkproof::harness::ops::Operation;
use chunkproof::harness::ops::fluid::{
    Described, Description, Families, HeightKind, Heights, Held, Measured, OfBlocks, OrFail, Place, Query, Question,
    Same, States,
};
use chunkproof::harness::{Options, Own, run};

use super::{Fault, assert_caught};

fn held(request: OfBlocks, bend: fn(u8) -> u8) -> Result<Held> {
    Ok(Held { fluids: request.answer()?.fluids.into_iter().map(|fluid| fluid.map(bend)).collect() })
}

fn described(request: States, bend: fn(&mut Description)) -> Result<Described> {
    let mut result = request.answer()?;
    result.states.iter_mut().flatten().for_each(bend);
    Ok(result)
}

fn in_world(mut request: Heights, bend: fn(&mut Place)) -> Result<Measured> {
    request.world.iter_mut().for_each(bend);
    request.answer()
}

fn asking(mut request: Heights, bend: fn(&mut Query)) -> Result<Measured> {
    request.queries.iter_mut().for_each(bend);
    request.answer()
}

#[test]
fn planted_faults_are_caught() {
    let faults = [
        Fault::new::<OfBlocks>("still water in a copper grate", |op| held(op, |id| if id == 17 { 18 } else { id })),
        Fault::new::<OfBlocks>("level 8 is not falling", |op| held(op, |id| if id == 8 { 16 } else { id })),
        Fault::new::<Same>("a source is not its flowing form", |op| {
            Ok(Families { same: op.pairs.iter().map(|[a, b]| Some(a == b)).collect() })
        }),
        Fault::new::<States>("height in eighths", |op| {
            described(op, |it| it.height.0 = (f32::from(it.amount) / 8.0).to_bits())
        }),
        Fault::new::<States>("only sources are full", |op| described(op, |it| it.full = it.source)),
        Fault::new::<States>("falling is lost in the block", |op| {
            described(op, |it| it.block = it.block.replace("=15", "=7"))
        }),
        Fault::new::<Heights>("swapped query order", |op| {
            // Asking for the fluid first, its failure ends the query however sturdy the face is.
            in_world(op, |place| {
                if place.fluid == OrFail::Fail {
                    place.sturdy = OrFail::Fail;
                }
            })
        }),
        Fault::new::<Heights>("a failure counts as not sturdy", |op| {
            in_world(op, |place| place.sturdy = OrFail::Is(place.sturdy == OrFail::Is(true)))
        }),
        Fault::new::<Heights>("the camera ignores sturdy faces", |op| {
            asking(op, |query| query.kind = HeightKind::Height)
        }),
        Fault::new::<Heights>("y saturates", |op| asking(op, |query| query.pos[1] = query.pos[1].min(i32::MAX - 1))),
        Fault::new::<Heights>("the empty fluid asks the world", |op| {
            let mut measured = op.answer()?;
            measured
                .results
                .iter_mut()
                .filter(|it| it.log.is_empty())
                .for_each(|it| it.log.push((Question::Fluid, 0, 1, 0)));
            Ok(measured)
        })
        .quirk(),
    ];
    assert_caught("fluid", faults);
}

#[test]
fn every_block_state_and_100_000_heights_are_checked() {
    let run = run(&Own, &Options { suites: vec!["fluid".into()], ..Options::default() }).unwrap();
    run.assert_passed();
    assert!(run.report.suites[0].values >= 35_723 + 37 + 25 + 100_000);
}
