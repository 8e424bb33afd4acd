//! Where differences go as they are found: all are counted, and as many are kept as there is room for.

use foldhash::HashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Change, Counts, Difference, Kind};

/// A number for each kind, in the order of [`Kind::ALL`].
pub(super) type ByKind<T> = [T; Kind::ALL.len()];

/// How often each change, told without its place, was made.
pub(super) type Changes = HashMap<(Kind, String), u64>;

/// The `most` commonest changes, in an order that does not depend on the map's.
pub(super) fn commonest(changes: Changes, most: usize) -> Vec<Change> {
    let mut changes: Vec<_> =
        changes.into_iter().map(|((kind, change), count)| Change { kind, change, count }).collect();
    let order = |a: &Change, b: &Change| (b.count, a.kind, &a.change).cmp(&(a.count, b.kind, &b.change));
    if changes.len() > most {
        changes.select_nth_unstable_by(most, order);
        changes.truncate(most);
    }
    changes.sort_unstable_by(order);
    changes
}

/// The differences of one record.
pub(super) struct Findings {
    counts: ByKind<u64>,
    pub changes: Changes,
    pub details: Vec<Difference>,
    /// Whether the record could not be read at all.
    pub unread: bool,
    room: ByKind<usize>,
    /// Covers every difference in full, and nothing that is the same on both sides.
    fingerprint: Xxh3Default,
}

impl Findings {
    pub fn new(room: ByKind<usize>) -> Self {
        Self {
            counts: Default::default(),
            changes: Changes::default(),
            details: Vec::new(),
            unread: false,
            room,
            fingerprint: Xxh3Default::new(),
        }
    }

    /// Counts differences that are all the same change.
    pub fn count(&mut self, kind: Kind, change: String, count: u64) {
        self.counts[kind as usize] += count;
        *self.changes.entry((kind, change)).or_default() += count;
    }

    /// Adds what identifies a difference to the fingerprint.
    pub fn mark(&mut self, parts: &[&[u8]]) {
        for part in parts {
            self.fingerprint.update(&(part.len() as u64).to_be_bytes());
            self.fingerprint.update(part);
        }
    }

    pub fn has_room(&self, kind: Kind) -> bool {
        self.room[kind as usize] > 0
    }

    /// Keeps a difference if there is room. It is only put into words then.
    pub fn show(&mut self, kind: Kind, difference: impl FnOnce() -> Difference) {
        if self.has_room(kind) {
            self.room[kind as usize] -= 1;
            self.details.push(difference());
        }
    }

    /// Records a difference of a whole record.
    pub fn whole(&mut self, kind: Kind, change: &str, a: Option<String>, b: Option<String>) {
        self.count(kind, change.into(), 1);
        self.mark(&[change.as_bytes()]);
        self.show(kind, || Difference { kind, pos: None, what: String::new(), path: String::new(), a, b });
    }

    pub fn counts(&self) -> Counts {
        Kind::ALL.into_iter().zip(self.counts).filter(|&(_, count)| count > 0).collect()
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn fingerprint(&self) -> u128 {
        self.fingerprint.digest128()
    }
}
