//! `diff --patch` and `store apply`.

use chunkproof::diff;
use chunkproof::nbt::compound;
use chunkproof::patch::Patched;
use chunkproof::store::Store;

use crate::build::{Folder, filled, gzip, terrain, with};
use crate::engine::{LIMITS, assert_same};
use crate::plain::Plain;
use crate::support::copy_folder;

/// `world`, and `after`, which changes, adds and removes a chunk, a region and a file.
pub fn pair() -> Folder {
    let folder = Folder::new();
    for world in ["world", "after"] {
        folder.level(world, 5023).file(&format!("{world}/same.txt"), b"same");
    }
    folder.region("world/region/r.0.0.mca", &[(0, terrain(0, 0)), (1, terrain(1, 0)), (2, terrain(2, 0))]);
    folder.region("after/region/r.0.0.mca", &[(0, terrain(0, 0)), (1, filled(1, 0, "mod:rock")), (3, terrain(3, 0))]);
    folder
        .region("world/region/r.1.0.mca", &[(0, terrain(32, 0))])
        .region("after/DIM-1/region/r.0.0.mca", &[(0, terrain(0, 0))]);
    folder.file("world/gone.txt", b"gone").file("after/new.txt", b"new");
    folder
        .file("world/data/raids.dat", gzip(&compound! { "a": 1, "b": 1 }))
        .file("after/data/raids.dat", gzip(&compound! { "a": 2 }));
    folder
}

fn saved() -> Folder {
    let folder = pair();
    let ran = folder.run("diff world after --patch patch").exits(1);
    assert!(ran.stderr.contains("writes 3 chunks and 2 files, and removes 2 chunks and 1 file"), "{}", ran.stderr);
    folder
}

#[test]
fn a_base_and_its_patch_are_the_other_world() {
    let folder = saved();
    folder.import();
    for base in ["world", "store"] {
        folder.run(&format!("store apply patch {base} on-{base}")).exits(0);
        assert_same(&folder.at("after"), &folder.at(&format!("on-{base}")));
        assert!(folder.snapshot("after").keys().eq(folder.snapshot(&format!("on-{base}")).keys()));
    }
    let (patch, base) = (Store::open(folder.at("patch"), LIMITS).unwrap(), folder.open("world"));
    let patched = Patched::new(&patch, base.storage()).unwrap();
    assert!(diff::worlds(&patched, folder.open("after").storage(), &Default::default()).unwrap().is_same());
}

#[test]
fn a_base_that_differs_where_the_patch_touches_it_is_refused() {
    type Edit = fn(&Folder) -> &Folder;
    let folder = saved();
    let edits: [(Edit, &str); 6] = [
        (|it| it.region("base/region/r.1.0.mca", &[(0, filled(32, 0, "a:b"))]), "chunk (32, 0) differs"),
        (|it| it.region("base/region/r.0.0.mca", &[(2, terrain(2, 0))]), "chunk (1, 0) is missing"),
        (|it| it.region("base/DIM-1/region/r.0.0.mca", &[(0, terrain(0, 0))]), "is there, though the patch adds it"),
        (|it| it.file("base/gone.txt", b"edited"), "gone.txt differs"),
        (|it| it.file("base/new.txt", b"mine"), "new.txt is there"),
        (|it| it.file("base/data/raids.dat", gzip(&compound! { "a": 1 })), "raids.dat differs"),
    ];
    for (edit, words) in edits {
        copy_folder(&folder.at("world"), &folder.at("base"));
        edit(&folder).run("store apply patch base out").fails_with(words);
        std::fs::remove_dir_all(folder.at("base")).unwrap();
    }
    folder.run("store apply patch after out").fails_with("and 7 more");
    assert_eq!(folder.names(""), ["after", "patch", "world"]);
}

#[test]
fn a_base_may_differ_elsewhere_and_in_how_it_is_stored() {
    let folder = saved();
    folder.run("copy-region world base lz4").exits(0);
    folder.run("set-block base 0 0 0 dirt").exits(0);
    folder.file("base/data/raids.dat", gzip(&compound! { "b": 1, "a": 1 }));
    folder.region("base/region/r.1.0.mca", &[(0, terrain(32, 0)), (1, terrain(33, 0))]);
    folder.run("store apply patch base out").exits(0);
    assert_eq!(folder.run("get-block out 0 0 0").stdout, "minecraft:dirt\n");
    assert_eq!(folder.chunks("out/region/r.1.0.mca"), [(1, terrain(33, 0))].into());
}

fn modern(folder: &Folder, from: &str, to: &str) {
    for (path, bytes) in folder.snapshot(from) {
        let name = chunkproof::anvil::modern_name(&path.to_str().unwrap().replace('\\', "/"));
        folder.file(&format!("{to}/{name}"), bytes);
    }
}

#[test]
fn a_patch_moves_a_world_to_another_layout_without_holding_its_chunks() {
    let folder = pair();
    modern(&folder, "world", "modern");
    assert!(folder.run("diff world modern --patch patch").exits(0).stderr.contains("writes 0 chunks"));
    folder.run("store apply patch world out").exits(0);
    assert!(folder.snapshot("modern").keys().eq(folder.snapshot("out").keys()));
    assert_same(&folder.at("modern"), &folder.at("out"));
}

#[test]
fn a_region_is_never_added_where_the_bases_layout_would_hide_it() {
    let folder = Folder::with_world();
    copy_folder(&folder.at("world"), &folder.at("after"));
    folder.region("after/region/r.1.0.mca", &[(0, terrain(32, 0))]);
    folder.run("diff world after --patch patch").exits(1);
    modern(&folder, "world", "modern");
    folder.run("store apply patch modern out").fails_with("not laid out as");
}

#[test]
fn a_patch_holds_what_the_profile_finds() {
    let folder = Folder::with_world();
    folder.level("after", 5023);
    folder.region("after/region/r.0.0.mca", &[(0, with(terrain(0, 0), "LastUpdate", 9i64)), (1, filled(1, 0, "a:b"))]);
    assert!(
        folder.run("diff world after --profile two-runs --patch patch").exits(1).stderr.contains("writes 1 chunk ")
    );
    folder.run("store apply patch world out").exits(0);
    folder.run("diff out after --profile two-runs").exits(0);
}

#[test]
fn a_patch_can_mend_a_chunk_but_not_pass_over_a_region_that_does_not_open() {
    let folder = Folder::with_world();
    folder.level("damaged", 5023).file("damaged/region/r.0.0.mca", Plain::new().chunk(0, 2, b"junk").entry(1, 99, 1).0);
    folder.run("diff damaged world --patch patch").exits(1);
    folder.run("store apply patch damaged out").exits(0);
    assert_same(&folder.at("world"), &folder.at("out"));
    folder.run("diff world damaged --patch other").fails_with("past the end of the file");
    folder.file("damaged/region/r.0.0.mca", b"cut short");
    folder.run("diff world damaged --patch other").fails_with("cut short");
    assert!(!folder.at("other").exists());
}

#[test]
fn a_patch_is_not_a_world_and_overwrites_nothing() {
    let folder = saved();
    folder.run("store export patch out").fails_with("store apply");
    assert!(folder.run("inspect patch").exits(0).stderr.contains("a patch"));
    folder.run("diff world after --patch patch").fails_with("already exists");
    folder.run("diff world after --patch world/patch").fails_with("inside the source");
    folder.run("store apply patch world after").fails_with("already exists");
    folder.run("diff world/data/raids.dat after/data/raids.dat --patch other").fails_with("not files");
}

#[test]
fn a_patch_is_not_copied_as_if_it_were_a_world() {
    saved().run("store import patch copy").fails_with("not a whole world");
}
