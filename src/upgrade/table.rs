//! The tab-separated tables that are built into the library.
//!
//! A fault in one is a fault in this crate, which any upgrade at all shows, so reading them panics.

use super::{Kind, Step};
use crate::DataVersion;

/// The rows of a table of `N` columns. Blank lines and `#` comments are skipped; cells left off the end are empty.
pub(super) fn rows<const N: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let mut cells = line.split('\t');
        let row = std::array::from_fn(|_| cells.next().unwrap_or(""));
        assert!(cells.next().is_none(), "more than {N} cells in `{line}`");
        row
    })
}

/// The second cell of the row that starts with `key`, for a short table that is seldom needed.
pub(crate) fn look_up(table: &'static str, key: &str) -> Option<&'static str> {
    rows(table).find(|[first, _]| *first == key).map(|[_, second]| second)
}

/// Reads `3818.5`, or `3818` as that version's step `otherwise`.
pub(super) fn step(cell: &str, otherwise: u8) -> Step {
    let (version, number) = cell.split_once('.').map_or((cell, Ok(otherwise)), |(version, n)| (version, n.parse()));
    match (version.parse(), number) {
        (Ok(version), Ok(number)) => Step { version: DataVersion(version), number },
        _ => panic!("`{cell}` is not a version"),
    }
}

/// Reads the name of a kind.
pub(super) fn kind(cell: &str) -> Kind {
    cell.parse().unwrap_or_else(|error| panic!("{error}"))
}
