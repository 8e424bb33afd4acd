//! A folder with an input for every command that writes, and ways to run one there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use chunkproof::nbt::{Compound, Value, compound};

use crate::build::{Folder, gzip, terrain, with};
use crate::support::Ran;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_chunkproof");

/// Each way to write. `out` does not exist yet, and the other names do.
pub const WRITERS: &[&str] = &[
    "copy-region world out lz4",
    "copy-region world/region/r.0.0.mca out/deeper/",
    "edit-block-data world/region/r.0.0.mca out/ 0 0 0 dirt",
    "set-block world 0 0 0 dirt",
    "repair world out",
    "nbt-copy world/data/noise.dat out",
    "diff world old --known known.json --update-known",
    "upgrade old out",
    "upgrade old --in-place",
    "store import world out",
    "store export store out",
    "store apply patch world out",
    "diff world world --patch out",
    "set-block store 0 0 0 air",
];

/// `world` is at 26.3, `old` is at 1.21, `store` holds the first, and `patch` leads from it to the second.
pub fn scene() -> Folder {
    static FILES: LazyLock<BTreeMap<PathBuf, Vec<u8>>> = LazyLock::new(|| first_scene().snapshot(""));
    let folder = Folder::new();
    FILES.iter().for_each(|(path, bytes)| _ = folder.file(path.to_str().unwrap(), bytes));
    folder.file("world/session.lock", "").file("old/session.lock", "");
    folder
}

/// Its data does not compress, so that writing takes many blocks.
fn first_scene() -> Folder {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut noisy = |root: Compound| with(root, "noise", Vec::from_iter((0..9000).map(|_| rng.u8(..))));
    let folder = Folder::new();
    for (world, version) in [("world", 5023), ("old", 3955)] {
        let stamped = |root| with(root, "DataVersion", version);
        let chunk =
            |x| if version == 5023 { terrain(x, 0) } else { with(terrain(x, 0), "sections", Value::List(vec![])) };
        folder.level(world, version);
        folder.file(&format!("{world}/data/noise.dat"), gzip(&noisy(stamped(compound! { "data": compound! {} }))));
        for region in 0..3 {
            let chunks = Vec::from_iter((0..4).map(|x| (x as usize, noisy(stamped(chunk(region * 32 + x))))));
            folder.region(&format!("{world}/region/r.{region}.0.mca"), &chunks);
        }
    }
    folder.file("known.json", r#"{"format": 1, "kind": "diff", "differences": []}"#);
    run(&folder, "store import world store").exits(0);
    run(&folder, "diff world old --patch patch").exits(1);
    folder
}

/// A command line, run by a shell after `setup`, which may set limits.
pub fn command(folder: &Folder, setup: &str, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup}\nexec \"$0\" -j2 {line}"), PROGRAM]);
    command.current_dir(folder.path()).env_remove("GITHUB_ACTIONS");
    command
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let code = output.status.code().unwrap_or_else(|| panic!("{command:?}: {}\n{stderr}", output.status));
    Ran { code, stdout, stderr: format!("{stderr}(from {:?})", command.get_args().last()) }
}

pub fn run(folder: &Folder, line: &str) -> Ran {
    finish(&mut command(folder, "", line))
}

/// Runs a command in 1 GB of address space.
pub fn capped(folder: &Folder, line: &str) -> Ran {
    finish(&mut command(folder, "ulimit -v 976562", line))
}

/// Every folder, link and file under `root`, with a hash of each file.
pub fn state(root: &Path) -> BTreeMap<PathBuf, Option<u64>> {
    let entries = walkdir::WalkDir::new(root).into_iter().map(Result::unwrap);
    let hash = |file: &Path| xxhash_rust::xxh3::xxh3_64(&std::fs::read(file).unwrap());
    let row = |entry: walkdir::DirEntry| {
        (entry.path().strip_prefix(root).unwrap().to_owned(), entry.file_type().is_file().then(|| hash(entry.path())))
    };
    entries.map(row).collect()
}
