//! Operations that upgrade saved data.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Op, Operation, Written};
use crate::anvil::Anvil;
use crate::harness::wire::Bytes;
use crate::migrate::{Options, View};
use crate::nbt::Compound;
use crate::storage::Storage;
use crate::upgrade::{Kind, Origin, Upgrader};
use crate::{Codec, DataVersion, Error, Limits, Result, durable, text};

pub(super) const OPS: &[Op] = &[Op::of::<Record>(), Op::of::<Level>(), Op::of::<Layout>()];

/// Upgrades one record from the version that it states, as the game's fixer does.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    /// What it is, such as `chunk`, `entity_chunk`, `player`, `structure` or `map`.
    pub kind: String,
    /// The data version to stop at.
    pub to: i32,
    /// A chunk's dimension, if it is known.
    pub dimension: Option<String>,
    /// The type of that dimension's generator, if it is known.
    pub generator: Option<String>,
    /// Uncompressed NBT with a named root; for `stats` and `advancements`, JSON.
    pub bytes: Bytes,
}

impl Operation for Record {
    const NAME: &'static str = "upgrade.record";
    type Output = Written;

    fn answer(self) -> Result<Written> {
        let (kind, upgrader) = (self.kind.parse::<Kind>()?, Upgrader::to(DataVersion(self.to))?.drop_unknown_ids(true));
        if kind.is_json() {
            let text = text::decode(&self.bytes.0).ok_or_else(|| Error::malformed("not text"))?;
            return Ok(upgrader.upgrade_json(kind, &text)?.data.into_bytes().into());
        }
        let origin = Origin { dimension: self.dimension.as_deref(), generator: self.generator.as_deref() };
        let record = Compound::from_bytes(&self.bytes.0, &Limits::DEFAULT)?;
        Ok(upgrader.upgrade(kind, record, origin)?.data.to_bytes()?.into())
    }
}

/// Upgrades a `level.dat`, and gives one of the files that it becomes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Level {
    /// The data version to stop at.
    pub to: i32,
    /// The file that is wanted: `level.dat`, or one such as `data/minecraft/weather.dat`.
    pub path: String,
    /// The old `level.dat`, uncompressed.
    pub bytes: Bytes,
}

impl Operation for Level {
    const NAME: &'static str = "upgrade.level";
    type Output = Written;

    fn answer(self) -> Result<Written> {
        with_view(self.to, [("level.dat", &self.bytes.0[..])], |view| {
            let file = view.files()?.into_iter().find(|file| file.name == self.path);
            let stored = view.read_file(&file.ok_or_else(|| Error::invalid("this level.dat gives no such file"))?)?;
            Ok(Codec::detect(&stored).decompress(&stored, &Limits::DEFAULT)?.to_vec().into())
        })
    }
}

/// Says which files a world has after an upgrade.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Layout {
    /// The data version to stop at.
    pub to: i32,
    /// Each `level.dat`, uncompressed, by its path. Only a Bukkit world has several.
    pub levels: BTreeMap<String, Bytes>,
    /// The paths of the other files, regions too, with `/` between the parts.
    pub paths: Vec<String>,
}

/// The files of a world.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Paths {
    /// Their paths, in any order.
    pub paths: Vec<String>,
}

impl Paths {
    /// Those of a storage, sorted.
    pub fn of(storage: &dyn Storage) -> Result<Self> {
        let regions = storage.regions()?.into_iter().map(|region| region.path);
        let each = regions.chain(storage.files()?.into_iter().map(|file| file.path));
        let mut paths: Vec<_> =
            each.map(|path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")).collect();
        paths.sort();
        Ok(Self { paths })
    }
}

impl Operation for Layout {
    const NAME: &'static str = "upgrade.layout";
    type Output = Paths;

    fn answer(self) -> Result<Paths> {
        let levels = self.levels.iter().map(|(path, bytes)| (path.as_str(), &bytes.0[..]));
        with_view(self.to, self.paths.iter().map(|path| (path.as_str(), &[][..])).chain(levels), |view| Paths::of(view))
    }
}

/// Lays the files out in a temporary folder, and hands its upgraded view to `read`.
fn with_view<'a, T>(
    to: i32,
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    read: impl FnOnce(&View) -> Result<T>,
) -> Result<T> {
    let folder = tempfile::tempdir()?;
    let answer = || {
        for (path, bytes) in files {
            durable::confine(Path::new(path))?;
            let path = folder.path().join(path);
            fs::create_dir_all(durable::parent(&path)).and_then(|()| fs::write(&path, bytes))?;
        }
        let options = Options { target: DataVersion(to), drop_unknown_ids: true, ..Options::default() };
        read(&View::new(Arc::new(Anvil::open(folder.path(), &Limits::DEFAULT)?), &options)?)
    };
    // The places name the temporary folder, which differs at each run.
    answer().map_err(|error| Error::new(error.kind(), error.message()))
}
