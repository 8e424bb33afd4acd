//! Faults in reading and printing SNBT.

use chunkproof::harness::ops::snbt::{Parse, Print, Printed};
use chunkproof::harness::ops::{Operation, Written};
use chunkproof::harness::wire::Text;
use chunkproof::harness::{Options, Plan, run};
use chunkproof::nbt::snbt::{self, Format};
use chunkproof::{DataVersion, Error, Limits, Result};

use super::{Fault, assert_caught};

fn text(parse: &Parse) -> &str {
    parse.text.0.as_str().unwrap()
}

fn reading(parse: &Parse, from: &str, to: &str) -> Result<Written> {
    Parse::of(&text(parse).replace(from, to)).answer()
}

fn printing(print: Print, from: &str, to: &str) -> Result<Printed> {
    Ok(Printed { text: Text(print.answer()?.text.0.to_string().replace(from, to).into()) })
}

/// A parser with the older reading of bare words, no functions, and no escapes but the backslash and the quotes.
fn older_parser() -> Fault {
    Fault::new::<Parse>("older parser", |op| {
        let unescaped = text(&op).replace("\\\\", "").replace("\\\"", "").replace("\\'", "");
        let value = snbt::parse_older(text(&op), &Limits::DEFAULT)?;
        if unescaped.contains('\\') || unescaped.contains("bool(") && !value.to_string().contains("bool(") {
            return Err(Error::invalid("not in the older grammar"));
        }
        Parse::of(&Format::GAME.text(&value)).answer()
    })
}

#[test]
fn faults_in_snbt_are_caught() {
    assert_caught(
        "snbt",
        [
            Fault::new::<Parse>("an escaped newline becomes n", |op| reading(&op, "\\n", "n")),
            Fault::new::<Parse>("a long array is read as ints", |op| reading(&op, "[L;1L]", "[I;1]")),
            Fault::new::<Parse>("true is a string", |op| reading(&op, ":true", ":'true'")),
            Fault::new::<Parse>("an emoji is replaced", |op| reading(&op, "😀", "\u{fffd}")),
            Fault::new::<Parse>("a float is rounded twice", |op| {
                reading(&op, "1.00000005960464477539062500001f", "1f")
            }),
            Fault::new::<Parse>("a missing brace is supplied", |op| {
                op.clone().answer().or_else(|_| Parse::of(&format!("{}}}", text(&op))).answer())
            }),
            Fault::new::<Parse>("nesting stops at 511", |op| {
                snbt::parse(text(&op), &Limits { depth: 511, ..Limits::DEFAULT }).and_then(|_| op.answer())
            }),
            Fault::new::<Parse>("no underscores", |op| reading(&op, "1_0", "1 0")).quirk(),
            Fault::new::<Parse>("a byte wraps", |op| reading(&op, ":128b", ":-128b")).quirk(),
            Fault::new::<Print>("a long array is printed as ints", |op| printing(op, "[L;", "[I;")),
            Fault::new::<Print>("floats lose their suffix", |op| printing(op, "0f", "0")),
            Fault::new::<Print>("backslashes are not escaped", |op| printing(op, "\\\\", "\\")),
            Fault::new::<Print>("a space follows each comma", |op| printing(op, "b,", "b, ")).quirk(),
            older_parser(),
        ],
    );
}

#[test]
fn an_older_parser_passes_at_its_own_data_version() {
    let plan = Plan { data_version: Some(DataVersion(3955)), ..Plan::default() };
    let options = Options { suites: vec!["snbt".into()], all_tiers: true, plan, ..Options::default() };
    let run = run(&older_parser(), &options).unwrap();
    assert!(run.report.failures.is_empty(), "{}", run.to_text(None, false));
    assert!(run.report.suites[0].cases > 1500);
}

#[test]
fn another_spelling_of_the_same_value_is_only_a_quirk() {
    let run = Fault::new::<Print>("small suffixes", |op| printing(op, "L]", "l]")).first_failure("snbt", 0);
    assert!(!run.report.failures.is_empty());
    assert!(run.report.failures.iter().all(|group| !group.fails), "{}", run.to_text(None, false));
}

#[test]
fn a_failure_shrinks_to_the_value_at_fault() {
    let run = Fault::new::<Parse>("shorts are bytes", |op| reading(&op, "1s,", "1b,")).first_failure("snbt", 500);
    assert!(
        run.to_text(None, false).contains("{a:[1b,1s,]}") || run.to_text(None, false).contains("{a:[1s,"),
        "{}",
        run.to_text(None, false)
    );
}
