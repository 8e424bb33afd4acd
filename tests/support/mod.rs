//! What the test binaries share. Each uses only a part of it.
#![allow(dead_code)]

pub mod browser;

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};

/// A path in the folder of real worlds and game data. Fails if it is not there.
pub fn shared(relative: &str) -> PathBuf {
    let root =
        std::env::var_os("CHUNKPROOF_SHARED").expect("set CHUNKPROOF_SHARED to the folder with corpus/ and game-data/");
    let path = Path::new(&root).join(relative);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// A path in this repository.
pub fn repo(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Every file under a folder, sorted.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

/// Copies a folder, leaving the copy writable.
pub fn copy_folder(from: &Path, to: &Path) {
    for file in files(from) {
        let target = to.join(file.strip_prefix(from).unwrap());
        std::fs::create_dir_all(target.parent().unwrap()).unwrap();
        std::fs::write(target, std::fs::read(file).unwrap()).unwrap();
    }
}

/// A fixed seed and this many cases, for `#![proptest_config(..)]`.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5023), failure_persistence: None, ..Config::default() }
}

/// The bytes of a hex string, which may hold spaces.
pub fn hex(digits: &str) -> Vec<u8> {
    let digits = digits.replace(' ', "");
    (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
}

/// How a run of the command ended.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Checks the exit status.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Checks that the job could not be done, and that the message holds `words`.
    #[track_caller]
    pub fn fails_with(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no `{words}` in:\n{}", self.stderr);
        self.exits(2)
    }

    /// Standard output, as JSON.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Runs the command in `folder`.
#[cfg(feature = "cli")]
pub fn chunkproof<A: AsRef<std::ffi::OsStr>>(folder: &Path, args: impl IntoIterator<Item = A>) -> Ran {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_chunkproof"));
    let output = command.args(args).current_dir(folder).env_remove("GITHUB_ACTIONS").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code().expect("killed by a signal"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
