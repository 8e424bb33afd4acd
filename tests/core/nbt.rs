use chunkproof::nbt::{Compound, Document, NbtString, Number, Value, ValueRef, Writer, compound};
use chunkproof::{ErrorKind, Limits};
use proptest::prelude::*;

use crate::support::{hex, seeded};

/// A named root holding the entries given in hex.
fn root(entries: &str) -> Vec<u8> {
    hex(&format!("0a0000 {entries} 00"))
}

fn load(entries: &str) -> Compound {
    Compound::from_bytes(&root(entries), &Limits::DEFAULT).unwrap()
}

#[track_caller]
fn resaves(stored: &str, saved: &str) {
    assert_eq!(load(stored).to_bytes().unwrap(), root(saved));
}

#[track_caller]
fn refuses(bytes: &[u8], message: &str) {
    assert_eq!(Document::named(bytes, &Limits::DEFAULT).unwrap_err().to_string(), message);
}

#[test]
fn every_tag_has_its_bytes() {
    let tree = compound! {
        "a": -1i8, "b": 2i16, "c": 3, "d": 4i64, "e": 1.0f32, "f": 1.0f64, "g": vec![7u8], "h": "x",
        "i": Value::list([9i8]), "j": compound! {}, "k": vec![11], "l": vec![12i64],
    };
    let stored = "01000161ff 020001620002 0300016300000003 040001640000000000000004 050001653f800000 \
        060001663ff0000000000000 070001670000000107 08000168000178 09000169010000000109 0a00016a00 \
        0b00016b000000010000000b 0c00016c00000001000000000000000c";
    assert_eq!(tree.to_bytes().unwrap(), root(stored));
    assert_eq!(load(stored), tree);
}

#[test]
fn strings_are_modified_utf8() {
    for (units, bytes) in
        [(&[0][..], "0002 c080"), (&[0xd83d, 0xde00], "0006 eda0bd edb880"), (&[0xdc00], "0003 edb080")]
    {
        let tree = compound! { "s": NbtString::from_units(units) };
        assert_eq!(tree.to_bytes().unwrap(), root(&format!("08000173 {bytes}")));
        assert_eq!(load(&format!("08000173 {bytes}")), tree);
    }
    resaves("08000173 000a 6161616161616161 00 61", "08000173 000b 6161616161616161 c080 61");
    resaves("08000173 0005 c181 e08181", "08000173 0002 4141");
}

#[test]
fn an_overlong_key_is_the_same_key() {
    let bytes = root("01000141 01 010002c181 02");
    let document = Document::named(&bytes[..], &Limits::DEFAULT).unwrap();
    assert_eq!(document.compound().unwrap().int("A"), Some(2));
    assert_eq!(document.compound().unwrap().to_compound(), compound! { "A": 2i8 });
}

#[test]
fn loading_normalises_as_the_game_does_and_the_view_does_not() {
    resaves("05000161 80000000 06000162 8000000000000000", "05000161 00000000 06000162 0000000000000000");
    resaves("05000161 ffc00001 06000162 7ff0000000000001", "05000161 7fc00000 06000162 7ff8000000000000");
    resaves("09000161 63 00000000", "09000161 00 00000000");
    resaves("01000161 01 01000162 02 03000161 00000003", "03000161 00000003 01000162 02");
    let document = Document::named(root("05000161 80000000"), &Limits::DEFAULT).unwrap();
    assert!(matches!(document.compound().unwrap().get("a"), Some(ValueRef::Float(x)) if x.to_bits() == 1 << 31));
}

#[test]
fn mixed_lists_are_wrapped_one_level() {
    let mixed = "0900016c 0a 00000002 030000 00000001 00 080000 000161 00";
    assert_eq!(load(mixed), compound! { "l": vec![Value::Int(1), "a".into()] });
    resaves(mixed, mixed);
    resaves("0900016c 0a 00000001 010000 01 00", "0900016c 01 00000001 01");
    let twice = "0900016c 0a 00000001 0a0000 010000 01 00 00";
    assert_eq!(load(twice), compound! { "l": Value::list([compound! { "": 1i8 }]) });
    resaves(twice, twice);
    resaves("0a000163 010000 01 00", "0a000163 010000 01 00");
}

#[test]
fn a_root_keeps_its_name_undecoded_and_may_be_nameless() {
    let bytes = hex("0a 0002 ff41 00 beef");
    let document = Document::named(&bytes[..], &Limits::DEFAULT).unwrap();
    assert_eq!((document.name(), document.trailing()), (&[0xff, 0x41][..], &[0xbe, 0xef][..]));
    assert!(Document::nameless(&[0][..], &Limits::DEFAULT).unwrap().root().is_none());
    let mut written = Vec::new();
    Writer::new(&mut written, &Limits::DEFAULT).nameless(Some(&"a".into())).unwrap();
    assert_eq!(written, hex("08 0001 61"));
}

#[test]
fn one_value_is_replaced_and_no_other_byte() {
    let stored = root("05000161 80000000 0a000163 01000178 01 01000178 02 00");
    let document = Document::named(&stored[..], &Limits::DEFAULT).unwrap();
    let with = |keys: &[&str], value: Option<i16>| document.with_value(keys, value.map(Value::from), &Limits::DEFAULT);
    assert_eq!(with(&["c", "x"], Some(3)).unwrap(), root("05000161 80000000 0a000163 02000178 0003 00"));
    assert_eq!(with(&["c"], None).unwrap(), root("05000161 80000000"));
    assert_eq!(with(&["d", "x"], None).unwrap(), stored);
    assert_eq!(with(&["a", "x"], Some(3)).unwrap_err().to_string(), "a: a Float, not a Compound");
}

#[test]
fn errors_say_where() {
    refuses(&[], "empty: there is no NBT");
    refuses(&hex("03 0000 00000001"), "NBT byte 0: the root must be a Compound, found Int");
    refuses(&root("0900016c 0a 00000002 00 07000161 ffffffff"), "l[1].a: NBT byte 17: negative length -1");
    refuses(&root("0d000161"), "NBT byte 3: unknown tag id 13");
    refuses(&root("0900016c 00 00000001"), "l: NBT byte 7: a list of 1 elements has no element type");
    refuses(&root("0c000161 7fffffff"), "a: NBT byte 11: cut short: needs 17179869176 more bytes, has 1");
    refuses(
        &root("0800021b5b 0004 f09f9880"),
        r#""\u001b[": NBT byte 10: a string is not modified UTF-8 (4-byte UTF-8 must be stored as two surrogates)"#,
    );
}

fn nested(levels: usize) -> Vec<u8> {
    hex(&format!("0a0000 {} {}", "0a000161".repeat(levels - 1), "00".repeat(levels)))
}

#[test]
fn limits_hold_on_both_sides() {
    let kind = |bytes: &[u8], limits| Compound::from_bytes(bytes, &limits).map(drop).map_err(|error| error.kind());
    assert_eq!(kind(&nested(512), Limits::DEFAULT), Ok(()));
    assert_eq!(kind(&nested(513), Limits::DEFAULT), Err(ErrorKind::Limit));
    let deepest = Limits { depth: usize::MAX, ..Limits::DEFAULT };
    assert_eq!(kind(&nested(Limits::MAX_DEPTH), deepest), Ok(()));
    assert_eq!(kind(&nested(100_000), deepest), Err(ErrorKind::Limit));
    let five_nodes = root("0900016c 01 00000003 010203");
    assert_eq!(kind(&five_nodes, Limits { nodes: 5, bytes: 16, depth: 2 }), Ok(()));
    assert_eq!(kind(&five_nodes, Limits { nodes: 4, ..Limits::DEFAULT }), Err(ErrorKind::Limit));
    assert_eq!(kind(&five_nodes, Limits { bytes: 15, ..Limits::DEFAULT }), Err(ErrorKind::Limit));
}

#[test]
fn what_could_not_be_read_back_is_not_written() {
    assert!(compound! { "s": "a".repeat(65_535) }.to_bytes().is_ok());
    let error = compound! { "s": "\0".repeat(32_768) }.to_bytes().unwrap_err();
    assert_eq!(error.to_string(), "s: a string of 65536 bytes; NBT holds at most 65535");
    let deep = compound! { "a": Compound::from_bytes(&nested(512), &Limits::DEFAULT).unwrap() };
    assert_eq!(deep.to_bytes().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn numbers_coerce_as_the_game_does() {
    assert_eq!((Number::Float(-2.9).int(), Number::Float(-2.9).long(), Number::Double(-2.9).long()), (-3, -2, -3));
    assert_eq!((Number::Double(1e30).int(), Number::Double(1e30).byte()), (i32::MAX, -1));
    assert_eq!((Number::Double(f64::NAN).codec_long(), Number::Integer(0x1_0000_0102).short()), (0, 0x102));
    assert!(!Number::Double(0.5).boolean());
}

#[test]
fn large_compounds_drop_repeats_and_ignore_order() {
    let forward: Compound = (0..50_000).chain(0..10).map(|n| (n.to_string(), n)).collect();
    let mut backward: Compound = (0..50_000).rev().map(|n| (n.to_string(), n)).collect();
    assert!(forward.len() == 50_000 && forward == backward);
    backward.insert("7", 8);
    assert!(forward != backward);
}

fn any_value() -> impl Strategy<Value = Value> {
    let text = || {
        prop::collection::vec(prop_oneof![0u16..128, any::<u16>()], 0..40)
            .prop_map(|units| NbtString::from_units(&units))
    };
    let leaf = prop_oneof![
        any::<i8>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<u32>().prop_map(|bits| f32::from_bits(bits).into()),
        text().prop_map(Value::from),
        prop::collection::vec(any::<i32>(), 0..4).prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 40, 5, move |inner| {
        let entries = prop::collection::vec((prop_oneof![Just("".into()), text()], inner.clone()), 0..5);
        prop_oneof![
            prop::collection::vec(inner, 0..5).prop_map(Value::from),
            entries.prop_map(|entries| Compound::from_entries(entries).into())
        ]
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn trees_survive_writing_and_every_truncation_is_refused(value in any_value()) {
        let tree = compound! { "v": value };
        let bytes = tree.to_bytes().unwrap();
        prop_assert_eq!(Compound::from_bytes(&bytes, &Limits::DEFAULT).unwrap(), tree);
        for end in 0..bytes.len() {
            prop_assert!(Document::named(&bytes[..end], &Limits::DEFAULT).is_err());
        }
    }
}
