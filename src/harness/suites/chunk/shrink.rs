//! Making a chunk smaller by its structure: fewer sections, fields, palette entries and cells.

use std::collections::VecDeque;
use std::iter;
use std::rc::Rc;

use super::draft::container;
use crate::harness::ops::chunk::Roundtrip;
use crate::harness::smaller::{self, runs};
use crate::harness::wire::Bytes;
use crate::harness::{Difference, Request, Smaller};
use crate::nbt::{Compound, Value};
use crate::palette::Format;
use crate::{DataVersion, Limits};

/// Without these a chunk is not one, or its cells mean something else.
const ESSENTIAL: &str = "DataVersion Level xPos zPos sections Sections Y palette data Palette BlockStates Blocks Data";
/// The game always writes these, so an implementation may insist on them. They can only be emptied.
const EXPECTED: &str = "yPos Status LastUpdate InhabitedTime Heightmaps HeightMap structures starts References block_entities \
    TileEntities block_ticks fluid_ticks Entities Biomes block_states biomes id x y z i t p";
/// The most lists and compounds that are tried in one pass.
const MOST_PLACES: usize = 4096;

/// The way to a value: at each level, the index of an element or of an entry.
type Place = Vec<usize>;
type Values = Box<dyn Iterator<Item = Value>>;

pub(super) fn smaller<'a>(request: &'a Request, difference: &Difference) -> Option<Smaller<'a>> {
    let root = Compound::from_bytes(&request.parse::<Roundtrip>().ok()?.bytes.0, &Limits::DEFAULT).ok()?;
    let version = root.int("DataVersion").map_or(DataVersion::UNSTAMPED, DataVersion);
    // A refusal must not turn into the refusal of a chunk that the game would never have written.
    let refused = ["accept-valid", "crash", "timeout", "unsupported"].contains(&difference.rule.id);
    let root = Rc::new(Value::from(root));
    let chunks = places(&root).into_iter().flat_map(move |(place, key)| {
        let root = root.clone();
        let value = at(&root, &place).clone();
        let values =
            without_parts(value.clone(), refused).chain(simpler_cells(value, &key, version).into_iter().flatten());
        values.filter_map(move |value| {
            let mut root = Value::clone(&root);
            *at_mut(&mut root, &place) = value;
            root.as_compound()?.to_bytes().ok()
        })
    });
    Some(Box::new(smaller::lists(request).chain(chunks.map(|bytes| request.with("bytes", Bytes(bytes))))))
}

/// Every list and compound outside a palette, outermost first, each with its key.
fn places(root: &Value) -> Vec<(Place, String)> {
    let (mut places, mut waiting) = (Vec::new(), VecDeque::from([(Place::new(), String::new())]));
    while let Some((place, key)) = waiting.pop_front() {
        let children: Box<dyn Iterator<Item = (&str, &Value)>> = match at(root, &place) {
            Value::Compound(compound) => {
                Box::new(compound.iter().map(|(key, value)| (key.as_str().unwrap_or(""), value)))
            }
            value => Box::new(value.as_list().unwrap_or_default().iter().map(|value| ("", value))),
        };
        let nested = children.enumerate().filter(|(_, (key, value))| {
            matches!(value, Value::Compound(_) | Value::List(_)) && !key.eq_ignore_ascii_case("palette")
        });
        let room = MOST_PLACES.saturating_sub(places.len() + waiting.len());
        waiting.extend(nested.take(room).map(|(index, (key, _))| ([&place[..], &[index]].concat(), key.into())));
        places.push((place, key));
    }
    places
}

fn at<'a>(root: &'a Value, place: &[usize]) -> &'a Value {
    place.iter().fold(root, |value, &index| match value {
        Value::Compound(compound) => &compound.iter().as_slice()[index].1,
        value => &value.as_list().expect("places lead through lists and compounds")[index],
    })
}

fn at_mut<'a>(root: &'a mut Value, place: &[usize]) -> &'a mut Value {
    place.iter().fold(root, |value, &index| {
        let child = match value {
            Value::Compound(compound) => compound.iter_mut().nth(index).map(|(_, child)| child),
            value => value.as_list_mut().and_then(|list| list.get_mut(index)),
        };
        child.expect("places lead through lists and compounds")
    })
}

fn without_parts(value: Value, keep_expected: bool) -> Values {
    match value {
        Value::List(list) => Box::new(smaller::without_runs(list).map(Value::List)),
        Value::Compound(compound) => {
            let kept = || ESSENTIAL.split(' ').chain(EXPECTED.split(' ').filter(|_| keep_expected));
            let (fixed, loose): (Vec<_>, Vec<_>) =
                compound.into_iter().partition(|(key, _)| kept().any(|kept| *key == kept));
            Box::new(
                smaller::without_runs(loose)
                    .map(move |loose| Compound::from_entries([fixed.clone(), loose].concat()).into()),
            )
        }
        _ => Box::new(iter::empty()),
    }
}

/// A container without some palette entries, and then with some cells set to the first entry.
fn simpler_cells(value: Value, key: &str, version: DataVersion) -> Option<Values> {
    let Value::Compound(holder) = value else { return None };
    let (format, keys) = match key {
        "biomes" => (Format::Biomes, ["palette", "data"]),
        "block_states" => (Format::Blocks, ["palette", "data"]),
        _ => (Format::of_blocks(version), ["Palette", "BlockStates"]),
    };
    let palette = Rc::new(holder.list(keys[0])?.to_vec());
    let words = if let Some(Value::LongArray(words)) = holder.get(keys[1]) { &words[..] } else { &[] };
    let cells = Rc::new(format.unpack(palette.len(), words).ok()?);

    let (entries, indexes) = (palette.clone(), cells.clone());
    let fewer_entries = runs(palette.len()).skip(1).map(move |run| {
        let renumber = |&cell: &u16| match usize::from(cell) {
            index if index < run.start => cell,
            index if index < run.end => 0,
            _ => cell - run.len() as u16,
        };
        ([&entries[..run.start], &entries[run.end..]].concat(), indexes.iter().map(renumber).collect::<Vec<_>>())
    });
    let used: Vec<_> = (0..cells.len()).filter(|&cell| cells[cell] != 0).collect();
    let fewer_cells = runs(used.len()).map(move |run| {
        let mut cells = cells.to_vec();
        used[run].iter().for_each(|&cell| cells[cell] = 0);
        (palette.to_vec(), cells)
    });
    Some(Box::new(fewer_entries.chain(fewer_cells).map(move |(palette, cells)| {
        let mut holder = holder.clone();
        holder.remove(keys[1]);
        holder.extend(container(format, keys, palette, &cells));
        holder.into()
    })))
}
