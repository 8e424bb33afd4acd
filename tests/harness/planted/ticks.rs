//! Faults in saved ticks and in the scheduler.

use chunkproof::Result;
use chunkproof::harness::ops::Operation;
use chunkproof::harness::ops::nbt::Root;
use chunkproof::harness::ops::ticks::{Load, LoadedTicks, Run, Saved, Step, StepResult, StepResults};
use chunkproof::harness::wire::{Bytes, Long};
use chunkproof::nbt::Value;

use super::{Fault, assert_caught};

fn loading(op: Load, bend: fn(&mut Vec<Saved>)) -> Result<LoadedTicks> {
    let mut loaded = op.answer()?;
    bend(&mut loaded.ticks);
    Ok(loaded)
}

/// Runs with each step bent, those of callbacks too.
fn running(mut op: Run, bend: fn(&mut Step)) -> Result<StepResults> {
    for step in &mut op.steps {
        bend(step);
        if let Step::Tick { callbacks, .. } = step {
            callbacks.iter_mut().flat_map(|callback| &mut callback.steps).for_each(bend);
        }
    }
    op.answer()
}

fn reporting(op: Run, bend: fn(&mut StepResult)) -> Result<StepResults> {
    let mut output = op.answer()?;
    output.results.iter_mut().flatten().for_each(bend);
    Ok(output)
}

macro_rules! bent {
    ($name:literal, $through:ident, $pattern:pat => $bend:expr) => {
        Fault::new::<Run>($name, |op| {
            $through(op, |it| {
                if let $pattern = it {
                    $bend
                }
            })
        })
    };
}

#[test]
fn faults_in_saved_ticks_are_caught() {
    assert_caught(
        "ticks",
        [
            Fault::new::<Load>("duplicates are dropped", |op| {
                loading(op, |ticks| ticks.dedup_by_key(|it| it.key.clone()))
            }),
            Fault::new::<Load>("ticks are sorted", |op| loading(op, |ticks| ticks.sort_by_key(|it| it.delay))),
            Fault::new::<Load>("no tick is overdue", |op| {
                loading(op, |ticks| ticks.iter_mut().for_each(|it| it.delay = it.delay.max(0)))
            }),
            Fault::new::<Load>("chunk -1 is chunk 0", |op| Load { chunk: op.chunk.map(|at| at.max(0)), ..op }.answer()),
            Fault::new::<Load>("the priority is not written", |op| {
                let mut loaded = op.answer()?;
                if let Some(at) = loaded.bytes.0.windows(4).position(|entry| entry == b"\x03\0\x01p") {
                    loaded.bytes.0.drain(at..at + 8);
                }
                Ok(loaded)
            }),
        ],
    );
}

#[test]
fn faults_in_the_scheduler_are_caught() {
    assert_caught(
        "ticks",
        [
            bent!("priorities are ignored", running, Step::Schedule { priority, .. } => *priority = 0),
            bent!("the cap is one too high", running, Step::Tick { cap, .. } => *cap += 1),
            bent!("every chunk may tick", running, Step::Tick { tickable, .. } => *tickable = None),
            bent!("a tick is due a game tick late", running, Step::Tick { time, .. } => time.0 = time.0.wrapping_sub(1)),
            bent!("an area's far side is left out", running, Step::Clear { max, .. } => max[0] -= 1),
            bent!("copies are not moved", running, Step::Copy { offset, .. } => *offset = [0; 3]),
            bent!("saved times are absolute", running, Step::Save { time, .. } => *time = Long(0)),
            bent!("loaded duplicates are dropped", running, Step::Load { ticks, .. } => ticks.dedup_by_key(|it| it.key.clone())),
            bent!("ticks are saved by delay", reporting, StepResult::Saved { ticks, .. } => ticks.sort_by_key(|it| it.delay)),
            bent!("chunks run one after another", reporting, StepResult::Ran { ran, .. } => ran.sort_by_key(|it| it.key.pos[0] >> 4)),
            Fault::new::<Run>("will asks the queue", |op| {
                running(op, |step| {
                    if let Step::Will(key) = step {
                        *step = Step::Has(key.clone());
                    }
                })
            }),
        ],
    );
}

/// With x mirrored, ties between chunks fall the other way, as they may in the game.
#[test]
fn another_order_of_tied_chunks_is_accepted() {
    fn mirror(json: &mut serde_json::Value) {
        if let Some(items) = json.as_array_mut() {
            return items.iter_mut().for_each(mirror);
        }
        let Some(fields) = json.as_object_mut() else { return };
        let flip = |x: &mut serde_json::Value| *x = (!x.as_i64().unwrap()).into();
        for (name, value) in fields.iter_mut() {
            match name.as_str() {
                "pos" | "chunk" | "min" | "max" => flip(&mut value[0]),
                "offset" => value[0] = (-value[0].as_i64().unwrap()).into(),
                "tickable" => value.as_array_mut().unwrap().iter_mut().for_each(|chunk| flip(&mut chunk[0])),
                _ => mirror(value),
            }
        }
        if fields.contains_key("min") {
            let (min, max) = (fields["min"][0].clone(), fields["max"][0].clone());
            (fields["min"][0], fields["max"][0]) = (max, min);
        }
    }
    fn mirrored<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
        let mut json = serde_json::to_value(value).unwrap();
        mirror(&mut json);
        serde_json::from_value(json).unwrap()
    }
    let run = Fault::new::<Run>("mirrored", |op| mirrored(op).answer().map(mirrored)).quirk().first_failure("ticks", 0);
    assert!(run.report.failures.is_empty(), "{}", run.to_text(None, false));
    let suite = &run.report.suites[0];
    assert!(suite.cases > 1000);
}

#[test]
fn a_bad_entry_may_be_skipped_but_not_the_rest_of_its_list() {
    let emptied = |op: Load| op.clone().answer().or_else(|_| Load { bytes: None, ..op }.answer());
    assert_caught("ticks", [Fault::new::<Load>("one bad entry empties the list", emptied)]);

    let skipping = Fault::new::<Load>("skipping", |op| {
        let Some(bytes) = &op.bytes else { return op.answer() };
        let Value::List(mut entries) = Root::Nameless.view(&bytes.0)?.root().unwrap().to_value() else {
            return op.answer();
        };
        let load = |entries| {
            Load { bytes: Some(Bytes(Root::Nameless.write(b"", Some(&Value::List(entries)))?)), ..op.clone() }.answer()
        };
        entries.retain(|entry| load(vec![entry.clone()]).is_ok());
        load(entries)
    });
    skipping.quirk().first_failure("ticks", 0).assert_passed();
}
