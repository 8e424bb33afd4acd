//! Counting what a record holds, to show that an upgrade loses none of it.

use std::collections::BTreeMap;

use chunkproof::nbt::{Compound, Value};

/// The ids of the things in a record, by registry. They are known by their keys, not by our table of nesting.
#[derive(Default)]
pub struct Census(pub BTreeMap<&'static str, Vec<String>>);

impl Census {
    pub fn of(record: &Compound) -> Self {
        let mut census = Self::default();
        census.visit(record);
        census
    }

    fn visit(&mut self, thing: &Compound) {
        let registry = match thing.str("id") {
            // An empty stack.
            Some("minecraft:air") => "",
            Some(_) if thing.contains("Count") || thing.contains("count") => "item",
            Some(_) if thing.contains("Pos") => "entity_type",
            // The flattening turns these two into block states.
            Some("Music" | "FlowerPot" | "minecraft:noteblock" | "minecraft:flower_pot") => "",
            // Beds gained theirs in 1.12, and `DUMMY` stands for one that is yet to be made.
            Some("minecraft:bed" | "DUMMY") => "",
            Some(_) if thing.contains("x") => "block_entity_type",
            _ => "",
        };
        if !registry.is_empty() {
            self.0.entry(registry).or_default().push(thing.str("id").unwrap().into());
        }
        for (_, value) in thing {
            let children = value.as_list().unwrap_or(std::slice::from_ref(value));
            children.iter().filter_map(Value::as_compound).for_each(|child| self.visit(child));
        }
    }

    pub fn counts(&self) -> Vec<(&str, usize)> {
        self.0.iter().map(|(registry, ids)| (*registry, ids.len())).collect()
    }
}
