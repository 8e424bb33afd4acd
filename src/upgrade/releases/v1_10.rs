//! Fixes of 1.10.

use crate::nbt::{Compound, Number};
use crate::upgrade::{Kind, edit::Edit, fix::Fix};

pub(super) const FIXES: &[Fix] = &[Fix::edit(502, Kind::Entity, zombie_type).only("Zombie")];

fn zombie_type(zombie: &mut Compound) {
    if zombie.flag("IsVillager") != Some(true) {
        return;
    }
    zombie.remove("IsVillager");
    // The game draws at random. The UUID is as random, and makes an upgrade repeatable.
    let drawn = zombie.number("UUIDLeast").map_or(0, Number::long).rem_euclid(6) as i32;
    let profession = zombie.int("VillagerProfession").filter(|profession| (0..6).contains(profession));
    zombie.insert_absent("ZombieType", profession.unwrap_or(drawn));
}
