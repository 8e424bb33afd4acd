//! The fixed cases: the named ones in `fixtures/cases/nbt.tsv`, and sweeps over every tag and every kind of flaw.

use super::input::Input;
use super::literal::{Literal, item_size, spell_units};
use crate::harness::Case;
use crate::harness::ops::nbt::{Coerce, Decode, Encode, Root, Roundtrip};
use crate::harness::tree::{Node, Tree};
use crate::harness::wire::Bytes;
use crate::nbt::{NbtString, Tag, Value, ValueRef, compound};
use crate::text::hex;

pub(super) const INTEGERS: [i64; 19] = [
    0,
    1,
    -1,
    127,
    -128,
    128,
    255,
    256,
    32_767,
    -32_768,
    65_535,
    i32::MAX as i64,
    i32::MIN as i64,
    1 << 31,
    1 << 32,
    (1 << 53) + 1,
    i64::MAX,
    i64::MIN,
    0x0102_0304_0506_0708,
];

/// Zero, ones, a tenth, the ends of the subnormal and the normal range, infinities, and the NaN that the game writes.
pub(super) const FLOATS: [u32; 11] = [
    0,
    0x3f80_0000,
    0xbf80_0000,
    0x3dcc_cccd,
    1,
    0x007f_ffff,
    0x0080_0000,
    0x7f7f_ffff,
    0x7f80_0000,
    0xff80_0000,
    0x7fc0_0000,
];
pub(super) const DOUBLES: [u64; 11] = [
    0,
    0x3ff << 52,
    0xbff << 52,
    0x3fb9_9999_9999_999a,
    1,
    (1 << 52) - 1,
    1 << 52,
    (0x7ff << 52) - 1,
    0x7ff << 52,
    0xfff << 52,
    0x7ff8 << 48,
];

/// -0.0, and NaNs that are quiet, signalling and negative.
pub(super) const ODD_FLOATS: [u32; 4] = [1 << 31, 0x7fc0_0001, 0x7f80_0001, 0xffc0_0000];
pub(super) const ODD_DOUBLES: [u64; 4] = [1 << 63, 0x7ff8 << 48 | 1, 0x7ff << 52 | 1, 0xfff8 << 48];

/// Both sides of each change of length in modified UTF-8, and units that text libraries treat specially.
pub(super) const UNITS: [u16; 22] = [
    0, 1, 0x0a, 0x0d, 0x1b, 0x22, 0x5c, 0x7f, 0x80, 0xa7, 0x7ff, 0x800, 0x2028, 0xd7ff, 0xd800, 0xdbff, 0xdc00, 0xdfff,
    0xe000, 0xfeff, 0xfffd, 0xffff,
];

/// Lead bytes that start nothing, 4-byte UTF-8, bad continuations, and sequences cut by the string's length.
pub(super) const BAD_TEXTS: [&[u8]; 12] = [
    b"\x80",
    b"\xbf",
    b"\xf8",
    b"\xff",
    b"\xf0\x9f\x98\x80",
    b"\xc3a",
    b"\xc3\xc3",
    b"\xe2a\x82",
    b"\xe2\x82a",
    b"\xc3",
    b"\xe2\x82",
    b"a\xe9",
];

/// The low bytes of `n`, as a number of this `tag` or as one item of this kind of array.
pub(super) fn integer_bytes(tag: Tag, n: i64) -> Vec<u8> {
    n.to_be_bytes()[8 - tag.fixed_size().or(item_size(tag)).unwrap_or(8)..].into()
}

/// A small value of type `tag`.
fn sample(tag: Tag) -> Literal {
    match tag {
        Tag::List => Literal::list(vec![sample(Tag::Byte)]),
        Tag::Compound => sample(Tag::Byte).under_a(),
        Tag::String => Literal::Leaf(tag, b"ab".into()),
        _ => Literal::Leaf(tag, integer_bytes(tag, 0x0102_0304_0506_0708)),
    }
}

fn edge_values(tag: Tag) -> Vec<Literal> {
    let mut all: Vec<Vec<u8>> = match tag {
        Tag::List => return vec![Literal::list(Vec::new()), sample(tag)],
        Tag::Compound => return vec![Literal::Compound(Vec::new()), sample(tag)],
        Tag::Float => FLOATS.iter().chain(&ODD_FLOATS).map(|bits| bits.to_be_bytes().into()).collect(),
        Tag::Double => DOUBLES.iter().chain(&ODD_DOUBLES).map(|bits| bits.to_be_bytes().into()).collect(),
        Tag::String => UNITS.iter().map(|&unit| spell_units(&[unit])).chain([Vec::new()]).collect(),
        _ => INTEGERS.iter().map(|&n| integer_bytes(tag, n)).collect(),
    };
    if item_size(tag).is_some() {
        all.extend([Vec::new(), all.concat()]);
    }
    all.sort();
    all.dedup();
    all.into_iter().map(|bytes| Literal::Leaf(tag, bytes)).collect()
}

/// The bytes of `levels` nested containers, the root included. Built flat, since some are too deep to recurse over.
fn nested(tag: Tag, levels: usize) -> Vec<u8> {
    match tag {
        Tag::List => [b"\x0a\0\0\x09\0\x01a", &b"\x09\0\0\0\x01".repeat(levels - 2)[..], &[0; 6]].concat(),
        _ => [b"\x0a\0\0", &b"\x0a\0\x01a".repeat(levels - 1)[..], &vec![0; levels]].concat(),
    }
}

fn well_formed() -> Vec<(String, Input)> {
    let mut all = Vec::new();
    let mut add = |name: String, root, value| all.push((name, Input::of(root, value)));
    for tag in Tag::ALL[1..].iter().copied() {
        let values = edge_values(tag);
        for (index, value) in values.iter().enumerate() {
            add(format!("tag/{tag}/{index}"), Root::Named, value.clone().under_a());
        }
        add(format!("list/of-{tag}"), Root::Named, Literal::list(values).under_a());
        add(
            format!("list/of-lists-of-{tag}"),
            Root::Named,
            Literal::list(vec![Literal::list(vec![sample(tag)]); 2]).under_a(),
        );
        add(format!("list/empty-of-{tag}"), Root::Named, Literal::List(tag as u8, Vec::new()).under_a());
        add(format!("nameless/holding-{tag}"), Root::Nameless, sample(tag).under_a());
        add(format!("nameless/{tag}"), Root::Nameless, sample(tag));
        for other in Tag::ALL[1..].iter().copied() {
            add(
                format!("pair/{tag}-{other}"),
                Root::Named,
                Literal::Compound(vec![(b"a".into(), sample(tag)), (b"b".into(), sample(other))]),
            );
            if tag < other {
                add(
                    format!("list/mixed-{tag}-{other}"),
                    Root::Named,
                    Literal::stored_list(vec![sample(tag), sample(other)]).under_a(),
                );
            }
        }
    }
    for unit in UNITS {
        add(
            format!("key/U+{unit:04X}"),
            Root::Named,
            Literal::Compound(vec![(spell_units(&[unit]), sample(Tag::Byte))]),
        );
    }
    for length in [127, 128, 255, 256, 32_767, 32_768, 40_000, 65_535] {
        add(format!("long/string-{length}"), Root::Named, Literal::Leaf(Tag::String, vec![b'a'; length]).under_a());
    }
    add(
        "long/string-of-3-byte-units".into(),
        Root::Named,
        Literal::Leaf(Tag::String, spell_units(&[0x20ac; 21_845])).under_a(),
    );
    add("long/key".into(), Root::Named, Literal::Compound(vec![(vec![b'a'; 65_535], sample(Tag::Byte))]));
    add("long/byte-array".into(), Root::Named, Literal::Leaf(Tag::ByteArray, vec![1; 65_537]).under_a());
    add("long/int-array".into(), Root::Named, Literal::Leaf(Tag::IntArray, vec![1; 4 * 1024]).under_a());
    add("long/long-array".into(), Root::Named, Literal::Leaf(Tag::LongArray, vec![1; 8 * 342]).under_a());
    add("long/list".into(), Root::Named, Literal::list(vec![sample(Tag::Byte); 300]).under_a());
    add(
        "long/compound".into(),
        Root::Named,
        Literal::Compound((0..300).map(|n| (format!("k{n}").into(), sample(Tag::Byte))).collect()),
    );
    all
}

/// Small inputs with a named root, each with one flaw.
pub(super) fn malformed() -> Vec<(String, Vec<u8>)> {
    let mut all = Vec::new();
    let in_root = |value: Literal| value.under_a().to_bytes(Root::Named, b"");
    for tag in Tag::ALL[1..].iter().copied() {
        for (place, whole) in [("", in_root(sample(tag))), ("list-of-", in_root(Literal::list(vec![sample(tag)])))] {
            let from = if tag == Tag::Byte && place.is_empty() { 1 } else { 7 };
            all.extend((from..whole.len()).map(|end| (format!("cut/{place}{tag}-at-{end}"), whole[..end].to_vec())));
        }
        // The lengths of an array and of a list lie at these offsets.
        let lengths = [
            item_size(tag).map(|_| ("", 7, in_root(sample(tag)))),
            Some(("list-of-", 8, in_root(Literal::list(vec![sample(tag)])))),
        ];
        for (place, at, whole) in lengths.into_iter().flatten() {
            // A reader that believes a huge length can take a whole timeout, so few lists are given one.
            let has_huge = place.is_empty() || [Tag::Long, Tag::Compound].contains(&tag);
            for length in [-1, i32::MIN, 1000, 1 << 29, i32::MAX].into_iter().take(if has_huge { 5 } else { 3 }) {
                let rest = if length < 0 { &[0][..] } else { &whole[at + 4..] };
                all.push((
                    format!("length/{place}{tag}/{length}"),
                    [&whole[..at], &length.to_be_bytes(), rest].concat(),
                ));
            }
        }
        if tag != Tag::Compound {
            all.push((format!("root/{tag}"), sample(tag).to_bytes(Root::Named, b"")));
        }
    }
    for id in [13, 14, 99, 127, 128, 255] {
        all.push((format!("tag-id/{id}"), vec![10, 0, 0, id, 0, 1, b'a', 0]));
        all.push((format!("tag-id/{id}-in-a-list"), in_root(Literal::List(id, vec![sample(Tag::Byte)]))));
    }
    all.push(("list-of-End".into(), vec![10, 0, 0, 9, 0, 1, b'a', 0, 0, 0, 0, 1, 0]));
    for text in BAD_TEXTS {
        all.push((format!("string/{}", hex(text)), in_root(Literal::Leaf(Tag::String, text.into()))));
        all.push((
            format!("key/{}", hex(text)),
            Literal::Compound(vec![(text.into(), sample(Tag::Byte))]).to_bytes(Root::Named, b""),
        ));
    }
    all
}

/// Every input, for `nbt.roundtrip`.
fn inputs() -> Vec<(String, Roundtrip, Option<&'static str>)> {
    let input = |root, bytes| Roundtrip { root, bytes: Bytes(bytes) };
    let rows = include_str!("../../../../fixtures/cases/nbt.tsv").lines().filter(|row| !row.starts_with('#'));
    let named = rows.map(|row| {
        let mut fields = row.split('\t');
        let (name, root, digits) =
            (fields.next().unwrap_or_default(), fields.next(), fields.next().unwrap_or_default());
        let digits: Vec<_> = digits.chars().filter_map(|digit| digit.to_digit(16)).collect();
        let bytes = digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect();
        (name.into(), input(if root == Some("named") { Root::Named } else { Root::Nameless }, bytes), fields.next())
    });
    let mut all: Vec<_> = named.collect();
    all.extend(well_formed().into_iter().map(|(name, it)| (name, input(it.root, it.to_bytes()), None)));
    all.extend(
        malformed().into_iter().map(|(name, bytes)| (format!("malformed/{name}"), input(Root::Named, bytes), None)),
    );
    for tag in [Tag::List, Tag::Compound] {
        for levels in [64, 512, 513, 20_000] {
            let seen_in = (levels >= 512).then_some("pmmp/NBT 49");
            all.push((format!("nesting/{levels}-of-{tag}"), input(Root::Named, nested(tag, levels)), seen_in));
        }
    }
    all
}

/// The request to write what `input` loads as.
pub(super) fn encoding_of(input: &Roundtrip) -> Option<Encode> {
    let value = input.root.view(&input.bytes.0).ok()?.root().map(ValueRef::to_value);
    Some(Encode { root: input.root, tree: Tree::of(value.as_ref()) })
}

/// Trees that no bytes load as.
fn only_in_memory() -> Vec<(&'static str, Root, Value)> {
    let text = |unit: u16, count: usize| NbtString::from_units(&vec![unit; count]);
    let holding = |value: Value| Value::from(compound! { "a": value });
    vec![
        ("negative-zero", Root::Named, holding(Value::list([Value::from(-0.0f32), Value::from(-0.0f64)]))),
        ("too-long/string", Root::Named, holding(text(97, 65_536).into())),
        ("too-long/string-of-3-byte-units", Root::Named, holding(text(0x20ac, 21_846).into())),
        ("too-long/string-of-nuls", Root::Named, holding(text(0, 32_768).into())),
        ("too-long/key", Root::Named, Value::Compound([(text(97, 65_536), 1i8)].into_iter().collect())),
        ("root/not-a-compound", Root::Named, 1.into()),
    ]
}

fn coercions() -> Vec<Case> {
    const REALS: [f64; 22] = [
        0.0,
        0.5,
        -0.5,
        0.999,
        1.0,
        2.9,
        -2.9,
        127.5,
        -128.5,
        255.9,
        256.0,
        32_768.5,
        2_147_483_647.5,
        -2_147_483_647.5,
        3e9,
        -3e9,
        1e19,
        -1e19,
        1e300,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    let integers = |narrow: fn(i64) -> Value| INTEGERS.map(narrow).to_vec();
    let groups = [
        ("Byte", integers(|n| (n as i8).into())),
        ("Short", integers(|n| (n as i16).into())),
        ("Int", integers(|n| (n as i32).into())),
        ("Long", integers(Value::from)),
        ("Float", REALS.map(|x| (x as f32).into()).to_vec()),
        ("Double", REALS.map(Value::from).to_vec()),
        (
            "not-numbers",
            vec!["1".into(), vec![1u8].into(), vec![1i32].into(), vec![1i64].into(), Value::List(Vec::new())],
        ),
    ];
    let case = |(name, values): (&str, Vec<Value>)| {
        Case::new(
            format!("coerce/{name}"),
            &Coerce { values: values.iter().map(|value| Node::of(None, value)).collect() },
        )
    };
    groups.map(case).into()
}

pub(super) fn fixed() -> Vec<Case> {
    let (inputs, mut cases) = (inputs(), Vec::new());
    let credited = |case: Case, seen_in: Option<&str>| Case { seen_in: seen_in.map(Into::into), ..case };
    cases.extend(inputs.iter().map(|(name, input, seen_in)| credited(Case::new(name, input), *seen_in)));
    for (name, input, seen_in) in inputs.iter().filter(|(name, ..)| !name.starts_with("pair/")) {
        let Roundtrip { root, bytes } = input.clone();
        cases.push(credited(Case::new(format!("decode/{name}"), &Decode { root, bytes }), *seen_in));
        cases.extend(encoding_of(input).map(|encode| credited(Case::new(format!("encode/{name}"), &encode), *seen_in)));
    }
    for (name, root, value) in only_in_memory() {
        cases.push(Case::new(format!("encode/{name}"), &Encode { root, tree: Tree::of(Some(&value)) }));
    }
    cases.extend(coercions());
    cases
}
