//! Adapters that misbehave on purpose, and small runs to put them in.

#[allow(dead_code, reason = "it is a program of its own, and is declared here to be linted")]
mod adapter;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use chunkproof::harness::Request;
use chunkproof::harness::ops::nbt::{Root, Roundtrip};
use chunkproof::harness::wire::Bytes;
use serde_json::Value;

use crate::support::{Ran, chunkproof, repo};

/// In the request of the case `string/emoji`, and of no other in [`SMALL`].
pub const EMOJI: &str = "CgAACAABYQAG7aC97biAAA==";

/// The same for `key/proto`.
pub const PROTO: &str = "CgAACgAJX19wcm90b19f";

/// A recording in format 1, of a dozen cases that the game writes back unchanged, so that a fake passes until it misbehaves.
pub const SMALL: &str = "tests/harness/stored/1/nbt.jsonl.gz";

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let version = blake3::hash(include_bytes!("adapter.rs")).to_hex();
    let program =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fake-{}{}", &version[..12], std::env::consts::EXE_SUFFIX));
    if !program.exists() {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let built = folder.path().join("fake");
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--edition=2024", "-o"]).arg(&built).arg(repo("tests/harness/fakes/adapter.rs"));
        assert!(rustc.status().unwrap().success());
        std::fs::rename(built, &program).unwrap();
    }
    program
});

/// The command for the fake adapter with these arguments.
pub fn fake(arguments: &[&str]) -> String {
    shlex::try_join([PROGRAM.to_str().unwrap()].iter().chain(arguments).copied()).unwrap()
}

/// The command for `chunkproof adapter`.
pub fn our_adapter() -> String {
    shlex::try_join([env!("CARGO_BIN_EXE_chunkproof"), "adapter"]).unwrap()
}

pub fn request(bytes: &[u8]) -> Request {
    Request::new(&Roundtrip { root: Root::Named, bytes: Bytes(bytes.into()) })
}

/// The arguments of a run of `candidate` against [`SMALL`], into `out/` unless `more` says otherwise.
pub fn small_run_args(candidate: &str, more: &[&str]) -> Vec<String> {
    let recording = repo(SMALL);
    let fixed = ["run", "--suite", "nbt", "--reference", recording.to_str().unwrap(), "--candidate", candidate];
    let out = if more.contains(&"--out") { &[][..] } else { &["--out", "out"] };
    fixed.iter().chain(out).chain(more).map(|word| word.to_string()).collect()
}

/// Runs the fake with `arguments` against [`SMALL`], in `folder`.
pub fn small_run(folder: &Path, arguments: &[&str], more: &[&str]) -> Ran {
    chunkproof(folder, small_run_args(&fake(arguments), more))
}

pub fn read_json(file: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}
