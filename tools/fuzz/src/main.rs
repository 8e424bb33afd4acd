//! The targets of `tests/hostile` under libFuzzer. `run` builds this and names the target in `FUZZ_TARGET`.
#![no_main]

#[path = "../../../tests/hostile/targets/mod.rs"]
mod targets;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use targets::{Mutator, TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
        eprintln!("there is no target `{name}`; the targets are {}", names.join(", "));
        process::exit(2)
    })
});

static SEEDS: LazyLock<Vec<Vec<u8>>> =
    LazyLock::new(|| (TARGET.seeds)(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")));
static MUTATOR: LazyLock<Mutator> = LazyLock::new(|| Mutator::new(TARGET.shape, &SEEDS));

fuzz_target!(
    init: if let Some(corpus) = env::var_os("FUZZ_CORPUS") {
        for (index, seed) in SEEDS.iter().enumerate() {
            fs::write(Path::new(&corpus).join(format!("seed-{index}")), seed).expect("the corpus can be written");
        }
    },
    |input: &[u8]| {
        (TARGET.check)(input);
    }
);

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match MUTATOR.reshape(&data[..size], &mut fastrand::Rng::with_seed(seed.into())) {
        Some(reshaped) if reshaped.len() <= max_size => {
            data[..reshaped.len()].copy_from_slice(&reshaped);
            reshaped.len()
        }
        _ => fuzzer_mutate(data, size, max_size),
    }
});
