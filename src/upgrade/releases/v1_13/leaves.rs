//! Leaves learn how far they are from a log, within their own chunk.

use foldhash::HashMap;

use crate::Result;
use crate::nbt::{Compound, Number, Value};
use crate::palette::Format;
use crate::upgrade::legacy::{section, state};
use crate::upgrade::{edit::Edit, run::Run};

const WOODS: [&str; 6] = ["oak", "spruce", "birch", "jungle", "acacia", "dark_oak"];

/// The distance of a leaf with no log in reach.
const FAR: u8 = 7;
/// In place of a distance, for a block that is neither log nor leaf. No search can improve on it.
const OTHER: u8 = 1;
const LOG: u8 = 0;

/// A section with logs or leaves.
struct Section {
    /// Among the chunk's sections.
    position: usize,
    y: i32,
    cells: Vec<u16>,
    distances: Vec<u8>,
    /// The cells that are leaves.
    leaves: Vec<usize>,
}

fn starting_distance(block: &Value) -> u8 {
    match state::name(block).rsplit_once('_') {
        Some((wood, "leaves")) if WOODS.contains(&wood) => FAR,
        Some((wood, "bark")) if WOODS.contains(&wood) => LOG,
        Some((wood, "log")) if WOODS.contains(&wood.strip_prefix("stripped_").unwrap_or(wood)) => LOG,
        _ => OTHER,
    }
}

pub(super) fn measure_distances(chunk: &mut Compound, _: &mut Run) -> Result<()> {
    let Some(level) = chunk.compound_mut("Level") else { return Ok(()) };
    section::check_count(level)?;
    let mut sections = Vec::new();
    let mut logs = Vec::new();
    for (position, stored) in section::all(level).enumerate() {
        let Some((palette, _)) = section::packed(stored) else { continue };
        let starts: Vec<u8> = palette.iter().map(starting_distance).collect();
        if starts.iter().all(|&start| start == OTHER) {
            continue;
        }
        let cells = section::spanning_cells(stored)?;
        let distances: Vec<u8> = cells.iter().map(|&index| starts[usize::from(index)]).collect();
        logs.extend(memchr::memchr_iter(LOG, &distances).map(|cell| (sections.len(), cell)));
        let leaves = memchr::memchr_iter(FAR, &distances).collect();
        sections.push(Section { position, y: section::y(stored), cells, distances, leaves });
    }
    spread(&mut sections, logs);

    let sides = sections.iter().flat_map(|section| &section.leaves).fold(0, |sides, &cell| sides | section::side(cell));
    let mut stored: Vec<_> = level.each("Sections").collect();
    for section in sections {
        store(stored[section.position], section)?;
    }
    if sides != 0 {
        let upgrade_data = level.child("UpgradeData");
        upgrade_data.insert("Sides", upgrade_data.number("Sides").map_or(0, Number::byte) | sides as i8);
    }
    Ok(())
}

/// Searches breadth first from the logs, each given as a section and a cell.
fn spread(sections: &mut [Section], mut front: Vec<(usize, usize)>) {
    let by_y: HashMap<i32, usize> = sections.iter().enumerate().map(|(index, section)| (section.y, index)).collect();
    for distance in 1..FAR {
        let mut next = Vec::new();
        for (here, cell) in front {
            let (x, z, y) = (cell & 15, cell >> 4 & 15, cell >> 8);
            let across = |step: i32| by_y.get(&(sections[here].y + step)).copied();
            let around = [
                (x > 0).then(|| (here, cell - 1)),
                (x < 15).then_some((here, cell + 1)),
                (z > 0).then(|| (here, cell - 16)),
                (z < 15).then_some((here, cell + 16)),
                if y > 0 { Some((here, cell - 256)) } else { across(-1).map(|below| (below, cell + 15 * 256)) },
                if y < 15 { Some((here, cell + 256)) } else { across(1).map(|above| (above, cell & 255)) },
            ];
            for (section, cell) in around.into_iter().flatten() {
                if sections[section].distances[cell] > distance {
                    sections[section].distances[cell] = distance;
                    next.push((section, cell));
                }
            }
        }
        front = next;
    }
}

/// Respells the leaves in the palette as far ones, and adds an entry for each nearer sort that is used.
fn store(stored: &mut Compound, mut section: Section) -> Result<()> {
    let Some(palette) = stored.list_mut("Palette") else { return Ok(()) };
    let leaf = |like: &Value, persistent: &str, distance: u8| {
        Value::from(state::new(state::name(like), &[("persistent", persistent), ("distance", &distance.to_string())]))
    };
    for block in palette.iter_mut().filter(|block| starting_distance(block) == FAR) {
        *block = leaf(block, if state::property(block, "decayable") == "false" { "true" } else { "false" }, FAR);
    }
    let far_entries = palette.len();
    let mut nearer = vec![[None; FAR as usize]; far_entries];
    for &cell in &section.leaves {
        let (far, distance) = (usize::from(section.cells[cell]), section.distances[cell]);
        let Some(index) = nearer[far].get_mut(usize::from(distance)) else { continue };
        section.cells[cell] = *index.get_or_insert_with(|| {
            let block = leaf(&palette[far], state::property(&palette[far], "persistent"), distance);
            let known = palette[far_entries..].iter().position(|known| *known == block);
            let index = known.map_or(palette.len(), |position| far_entries + position);
            palette.extend(known.is_none().then_some(block));
            index as u16
        });
    }
    if palette.len() > far_entries {
        let words = Format::SpanningBlocks.pack(palette.len(), &section.cells)?;
        stored.insert("BlockStates", words);
    }
    Ok(())
}
