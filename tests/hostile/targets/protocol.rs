//! Both ends of the protocol. Our adapter answers any request with one line, and a suite judges any answer.
//!
//! An input is a request line. Its `found` field stands for what a candidate answered.

use chunkproof::harness::{Implementation, Own, Request, SUITES, serve};
use serde_json::Value;

use super::{Shape, Target, seeds};

pub const TARGET: Target = Target { name: "protocol", check, seeds: |_| seeds(), shape: Shape::Json };

fn seeds() -> Vec<Vec<u8>> {
    let requests = SUITES.iter().flat_map(|&suite| seeds::requests(suite, 60));
    let lines = requests.map(|request| request.with("id", 1).with("found", Own.answer(&request).ok()));
    let lines = lines.filter(|line| line.size() < 24 << 10).map(|line| serde_json::to_vec(&line).unwrap());
    lines.chain([br#"{"id":0,"op":"hello","protocol":1}"#.to_vec()]).collect()
}

fn check(input: &[u8]) -> bool {
    let mut output = Vec::new();
    if let Err(error) = serve(&Own, input, &mut output) {
        assert!(error.to_string().contains("of the input: not a request"), "{error}");
        return false;
    }
    let Ok(request) = serde_json::from_slice::<Request>(input) else { return false };
    let answer: serde_json::Map<_, _> = serde_json::from_slice(output.strip_suffix(b"\n").unwrap()).unwrap();
    assert_eq!((answer.len(), &answer["id"]), (2, request.fields().get("id").unwrap_or(&Value::Null)));
    let Some(expected) = answer.get("ok") else { return false };

    let found = request.fields().get("found").unwrap_or(expected);
    for suite in SUITES.iter().filter(|suite| suite.ops().contains(&request.op())) {
        for (expected, found) in [(expected, found), (found, expected)] {
            if let Ok(Some(difference)) = suite.judge(&request, expected, found) {
                suite.shrink(&request, &difference).take(4).for_each(drop);
            }
            drop((suite.read_back(&request, found), suite.canonical(&request, found), suite.values(&request, found)));
        }
        drop((suite.show(&request), suite.cause(&request), suite.refusal(&request, true), suite.evidence(&request)));
    }
    true
}
