//! What a tooltip hides moves from each component into one of its own.

use crate::nbt::{Compound, Value, compound};
use crate::upgrade::edit::Edit;

/// The components that had `show_in_tooltip`, each with the key that it reduces to without it.
const HIDEABLE: [(&str, Option<&str>); 9] = [
    ("minecraft:can_break", Some("predicates")),
    ("minecraft:can_place_on", Some("predicates")),
    ("minecraft:trim", None),
    ("minecraft:unbreakable", None),
    ("minecraft:dyed_color", Some("rgb")),
    ("minecraft:attribute_modifiers", Some("modifiers")),
    ("minecraft:enchantments", Some("levels")),
    ("minecraft:stored_enchantments", Some("levels")),
    ("minecraft:jukebox_playable", Some("song")),
];

/// What `hide_additional_tooltip` hid.
const ADDITIONAL: &str = "banner_patterns bees block_entity_data block_state bundle_contents charged_projectiles container \
    container_loot firework_explosion fireworks instrument map_id painting/variant pot_decorations potion_contents \
    tropical_fish/pattern written_book_content";

pub(super) fn gather(components: &mut Compound) {
    let mut hidden: Vec<Value> = Vec::new();
    for (name, content) in HIDEABLE {
        let Some(wrapper) = components.compound_mut(name) else { continue };
        if wrapper.take_number("show_in_tooltip").is_some_and(|shown| !shown.boolean()) {
            hidden.push(name.into());
        }
        let content = content.and_then(|key| wrapper.remove(key));
        components.insert_some(name, content);
    }
    if components.remove("minecraft:hide_additional_tooltip").is_some() {
        let names = ADDITIONAL.split(' ').map(|name| format!("minecraft:{name}"));
        hidden.extend(names.filter(|name| components.contains(name)).map(Value::from));
    }
    let hide_all = components.remove("minecraft:hide_tooltip").is_some();
    if hide_all || !hidden.is_empty() {
        components
            .insert("minecraft:tooltip_display", compound! { "hide_tooltip": hide_all, "hidden_components": hidden });
    }
}
