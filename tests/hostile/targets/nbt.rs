//! Binary NBT: a plain recursive reader accepts the same bytes, the view equals the tree, and writing loses nothing.

use chunkproof::nbt::snbt::{FileOptions, NbtFile};
use chunkproof::nbt::{Compound, Document, NbtString, Value, ValueRef, Writer};
use chunkproof::{Limits, diff};

use super::{LIMITS, Shape, Target, seeds};

pub const TARGET: Target = Target {
    name: "nbt",
    check,
    seeds: |_| seeds::of("nbt").iter().filter_map(seeds::bytes).collect(),
    shape: Shape::Bytes,
};

fn check(input: &[u8]) -> bool {
    drop(NbtFile::from_bytes(input, &FileOptions { limits: *LIMITS, ..FileOptions::default() }));
    let (named, nameless) = (Document::named(input, LIMITS).ok(), Document::nameless(input, LIMITS).ok());
    assert_eq!(named.as_ref().map(Document::trailing), plain_root(input, true));
    assert_eq!(nameless.as_ref().map(Document::trailing), plain_root(input, false));

    for view in named.iter().chain(&nameless).filter_map(Document::root) {
        let tree = view.to_value();
        assert_same(view, &tree);
        // Wrapping the elements of a mixed list takes more levels.
        let roomy = &Limits { depth: Limits::MAX_DEPTH, ..Limits::DEFAULT };
        let mut written = Vec::new();
        Writer::new(&mut written, roomy).nameless(Some(&tree)).unwrap();
        assert_eq!(Document::nameless(&written, roomy).unwrap().root().unwrap().to_value(), tree);
        assert_eq!(tree.to_string().parse::<Value>().unwrap(), tree);
    }
    named.as_ref().inspect(|document| check_edit(document)).is_some()
}

/// Splicing in a value equals editing the tree, and `diff` sees the change.
fn check_edit(document: &Document<'_>) {
    let mut tree = document.compound().unwrap().to_compound();
    let key = tree.iter().find_map(|entry| entry.0.as_str()).unwrap_or("new").to_owned();
    let spliced = document.with_value(&[&key], Some(7.into()), LIMITS).unwrap();
    let old = tree.insert(key, 7);
    assert_eq!(Compound::from_bytes(&spliced, LIMITS).unwrap(), tree);
    let differences = diff::files(document.bytes(), &spliced).unwrap();
    assert!(old == Some(7.into()) || !differences.is_empty());
}

fn assert_same(view: ValueRef<'_>, tree: &Value) {
    assert_eq!(view.tag(), tree.tag());
    match (view, tree) {
        (ValueRef::List(view), Value::List(tree)) => {
            assert_eq!((view.len(), view.iter().count()), (tree.len(), tree.len()));
            view.loaded().zip(tree).for_each(|(view, tree)| assert_same(view, tree));
        }
        (ValueRef::Compound(view), Value::Compound(tree)) => {
            let last: std::collections::BTreeMap<_, _> =
                view.iter().map(|(key, value)| (NbtString::from(key), value)).collect();
            assert_eq!((view.len(), last.len()), (view.iter().count(), tree.len()));
            for (key, value) in tree {
                assert_same(key.as_str().map_or(last[key], |key| view.get(key).unwrap()), value);
            }
        }
        (ValueRef::String(view), Value::String(tree)) => {
            assert_eq!(Some(tree.units().collect()), plain_units(view.bytes()));
            assert!(view.units().eq(tree.units()));
        }
        _ => assert_eq!(view.to_value(), *tree),
    }
}

/// The bytes after the root, if there is a valid one.
fn plain_root(mut input: &[u8], named: bool) -> Option<&[u8]> {
    match (number::<1>(&mut input)?, named) {
        (10, true) => drop(sized::<2>(&mut input, 1)?),
        (0, false) => return Some(input),
        (id, false) => return plain_value(&mut input, id, 0).map(|()| input),
        _ => return None,
    }
    plain_value(&mut input, 10, 0).map(|()| input)
}

fn plain_value(input: &mut &[u8], id: usize, depth: usize) -> Option<()> {
    match id {
        1..=6 => input.split_off(..[1, 2, 4, 8, 4, 8][id - 1]).map(drop),
        7 => sized::<4>(input, 1).map(drop),
        8 => plain_units(sized::<2>(input, 1)?).map(drop),
        9 if depth < LIMITS.depth => {
            let element = number::<1>(input)?;
            (0..number::<4>(input)?).try_for_each(|_| plain_value(input, element, depth + 1))
        }
        10 if depth < LIMITS.depth => loop {
            match number::<1>(input)? {
                0 => return Some(()),
                id => plain_value(input, 8, depth).and_then(|()| plain_value(input, id, depth + 1))?,
            }
        },
        11 => sized::<4>(input, 4).map(drop),
        12 => sized::<4>(input, 8).map(drop),
        _ => None,
    }
}

fn number<const N: usize>(input: &mut &[u8]) -> Option<usize> {
    Some(input.split_off(..N)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

fn sized<'a, const N: usize>(input: &mut &'a [u8], item: usize) -> Option<&'a [u8]> {
    let length = number::<N>(input)?;
    input.split_off(..length * item)
}

/// Modified UTF-8, as `java.io.DataInput` states it.
fn plain_units(mut bytes: &[u8]) -> Option<Vec<u16>> {
    let mut units = Vec::new();
    while let Some(&first) = bytes.split_off_first() {
        let (mask, more) = match first {
            0..0x80 => (0x7f, 0),
            0xc0..0xe0 => (0x1f, 1),
            0xe0..0xf0 => (0x0f, 2),
            _ => return None,
        };
        let add = |unit: u16, &byte: &u8| (byte >> 6 == 2).then_some(unit << 6 | u16::from(byte & 0x3f));
        units.push(bytes.split_off(..more)?.iter().try_fold(u16::from(first & mask), add)?);
    }
    Some(units)
}
