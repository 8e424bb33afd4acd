//! Text is saved as NBT, not as JSON in a string, and its events change shape.

use crate::nbt::{Compound, Value, snbt};
use crate::upgrade::edit::Edit;
use crate::upgrade::{Kind, json::Json, run::Run, walk};
use crate::{Limits, Result};

/// Text that is not JSON stays, and so becomes plain text.
pub(super) fn parse(text: &mut Value, run: &mut Run) -> Result<()> {
    let Value::String(stored) = text else { return Ok(()) };
    *text = match Json::parse_stored(stored) {
        None | Some(Json::Null) => return Ok(()),
        Some(primitive @ (Json::Bool(_) | Json::Number(_))) => primitive.to_string().into(),
        Some(json) => to_nbt(json).unwrap_or_else(|| "".into()),
    };
    parse_shown_items(text, run)
}

/// A number takes the narrowest type that holds it. NBT has no null.
fn to_nbt(json: Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => flag.into(),
        Json::Number(digits) => narrowest(&digits)?,
        Json::String(string) => string.into(),
        Json::Array(items) => Value::list(items.into_iter().filter_map(to_nbt)),
        Json::Object(entries) => {
            Value::Compound(entries.into_iter().filter_map(|(key, value)| Some((key, to_nbt(value)?))).collect())
        }
    })
}

fn narrowest(digits: &str) -> Option<Value> {
    let real: f64 = digits.parse().ok()?;
    let whole = digits.parse().ok().or((real.fract() == 0.0 && real.abs() < i64::MAX as f64).then_some(real as i64));
    Some(match whole {
        Some(whole) if let Ok(byte) = i8::try_from(whole) => byte.into(),
        Some(whole) if let Ok(short) = i16::try_from(whole) => short.into(),
        Some(whole) if let Ok(int) = i32::try_from(whole) => int.into(),
        Some(whole) => Value::Long(whole),
        None if f64::from(real as f32) == real => (real as f32).into(),
        None => real.into(),
    })
}

/// An item shown under the pointer has a name and lore of its own, which were JSON within the JSON.
fn parse_shown_items(text: &mut Value, run: &mut Run) -> Result<()> {
    match text {
        Value::List(parts) => parts.iter_mut().try_for_each(|part| parse_shown_items(part, run)),
        Value::Compound(fields) => {
            let shows_item = fields.str("action") == Some("show_item");
            fields.iter_mut().try_for_each(|(key, value)| match key.as_str() {
                Some("contents") if shows_item => walk::repeat(Kind::Item, value, run),
                Some("extra" | "separator" | "hoverEvent" | "contents" | "value" | "name") => {
                    parse_shown_items(value, run)
                }
                _ => Ok(()),
            })
        }
        _ => Ok(()),
    }
}

/// Before 1.16 there was `value` in place of `contents`, and it held an item or entity as SNBT.
pub(super) fn read_old_hover_value(event: &mut Compound) {
    let parsed = || match snbt::parse_older(event.str("value")?, &Limits::DEFAULT) {
        Ok(Value::Compound(parsed)) => Some(parsed),
        _ => None,
    };
    let contents = match event.str("action") {
        Some("show_text") => event.remove("value"),
        Some("show_item") => parsed().map(Value::from),
        Some("show_entity") => parsed().map(|mut entity| entity.extract_same("name type id").into()),
        _ => None,
    };
    if let Some(contents) = contents {
        event.remove("value");
        event.insert("contents", contents);
    }
}

pub(super) fn make_styles_boolean(text: &mut Compound) {
    for style in ["bold", "italic", "underlined", "strikethrough", "obfuscated"] {
        text.insert_some(style, text.str(style).map(|spelled| spelled.eq_ignore_ascii_case("true")));
    }
}

pub(super) fn inline_hover_contents(event: &mut Compound) {
    let inline = |event: &mut Compound, keys| event.take_compound("contents").unwrap_or_default().extract(keys);
    let inlined = match event.str("action") {
        Some("show_text") => event.extract(&[("contents", "value")]),
        Some("show_item") if event.str("contents").is_some() => event.extract(&[("contents", "id")]),
        Some("show_item") => inline(event, &[("id", "id"), ("count", "count"), ("components", "components")]),
        Some("show_entity") => inline(event, &[("id", "uuid"), ("type", "id"), ("name", "name")]),
        _ => return,
    };
    event.extend(inlined);
}

pub(super) fn rename_events(text: &mut Compound) {
    text.rename("hoverEvent", "hover_event");
    let click = text.take_compound("clickEvent").and_then(update_click);
    text.insert_some("click_event", click);
}

/// Nothing, for an event that the game would no longer load.
fn update_click(mut event: Compound) -> Option<Compound> {
    let value = event.str("value").unwrap_or_default();
    let key = match event.str("action").unwrap_or_default() {
        "open_url" => is_web_address(value).then_some("url")?,
        "open_file" => "path",
        "run_command" | "suggest_command" => {
            (!value.contains(|c: char| c.is_ascii_control() || c == '§')).then_some("command")?
        }
        "change_page" => {
            let page = event.int("value").or_else(|| value.parse().ok())?;
            event.insert("value", page.max(1));
            "page"
        }
        _ => "value",
    };
    event.rename("value", key);
    Some(event)
}

/// Whether `java.net.URI` takes it, and its scheme is HTTP or HTTPS.
fn is_web_address(address: &str) -> bool {
    let Some((scheme, rest)) = address.split_once(':') else { return false };
    let before_query = rest.split(['?', '#']).next().unwrap_or_default();
    let path = before_query.strip_prefix("//").and_then(|host| host.split_once('/')).unwrap_or_default().1;
    let is_illegal = |c: char| c.is_control() || c.is_whitespace() || "\"<>\\^`{|}".contains(c);
    let is_escape =
        |tail: &str| tail.as_bytes().first_chunk::<2>().is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web))
        && !matches!(rest, "" | "//")
        && !rest.contains(is_illegal)
        && !path.contains(['[', ']'])
        && rest.matches('#').count() <= 1
        && rest.split('%').skip(1).all(is_escape)
}
