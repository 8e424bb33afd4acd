//! An item's `tag` becomes components: the parts that any item can have.

use super::{by_item, placed};
use crate::nbt::{Compound, NbtString, Number, Value, compound};
use crate::upgrade::edit::{Edit, namespaced};
use crate::upgrade::json::{self, Json};
use crate::upgrade::releases::recurring::{MODIFIER_OPERATIONS, numbered};

/// The bits of `HideFlags`.
#[derive(Clone, Copy)]
pub(super) enum Hidden {
    Enchantments,
    Modifiers,
    Unbreakable,
    CanBreak,
    CanPlaceOn,
    Additional,
    Dye,
    Trim,
}

const UNDYED_LEATHER: i32 = 0xa0_65_40;

/// An item halfway: each part is taken out of `tag` and put into `components`.
pub(super) struct Stack {
    /// Without `minecraft:`.
    pub id: String,
    pub tag: Compound,
    components: Compound,
    hide_flags: i32,
}

pub(super) fn to_components(item: &mut Compound) {
    let (Some(id), Some(count)) = (item.name("id").map(String::from), item.int("Count")) else { return };
    item.insert("id", namespaced(&id));
    item.rename("Count", "count");
    item.insert("count", count);
    let Some(mut tag) = item.take_compound("tag").or_else(|| (id == "written_book").then(Compound::new)) else {
        return;
    };
    let hide_flags = tag.take_number("HideFlags").map_or(0, Number::int);
    let mut stack = Stack { id, tag, components: Compound::new(), hide_flags };
    stack.wear();
    stack.enchantments("Enchantments", "enchantments", Hidden::Enchantments);
    stack.display();
    stack.block_predicates("CanDestroy", "can_break", Hidden::CanBreak);
    stack.block_predicates("CanPlaceOn", "can_place_on", Hidden::CanPlaceOn);
    stack.modifiers();
    stack.looks();
    placed::convert(&mut stack);
    by_item::convert(&mut stack);
    stack.components.insert_filled("minecraft:custom_data", stack.tag);
    item.insert_filled("components", stack.components);
}

impl Stack {
    pub fn set(&mut self, component: &str, value: impl Into<Value>) {
        self.components.insert(namespaced(component), value);
    }

    pub fn set_some(&mut self, component: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.set(component, value);
        }
    }

    pub fn set_filled(&mut self, component: &str, value: Compound) {
        self.set_some(component, (!value.is_empty()).then_some(value));
    }

    /// Makes a component of a value, as it is.
    pub fn adopt(&mut self, key: &str, component: &str) {
        let value = self.tag.remove(key);
        self.set_some(component, value);
    }

    fn hides(&self, part: Hidden) -> bool {
        self.hide_flags >> part as u32 & 1 == 1
    }

    fn set_hideable(&mut self, component: &str, mut value: Compound, part: Hidden) {
        value.insert_some("show_in_tooltip", self.hides(part).then_some(false));
        self.set(component, value);
    }

    fn wear(&mut self) {
        for (key, component) in [("Damage", "damage"), ("RepairCost", "repair_cost")] {
            let amount = self.tag.take_number(key).map(Number::int);
            self.set_some(component, amount.filter(|&amount| amount != 0));
        }
        if self.tag.take_number("Unbreakable").is_some_and(|flag| flag.int() != 0) {
            self.set_hideable("unbreakable", Compound::new(), Hidden::Unbreakable);
        }
    }

    fn looks(&mut self) {
        self.adopt("CustomModelData", "custom_model_data");
        if let Some(trim) = self.tag.take_compound("Trim") {
            self.set_hideable("trim", trim, Hidden::Trim);
        }
        if self.hides(Hidden::Additional) {
            self.set("hide_additional_tooltip", Compound::new());
        }
    }

    pub fn enchantments(&mut self, key: &str, component: &str, part: Hidden) {
        let list = self.tag.take_list(key);
        if list.as_ref().is_some_and(Vec::is_empty) {
            self.set("enchantment_glint_override", true);
        }
        let level = |entry: &Value| {
            let entry = entry.as_compound()?;
            Some((NbtString::from(entry.str("id")?), entry.int("lvl").filter(|&level| level > 0)?.min(255)))
        };
        let levels: Compound = list.iter().flatten().filter_map(level).collect();
        if !levels.is_empty() || self.hides(part) {
            self.set_hideable(component, compound! { "levels": levels }, part);
        }
    }

    fn display(&mut self) {
        let mut display = self.tag.take_compound("display").unwrap_or_default();
        let is_json = |text: &Value| matches!(text, Value::String(text) if Json::parse_stored(text).is_some());
        self.set_some("custom_name", display.remove("Name").filter(is_json));
        self.set_some("lore", display.take_list("Lore").map(|lines| Value::list(lines.into_iter().filter(is_json))));
        let colour = display.take_number("color").map(Number::int);
        if let Some(rgb) = colour.or(self.hides(Hidden::Dye).then_some(UNDYED_LEATHER)) {
            self.set_hideable("dyed_color", compound! { "rgb": rgb }, Hidden::Dye);
        }
        self.set_some("item_name", display.take_string("LocName").map(json::translated_text));
        if self.id == "filled_map" {
            self.set_some("map_color", display.remove("MapColor"));
        }
        self.tag.insert_filled("display", display);
    }

    fn block_predicates(&mut self, key: &str, component: &str, part: Hidden) {
        let Some(blocks) = self.tag.take_list(key) else { return };
        let predicates = blocks.into_iter().map(|block| block.as_str().map(block_predicate).map_or(block, Value::from));
        self.set_hideable(component, compound! { "predicates": Value::list(predicates) }, part);
    }

    fn modifiers(&mut self) {
        let Some(old) = self.tag.take_list("AttributeModifiers").filter(|list| !list.is_empty()) else { return };
        let modifiers = Value::list(old.into_iter().map(|old| modifier(into_compound(old))));
        self.set_hideable("attribute_modifiers", compound! { "modifiers": modifiers }, Hidden::Modifiers);
    }
}

/// The game reads anything else as an empty compound.
pub(super) fn into_compound(value: Value) -> Compound {
    if let Value::Compound(compound) = value { compound } else { Compound::new() }
}

/// Splits `id[property=value]{nbt}`.
fn block_predicate(text: &str) -> Compound {
    let (state, nbt) = text.split_at(text.find('{').unwrap_or(text.len()));
    let (block, properties) = state.split_once('[').unwrap_or((state, ""));
    let mut predicate = compound! { "blocks": block.trim() };
    if let Some((properties, _)) = properties.split_once(']') {
        predicate.insert("state", split_properties(properties));
    }
    predicate.insert_some("nbt", nbt.rfind('}').map(|end| &nbt[..=end]));
    predicate
}

/// Reads `a=1, b=2`.
pub(super) fn split_properties(properties: &str) -> Compound {
    let pairs = properties.split(',').filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.trim(), value.trim().trim_matches(['"', '\'']))).collect()
}

fn modifier(mut old: Compound) -> Compound {
    let keys = [("AttributeName", "type"), ("Slot", "slot"), ("UUID", "uuid"), ("Name", "name"), ("Amount", "amount")];
    let mut modifier = old.extract(&keys);
    modifier.insert_absent("name", "");
    modifier.insert_absent("amount", 0.0);
    modifier.insert("operation", numbered(MODIFIER_OPERATIONS, old.int("Operation").unwrap_or(0)));
    modifier
}
