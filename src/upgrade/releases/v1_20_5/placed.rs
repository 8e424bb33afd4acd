//! An item's `tag` becomes components: the block, block entity or entity that it places.

use super::stack::{Stack, into_compound};
use crate::DataVersion;
use crate::nbt::{Compound, Number, Value, compound};
use crate::upgrade::releases::recurring::dye;
use crate::upgrade::{Kind, Step, edit::Edit, nesting};

const CONTAINERS: &str = "barrel blast_furnace brewing_stand campfire chest chiseled_bookshelf crafter dispenser dropper \
    ender_chest furnace hopper shulker_box smoker trapped_chest";

const BOOLEAN_PROPERTIES: &str = "attached berries bloom bottom can_summon conditional cracked crafting disarmed down drag \
    east enabled extended eye falling hanging has_book has_bottle_0 has_bottle_1 has_bottle_2 has_record in_wall inverted \
    lit locked north occupied open persistent powered short shrieking signal_fire slot_0_occupied slot_1_occupied \
    slot_2_occupied slot_3_occupied slot_4_occupied slot_5_occupied snowy south triggered unstable up waterlogged west";

pub(super) fn convert(stack: &mut Stack) {
    let properties = stack.tag.take_compound("BlockStateTag").map(spell_properties);
    stack.set_some("block_state", properties);
    let entity = take_with_id(stack, "EntityTag", Kind::Entity);
    stack.set_some("entity_data", entity);
    if let Some(mut block) = take_with_id(stack, "BlockEntityTag", Kind::BlockEntity) {
        lift_contents(stack, &mut block);
        if block.iter().any(|(key, _)| key != "id") {
            stack.set("block_entity_data", block);
        }
    }
}

/// The components must state an id, which the tags could leave to the item.
fn take_with_id(stack: &mut Stack, key: &str, kind: Kind) -> Option<Compound> {
    let mut placed = stack.tag.take_compound(key)?;
    if !placed.contains("id") {
        placed.insert_some("id", nesting::implied_id(kind, &stack.id, Step { version: DataVersion(3818), number: 5 }));
    }
    Some(placed)
}

fn spell_properties(mut properties: Compound) -> Compound {
    for (name, value) in properties.iter_mut() {
        *value = match value.as_number() {
            None => continue,
            Some(flag) if BOOLEAN_PROPERTIES.split(' ').any(|known| name == known) => flag.boolean().to_string(),
            Some(Number::Integer(number)) => number.to_string(),
            Some(Number::Float(number)) => format!("{number:?}"),
            Some(Number::Double(number)) => format!("{number:?}"),
        }
        .into();
    }
    properties
}

/// Moves out of a block entity whatever has a component of its own.
fn lift_contents(stack: &mut Stack, block: &mut Compound) {
    stack.set_some("lock", block.remove("Lock"));
    if let Some(table) = block.remove("LootTable") {
        let mut loot = compound! { "loot_table": table };
        loot.insert_some("seed", block.take_number("LootTableSeed").map(Number::long).filter(|&seed| seed != 0));
        stack.set("container_loot", loot);
    }
    let slot = |slot: i32, item: Value| compound! { "slot": slot, "item": item };
    match block.name("id").unwrap_or_default() {
        "skull" => stack.set_some("note_block_sound", block.remove("note_block_sound")),
        "beehive" => stack.set_some("bees", block.remove("bees")),
        "banner" => {
            stack.set_some("banner_patterns", block.remove("patterns"));
            stack.set_some("base_color", block.take_number("Base").map(|colour| dye(colour.int())));
        }
        "decorated_pot" => {
            stack.set_some("pot_decorations", block.remove("sherds"));
            stack.set_some("container", block.remove("item").map(|item| Value::list([slot(0, item)])));
        }
        id if CONTAINERS.split(' ').any(|container| container == id) => {
            let slots = block.take_list("Items").unwrap_or_default().into_iter().map(into_compound).map(|mut item| {
                let number = item.take_number("Slot").map_or(0, |number| number.int() & 0xff);
                slot(number, item.into())
            });
            stack.set_some("container", (slots.len() > 0).then(|| Value::list(slots)));
        }
        _ => {}
    }
}
