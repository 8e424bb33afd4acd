//! Real worlds.

use std::fs;

use rayon::prelude::*;
use tempfile::tempdir;

use crate::disguise::Shuffler;
use crate::samples::outcome;
use crate::support::shared;

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn a_recompressed_and_shuffled_copy_of_each_world_is_the_same_and_has_its_digest() {
    let folders =
        ["corpus/worlds", "corpus/regions"].into_iter().flat_map(|folder| fs::read_dir(shared(folder)).unwrap());
    let worlds: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    let compare = |world: &std::path::PathBuf| {
        let copy = tempdir().unwrap();
        Shuffler(5023).world(world, copy.path());
        let outcome = outcome(world, copy.path());
        assert!(outcome.is_same(), "{}: {outcome}", world.display());
        outcome.summary().chunks.compared
    };
    assert!(worlds.len() > 30 && worlds.par_iter().map(compare).sum::<u64>() > 5000);
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn worlds_from_before_and_after_an_upgrade_differ_and_name_the_flag() {
    for pair in fs::read_dir(shared("corpus/upgrade-pairs")).unwrap() {
        let pair = pair.unwrap().path();
        let told = outcome(&pair.join("before"), &pair.join("after")).to_string();
        assert!(told.contains("add --upgrade") && !told.contains("cannot be read"), "{}: {told}", pair.display());
    }
}
