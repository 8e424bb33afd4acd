//! One change to one kind of data.

use std::fmt;

use foldhash::HashMap;

use super::{Kind, edit::Edit, run::Run};
use crate::nbt::{Compound, NbtString, Value};
use crate::{DataVersion, Result};

/// A place in the order of fixes: a data version, and a step within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    /// Data older than this takes the step.
    pub version: DataVersion,
    /// Counts from 0.
    pub number: u8,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.number == 0 { self.version.fmt(f) } else { write!(f, "{}.{}", self.version, self.number) }
    }
}

/// A change to every value of one kind, wherever it is nested.
///
/// When it runs, everything nested in the value has had this fix and all before it, and none after.
/// Fixes of one step run in the order of their list, after that step's renames.
#[derive(Clone, Copy)]
pub(super) struct Fix {
    pub step: Step,
    pub kind: Kind,
    /// Without `minecraft:`, and separated by spaces. Empty for a fix to every value.
    pub ids: &'static str,
    action: Action,
}

#[derive(Clone, Copy)]
enum Action {
    Edit(fn(&mut Compound)),
    TryEdit(fn(&mut Compound, &mut Run) -> Result<()>),
    Replace(fn(&mut Value, &mut Run) -> Result<()>),
    RenameKeys(&'static [(&'static str, &'static str)]),
    RemoveKeys(&'static [&'static str]),
    RenameIds(&'static HashMap<&'static str, NbtString>),
}

impl Fix {
    const fn of(version: i32, kind: Kind, action: Action) -> Self {
        Self { step: Step { version: DataVersion(version), number: 0 }, kind, ids: "", action }
    }

    /// Edits a compound. Values of other types are left alone.
    pub const fn edit(version: i32, kind: Kind, edit: fn(&mut Compound)) -> Self {
        Self::of(version, kind, Action::Edit(edit))
    }

    /// Edits a compound, for a fix that can fail or needs to know where the record is from.
    pub const fn try_edit(version: i32, kind: Kind, edit: fn(&mut Compound, &mut Run) -> Result<()>) -> Self {
        Self::of(version, kind, Action::TryEdit(edit))
    }

    /// Edits a value of any type, such as a name or a text.
    pub const fn replace(version: i32, kind: Kind, replace: fn(&mut Value, &mut Run) -> Result<()>) -> Self {
        Self::of(version, kind, Action::Replace(replace))
    }

    /// Renames keys, in turn.
    pub const fn rename_keys(version: i32, kind: Kind, keys: &'static [(&'static str, &'static str)]) -> Self {
        Self::of(version, kind, Action::RenameKeys(keys))
    }

    /// Removes keys.
    pub const fn remove_keys(version: i32, kind: Kind, keys: &'static [&'static str]) -> Self {
        Self::of(version, kind, Action::RemoveKeys(keys))
    }

    /// Renames ids, all at once.
    pub const fn rename_ids(step: Step, kind: Kind, names: &'static HashMap<&'static str, NbtString>) -> Self {
        Self { step, kind, ids: "", action: Action::RenameIds(names) }
    }

    /// Puts it at a later step of its version.
    pub const fn step(mut self, number: u8) -> Self {
        self.step.number = number;
        self
    }

    /// Limits it to these ids: `"zombie husk"`.
    pub const fn only(mut self, ids: &'static str) -> Self {
        self.ids = ids;
        self
    }

    /// The ids that it is limited to.
    pub fn targets(&self) -> Vec<&'static str> {
        match self.action {
            Action::RenameIds(names) => names.keys().copied().collect(),
            _ => self.ids.split_whitespace().collect(),
        }
    }

    /// Changes a value that it targets.
    pub fn apply(&self, value: &mut Value, run: &mut Run) -> Result<()> {
        match (self.action, value) {
            (Action::Replace(replace), value) => replace(value, run)?,
            (Action::RenameIds(names), value) => self.rename(value, names),
            (Action::Edit(edit), Value::Compound(compound)) => edit(compound),
            (Action::TryEdit(edit), Value::Compound(compound)) => edit(compound, run)?,
            (Action::RenameKeys(keys), Value::Compound(compound)) => compound.rename_all(keys),
            (Action::RemoveKeys(keys), Value::Compound(compound)) => compound.remove_all(keys),
            _ => {}
        }
        Ok(())
    }

    fn rename(&self, value: &mut Value, names: &HashMap<&str, NbtString>) {
        let Some(name) = self.kind.id_of(value).and_then(|id| names.get(id)) else { return };
        let slot = match value {
            Value::Compound(compound) => self.kind.id_key(compound).and_then(|key| compound.get_mut(key)),
            string => Some(string),
        };
        if let Some(slot) = slot {
            *slot = name.clone().into();
        }
    }
}
