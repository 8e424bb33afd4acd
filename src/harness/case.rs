//! Cases, and the lazy sources that make them.

use std::collections::BTreeSet;
use std::iter;
use std::path::PathBuf;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::ops::Operation;
use super::{Answer, Evidence, Request};
use crate::{DataVersion, Result};

/// One request to put to both sides.
#[derive(Clone, Debug)]
pub struct Case {
    /// Unique in its suite, and the same on every machine: it holds no absolute path.
    pub name: String,
    /// What is asked.
    pub request: Request,
    /// Where this kind of fault was seen, such as `fastnbt 114`.
    pub seen_in: Option<String>,
    /// The right answer and what it rests on, if the case brings its own. No reference is then asked.
    pub expected: Option<(Answer, Evidence)>,
}

impl Case {
    /// A case that asks for `operation`.
    pub fn new<O: Operation>(name: impl Into<String>, operation: &O) -> Self {
        Self::of(name, Request::new(operation))
    }

    /// A case that asks `request`.
    pub fn of(name: impl Into<String>, request: Request) -> Self {
        Self { name: name.into(), request, seen_in: None, expected: None }
    }

    /// Credits the public report that the case comes from.
    #[must_use]
    pub fn seen_in(self, report: &str) -> Self {
        Self { seen_in: Some(report.into()), ..self }
    }

    /// Gives the right answer, which must not come from the code that it checks unless `evidence` says so.
    #[must_use]
    pub fn expecting(self, answer: Answer, evidence: Evidence) -> Self {
        Self { expected: Some((answer, evidence)), ..self }
    }
}

/// The cases that one [`Source`] makes. An error ends the run, as a job that could not be done.
pub type Cases<'a> = Box<dyn Iterator<Item = Result<Case>> + 'a>;

/// A suite's sources. Listing them should be cheap, since one thread at a time does it.
pub type Sources<'a> = Box<dyn Iterator<Item = Source<'a>> + Send + 'a>;

/// The unit of work for threads and shards: one case, or all the cases of one file. It is made only if it is run.
pub struct Source<'a> {
    pub(super) key: String,
    pub(super) make: Box<dyn FnOnce(&str) -> Cases<'a> + Send + 'a>,
}

impl<'a> Source<'a> {
    /// The one case called `name`.
    pub fn lazy(name: impl Into<String>, make: impl FnOnce() -> Request + Send + 'a) -> Self {
        Self { key: name.into(), make: Box::new(|name| Box::new(iter::once(Ok(Case::of(name, make()))))) }
    }

    /// Several cases that belong to the shard of `key`, such as a file's path within its world.
    pub fn many<I>(key: impl Into<String>, make: impl FnOnce() -> Result<I> + Send + 'a) -> Self
    where
        I: IntoIterator<Item = Result<Case>, IntoIter: 'a>,
    {
        let make = |_: &str| -> Cases<'a> {
            match make() {
                Ok(cases) => Box::new(cases.into_iter()),
                Err(error) => Box::new(iter::once(Err(error))),
            }
        };
        Self { key: key.into(), make: Box::new(make) }
    }

    /// Makes its cases.
    pub fn cases(self) -> Cases<'a> {
        (self.make)(&self.key)
    }
}

impl From<Case> for Source<'_> {
    fn from(case: Case) -> Self {
        Self::many(case.name.clone(), || Ok([Ok(case)]))
    }
}

/// What the user asked of a run, as far as it decides the cases.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Each `--world`.
    pub worlds: Vec<PathBuf>,
    /// `--data-version`: the forms that the candidate is held to. Without it, every form.
    pub data_version: Option<DataVersion>,
    /// `--seed`. With it or `cases`, seeded cases are made afresh and not taken from a recording.
    pub seed: Option<u64>,
    /// `--cases`: how many seeded cases each suite makes.
    pub cases: Option<u64>,
    /// The operations that a live reference, other than our own library, has. The runner fills it in.
    pub live: BTreeSet<String>,
}

impl Plan {
    /// Whether seeded cases are made afresh.
    pub fn is_fresh(&self) -> bool {
        self.seed.is_some() || self.cases.is_some()
    }
}

/// The randomness of one seeded case: a function of the suite, `--seed` and the case's number alone.
pub struct Random {
    runner: TestRunner,
    index: u64,
}

impl Random {
    /// That of case `index` of `suite`.
    pub fn new(suite: &str, seed: u64, index: u64) -> Self {
        let key = blake3::hash(format!("{suite}/{seed}/{index}").as_bytes());
        let rng = TestRng::from_seed(RngAlgorithm::XorShift, &key.as_bytes()[..16]);
        Self { runner: TestRunner::new_with_rng(Config::default(), rng), index }
    }

    /// The number of the case, from 0, for taking kinds of case in turn.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// A value from a proptest strategy: a range, `any::<T>()`, `vec(..)`, `select(..)`.
    pub fn draw<S: Strategy>(&mut self, strategy: S) -> S::Value {
        strategy.new_tree(&mut self.runner).expect("a strategy for cases filters nothing out").current()
    }

    /// One of `items`.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.draw(0..items.len() as u32) as usize]
    }

    /// True about once in `n` times.
    pub fn one_in(&mut self, n: u32) -> bool {
        self.draw(0..n) == 0
    }
}
