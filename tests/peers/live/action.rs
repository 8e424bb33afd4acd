//! The Action's two scripts, in an environment like a runner's.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::repo;

/// A folder that is the workspace, and the first on the `PATH`.
struct Runner(TempDir);

impl Runner {
    fn new() -> Self {
        let runner = Self(tempfile::tempdir().unwrap());
        symlink(env!("CARGO_BIN_EXE_chunkproof"), runner.0.path().join("chunkproof")).unwrap();
        runner.program("cargo", r#"echo "$@" > "$RUNNER_TEMP/built""#);
        runner
    }

    /// With a `gh` that downloads a release, after which `then` may spoil it.
    fn with_release(then: &str) -> Self {
        let runner = Self::new();
        let pack = r#"for last; do :; done; cd "$last"; echo released > chunkproof; a=chunkproof-Linux-X64.tar.gz
            tar -czf $a chunkproof; rm chunkproof; sha256sum $a > $a.sha256"#;
        runner.program("gh", &format!("{pack}; {then}"));
        runner
    }

    fn program(&self, name: &str, script: &str) {
        let path = self.0.path().join(name);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Gives the exit status, and what the script added to the step's outputs or the `PATH`.
    fn step(&self, script: &str, inputs: &[(&str, &str)]) -> (i32, String) {
        let (folder, told) = (self.0.path(), self.0.path().join("told"));
        fs::write(&told, "").unwrap();
        let mut bash = Command::new("bash");
        bash.arg(repo("tools/action").join(script)).current_dir(folder).env_remove("GITHUB_ACTIONS");
        bash.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        bash.envs([("RUNNER_TEMP", folder), ("GITHUB_OUTPUT", &told), ("GITHUB_PATH", &told)]);
        bash.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("GITHUB_ACTION_PATH", "/action"), ("OUT", "out")]);
        bash.envs([("ACTION_REPOSITORY", "a/b"), ("ACTION_REF", "v1"), ("FROM_SOURCE", "false")]);
        bash.envs(["CANDIDATE", "KNOWN", "SHARD", "ARGS", "MERGE"].map(|name| (name, "")));
        let output = bash.envs(inputs.iter().copied()).output().unwrap();
        eprintln!("{}", String::from_utf8_lossy(&output.stderr));
        (output.status.code().unwrap(), fs::read_to_string(told).unwrap())
    }

    fn built(&self) -> bool {
        self.0.path().join("built").exists()
    }
}

const RUN: [(&str, &str); 2] = [("CANDIDATE", "chunkproof adapter"), ("ARGS", "--suite=palette\r\n\n  --cases=5\n")];

#[test]
#[ignore = "needs bash and jq"]
fn merged_shards_give_the_outputs_of_a_whole_run_and_a_missing_one_is_refused() {
    let runner = Runner::new();
    let whole = runner.step("run.sh", &RUN);
    assert!(whole.0 == 0 && whole.1.starts_with("verdict=pass\nsha256="), "{whole:?}");
    let shard = |part, out| runner.step("run.sh", &[RUN[0], RUN[1], ("SHARD", part), ("OUT", out)]);
    let merge = || runner.step("run.sh", &[("MERGE", "the shards")]);

    assert!(shard("1/2", "the shards/1").1.starts_with("verdict=partial\n"));
    assert_eq!(merge(), (2, String::new()));
    assert_eq!(shard("2/2", "the shards/2").0, 0);
    assert_eq!(merge(), whole);
}

#[test]
#[ignore = "needs bash, jq and python3"]
fn a_failed_gate_fails_the_step_and_still_sets_the_outputs() {
    let candidate = format!("python3 -B '{}'", repo("oracle/minimal/python/adapter.py").display());
    let (status, outputs) =
        Runner::new().step("run.sh", &[("CANDIDATE", &candidate), ("ARGS", "--tier=all\n--fail-fast")]);
    assert!(status == 1 && outputs.starts_with("verdict=fail\n"), "{status} {outputs}");
}

#[test]
#[ignore = "needs bash"]
fn a_step_with_no_candidate_does_not_pass() {
    assert_eq!(Runner::new().step("run.sh", &[]), (2, String::new()));
}

#[test]
#[ignore = "needs bash"]
fn a_released_binary_is_used_without_building() {
    let runner = Runner::with_release("");
    let (status, path) = runner.step("install.sh", &[]);
    assert_eq!((status, runner.built()), (0, false));
    assert_eq!(fs::read_to_string(Path::new(path.trim()).join("chunkproof")).unwrap(), "released\n");
}

#[test]
#[ignore = "needs bash"]
fn a_download_that_fails_its_checksum_is_refused() {
    let (status, path) = Runner::with_release("echo >> $a").step("install.sh", &[]);
    assert!(status != 0 && path.is_empty());
}

#[test]
#[ignore = "needs bash"]
fn it_builds_from_source_with_no_release_or_when_asked() {
    for (then, input) in [("exit 1", ("ACTION_REF", "main")), ("", ("ACTION_REF", "")), ("", ("FROM_SOURCE", "true"))] {
        let runner = Runner::with_release(then);
        assert_eq!((runner.step("install.sh", &[input]).0, runner.built()), (0, true), "{input:?}");
    }
}
