//! The `upgrade` suite. Its cases come from pairs of folders, given as the reference.

use std::collections::BTreeSet;
use std::iter;

use serde_json::Value;

use crate::diff::{self, Comparer, Content, Kind};
use crate::harness::ops::Operation;
use crate::harness::ops::upgrade::{Layout, Level, Record};
use crate::harness::{Difference, Request, Rule, Smaller, Suite};
use crate::nbt::Compound;
use crate::{Limits, Result};

/// A field of a request, which adapters ignore: a running game saved the chunk, so it is more than the fixer's output.
pub(in crate::harness) const TICKED: &str = "ticked";

const MISSING_FILE: Rule = Rule::required("missing-file", "Each file of the game's must be there, at the same path.");
const EXTRA_FILE: Rule = Rule::required("extra-file", "No file may be where the game has none.");
const KEYS: Rule = Rule::required("level-keys", "level.dat, and each file split from it, must have the game's keys.");
const BLOCKS: Rule = Rule::required("same-blocks", "Blocks and biomes must be the game's.");
const BLOCK_ENTITIES: Rule = Rule::required("same-block-entities", "Block entities must be the game's.");
const ITEMS: Rule = Rule::required("same-items", "Items must be the game's.");
const ENTITIES: Rule = Rule::required("same-entities", "Entities must be the game's.");
const FIELDS: Rule = Rule::required("same-fields", "Every other value must be the game's.");

pub(super) struct UpgradeSuite;

fn kind(request: &Request) -> Option<&str> {
    request.fields().get("kind")?.as_str()
}

fn content<'a>(request: &Request, bytes: &'a [u8]) -> Content<'a> {
    match kind(request) {
        Some("chunk" | "entity_chunk" | "poi_chunk") => Content::Chunk(bytes),
        Some("stats" | "advancements") => Content::Json(bytes),
        _ => Content::Nbt(bytes),
    }
}

fn paths(result: &Value) -> Result<BTreeSet<String>> {
    Ok(Layout::output(result)?.paths.into_iter().collect())
}

/// The keys under `Data` or `data`.
fn keys(nbt: &[u8]) -> Result<BTreeSet<String>> {
    let root = Compound::from_bytes(nbt, &Limits::DEFAULT)?;
    let data = root.compound("Data").or(root.compound("data"));
    Ok(data.into_iter().flatten().map(|(key, _)| key.to_string()).collect())
}

/// A breach of `rule` that shows what each side alone has.
fn apart(rule: Rule, expected: &BTreeSet<String>, found: &BTreeSet<String>) -> Option<Difference> {
    let only = |a: &BTreeSet<String>, b| match a.difference(b).map(String::as_str).collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => "no others".into(),
        some => some,
    };
    (expected != found).then(|| rule.broken("", only(expected, found), only(found, expected)))
}

impl Suite for UpgradeSuite {
    fn name(&self) -> &'static str {
        "upgrade"
    }

    fn about(&self) -> &'static str {
        "Data from before and after an upgrade"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Record::NAME, Level::NAME, Layout::NAME]
    }

    fn has_own_cases(&self) -> bool {
        false
    }

    fn judge(&self, request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
        if request.is::<Layout>() {
            let (expected, found) = (paths(expected)?, paths(found)?);
            return Ok(apart(if expected.is_subset(&found) { EXTRA_FILE } else { MISSING_FILE }, &expected, &found));
        }
        let (expected, found) = (Record::output(expected)?.bytes.0, Record::output(found)?.bytes.0);
        if request.is::<Level>()
            && let Some(difference) = apart(KEYS, &keys(&expected)?, &keys(&found)?)
        {
            return Ok(Some(difference));
        }
        let mut comparer = Comparer::new(&diff::Options::default());
        let differences = comparer.compare(content(request, &expected), content(request, &found))?;
        Ok(differences.details.into_iter().min_by_key(|difference| difference.kind).map(|first| {
            let rule = match first.kind {
                Kind::Block | Kind::Biome => BLOCKS,
                Kind::BlockEntity => BLOCK_ENTITIES,
                Kind::Item => ITEMS,
                Kind::Entity => ENTITIES,
                _ => FIELDS,
            };
            let place = first.pos.map(|pos| format!("{pos} ")).unwrap_or_default() + &first.what;
            let [a, b] = [first.a, first.b].map(|side| side.unwrap_or_else(|| "nothing".into()));
            rule.broken(place.trim_end(), a, b)
        }))
    }

    fn canonical(&self, request: &Request, result: &Value) -> Option<Value> {
        if request.is::<Layout>() {
            return Some(paths(result).ok()?.into_iter().collect());
        }
        let (bytes, mut comparer) = (Record::output(result).ok()?.bytes.0, Comparer::new(&diff::Options::default()));
        Some(blake3::hash(comparer.canonical(content(request, &bytes)).ok()?).to_hex().as_str().into())
    }

    /// A pair has no answer for any smaller request.
    fn shrink<'a>(&'a self, _: &'a Request, _: &'a Difference) -> Smaller<'a> {
        Box::new(iter::empty())
    }

    fn cause(&self, request: &Request) -> Option<String> {
        let file = || request.fields().get("path")?.as_str()?.rsplit('/').next();
        let what = kind(request).or_else(file)?.replace('_', if request.is::<Record>() { " " } else { "_" });
        Some(if request.fields().contains_key(TICKED) { format!("{what}, saved by a running game") } else { what })
    }

    fn show(&self, request: &Request) -> Option<String> {
        let what = self.cause(request).unwrap_or_else(|| "the files of a world".into());
        Some(format!("{what}, to data version {}", request.fields().get("to")?))
    }
}
