use chunkproof::nbt::snbt::{self, Colours, Format};
use chunkproof::nbt::{Compound, NbtString, Value, compound};
use chunkproof::{ErrorKind, Limits};
use proptest::prelude::*;

use crate::support::seeded;

/// Checks the text alone and inside a list, where a number takes the fast path.
#[track_caller]
fn reads(text: &str, expected: impl Into<Value>) {
    let expected = expected.into();
    assert_eq!(text.parse::<Value>().unwrap(), expected, "{text}");
    let listed = format!("[{text},'room to look ahead']").parse::<Value>().unwrap();
    assert_eq!(listed.as_list().unwrap()[0], expected, "{text}");
}

#[track_caller]
fn refuses(text: &str, message: &str) {
    assert_eq!(text.parse::<Value>().unwrap_err().to_string(), message);
}

#[track_caller]
fn prints(value: impl Into<Value>, text: &str) {
    let value = value.into();
    assert_eq!(value.to_string(), text);
    reads(text, value);
}

#[test]
fn integers_take_a_radix_a_signedness_and_a_type() {
    reads("0b", 0i8);
    reads("0b101", 5);
    reads("0b1b", 1i8);
    reads("0xABB", 2747);
    reads("0xABub", -85i8);
    reads("-0x80sb", -128i8);
    reads("0xFFFFFFFF", -1);
    reads("240ub", -16i8);
    reads("256 s s", 256i16);
    reads("+1__000I", 1000);
    reads("-9223372036854775808l", i64::MIN);
    reads("18446744073709551615UL", -1i64);
}

#[test]
fn floats_need_a_point_an_exponent_or_a_suffix() {
    reads("1.", 1.0);
    reads(".5F", 0.5f32);
    reads("1e3", 1000.0);
    reads("03.7", 3.7);
    reads("1f", 1.0f32);
    reads("- 1_0 . 2_5 e - 1 d", -1.025);
    // Rounding through a double would give 1.0.
    reads("1.00000005960464477539062500001f", 1.000_000_1f32);
    assert_eq!("-0.0".parse::<Value>().unwrap().to_string(), "0.0d");
}

#[test]
fn strings_take_every_escape() {
    reads(r#""\b\s\t\n\f\r\\\'\"""#, "\x08 \t\n\x0c\r\\'\"");
    reads(r"'\xe9\u2603\U0001F600\N{snowman}\uD83D\uDE00'", "é☃😀☃😀");
    reads(r"'a\uD800b'", NbtString::from_units(&[97, 0xd800, 98]));
    reads("'two\nlines'", "two\nlines");
    reads("a.b+c-d_9", "a.b+c-d_9");
    reads("NaNf", "NaNf");
}

#[test]
fn containers_and_functions_follow_the_grammar() {
    reads("[ B ; 1, 0xFF, -2b, ]", vec![1u8, 255, 254]);
    reads("[L;1b,2s,3i,4000000000,255ub]", vec![1i64, 2, 3, 4_000_000_000, -1]);
    reads("[B,1,]", Value::List(vec!["B".into(), 1.into()]));
    reads("{1a:TRUE,b:1,'':2,b:bool(0.5),}", compound! { "1a": true, "b": true, "": 2 });
    reads("uuid(f-0-0-1-2)", vec![15, 0, 0x1_0000, 2]);
    reads(
        "uuid('f81d4fae-7dec-11d0-a765-00a0c91e6bf6')",
        vec![-132_296_786, 2_112_623_056, -1_486_552_928, -920_753_162],
    );
    assert_eq!("\u{feff}{\r\n}\r\n".parse::<Compound>().unwrap(), Compound::new());
}

#[test]
fn what_the_grammar_lacks_is_refused() {
    let texts = "128b -129b 256ub -1ub -0x1 01 1_ 0x_1 0x 1u 1e 1e39f 1e309 . - 1a 1.2.3 2147483648 0b2 [,] {,} [1,,] \
        [b;1] [B;1s] [B;128] [I;1L] [I;1.0] [B;true] {a} {a:} {:1} 'a '\\q' '\\x1' '\\U00110000' '\\N{snow_man}' \
        '\\N{SNOW-MAN}' '\\N{}' '\\N{-}' bool(a) bool() bool([1]) bool(1,2) uuid(a-b) Bool(1) float(1) 1}";
    for text in texts.split(' ') {
        for text in [text.to_owned(), format!("[{text},'room to look ahead']")] {
            assert_eq!(text.parse::<Value>().expect_err(&text).kind(), ErrorKind::Malformed);
        }
    }
}

#[test]
fn errors_give_the_line_the_column_and_the_cause() {
    refuses("", "line 1, column 1: expected a value, found the end of the text");
    refuses("{\r\n  'é': 1\r\n  c: 2}", "line 3, column 3: expected `,` or `}`, found `c`");
    refuses("{'é': “x”}", "line 1, column 7: expected a value, found `“` (U+201C)");
    refuses("[1,\n 'abc]", "line 2, column 2: the string that opens here is never closed");
    refuses("[I;1,2L]", "line 1, column 6: `2L` is of a type that this IntArray cannot hold");
    refuses(
        "{v:1.20.4}",
        "line 1, column 4: `1.20.4` is not a number; since 1.21.5, a string that begins like one needs quotes",
    );
}

#[test]
fn older_text_has_strings_where_numbers_fail() {
    let value = snbt::parse_older("[007,300b,1e3,1.e3,0x10,-a,1b,2S,3,4l,5f,6d,[B;true]]", &Limits::DEFAULT);
    assert_eq!(value.unwrap().to_string(), r#"["007","300b","1e3",1000.0d,"0x10","-a",1b,2s,3,4L,5.0f,6.0d,[B;1B]]"#);
}

#[test]
fn limits_hold_at_their_edges() {
    let nested = |levels: usize| "[{a:".repeat(levels / 2) + "[I;1]" + &"}]".repeat(levels / 2);
    let kind = |text: &str, limits| snbt::parse(text, &limits).err().map(|error| error.kind());
    assert_eq!(kind(&nested(512), Limits::DEFAULT), None);
    assert_eq!(kind(&format!("[{}]", nested(512)), Limits::DEFAULT), Some(ErrorKind::Limit));
    let deepest = snbt::parse(&nested(1024), &Limits { depth: 1024, ..Limits::DEFAULT }).unwrap();
    assert_eq!(deepest.to_string(), nested(1024));
    assert!(kind(&"bool(".repeat(100_000), Limits::DEFAULT).is_some());
    assert_eq!(kind("[1,2]", Limits { nodes: 3, ..Limits::DEFAULT }), None);
    assert_eq!(kind("[1,2,3]", Limits { nodes: 3, ..Limits::DEFAULT }), Some(ErrorKind::Limit));
    assert_eq!(kind("[L;1,2,3,4]", Limits { bytes: 16, ..Limits::DEFAULT }), Some(ErrorKind::Limit));
}

#[test]
fn compact_text_is_the_games() {
    prints(Value::List(vec![1i8.into(), 1i16.into(), 1.into(), 1i64.into()]), "[1b,1s,1,1L]");
    prints(
        compound! { "b": vec![1u8, 128], "i": vec![0i32; 0], "l": vec![i64::MIN] },
        "{b:[B;1B,-128B],i:[I;],l:[L;-9223372036854775808L]}",
    );
    prints(
        compound! { "\u{ffff}": 1, "😀": 2, "True": 3, "1": 4, ".": 5, "": 6 },
        "{\"\":6,.:5,\"1\":4,\"True\":3,\"😀\":2,\"\u{ffff}\":1}",
    );
    prints("\"it's\"", r#"'"it\'s"'"#);
    prints("it's \"\\", r#""it's \"\\""#);
    prints("\0\x08\t\n\x0b\x0c\r\x1b", r#""\x00\b\t\n\x0B\f\r\x1B""#);
}

#[test]
fn floats_print_as_in_java() {
    for (x, text) in
        [(0.001, "0.001"), (9.9e-4, "9.9E-4"), (9_999_999.0, "9999999.0"), (1e7, "1.0E7"), (-1.25e20, "-1.25E20")]
    {
        prints(x, &format!("{text}d"));
        prints(x as f32, &format!("{text}f"));
    }
    prints(5e-324, "4.9E-324d");
    prints(2e23, "2.0E23d");
    prints(1e-45f32, "1.4E-45f");
    prints(f32::MAX, "3.4028235E38f");
    prints(12_345_678.5, "1.23456785E7d");
}

#[test]
fn values_that_the_game_cannot_spell_have_our_spelling() {
    prints(f32::NAN, "float(NaN)");
    prints(f64::NEG_INFINITY, "double(-Infinity)");
    prints(NbtString::from_units(&[0xdc00, 34]), r#"'\uDC00"'"#);
}

#[test]
fn hidden_characters_are_escaped_except_in_the_games_own_form() {
    prints("\x7f\u{9b}\u{202e}", r#""\x7F\x9B\u202E""#);
    assert_eq!(Format::GAME.text(&"\x7f\u{202e}".into()), "\"\x7f\u{202e}\"");
}

#[test]
fn indented_text_keeps_the_order_and_numbers_on_one_line() {
    let value: Value = "{z:[1d,2d],a:[{},[],'x'],b:[B;1,2],e:[L;]}".parse().unwrap();
    let text = "{\n  z: [1.0d, 2.0d],\n  a: [\n    {},\n    [],\n    \"x\"\n  ],\n  b: [B; 1B, 2B],\n  e: [L;]\n}";
    assert_eq!(format!("{value:#}"), text);
}

#[test]
fn each_kind_of_token_has_its_colour() {
    let colours = Some(Colours { key: "<k>", string: "<s>", number: "<n>", suffix: "<x>" });
    let text = Format { colours, ..Format::COMPACT }.text(&"{a:[1b,x,[I;2]]}".parse().unwrap());
    assert_eq!(text.replace("\x1b[0m", "|"), "{<k>a|:[<n>1|<x>b|,<s>\"x\"|,[<x>I|;<n>2|]]}");
}

fn values() -> impl Strategy<Value = Value> {
    let unit = || prop_oneof![0u16..128, 0xd7feu16..0xe002, any::<u16>()];
    let string = move || prop::collection::vec(unit(), 0..6).prop_map(|units| NbtString::from_units(&units));
    let leaf = prop_oneof![
        any::<i8>().prop_map(Value::Byte),
        any::<i16>().prop_map(Value::Short),
        any::<i32>().prop_map(Value::Int),
        any::<i64>().prop_map(Value::Long),
        any::<u32>().prop_map(|bits| Value::Float(f32::from_bits(bits))),
        any::<u64>().prop_map(|bits| Value::Double(f64::from_bits(bits))),
        string().prop_map(Value::String),
        any::<Vec<u8>>().prop_map(Value::ByteArray),
        any::<Vec<i32>>().prop_map(Value::IntArray),
    ];
    leaf.prop_recursive(4, 32, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::List),
            prop::collection::vec((string(), inner), 0..6).prop_map(|entries| Compound::from_entries(entries).into()),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_layout_parses_back(value in values()) {
        for format in [Format::GAME, Format::COMPACT, Format::INDENTED] {
            prop_assert_eq!(&format.text(&value).parse::<Value>().unwrap(), &value);
        }
    }

    #[test]
    fn integers_of_every_length_match_the_standard_library(n in any::<i64>()) {
        let items: Vec<i64> = (0..64).map(|shift| n >> shift).collect();
        let spelled: Vec<String> = items.iter().map(|n| format!("{n}L")).collect();
        prints(items, &format!("[L;{}]", spelled.join(",")));
    }

    #[test]
    fn damaged_text_never_panics(value in values(), at in any::<prop::sample::Index>(), noise in "[\\[\\]{}'\"\\\\:;,()_ é0-9bsuxNe.+-]{0,3}") {
        let text = value.to_string();
        let (before, after) = text.split_at(text.floor_char_boundary(at.index(text.len())));
        for text in [format!("{before}{noise}"), format!("{before}{noise}{after}")] {
            for error in [snbt::parse, snbt::parse_older].map(|parse| parse(&text, &Limits::DEFAULT).err()).into_iter().flatten() {
                prop_assert!(error.to_string().starts_with("line 1, column "));
            }
        }
    }
}
