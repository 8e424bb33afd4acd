//! Fixes of 1.12.

use crate::Result;
use crate::nbt::{Compound, Value, compound};
use crate::upgrade::legacy::section;
use crate::upgrade::{Kind, edit::Edit, fix::Fix, run::Run};

const BED: u8 = 26;
const RED: i16 = 14;

pub(super) const FIXES: &[Fix] =
    &[Fix::try_edit(1125, Kind::Chunk, add_bed_entities), Fix::edit(1125, Kind::Item, red_bed).only("bed")];

fn add_bed_entities(chunk: &mut Compound, _: &mut Run) -> Result<()> {
    let Some(level) = chunk.compound_mut("Level") else { return Ok(()) };
    section::check_count(level)?;
    let mut beds = Vec::new();
    for stored in section::all(level) {
        let (Some(Value::ByteArray(ids)), Some(numeric)) = (stored.get("Blocks"), section::numeric(stored)?) else {
            continue;
        };
        for cell in memchr::memchr_iter(BED, ids).filter(|&cell| numeric.code(cell) >> 4 == u16::from(BED)) {
            let pos = section::chunk_pos(level).block(section::y(stored), cell);
            beds.push(compound! { "id": "minecraft:bed", "x": pos.x, "y": pos.y, "z": pos.z, "color": RED }.into());
        }
    }
    if !beds.is_empty() {
        level.insert_absent("TileEntities", Value::List(Vec::new()));
        level.list_mut("TileEntities").into_iter().for_each(|block_entities| block_entities.append(&mut beds));
    }
    Ok(())
}

fn red_bed(item: &mut Compound) {
    if item.int("Damage").unwrap_or(0) == 0 {
        item.insert("Damage", RED);
    }
}
