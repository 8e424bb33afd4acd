//! Adapters that misbehave, and our own adapter.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use chunkproof::harness::{Adapter, Answer, Implementation, Own, serve};
use serde_json::json;
use tempfile::tempdir;

use crate::fakes::{EMOJI, fake, our_adapter, read_json, request, small_run};
use crate::support::chunkproof;

const SHORT: Duration = Duration::from_millis(700);

/// The answers to eight requests sent at once, of which the fifth sets the fake off.
fn answers(mode: &str, timeout: Duration) -> Vec<Answer> {
    let requests: Vec<_> = (0..8).map(|n| request(if n == 4 { b"BAD" } else { b"good" })).collect();
    Adapter::start(&fake(&[mode, "QkFE"]), timeout).unwrap().answer_all(&requests.iter().collect::<Vec<_>>())
}

#[track_caller]
fn assert_only_the_fifth_failed(answers: &[Answer]) {
    let echo = Answer::Ok(json!({"bytes": "Z29vZA=="}));
    assert!(answers.len() == 8 && answers.iter().enumerate().all(|(n, it)| (*it == echo) == (n != 4)), "{answers:#?}");
}

#[test]
fn a_crash_or_a_breach_of_the_protocol_is_blamed_on_its_case_with_the_last_words() {
    let modes = [
        ("crash", "ended with exit"),
        ("exit", "ended with exit"),
        ("swap", "answered id 6 when id 5 was due"),
        ("wrong-id", "answered id 105 when id 5 was due"),
        ("junk", "debug: got it"),
        ("both", "exactly one of"),
        ("deep", "recursion limit"),
        ("endless-line", "a line of more than"),
        ("endless-lines", "not an answer"),
    ];
    for (mode, words) in modes {
        let answers = answers(mode, Adapter::DEFAULT_TIMEOUT);
        assert_only_the_fifth_failed(&answers);
        let is_told = |how: &str| how.contains(words) && how.contains("last words");
        assert!(matches!(&answers[4], Answer::Crashed(how) if is_told(how)), "{mode}: {:?}", answers[4]);
    }
}

#[test]
fn a_hang_times_out_on_its_case_although_earlier_answers_were_never_flushed() {
    let answers = answers("hang", SHORT);
    assert_only_the_fifth_failed(&answers);
    assert!(matches!(&answers[4], Answer::TimedOut(how) if how.contains("last words")), "{:?}", answers[4]);
}

#[test]
fn a_flood_on_standard_error_blocks_nothing() {
    assert!(answers("noisy", Adapter::DEFAULT_TIMEOUT).iter().all(|answer| answer.ok().is_some()));
}

#[test]
fn an_exit_that_no_one_request_causes_is_still_a_crash() {
    let answers = answers("tired", Adapter::DEFAULT_TIMEOUT);
    assert!(answers.iter().any(Answer::is_fault) && answers[0].ok().is_some(), "{answers:?}");
}

#[test]
fn an_adapter_that_never_reads_times_out_and_is_soon_given_up() {
    let (large, adapter) =
        (request(&[0; 100_000]), Adapter::start(&fake(&["deaf"]), Duration::from_millis(100)).unwrap());
    let answers = adapter.answer_all(&[&large; 6]);
    assert!(answers.iter().all(|answer| matches!(answer, Answer::TimedOut(_))), "{answers:?}");
    assert!(matches!(&answers[5], Answer::TimedOut(how) if how.contains("not asked")));
}

#[test]
fn each_outcome_is_counted_apart_and_the_run_goes_on() {
    let modes = [
        ("crash", "crashed"),
        ("hang", "timed_out"),
        ("unsupported", "unsupported"),
        ("reject", "differed"),
        ("misshapen", "differed"),
    ];
    for (mode, outcome) in modes {
        let folder = tempdir().unwrap();
        small_run(folder.path(), &[mode, EMOJI], &["--timeout", "0.7"]).exits(1);
        let report = read_json(folder.path().join("out/report.json"));
        let (suite, failure) = (&report["suites"][0], &report["failures"][0]);
        assert_eq!((&suite[outcome], &suite["agreed"], &suite["cases"]), (&json!(1), &json!(11), &json!(12)), "{mode}");
        assert_eq!((&failure["case"], &failure["outcome"]), (&json!("string/emoji"), &json!(outcome)));
    }
}

#[test]
fn an_adapter_that_cannot_start_ends_the_run_with_the_reason() {
    let commands = [
        ("no-such-program --flag".into(), "no-such-program"),
        ("'unclosed".into(), "a quote is not closed"),
        (fake(&["no-start"]), "cannot find my library"),
        (fake(&["banner"]), "Starting up..."),
    ];
    for (command, words) in commands {
        let folder = tempdir().unwrap();
        chunkproof(folder.path(), ["run", "--candidate", &command]).fails_with(words);
        assert!(!folder.path().join("reports/latest/report.json").exists());
    }
}

#[test]
fn the_stack_trace_of_an_adapter_that_cannot_start_keeps_its_lines() {
    let ran = chunkproof(tempdir().unwrap().path(), ["run", "--candidate", &fake(&["no-start"])]).exits(2);
    assert!(ran.stderr.contains("| cannot find my library\n") && !ran.stderr.contains(r"\n"), "{}", ran.stderr);
}

#[cfg(target_os = "linux")]
mod children {
    use std::path::Path;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::fakes::small_run_args;

    fn wait_until(is_so: impl Fn() -> bool) -> bool {
        (0..1000).any(|_| {
            is_so() || {
                std::thread::sleep(Duration::from_millis(10));
                false
            }
        })
    }

    #[track_caller]
    fn assert_all_ended(list: &Path) {
        let is_alive =
            |pid| std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
        let pids = std::fs::read_to_string(list).unwrap();
        assert!(pids.lines().count() >= 2 && wait_until(|| !pids.lines().any(is_alive)), "{pids}");
    }

    #[test]
    fn none_outlives_the_run() {
        for (mode, code) in [("linger", 0), ("crash", 1)] {
            let folder = tempdir().unwrap();
            small_run(folder.path(), &[mode, EMOJI, "pids"], &[]).exits(code);
            assert_all_ended(&folder.path().join("pids"));
        }
    }

    #[test]
    fn none_outlives_a_signal_and_no_stale_report_is_left() {
        for signal in [Signal::INT, Signal::TERM] {
            let folder = tempdir().unwrap();
            let pids = folder.path().join("pids");
            small_run(folder.path(), &["echo"], &[]).exits(0);
            let mut command = Command::new(env!("CARGO_BIN_EXE_chunkproof"));
            command.args(small_run_args(&fake(&["hang", EMOJI, "pids"]), &["--timeout", "60"]));
            let mut running = command.current_dir(folder.path()).spawn().unwrap();
            assert!(wait_until(|| pids.metadata().is_ok_and(|file| file.len() > 0)));
            kill_process(Pid::from_child(&running), signal).unwrap();
            assert!(!running.wait().unwrap().success());
            assert_all_ended(&pids);
            assert!(!folder.path().join("out/report.json").exists());
        }
    }
}

#[test]
fn our_adapter_holds_the_conversation_in_the_manual() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chunkproof"));
    let mut adapter = command.arg("adapter").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let lines = [
        r#"{"id":0,"op":"hello","protocol":1}"#,
        r#"{"id":1,"op":"nbt.roundtrip","root":"named","bytes":"CgAAAA=="}"#,
        r#"{"id":2,"op":"nbt.roundtrip","root":"named","bytes":"CgAA"}"#,
        r#"{"id":3,"op":"nbt.juggle"}"#,
        r#"{"id":4,"op":"hello","protocol":2}"#,
    ];
    adapter.stdin.take().unwrap().write_all(lines.join("\r\n").as_bytes()).unwrap();
    let output = adapter.wait_with_output().unwrap();
    let answers: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect();
    assert!(output.status.success() && answers[0]["ok"]["name"] == "chunkproof");
    assert_eq!(answers[1], json!({"id": 1, "ok": {"bytes": "CgAAAA=="}}));
    assert!(
        answers[2]["rejected"].is_string()
            && answers[3]["unsupported"].is_string()
            && answers[4]["unsupported"].is_string()
    );
}

#[test]
fn serving_stops_at_a_line_that_is_not_a_request_and_names_it() {
    let error = serve(&Own, &b"{\"id\":0,\"op\":\"hello\"}\nhello?\n"[..], Vec::new()).unwrap_err();
    assert!(error.to_string().starts_with("line 2 of the input: not a request"), "{error}");
}

#[test]
fn our_library_gives_one_report_in_process_and_through_its_adapter() {
    let folder = tempdir().unwrap();
    let args = ["run", "--json", "--suite", "nbt", "--shard", "1/10"];
    let inside = chunkproof(folder.path(), args).exits(0).json();
    let outside = chunkproof(folder.path(), args.iter().chain(&["--candidate", &our_adapter()])).exits(0).json();
    assert_eq!(inside["sha256"], outside["sha256"]);
}
