//! A short, repeatable run of each fuzz target, with no coverage to guide it.

use fastrand::Rng;

use crate::support;
use crate::targets::{Mutator, TARGETS, Target};

const RUNS: usize = if cfg!(debug_assertions) { 300 } else { 2000 };

fn run(target: &Target) {
    let seeds = (target.seeds)(&support::repo(""));
    let (mutator, mut rng) = (Mutator::new(target.shape, &seeds), Rng::with_seed(5023));
    // Each repair syncs files to the disk.
    let (runs, mut accepted) = (if target.name == "repair" { 100 } else { RUNS }, 0);
    for _ in 0..runs {
        let mut input = rng.choice(&seeds).unwrap().clone();
        for _ in 0..rng.u8(..3) {
            input =
                std::iter::repeat_with(|| mutator.reshape(&input, &mut rng)).take(50).flatten().next().unwrap_or(input);
        }
        let checked = std::panic::catch_unwind(|| (target.check)(&input));
        accepted += usize::from(checked.unwrap_or_else(|_| panic!("on the input b\"{}\"", input.escape_ascii())));
    }
    assert!((runs / 10..runs).contains(&accepted), "{accepted} of {runs} inputs were accepted");
}

#[test]
fn every_target_keeps_its_properties_on_changed_seeds() {
    std::thread::scope(|scope| {
        for target in TARGETS {
            std::thread::Builder::new().name(target.name.into()).spawn_scoped(scope, || run(target)).unwrap();
        }
    });
}
