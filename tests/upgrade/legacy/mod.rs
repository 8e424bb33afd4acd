//! Records from before 1.18.

mod flattening;
mod nonsense;
mod shared;
mod structure_files;

use chunkproof::block::Registry;
use chunkproof::nbt::{Compound, Value};
use chunkproof::upgrade::{Kind, Origin, Upgrader};
use chunkproof::{DataVersion, Result};

const OVERWORLD: Origin = Origin::new("minecraft:overworld", "minecraft:noise");

fn snbt(text: &str) -> Compound {
    text.parse().unwrap()
}

fn upgrade_chunk(chunk: Compound, to: i32) -> Result<Compound> {
    Ok(Upgrader::to(DataVersion(to))?.upgrade(Kind::Chunk, chunk, OVERWORLD)?.data)
}

/// The value at a path of keys, such as `Level.Sections`.
fn at<'a>(root: &'a Compound, path: &str) -> Option<&'a Value> {
    let (parents, key) = path.rsplit_once('.').unwrap_or(("", path));
    parents.split('.').filter(|key| !key.is_empty()).try_fold(root, |parent, key| parent.compound(key))?.get(key)
}

fn compounds<'a>(parent: &'a Compound, key: &str) -> impl Iterator<Item = &'a Compound> + use<'a> {
    parent.list(key).unwrap_or_default().iter().filter_map(Value::as_compound)
}

/// Checks that every vanilla block and property in a chunk's palettes exists now. Returns how many states it saw.
fn check_states(chunk: &Compound) -> usize {
    let containers = compounds(chunk, "sections").filter_map(|section| section.compound("block_states"));
    let states = containers.flat_map(|container| compounds(container, "palette"));
    let vanilla = states.filter(|state| state.str("id").unwrap().starts_with("minecraft:"));
    let check = |state: &&Compound| {
        let properties = state.compound("properties").into_iter().flatten();
        let properties = properties.map(|(key, value)| (key.as_str().unwrap(), value.as_str().unwrap()));
        assert!(Registry::embedded().find(state.str("id").unwrap(), properties).is_some(), "no such state: {state}");
    };
    vanilla.inspect(check).count()
}
