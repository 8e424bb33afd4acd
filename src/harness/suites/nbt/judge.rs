//! When two pieces of NBT agree.
//!
//! They are compared twice. If the game would load different values from them, the difference is required. If it would
//! load the same but they are spelled differently, it is a quirk.

use serde_json::Value as Json;
use smallvec::SmallVec;

use super::input::Input;
use super::literal::{Literal, quote, respell, with_leaf_bytes};
use crate::harness::ops::nbt::Root;
use crate::harness::{Difference, Rule};
use crate::nbt::{NbtStr, Path, Step, Tag, Value, ValueRef};
use crate::text::hex;

pub(crate) const READABLE: Rule =
    Rule::required("readable-output", "What is written must be NBT that the game can load.");
const ROOT_NAME: Rule = Rule::required("root-name", "The root's name must be kept, or written empty.");
const KEYS: Rule = Rule::required("keys-kept", "Every key must be kept, and none added.");
const TYPES: Rule = Rule::required("type-kept", "Every tag must keep its type.");
const LENGTHS: Rule = Rule::required("length-kept", "A list must keep all of its elements.");
const STRINGS: Rule =
    Rule::required("string-kept", "Each UTF-16 unit of a string or key must be kept: NUL, surrogates and U+FEFF too.");
const VALUES: Rule =
    Rule::required("value-kept", "Every number and array must keep its exact value; of two equal keys, the last wins.");
const OVERRUN: Rule = Rule::required(
    "network-overrun",
    "Nothing may follow a nameless root: it would be read as the next field of a packet.",
);
pub(crate) const SPELLING: Rule =
    Rule::required("modified-utf8", "Strings are written in the shortest modified UTF-8, with U+0000 as C0 80.");

const OVERLONG: Rule =
    Rule::quirk("overlong-read", "The game reads an overlong form or a raw 00 byte as the unit that it spells.");
pub(crate) const ZERO: Rule =
    Rule::quirk("negative-zero", "The game loads -0.0 as 0.0, and otherwise writes the zero that it holds.");
pub(crate) const NAN: Rule = Rule::quirk("nan-payload", "The game writes every NaN as 7fc00000 or 7ff8000000000000.");
pub(crate) const RESPELLING: Rule =
    Rule::quirk("overlong-kept", "The game rewrites an overlong form or a raw 00 byte in its shortest spelling.");
pub(crate) const EMPTY_LIST: Rule =
    Rule::quirk("empty-list-type", "The game writes an empty list with element type 0.");
pub(crate) const WRAPPERS: Rule =
    Rule::quirk("list-wrapper", "The game unwraps each {\"\":x} in a list, and wraps again only where it must.");
pub(crate) const DUPLICATES: Rule = Rule::quirk("duplicate-key", "The game keeps only the last of two equal keys.");
pub(crate) const TRAILING: Rule =
    Rule::quirk("trailing-bytes", "The game ignores bytes after the root, and writes none.");

/// How the NBT that a candidate wrote differs from the reference's, on the literal view. Key order is free.
///
/// `input` is the NBT that both were made from, or empty if there was none: an odd spelling that a candidate took from it
/// is a quirk, while one that it made up is not.
pub(crate) fn compare(root: Root, input: &[u8], expected: &[u8], found: &[u8]) -> Option<Difference> {
    if expected == found {
        return None;
    }
    let (ours, theirs) = match (root.view(expected), root.view(found)) {
        (Ok(ours), Ok(theirs)) => (ours, theirs),
        (Err(error), _) | (_, Err(error)) => {
            let start = |bytes: &[u8]| hex(&bytes[..bytes.len().min(4096)]);
            return Some(READABLE.broken(error, start(expected), start(found)));
        }
    };
    let input = Input::parse(root, input).ok();
    let spelled =
        |text: &[u8]| input.as_ref().is_some_and(|input| input.name == text || input.any_text(|its| its == text));
    let (name, trailing) = input.as_ref().map_or((&[][..], &[][..]), |input| (&input.name, &input.trailing));

    let values = match (ours.root().map(Literal::from_view), theirs.root().map(Literal::from_view)) {
        (Some(ours), Some(theirs)) => compare_spellings(&ours.sorted(), &theirs.sorted(), spelled),
        (ours, theirs) => compare_presence(ours.as_ref(), theirs.as_ref()),
    };
    // The game never reads the name, so one that it would not write has no right spelling.
    let is_renamed = !theirs.name().is_empty()
        && NbtStr::new(name).is_some()
        && respell(name) == name
        && respell(theirs.name()) != name;
    let renamed = is_renamed.then(|| ROOT_NAME.broken("the root's name", quote(name), quote(theirs.name())));
    let overrun = (!theirs.trailing().is_empty()).then(|| {
        let rule = if root == Root::Nameless && theirs.trailing() != trailing { OVERRUN } else { TRAILING };
        rule.broken("after the root", hex(ours.trailing()), hex(theirs.trailing()))
    });
    let values = values.map(|difference| excuse_overlong(difference, input.as_ref()));
    [values, renamed, overrun].into_iter().flatten().min_by_key(|difference| difference.rule.tier)
}

/// Text that is misread from a spelling that no world holds loses nobody's data.
pub(super) fn excuse_overlong(difference: Difference, input: Option<&Input>) -> Difference {
    let is_excused = [STRINGS, KEYS].contains(&difference.rule) && input.is_some_and(Input::has_overlong);
    if is_excused { Difference { rule: OVERLONG, ..difference } } else { difference }
}

fn compare_spellings(expected: &Literal, found: &Literal, is_in_input: impl Fn(&[u8]) -> bool) -> Option<Difference> {
    if expected == found {
        return None;
    }
    let made_up = |text: &&[u8]| respell(text) != *text && !is_in_input(text);
    first_difference(&expected.loaded(true), &found.loaded(true), lost)
        .or_else(|| found.texts().find(made_up).map(|text| SPELLING.broken("", hex(&respell(text)), hex(text))))
        .or_else(|| first_difference(expected, found, respelled))
}

fn compare_presence(expected: Option<&Literal>, found: Option<&Literal>) -> Option<Difference> {
    let show = |root: Option<&Literal>| root.map_or("no tag".into(), Literal::to_string);
    (expected != found).then(|| TYPES.broken("", show(expected), show(found)))
}

/// How the values that a candidate loaded differ from the reference's. Key order and which NaN is shown are free.
pub(super) fn compare_loaded(expected: Option<&Value>, found: Option<&Value>) -> Option<Difference> {
    let (expected, found) = match (expected.map(in_memory), found.map(in_memory)) {
        (Some(expected), Some(found)) => (expected, found),
        (expected, found) => return compare_presence(expected.as_ref(), found.as_ref()),
    };
    let values = expected.loaded(false);
    if values == found.loaded(true) || values == found.loaded(false) {
        first_difference(&expected, &found, respelled)
    } else {
        first_difference(&values, &found.loaded(false), lost)
    }
}

fn in_memory(value: &Value) -> Literal {
    let mut literal = Literal::from_value(value).sorted();
    literal.edit_all(&|node| {
        if node.real().is_some_and(f64::is_nan) {
            *node = Literal::nan(node.tag());
        }
    });
    literal
}

/// The rule broken where two loaded values part.
fn lost(expected: &Literal, found: &Literal) -> Rule {
    match expected.tag() {
        tag if tag != found.tag() => TYPES,
        Tag::Compound if expected.children().count() == found.children().count() => STRINGS,
        Tag::Compound => KEYS,
        Tag::List => LENGTHS,
        Tag::String => STRINGS,
        _ => VALUES,
    }
}

/// The rule broken where two spellings of one value part.
fn respelled(expected: &Literal, found: &Literal) -> Rule {
    match (expected, found) {
        (Literal::List(_, elements), Literal::List(..)) if elements.is_empty() => EMPTY_LIST,
        (Literal::Leaf(Tag::String, _), Literal::Leaf(..)) => RESPELLING,
        (Literal::Leaf(..), Literal::Leaf(..)) if expected.real() == Some(0.0) => ZERO,
        (Literal::Leaf(..), Literal::Leaf(..)) => NAN,
        (Literal::Compound(ours), Literal::Compound(theirs)) if expected.is_wrapper() == found.is_wrapper() => {
            if ours.len() == theirs.len() { RESPELLING } else { DUPLICATES }
        }
        _ => WRAPPERS,
    }
}

/// Goes down two sorted trees as far as they have the same shape, and shows them where they part.
fn first_difference(
    mut expected: &Literal,
    mut found: &Literal,
    rule: fn(&Literal, &Literal) -> Rule,
) -> Option<Difference> {
    let mut path = Path::default();
    while expected != found {
        let step = match (expected, found) {
            (Literal::List(our_id, ours), Literal::List(their_id, theirs))
                if (our_id, ours.len()) == (their_id, theirs.len()) =>
            {
                let index = ours.iter().zip(theirs).position(|(a, b)| a != b)?;
                Some((Step::Index(index), &ours[index], &theirs[index]))
            }
            (Literal::Compound(ours), Literal::Compound(theirs))
                if ours.iter().map(|it| &it.0).eq(theirs.iter().map(|it| &it.0)) =>
            {
                let ((key, a), (_, b)) = ours.iter().zip(theirs).find(|(a, b)| a != b)?;
                Some((Step::Key(NbtStr::new(key).map(Into::into).unwrap_or_default()), a, b))
            }
            _ => None,
        };
        let Some((step, a, b)) = step else {
            return Some(rule(expected, found).broken(path, expected, found));
        };
        path.0.push(step);
        (expected, found) = (a, b);
    }
    None
}

/// A hash of `bytes` that leaves out key order and the root's name, and nothing else. `None` if they are not NBT.
pub(crate) fn canonical(root: Root, bytes: &[u8]) -> Option<Json> {
    let document = root.view(bytes).ok()?;
    let mut sorted = Vec::with_capacity(bytes.len() + 16);
    write_sorted(document.root()?, &mut sorted);
    sorted.extend_from_slice(document.trailing());
    Some(blake3::hash(&sorted).to_hex().as_str().into())
}

/// Writes each tag's type, length and bytes, with the keys of each compound in order. This runs for every answer.
fn write_sorted(value: ValueRef<'_>, output: &mut Vec<u8>) {
    fn sized(bytes: &[u8], output: &mut Vec<u8>) {
        output.extend_from_slice(&(bytes.len() as u32).to_be_bytes());
        output.extend_from_slice(bytes);
    }
    output.push(value.tag() as u8);
    match value {
        ValueRef::Compound(compound) => {
            let mut entries: SmallVec<[_; 8]> =
                compound.iter().map(|(key, value)| (key.canonical(), key, value)).collect();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            for (_, key, value) in entries {
                write_sorted(value, output);
                sized(key.bytes(), output);
            }
            output.push(0);
        }
        ValueRef::List(list) => {
            output.push(list.element_id());
            list.iter().for_each(|element| write_sorted(element, output));
            output.push(0);
        }
        leaf => with_leaf_bytes(leaf, |bytes| sized(bytes, output)),
    }
}

/// The same for loaded values.
pub(super) fn canonical_loaded(value: &Value) -> Json {
    blake3::hash(&in_memory(value).stored().to_bytes(Root::Nameless, b"")).to_hex().as_str().into()
}
