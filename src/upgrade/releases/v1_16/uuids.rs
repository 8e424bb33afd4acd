//! UUIDs, which had three forms, all become arrays of four ints. One that cannot be read stays as it is.

use crate::chunk::uuid_of;
use crate::nbt::{Compound, Number, Value};
use crate::upgrade::{edit::Edit, legacy};

const OWNER: [&str; 2] = ["OwnerUUIDMost", "OwnerUUIDLeast"];
const TAMED: &str = "cat parrot wolf donkey horse llama mule skeleton_horse trader_llama zombie_horse";
const PROJECTILES: &str = "arrow dragon_fireball egg ender_pearl experience_bottle fireball firework_rocket llama_spit \
    potion small_fireball snowball spectral_arrow trident wither_skull";

fn halves(holder: &Compound, keys: [&str; 2]) -> [i64; 2] {
    keys.map(|key| holder.number(key).map_or(0, Number::long))
}

fn ints([most, least]: [i64; 2]) -> Option<Value> {
    (most | least != 0).then(|| Vec::from(uuid_of(most, least)).into())
}

/// From two longs under these keys.
fn from_pair(holder: &mut Compound, pair: [&str; 2], to: &str) {
    if let Some(uuid) = ints(halves(holder, pair)) {
        holder.remove_all(&pair);
        holder.insert(to, uuid);
    }
}

fn own_uuid(holder: &mut Compound) {
    from_pair(holder, ["UUIDMost", "UUIDLeast"], "UUID");
}

fn replace(holder: &mut Compound, from: &str, to: &str, read: fn(&Value) -> Option<Value>) {
    if let Some(uuid) = holder.get(from).and_then(read) {
        holder.remove(from);
        holder.insert(to, uuid);
    }
}

fn text(value: &Value) -> Option<Value> {
    legacy::text::uuid(value.as_str()?)
}

/// Reads `{M, L}`.
fn short_keys(value: &Value) -> Option<Value> {
    ints(halves(value.as_compound()?, ["M", "L"]))
}

/// Converts the compounds in a list. Those that hold no UUID go.
fn convert_list(holder: &mut Compound, key: &str, pair: [&str; 2]) {
    if let Some(list) = holder.list_mut(key) {
        let convert = |old: &Value| old.as_compound().map_or_else(|| Some(old.clone()), |old| ints(halves(old, pair)));
        *list = list.iter().filter_map(convert).collect();
    }
}

fn set_owner(projectile: &mut Compound, halves: Option<[i64; 2]>) {
    projectile.insert_some("OwnerUUID", halves.filter(|halves| !halves.contains(&0)).and_then(ints));
}

pub(super) fn thrower(projectile: &mut Compound) {
    let owner = projectile.take_compound("owner").map(|owner| halves(&owner, ["M", "L"]));
    set_owner(projectile, owner);
}

pub(super) fn spitter(spit: &mut Compound) {
    let owner = spit.take_compound("Owner").map(|owner| halves(&owner, OWNER));
    set_owner(spit, owner);
}

pub(super) fn shooter(arrow: &mut Compound) {
    set_owner(arrow, Some(halves(arrow, OWNER)));
    arrow.remove_all(&OWNER);
}

fn living(entity: &mut Compound) {
    entity.each("Attributes").flat_map(|attribute| attribute.each("Modifiers")).for_each(own_uuid);
}

pub(super) fn entity(entity: &mut Compound) {
    own_uuid(entity);
    // What a mod's entity keeps under these keys is the mod's to convert.
    let Some(id) = entity.name("id").filter(|id| !id.contains(':')).map(String::from) else { return };
    living(entity);
    entity.compound_mut("Leash").into_iter().for_each(own_uuid);
    from_pair(entity, ["LoveCauseMost", "LoveCauseLeast"], "LoveCause");
    match id.as_str() {
        "bee" | "zombified_piglin" => replace(entity, "HurtBy", "HurtBy", text),
        "evoker_fangs" | "area_effect_cloud" => from_pair(entity, OWNER, "Owner"),
        "zombie_villager" => from_pair(entity, ["ConversionPlayerMost", "ConversionPlayerLeast"], "ConversionPlayer"),
        "item" => ["Owner", "Thrower"].into_iter().for_each(|key| replace(entity, key, key, short_keys)),
        "shulker_bullet" => ["Owner", "Target"].into_iter().for_each(|key| replace(entity, key, key, short_keys)),
        "fox" => {
            convert_list(entity, "TrustedUUIDs", ["M", "L"]);
            entity.rename("TrustedUUIDs", "Trusted");
        }
        "piglin" => {
            if let Some(memory) = entity.at(&["Brain", "memories", "minecraft:angry_at"]) {
                replace(memory, "value", "value", text);
            }
        }
        id if TAMED.split(' ').any(|tamed| tamed == id) => replace(entity, "OwnerUUID", "Owner", text),
        id if PROJECTILES.split(' ').any(|projectile| projectile == id) => drop(entity.rename("OwnerUUID", "Owner")),
        _ => {}
    }
}

pub(super) fn player(player: &mut Compound) {
    own_uuid(player);
    living(player);
    if let Some(vehicle) = player.compound_mut("RootVehicle") {
        from_pair(vehicle, ["AttachMost", "AttachLeast"], "Attach");
    }
}

pub(super) fn conduit(conduit: &mut Compound) {
    replace(conduit, "target_uuid", "Target", short_keys);
}

fn profile(holder: &mut Compound) {
    if let Some(owner) = holder.compound_mut("SkullOwner") {
        replace(owner, "Id", "Id", text);
    }
}

pub(super) fn skull(skull: &mut Compound) {
    if skull.compound("Owner").is_some() {
        skull.rename("Owner", "SkullOwner");
        profile(skull);
    }
}

pub(super) fn item(item: &mut Compound) {
    let is_head = item.name("id") == Some("player_head");
    let Some(tag) = item.compound_mut("tag") else { return };
    tag.each("AttributeModifiers").for_each(own_uuid);
    if is_head {
        profile(tag);
    }
}

pub(super) fn level(level: &mut Compound) {
    replace(level, "WanderingTraderId", "WanderingTraderId", text);
    for fight in level.each_value("DimensionData").filter_map(|dimension| dimension.compound_mut("DragonFight")) {
        from_pair(fight, ["DragonUUIDMost", "DragonUUIDLeast"], "Dragon");
    }
    level.each_value("CustomBossEvents").for_each(|event| convert_list(event, "Players", ["M", "L"]));
}

pub(super) fn raids(raids: &mut Compound) {
    for raid in raids.compound_mut("data").into_iter().flat_map(|data| data.each("Raids")) {
        convert_list(raid, "HeroesOfTheVillage", ["UUIDMost", "UUIDLeast"]);
    }
}

pub(super) fn gossips(villager: &mut Compound) {
    villager.each("Gossips").for_each(|gossip| from_pair(gossip, ["TargetMost", "TargetLeast"], "Target"));
}
