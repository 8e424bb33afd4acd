//! The flattening of the blocks and items that are not cells of a chunk.

use crate::Result;
use crate::nbt::{Compound, Number, Value, compound};
use crate::upgrade::edit::{Edit, namespaced};
use crate::upgrade::legacy::{blocks, items};
use crate::upgrade::run::Run;

pub(super) fn state(state: &mut Compound) {
    if let Some(flattened) = blocks::from_state(state) {
        *state = flattened;
    }
}

pub(super) fn block_name(value: &mut Value, run: &mut Run) -> Result<()> {
    if let Some(id) = value.as_number() {
        *value = blocks::from_id(id.int(), 0, &mut run.unknown_ids).str("Name").unwrap_or_default().into();
    } else if let Some(name) = value.as_str().filter(|name| !name.is_empty()) {
        *value = blocks::new_name(name).map_or_else(|| namespaced(name).into(), Value::from);
    }
    Ok(())
}

/// Replaces a block and its data value with a state.
fn join(holder: &mut Compound, [block, data, state]: [&str; 3], run: &mut Run) -> Result<()> {
    let data = holder.take_number(data).map_or(0, Number::int);
    let flattened = blocks::from_id_or_name(holder.remove(block).as_ref(), data, &mut run.unknown_ids);
    holder.insert(state, flattened);
    Ok(())
}

pub(super) fn moved_block(piston: &mut Compound, run: &mut Run) -> Result<()> {
    join(piston, ["blockId", "blockData", "blockState"], run)
}

pub(super) fn falling_block(entity: &mut Compound, run: &mut Run) -> Result<()> {
    let (wide, narrow) = (entity.take_number("TileID"), entity.take_number("Tile"));
    entity.insert_absent("Block", wide.map(Number::int).or(narrow.map(|id| id.int() & 255)).unwrap_or(0));
    join(entity, ["Block", "Data", "BlockState"], run)
}

pub(super) fn carried_block(enderman: &mut Compound, run: &mut Run) -> Result<()> {
    join(enderman, ["carried", "carriedData", "carriedBlockState"], run)
}

pub(super) fn hit_block(arrow: &mut Compound, run: &mut Run) -> Result<()> {
    // Before 1.8 the id was a byte, which goes negative from 128 on.
    if let Some(&Value::Byte(id)) = arrow.get("inTile") {
        arrow.insert("inTile", i32::from(id as u8));
    }
    join(arrow, ["inTile", "inData", "inBlockState"], run)
}

pub(super) fn displayed_block(minecart: &mut Compound, run: &mut Run) -> Result<()> {
    join(minecart, ["DisplayTile", "DisplayData", "DisplayState"], run)
}

pub(super) fn map_number(map: &mut Compound) {
    let number = map.int("Damage").unwrap_or(0);
    map.child("tag").insert("map", number);
}

pub(super) fn item(item: &mut Compound) {
    let Some(id) = item.str("id") else { return };
    let damage = item.int("Damage").unwrap_or(0);
    let (name, worn) = (items::new_name(id, damage), damage != 0 && items::wears(id));
    // A mod's item may keep its kind or wear in Damage, which only the mod can convert.
    if damage == 0 || !item.name("id").is_some_and(|name| name.contains(':')) {
        item.remove("Damage");
    }
    item.insert_some("id", name);
    if worn {
        item.child("tag").insert("Damage", damage);
    }
}

pub(super) fn spawn_egg(egg: &mut Compound) {
    let name = items::spawn_egg(egg.at(&["tag", "EntityTag"]).and_then(|mob| mob.str("id")).unwrap_or_default());
    egg.insert("id", name);
}

pub(super) fn record(jukebox: &mut Compound, run: &mut Run) -> Result<()> {
    let Some(number @ 1..) = jukebox.int("Record") else { return Ok(()) };
    jukebox.remove("Record");
    // Where the disc was saved beside its number, the number says nothing more.
    if !jukebox.contains("RecordItem") {
        let name = items::from_id(number, &mut run.unknown_ids);
        jukebox.insert("RecordItem", compound! { "id": items::new_name(name, 0).unwrap_or(name), "Count": 1i8 });
    }
    Ok(())
}
