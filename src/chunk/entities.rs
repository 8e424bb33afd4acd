//! Finding the entities of a chunk.

use crate::nbt::{CompoundRef, ValueRef};

/// The lists that hold entities, in a chunk or in another entity.
pub(crate) const ENTITY_LISTS: [&str; 3] = ["Entities", "entities", "Passengers"];

/// A UUID from the two longs that held it before 1.16.
pub(crate) fn uuid_of(most: i64, least: i64) -> [i32; 4] {
    [(most >> 32) as i32, most as i32, (least >> 32) as i32, least as i32]
}

/// A UUID as the game prints it.
pub(crate) fn uuid_text(uuid: [i32; 4]) -> String {
    let [a, b, c, d] = uuid.map(i32::cast_unsigned);
    format!("{a:08x}-{:04x}-{:04x}-{:04x}-{:04x}{d:08x}", b >> 16, b & 0xffff, c >> 16, c & 0xffff)
}

/// An entity's UUID, in either of the forms that it has been saved in.
pub(crate) fn entity_uuid(entity: CompoundRef<'_>) -> Option<[i32; 4]> {
    saved_uuid(entity.fields(["UUID", "UUIDMost", "UUIDLeast"]))
}

fn saved_uuid(fields: [Option<ValueRef<'_>>; 3]) -> Option<[i32; 4]> {
    match fields {
        [Some(ValueRef::IntArray(ints)), ..] if ints.len() == 4 => {
            Some([0, 1, 2, 3].map(|at| ints.get(at).unwrap_or(0)))
        }
        [_, Some(ValueRef::Long(most)), Some(ValueRef::Long(least))] => Some(uuid_of(most, least)),
        _ => None,
    }
}

/// Finds the UUID of each entity in a chunk, and of each one's passengers.
pub(crate) fn each_uuid(holder: CompoundRef<'_>, found: &mut dyn FnMut([i32; 4])) {
    let [a, b, c] = ENTITY_LISTS;
    let [level, ints, most, least, lists @ ..] = holder.fields(["Level", "UUID", "UUIDMost", "UUIDLeast", a, b, c]);
    saved_uuid([ints, most, least]).into_iter().for_each(&mut *found);
    let listed = lists.into_iter().flatten().filter_map(ValueRef::as_list).flat_map(|list| list.loaded());
    level.into_iter().chain(listed).filter_map(ValueRef::as_compound).for_each(|inner| each_uuid(inner, found));
}
