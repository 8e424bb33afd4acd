//! An item's `tag` becomes components: the parts that only mean something on certain items.

use super::profile;
use super::stack::{Hidden, Stack, into_compound};
use crate::nbt::{Compound, NbtString, Number, Value, compound};
use crate::upgrade::edit::{Edit, bare, namespaced};
use crate::upgrade::releases::recurring::numbered;

const BUCKETED: &str = "NoAI Silent NoGravity Glowing Invulnerable Health Age Variant HuntingCooldown BucketVariantTag";

const MAP_MARKERS: &str = "player frame red_marker blue_marker target_x target_point player_off_map player_off_limits \
    mansion monument banner_white banner_orange banner_magenta banner_light_blue banner_yellow banner_lime banner_pink \
    banner_gray banner_light_gray banner_cyan banner_purple banner_blue banner_brown banner_green banner_red banner_black \
    red_x village_desert village_plains village_savanna village_snowy village_taiga jungle_temple swamp_hut";

pub(super) fn convert(stack: &mut Stack) {
    match stack.id.as_str() {
        "enchanted_book" => stack.enchantments("StoredEnchantments", "stored_enchantments", Hidden::Additional),
        "crossbow" => {
            stack.tag.remove("Charged");
            contents(stack, "ChargedProjectiles", "charged_projectiles");
        }
        "bundle" => contents(stack, "Items", "bundle_contents"),
        "filled_map" => map(stack),
        "potion" | "splash_potion" | "lingering_potion" | "tipped_arrow" => potion(stack),
        "writable_book" => {
            let content = book_content(&mut stack.tag);
            stack.set_filled("writable_book_content", content);
        }
        "written_book" => written_book(stack),
        "suspicious_stew" => stack.adopt("effects", "suspicious_stew_effects"),
        "debug_stick" => stack.adopt("DebugProperty", "debug_stick_state"),
        "axolotl_bucket"
        | "cod_bucket"
        | "pufferfish_bucket"
        | "salmon_bucket"
        | "tadpole_bucket"
        | "tropical_fish_bucket" => {
            let mob = stack.tag.extract_same(BUCKETED);
            stack.set_filled("bucket_entity_data", mob);
        }
        "goat_horn" => stack.adopt("instrument", "instrument"),
        "knowledge_book" => stack.adopt("Recipes", "recipes"),
        "compass" => compass(stack),
        "firework_rocket" => rocket(stack),
        "firework_star" => star(stack),
        "player_head" => {
            let owner = stack.tag.remove("SkullOwner");
            stack.set_some("profile", owner.map(profile::of_owner));
        }
        _ => {}
    }
}

fn contents(stack: &mut Stack, key: &str, component: &str) {
    let items = stack.tag.take_list(key);
    stack.set_some(component, items.filter(|items| !items.is_empty()));
}

fn map(stack: &mut Stack) {
    stack.adopt("map", "map_id");
    let markers =
        stack.tag.take_list("Decorations").unwrap_or_default().into_iter().map(into_compound).map(|mut old| {
            let marker = compound! {
                "type": namespaced(numbered(MAP_MARKERS, old.int("type").unwrap_or(0))),
                "x": old.double("x").unwrap_or(0.0),
                "z": old.double("z").unwrap_or(0.0),
                "rotation": old.float("rot").unwrap_or(0.0),
            };
            (old.take_string("id").unwrap_or_default(), marker)
        });
    // Of two markers with one id, the first counts.
    stack.set_filled("map_decorations", markers.rev().collect());
}

fn potion(stack: &mut Stack) {
    let mut contents =
        stack.tag.extract(&[("CustomPotionColor", "custom_color"), ("custom_potion_effects", "custom_effects")]);
    let potion = stack.tag.take_string("Potion");
    contents.insert_some("potion", potion.filter(|potion| potion.as_str().map(bare) != Some("empty")));
    stack.set_filled("potion_contents", contents);
}

fn filterable(raw: Option<NbtString>, filtered: Option<NbtString>) -> Compound {
    let mut text = compound! { "raw": raw.unwrap_or_default() };
    text.insert_some("filtered", filtered);
    text
}

fn book_content(tag: &mut Compound) -> Compound {
    let string = |page| if let Value::String(text) = page { Some(text) } else { None };
    let mut filtered: foldhash::HashMap<_, _> = tag.take_compound("filtered_pages").into_iter().flatten().collect();
    let pages = tag.take_list("pages").unwrap_or_default().into_iter().enumerate().map(|(index, page)| {
        filterable(string(page), filtered.remove(&NbtString::from(index.to_string())).and_then(string))
    });
    if pages.len() > 0 {
        compound! { "pages": Value::list(pages) }
    } else {
        Compound::new()
    }
}

fn written_book(stack: &mut Stack) {
    let tag = &mut stack.tag;
    let mut content = book_content(tag);
    content.insert("title", filterable(tag.take_string("title"), tag.take_string("filtered_title")));
    content.insert("author", tag.take_string("author").unwrap_or_default());
    content.extend(tag.extract_same("resolved generation"));
    stack.set("written_book_content", content);
}

fn compass(stack: &mut Stack) {
    let target = stack.tag.extract(&[("LodestonePos", "pos"), ("LodestoneDimension", "dimension")]);
    if target.is_empty() {
        return;
    }
    let mut tracker = Compound::new();
    tracker.insert_some("target", (target.len() == 2).then_some(target));
    tracker.insert_some(
        "tracked",
        stack.tag.take_number("LodestoneTracked").map(Number::boolean).filter(|tracked| !tracked),
    );
    stack.set("lodestone_tracker", tracker);
}

fn update_explosion(explosion: &mut Compound) {
    let shape = explosion.take_number("Type").map_or(0, Number::int);
    explosion.insert("shape", numbered("small_ball large_ball star creeper burst", shape));
    explosion.rename_all(&[
        ("Colors", "colors"),
        ("FadeColors", "fade_colors"),
        ("Trail", "has_trail"),
        ("Flicker", "has_twinkle"),
    ]);
}

fn rocket(stack: &mut Stack) {
    let Some(mut old) = stack.tag.take_compound("Fireworks") else { return };
    old.each("Explosions").for_each(update_explosion);
    let explosions = old.take_list("Explosions").unwrap_or_default();
    let flight = old.take_number("Flight").map_or(0, Number::byte);
    stack.set("fireworks", compound! { "explosions": explosions, "flight_duration": flight });
    stack.tag.insert_filled("Fireworks", old);
}

/// Keys that the game does not know end up both in the component and in the custom data.
fn star(stack: &mut Stack) {
    let Some(mut old) = stack.tag.take_compound("Explosion") else { return };
    let mut explosion = old.clone();
    update_explosion(&mut explosion);
    stack.set("firework_explosion", explosion);
    old.remove_all(&["Type", "Colors", "FadeColors", "Trail", "Flicker"]);
    stack.tag.insert_filled("Explosion", old);
}
