//! Runs the cases in `cases/`, whose README gives the format.

use chunkproof::nbt::Value;
use chunkproof::upgrade::{Kind, Origin, Upgrader};
use chunkproof::{DataVersion, Result};

use crate::{support, worlds};

pub struct Case {
    /// The file and line.
    pub place: String,
    pub row: String,
    pub kind: Kind,
    is_world: bool,
    options: Vec<(String, String)>,
    pub input: Value,
    /// The result, or words from the error.
    pub expected: Result<Value, String>,
}

impl Case {
    fn parse(place: String, text: &str) -> Self {
        let (head, body) = text.split_once('\n').unwrap();
        let words: Vec<_> = head.split_whitespace().collect();
        let (input, expected) = body.split_once("\n=>").unwrap_or_else(|| panic!("{place}: no line starts with =>"));
        let value = |text: &str| text.parse::<Value>().unwrap_or_else(|error| panic!("{place}: {error}"));
        let option = |word: &&str| word.split_once('=').map(|(key, value)| (key.into(), value.into())).unwrap();
        Self {
            row: words[1].into(),
            kind: if words[2] == "world" { Kind::Level } else { words[2].parse().unwrap() },
            is_world: words[2] == "world",
            options: words[3..].iter().map(option).collect(),
            input: value(input),
            expected: match expected.trim() {
                "unchanged" => Ok(value(input)),
                text => text.strip_prefix("error ").map_or_else(|| Ok(value(text)), |words| Err(words.into())),
            },
            place,
        }
    }

    fn option(&self, key: &str) -> Option<&str> {
        self.options.iter().find(|option| option.0 == key).map(|option| option.1.as_str())
    }

    fn version(&self, key: &str, offset: i32) -> DataVersion {
        let own: i32 = self.row.split('-').next().unwrap().parse().unwrap();
        DataVersion(self.option(key).map_or(own + offset, |version| version.parse().unwrap()))
    }

    pub fn from(&self) -> DataVersion {
        self.version("from", -1)
    }

    fn run(&self) -> Result<Value> {
        if self.is_world {
            return worlds::upgrade(&self.input, self.version("to", 0));
        }
        let upgrader =
            Upgrader::to(self.version("to", 0))?.drop_unknown_ids(self.option("unknown-ids") == Some("drop"));
        let origin = Origin { dimension: self.option("dimension"), generator: self.option("generator") };
        Ok(upgrader.upgrade_value(self.kind, self.input.clone(), self.from(), origin)?.data)
    }

    fn failure(&self) -> Option<String> {
        let got = match (self.run(), &self.expected) {
            (Ok(got), Ok(expected)) if got == *expected => return None,
            (Err(error), Err(words)) if error.to_string().contains(words) => return None,
            (Ok(got), _) => got.to_string(),
            (Err(error), _) => format!("error {error}"),
        };
        let expected = self.expected.as_ref().map_or_else(|words| format!("error {words}"), Value::to_string);
        Some(format!("{} {}\n  expected {expected}\n  got      {got}", self.place, self.row))
    }
}

/// Those of single records.
pub fn all() -> Vec<Case> {
    with_worlds().into_iter().filter(|case| !case.is_world).collect()
}

pub fn with_worlds() -> Vec<Case> {
    let mut texts: Vec<(String, String)> = Vec::new();
    for file in support::files(&support::repo("tests/upgrade/cases")) {
        if file.extension().is_none_or(|extension| extension != "cases") {
            continue;
        }
        for (index, line) in std::fs::read_to_string(&file).unwrap().lines().map(str::trim).enumerate() {
            if line.starts_with("case ") {
                texts.push((format!("{}:{}", file.file_name().unwrap().display(), index + 1), String::new()));
            }
            if !line.starts_with('#') && !line.is_empty() {
                texts.last_mut().unwrap().1.extend([line, "\n"]);
            }
        }
    }
    texts.into_iter().map(|(place, text)| Case::parse(place, &text)).collect()
}

#[test]
fn every_case_gives_its_expected_result() {
    let chosen = std::env::var("CASE").unwrap_or_default();
    let cases: Vec<_> = with_worlds().into_iter().filter(|case| case.row.starts_with(&chosen)).collect();
    assert!(!cases.is_empty(), "no cases");
    let failures: Vec<_> = cases.iter().filter_map(Case::failure).collect();
    assert!(failures.is_empty(), "{} of {} cases failed:\n{}", failures.len(), cases.len(), failures.join("\n"));
}
