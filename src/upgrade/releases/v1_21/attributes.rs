//! Attribute modifiers get ids in place of UUIDs, and attributes lose their prefixes.

use std::{mem, sync::LazyLock};

use foldhash::HashMap;

use crate::Result;
use crate::chunk::uuid_text;
use crate::nbt::{Compound, Number, Value};
use crate::upgrade::edit::{Edit, bare, namespaced};
use crate::upgrade::releases::recurring::MODIFIER_OPERATIONS;
use crate::upgrade::{run::Run, table};

/// By UUID or by name.
static KNOWN_MODIFIERS: LazyLock<[HashMap<&str, &str>; 2]> = LazyLock::new(|| {
    let rows = || table::rows(include_str!("../../tables/modifier_ids.tsv"));
    ["uuid", "name"].map(|wanted| rows().filter(|[by, _, _]| *by == wanted).map(|[_, old, id]| (old, id)).collect())
});

pub(super) fn of_entity(entity: &mut Compound) {
    entity.rename("Attributes", "attributes");
    for attribute in entity.each("attributes") {
        attribute.rename_all(&[("Name", "id"), ("Base", "base"), ("Modifiers", "modifiers")]);
        for modifier in attribute.each("modifiers") {
            modifier.rename_all(&[("UUID", "uuid"), ("Name", "name"), ("Amount", "amount")]);
            let number = usize::try_from(modifier.take_number("Operation").map_or(0, Number::int));
            let operation = number.ok().and_then(|number| MODIFIER_OPERATIONS.split(' ').nth(number));
            modifier.insert("operation", operation.unwrap_or("invalid"));
        }
        attribute.list_mut("modifiers").into_iter().for_each(identify);
    }
}

pub(super) fn of_item(item: &mut Compound) {
    let component = item.at(&["components", "minecraft:attribute_modifiers"]);
    component.and_then(|component| component.list_mut("modifiers")).into_iter().for_each(identify);
}

/// Leaves one modifier for each id: the last, or for the bonuses that were known by name, their sum.
fn identify(modifiers: &mut Vec<Value>) {
    let [by_uuid, by_name] = &*KNOWN_MODIFIERS;
    let mut positions = HashMap::default();
    for modifier in mem::take(modifiers) {
        let Value::Compound(mut modifier) = modifier else { continue };
        let uuid = modifier.remove("uuid").and_then(spell_uuid).unwrap_or_else(|| "unknown".into());
        let name = modifier.take_string("name");
        let known = by_uuid.get(uuid.as_str());
        let bonus = name.and_then(|name| by_name.get(name.as_str()?)).filter(|_| known.is_none());
        let id = namespaced(known.or(bonus).copied().unwrap_or(&uuid));
        modifier.insert("id", id.as_str());
        let position = *positions.entry(id).or_insert(modifiers.len());
        match modifiers.get_mut(position).and_then(Value::as_compound_mut) {
            Some(earlier) if bonus.is_some() => {
                let amount = |modifier: &Compound| modifier.double("amount").unwrap_or(0.0);
                earlier.insert("amount", amount(earlier) + amount(&modifier));
            }
            Some(earlier) => *earlier = modifier,
            None => modifiers.push(modifier.into()),
        }
    }
}

fn spell_uuid(uuid: Value) -> Option<String> {
    let Value::IntArray(ints) = uuid else { return None };
    ints.try_into().ok().map(uuid_text)
}

pub(super) fn drop_prefix(attribute: &mut Value, _: &mut Run) -> Result<()> {
    if let Some(("generic" | "horse" | "player" | "zombie", name)) =
        attribute.as_str().and_then(|id| bare(id).split_once('.'))
    {
        *attribute = namespaced(name).into();
    }
    Ok(())
}

/// Follows a change of a mob's default.
pub(super) fn move_follow_range(mob: &mut Compound, old: f64, new: f64) {
    for range in mob.each("attributes").filter(|attribute| attribute.name("id") == Some("follow_range")) {
        if range.double("base") == Some(old) {
            range.insert("base", new);
        }
    }
}
