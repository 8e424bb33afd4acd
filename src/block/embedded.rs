//! Reads the table that `tools/game-data` generates.
//!
//! After a line of credit, the table has a line for each property (its name, then its values), an
//! empty line, and a line for each block: its name, the place of its default among its states,
//! and the numbers of its properties.

use std::borrow::Cow;

use super::{Property, Registry};
use crate::version::DataVersion;

pub(super) const DATA_VERSION: DataVersion = DataVersion::CURRENT;
const TABLE: &str = include_str!("blocks-26.3.txt");
const BLOCKS: usize = 1286;

pub(super) fn load() -> Registry {
    const WELL_FORMED: &str = "the generated block table is well formed";
    let mut registry = Registry::empty(DATA_VERSION, BLOCKS);
    let mut lines = TABLE.lines().skip(1);
    for line in lines.by_ref().take_while(|line| !line.is_empty()) {
        let mut words = line.split_ascii_whitespace();
        let name = words.next().expect(WELL_FORMED);
        registry.properties.push(Property::new(name, words));
    }
    for line in lines {
        let (name, numbers) = line.split_once(' ').expect(WELL_FORMED);
        let numbers = numbers.split_ascii_whitespace();
        let mut numbers = numbers.map(|number| number.parse().expect(WELL_FORMED));
        let default = numbers.next().expect(WELL_FORMED);
        registry.push(Cow::Borrowed(name), numbers.collect(), default);
    }
    registry
}
