//! Statistics, and the scoreboard criteria that follow them, get categories and ids.

use std::{collections::BTreeMap, mem};

use crate::nbt::{Compound, Value, compound};
use crate::upgrade::edit::namespaced;
use crate::upgrade::legacy::{blocks, items};
use crate::upgrade::releases::recurring::TEAM_COLOURS;
use crate::upgrade::table;

/// The category and id of an old key such as `stat.mineBlock.minecraft.log`, if it lives on.
fn split(key: &str) -> Option<(&'static str, String)> {
    let key = key.strip_prefix("stat.")?;
    let Some((counter, subject)) = key.split_once('.') else {
        return Some(("custom", namespaced(table::look_up(include_str!("../../tables/statistics_1_12.tsv"), key)?)));
    };
    let subject = subject.replace('.', ":");
    let item = |category| {
        let name = items::new_name(&subject, 0).unwrap_or(&subject);
        (subject != "minecraft:spawn_egg").then(|| (category, name.into()))
    };
    let mob = |category| {
        let name = table::look_up(include_str!("../../tables/statistic_mobs_1_12.tsv"), &subject);
        Some((category, name.map_or_else(|| subject.clone(), namespaced)))
    };
    match counter {
        "mineBlock" => Some(("mined", blocks::new_name(&subject).unwrap_or(&subject).into())),
        "craftItem" => item("crafted"),
        "useItem" => item("used"),
        "breakItem" => item("broken"),
        "pickup" => item("picked_up"),
        "drop" => item("dropped"),
        "killEntity" => mob("killed"),
        "entityKilledBy" => mob("killed_by"),
        _ => None,
    }
}

pub(super) fn group(stats: &mut Compound) {
    let mut categories = BTreeMap::<_, Vec<_>>::new();
    for (key, count) in mem::take(stats) {
        // A number past 32 bits comes from JSON as the bytes of its spelling.
        let is_number = count.as_number().is_some() || matches!(count, Value::ByteArray(_));
        if let Some((category, id)) = key.as_str().and_then(split).filter(|_| is_number) {
            categories.entry(category).or_default().push((id, count));
        }
    }
    let categories = categories.into_iter().map(|(name, counts)| (namespaced(name), Compound::from_iter(counts)));
    *stats = compound! { "stats": Compound::from_iter(categories) };
}

pub(super) fn rename_criterion(objective: &mut Compound) {
    let Some(criterion) = objective.str("CriteriaName").filter(|criterion| !is_built_in(criterion)) else { return };
    let renamed = split(criterion).map(|(category, id)| format!("minecraft.{category}:{}", id.replacen(':', ".", 1)));
    objective.insert("CriteriaName", renamed.as_deref().unwrap_or("dummy"));
}

fn is_built_in(criterion: &str) -> bool {
    const PLAIN: &str = "dummy trigger deathCount playerKillCount totalKillCount health food air armor xp level";
    match criterion.split_once('.') {
        Some(("teamkill" | "killedByTeam", colour)) => TEAM_COLOURS.split(' ').any(|known| known == colour),
        _ => PLAIN.split(' ').any(|known| known == criterion),
    }
}
