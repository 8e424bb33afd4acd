use serde_json::json;

use crate::build::*;
use crate::check::two;
use crate::plain;
use crate::support::{Ran, chunkproof};

pub fn run(folder: &Folder, line: &str) -> Ran {
    chunkproof(folder.path(), line.split(' '))
}

#[test]
fn copy_region_takes_a_file_or_a_world_and_never_overwrites() {
    let folder = Folder::with_world();
    run(&folder, "copy-region world/region/r.0.0.mca r.0.0.mca").exits(0);
    assert!(folder.read("r.0.0.mca") == folder.read("world/region/r.0.0.mca"));
    run(&folder, "copy-region world/region/r.0.0.mca . lz4").fails_with("already exists");
    run(&folder, "copy-region r.0.0.mca r.1.0.mca").fails_with("call it r.0.0.mca");
    run(&folder, "copy-region world out zstd").fails_with("use gzip, zlib, none or lz4");

    let written = run(&folder, "copy-region world/level.dat out lz4 --json").exits(0).json();
    assert_eq!(written, json!({ "path": "out", "regions": 1, "chunks": 2, "files": 1 }));
    assert!(plain::read(folder.at("out/region/r.0.0.mca")).values().all(|chunk| chunk.codec == 4));
}

#[test]
fn set_block_changes_the_dimension_asked_for() {
    let folder = Folder::with_world();
    folder.region("world/DIM-1/region/r.-1.0.mca", &[(31, with(terrain(-1, 0), "Status", "minecraft:features"))]);
    let ran = run(&folder, "set-block world -1 2 3 oak_log axis=z --dimension nether").exits(0);
    assert_eq!(ran.stdout, "(-1, 2, 3): minecraft:stone -> minecraft:oak_log[axis=z]\n");
    assert!(ran.stderr.contains("is unfinished"));
    assert_eq!(
        run(&folder, "set-block world/DIM-1/region -1 2 3 air --json").exits(0).json()["old"],
        "minecraft:oak_log[axis=z]"
    );
    run(&folder, "set-block world -1 2 3 air").fails_with("has not been generated");
    run(&folder, "set-block world 0 0 0 oak_log axis=w").fails_with("axis");
    run(&folder, "set-block world 0 0 0 air --dimension ../..").fails_with("is not a dimension's id");
}

#[test]
fn check_and_repair_say_by_their_status_whether_anything_is_wrong() {
    let folder = Folder::with_world();
    assert_eq!(run(&folder, "check world").exits(0).stdout, "no damage in 1 region, 2 chunks and 1 other file\n");
    run(folder.file("notes.txt", "words"), "check notes.txt").fails_with("not a world, a region or a binary NBT file");
    run(&folder, "check world --max-nodes 5").fails_with("--max-nodes");

    folder.file("world/region/r.0.0.mca", two().entry(1, 1, 1).0);
    let finding = json!({
        "damage": "bad-header", "path": "region/r.0.0.mca", "dimension": "minecraft:overworld", "kind": "terrain",
        "chunk": { "x": 1, "z": 0 }, "message": "the header puts it at sector 1, which is in the header",
    });
    assert_eq!(run(&folder, "check world --json").exits(1).json()["findings"], json!([finding]));
    assert!(run(&folder, "repair world whole").exits(0).stdout.contains("chunk (1, 0): recovered from sector 3"));
    run(&folder, "check whole").exits(0);
    run(&folder, "repair world whole").fails_with("already exists");

    folder.file("world/playerdata/\u{1b}[2J.dat", "x");
    assert!(!run(&folder, "check world").exits(1).stdout.contains('\u{1b}'));
    assert_eq!(run(&folder, "repair world partial/ --json").exits(1).json()["set_aside"], "partial.set-aside");
}

#[cfg(unix)]
#[test]
fn ctrl_c_during_a_copy_leaves_nothing() {
    use rustix::process::{Pid, Signal, kill_process};
    let folder = Folder::with_world();
    let file =
        region(&(0..200).map(|slot| (slot, with(terrain(0, 0), "padding", vec![0u8; 200_000]))).collect::<Vec<_>>());
    (1..100).for_each(|x| file.write(folder.at(&format!("world/region/r.{x}.0.mca"))));
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_chunkproof"));
    let mut child = command.args(["copy-region", "world", "out", "gzip"]).current_dir(folder.path()).spawn().unwrap();
    while folder.path().read_dir().unwrap().count() == 1 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
