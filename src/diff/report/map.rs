//! A dimension's chunks, laid out for drawing.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::diff::Counts;
use crate::diff::outcome::{Note, RegionResult, Slots, add};
use crate::diff::text::counts_in_words;
use crate::pos::{ChunkPos, RegionPos};
use crate::storage::Dimension;

/// Empty land wider than this, in chunks, is drawn this wide, so that far-flung regions share a map.
const WIDEST_GAP: i64 = 6;
/// The fewest chunks that the width of the page is shared between.
const LEAST_SPAN: i64 = 32;

/// One chunk is one unit.
pub(super) struct Map {
    pub dimension: String,
    /// The SVG's `viewBox`.
    pub view: String,
    /// The range of block coordinates.
    pub extent: String,
    /// For each look, its class and an SVG path.
    pub layers: [(&'static str, String); 3],
    /// Regions first, so that a chunk's own spot lies over its region's.
    pub spots: Vec<Spot>,
}

/// A shape that can be clicked, and what it then shows.
pub(super) struct Spot {
    pub path: String,
    pub title: String,
    pub counts: String,
    pub lines: Vec<String>,
}

/// Where each coordinate of one axis is drawn.
struct Axis(BTreeMap<i32, i64>);

impl Axis {
    fn new(used: BTreeSet<i32>) -> Self {
        let place = |last: &mut Option<(i32, i64)>, n: i32| {
            let at = last.map_or(0, |(before, at)| at + (i64::from(n) - i64::from(before)).min(WIDEST_GAP + 1));
            *last = Some((n, at));
            *last
        };
        Self(used.into_iter().scan(None, place).collect())
    }

    fn span(&self) -> i64 {
        self.0.values().last().map_or(0, |last| last + 1)
    }

    fn blocks(&self) -> String {
        let [first, last] = [self.0.keys().next(), self.0.keys().last()].map(|n| n.map_or(0, |&n| i64::from(n) * 16));
        format!("{first} to {}", last + 15)
    }
}

impl Map {
    /// `regions` are those of one dimension, of every kind.
    pub fn new(dimension: &Dimension, regions: &[RegionResult], notes: &[Note]) -> Self {
        let compared = || regions.iter().flat_map(|region| region.chunks(&region.compared));
        let (x, z) =
            (Axis::new(compared().map(|pos| pos.x).collect()), Axis::new(compared().map(|pos| pos.z).collect()));
        let place = |pos: ChunkPos| Some((*z.0.get(&pos.z)?, *x.0.get(&pos.x)?));
        let draw = |regions: &mut dyn Iterator<Item = &RegionResult>, slots: fn(&RegionResult) -> &Slots| {
            path(regions.flat_map(|region| region.chunks(slots(region))).filter_map(place).collect())
        };
        let layers = [
            ("same", draw(&mut regions.iter(), |region| &region.compared)),
            ("known", draw(&mut regions.iter(), |region| &region.differing)),
            ("differs", draw(&mut regions.iter(), |region| &region.failing)),
        ];

        let mut by_region = BTreeMap::<_, Vec<_>>::new();
        let differing = regions.iter().filter(|region| !region.differing.is_empty());
        differing.for_each(|region| by_region.entry(RegionPos::new(region.x, region.z)).or_default().push(region));
        let mut spots = Vec::new();
        for (pos, kinds) in by_region {
            let mut counts = Counts::new();
            kinds.iter().for_each(|region| add(&mut counts, &region.counts));
            let lines = vec![
                "These are the counts of the whole region. To see each difference, compare its file alone.".into(),
            ];
            let path = draw(&mut kinds.into_iter(), |region| &region.differing);
            spots.push(Spot {
                path,
                title: format!("{dimension} region {pos}"),
                counts: counts_in_words(&counts),
                lines,
            });
        }
        let mut by_chunk = BTreeMap::<_, (Counts, Vec<String>)>::new();
        for note in notes.iter().filter(|note| note.dimension == *dimension) {
            let (counts, lines) = by_chunk.entry(note.chunk).or_default();
            add(counts, &note.counts);
            lines.extend_from_slice(&note.lines);
        }
        for (pos, (counts, lines)) in by_chunk {
            let path = path(place(pos).into_iter().collect());
            spots.push(Spot {
                path,
                title: format!("{dimension} chunk {pos}"),
                counts: counts_in_words(&counts),
                lines,
            });
        }

        let width = x.span().max(z.span()).max(LEAST_SPAN);
        let view = format!("{} -1 {} {}", (x.span() - width) / 2 - 1, width + 2, z.span() + 2);
        Self {
            dimension: dimension.to_string(),
            view,
            extent: format!("x {}, z {}", x.blocks(), z.blocks()),
            layers,
            spots,
        }
    }
}

/// An SVG path that covers these (row, column) squares, a run at a time.
fn path(mut squares: Vec<(i64, i64)>) -> String {
    squares.sort_unstable();
    squares.dedup();
    let mut path = String::new();
    for run in squares.chunk_by(|a, b| (a.0, a.1 + 1) == *b) {
        let _ = write!(path, "M{} {}h{len}v1h-{len}z", run[0].1, run[0].0, len = run.len());
    }
    path
}
