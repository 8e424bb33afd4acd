//! Values and things of the game, in a few words.

use std::fmt::Display;

use crate::chunk::{StateRef, state_keys};
use crate::chunk::{entity_uuid, uuid_text};
use crate::nbt::{CompoundRef, NbtStr, ValueRef};
use crate::version::DataVersion;

/// The most characters of one value.
const LONGEST: usize = 120;
/// A list or compound of more bytes than this is shown by its size, and never built as a tree.
const LARGEST_PRINTED: usize = 4096;

/// An id without the namespace that most have.
pub(super) fn id(id: NbtStr<'_>) -> String {
    let id = id.to_string();
    id.strip_prefix("minecraft:").filter(|path| !path.contains(':')).map(String::from).unwrap_or(id)
}

/// The id under a key.
pub(super) fn id_at(compound: CompoundRef<'_>, key: &str, otherwise: &str) -> String {
    compound.string(key).map_or_else(|| otherwise.into(), id)
}

pub(super) fn value(value: ValueRef<'_>) -> String {
    match value {
        ValueRef::ByteArray(bytes) if bytes.len() > 16 => format!("{} bytes", bytes.len()),
        ValueRef::IntArray(ints) if ints.len() > 8 => format!("{} ints", ints.len()),
        ValueRef::LongArray(longs) if longs.len() > 4 => format!("{} longs", longs.len()),
        ValueRef::List(list) if list.bytes().len() > LARGEST_PRINTED => format!("a list of {}", list.len()),
        ValueRef::Compound(compound) if compound.bytes().len() > LARGEST_PRINTED => {
            format!("a compound of {}", compound.iter().count())
        }
        _ => cut(&value.to_value().to_string(), 0),
    }
}

/// Two values, with strings cut so that the first place where they differ shows.
pub(super) fn pair(values: [Option<ValueRef<'_>>; 2]) -> [Option<String>; 2] {
    let [Some(a @ ValueRef::String(_)), Some(b @ ValueRef::String(_))] = values else {
        return values.map(|side| side.map(value));
    };
    let [a, b] = [a, b].map(|string| string.to_value().to_string());
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let skip = if shared > LONGEST * 3 / 4 { shared - LONGEST / 4 } else { 0 };
    [Some(cut(&a, skip)), Some(cut(&b, skip))]
}

fn cut(text: &str, skip: usize) -> String {
    let mut rest = text.chars().skip(skip);
    let shown: String = rest.by_ref().take(LONGEST).collect();
    format!("{}{shown}{}", if skip > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" })
}

/// `oak_log[axis=y]`, followed by whatever else the canonical entry holds.
pub(super) fn state(entry: ValueRef<'_>, version: DataVersion) -> Option<String> {
    let mut text = id(StateRef::new(entry, version).ok()?.name());
    let [name_key, properties_key] = state_keys(version);
    let mut others = String::new();
    for (key, field) in entry.as_compound().into_iter().flatten() {
        match field {
            _ if key == name_key => {}
            ValueRef::Compound(properties) if key == properties_key => {
                let property = |(key, value): (NbtStr<'_>, ValueRef<'_>)| match value {
                    ValueRef::String(value) => format!("{key}={value}"),
                    _ => format!("{key}={}({})", value.tag(), value.to_value()),
                };
                text += &format!("[{}]", properties.iter().map(property).collect::<Vec<_>>().join(","));
            }
            _ => others += &format!(" {key}:{}", field.to_value()),
        }
    }
    Some(text + &others)
}

/// `5 diamond`.
pub(super) fn item(item: CompoundRef<'_>) -> Option<String> {
    let count = item.int("count").or_else(|| item.int("Count")).unwrap_or(1);
    Some(format!("{count} {}", id(item.string("id")?)))
}

/// An entity's UUID.
pub(super) fn uuid(entity: CompoundRef<'_>) -> Option<String> {
    entity_uuid(entity).map(uuid_text)
}

/// The first of several values that differ.
pub(super) fn and_more(first: impl Display, others: usize) -> String {
    if others == 0 { first.to_string() } else { format!("{first} (and {others} more)") }
}
