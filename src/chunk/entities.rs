//! Finding the entities of a chunk.

use crate::nbt::{CompoundRef, ValueRef};

/// The lists that hold entities, in a chunk or in another entity.
pub(crate) const ENTITY_LISTS: [&str; 3] = ["Entities", "entities", "Passengers"];

/// A UUID from the two longs that held it before 1.16.
pub(crate) fn uuid_of(most: i64, least: i64) -> [i32; 4] {
    [(most >> 32) as i32, most as i32, (least >> 32) as i32, least as i32]
}

/// Finds the UUID of each entity in a chunk, and of each one's passengers.
pub(crate) fn each_uuid(holder: CompoundRef<'_>, found: &mut dyn FnMut([i32; 4])) {
    let [a, b, c] = ENTITY_LISTS;
    let [level, ints, most, least, lists @ ..] = holder.fields(["Level", "UUID", "UUIDMost", "UUIDLeast", a, b, c]);
    match (ints, most, least) {
        (Some(ValueRef::IntArray(ints)), ..) if ints.len() == 4 => {
            found([0, 1, 2, 3].map(|at| ints.get(at).unwrap_or(0)))
        }
        (_, Some(ValueRef::Long(most)), Some(ValueRef::Long(least))) => found(uuid_of(most, least)),
        _ => {}
    }
    let listed = lists.into_iter().flatten().filter_map(ValueRef::as_list).flat_map(|list| list.loaded());
    level.into_iter().chain(listed).filter_map(ValueRef::as_compound).for_each(|inner| each_uuid(inner, found));
}
