//! The pieces of generated structures.

use crate::Result;
use crate::nbt::{Compound, Value};
use crate::upgrade::edit::{Edit, bare};
use crate::upgrade::legacy::blocks;
use crate::upgrade::run::Run;

pub(super) fn flatten_crops(start: &mut Compound, run: &mut Run) -> Result<()> {
    for piece in start.each("Children") {
        let crops: &[&str] = match piece.str("id") {
            Some("ViF") => &["CA", "CB"],
            Some("ViDF") => &["CA", "CB", "CC", "CD"],
            _ => continue,
        };
        for &crop in crops {
            piece.insert_some(crop, piece.int(crop).map(|id| blocks::from_id(id, 0, &mut run.unknown_ids)));
        }
    }
    Ok(())
}

pub(super) fn drop_igloo_pieces(start: &mut Compound) {
    let Some(pieces) = start.list_mut("Children") else { return };
    pieces.retain(|piece| piece.as_compound().and_then(|piece| piece.str("id")) != Some("Iglu"));
    if pieces.is_empty() {
        start.remove("Children");
        start.insert("id", "Igloo");
    }
}

pub(super) fn rename_templates(start: &mut Compound) {
    let (id, rename): (_, fn(&str) -> Option<String>) = match start.str("id") {
        Some("EndCity") => ("ECP", end_city),
        Some("Mansion") => ("WMP", mansion),
        Some("Igloo") => ("Iglu", igloo),
        Some("Ocean_Ruin") => ("ORP", ocean_ruin),
        _ => return,
    };
    for piece in start.each("Children").filter(|piece| piece.str("id") == Some(id)) {
        piece.insert_some("Template", piece.get("Template").and_then(Value::as_str).and_then(rename));
    }
}

fn end_city(template: &str) -> Option<String> {
    match template {
        "second_floor" | "third_floor" => Some(format!("{template}_1")),
        "third_floor_c" => Some("third_floor_2".into()),
        _ => None,
    }
}

fn mansion(template: &str) -> Option<String> {
    matches!(template, "carpet_south" | "carpet_west" | "indoors_door" | "indoors_wall")
        .then(|| format!("{template}_1"))
}

fn igloo(template: &str) -> Option<String> {
    let part = bare(template).strip_prefix("igloo/igloo_")?;
    matches!(part, "bottom" | "middle" | "top").then(|| format!("minecraft:igloo/{part}"))
}

fn ocean_ruin(template: &str) -> Option<String> {
    let name = bare(template).strip_prefix("ruin/")?;
    let (size, name) = name.strip_prefix("big_").map_or(("", name), |name| ("big_", name));
    let (stone, number) = match (name.strip_prefix("ruin_warm"), name.strip_prefix("ruin")) {
        (Some(number), _) => ("warm", number),
        (None, Some(rest)) => rest.split_once('_').map(|(number, stone)| (stone, number))?,
        (None, None) if !size.is_empty() => name.split_once('_')?,
        (None, None) => return None,
    };
    let exists = match (size, stone) {
        ("", "warm" | "brick" | "cracked" | "mossy") => "12345678",
        (_, "warm") => "4567",
        (_, "brick" | "cracked" | "mossy") => "1238",
        _ => return None,
    };
    (number.len() == 1 && exists.contains(number)).then(|| format!("minecraft:underwater_ruin/{size}{stone}_{number}"))
}
