//! The way in: reads a record's version, runs the fixes, and stamps it.

use super::edit::Edit;
use super::json::Json;
use super::run::Run;
use super::{Kind, Origin, UnknownIds, plan::PLAN, walk};
use crate::nbt::{Compound, Value};
use crate::{Context, DataVersion, Error, ErrorKind, Result};

/// Brings records up to one data version. The default goes to [`DataVersion::CURRENT`].
///
/// An upgrade fails with
/// - [`ErrorKind::Version`] for data newer than the target;
/// - [`ErrorKind::MissingContext`] if the result depends on a part of the [`Origin`] that was not given;
/// - [`ErrorKind::Unsupported`] for numeric ids that the game does not know;
/// - [`ErrorKind::Malformed`] for data that a fix cannot make sense of without loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Upgrader {
    target: DataVersion,
    drop_unknown_ids: bool,
    one_walk_per_fix: bool,
}

/// What an upgrade gives back.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Upgraded<T> {
    /// The data at the target version.
    pub data: T,
    /// The version that it was at.
    pub from: DataVersion,
    /// What was lost under [`Upgrader::drop_unknown_ids`].
    pub unknown_ids: UnknownIds,
}

impl Default for Upgrader {
    fn default() -> Self {
        Self { target: DataVersion::CURRENT, drop_unknown_ids: false, one_walk_per_fix: false }
    }
}

impl Upgrader {
    /// An upgrader to a version no newer than [`DataVersion::CURRENT`].
    pub fn to(target: DataVersion) -> Result<Self> {
        refuse_unknown(target)?;
        Ok(Self { target, ..Self::default() })
    }

    /// The version that it upgrades to.
    pub fn target(&self) -> DataVersion {
        self.target
    }

    /// Whether to go on as the game would, turning numeric ids that it does not know into air.
    #[must_use]
    pub fn drop_unknown_ids(self, drop_unknown_ids: bool) -> Self {
        Self { drop_unknown_ids, ..self }
    }

    /// The same, but going no further than a version.
    pub(crate) fn stopping_at(self, version: DataVersion) -> Self {
        Self { target: self.target.min(version), ..self }
    }

    /// Walks the tree afresh for each fix: the slow definition that the usual walk is tested against.
    #[doc(hidden)]
    #[must_use]
    pub fn one_walk_per_fix(self) -> Self {
        Self { one_walk_per_fix: true, ..self }
    }

    /// Upgrades a record, the root of a file or chunk, from the version in its `DataVersion`, and stamps it.
    pub fn upgrade(&self, kind: Kind, mut record: Compound, origin: Origin) -> Result<Upgraded<Compound>> {
        let from = kind.version_of(&record);
        let mut run = Run::new(origin);
        if kind == Kind::Level {
            let level = record.compound_mut("Data").ok_or_else(|| Error::malformed("no Data compound"))?;
            self.advance_record(kind, level, from, &mut run)?;
            if let Some(player) = level.compound_mut("Player") {
                let from = player.int("DataVersion").map_or(from, DataVersion);
                self.advance_record(Kind::Player, player, from, &mut run).at("Player")?;
            }
        } else {
            self.advance_record(kind, &mut record, from, &mut run)?;
        }
        self.finish(record, from, run)
    }

    /// Upgrades data that has no version of its own, such as an item or a text. Nothing is stamped.
    pub fn upgrade_value(
        &self,
        kind: Kind,
        mut value: Value,
        from: DataVersion,
        origin: Origin,
    ) -> Result<Upgraded<Value>> {
        let mut run = Run::new(origin);
        self.advance(kind, &mut value, from, &mut run)?;
        self.finish(value, from, run)
    }

    /// Upgrades the text of a file of [`Kind::Advancements`] or [`Kind::Stats`]. One at the target is unchanged.
    pub fn upgrade_json(&self, kind: Kind, text: &str) -> Result<Upgraded<String>> {
        let Some(Value::Compound(record)) = Json::parse_lenient(text).map(Json::into_reversible_nbt) else {
            return Err(Error::malformed("not a JSON object, or nested deeper than the limit of 255 levels"));
        };
        let Upgraded { data, from, unknown_ids } = self.upgrade(kind, record, Origin::UNKNOWN)?;
        let data = if from == self.target { text.into() } else { Json::from_reversible_nbt(data.into()).to_string() };
        Ok(Upgraded { data, from, unknown_ids })
    }

    fn advance_record(&self, kind: Kind, record: &mut Compound, from: DataVersion, run: &mut Run) -> Result<()> {
        // Some fixes wrap or rebuild the root, and the stamp must not be carried along.
        record.take_number("DataVersion");
        let mut value = Value::Compound(std::mem::take(record));
        self.advance(kind, &mut value, from, run)?;
        if let Value::Compound(upgraded) = value {
            *record = upgraded;
        }
        if self.target > DataVersion::UNSTAMPED {
            record.insert("DataVersion", self.target.0);
        }
        Ok(())
    }

    /// Fails for data that is newer than the target.
    pub(crate) fn refuse_newer(&self, from: DataVersion) -> Result<()> {
        refuse_unknown(from)?;
        if from > self.target {
            let message = format!("data version {from} is newer than the target, {}, and cannot go back", self.target);
            return Err(Error::new(ErrorKind::Version, message));
        }
        Ok(())
    }

    fn advance(&self, kind: Kind, value: &mut Value, from: DataVersion, run: &mut Run) -> Result<()> {
        self.refuse_newer(from)?;
        let mut span = PLAN.span(from, self.target);
        if self.one_walk_per_fix {
            return span.try_for_each(|fix| walk::advance(kind, value, fix..fix + 1, run));
        }
        walk::advance(kind, value, span, run)
    }

    fn finish<T>(&self, data: T, from: DataVersion, run: Run) -> Result<Upgraded<T>> {
        let unknown_ids = run.unknown_ids;
        if !self.drop_unknown_ids && !unknown_ids.is_empty() {
            let message = format!("the game does not know these numeric ids, and would lose them: {unknown_ids}");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(Upgraded { data, from, unknown_ids })
    }
}

fn refuse_unknown(version: DataVersion) -> Result<()> {
    if version <= DataVersion::CURRENT {
        return Ok(());
    }
    let message = format!("data version {version} is newer than {}, the last that is known", DataVersion::CURRENT);
    Err(Error::new(ErrorKind::Version, message))
}
