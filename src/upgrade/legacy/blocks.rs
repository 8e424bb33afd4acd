//! What each block id and data value became in 1.13.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{items, number, state};
use crate::nbt::{Compound, Value, compound};
use crate::upgrade::edit::bare;
use crate::upgrade::{UnknownIds, table::rows};

type Properties = Vec<(&'static str, &'static str)>;

/// Vanilla ids have 8 bits, and data values 4.
pub const NUMBERS: usize = 256 * 16;

/// One row of the table, as 1.12 named it.
struct Spelling {
    /// The id times 16, plus the data value.
    number: usize,
    properties: Properties,
}

pub struct Table {
    /// Distinct flattened states. The first is air.
    pub states: Vec<Value>,
    /// For each id times 16 plus data value, its place in `states`.
    pub by_number: Vec<Option<u16>>,
    by_old_name: HashMap<&'static str, Vec<Spelling>>,
}

pub static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table { states: Vec::new(), by_number: vec![None; NUMBERS], by_old_name: HashMap::default() };
    let mut places = HashMap::default();
    for [id, data, old_name, old_properties, name, properties] in rows(include_str!("tables/blocks.tsv")) {
        let place = *places.entry((name, properties)).or_insert_with(|| {
            table.states.push(state::new(name, &pairs(properties)).into());
            table.states.len() as u16 - 1
        });
        let number = (number(id) * 16 + number(data)) as usize;
        let spellings = table.by_old_name.entry(old_name).or_default();
        if spellings.is_empty() {
            // A data value with no row reads as the block's first.
            table.by_number[number & !15..][..16].fill(Some(place));
        }
        table.by_number[number] = Some(place);
        spellings.push(Spelling { number, properties: pairs(old_properties) });
    }
    table
});

fn pairs(properties: &'static str) -> Properties {
    properties.split(',').filter_map(|pair| pair.split_once('=')).collect()
}

impl Table {
    fn state(&self, number: usize) -> Option<&Compound> {
        self.states[usize::from((*self.by_number.get(number)?)?)].as_compound()
    }

    fn spellings(&self, old_name: &str) -> Option<&[Spelling]> {
        self.by_old_name.get(bare(old_name)).map(Vec::as_slice)
    }
}

/// The flattened state of a block id and data value. An unknown id is counted, and gives air.
pub fn from_id(id: i32, data: i32, unknown: &mut UnknownIds) -> Compound {
    let known = u8::try_from(id).ok().and_then(|id| TABLE.state(usize::from(id) * 16 + (data & 15) as usize));
    known.cloned().unwrap_or_else(|| {
        unknown.add("block", id, 1);
        state::new("air", &[])
    })
}

/// The flattened state of a block given by number or by name. A mod's block keeps its name; none at all is air.
pub fn from_id_or_name(block: Option<&Value>, data: i32, unknown: &mut UnknownIds) -> Compound {
    match block.and_then(Value::as_str) {
        None | Some("") => from_id(block.and_then(Value::as_number).map_or(0, |id| id.int()), data, unknown),
        Some(name) => match TABLE.spellings(name) {
            Some(spellings) => from_id(spellings[0].number as i32 / 16, data, unknown),
            None => compound! { "Name": name },
        },
    }
}

/// The flattened name of a block's first state, if 1.12 had the block.
pub fn new_name(old_name: &str) -> Option<&'static str> {
    TABLE.state(TABLE.spellings(old_name)?[0].number)?.str("Name")
}

/// The flattened form of a state as 1.12 spelled it, if 1.12 had that state.
pub fn from_state(old: &Compound) -> Option<Compound> {
    let name = bare(old.str("Name")?);
    let property = |key| old.compound("Properties")?.str(key);
    if name == "flower_pot" {
        return Some(pot_of_contents(property("contents")?));
    }
    let fits = |spelling: &&Spelling| spelling.properties.iter().all(|&(key, value)| property(key) == Some(value));
    TABLE.state(TABLE.spellings(name)?.iter().find(fits)?.number).cloned()
}

/// A flower pot that holds the item of this 1.12 name and Damage. It is empty if no pot could hold that.
pub fn pot_of_item(item: &str, damage: i32) -> Compound {
    let plant = items::new_name(item, damage).unwrap_or(item);
    pot(bare(plant))
}

fn pot_of_contents(contents: &str) -> Compound {
    pot(match contents {
        "rose" => "poppy",
        "houstonia" => "azure_bluet",
        "mushroom_red" => "red_mushroom",
        "mushroom_brown" => "brown_mushroom",
        plant => plant,
    })
}

fn pot(plant: &str) -> Compound {
    const PLANTS: &str = "poppy blue_orchid allium azure_bluet red_tulip orange_tulip white_tulip pink_tulip \
        oxeye_daisy dandelion oak_sapling spruce_sapling birch_sapling jungle_sapling acacia_sapling \
        dark_oak_sapling red_mushroom brown_mushroom dead_bush fern cactus";
    let fits = PLANTS.split(' ').any(|known| known == plant);
    state::new(&if fits { format!("potted_{plant}") } else { "flower_pot".into() }, &[])
}
