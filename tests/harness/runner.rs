//! What passes and what fails, and replaying what failed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use chunkproof::harness::ops::compression::{Compress, Decompress};
use chunkproof::harness::ops::snbt::Parse;
use chunkproof::harness::ops::{Operation, Written};
use chunkproof::harness::{Answer, Hello, Implementation, Options, Outcome, Own, Plan, Request, SUITES, Side, run};
use chunkproof::verdict::Verdict;
use chunkproof::{Codec, DataVersion, Error};
use tempfile::tempdir;

use crate::fakes::{EMOJI, fake, read_json, small_run};
use crate::planted::Fault;
use crate::stranger::{Bug, stranger};
use crate::support::{chunkproof, files, repo};

fn fixed_nbt<'a>(references: Vec<&'a dyn Implementation>) -> Options<'a> {
    Options {
        references,
        suites: vec!["nbt".into()],
        plan: Plan { cases: Some(0), ..Plan::default() },
        ..Options::default()
    }
}

#[test]
fn a_run_that_compares_nothing_fails() {
    let folder = tempdir().unwrap();
    let ran = chunkproof(folder.path(), ["run", "--candidate", &fake(&["no-ops"])]).exits(1);
    assert!(ran.stdout.contains("Nothing was compared"), "{}", ran.stdout);
}

#[test]
fn a_mistyped_operation_is_named() {
    let ran = small_run(tempdir().unwrap().path(), &["typo"], &[]).exits(0);
    assert!(ran.stderr.contains(r#"declares "nbt.decod", which is no operation"#), "{}", ran.stderr);
}

#[test]
fn a_named_suite_that_compares_nothing_fails() {
    let ran = small_run(tempdir().unwrap().path(), &["echo"], &["--suite", "palette"]).exits(1);
    assert!(ran.stdout.contains("The suite palette was asked for, but compared nothing"), "{}", ran.stdout);
}

#[test]
fn a_world_or_a_reference_that_no_suite_can_use_fails() {
    let folder = tempdir().unwrap();
    let ran = small_run(folder.path(), &["echo"], &["--world", "."]).exits(1);
    assert!(ran.stdout.contains("--world was given, but no suite"), "{}", ran.stdout);
    let ran = chunkproof(folder.path(), ["run", "--suite", "registry", "--reference", &fake(&["echo"])]).exits(1);
    assert!(ran.stdout.contains("--reference was given, but no suite"), "{}", ran.stdout);
}

#[test]
fn a_world_that_gives_no_case_fails_though_other_suites_pass() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("backup.tar.gz"), Codec::Gzip.compress(b"no world")).unwrap();
    let ran = chunkproof(folder.path(), ["run", "--world", "backup.tar.gz", "--cases", "0"]).exits(1);
    assert!(ran.stdout.contains("The suite corpus was given files, but found nothing"), "{}", ran.stdout);
}

#[test]
fn a_wrong_suite_shard_or_world_is_refused() {
    let folder = tempdir().unwrap();
    let wrong =
        [("--suite", "nbtt", "nbt, snbt"), ("--shard", "0/4", "count from 1"), ("--world", "nowhere", "nowhere")];
    for (flag, value, words) in wrong {
        chunkproof(folder.path(), ["run", flag, value]).fails_with(words);
    }
}

#[test]
fn two_crashes_never_agree_and_a_reference_is_blamed_for_its_own() {
    let crasher = stranger(Bug::PanicsOnNegativeLength);
    for (candidate, side) in [(&crasher, Side::Candidate), (&stranger(Bug::None), Side::Reference)] {
        let report = run(candidate, &fixed_nbt(vec![&crasher])).unwrap().report;
        assert_eq!(report.verdict(), Verdict::Fail);
        assert!(report.failures.iter().all(|group| (group.outcome, group.side) == (Outcome::Crashed, side)));
    }
}

/// Counts the crashes of what it wraps. In a child process, each would take a restart.
struct Counting(Fault, AtomicU64);

impl Implementation for Counting {
    fn hello(&self) -> &Hello {
        self.0.hello()
    }

    fn answer(&self, request: &Request) -> Answer {
        let answer = self.0.answer_all(&[request]).remove(0);
        self.1.fetch_add(answer.is_fault().into(), Relaxed);
        answer
    }
}

#[test]
fn shrinking_many_crashes_adds_few_more() {
    let candidate = Counting(stranger(Bug::PanicsOutsideAscii), AtomicU64::new(0));
    let options = Options { plan: Plan { cases: Some(1500), ..Plan::default() }, ..fixed_nbt(vec![]) };
    let cases = run(&candidate, &options).unwrap().report.suites[0].crashed;
    let crashes = candidate.1.into_inner();
    assert!(cases > 200 && crashes < 3 * cases, "{crashes} crashes for {cases} cases");
}

/// Our library, without nameless roots.
struct OnlyNamed(Hello);

impl Implementation for OnlyNamed {
    fn hello(&self) -> &Hello {
        &self.0
    }

    fn answer(&self, request: &Request) -> Answer {
        if request.fields()["root"] == "named" { Own.answer(request) } else { Answer::Unsupported("no".into()) }
    }
}

#[test]
fn an_unsupported_feature_fails_as_one_group_whatever_else_its_cases_hold() {
    let options = Options { plan: Plan { cases: Some(400), ..Plan::default() }, ..fixed_nbt(vec![]) };
    let report = run(&OnlyNamed(Hello::new("named", "1", ["nbt.roundtrip"])), &options).unwrap().report;
    let [group] = &report.failures[..] else { panic!("{:?}", report.failures) };
    assert!(
        group.fails && group.count == report.suites[0].unsupported && group.cause.as_deref() == Some("a nameless root")
    );
}

#[test]
fn our_own_library_is_held_to_quirks() {
    let lax = stranger(Bug::None);
    assert_eq!(run(&Own, &fixed_nbt(vec![&lax])).unwrap().report.verdict(), Verdict::Fail);
}

/// Writes a stream of its own that it alone can read, and reads everyone else's.
struct Private(Hello);

impl Implementation for Private {
    fn hello(&self) -> &Hello {
        &self.0
    }

    fn answer(&self, request: &Request) -> Answer {
        let Compress { codec, bytes } = request.parse().unwrap();
        match bytes.0.strip_prefix(b"secret") {
            Some(data) => Answer::of(Ok::<_, Error>(Written::from(data.to_vec()))),
            None if request.is::<Compress>() && codec == Codec::Zlib => {
                Answer::of(Ok::<_, Error>(Written::from([b"secret", &bytes.0[..]].concat())))
            }
            None => Own.answer(request),
        }
    }
}

#[test]
fn what_is_written_is_read_by_the_other_side_in_both_directions() {
    let private = Private(Hello::new("private", "1", [Compress::NAME, Decompress::NAME]));
    let directions: [(&dyn Implementation, &dyn Implementation, _); 2] =
        [(&private, &Own, "the reference's reading"), (&Own, &private, "the candidate's reading")];
    for (candidate, reference, words) in directions {
        let run = run(candidate, &fixed_nbt(vec![reference])).unwrap();
        assert!(run.failures.len() == 1 && run.failures[0].detail.contains(words), "{}", run.to_text(None, false));
    }
}

#[test]
fn another_deflater_changes_no_hash() {
    let stored = Fault::new("stored blocks", |input: Compress| {
        let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
        std::io::Write::write_all(&mut zlib, &input.bytes.0)?;
        if input.codec == Codec::Zlib { Ok(zlib.finish()?.into()) } else { input.answer() }
    });
    let hashes = &run(&stored, &fixed_nbt(vec![&Own])).unwrap().report.suites[0].hashes;
    assert_eq!(hashes.candidate, hashes.reference);
}

#[test]
fn a_failure_says_when_our_library_answered_for_the_smaller_inputs() {
    let (buggy, sound) = (stranger(Bug::DropsProtoKey), stranger(Bug::None));
    let failing =
        |options| run(&buggy, &Options { fail_fast: true, jobs: Some(1), ..options }).unwrap().failures.remove(0);
    let (recorded, live) = (failing(fixed_nbt(vec![])), failing(fixed_nbt(vec![&sound])));
    assert!(recorded.shrunk_against_self && recorded.to_text(false).contains("Our own library answered"));
    assert!(!live.shrunk_against_self && live.request == recorded.request);

    let unshrunk = failing(Options { shrink_steps: 0, ..fixed_nbt(vec![]) });
    assert!(unshrunk.shrink_steps == 0 && unshrunk.request.size() > recorded.request.size());
}

#[test]
fn the_printed_replay_command_fails_until_the_fault_is_mended() {
    let folder = tempdir().unwrap();
    let ran = small_run(folder.path(), &["reject", EMOJI], &["--out", "a folder"]).exits(1);
    let command = ran.stdout.lines().find_map(|line| line.strip_prefix("  replay   chunkproof ")).unwrap();
    let words = shlex::split(command).unwrap();
    assert_eq!(read_json(folder.path().join(&words[1]))["request"]["bytes"], EMOJI);
    assert!(chunkproof(folder.path(), &words).exits(1).stdout.contains("rejected: no"));
    chunkproof(folder.path(), ["replay", &words[1], "--candidate", &fake(&["echo"])]).exits(0);
    chunkproof(folder.path(), ["replay", &words[1], "--candidate", &fake(&["no-ops"])]).fails_with("has no operation");
    chunkproof(folder.path(), ["replay", "a folder/report.json"]).fails_with("not a failure");
}

#[test]
fn a_failure_of_format_1_still_replays() {
    let file = files(&repo("tests/harness/stored/1/report/failures")).remove(0);
    let replayed = chunkproof(&repo(""), ["replay", "--json", file.to_str().unwrap()]).exits(0);
    assert_eq!(replayed.json()["agreed"], true);
}

#[test]
fn an_older_library_is_not_held_to_new_grammar_in_an_array_or_under_a_repeated_key() {
    let suite = SUITES.iter().find(|suite| suite.name() == "snbt").unwrap();
    let plan = Plan { data_version: Some(DataVersion(3955)), ..Plan::default() };
    let is_held = |text| suite.applies(&Request::new(&Parse::of(text)), &plan);
    assert_eq!(["[B;6b]", "[L;-1L]", "[I;16]", "{a:[1,2],a:3}"].map(is_held), [true; 4]);
    assert_eq!(["[B;6sB]", "[L;1ul]", "[I;0x10]", "[I;1_0]", "{a:[1,x],a:3}"].map(is_held), [false; 5]);
}
