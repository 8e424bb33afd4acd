//! The configurations that trial chambers gave their spawners are named, not spelled out.

use std::sync::LazyLock;

use crate::nbt::{Compound, Value, compound};
use crate::upgrade::table;

struct Stock {
    name: &'static str,
    normal: Compound,
    /// As a template had it, as merged with `normal` on loading, and as saved again without defaults.
    ominous: [Compound; 3],
}

static STOCK: LazyLock<Vec<Stock>> =
    LazyLock::new(|| table::rows(include_str!("../../tables/trial_spawners.tsv")).map(stock).collect());

fn stock([name, mobs, normal, ominous, gear]: [&'static str; 5]) -> Stock {
    let parse = |snbt: &str| snbt.parse::<Compound>().expect("the table holds SNBT");
    let weighted = |data: Value, weight: i32| compound! { "data": data, "weight": weight };
    let potentials = |gear: &str| {
        Value::list(mobs.split(' ').map(|mob| {
            let (entity, weight) = mob.split_once('*').unwrap_or((mob, "1"));
            let mut data = compound! { "entity": parse(entity) };
            if !gear.is_empty() {
                let table = format!("minecraft:equipment/trial_chamber_{gear}");
                data.insert("equipment", compound! { "loot_table": table, "slot_drop_chances": 0f32 });
            }
            weighted(data.into(), weight.parse().expect("the table holds weights"))
        }))
    };
    let (mut normal, mut ominous) = (parse(normal), parse(ominous));
    normal.insert("spawn_potentials", potentials(""));
    if !gear.is_empty() {
        ominous.insert("spawn_potentials", potentials(gear));
    }
    let reward = |table, weight| weighted(format!("minecraft:spawners/ominous/trial_chamber/{table}").into(), weight);
    ominous.insert("loot_tables_to_eject", Value::list([reward("key", 3), reward("consumables", 7)]));

    let mut merged = normal.clone();
    merged.extend(ominous.clone());
    let defaults = compound! {
        "spawn_range": 4, "ticks_between_spawn": 40, "total_mobs": 6f32, "simultaneous_mobs": 2f32,
        "total_mobs_added_per_player": 2f32, "simultaneous_mobs_added_per_player": 1f32,
    };
    let saved = merged.iter().filter(|&entry| !defaults.iter().any(|default| default == entry)).cloned().collect();
    Stock { name, normal, ominous: [ominous, merged, saved] }
}

pub(super) fn name_stock_configs(spawner: &mut Compound) {
    let (Some(normal), Some(ominous)) = (spawner.compound("normal_config"), spawner.compound("ominous_config")) else {
        return;
    };
    if let Some(stock) = STOCK.iter().find(|stock| stock.normal == *normal && stock.ominous.contains(ominous)) {
        spawner.insert("normal_config", format!("minecraft:trial_chamber/{}/normal", stock.name));
        spawner.insert("ominous_config", format!("minecraft:trial_chamber/{}/ominous", stock.name));
    }
}
