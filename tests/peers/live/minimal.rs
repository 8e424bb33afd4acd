//! The adapters that new users copy pass as they are.

use std::path::Path;
use std::process::Command;

use crate::support::{chunkproof, repo};

fn passes(folder: &Path, command: &str) {
    let out = tempfile::tempdir().unwrap();
    let arguments = ["run", "--json", "--candidate", command, "--out", out.path().to_str().unwrap()];
    let report = chunkproof(folder, arguments).exits(0).json();
    assert_eq!(report["verdict"], "pass");
    assert!(report["suites"][0]["agreed"].as_u64().unwrap() > 1000);
}

#[test]
#[ignore = "needs python3"]
fn the_python_adapter_passes() {
    passes(&repo("oracle/minimal/python"), "python3 -B adapter.py");
}

#[test]
#[ignore = "needs node"]
fn the_javascript_adapter_passes() {
    passes(&repo("oracle/minimal/javascript"), "node adapter.mjs");
}

#[test]
#[ignore = "needs a JDK and Debian's Gson"]
fn the_java_adapter_passes() {
    let (classes, gson) = (tempfile::tempdir().unwrap(), "/usr/share/java/gson.jar");
    let mut javac = Command::new("javac");
    javac.args(["-Xlint:all", "-Werror", "-cp", gson, "Adapter.java", "TinyNbt.java", "-d"]).arg(classes.path());
    assert!(javac.current_dir(repo("oracle/minimal/java")).status().unwrap().success());
    passes(classes.path(), &format!("java -cp .:{gson} Adapter"));
}

#[test]
#[ignore = "builds a crate of its own"]
fn the_rust_adapter_passes() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("minimal-adapter");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--locked"]).env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
    assert!(cargo.current_dir(repo("oracle/minimal/rust")).status().unwrap().success());
    passes(&target, "debug/adapter");
}
