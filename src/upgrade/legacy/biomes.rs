//! The numbers that chunks stored biomes as until 1.18.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::number;
use crate::upgrade::{edit::namespaced, table::rows};

static NAMES: LazyLock<HashMap<i32, String>> = LazyLock::new(|| {
    rows(include_str!("../tables/biome_numbers.tsv")).map(|[id, name]| (number(id), namespaced(name))).collect()
});

/// A biome's name in the first snapshot of 1.18. The game takes a number that it does not know for plains.
pub fn name(number: i32) -> &'static str {
    NAMES.get(&number).map_or("minecraft:plains", String::as_str)
}
