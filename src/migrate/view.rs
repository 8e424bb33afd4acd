//! A world as it would be after an upgrade.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::moves::{Home, in_the_way};
use super::origins::Origins;
use super::records::{Loaded, Made, Records};
use super::structures::Structures;
use super::{Options, Tally, holds, level};
use crate::anvil::dimension_folder;
use crate::region::Payload;
use crate::storage::{self, Dimension, FileEntry, Form, RegionEntry, RegionKey, Storage, StoredRegion};
use crate::upgrade::{Kind, Origin, Upgraded};
use crate::{ChunkPos, Codec, Context, DataVersion, Error, ErrorKind, Limits, Result};

/// Any storage, upgraded: its files are where the target version keeps them, and each record is fixed as it is read.
///
/// Opening reads only `level.dat` and the names of files. Nothing is written, and nothing can be committed.
///
/// ```no_run
/// use std::sync::Arc;
///
/// use chunkproof::anvil::Anvil;
/// use chunkproof::migrate::{Options, View};
/// use chunkproof::{DataVersion, Limits, World};
///
/// let options = Options { target: DataVersion(3955), ..Options::default() };
/// let view = View::new(Arc::new(Anvil::open("world", &Limits::DEFAULT)?), &options)?;
/// let world = World::from_storage(Box::new(view.uncompressed()));
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Debug)]
pub struct View {
    source: Arc<dyn Storage>,
    records: Records,
    origins: Origins,
    structures: Structures,
    /// The world's folder, if its contents move.
    pub(super) home: Option<Home>,
    /// By their new paths.
    files: BTreeMap<PathBuf, (FileEntry, Content)>,
    /// What is split from a `level.dat` that was opened alone, and so has no place in the view.
    pub(super) split_off: Made,
    compress: bool,
}

/// Where a file's bytes come from.
#[derive(Debug)]
enum Content {
    Carried(FileEntry),
    Record(FileEntry, Kind),
    /// A file outside a world, whose kind is told when it is read.
    Loose(FileEntry),
    /// Split from this `level.dat`.
    Made(FileEntry, Upgraded<Vec<u8>>),
}

impl View {
    /// Fails if the world is newer than the target, or if its `level.dat` cannot be upgraded.
    pub fn new(source: Arc<dyn Storage>, options: &Options) -> Result<Self> {
        if let Some(journal) = source.unfinished_save() {
            let advice =
                "a save or an upgrade was cut short; `upgrade --in-place` finishes it, and `repair` writes a copy";
            return Err(Error::new(ErrorKind::Conflict, advice).at(journal.display()));
        }
        let (records, files) = (Records::new(options, source.limits())?, source.files()?);
        let level = find_level(&*source, &files)?;
        let origins = Origins::of(&*source, level.as_ref().map(|(_, level)| &level.root), options)?;
        let mut view = Self {
            source,
            records,
            origins,
            structures: Structures::default(),
            home: None,
            files: BTreeMap::new(),
            split_off: Made::new(),
            compress: true,
        };
        let Some((entry, level)) = level else {
            view.keep_places(files);
            return Ok(view);
        };
        let (from, place) = (Kind::Level.version_of(&level.root), view.source.file_place(&entry));
        view.records.refuse_newer(from).at(&place)?;
        if from > level::WHOLE || options.target <= level::WHOLE {
            view.keep_places(files);
        } else if view.form() == Form::File {
            view.split_off = view.records.split(level, true).at(&place)?;
            let rest = view.split_off.remove(0).1;
            view.files.insert(entry.path.clone(), (entry.clone(), Content::Made(entry, rest)));
        } else {
            let made = view.records.split(level, true).at(&place)?;
            view.rearrange(&entry, made, &files)?;
        }
        Ok(view)
    }

    /// Leaves upgraded chunks uncompressed, which is quicker for a reader. Otherwise each keeps its codec.
    #[must_use]
    pub fn uncompressed(self) -> Self {
        Self { compress: false, ..self }
    }

    /// A count of every reading of a record so far.
    pub fn tally(&self) -> Tally {
        self.records.tally().clone()
    }

    /// The real dimension and generator of the chunks that are keyed under `dimension`, as far as they are known.
    pub fn origin_of<'a>(&'a self, dimension: &'a Dimension) -> Origin<'a> {
        self.origins.get(dimension)
    }

    fn keep_places(&mut self, files: Vec<FileEntry>) {
        for file in files {
            let content = match self.form() {
                Form::World => Content::of(&file.name, file.clone()),
                Form::Folder if !(file.kind().is_nbt() || file.name.ends_with(".json")) => {
                    Content::Carried(file.clone())
                }
                _ => Content::Loose(file.clone()),
            };
            self.files.insert(file.path.clone(), (file, content));
        }
    }

    fn rearrange(&mut self, level: &FileEntry, made: Made, files: &[FileEntry]) -> Result<()> {
        let home = Home::of(level);
        for (path, (new, old)) in home.files(files, &self.source.regions()?).in_file(self.path())? {
            let content = Content::of(&new.name, old);
            self.files.insert(path, (new, content));
        }
        let mut made: HashMap<_, _> = made.into_iter().map(|(name, bytes)| (name, (level, bytes))).collect();
        // Each folder of a Bukkit world has a `level.dat`, whose border and dragon are the ones in use there.
        for (part, dimension) in home.parts() {
            let Some(level) = files.iter().find(|file| file.path == part.join("level.dat")) else { continue };
            let split = Loaded::from_file(&self.source.read_file(level)?, self.limits())
                .and_then(|file| self.records.split(file, false));
            let split = split.with_place(|| self.source.file_place(level))?;
            let own = split.into_iter().filter(|(name, _)| name.starts_with(&dimension_folder(&dimension)));
            made.extend(own.map(|(name, bytes)| (name, (level, bytes))));
        }
        self.files.remove(&level.path);
        for (name, (level, bytes)) in made {
            let mut new = home.entry(name);
            match (self.files.contains_key(&new.path), holds::by_name(&new.name)) {
                (false, _) => {}
                (true, Some(Kind::WorldBorder)) => continue,
                // A server reads the player's own file, and the game saves both at once, so that file is never the staler.
                (true, Some(Kind::Player)) => new = home.entry(new.name.replace(".dat", ".level.dat_old")),
                (true, _) => return Err(in_the_way(&self.path().join(&new.path), "what is split from level.dat")),
            }
            self.files.insert(new.path.clone(), (new, Content::Made(level.clone(), bytes)));
        }
        self.home = Some(home);
        Ok(())
    }

    fn content(&self, file: &FileEntry) -> Result<&Content> {
        let missing = || Error::new(ErrorKind::NotFound, "no such file").at(self.path().join(&file.path).display());
        self.files.get(&file.path).map(|(_, content)| content).ok_or_else(missing)
    }

    /// Whether a file is sure to be where and as it was.
    pub(super) fn leaves_alone(&self, file: &FileEntry) -> bool {
        matches!(self.content(file), Ok(Content::Carried(old)) if old.path == file.path)
    }

    /// What to tell someone who is about to write this view out.
    pub(super) fn advice(&self, options: &Options) -> Vec<String> {
        let mut advice = self.origins.warnings(options);
        if self.home.iter().flat_map(Home::parts).next().is_some() {
            advice.push(
                "the nether and the end go into the main world, as 26.1 has them; \
                 Bukkit's own files for each go to a `bukkit` folder there"
                    .into(),
            );
        }
        advice
    }

    pub(super) fn admit(&self, made: &Upgraded<Vec<u8>>) -> Result<Vec<u8>> {
        self.records.admit(made.clone())
    }

    fn loose(&self, file: &FileEntry, stored: Vec<u8>) -> Result<Vec<u8>> {
        let alone = self.form() == Form::File;
        let kind = match self.records.recognise(&file.path, &stored) {
            Ok(Some(kind)) => kind,
            Ok(None) if alone => {
                let fault = "is not a record that the game upgrades, such as a level, player, chunk, map or structure";
                return Err(Error::new(ErrorKind::Unsupported, fault));
            }
            // Mods give NBT's extensions to all sorts of files, but what is compressed and unreadable is damaged.
            Err(error) if alone || error.kind() == ErrorKind::Limit || Codec::detect(&stored) == Codec::Gzip => {
                return Err(error);
            }
            _ => return Ok(stored),
        };
        self.record(kind, stored)
    }

    fn record(&self, kind: Kind, stored: Vec<u8>) -> Result<Vec<u8>> {
        if kind == Kind::Level
            && self.records.target() > level::WHOLE
            && kind.version_of(&Loaded::from_file(&stored, self.limits())?.root) <= level::WHOLE
        {
            let advice = "this level.dat becomes several files in 26.1; upgrade it on its own, or with its world";
            return Err(Error::new(ErrorKind::Unsupported, advice));
        }
        self.records.file(kind, stored, self.origins.get(&Dimension::OVERWORLD))
    }

    fn chunk(&self, key: &RegionKey, payload: Payload) -> Result<Payload> {
        let origin = self.origins.get(&key.dimension);
        let codec = if self.compress { payload.codec } else { Codec::None };
        let structures = || self.structures.of(&*self.source, origin.dimension.unwrap_or_default());
        self.records.chunk(payload, codec, (holds::chunk(key.kind), origin), structures)
    }
}

impl Content {
    /// For the file that a world is to have under `name`.
    fn of(name: &str, old: FileEntry) -> Self {
        match holds::by_name(name) {
            Some(kind) => Self::Record(old, kind),
            None => Self::Carried(old),
        }
    }

    fn source(&self) -> &FileEntry {
        let (Self::Carried(old) | Self::Record(old, _) | Self::Loose(old) | Self::Made(old, _)) = self;
        old
    }
}

/// The `level.dat` of a world, or the file that was opened alone if it is one.
fn find_level(source: &dyn Storage, files: &[FileEntry]) -> Result<Option<(FileEntry, Loaded)>> {
    let load = |file: &FileEntry| {
        Loaded::from_file(&source.read_file(file)?, source.limits()).with_place(|| source.file_place(file))
    };
    let named = |name: &str| files.iter().find(|file| file.name == name);
    match (source.form(), named("level.dat"), named("level.dat_old"), files) {
        (Form::World, Some(level), ..) => Ok(Some((level.clone(), load(level)?))),
        (Form::World, None, Some(_), _) => {
            let advice = "has no level.dat; `repair` writes a copy with one taken from level.dat_old";
            Err(Error::new(ErrorKind::NotFound, advice).at(source.path().display()))
        }
        (Form::File, .., [file]) => {
            let level =
                load(file).ok().filter(|loaded| holds::by_contents(&file.path, &loaded.root) == Some(Kind::Level));
            Ok(level.map(|level| (file.clone(), level)))
        }
        _ => Ok(None),
    }
}

impl Storage for View {
    fn path(&self) -> &Path {
        self.source.path()
    }

    fn form(&self) -> Form {
        self.source.form()
    }

    fn limits(&self) -> &Limits {
        self.source.limits()
    }

    fn regions(&self) -> Result<Vec<RegionEntry>> {
        let regions = self.source.regions()?;
        Ok(self.home.as_ref().map(|home| regions.iter().map(|entry| home.region(entry)).collect()).unwrap_or(regions))
    }

    fn region(&self, key: &RegionKey) -> Result<Option<Box<dyn StoredRegion + '_>>> {
        let source = storage::open_whole(&*self.source, key)?;
        Ok(source.map(|source| Box::new(ViewedRegion { view: self, key: key.clone(), source }) as _))
    }

    fn files(&self) -> Result<Vec<FileEntry>> {
        let mut files: Vec<_> = self.files.values().map(|(file, _)| file.clone()).collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(files)
    }

    fn open_file(&self, file: &FileEntry) -> Result<Box<dyn Read + '_>> {
        let bytes = match self.content(file)? {
            Content::Carried(old) => return self.source.open_file(old),
            Content::Record(old, kind) => self.record(*kind, self.source.read_file(old)?),
            Content::Loose(old) => self.loose(old, self.source.read_file(old)?),
            Content::Made(_, made) => self.admit(made),
        };
        Ok(Box::new(Cursor::new(bytes.with_place(|| self.file_place(file))?)))
    }

    fn origin(&self) -> Option<storage::Origin> {
        self.source.origin()
    }

    fn upgraded_to(&self) -> Option<DataVersion> {
        Some(self.records.target())
    }

    fn warnings(&self) -> Vec<String> {
        self.source.warnings()
    }

    fn file_place(&self, file: &FileEntry) -> String {
        self.source.file_place(self.content(file).map_or(file, Content::source))
    }
}

struct ViewedRegion<'a> {
    view: &'a View,
    key: RegionKey,
    source: Box<dyn StoredRegion + 'a>,
}

impl ViewedRegion<'_> {
    fn upgraded(&self, pos: ChunkPos, stored: Option<Payload>) -> Result<Option<Payload>> {
        stored.map(|payload| self.view.chunk(&self.key, payload).with_place(|| self.place(pos))).transpose()
    }
}

impl StoredRegion for ViewedRegion<'_> {
    fn chunks(&self) -> Vec<ChunkPos> {
        self.source.chunks()
    }

    fn read(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        self.upgraded(pos, self.source.read(pos)?)
    }

    fn read_to_export(&self, pos: ChunkPos) -> Result<Option<Payload>> {
        self.upgraded(pos, self.source.read_to_export(pos)?)
    }

    fn place(&self, pos: ChunkPos) -> String {
        self.source.place(pos)
    }
}
