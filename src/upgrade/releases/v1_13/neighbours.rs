//! States that the flattening takes from the block above or below, or from a block entity.

use foldhash::HashMap;

use super::flatten_chunk::Section;
use crate::nbt::{Compound, Value};
use crate::upgrade::legacy::{blocks, items, section, state};
use crate::upgrade::releases::recurring::dye;
use crate::upgrade::{UnknownIds, edit::Edit};

/// Cells in one layer of a section.
const LAYER: i32 = 256;

/// How a block depends on what is around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    Snowy,
    Door,
    UpperPlant,
    Pumpkin,
    NoteBlock,
    FlowerPot,
    Bed,
    Banner,
    Skull,
}

impl Rule {
    pub fn of(id: usize, data: usize) -> Option<Self> {
        Some(match (id, data) {
            (2 | 110, _) | (3, 2) => Self::Snowy,
            (64 | 71 | 193..=197, _) => Self::Door,
            (175, 8..=11) => Self::UpperPlant,
            (86, _) => Self::Pumpkin,
            (25, _) => Self::NoteBlock,
            (140, _) => Self::FlowerPot,
            (26, _) => Self::Bed,
            (176 | 177, _) => Self::Banner,
            (144, _) => Self::Skull,
            _ => return None,
        })
    }
}

/// A chunk's sections as one run of cells, numbered upward from y = 0.
struct Column<'a> {
    sections: HashMap<i32, &'a mut Section>,
}

impl Column<'_> {
    fn get(&self, cell: i32) -> &Value {
        const NOTHING: &Value = &Value::Byte(0);
        let section = self.sections.get(&(cell >> 12));
        section.map_or(NOTHING, |section| &section.palette[usize::from(section.cells[cell as usize & 4095])])
    }

    fn set(&mut self, cell: i32, state: Compound) {
        if let Some(section) = self.sections.get_mut(&(cell >> 12)) {
            section.set(cell as usize & 4095, state);
        }
    }

    fn follow_neighbour(&mut self, cell: i32, rule: Rule) {
        let name = |cell| state::name(self.get(cell));
        let settled = match rule {
            Rule::Snowy if name(cell + LAYER) == "snow" => state::new(name(cell), &[("snowy", "true")]),
            Rule::Pumpkin if matches!(name(cell - LAYER), "grass_block" | "dirt") => state::new("pumpkin", &[]),
            Rule::UpperPlant => match name(cell - LAYER) {
                plant @ ("sunflower" | "lilac" | "tall_grass" | "large_fern" | "rose_bush" | "peony") => {
                    state::new(plant, &[("half", "upper")])
                }
                _ => return,
            },
            _ => return,
        };
        self.set(cell, settled);
    }

    /// The lower half stored which way a door faces and whether it is open; the upper, its hinge and power.
    fn join_door(&mut self, cell: i32, from_alpha: bool) {
        let (lower, upper) = (self.get(cell), self.get(cell + LAYER));
        if state::property(lower, "half") != "lower" || state::name(lower) != state::name(upper) {
            return;
        }
        let [lower, upper] = ["lower", "upper"].map(|half| {
            let properties = [
                ("facing", state::property(lower, "facing")),
                ("half", half),
                ("hinge", if from_alpha { "left" } else { state::property(upper, "hinge") }),
                ("open", state::property(lower, "open")),
                ("powered", if from_alpha { "false" } else { state::property(upper, "powered") }),
            ];
            state::new(state::name(lower), &properties)
        });
        self.set(cell, lower);
        self.set(cell + LAYER, upper);
    }
}

/// Gives each dependent cell its state. The block entities of note blocks and pots are used up.
pub(super) fn settle(sections: &mut [Option<Section>], level: &mut Compound, unknown_ids: &mut UnknownIds) {
    // Of two sections with one Y, the game keeps the last.
    let mut column = Column { sections: sections.iter_mut().flatten().map(|section| (section.y, section)).collect() };
    let mut dependent = Vec::new();
    for (y, section) in &column.sections {
        dependent.extend(section.dependent.iter().map(|&(cell, rule)| (y << 12 | cell as i32, rule)));
    }
    let from_alpha = level.flag("convertedFromAlphaFormat") == Some(true);
    let mut waiting = HashMap::default();
    dependent.sort_unstable_by_key(|&(cell, _)| cell);
    for (cell, rule) in dependent {
        match rule {
            Rule::Snowy | Rule::UpperPlant | Rule::Pumpkin => column.follow_neighbour(cell, rule),
            Rule::Door => column.join_door(cell, from_alpha),
            _ => drop(waiting.insert(cell, rule)),
        }
    }
    if waiting.is_empty() {
        return;
    }
    let mut orphans = waiting.clone();
    let follow = |block_entity: &mut Value| {
        let Some(block_entity) = block_entity.as_compound_mut() else { return true };
        let pos = section::block_pos(block_entity);
        let Ok(y) = i16::try_from(pos.y) else { return true };
        let cell = i32::from(y) * LAYER + (pos.cell() & 255) as i32;
        let Some(&rule) = waiting.get(&cell) else { return true };
        if orphans.remove(&cell).is_some()
            && let Some(settled) = follow_block_entity(rule, column.get(cell), block_entity, unknown_ids)
        {
            column.set(cell, settled);
        }
        !matches!(rule, Rule::NoteBlock | Rule::FlowerPot)
    };
    if let Some(block_entities) = level.list_mut("TileEntities") {
        // Of two at one position, the game heeds the last.
        block_entities.reverse();
        block_entities.retain_mut(follow);
        block_entities.reverse();
    }
    // Nothing says whose skull these are, so the game removes them.
    for (cell, _) in orphans.into_iter().filter(|&(_, rule)| rule == Rule::Skull) {
        column.set(cell, state::new("air", &[]));
    }
}

fn follow_block_entity(
    rule: Rule,
    block: &Value,
    block_entity: &mut Compound,
    unknown_ids: &mut UnknownIds,
) -> Option<Compound> {
    let int = |key| block_entity.int(key).unwrap_or(0);
    let dyed = |colour: i32, undyed: &str| {
        let colour = (0..16).contains(&colour).then(|| dye(colour))?;
        let mut dyed = block.as_compound()?.clone();
        dyed.insert("Name", format!("minecraft:{colour}{}", state::name(block).strip_prefix(undyed)?));
        Some(dyed)
    };
    match rule {
        Rule::Bed => dyed(int("color"), "red"),
        Rule::Banner => dyed(15i32.wrapping_sub(int("Base")), "white"),
        Rule::NoteBlock => {
            let (note, powered) = (int("note").clamp(0, 24), block_entity.flag("powered") == Some(true));
            Some(state::new("note_block", &[("note", &note.to_string()), ("powered", &powered.to_string())]))
        }
        Rule::FlowerPot => {
            let item = block_entity.str("Item").unwrap_or_else(|| items::from_id(int("Item"), unknown_ids));
            Some(blocks::pot_of_item(item, int("Data")))
        }
        Rule::Skull => {
            let skull = skull(int("SkullType"), state::property(block, "facing"), int("Rot"));
            block_entity.remove_all(&["SkullType", "Rot", "facing"]);
            Some(skull)
        }
        Rule::Snowy | Rule::Door | Rule::UpperPlant | Rule::Pumpkin => None,
    }
}

/// `facing` is empty for a skull on the floor.
fn skull(kind: i32, facing: &str, rotation: i32) -> Compound {
    const KINDS: [(&str, &str); 6] = [
        ("skeleton", "skull"),
        ("wither_skeleton", "skull"),
        ("zombie", "head"),
        ("player", "head"),
        ("creeper", "head"),
        ("dragon", "head"),
    ];
    match usize::try_from(kind).ok().and_then(|kind| KINDS.get(kind)) {
        Some((owner, part)) if !facing.is_empty() => state::new(&format!("{owner}_wall_{part}"), &[("facing", facing)]),
        Some((owner, part)) if (0..16).contains(&rotation) => {
            state::new(&format!("{owner}_{part}"), &[("rotation", &rotation.to_string())])
        }
        _ => state::new("skeleton_wall_skull", &[("facing", "north")]),
    }
}
