//! Faults that the `nbt` suite must catch.

use std::collections::BTreeSet;

use chunkproof::Codec;
use chunkproof::harness::ops::compression::{Compress, Decompress};
use chunkproof::harness::ops::nbt::{Coerce, Decode, Encode, Roundtrip};
use chunkproof::harness::ops::{Operation, Written};
use chunkproof::harness::tree::NodeType;
use chunkproof::harness::{Evidence, Options, Own, Plan, Tier, run};
use chunkproof::{DataVersion, verdict::Verdict};
use xxhash_rust::xxh32::xxh32;

use super::{Fault, assert_caught};
use crate::stranger::{Bug, stranger};

fn nbt_only() -> Options<'static> {
    Options { suites: vec!["nbt".into()], ..Options::default() }
}

#[test]
fn each_bug_is_caught_and_shrunk_to_at_most_32_bytes_with_its_rule_and_cause() {
    let bugs = [
        (Bug::WritesPlainUtf8, "readable-output", "a character past U+FFFF"),
        (Bug::WritesRawNul, "modified-utf8", "U+0000"),
        (Bug::ReplacesLoneSurrogates, "string-kept", "a lone surrogate"),
        (Bug::RefusesLoneSurrogates, "accept-valid", "a lone surrogate"),
        (Bug::StripsByteOrderMark, "string-kept", "U+FEFF"),
        (Bug::AcceptsBadStrings, "reject-bad-string", "a string that is not modified UTF-8"),
        (Bug::LongsThroughDoubles, "value-kept", "one Long"),
        (Bug::FlushesSubnormals, "value-kept", "one Float"),
        (Bug::FirstDuplicateWins, "value-kept", "a duplicate key"),
        (Bug::DropsProtoKey, "keys-kept", "a particular key"),
        (Bug::DropsEmptyLists, "keys-kept", "an empty List"),
        (Bug::DropsInnerListLengths, "readable-output", "a List of List"),
        (Bug::UnwrapsAndNeverWraps, "type-kept", "a wrapper in a list"),
        (Bug::LongArraysAsIntArrays, "type-kept", "one LongArray"),
        (Bug::PadsTruncatedInput, "reject-truncated", "input that ends early"),
        (Bug::NegativeLengthIsEmpty, "reject-negative-length", "a negative length"),
        (Bug::PanicsOnNegativeLength, "crash", "a negative length"),
        (Bug::UnknownTagEndsCompound, "reject-unknown-tag", "an unknown tag id"),
        (Bug::NamesNamelessRoots, "accept-valid", "a nameless root"),
        (Bug::RenamesRoot, "root-name", "an empty root"),
        (Bug::AppendsEnd, "network-overrun", "a nameless root"),
    ];
    for (bug, rule, cause) in bugs {
        let run = stranger(bug).first_failure("nbt", Options::SHRINK_STEPS);
        let failure =
            run.failures.iter().find(|failure| failure.group.fails).unwrap_or_else(|| panic!("{bug:?} passed"));
        assert_eq!((&*failure.group.rule, failure.group.cause.as_deref()), (rule, Some(cause)), "{bug:?}");
        assert!(failure.request.parse::<Roundtrip>().unwrap().bytes.0.len() <= 32, "{}", failure.to_text(false));
    }
}

#[test]
fn bugs_that_need_a_long_or_deep_input_are_caught() {
    assert_caught("nbt", [Bug::SignedStringLength, Bug::DepthLimit(511), Bug::DepthLimit(513)].map(stranger));
}

#[test]
fn copying_the_input_or_refusing_everything_is_no_way_to_pass() {
    let echo = Fault::new("echo", |input: Roundtrip| Ok(Written { bytes: input.bytes }));
    let refuser = Fault::new("refuser", |_: Roundtrip| Err(chunkproof::Error::malformed("no")));
    assert_caught("nbt", [echo, refuser]);
}

#[test]
fn faults_in_trees_numbers_and_codecs_are_caught() {
    let unsigned_bytes = Fault::new("unsigned bytes", |input: Decode| {
        let mut decoded = input.answer()?;
        let bytes = decoded.tree.0.iter_mut().filter(|node| node.1 == NodeType::Byte);
        bytes.for_each(|node| node.2 = (node.2.as_i64().unwrap() as u8).into());
        Ok(decoded)
    });
    let emptied = Fault::new("a long string is emptied", |mut input: Encode| {
        let long = input.tree.0.iter_mut().filter(|node| node.2.as_str().is_some_and(|text| text.len() == 65_536));
        long.for_each(|node| node.2 = "".into());
        input.answer()
    });
    let truncating = Fault::new("accessors truncate", |input: Coerce| {
        let mut coerced = input.answer()?;
        coerced.results.iter_mut().flatten().for_each(|number| number.accessor.int = number.codec.int);
        Ok(coerced)
    });
    let wide_checksum = Fault::new("a 32-bit LZ4 checksum", |input: Compress| {
        let mut written = input.clone().answer()?;
        if input.codec == Codec::Lz4 && (1..100).contains(&input.bytes.0.len()) {
            written.bytes.0[17..21].copy_from_slice(&xxh32(&input.bytes.0, 0x9747_b28c).to_le_bytes());
        }
        Ok(written)
    });
    let zlib_for_gzip = Fault::new("zlib for gzip", |input: Compress| {
        Compress { codec: if input.codec == Codec::Gzip { Codec::Zlib } else { input.codec }, ..input }.answer()
    });
    let no_end_mark = Fault::new("no LZ4 end mark", |input: Compress| {
        let mut written = input.clone().answer()?.bytes.0;
        written.truncate(written.len() - if input.codec == Codec::Lz4 && !input.bytes.0.is_empty() { 21 } else { 0 });
        Ok(written.into())
    });
    let unchecked = Fault::new("no zlib checksum", |input: Decompress| match (input.codec, input.bytes.0.get(2..)) {
        (Codec::Zlib, Some(deflated)) => {
            let mut bytes = Vec::new();
            std::io::Read::read_to_end(&mut flate2::read::DeflateDecoder::new(deflated), &mut bytes)?;
            Ok(bytes.into())
        }
        _ => input.answer(),
    });
    assert_caught(
        "nbt",
        [unsigned_bytes, emptied, truncating, wide_checksum, zlib_for_gzip, no_end_mark.quirk(), unchecked],
    );
}

#[test]
fn a_correct_library_that_normalises_nothing_passes_with_only_quirks() {
    let run = run(&stranger(Bug::None), &nbt_only()).unwrap();
    run.assert_passed();
    assert!(run.report.suites[0].cases >= 5000);
    assert!(run.report.failures.iter().all(|group| group.tier == Tier::Quirk));
    let rules: BTreeSet<_> = run.report.failures.iter().map(|group| group.rule.as_str()).collect();
    let expected =
        ["duplicate-key", "empty-list-type", "list-wrapper", "nan-payload", "negative-zero", "overlong-kept"];
    assert_eq!(rules, expected.into());
    assert_caught("nbt", [stranger(Bug::None).quirk()]);
}

#[test]
fn every_seeded_case_with_one_cause_shrinks_to_at_most_32_bytes() {
    for bug in [Bug::WritesPlainUtf8, Bug::AcceptsBadStrings, Bug::UnknownTagEndsCompound] {
        let plan = Plan { seed: Some(1), cases: Some(400), ..Plan::default() };
        let run = run(&stranger(bug), &Options { plan, ..nbt_only() }).unwrap();
        let failures: Vec<_> = run.failures.iter().filter(|failure| failure.group.fails).collect();
        assert!(failures.len() <= 2 && failures[0].group.count > 10, "{}", run.to_text(None, false));
        assert!(failures.iter().all(|failure| failure.request.parse::<Roundtrip>().unwrap().bytes.0.len() <= 32));
    }
}

#[test]
fn a_refusal_is_blamed_on_its_cause_and_not_on_an_oddity_beside_it() {
    let plan = Plan { cases: Some(1000), ..Plan::default() };
    let run = run(&stranger(Bug::RefusesLoneSurrogates), &Options { plan, ..nbt_only() }).unwrap();
    let refusals: Vec<_> = run.report.failures.iter().filter(|group| group.rule.starts_with("accept")).collect();
    assert!(refusals.len() == 1 && refusals[0].tier == Tier::Required, "{refusals:?}");
}

#[test]
fn an_old_data_version_leaves_out_nameless_roots() {
    let plan = Plan { data_version: Some(DataVersion(2586)), cases: Some(100), ..Plan::default() };
    let run = run(&stranger(Bug::NamesNamelessRoots), &Options { plan, ..nbt_only() }).unwrap();
    assert_eq!(run.report.verdict(), Verdict::Pass);
}

#[test]
fn our_library_agrees_with_the_recording() {
    let run = run(&Own, &nbt_only()).unwrap();
    run.assert_passed();
    let suite = &run.report.suites[0];
    assert!(suite.agreed == suite.cases && suite.evidence[&Evidence::Model] >= 5000, "{suite:?}");
}
