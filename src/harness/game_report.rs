//! The game's `blocks.json`, as a reference.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::Deserialize;

use super::ops::Operation;
use super::ops::registry::{Ids, Resolved, Spelled, States};
use super::{Answer, Evidence, Hello, Implementation, Plan, Request, Sources, suites};
use crate::block::{BlockState, Registry};
use crate::verdict::sha256_hex;
use crate::{Context, DataVersion, Limits, Result, compression, text};

/// Answers come from the file's rows alone, so that [`Registry`] is not checked against itself.
struct GameReport {
    hello: Hello,
    /// Validates the file, and says which states there are to ask about.
    registry: Registry,
    states: HashMap<i32, BlockState>,
    ids: HashMap<BlockState, i32>,
    defaults: HashMap<String, BlockState>,
}

#[derive(Deserialize)]
struct BlockRows {
    states: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    id: i32,
    #[serde(default)]
    default: bool,
    #[serde(default)]
    properties: BTreeMap<String, String>,
}

/// Opens the report of `version`, by default 26.3.
pub(super) fn open(file: &Path, version: Option<DataVersion>) -> Result<Box<dyn Implementation>> {
    let (_, bytes) = compression::read_file(file, &Limits::DEFAULT)?;
    let version = version.unwrap_or(DataVersion::CURRENT);
    let registry = Registry::from_report(&bytes, version).in_file(file)?;
    let blocks: BTreeMap<String, BlockRows> =
        serde_json::from_str(&text::decode(&bytes).unwrap_or_default()).in_file(file)?;

    let (mut states, mut ids, mut defaults) = (HashMap::new(), HashMap::new(), HashMap::new());
    let mut listing = String::new();
    for (name, block) in blocks {
        for row in block.states {
            let state = BlockState::new(&name, row.properties);
            listing += &format!("{} {state} {}\n", row.id, row.default);
            defaults.extend(row.default.then(|| (name.clone(), state.clone())));
            ids.insert(state.clone(), row.id);
            states.insert(row.id, state);
        }
    }
    let version = format!("{version} #{}", &sha256_hex(listing.as_bytes())[..12]);
    let hello = Hello::new("blocks.json", &version, [States::NAME, Ids::NAME]).resting_on(Evidence::Game);
    Ok(Box::new(GameReport { hello, registry, states, ids, defaults }))
}

impl GameReport {
    fn id(&self, text: &str) -> Option<i32> {
        let given: BlockState = text.parse().ok()?;
        let default = self.defaults.get(given.name())?;
        self.ids.get(&BlockState::new(given.name(), default.properties().chain(given.properties()))).copied()
    }
}

impl Implementation for GameReport {
    fn hello(&self) -> &Hello {
        &self.hello
    }

    fn answer(&self, request: &Request) -> Answer {
        if request.is::<States>() {
            let state = |id: i32| self.states.get(&id).map(BlockState::to_string);
            let spell = |States { ids }| Spelled { states: ids.into_iter().map(state).collect() };
            return Answer::of(request.parse().map(spell));
        }
        let resolve = |Ids { states }| Resolved { ids: states.iter().map(|text| self.id(text)).collect() };
        Answer::of(request.parse().map(resolve))
    }

    fn cases<'a>(&'a self, suite: &str, _: &'a Plan) -> Option<Sources<'a>> {
        (suite == "registry").then(|| suites::registry::sweeps(&self.registry))
    }
}
