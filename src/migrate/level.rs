//! The split of `level.dat` into many files, in 26.1.

use crate::anvil::{MODERN_LAYOUT, dimension_folder};
use crate::chunk::uuid_text;
use crate::nbt::{Compound, Value, compound};
use crate::upgrade::{edit::Edit, table};
use crate::{DataVersion, Dimension};

/// The last version at which `level.dat` is whole.
pub(super) const WHOLE: DataVersion = DataVersion(MODERN_LAYOUT.0 - 1);

/// The border in `level.dat` keeps the form that it was given here, which counts its warning in seconds.
const BORDER_FORM: DataVersion = DataVersion(4544);

/// Each dimension that shared the one border, and how many of the overworld's blocks one of its own spans.
const BORDERED: [(Dimension, f64); 3] = [(Dimension::OVERWORLD, 1.0), (Dimension::NETHER, 8.0), (Dimension::END, 1.0)];

const DRAGON_FIGHT: &[(&str, &str)] = &[
    ("NeedsStateScanning", "needs_state_scanning"),
    ("DragonKilled", "dragon_killed"),
    ("PreviouslyKilled", "previously_killed"),
    ("Dragon", "dragon_uuid"),
    ("ExitPortalLocation", "exit_portal_location"),
    ("Gateways", "gateways"),
];

const TRADER: &[(&str, &str)] =
    &[("WanderingTraderSpawnChance", "spawn_chance"), ("WanderingTraderSpawnDelay", "spawn_delay")];

const WEATHER: &[(&str, &str)] = &[
    ("raining", "raining"),
    ("thundering", "thundering"),
    ("clearWeatherTime", "clear_weather_time"),
    ("rainTime", "rain_time"),
    ("thunderTime", "thunder_time"),
];

/// A file that leaves `level.dat`: its path in the world, and its root, which has a version of its own.
pub(super) type Piece = (String, Compound);

/// Takes the player out of a level's `Data`, at whatever version it has. A stub with no player in it just goes.
pub(super) fn take_player(level: &mut Compound, version: DataVersion) -> Option<Compound> {
    let mut player = level.take_compound("Player")?;
    player.insert_absent("DataVersion", version.0);
    ["UUID", "UUIDMost", "Pos", "Inventory"].iter().any(|key| player.contains(key)).then_some(player)
}

/// Points a level to its upgraded player, and returns the path of that player's file.
pub(super) fn name_player(level: &mut Compound, player: &Compound) -> String {
    let uuid = match player.get("UUID") {
        Some(Value::IntArray(ints)) => ints[..].try_into().unwrap_or_default(),
        _ => [0; 4],
    };
    level.insert("singleplayer_uuid", Vec::from(uuid));
    format!("players/data/{}.dat", uuid_text(uuid))
}

/// Splits a level's `Data`, which is at [`WHOLE`]. The dimensions share its border unless the level is that of one of Bukkit's dimensions.
pub(super) fn split(level: &mut Compound, shared_border: bool) -> Vec<Piece> {
    gather_difficulty(level);
    level.remove("WanderingTraderId");
    let filled = |data: Compound| (!data.is_empty()).then_some(data);
    let shared = [
        ("custom_boss_events", level.take_compound("CustomBossEvents")),
        ("game_rules", level.take_compound("game_rules")),
        ("scheduled_events", level.take_list("ScheduledEvents").map(events)),
        ("wandering_trader", filled(level.extract(TRADER))),
        ("weather", filled(level.extract(WEATHER))),
        ("world_clocks", clocks(level)),
        ("world_gen_settings", level.take_compound("WorldGenSettings").map(generators)),
    ];
    let piece =
        |(name, data): (&str, Option<Compound>)| Some((format!("data/minecraft/{name}.dat"), root(data?, WHOLE)));
    let mut pieces: Vec<_> = shared.into_iter().filter_map(piece).collect();
    let own = |dimension: &Dimension, name: &str| format!("{}/data/minecraft/{name}.dat", dimension_folder(dimension));
    if let Some(fight) = level.take_compound("DragonFight") {
        pieces.push((own(&Dimension::END, "ender_dragon_fight"), root(dragon_fight(fight), WHOLE)));
    }
    if let Some(border) = level.take_compound("world_border") {
        let each = |(dimension, scale)| {
            (
                own(&dimension, "world_border"),
                root(centred(&border, if shared_border { scale } else { 1.0 }), BORDER_FORM),
            )
        };
        pieces.extend(BORDERED.map(each));
    }
    pieces
}

/// Sets the version that the game's list of worlds shows, by which an older release warns before it opens one.
pub(super) fn label(level: &mut Compound, version: DataVersion) {
    let release = table::look_up(include_str!("releases.tsv"), &version.to_string());
    let name = release.map_or_else(|| format!("data version {version}"), String::from);
    let label = level.child("Version");
    label.insert("Id", version.0);
    label.insert("Name", name);
    label.insert("Snapshot", false);
    label.insert_absent("Series", "main");
}

fn root(data: Compound, version: DataVersion) -> Compound {
    compound! { "data": data, "DataVersion": version.0 }
}

fn gather_difficulty(level: &mut Compound) {
    let number = level.take_number("Difficulty").map_or(2, |number| number.int().rem_euclid(4));
    let mut flag = |key| level.take_number(key).is_some_and(|flag| flag.boolean());
    let settings = compound! {
        "difficulty": ["peaceful", "easy", "normal", "hard"][number as usize],
        "hardcore": flag("hardcore"),
        "locked": flag("DifficultyLocked"),
    };
    level.insert_absent("difficulty_settings", settings);
}

fn events(mut events: Vec<Value>) -> Compound {
    for event in events.iter_mut().filter_map(Value::as_compound_mut) {
        event.rename_all(&[("Name", "id"), ("TriggerTime", "trigger_time"), ("Callback", "callback")]);
        if let Some(callback) = event.compound_mut("callback") {
            callback.rename_all(&[("Type", "type"), ("Name", "id")]);
        }
    }
    compound! { "events": Value::List(events) }
}

/// The snapshots just before the split already had clocks.
fn clocks(level: &mut Compound) -> Option<Compound> {
    let day_time = level.take_number("DayTime");
    level.take_compound("world_clocks").or_else(|| {
        Some(compound! { "minecraft:overworld": compound! { "total_ticks": day_time?.long(), "paused": false } })
    })
}

fn generators(mut settings: Compound) -> Compound {
    settings.rename("generate_features", "generate_structures");
    settings
}

fn dragon_fight(mut fight: Compound) -> Compound {
    fight.rename_all(DRAGON_FIGHT);
    if let Some(portal) = fight.take_compound("exit_portal_location") {
        fight.insert("exit_portal_location", ["X", "Y", "Z"].map(|axis| portal.int(axis).unwrap_or(0)).to_vec());
    }
    // How far a respawn had come was not saved, so the game always began it again.
    if fight.take_number("IsRespawning").is_some_and(|flag| flag.boolean()) {
        fight.insert("respawn_stage", "start");
        fight.insert("respawn_time", 0);
    }
    fight
}

fn centred(border: &Compound, scale: f64) -> Compound {
    let mut scaled = border.clone();
    for key in ["center_x", "center_z"] {
        scaled.insert_some(key, border.double(key).map(|centre| centre / scale));
    }
    scaled
}
