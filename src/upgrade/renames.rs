//! Turns the tables of renamed ids into fixes.

use std::{collections::BTreeMap, sync::LazyLock};

use foldhash::HashMap;

use super::{Kind, Step, edit::namespaced, fix::Fix, table};
use crate::nbt::NbtString;

const TABLES: [&str; 2] = [include_str!("tables/renames_legacy.tsv"), include_str!("tables/renames.tsv")];

type Names = HashMap<&'static str, NbtString>;

static RENAMES: LazyLock<BTreeMap<(Step, Kind), Names>> = LazyLock::new(|| {
    let mut renames = BTreeMap::<_, Names>::new();
    for [step, registries, old, new] in TABLES.into_iter().flat_map(table::rows) {
        // Ids with capitals are from before there were namespaces.
        let new = if new.contains(char::is_uppercase) { new.into() } else { namespaced(new) };
        for kind in registries.split(' ').flat_map(kinds_named_by) {
            renames.entry((table::step(step, 0), kind)).or_default().insert(old, new.as_str().into());
        }
    }
    renames
});

/// The kinds whose ids come from a registry.
fn kinds_named_by(registry: &str) -> Vec<Kind> {
    match registry {
        "block" => vec![Kind::BlockState, Kind::BlockName],
        "item" => vec![Kind::Item, Kind::ItemName],
        "entity" => vec![Kind::Entity, Kind::EntityName],
        other => vec![table::kind(other)],
    }
}

/// One fix for each kind at each step.
pub(super) fn fixes() -> impl Iterator<Item = Fix> {
    RENAMES.iter().map(|(&(step, kind), names)| Fix::rename_ids(step, kind, names))
}
