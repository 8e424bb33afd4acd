//! The named cases. A name begins with the grammar that the case needs: `shared`, `1.21.5` or `own`.

use super::{grammar_of, printing};
use crate::harness::ops::snbt::Parse;
use crate::harness::{Case, Request};

const VALUES: &str = include_str!("cases.txt");

/// Every prefix of this is a case.
const TO_CUT: &str = r#"{a:[1b,2b],"b c":{d:'e\'f'},g:[I;1,2],h:1.5f}"#;

pub(super) fn fixed() -> Vec<Case> {
    let mut cases = Vec::new();
    let (mut topic, mut seen_in) = ("", None);
    for line in VALUES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix("== ") {
            Some(heading) => {
                (topic, seen_in) = heading.split_once(" | ").map_or((heading, None), |(a, b)| (a, Some(b)))
            }
            None => add(&mut cases, &format!("{topic}/{line}"), &format!("{{a:{line}}}"), seen_in),
        }
    }
    for (name, text) in whole_texts() {
        add(&mut cases, &name, &text, name.starts_with("nesting").then_some("pmmp/NBT 49"));
    }
    cases
}

/// Adds the case that parses `text` and, if it is valid, the one that prints its value.
fn add(cases: &mut Vec<Case>, name: &str, text: &str, seen_in: Option<&str>) {
    for (verb, request) in [("parse", Some(Request::new(&Parse::of(text)))), ("print", printing(text))] {
        let Some(request) = request else { continue };
        let case = Case::of(format!("{}/{verb}/{name}", grammar_of(&request).name()), request);
        cases.push(Case { seen_in: seen_in.map(Into::into), ..case });
    }
}

/// Those that are not one value on one line.
fn whole_texts() -> Vec<(String, String)> {
    let named = [
        ("root/empty", ""),
        ("root/blank", " \n"),
        ("root/number", "1b"),
        ("root/string", "'a'"),
        ("root/list", "[1,2]"),
        ("root/array", "[L;1L]"),
        ("root/text-after", "{a:1}x"),
        ("root/two-values", "{a:1}{b:2}"),
        ("root/extra-bracket", "{a:1}}"),
        ("layout/indented", "{\n    a: [\n\t1,\n\t2\n    ]\n}\n"),
        ("layout/crlf", "{\r\n  a: 1,\r\n  b: 2b\r\n}\r\n"),
        ("layout/byte-order-mark", "\u{feff}{a:1}"),
        ("layout/comment", "{a:1 // one\n}"),
        ("raw/newline", "{a:\"1\n2\"}"),
        ("raw/crlf", "{a:\"1\r\n2\"}"),
        ("raw/nul", "{a:\"1\x002\"}"),
        ("raw/byte-order-mark", "{a:\"\u{feff}1\"}"),
    ];
    let mut texts: Vec<_> = named.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
    texts.extend((1..TO_CUT.len()).map(|length| (format!("cut/{length}"), TO_CUT[..length].into())));
    texts.extend((0..0x20).map(|code| (format!("controls/{code:02X}"), format!("{{a:\"\\x{code:02X}\"}}"))));
    for levels in [512, 513] {
        texts.push((format!("nesting/{levels}-compounds"), "{a:".repeat(levels) + "1" + &"}".repeat(levels)));
        texts.push((
            format!("nesting/{levels}-lists"),
            format!("{{a:{}{}}}", "[".repeat(levels - 1), "]".repeat(levels - 1)),
        ));
    }
    let bytes: Vec<_> = (i8::MIN..=i8::MAX).map(|byte| format!("{byte}b")).collect();
    texts.push(("sweep/bytes".into(), format!("{{a:[B;{}]}}", bytes.join(","))));
    let longs: Vec<_> = (0..19).map(|power| 10i64.pow(power)).map(|n| format!("{}L,{n}L,-{n}L", n - 1)).collect();
    texts.push(("sweep/long-lengths".into(), format!("{{a:[L;{}]}}", longs.join(","))));
    let floats: Vec<_> = (-45..39).map(|power| format!("1.0e{power}f")).collect();
    texts.push(("sweep/float-powers".into(), format!("{{a:[{}]}}", floats.join(","))));
    let doubles: Vec<_> = (-323..309).step_by(7).map(|power| format!("1.0e{power}d")).collect();
    texts.push(("sweep/double-powers".into(), format!("{{a:[{}]}}", doubles.join(","))));
    texts.push(("long-string".into(), format!("{{a:\"{}\"}}", "a".repeat(40_000))));
    texts
}
