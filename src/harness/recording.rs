//! Recordings: requests with a reference's answers, so that a run needs no reference installed.
//!
//! A recording is gzipped JSON Lines: a header, then one entry a line.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::{fs, iter};

use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_128;

use super::references::SEEDED;
use super::{Answer, Case, Evidence, Hello, Implementation, Plan, Request, Source, Sources};
use crate::verdict::{FORMAT, check_format, sha256_hex};
use crate::{Context, Error, Result};

pub(super) const EXTENSION: &str = ".jsonl.gz";

/// The most that a recording may inflate to.
const LARGEST: u64 = 1 << 30;

const EMBEDDED: &[&[u8]] = &[
    include_bytes!("../../fixtures/recordings/nbt.jsonl.gz"),
    include_bytes!("../../fixtures/recordings/snbt.jsonl.gz"),
    include_bytes!("../../fixtures/recordings/palette.jsonl.gz"),
    include_bytes!("../../fixtures/recordings/region.jsonl.gz"),
    include_bytes!("../../fixtures/recordings/registry.jsonl.gz"),
    include_bytes!("../../fixtures/recordings/state-codec.jsonl.gz"),
    include_bytes!("../../fixtures/recordings/fluid.jsonl.gz"),
    include_bytes!("../../fixtures/recordings/ticks.jsonl.gz"),
    include_bytes!("../../fixtures/recordings/chunk.jsonl.gz"),
];

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    suite: String,
    /// Those that answered, each with the operations that it answered.
    references: Vec<Hello>,
    /// Of the lines after this one.
    sha256: String,
}

/// A case; or, with no name, the reading back of what a case wrote.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen_in: Option<String>,
    /// Given only where the case brought its own answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    pub request: Box<RawValue>,
    pub answer: Box<RawValue>,
}

impl Entry {
    pub fn parse(&self) -> Result<(Request, Answer)> {
        Ok((serde_json::from_str(self.request.get())?, serde_json::from_str(self.answer.get())?))
    }
}

/// The bytes of the recording of `suite`. They depend on nothing but the arguments.
pub(super) fn encode(suite: &str, references: Vec<Hello>, entries: &[Entry]) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    for entry in entries {
        serde_json::to_writer(&mut body, entry)?;
        body.push(b'\n');
    }
    let header = Header { format: FORMAT, suite: suite.into(), references, sha256: sha256_hex(&body) };
    let mut file = GzEncoder::new(Vec::new(), Compression::best());
    file.write_all(&[serde_json::to_vec(&header)?, vec![b'\n'], body].concat())?;
    Ok(file.finish()?)
}

/// The recordings directly in `folder`, sorted.
pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files.filter(|file| file.to_string_lossy().ends_with(EXTENSION)).collect();
    files.sort();
    files
}

/// One suite's recording. Only its header is inflated until more is needed.
pub(super) struct Recording {
    header: Header,
    compressed: Cow<'static, [u8]>,
    entries: OnceLock<Result<Vec<Entry>>>,
    /// From the hash of a request's JSON to its entry.
    index: OnceLock<HashMap<u128, usize>>,
}

impl Recording {
    fn new(compressed: Cow<'static, [u8]>) -> Result<Self> {
        let mut line = Vec::new();
        BufReader::new(GzDecoder::new(&*compressed).take(1 << 20))
            .read_until(b'\n', &mut line)
            .at("not a recording")?;
        let header = serde_json::from_slice(&line).at("not a recording")?;
        check_format(&header, "a recording")?;
        let header = serde_json::from_value(header).at("not a recording")?;
        Ok(Self { header, compressed, entries: OnceLock::new(), index: OnceLock::new() })
    }

    pub fn read(file: &Path) -> Result<Self> {
        let recording = Self::new(crate::compression::read_plain(file)?.into()).in_file(file)?;
        recording.entries().in_file(file)?;
        Ok(recording)
    }

    pub fn entries(&self) -> Result<&[Entry]> {
        let inflate = || {
            let mut text = String::new();
            GzDecoder::new(&*self.compressed).take(LARGEST).read_to_string(&mut text)?;
            let body = text.split_once('\n').unwrap_or_default().1;
            if sha256_hex(body.as_bytes()) != self.header.sha256 {
                return Err(Error::malformed("the recording is damaged, or past 1 GiB: its sha256 does not match"));
            }
            body.lines().zip(2..).map(|(line, n)| serde_json::from_str(line).at(format_args!("line {n}"))).collect()
        };
        self.entries.get_or_init(inflate).as_deref().map_err(Error::clone)
    }

    /// The reference that answered `op`.
    fn reference(&self, op: &str) -> Option<&Hello> {
        self.header.references.iter().find(|reference| reference.has(op))
    }

    fn find(&self, request: &Request) -> Option<&Entry> {
        self.reference(request.op())?;
        let entries = self.entries().ok()?;
        let index = self.index.get_or_init(|| {
            entries.iter().enumerate().map(|(at, entry)| (xxh3_128(entry.request.get().as_bytes()), at)).collect()
        });
        index.get(&xxh3_128(&serde_json::to_vec(request).ok()?)).map(|&at| &entries[at])
    }

    fn case(&self, name: &str, entry: &Entry) -> Result<Case> {
        let (request, answer) = entry.parse().with_place(|| format!("the recording of {name}"))?;
        let claimed = || Some(self.reference(request.op())?.evidence_for(request.op()));
        let evidence = entry.evidence.or_else(claimed).unwrap_or(Evidence::Own);
        Ok(Case { name: name.into(), request, seen_in: entry.seen_in.clone(), expected: Some((answer, evidence)) })
    }
}

/// Recordings of some suites, as an implementation.
pub struct Recordings {
    hello: Hello,
    recordings: Vec<Recording>,
}

impl Recordings {
    /// Those built into this library, which the default run uses.
    pub fn embedded() -> &'static Self {
        static ALL: LazyLock<Recordings> = LazyLock::new(|| {
            let open = |bytes: &&'static [u8]| Recording::new((*bytes).into()).expect("it was made by `record`");
            Recordings::new(EMBEDDED.iter().map(open).collect())
        });
        &ALL
    }

    /// Reads one recording, or each in a folder.
    pub fn open(path: &Path) -> Result<Self> {
        let files = if path.is_dir() { files_in(path) } else { vec![path.to_owned()] };
        Ok(Self::new(files.iter().map(|file| Recording::read(file)).collect::<Result<_>>()?))
    }

    fn new(recordings: Vec<Recording>) -> Self {
        let references = || recordings.iter().flat_map(|recording| &recording.header.references);
        let names: BTreeSet<_> = references().map(Hello::to_string).collect();
        let mut hashes: Vec<_> = recordings.iter().map(|recording| recording.header.sha256.as_str()).collect();
        hashes.sort_unstable();
        let mut hello = Hello::new(
            &format!("recordings of {}", Vec::from_iter(names).join(", ")),
            &format!("#{}", &sha256_hex(hashes.concat().as_bytes())[..12]),
            references().flat_map(|reference| &reference.ops),
        );
        for op in &hello.ops {
            let claims = references().filter(|reference| reference.has(op)).map(|reference| reference.evidence_for(op));
            hello.evidence.extend(claims.min().map(|weakest| (op.clone(), weakest)));
        }
        Self { hello, recordings }
    }

    fn find(&self, request: &Request) -> Option<&Entry> {
        self.recordings.iter().find_map(|recording| recording.find(request))
    }
}

impl Implementation for Recordings {
    fn hello(&self) -> &Hello {
        &self.hello
    }

    fn answer(&self, request: &Request) -> Answer {
        match self.find(request).map(|entry| serde_json::from_str(entry.answer.get())) {
            Some(Ok(answer)) => answer,
            Some(Err(error)) => Answer::Crashed(format!("has a damaged answer: {error}")),
            None => Answer::Unsupported("this request was not recorded".into()),
        }
    }

    fn is_live(&self) -> bool {
        false
    }

    fn can_answer(&self, request: &Request) -> bool {
        self.find(request).is_some()
    }

    fn cases<'a>(&'a self, suite: &str, plan: &'a Plan) -> Option<Sources<'a>> {
        let recording = self.recordings.iter().find(|recording| recording.header.suite == suite)?;
        let entries = match recording.entries() {
            Ok(entries) => entries,
            Err(error) => return Some(Box::new(iter::once(Source::many(suite, || Ok([Err(error)]))))),
        };
        let named = entries.iter().filter_map(|entry| Some((entry.name.as_deref()?, entry)));
        let wanted: Vec<_> = named.filter(|(name, _)| !(plan.is_fresh() && name.starts_with(SEEDED))).collect();
        Some(Box::new(wanted.into_iter().map(|(name, entry)| Source::many(name, || Ok([recording.case(name, entry)])))))
    }
}
