//! Faults that the `store` suite must catch.

use chunkproof::harness::ops::Operation;
use chunkproof::harness::ops::store::{Bind, NameAction, Names, Pack, Roundtrip};
use chunkproof::harness::{Evidence, Options, Own, run};

use super::{Fault, assert_caught};

fn bend_states(name: &str, bend: fn(&str) -> String) -> Fault {
    Fault::new::<Roundtrip>(name, move |op| {
        Roundtrip { states: op.states.iter().map(|state| bend(state)).collect(), ..op }.answer()
    })
}

#[test]
fn planted_faults_are_caught() {
    let faults = [
        bend_states("rotation has three bits", |state| state.replace("rotation=12", "rotation=4")),
        bend_states("a wall's side is only on or off", |state| state.replace("west=tall", "west=low")),
        bend_states("one property of one block is lost", |state| state.replace(",slot_5_occupied=true", "")),
        bend_states("there is no overflow area", |state| state.replace("[hue=teal]", "")),
        bend_states("an absent property is taken for its default", |state| {
            state.replace("a:lamp[lit=false]", "a:lamp")
        }),
        Fault::new::<Roundtrip>("orphans still resolve", |op| {
            Roundtrip { read_with: op.saved_with.clone(), ..op }.answer()
        }),
        Fault::new::<Pack>("the handle is little-endian", |op| {
            let mut packed = op.answer()?;
            packed.blocks.iter_mut().for_each(|block| *block = [&block[2..4], &block[..2], &block[4..]].concat());
            Ok(packed)
        }),
        Fault::new::<Bind>("handles follow registration on every open", |op| {
            op.clone().answer()?;
            Bind { table: op.table[..1].to_vec(), ..op }.answer()
        }),
        Fault::new::<Bind>("an orphan's slot is reused", |mut op| {
            op.clone().answer()?;
            op.table.retain(|id| id == "minecraft:air" || op.registered.contains(id));
            op.answer()
        }),
        Fault::new::<Bind>("air need not be first", |mut op| {
            op.table.sort_by_key(|id| id != "minecraft:air");
            op.answer()
        }),
        Fault::new::<Names>("removing the first hides the second", |op| {
            let (mut named, mut hidden) = (op.clone().answer()?, None);
            for (step, name) in op.steps.iter().zip(&mut named.names) {
                match step.action {
                    NameAction::Remove => hidden = name.as_ref().map(|name| name.replace("_1", "_2")),
                    NameAction::Find if *name == hidden => *name = None,
                    _ => {}
                }
            }
            Ok(named)
        }),
        Fault::new::<Names>("collisions count from 0", |op| {
            let mut named = op.answer()?;
            named.names.iter_mut().flatten().for_each(|name| *name = name.replace("_1", "_0"));
            Ok(named)
        }),
    ];
    assert_caught("store", faults);
}

#[test]
fn every_state_comes_back_and_the_evidence_is_our_own() {
    let run = run(&Own, &Options { suites: vec!["store".into()], ..Options::default() }).unwrap();
    run.assert_passed();
    let suite = &run.report.suites[0];
    assert!(suite.values > 35_723);
    assert_eq!(suite.evidence, [(Evidence::Own, suite.cases)].into());
}
