//! Seeds, taken from the cases of the harness's suites.

use chunkproof::harness::{Plan, Random, Request, Source, Suite, suite, wire::Bytes};

const LARGEST: usize = 24 << 10;

/// Some of a suite's named and seeded requests, leaving out large ones.
pub fn requests(suite: &dyn Suite, each: usize) -> Vec<Request> {
    let fixed = suite.fixed().flat_map(Source::cases).take(each).map(|case| case.unwrap().request);
    let seeded = (0..suite.seeded_count().min(each as u64))
        .filter_map(|index| suite.seeded(&mut Random::new(suite.name(), 1, index), &Plan::default()));
    fixed.chain(seeded).filter(|request| request.size() <= LARGEST).collect()
}

/// The requests of the suite with this name.
pub fn of(name: &str) -> Vec<Request> {
    requests(suite(name).unwrap(), 400)
}

/// The `bytes` of a request, if it has any.
pub fn bytes(request: &Request) -> Option<Vec<u8>> {
    serde_json::from_value::<Bytes>(request.fields().get("bytes")?.clone()).ok().map(|bytes| bytes.0)
}
