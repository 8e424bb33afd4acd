//! Proof that the harness bites: our library with one fault planted, which the default run must catch.

mod chunk;
mod corpus;
mod fluid;
mod nbt;
mod palette;
mod region;
mod registry;
mod snbt;
mod state_codec;
mod store;
mod ticks;
mod upgrade;

use chunkproof::harness::ops::Operation;
use chunkproof::harness::{Answer, Hello, Implementation, Options, Outcome, Request, Run, run};

/// An implementation of one operation, with a fault in it.
pub struct Fault {
    hello: Hello,
    answer: Box<dyn Fn(&Request) -> Answer + Sync>,
    is_quirk: bool,
}

impl Fault {
    /// `answer` usually bends the request, calls `Operation::answer`, and bends the result.
    pub fn new<O: Operation + 'static>(
        name: &str,
        answer: impl Fn(O) -> chunkproof::Result<O::Output> + Sync + 'static,
    ) -> Self {
        let answer = Box::new(move |request: &Request| Answer::of(answer(request.parse().unwrap())));
        Self { hello: Hello::new(name, "planted", [O::NAME]), answer, is_quirk: false }
    }

    /// Marks a fault that only `--tier all` has to catch.
    pub fn quirk(self) -> Self {
        Self { is_quirk: true, ..self }
    }

    /// The default run of `suite`, as far as its first failure.
    pub fn first_failure(&self, suite: &str, shrink_steps: u32) -> Run {
        let (suites, all_tiers) = (vec![suite.into()], self.is_quirk);
        run(self, &Options { suites, all_tiers, shrink_steps, fail_fast: true, jobs: Some(1), ..Options::default() })
            .unwrap()
    }
}

impl Implementation for Fault {
    fn hello(&self) -> &Hello {
        &self.hello
    }

    fn answer(&self, request: &Request) -> Answer {
        (self.answer)(request)
    }
}

/// Checks that the default run of `suite` fails each fault for a difference, and not for a panic in the planting.
#[track_caller]
pub fn assert_caught(suite: &str, faults: impl IntoIterator<Item = Fault>) {
    for fault in faults {
        let run = fault.first_failure(suite, 20);
        let caught = run.report.failures.iter().any(|group| group.fails && group.outcome == Outcome::Differed);
        assert!(caught, "`{}` was not caught:\n{}", fault.hello.name, run.to_text(None, false));
    }
}
