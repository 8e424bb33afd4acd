//! Cases that edit a resident section.

use crate::harness::ops::palette::Edit;
use crate::harness::{Random, Request, Source};

/// The block states of 26.3.
const STATES: u16 = 35_723;
const CELLS: u16 = 4096;
const COMPACT: [u16; 2] = [Edit::COMPACT, 0];

type Named = (&'static str, fn() -> Edit);

/// Gives `count` cells a state each, counting down from the highest id.
fn distinct(count: u16) -> impl Iterator<Item = [u16; 2]> {
    (0..count).map(|cell| [cell, STATES - 1 - cell])
}

fn paint(cells: std::ops::Range<u16>, state: u16) -> impl Iterator<Item = [u16; 2]> {
    cells.map(move |cell| [cell, state])
}

pub(super) fn named<'a>() -> impl Iterator<Item = Source<'a>> + Send {
    let cases: [Named; 9] = [
        ("untouched", || Edit::new(STATES - 1, [])),
        ("same-state-again", || Edit::new(1, [[0, 1], COMPACT, [4095, 1]])),
        ("order-of-first-occurrence", || Edit::new(0, [[9, 1], [4, 2], [0, 3]])),
        ("unused-slot-is-reused", || Edit::new(0, [[1, 7], [2, 8], [1, 0], [3, 9], [4, 7], [2, 9]])),
        ("cell-out-of-range", || Edit::new(0, [[CELLS, 1]])),
        ("4096-distinct-states", || Edit::new(0, distinct(CELLS).chain([[7, 1], [8, 1], [9, 2]]))),
        ("every-state-through-one-cell", || Edit::new(1, (0..STATES).map(|state| [2730, state]))),
        ("collapse-to-the-fill", || Edit::new(5, distinct(300).chain(paint(0..300, 5)).chain([COMPACT, [0, 5]]))),
        ("collapse-to-another-state", || Edit::new(5, distinct(17).chain(paint(0..CELLS, 9)))),
    ];
    let named = cases.map(|(name, edit)| Source::lazy(format!("edit/{name}"), move || Request::new(&edit())));
    // With the fill, `count` more states put the section just under, at and over each change of width.
    let counts = (4..=9).flat_map(|bits| (1 << bits) - 2..=1 << bits);
    named.into_iter().chain(counts.flat_map(|count| {
        let there_and_back = move || {
            let back = paint(1..count, 0).chain([COMPACT, [4095, 1]]);
            Edit::new(0, distinct(count).chain([[0, 2], COMPACT, [1, 3]]).chain(back))
        };
        [
            Source::lazy(format!("edit/grow-to/{}", count + 1), move || Request::new(&Edit::new(0, distinct(count)))),
            Source::lazy(format!("edit/shrink-from/{}", count + 1), move || Request::new(&there_and_back())),
        ]
    }))
}

/// Brings a section near a change of width, then plays a few short runs of steps in a random order. The runs share
/// cells and states, so slots are freed and reused, and repeating them keeps recordings small.
pub(super) fn seeded(random: &mut Random) -> Edit {
    let fill = random.draw(0..STATES);
    let count = *random.pick(&[0, 2, 6, 10, 12, 13, 14, 15, 16, 30, 62, 252]);
    let mut steps: Vec<_> = distinct(count).collect();
    let cells: Vec<u16> =
        (0..10).map(|_| if random.one_in(2) { random.draw(0..=count) } else { random.draw(0..CELLS) }).collect();
    let mut states = vec![fill, fill, STATES - 1, STATES - 2];
    states.extend((0..random.draw(1..14)).map(|_| random.draw(0..STATES)));
    let mut step = |_| if random.one_in(40) { COMPACT } else { [*random.pick(&cells), *random.pick(&states)] };
    // Three steps are a whole number of base64 groups.
    let runs: Vec<Vec<_>> = (0..6).map(|_| (0..12).map(&mut step).collect()).collect();
    (0..60).for_each(|_| steps.extend(random.pick(&runs)));
    Edit::new(fill, steps)
}
