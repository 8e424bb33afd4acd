//! Our chunks against what another port, world-transmuter, makes of the same ones at 1.21.1.
//!
//! Where that port is known to depart from the game, `other_port` first allows for it, and says why.
//! Everything else must be equal, tag for tag and cell for cell.

use std::collections::BTreeMap;

use chunkproof::nbt::{Compound, Value};
use chunkproof::palette::{Format, order_by_first_use};

use super::{chunks, other_port};
use crate::support;

/// Orders each palette by first use, and drops what is unused or repeated. The game cannot tell the difference.
fn order_palettes(chunk: &mut Compound) {
    for section in chunk.list_mut("sections").unwrap().iter_mut().filter_map(Value::as_compound_mut) {
        let Some(blocks) = section.compound_mut("block_states") else { continue };
        let (palette, Some(Value::LongArray(words))) = (blocks.list("palette").unwrap(), blocks.get("data")) else {
            continue;
        };
        let first: Vec<_> = palette.iter().map(|state| palette.iter().position(|s| s == state).unwrap()).collect();
        let cells = Format::Blocks.unpack(palette.len(), words).unwrap();
        let mut cells: Vec<u16> = cells.into_iter().map(|index| first[usize::from(index)] as u16).collect();
        let order = order_by_first_use(&mut cells, palette.len());
        let palette = Value::list(order.into_iter().map(|index| palette[usize::from(index)].clone()));
        blocks.insert("palette", palette);
        blocks.insert("data", cells.into_iter().map(i32::from).collect::<Vec<_>>());
    }
}

/// Adds the paths at which two values differ, with what each holds there.
fn differences(path: &str, ours: Option<&Value>, theirs: Option<&Value>, found: &mut BTreeMap<String, String>) {
    match (ours, theirs) {
        _ if ours == theirs => {}
        (Some(Value::Compound(ours)), Some(Value::Compound(theirs))) => {
            for key in ours.iter().chain(theirs).filter_map(|(key, _)| key.as_str()) {
                differences(&format!("{path}.{key}"), ours.get(key), theirs.get(key), found);
            }
        }
        (Some(Value::List(ours)), Some(Value::List(theirs))) if ours.len() == theirs.len() => {
            ours.iter().zip(theirs).for_each(|(a, b)| differences(&format!("{path}[]"), Some(a), Some(b), found));
        }
        _ => {
            let show = |value: Option<&Value>| format!("{:.200}", value.map_or("nothing".into(), Value::to_string));
            found.entry(path.into()).or_insert_with(|| format!("ours {}, theirs {}", show(ours), show(theirs)));
        }
    }
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_chunk_matches_but_for_the_other_ports_known_ways() {
    let root = support::shared("corpus/second-upgrader");
    let (mut compared, mut found) = (0, BTreeMap::new());
    for before in support::files(&root).iter().filter(|path| path.iter().any(|part| part == "before")) {
        let pair = before.ancestors().nth(3).unwrap();
        let after = pair.join("after/region").join(before.file_name().unwrap());
        for ((pos, old), (their_pos, mut theirs)) in chunks(before).into_iter().zip(chunks(&after)) {
            assert_eq!(pos, their_pos);
            let mut ours = other_port::upgrade_with_its_status(old.clone());
            other_port::allow_for_its_ways(&old, &mut ours, &mut theirs);
            order_palettes(&mut ours);
            order_palettes(&mut theirs);
            let name = pair.file_name().unwrap().to_str().unwrap();
            differences(name, Some(&ours.into()), Some(&theirs.into()), &mut found);
            compared += 1;
        }
    }
    assert!(found.is_empty(), "{found:#?}");
    assert_eq!(compared, 648);
}
