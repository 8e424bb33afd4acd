//! Making recordings, and checking that they are what the references answer today.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::value::to_raw_value;

use super::hashing::digest;
use super::recording::{self, Entry, Recording};
use super::references::{References, seeded};
use super::{Answer, Case, Hello, Implementation, Plan, Request, Source, Suite, suites, workers};
use crate::{Context, Error, Result, durable};

/// Requests sent to a reference at a time.
const BATCH: usize = 64;

/// Records the answers of some references. The first that has an operation answers it.
pub struct Recorder<'a> {
    /// The references, in order of preference.
    pub references: &'a [&'a dyn Implementation],
    /// The suites to record; by default each that the references have an operation of.
    pub suites: &'a [String],
    /// The seed and the number of seeded cases.
    pub plan: &'a Plan,
    /// The folder of recordings, one file a suite.
    pub folder: &'a Path,
}

/// What became of one suite's recording.
#[derive(Clone, Debug, Serialize)]
pub struct Recorded {
    /// The suite.
    pub suite: &'static str,
    /// Its recording.
    pub file: PathBuf,
    /// The cases recorded or checked.
    pub cases: usize,
    /// The cases left out, because no reference has their operation.
    pub left_out: usize,
    /// After a check, each case that is answered otherwise today or is not in the recording, and why.
    pub stale: Vec<String>,
}

impl Recorder<'_> {
    /// Writes each suite's recording, replacing the last.
    pub fn record(&self) -> Result<Vec<Recorded>> {
        fs::create_dir_all(self.folder).in_file(self.folder)?;
        self.each_suite(Self::record_suite)
    }

    /// Puts each recorded request to the references again, and writes nothing.
    pub fn check(&self) -> Result<Vec<Recorded>> {
        self.each_suite(Self::check_suite)
    }

    fn each_suite(&self, work: fn(&Self, &dyn Suite, &mut Recorded) -> Result<()>) -> Result<Vec<Recorded>> {
        let mut done = Vec::new();
        for suite in suites::select(self.suites)? {
            let has_cases = suite.seeded_count() > 0 || suite.fixed().next().is_some();
            if has_cases && suite.ops().iter().any(|op| self.references().have(op)) {
                let file = self.folder.join(format!("{}{}", suite.name(), recording::EXTENSION));
                let mut recorded = Recorded { suite: suite.name(), file, cases: 0, left_out: 0, stale: Vec::new() };
                workers::on_deep_stack(|| work(self, suite, &mut recorded))?.at(suite.name())?;
                done.push(recorded);
            } else if !self.suites.is_empty() {
                return Err(Error::invalid("the references answer no case that can be recorded").at(suite.name()));
            }
        }
        if done.is_empty() {
            Err(Error::invalid("the references have no operation that a suite records"))
        } else {
            Ok(done)
        }
    }

    fn references(&self) -> References<'_> {
        References(self.references.to_vec())
    }

    /// The answers to `requests`, each of which must be a result or a rejection.
    fn ask(&self, requests: &[(&str, &Request)]) -> Result<Vec<Answer>> {
        let answers = self.references().ask(&requests.iter().map(|(_, request)| *request).collect::<Vec<_>>());
        let checked = answers.into_iter().zip(requests).map(|((answer, _), (name, _))| match answer {
            Answer::Ok(_) | Answer::Rejected(_) => Ok(answer),
            Answer::Unsupported(why) => {
                Err(Error::invalid(format!("the reference does not support it: {why}")).at(name))
            }
            Answer::Crashed(how) | Answer::TimedOut(how) => {
                Err(Error::invalid(format!("the reference {how}")).at(name))
            }
        });
        checked.collect()
    }

    fn record_suite(&self, suite: &dyn Suite, recorded: &mut Recorded) -> Result<()> {
        let references = self.references();
        let all = suite.fixed().chain(seeded(suite, self.plan)).flat_map(Source::cases).collect::<Result<Vec<_>>>()?;
        let mut names = BTreeSet::new();
        if let Some(case) = all.iter().find(|case| !names.insert(&case.name)) {
            return Err(Error::invalid(format!("two cases are named {:?}", case.name)));
        }
        let answerable = |case: &&Case| case.expected.is_some() || references.route(&case.request).is_some();
        let cases: Vec<_> = all.iter().filter(answerable).collect();
        (recorded.cases, recorded.left_out) = (cases.len(), all.len() - cases.len());

        let mut entries = Vec::new();
        let mut answered: BTreeMap<usize, BTreeSet<String>> = BTreeMap::new();
        let mut add = |case: Option<&Case>, request: &Request, answer: &Answer| -> Result<()> {
            let evidence = case.and_then(|case| Some(case.expected.as_ref()?.1));
            if let Some(route) = references.route(request).filter(|_| evidence.is_none()) {
                answered.entry(route).or_default().insert(request.op().into());
            }
            let (name, seen_in) = (case.map(|case| case.name.clone()), case.and_then(|case| case.seen_in.clone()));
            entries.push(Entry {
                name,
                seen_in,
                evidence,
                request: to_raw_value(request)?,
                answer: to_raw_value(answer)?,
            });
            Ok(())
        };
        for batch in cases.chunks(BATCH) {
            let open = batch.iter().filter(|case| case.expected.is_none());
            let mut answers = self.ask(&open.map(|case| (&*case.name, &case.request)).collect::<Vec<_>>())?.into_iter();
            for case in batch {
                let answer = case.expected.clone().map(|(answer, _)| answer).or_else(|| answers.next());
                let answer = answer.expect("one for each case that has none");
                add(Some(case), &case.request, &answer)?;
                let read = read_back(suite, &case.request, &answer).at(&case.name)?;
                if let Some(read) = read.filter(|read| references.route(read).is_some()) {
                    add(None, &read, &self.ask(&[(&case.name, &read)])?[0])?;
                }
            }
        }
        let hellos = answered.into_iter().map(|(route, ops)| {
            let hello = self.references[route].hello();
            let evidence = ops.iter().map(|op| (op.clone(), hello.evidence_for(op))).collect();
            Hello { ops, evidence, ..hello.clone() }
        });
        durable::replace(&recorded.file, &recording::encode(suite.name(), hellos.collect(), &entries)?)
    }

    fn check_suite(&self, suite: &dyn Suite, recorded: &mut Recorded) -> Result<()> {
        let references = self.references();
        let recording = Recording::read(&recorded.file)?;
        let (mut all, mut name) = (Vec::new(), "");
        for entry in recording.entries()? {
            name = entry.name.as_deref().unwrap_or(name);
            let (request, answer) = entry.parse().at(name)?;
            let is_case = usize::from(entry.name.is_some());
            if entry.evidence.is_none() && references.route(&request).is_some() {
                recorded.cases += is_case;
                all.push((name, request, answer));
            } else if entry.evidence.is_none() {
                recorded.left_out += is_case;
            }
        }
        for batch in all.chunks(BATCH) {
            let today = self.ask(&batch.iter().map(|(name, request, _)| (*name, request)).collect::<Vec<_>>())?;
            for ((name, request, then), now) in batch.iter().zip(&today) {
                if then != now
                    && self.meaning(suite, name, request, then)? != self.meaning(suite, name, request, now)?
                {
                    recorded.stale.push(format!("{name}: is answered otherwise today"));
                }
            }
        }
        let names: BTreeSet<_> = recording.entries()?.iter().filter_map(|entry| entry.name.as_deref()).collect();
        for case in suite.fixed().flat_map(Source::cases) {
            let Case { name, request, .. } = case?;
            if !names.contains(&*name) && references.route(&request).is_some() {
                recorded.stale.push(format!("{name}: is not in the recording"));
            }
        }
        Ok(())
    }

    /// A hash of what an answer means, so that another deflater or key order is no change.
    fn meaning(&self, suite: &dyn Suite, name: &str, request: &Request, answer: &Answer) -> Result<blake3::Hash> {
        Ok(match read_back(suite, request, answer).at(name)? {
            Some(read) => digest(suite, &read, &self.ask(&[(name, &read)])?[0]),
            None => digest(suite, request, answer),
        })
    }
}

fn read_back(suite: &dyn Suite, request: &Request, answer: &Answer) -> Result<Option<Request>> {
    answer.ok().map_or(Ok(None), |written| suite.read_back(request, written))
}
