//! A particle, once saved as a command would spell it, becomes a compound.

use super::stack::split_properties;
use crate::nbt::{Compound, Value, compound, snbt};
use crate::upgrade::edit::{Edit, bare, namespaced};
use crate::upgrade::run::Run;
use crate::{Limits, Result};

/// Options that cannot be read are left out.
pub(super) fn parse(particle: &mut Value, _: &mut Run) -> Result<()> {
    let Some(text) = particle.as_str() else { return Ok(()) };
    let (name, arguments) = text.split_once(' ').map_or((text, None), |(name, rest)| (name, Some(rest)));
    let mut parsed = compound! { "type": namespaced(name) };
    parsed.extend(arguments.and_then(|arguments| options(bare(name), arguments)).unwrap_or_default());
    *particle = parsed.into();
    Ok(())
}

fn options(particle: &str, arguments: &str) -> Option<Compound> {
    let word = |index: usize| arguments.split(' ').nth(index);
    let int = |index| word(index)?.parse::<i32>().ok();
    let float = |index| word(index)?.parse::<f32>().ok().filter(|number| number.is_finite());
    let colour = |first| Some(Value::list([float(first)?, float(first + 1)?, float(first + 2)?]));
    let block = |index| word(index)?.parse::<f64>().ok().map(|coordinate| coordinate.floor() as i32);
    Some(match particle {
        "item" => compound! { "item": item(arguments) },
        "block" | "block_marker" | "falling_dust" | "dust_pillar" => compound! { "block_state": state(arguments) },
        "dust" => compound! { "color": colour(0)?, "scale": float(3)? },
        "dust_color_transition" => compound! { "from_color": colour(0)?, "scale": float(3)?, "to_color": colour(4)? },
        "sculk_charge" => compound! { "roll": float(0)? },
        "shriek" => compound! { "delay": int(0)? },
        "vibration" => compound! {
            "destination": compound! { "type": "minecraft:block", "pos": Value::list([block(0)?, block(1)?, block(2)?]) },
            "arrival_in_ticks": int(3)?,
        },
        _ => return None,
    })
}

fn item(text: &str) -> Compound {
    let (id, tag) = text.split_at(text.find('{').unwrap_or(text.len()));
    let mut item = compound! { "id": namespaced(id), "Count": 1 };
    item.insert_some("tag", snbt::parse_older(tag, &Limits::DEFAULT).ok());
    item
}

fn state(text: &str) -> Compound {
    let (name, properties) = text.split_once('[').unwrap_or((text, ""));
    let mut state = compound! { "Name": namespaced(name) };
    state.insert_filled("Properties", split_properties(properties.split_once(']').unwrap_or_default().0));
    state
}
