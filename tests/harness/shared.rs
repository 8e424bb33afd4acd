//! Shrinking real files.

use chunkproof::harness::ops::nbt::Roundtrip;
use chunkproof::harness::{Options, Plan, run};

use crate::stranger::{Bug, stranger};
use crate::support::shared;

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn a_fault_on_real_chunks_shrinks_to_at_most_32_bytes() {
    // The second holds a chunk of 24 MB.
    for world in ["corpus/regions/1.21.9-lz4-pumpkin", "corpus/regions/1.15-mcc-mcworldlib"] {
        for bug in [Bug::DropsEmptyLists, Bug::LongsThroughDoubles] {
            let plan = Plan { worlds: vec![shared(world)], ..Plan::default() };
            let run =
                run(&stranger(bug), &Options { suites: vec!["corpus".into()], plan, ..Options::default() }).unwrap();
            let failure =
                run.failures.iter().find(|failure| failure.group.fails).unwrap_or_else(|| panic!("{bug:?} in {world}"));
            assert!(failure.original_size > 1000 && failure.request.parse::<Roundtrip>().unwrap().bytes.0.len() <= 32);
            assert!(
                run.report.failures.iter().filter(|group| group.fails).count() == 1,
                "{}",
                run.to_text(None, false)
            );
        }
    }
}
