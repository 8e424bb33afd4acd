//! A full disk, a read-only folder, a closed pipe and Ctrl-C, for every command that writes.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::build::Folder;
use crate::scene::{PROGRAM, WRITERS, command, finish, run, scene, state};

fn names(folder: &Folder) -> Vec<PathBuf> {
    state(folder.path()).into_keys().collect()
}

/// The names that there are once a command has done its job.
fn names_after(line: &str) -> Vec<PathBuf> {
    let folder = scene();
    run(&folder, line).exits(0);
    names(&folder)
}

#[test]
fn a_write_that_finds_no_room_leaves_everything_as_it_was() {
    for line in WRITERS.iter().chain(&["diff world world --out out"]) {
        let folder = scene();
        // The limit also stops SQLite from rolling back in place, which it then does on the next write.
        let contents = || {
            let mut files = state(folder.path());
            files.retain(|path, _| !path.to_string_lossy().starts_with("store/chunkproof.sqlite"));
            (files, line.starts_with("set-block store").then(|| run(&folder, "digest store").exits(0).stdout))
        };
        let before = contents();
        // A limit on file size fails a write as a full disk does, and needs no privilege.
        let sizes = (0..12).map(|power| (1 << power) - 1);
        let refusals = sizes.take_while(|blocks| {
            let ran = finish(&mut command(&folder, &format!("trap '' XFSZ; ulimit -f {blocks}"), line));
            ran.code != 0 && {
                ran.exits(2);
                assert_eq!(contents(), before, "{line}, in {blocks} blocks");
                true
            }
        });
        assert!((1..12).contains(&refusals.count()), "{line}");
    }
}

#[test]
fn a_read_only_folder_is_named_as_the_cause() {
    let (folder, program) = (scene(), Folder::new());
    let chmod = |folder: &Folder, mode| {
        assert!(Command::new("chmod").args(["-R", mode]).arg(folder.path()).status().unwrap().success());
    };
    // Root may write anywhere, so another user runs a copy of the program that it can reach.
    fs::copy(PROGRAM, program.at("chunkproof")).unwrap();
    chmod(&program, "a+rX");
    chmod(&folder, "a+rX,a-w");
    let as_user = |line: &str| {
        let mut command = Command::new(program.at("chunkproof"));
        if geteuid().is_root() {
            command.uid(65_534);
        }
        finish(command.args(line.split(' ')).current_dir(folder.path()))
    };
    let before = state(folder.path());
    for line in WRITERS.iter().chain(&["run --suite fluid --out out", "diff world old --out out"]) {
        let stderr = as_user(line).exits(2).stderr;
        assert!(stderr.contains("Permission denied") || stderr.replace('-', "").contains("readonly"), "{stderr}");
    }
    for line in ["check world", "digest world", "inspect world", "get-block world 0 0 0", "diff world world"] {
        as_user(line).exits(0);
    }
    assert_eq!(state(folder.path()), before);
    chmod(&folder, "u+w");
}

#[test]
fn a_closed_pipe_changes_neither_the_work_nor_the_status() {
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let status = |folder: &Folder, line| finish(command(folder, "", line).stdout(closed()).stderr(closed())).code;
    for line in WRITERS {
        let folder = scene();
        assert_eq!((status(&folder, line), names(&folder)), (0, names_after(line)), "{line}");
    }
    let folder = scene();
    let readers = ["dump world/data/noise.dat", "inspect world --json", "digest world", "completions bash", "--help"];
    readers.into_iter().for_each(|line| assert_eq!(status(&folder, line), 0, "{line}"));
    assert_eq!((status(&folder, "diff world old"), status(&folder, "check nowhere")), (1, 2));
}

#[cfg(target_os = "linux")]
#[test]
fn a_result_that_cannot_be_printed_is_an_error() {
    let folder = scene();
    for line in ["digest world", "dump world/level.dat", "check world --json", "completions bash"] {
        run(&folder, &format!("{line} >/dev/full")).fails_with("No space left");
    }
}

#[test]
fn ctrl_c_leaves_the_old_state_or_the_new_one() {
    let is_writing = |folder: &Folder| {
        let mut entries = walkdir::WalkDir::new(folder.path()).max_depth(3).into_iter().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with(".chunkproof-"))
    };
    let mut undone = 0;
    for line in WRITERS {
        let done = names_after(line);
        for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
            let folder = scene();
            let before = state(folder.path());
            let mut child = command(&folder, "", line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            while child.try_wait().unwrap().is_none() {
                if is_writing(&folder) {
                    kill_process(Pid::from_child(&child), signal).unwrap();
                    break;
                }
            }
            let status = child.wait().unwrap();
            if state(folder.path()) == before {
                assert!(!status.success(), "{line}");
                undone += 1;
            } else {
                assert_eq!(names(&folder), done, "{line}: {status}");
                run(&folder, "check world").exits(0);
            }
        }
    }
    assert!(undone > 0, "no command was caught while it wrote");
}
