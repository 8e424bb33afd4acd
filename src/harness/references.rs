//! Which reference answers what.

use std::iter;
use std::path::Path;
use std::time::Duration;

use super::implementation::ask_all;
use super::recording::{self, Recordings};
use super::{Adapter, Answer, Evidence, Implementation, Own, Plan, Random, Request, Source, Sources, Suite};
use super::{Case, game_report, pairs};
use crate::{DataVersion, Result};

/// Opens what `--candidate` or `--reference` names.
///
/// That is a recording (`*.jsonl.gz`) or a folder of them, the game's `blocks.json` (gzipped or not) of `data_version`, a
/// folder of pairs from before and after an upgrade, or else a command to run as an adapter.
pub fn open(name: &str, data_version: Option<DataVersion>, timeout: Duration) -> Result<Box<dyn Implementation>> {
    let path = Path::new(name);
    let is_file = |endings: &[&str]| {
        endings.iter().any(|ending| name.to_lowercase().ends_with(ending))
            && (path.is_file() || !name.contains(char::is_whitespace))
    };
    if is_file(&[recording::EXTENSION]) || !recording::files_in(path).is_empty() {
        Ok(Box::new(Recordings::open(path)?))
    } else if path.is_dir() {
        pairs::open(path)
    } else if is_file(&[".json", ".json.gz"]) {
        game_report::open(path, data_version)
    } else {
        Ok(Box::new(Adapter::start(name, timeout)?))
    }
}

/// References in order of preference.
pub(super) struct References<'a>(pub Vec<&'a dyn Implementation>);

impl<'a> References<'a> {
    /// `given`, or by default the embedded recordings and then our own library.
    pub fn or_default(given: &[&'a dyn Implementation]) -> Self {
        Self(if given.is_empty() { vec![Recordings::embedded(), &Own] } else { given.to_vec() })
    }

    /// Whether any has `op`.
    pub fn have(&self, op: &str) -> bool {
        self.0.iter().any(|reference| reference.hello().has(op))
    }

    /// The index of the first that can answer `request`.
    pub fn route(&self, request: &Request) -> Option<usize> {
        self.0.iter().position(|reference| reference.hello().has(request.op()) && reference.can_answer(request))
    }

    /// Those that work their answers out, other than our own library.
    pub fn live(&self) -> impl Iterator<Item = &'a dyn Implementation> {
        self.0.iter().copied().filter(|reference| reference.is_live() && !Own::is(reference.hello()))
    }

    /// The answer to each request and what it rests on. Our own library stands in where none of them can answer.
    pub fn ask(&self, requests: &[&Request]) -> Vec<(Answer, Evidence)> {
        let routes: Vec<_> = requests.iter().map(|request| self.route(request).unwrap_or(self.0.len())).collect();
        let askers: Vec<_> = self.0.iter().copied().chain([&Own as &dyn Implementation]).collect();
        let ask_one = |(route, reference): (usize, &&dyn Implementation)| {
            let own_share = requests.iter().zip(&routes).filter(|(_, taken)| **taken == route);
            ask_all(*reference, &own_share.map(|(request, _)| *request).collect::<Vec<_>>()).into_iter()
        };
        let mut answers: Vec<_> = askers.iter().enumerate().map(ask_one).collect();
        let in_order = requests.iter().zip(routes).map(|(request, route)| {
            (answers[route].next().expect("one for each request"), askers[route].hello().evidence_for(request.op()))
        });
        in_order.collect()
    }

    /// Every source of `suite` in this run: from the first reference that brings its own cases, or else from the suite.
    pub fn sources(&self, suite: &'a dyn Suite, plan: &'a Plan) -> Result<Sources<'a>> {
        let mut brought = None;
        for reference in &self.0 {
            brought = reference.cases(suite.name(), plan);
            if brought.is_some() || reference.is_live() && suite.ops().iter().any(|op| reference.hello().has(op)) {
                break;
            }
        }
        let seeded = if brought.is_none() || plan.is_fresh() { seeded(suite, plan) } else { Box::new(iter::empty()) };
        Ok(Box::new(brought.unwrap_or_else(|| suite.fixed()).chain(seeded).chain(suite.unrecorded(plan)?)))
    }
}

/// How the name of every seeded case starts.
pub(super) const SEEDED: &str = "seed-";

/// The seeded cases of `suite`.
pub(super) fn seeded<'a>(suite: &'a dyn Suite, plan: &'a Plan) -> Sources<'a> {
    let seed = plan.seed.unwrap_or(0);
    let count = if suite.seeded_count() == 0 { 0 } else { plan.cases.unwrap_or(suite.seeded_count()) };
    Box::new((0..count).map(move |index| Source {
        key: format!("{SEEDED}{seed}/{index}"),
        make: Box::new(move |name| {
            let request = suite.seeded(&mut Random::new(suite.name(), seed, index), plan);
            Box::new(request.map(|request| Ok(Case::of(name, request))).into_iter())
        }),
    }))
}
