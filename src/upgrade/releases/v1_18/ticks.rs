//! Unfinished chunks save whole ticks, as finished ones do.

use foldhash::HashMap;

use super::sections::Blocks;
use crate::nbt::{Compound, Value, compound};
use crate::upgrade::edit::Edit;
use crate::upgrade::legacy::{section, state};

/// Lists of positions, one for each section, become ticks of whatever is at each position.
pub(super) fn spell_out(chunk: &mut Compound) {
    let Some(level) = chunk.compound_mut("Level") else { return };
    level.rename("LiquidTicks", "fluid_ticks");
    let lowest = section::all(level).filter(|stored| stored.contains("biomes")).map(section::y).fold(0, i32::min);
    level.insert("yPos", lowest as i8);
    if level.contains("fluid_ticks") || level.contains("TileTicks") {
        return;
    }
    let (blocks, fluids) = (level.take_list("ToBeTicked"), level.take_list("LiquidsToBeTicked"));
    level.insert("TileTicks", ticks(level, &blocks.unwrap_or_default(), lowest, block_id));
    level.insert("fluid_ticks", ticks(level, &fluids.unwrap_or_default(), lowest, fluid_id));
}

fn ticks(level: &Compound, by_section: &[Value], lowest: i32, id: fn(Option<&Value>) -> &str) -> Vec<Value> {
    let sections: HashMap<i32, Blocks> =
        section::all(level).filter_map(|stored| Some((section::y(stored), Blocks::of(stored)?))).collect();
    let mut ticks = Vec::new();
    for (y, positions) in (lowest..).zip(by_section) {
        for packed in positions.as_list().unwrap_or_default().iter().filter_map(Value::as_number) {
            // A position is x, y, z from its lowest bits up; a cell is x, z, y.
            let packed = packed.int() as usize;
            let cell = packed & 15 | packed >> 4 & 0xf0 | packed << 4 & 0xf00;
            let id = id(sections.get(&y).and_then(|blocks| blocks.get(cell)));
            let pos = section::chunk_pos(level).block(y, cell);
            ticks.push(compound! { "i": id, "x": pos.x, "y": pos.y, "z": pos.z, "t": 0, "p": 0 }.into());
        }
    }
    ticks
}

fn block_id(block: Option<&Value>) -> &str {
    block.and_then(|block| block.as_compound()?.str("Name")).unwrap_or("minecraft:air")
}

fn fluid_id(block: Option<&Value>) -> &str {
    let Some(block) = block else { return "minecraft:empty" };
    match (state::name(block), state::property(block, "level")) {
        ("water", "" | "0") => "minecraft:water",
        ("water", _) => "minecraft:flowing_water",
        ("lava", "" | "0") => "minecraft:lava",
        ("lava", _) => "minecraft:flowing_lava",
        ("bubble_column" | "kelp" | "kelp_plant" | "seagrass" | "tall_seagrass", _) => "minecraft:water",
        _ if state::property(block, "waterlogged") == "true" => "minecraft:water",
        _ => "minecraft:empty",
    }
}

/// Older versions saved some ticks in the chunk next to their own. The running game hands them over.
pub(super) fn hand_to_neighbours(chunk: &mut Compound) {
    let here = section::chunk_pos(chunk);
    let is_next_door = |tick: &&Value| {
        let there = tick.as_compound().map_or(here, |tick| section::block_pos(tick).chunk());
        here.x.abs_diff(there.x).max(here.z.abs_diff(there.z)) == 1
    };
    for (from, to) in [("block_ticks", "neighbor_block_ticks"), ("fluid_ticks", "neighbor_fluid_ticks")] {
        let strays: Vec<Value> = chunk.list(from).unwrap_or_default().iter().filter(is_next_door).cloned().collect();
        if !strays.is_empty() {
            chunk.child("UpgradeData").insert(to, strays);
        }
    }
}
