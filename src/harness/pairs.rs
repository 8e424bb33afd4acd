//! Folders from before and after an upgrade by the game, as a reference.
//!
//! Each record that is on both sides, and that the game gave another data version, is a case.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::ops::Operation;
use super::ops::upgrade::{Layout, Level, Paths, Record};
use super::suites::upgrade::TICKED;
use super::wire::Bytes;
use super::{Answer, Case, Evidence, Hello, Implementation, Plan, Request, Source, Sources};
use crate::anvil::Anvil;
use crate::migrate::{Options, View, holds};
use crate::nbt::Compound;
use crate::storage::{FileEntry, Form, RegionEntry, Storage};
use crate::upgrade::{Kind, Origin};
use crate::{ChunkPos, Codec, Context, Error, Limits, Result, text};

/// The files that 26.1 splits from `level.dat`, but for the player's and the borders, which the game also makes anew.
const SPLIT: [&str; 8] = [
    "custom_boss_events.dat",
    "ender_dragon_fight.dat",
    "game_rules.dat",
    "scheduled_events.dat",
    "wandering_trader.dat",
    "weather.dat",
    "world_clocks.dat",
    "world_gen_settings.dat",
];

struct Pairs {
    hello: Hello,
    pairs: Vec<Pair>,
}

struct Pair {
    /// What its cases' names start with.
    prefix: String,
    before: Arc<Anvil>,
    after: Anvil,
    /// Only asked for the dimension and generator of chunks.
    origins: View,
    regions: Vec<RegionEntry>,
}

/// Opens a folder that holds `before` and `after`, or a folder of such folders.
pub(super) fn open(folder: &Path) -> Result<Box<dyn Implementation>> {
    let is_half = |folder: &Path| folder.join("before").is_dir() || folder.join("after").is_dir();
    let mut found = vec![(String::new(), folder.to_owned())];
    if !is_half(folder) {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>).in_file(folder)?;
        found = entries.iter().map(|entry| (format!("{}/", entry.file_name().display()), entry.path())).collect();
        found.retain(|(_, folder)| is_half(folder));
        found.sort();
    }
    if found.is_empty() {
        let fault = "holds no recording, and no pair of folders named `before` and `after`";
        return Err(Error::invalid(fault).at(folder.display()));
    }
    let pairs = found.into_iter().map(|(prefix, folder)| Pair::open(prefix, &folder)).collect::<Result<Vec<_>>>()?;
    let count = text::counted(pairs.len() as u64, "pair");
    let hello = Hello::new("upgrade-pairs", &count, [Record::NAME, Level::NAME, Layout::NAME]);
    Ok(Box::new(Pairs { hello: hello.resting_on(Evidence::Game), pairs }))
}

impl Implementation for Pairs {
    fn hello(&self) -> &Hello {
        &self.hello
    }

    fn answer(&self, _: &Request) -> Answer {
        Answer::Unsupported("a pair answers only the cases that it brings".into())
    }

    fn is_live(&self) -> bool {
        false
    }

    fn can_answer(&self, _: &Request) -> bool {
        false
    }

    fn cases<'a>(&'a self, suite: &str, _: &'a Plan) -> Option<Sources<'a>> {
        (suite == "upgrade").then(|| Box::new(self.pairs.iter().flat_map(Pair::sources)) as Sources<'a>)
    }
}

impl Pair {
    fn open(prefix: String, folder: &Path) -> Result<Self> {
        let [before, after] = ["before", "after"].map(|side| Anvil::open(folder.join(side), &Limits::DEFAULT));
        let before = Arc::new(before?);
        let origins = View::new(before.clone(), &Options::default())?;
        Ok(Self { prefix, regions: before.regions()?, before, after: after?, origins })
    }

    fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        let regions = self.regions.iter().map(move |entry| {
            let key = &entry.key;
            let name = format!("{}{}/{}/r.{}.{}", self.prefix, key.dimension, key.kind, key.pos.x, key.pos.z);
            Source::many(name, move || self.chunks(entry))
        });
        regions.chain([Source::many(format!("{}files", self.prefix), move || self.files())])
    }

    fn chunks<'a>(&'a self, entry: &'a RegionEntry) -> Result<impl Iterator<Item = Result<Case>> + 'a> {
        let key = &entry.key;
        let sides = self.before.region(key)?.zip(self.after.region(key)?);
        let chunks = sides.as_ref().map(|(before, _)| before.chunks()).unwrap_or_default();
        let case = move |pos: ChunkPos| {
            let Some((before, after)) = &sides else { return Ok(None) };
            let Some((old, new)) = before.read(pos)?.zip(after.read(pos)?) else { return Ok(None) };
            let old = old.inflate(&Limits::DEFAULT).with_place(|| before.place(pos))?.to_vec();
            let new = new.inflate(&Limits::DEFAULT).with_place(|| after.place(pos))?.to_vec();
            let name = format!("{}{}/{}/{},{}", self.prefix, key.dimension, key.kind, pos.x, pos.z);
            record(name, holds::chunk(key.kind), self.origins.origin_of(&key.dimension), old, new)
                .with_place(|| after.place(pos))
        };
        Ok(chunks.into_iter().filter_map(move |pos| case(pos).transpose()))
    }

    fn files(&self) -> Result<impl Iterator<Item = Result<Case>> + '_> {
        let old: HashMap<_, _> = self.before.files()?.into_iter().map(|file| (file.name.clone(), file)).collect();
        let new = self.after.files()?;
        let layout = new.iter().find(|file| file.name == "level.dat").map(|level| self.layout(&old, level));
        let each = new.into_iter().map(move |file| self.file(&old, &file).with_place(|| self.after.file_place(&file)));
        Ok(layout.into_iter().chain(each).filter_map(Result::transpose))
    }

    fn layout(&self, old: &HashMap<String, FileEntry>, level: &FileEntry) -> Result<Option<Case>> {
        let to = version(Kind::Level, &plain(&self.after, level)?)?;
        let (mut paths, mut levels) = (Paths::of(&*self.before)?.paths, std::collections::BTreeMap::new());
        for file in old.values().filter(|file| holds::by_name(&file.name) == Some(Kind::Level)) {
            let path = paths.extract_if(.., |path| Path::new(path) == file.path).next().unwrap_or_default();
            levels.insert(path, Bytes(plain(&self.before, file)?));
        }
        let Some(first) = levels.values().next() else { return Ok(None) };
        if version(Kind::Level, &first.0)? == to {
            return Ok(None);
        }
        let case = Case::new(format!("{}layout", self.prefix), &Layout { to, levels, paths });
        Ok(Some(case.expecting(Answer::Ok(json!(Paths::of(&self.after)?)), Evidence::Game)))
    }

    /// The case for a file of `after`, if the game upgraded it.
    fn file(&self, old: &HashMap<String, FileEntry>, file: &FileEntry) -> Result<Option<Case>> {
        let name = format!("{}{}", self.prefix, file.name);
        let is_split = SPLIT.iter().any(|split| file.name.ends_with(&format!("data/minecraft/{split}")));
        let from_level = file.name == "level.dat" || is_split && !old.contains_key(&file.name);
        let Some(source) = old.get(if from_level { "level.dat" } else { &file.name }) else { return Ok(None) };
        let kind = match holds::by_name(&file.name) {
            None if self.before.form() == Form::Folder && file.kind().is_nbt() => holds::by_contents(
                &source.path,
                &Compound::from_bytes(&plain(&self.before, source)?, &Limits::DEFAULT)?,
            ),
            kind => kind,
        };
        let Some(kind) = kind.filter(|&kind| from_level || kind != Kind::Level) else { return Ok(None) };
        let (old, new) = (plain(&self.before, source)?, plain(&self.after, file)?);
        if !from_level {
            return record(name, kind, self.origins.origin_of(&crate::Dimension::OVERWORLD), old, new);
        }
        let to = version(kind, &new)?;
        let upgraded = version(Kind::Level, &old)? != to && (kind == Kind::Level || !self.before.has_modern_layout());
        let level = Level { to, path: file.name.clone(), bytes: Bytes(old) };
        Ok(upgraded.then(|| expecting(Case::new(name, &level), new)))
    }
}

/// A file, without its compression.
fn plain(side: &Anvil, file: &FileEntry) -> Result<Vec<u8>> {
    let stored = side.read_file(file)?;
    Ok(Codec::detect(&stored).decompress(&stored, side.limits()).with_place(|| side.file_place(file))?.to_vec())
}

fn version(kind: Kind, record: &[u8]) -> Result<i32> {
    if !kind.is_json() {
        return Ok(kind.version_of(&Compound::from_bytes(record, &Limits::DEFAULT)?).0);
    }
    let json: serde_json::Value = serde_json::from_str(&text::decode(record).unwrap_or_default())?;
    Ok(json["DataVersion"].as_i64().map_or(kind.unstamped().0, |version| version as i32))
}

/// When a running game last saved a chunk. No fix changes it.
fn last_update(chunk: &[u8]) -> Option<i64> {
    let root = Compound::from_bytes(chunk, &Limits::DEFAULT).ok()?;
    Some(root.compound("Level").unwrap_or(&root).number("LastUpdate")?.long())
}

fn record(name: String, kind: Kind, origin: Origin<'_>, old: Vec<u8>, new: Vec<u8>) -> Result<Option<Case>> {
    let to = version(kind, &new)?;
    if version(kind, &old).at("before")? == to {
        return Ok(None);
    }
    let ticked = kind == Kind::Chunk && last_update(&old) != last_update(&new);
    let (dimension, generator) = (origin.dimension.map(Into::into), origin.generator.map(Into::into));
    let request = Request::new(&Record { kind: kind.name().into(), to, dimension, generator, bytes: Bytes(old) });
    Ok(Some(expecting(Case::of(name, if ticked { request.with(TICKED, true) } else { request }), new)))
}

fn expecting(case: Case, bytes: Vec<u8>) -> Case {
    case.expecting(Answer::Ok(json!({ "bytes": Bytes(bytes) })), Evidence::Game)
}
