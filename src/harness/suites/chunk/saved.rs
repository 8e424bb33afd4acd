//! When two saved chunks agree: their canonical forms are the same, and the candidate's bytes are ones that the game writes.

use crate::diff::{self, Comparer, Content, Kind, Options};
use crate::harness::suites::nbt::judge::{
    DUPLICATES, EMPTY_LIST, NAN, READABLE, RESPELLING, SPELLING, TRAILING, WRAPPERS, ZERO,
};
use crate::harness::{Difference, Rule, Tier};
use crate::nbt::{CompoundRef, Document, ListRef, NbtStr, Tag, ValueRef};
use crate::{Limits, Result};

pub(super) const BLOCKS: Rule = Rule::required("block-kept", "Every cell must hold the right block state.");
pub(super) const BIOMES: Rule = Rule::required("biome-kept", "Every cell must hold the right biome.");
const FORM: Rule = Rule::required(
    "valid-container",
    "Palettes and their data must be in the form of the chunk's data version, at the width that the palette's size gives.",
);
const VERSION: Rule = Rule::required("data-version-kept", "A chunk is saved at the data version that it was read in.");
const BLOCK_ENTITIES: Rule =
    Rule::required("block-entity-kept", "Every block entity must be kept, with all of its fields and items.");
const ENTITIES: Rule = Rule::required("entity-kept", "Every entity must be kept, with all of its fields.");
const TICKS: Rule = Rule::required("tick-kept", "Every scheduled tick must be kept, in order.");
const LIGHT: Rule = Rule::required("light-kept", "Light must be kept, also in sections that store no blocks.");
const FIELDS: Rule = Rule::required("field-kept", "Every other field must be kept with its type, known or not.");
const ADDED: Rule = Rule::quirk("field-added", "A field that the chunk lacks is not added on saving.");

pub(super) fn hash(bytes: &[u8]) -> Result<blake3::Hash> {
    Comparer::new(&Options::default()).canonical(Content::Chunk(bytes)).map(blake3::hash)
}

pub(super) fn compare(input: &[u8], expected: &[u8], found: &[u8]) -> Result<Option<Difference>> {
    let written = match Document::named(found, &Limits::DEFAULT) {
        Ok(written) => written,
        Err(error) => return Ok(Some(READABLE.broken("", "a chunk's NBT", error))),
    };
    let mut details = diff::chunks(expected, found)?.details;
    details.sort_by_key(|detail| detail.kind);
    let mut differences: Vec<_> = details.iter().map(broken).collect();

    // The canonical form loads a chunk as the game does, which forgives bytes that the game would never write.
    let [input, expected] = [input, expected].map(|bytes| Document::named(bytes, &Limits::DEFAULT));
    let [input, expected, found] = [&input?, &expected?, &written].map(Oddities::of);
    for (index, (rule, what)) in ODDITIES.into_iter().enumerate() {
        let rule = if rule == RESPELLING && found.0[index] > input.0[index] { SPELLING } else { rule };
        differences
            .extend((found.0[index] > expected.0[index]).then(|| rule.broken(what, expected.0[index], found.0[index])));
    }
    Ok(differences.into_iter().min_by_key(|difference| difference.rule.tier != Tier::Required))
}

fn broken(detail: &diff::Difference) -> Difference {
    let added = detail.a.is_none() && detail.b.is_some();
    let rule = match detail.kind {
        Kind::Unreadable => FORM,
        Kind::DataVersion => VERSION,
        Kind::Block => BLOCKS,
        Kind::BlockEntity | Kind::Item => BLOCK_ENTITIES,
        Kind::Entity => ENTITIES,
        Kind::Tick => TICKS,
        _ if added => ADDED,
        Kind::Biome => BIOMES,
        Kind::Light => LIGHT,
        _ => FIELDS,
    };
    let place =
        detail.pos.iter().map(ToString::to_string).chain((!detail.what.is_empty()).then(|| detail.what.clone()));
    let absent = match (detail.kind, &detail.a, &detail.b) {
        (Kind::Unreadable, ..) => ["readable"; 2],
        (_, None, None) => ["the stored order", "another order"],
        _ => ["nothing"; 2],
    };
    let (expected, found) = (detail.a.as_deref().unwrap_or(absent[0]), detail.b.as_deref().unwrap_or(absent[1]));
    rule.broken(place.collect::<Vec<_>>().join(": "), expected, found)
}

const ODDITIES: [(Rule, &str); 7] = [
    (RESPELLING, "strings not in their shortest spelling"),
    (ZERO, "negative zeros"),
    (NAN, "NaNs with a payload"),
    (EMPTY_LIST, "empty lists with a type"),
    (WRAPPERS, "lists with needless wrappers"),
    (DUPLICATES, "repeated keys"),
    (TRAILING, "roots with bytes after them"),
];

/// How often each of [`ODDITIES`] occurs. Counting, unlike walking two trees in step, does not mind palettes in another order.
#[derive(Default)]
struct Oddities([usize; ODDITIES.len()]);

impl Oddities {
    fn of(document: &Document<'_>) -> Self {
        let mut oddities = Self::default();
        document.root().into_iter().for_each(|root| oddities.value(root));
        oddities.add(TRAILING, !document.trailing().is_empty());
        oddities
    }

    fn add(&mut self, rule: Rule, occurs: bool) {
        if occurs && let Some(index) = ODDITIES.iter().position(|&(known, _)| known == rule) {
            self.0[index] += 1;
        }
    }

    fn value(&mut self, value: ValueRef<'_>) {
        match value {
            ValueRef::Float(x) => self.real(x.into(), x.to_bits() == 0x7fc0_0000),
            ValueRef::Double(x) => self.real(x, x.to_bits() == 0x7ff8 << 48),
            ValueRef::String(string) => self.string(string),
            ValueRef::List(list) => self.list(list),
            ValueRef::Compound(compound) => self.compound(compound),
            _ => {}
        }
    }

    fn real(&mut self, x: f64, is_plain_nan: bool) {
        self.add(ZERO, x == 0.0 && x.is_sign_negative());
        self.add(NAN, x.is_nan() && !is_plain_nan);
    }

    fn string(&mut self, string: NbtStr<'_>) {
        self.add(RESPELLING, *string.canonical() != *string.bytes());
    }

    fn list(&mut self, list: ListRef<'_>) {
        self.add(EMPTY_LIST, list.is_empty() && list.element_id() != 0);
        let shared =
            list.loaded().next().map(ValueRef::tag).filter(|&tag| list.loaded().all(|element| element.tag() == tag));
        self.add(WRAPPERS, list.element_id() == Tag::Compound as u8 && shared.is_some_and(|tag| tag != Tag::Compound));
        list.iter().for_each(|element| self.value(element));
    }

    fn compound(&mut self, compound: CompoundRef<'_>) {
        let mut keys: Vec<_> = compound.iter().map(|(key, _)| key.bytes()).collect();
        keys.sort_unstable();
        self.add(DUPLICATES, keys.windows(2).any(|pair| pair[0] == pair[1]));
        for (key, value) in compound {
            self.string(key);
            self.value(value);
        }
    }
}
