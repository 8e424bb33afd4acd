//! Signs get a back.

use crate::nbt::{Compound, Value, compound};
use crate::upgrade::edit::Edit;

const BLANK: &str = r#"{"text":""}"#;
const LINES: [&str; 4] = ["Text1", "Text2", "Text3", "Text4"];
const FILTERED_LINES: [&str; 4] = ["FilteredText1", "FilteredText2", "FilteredText3", "FilteredText4"];

/// The old keys stay until [`drop_old_text`].
pub(super) fn give_two_sides(sign: &mut Compound) {
    let side = |messages: Vec<Value>, colour: &str, glowing: bool| {
        compound! { "messages": messages, "color": colour, "has_glowing_text": glowing }
    };
    let line = |key| sign.get(key).filter(|line| matches!(line, Value::String(_))).cloned();
    let messages = LINES.map(|key| line(key).unwrap_or(BLANK.into()));
    let filtered = FILTERED_LINES.map(line);
    let mut front =
        side(messages.to_vec(), sign.str("Color").unwrap_or("black"), sign.flag("GlowingText") == Some(true));
    if filtered.iter().any(Option::is_some) {
        let lines = filtered.into_iter().zip(messages).map(|(filtered, message)| filtered.unwrap_or(message));
        front.insert("filtered_messages", Value::list(lines));
    }
    front.insert("_filtered_correct", true);
    sign.insert("front_text", front);
    sign.insert("back_text", side(vec![BLANK.into(); 4], "black", false));
    sign.insert("is_waxed", false);
}

pub(super) fn drop_old_text(sign: &mut Compound) {
    for side in ["front_text", "back_text"] {
        sign.compound_mut(side).into_iter().for_each(mend_filtered_lines);
    }
    sign.remove_all(&[&LINES[..], &FILTERED_LINES, &["Color", "GlowingText"]].concat());
}

/// 1.20 saved a blank where a line needed no filtering.
fn mend_filtered_lines(side: &mut Compound) {
    if side.flag("_filtered_correct") == Some(true) {
        side.remove("_filtered_correct");
        return;
    }
    let Some(mut filtered) = side.take_list("filtered_messages") else { return };
    let is_blank = |line: &Value| line.as_str() == Some(BLANK);
    for (line, message) in filtered.iter_mut().zip(side.list("messages").unwrap_or_default()) {
        if is_blank(line) {
            line.clone_from(message);
        }
    }
    if !filtered.iter().all(is_blank) {
        side.insert("filtered_messages", filtered);
    }
}
