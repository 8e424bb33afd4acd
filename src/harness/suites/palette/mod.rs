//! The `palette` suite: saved containers at every width, and edits to a resident section.

mod edits;
mod packing;

use std::fmt::Display;

use serde_json::Value;

use super::registry::is_current;
use crate::harness::ops::Operation;
use crate::harness::ops::palette::{ContainerKind, Edit, Edited, Layout, Pack, Shape, Unpack};
use crate::harness::wire::{Cells, Words};
use crate::harness::{Difference, Plan, Random, Request, Rule, Smaller, Sources, Suite, smaller};
use crate::{DataVersion, Result};

const UNPACKED: Rule = Rule::required(
    "unpack-cells",
    "Indexes fill each word from its lowest bit, at the width that the palette's size gives; unused bits mean nothing.",
);
const WORD_COUNT: Rule = Rule::required(
    "word-count",
    "The width is 0 for one entry, else ceil(log2 size), at least 4 for blocks; from 1.16 no index crosses a word.",
);
const PACKED: Rule = Rule::required("pack-words", "Saved words must unpack to the cells that were packed.");
const UNUSED_BITS: Rule = Rule::quirk("unused-bits", "The game leaves a word's unused bits 0.");
const OLD_STATE: Rule = Rule::required("old-state", "A replacement must return the state that was in the cell.");
const FINAL_STATE: Rule = Rule::required("final-state", "A cell must hold the state last put in it.");
const SAVED: Rule = Rule::required("saved-section", "A section's saved palette and words must give back its cells.");
const SAVED_ORDER: Rule =
    Rule::quirk("saved-order", "The game saves only the states in use, in order of first occurrence.");

pub(super) struct PaletteSuite;

impl Suite for PaletteSuite {
    fn name(&self) -> &'static str {
        "palette"
    }

    fn about(&self) -> &'static str {
        "Packed blocks and biomes at every width, and edits to a section"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[Unpack::NAME, Pack::NAME, Edit::NAME]
    }

    fn fixed(&self) -> Sources<'_> {
        Box::new(packing::named().chain(packing::sweep()).chain(edits::named()))
    }

    fn seeded_count(&self) -> u64 {
        640
    }

    fn seeded(&self, random: &mut Random, _: &Plan) -> Option<Request> {
        Some(if random.index() % 4 == 3 { Request::new(&edits::seeded(random)) } else { packing::seeded(random) })
    }

    fn applies(&self, request: &Request, plan: &Plan) -> bool {
        match (shape(request), plan.data_version) {
            (Some(Shape { layout: Layout::Spanning, .. }), Some(version)) => version < DataVersion::PADDED_PACKING,
            (Some(Shape { kind: ContainerKind::Blocks, size: 2.., .. }), Some(version)) => {
                version >= DataVersion::PADDED_PACKING
            }
            (Some(_), Some(version)) => version >= DataVersion::SECTION_CONTAINERS,
            _ => is_current(plan),
        }
    }

    fn judge(&self, request: &Request, expected: &Value, found: &Value) -> Result<Option<Difference>> {
        Ok(match request.op() {
            _ if expected == found => None,
            Unpack::NAME => {
                first(UNPACKED, "cells", &Unpack::output(expected)?.cells.0, &Unpack::output(found)?.cells.0)
            }
            Pack::NAME => judge_words(&request.parse()?, Pack::output(expected)?.data, Pack::output(found)?.data),
            _ => judge_section(Edit::output(expected)?, Edit::output(found)?),
        })
    }

    fn values(&self, request: &Request, expected: &Value) -> u64 {
        match shape(request) {
            Some(shape) => shape.format().cells() as u64,
            None => Edit::output(expected).map_or(0, |edited| edited.old.0.len() + edited.cells.0.len()) as u64,
        }
    }

    fn shrink<'a>(&'a self, request: &'a Request, _: &'a Difference) -> Smaller<'a> {
        if let Ok(Unpack { data, .. }) = request.parse() {
            Box::new(zeroed(data.0).map(|words| request.with("data", Words(words))))
        } else if let Ok(Pack { cells, .. }) = request.parse() {
            Box::new(zeroed(cells.0).map(|cells| request.with("cells", Cells(cells))))
        } else {
            let fewer =
                |edit: Edit| smaller::without_runs(edit.steps().to_vec()).map(move |steps| Edit::new(edit.fill, steps));
            Box::new(request.parse().into_iter().flat_map(fewer).map(|edit| Request::new(&edit)))
        }
    }

    fn cause(&self, request: &Request) -> Option<String> {
        let cause = match shape(request)? {
            Shape { size: 1, .. } => "a palette of one",
            Shape { kind: ContainerKind::Biomes, .. } => "biomes",
            Shape { layout: Layout::Spanning, .. } => "spanning blocks",
            _ => "padded blocks",
        };
        Some(cause.into())
    }

    fn show(&self, request: &Request) -> Option<String> {
        let Some(Shape { size, .. }) = shape(request) else {
            let edit: Edit = request.parse().ok()?;
            let step = |&[cell, state]: &[u16; 2]| match cell {
                Edit::COMPACT => "compact".into(),
                _ => format!("cell {cell} = {state}"),
            };
            return Some(format!("filled with {}: {}", edit.fill, abridged(edit.steps().iter().map(step))));
        };
        let (len, unit, listed) = match request.parse() {
            Ok(Unpack { data, .. }) => (data.0.len(), "words", non_zero(&data.0, |word| format!("{word:#018x}"))),
            Err(_) => {
                let cells = request.parse::<Pack>().ok()?.cells.0;
                (cells.len(), "cells", non_zero(&cells, u16::to_string))
            }
        };
        Some(format!("{}, palette size {size}: {len} {unit}, 0 unless listed: {listed}", self.cause(request)?))
    }
}

/// The shape of a request to pack or unpack.
fn shape(request: &Request) -> Option<Shape> {
    serde::Deserialize::deserialize(request.fields()).ok()
}

/// The first place where two lists differ.
fn first<T: PartialEq + Display>(rule: Rule, name: &str, expected: &[T], found: &[T]) -> Option<Difference> {
    if expected.len() != found.len() {
        return Some(rule.broken(format_args!("{name}.length"), expected.len(), found.len()));
    }
    let at = expected.iter().zip(found).position(|(a, b)| a != b)?;
    Some(rule.broken(format_args!("{name}[{at}]"), &expected[at], &found[at]))
}

fn unpacked(shape: Shape, data: &Words) -> Option<Vec<u16>> {
    Some(Unpack { shape, data: data.clone() }.answer().ok()?.cells.0)
}

fn first_word(rule: Rule, expected: &Words, found: &Words) -> Option<Difference> {
    let hex = |words: &Words| words.0.iter().map(|word| format!("{word:#018x}")).collect::<Vec<_>>();
    first(rule, "data", &hex(expected), &hex(found))
}

/// Any difference from the reference's words is reported. Our own unpacking only decides its tier.
fn judge_words(request: &Pack, expected: Words, found: Words) -> Option<Difference> {
    let rule = if expected.0.len() != found.0.len() {
        WORD_COUNT
    } else if unpacked(request.shape, &found).as_ref() == Some(&request.cells.0) {
        UNUSED_BITS
    } else {
        PACKED
    };
    first_word(rule, &expected, &found)
}

fn judge_section(expected: Edited, found: Edited) -> Option<Difference> {
    let shape = Shape { kind: ContainerKind::Blocks, layout: Layout::Padded, size: found.palette.len() };
    let state = |index: u16| found.palette[usize::from(index)];
    let loaded = unpacked(shape, &found.data).map(|cells| cells.into_iter().map(state).collect::<Vec<_>>());
    let saved = if loaded.as_ref() == Some(&expected.cells.0) { SAVED_ORDER } else { SAVED };
    first(OLD_STATE, "old", &expected.old.0, &found.old.0)
        .or_else(|| first(FINAL_STATE, "cells", &expected.cells.0, &found.cells.0))
        .or_else(|| first(saved, "palette", &expected.palette, &found.palette))
        .or_else(|| first_word(saved, &expected.data, &found.data))
}

/// `items` with runs of those that are not 0 made 0. A container's length is fixed, so this is how it gets simpler.
fn zeroed<T: Copy + Default + PartialEq>(items: Vec<T>) -> impl Iterator<Item = Vec<T>> {
    let set: Vec<usize> = (0..items.len()).filter(|&at| items[at] != T::default()).collect();
    smaller::runs(set.len()).map(move |run| {
        let mut items = items.clone();
        set[run].iter().for_each(|&at| items[at] = T::default());
        items
    })
}

fn non_zero<T: Default + PartialEq>(items: &[T], spell: fn(&T) -> String) -> String {
    let set = items.iter().enumerate().filter(|(_, item)| **item != T::default());
    abridged(set.map(|(at, item)| format!("[{at}] = {}", spell(item))))
}

fn abridged(mut items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<_> = items.by_ref().take(40).collect();
    shown.extend(Some(items.count()).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more")));
    if shown.is_empty() { "none".into() } else { shown.join(", ") }
}
