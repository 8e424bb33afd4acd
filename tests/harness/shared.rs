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
        let plan = Plan { worlds: vec![shared(world)], ..Plan::default() };
        let options = Options { suites: vec!["corpus".into()], plan, ..Options::default() };
        let run = run(&stranger(Bug::DropsEmptyLists), &options).unwrap();
        let failing: Vec<_> = run.failures.iter().filter(|failure| failure.group.fails).collect();
        let [failure] = failing[..] else { panic!("{}", run.to_text(None, false)) };
        assert_eq!(failure.group.count, run.report.suites[0].cases);
        assert!(failure.original_size > 1000 && failure.request.parse::<Roundtrip>().unwrap().bytes.0.len() <= 32);
    }
}
