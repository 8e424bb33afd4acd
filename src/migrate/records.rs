//! Upgrading one chunk or file, from stored bytes to stored bytes, and keeping count.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::level::{self, Piece};
use super::{Options, Tally, holds};
use crate::nbt::{Compound, Document, Writer};
use crate::region::Payload;
use crate::upgrade::legacy::StructureFiles;
use crate::upgrade::{Kind, Origin, UnknownIds, Upgraded, Upgrader};
use crate::{Codec, Context, DataVersion, Error, ErrorKind, Limits, Result, text};

/// A file's NBT, with all that is needed to store it again as it was.
#[derive(Clone, Debug)]
pub(super) struct Loaded {
    codec: Codec,
    name: Vec<u8>,
    pub root: Compound,
}

impl Loaded {
    pub fn from_file(stored: &[u8], limits: &Limits) -> Result<Self> {
        let codec = Codec::detect(stored);
        let nbt = codec.decompress(stored, limits)?;
        let document = Document::named(&*nbt, limits)?;
        Ok(Self { codec, name: document.name().to_vec(), root: document.compound()?.to_compound() })
    }
}

/// Files that come out of one `level.dat`, by their paths in the world.
pub(super) type Made = Vec<(String, Upgraded<Vec<u8>>)>;

#[derive(Debug)]
pub(super) struct Records {
    /// It always goes on past unknown ids, so that they can be counted. [`Records::admit`] is what stops.
    upgrader: Upgrader,
    drop_unknown_ids: bool,
    limits: Limits,
    tally: Mutex<Tally>,
}

impl Records {
    pub fn new(options: &Options, limits: &Limits) -> Result<Self> {
        if options.target < DataVersion::UNSTAMPED {
            return Err(Error::invalid(format!("{} is not a data version; that of 1.9 is 169", options.target)));
        }
        let upgrader = Upgrader::to(options.target)?.drop_unknown_ids(true);
        Ok(Self { upgrader, drop_unknown_ids: options.drop_unknown_ids, limits: *limits, tally: Mutex::default() })
    }

    pub fn target(&self) -> DataVersion {
        self.upgrader.target()
    }

    pub fn refuse_newer(&self, version: DataVersion) -> Result<()> {
        self.upgrader.refuse_newer(version)
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a record and hands it out, unless it has lost something that may not be dropped.
    pub fn admit<T>(&self, Upgraded { data, from, unknown_ids }: Upgraded<T>) -> Result<T> {
        if !self.drop_unknown_ids && !unknown_ids.is_empty() {
            return Err(unknown(&unknown_ids));
        }
        self.tally().add(from, &unknown_ids);
        Ok(data)
    }

    /// `structures` is asked only for a terrain chunk that is old enough to need them. A chunk that is
    /// already at the target stays as it is stored.
    pub fn chunk<'s>(
        &self,
        payload: Payload,
        codec: Codec,
        (kind, origin): (Kind, Origin<'_>),
        structures: impl FnOnce() -> Result<Option<&'s StructureFiles>>,
    ) -> Result<Payload> {
        let nbt = payload.inflate(&self.limits)?;
        let document = Document::named(&*nbt, &self.limits)?;
        if document.compound()?.int("DataVersion") == Some(self.target().0) {
            drop(document);
            drop(nbt);
            return self.admit(self.unchanged(payload));
        }
        let upgrade = || {
            if kind == Kind::Chunk
                && let Some(upgraded) = self.upgrader.upgrade_stored_chunk(&document, origin, &self.limits)?
            {
                return Ok(upgraded);
            }
            let root = document.compound()?.to_compound();
            let folds = kind == Kind::Chunk && kind.version_of(&root) < StructureFiles::FOLDED_AT;
            let upgraded = match folds.then(structures).transpose()?.flatten() {
                Some(structures) => structures.upgrade_chunk(&self.upgrader, root, origin)?,
                None => self.upgrader.upgrade(kind, root, origin)?,
            };
            self.store(Codec::None, document.name(), upgraded, nbt.len())
        };
        let data = pack(codec, self.admit(upgrade().map_err(ask)?)?);
        Ok(Payload { codec, timestamp: payload.timestamp, data })
    }

    /// Upgrades a file of a known kind. One that nothing changes stays as it is stored.
    pub fn file(&self, kind: Kind, stored: Vec<u8>, origin: Origin<'_>) -> Result<Vec<u8>> {
        if kind.is_json() {
            let text = text::decode(&stored).ok_or_else(|| Error::malformed("not text in UTF-8 or UTF-16"))?;
            let upgraded = self.upgrader.upgrade_json(kind, &text)?;
            let current = upgraded.from == self.target();
            return self.admit(upgraded).map(|text| if current { stored } else { text.into_bytes() });
        }
        let file = Loaded::from_file(&stored, &self.limits)?;
        if kind.version_of(&file.root) == self.target() {
            return self.admit(self.unchanged(stored));
        }
        self.admit(self.upgrade(kind, file, origin)?)
    }

    /// What a file outside a world holds, if that can be told.
    pub fn recognise(&self, path: &Path, stored: &[u8]) -> Result<Option<Kind>> {
        match Loaded::from_file(stored, &self.limits) {
            Ok(file) => Ok(holds::by_contents(path, &file.root)),
            Err(error) => text::decode(stored).and_then(|text| holds::by_json(&text)).map(Some).ok_or(error),
        }
    }

    /// Upgrades a `level.dat` across its split. The first file is what remains of it.
    pub fn split(&self, mut file: Loaded, shared_border: bool) -> Result<Made> {
        let from = Kind::Level.version_of(&file.root);
        let player = file.root.compound_mut("Data").and_then(|data| level::take_player(data, from));
        let whole = self.upgrader.stopping_at(level::WHOLE).upgrade(Kind::Level, file.root, Origin::UNKNOWN)?;
        file.root = whole.data;
        let data = file.root.compound_mut("Data").expect("the upgrade found it");
        let mut made =
            level::split(data, shared_border).into_iter().map(|piece| self.piece(piece)).collect::<Result<Made>>()?;
        if let Some(player) = player {
            let player = self.upgrader.upgrade(Kind::Player, player, Origin::UNKNOWN).at("Player")?;
            made.push((level::name_player(data, &player.data), self.store(Codec::Gzip, b"", player, 0)?));
        }
        let mut rest = self.upgrade(Kind::Level, file, Origin::UNKNOWN)?;
        rest.unknown_ids = whole.unknown_ids;
        made.insert(0, ("level.dat".into(), rest));
        made.iter_mut().for_each(|(_, file)| file.from = from);
        Ok(made)
    }

    fn piece(&self, (name, root): Piece) -> Result<(String, Upgraded<Vec<u8>>)> {
        let kind = holds::by_name(&name).expect("the split makes only the game's own files");
        let file =
            self.upgrade(kind, Loaded { codec: Codec::Gzip, name: Vec::new(), root }, Origin::UNKNOWN).at(&name)?;
        Ok((name, file))
    }

    fn upgrade(&self, kind: Kind, file: Loaded, origin: Origin<'_>) -> Result<Upgraded<Vec<u8>>> {
        let mut upgraded = self.upgrader.upgrade(kind, file.root, origin).map_err(ask)?;
        if let (Kind::Level, Some(data)) = (kind, upgraded.data.compound_mut("Data")) {
            level::label(data, self.target());
        }
        self.store(file.codec, &file.name, upgraded, 0)
    }

    /// `old_size` is a hint of how long the NBT will be.
    fn store(
        &self,
        codec: Codec,
        name: &[u8],
        record: Upgraded<Compound>,
        old_size: usize,
    ) -> Result<Upgraded<Vec<u8>>> {
        let mut nbt = Vec::with_capacity(old_size + old_size / 4);
        Writer::new(&mut nbt, &self.limits).named(name, &record.data)?;
        Ok(Upgraded { data: pack(codec, nbt), from: record.from, unknown_ids: record.unknown_ids })
    }

    fn unchanged<T>(&self, data: T) -> Upgraded<T> {
        Upgraded { data, from: self.target(), unknown_ids: UnknownIds::default() }
    }
}

fn pack(codec: Codec, nbt: Vec<u8>) -> Vec<u8> {
    if codec == Codec::None { nbt } else { codec.compress(&nbt) }
}

pub(super) fn unknown(ids: &UnknownIds) -> Error {
    let advice = "to go on as the game would, add --drop-unknown-ids";
    let fault = format!("the game does not know these numeric ids of mods, and would lose them: {ids}; {advice}");
    Error::new(ErrorKind::Unsupported, fault)
}

/// Says how to supply what a fix lacks.
fn ask(error: Error) -> Error {
    if error.kind() != ErrorKind::MissingContext {
        return error;
    }
    let advice = "give --dimension (overworld, nether or end) and --generator (noise, flat or debug)";
    Error::new(ErrorKind::MissingContext, format!("{}; {advice}", error.message()))
}
