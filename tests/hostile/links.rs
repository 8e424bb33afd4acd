//! No name or symbolic link makes a command write outside its destination.

use std::fs;
use std::os::unix::fs::symlink;

use chunkproof::storage::STORE_DATABASE;

use crate::build::Folder;
use crate::scene::{WRITERS, run, scene, state};

#[test]
fn no_command_writes_through_a_link_in_a_world() {
    for part in
        ["region", "region/r.0.0.mca", "level.dat", "data", "session.lock", ".chunkproof-save", ".chunkproof-tmp-save"]
    {
        for line in WRITERS {
            let (folder, outside) = (scene(), Folder::new());
            for world in ["world", "old"] {
                let (inside, target) = (folder.at(world).join(part), outside.at(world));
                if fs::rename(&inside, &target).is_err() {
                    outside.file(&format!("{world}/precious"), "kept");
                }
                symlink(target, inside).unwrap();
            }
            let before = state(outside.path());
            let ran = run(&folder, line);
            assert!(matches!(ran.code, 0..=2) && state(outside.path()) == before, "{part}: {ran:?}");
        }
    }
}

#[test]
fn a_link_that_leads_nowhere_gets_no_file_made_for_it() {
    for link in ["out", "known.json", "world/session.lock", "old/session.lock"] {
        for line in WRITERS.iter().chain(&["diff world old --out out"]) {
            let (folder, outside) = (scene(), Folder::new());
            let _ = fs::remove_file(folder.at(link));
            symlink(outside.at("made"), folder.at(link)).unwrap();
            let ran = run(&folder, line);
            assert!(matches!(ran.code, 0..=2) && !outside.at("made").exists(), "{link}: {ran:?}");
        }
    }
}

#[test]
fn a_report_replaces_the_links_in_its_folder() {
    let (folder, outside) = (scene(), Folder::new());
    fs::create_dir(folder.at("out")).unwrap();
    for name in ["report.json", "report.html", "junit.xml"] {
        symlink(outside.file(name, "kept").at(name), folder.at("out").join(name)).unwrap();
    }
    let before = state(outside.path());
    run(&folder, "diff world old --out out").exits(1);
    assert_eq!(state(outside.path()), before);
}

#[test]
fn a_loop_of_links_is_named() {
    let folder = Folder::with_world();
    symlink("..", folder.at("world/region/up")).unwrap();
    run(&folder, "copy-region world out").fails_with("error: world/region/up: a symbolic link that leads back");
}

#[test]
fn a_path_in_a_patch_or_a_store_cannot_lead_outside() {
    let outside = Folder::new();
    let absolute = outside.at("made").display().to_string();
    for path in ["../made", "data/../../made", "./../made", &absolute] {
        for table in ["files", "regions"] {
            let folder = scene();
            for (store, line) in [("patch", "store apply patch world out"), ("store", "store export store out")] {
                let database = rusqlite::Connection::open(folder.at(store).join(STORE_DATABASE)).unwrap();
                let sql = format!("UPDATE {table} SET path = ?1 WHERE path = (SELECT min(path) FROM {table})");
                assert_eq!(database.execute(&sql, [path.as_bytes()]), Ok(1));
                let before = state(folder.path());
                run(&folder, line).fails_with("does not stay within a world");
                assert!(state(folder.path()) == before && !outside.at("made").exists());
            }
        }
    }
}

#[test]
fn a_store_is_not_saved_through_a_link() {
    for suffix in ["", "-journal", "-wal", "-shm"] {
        let (folder, outside) = (scene(), Folder::new());
        let inside = folder.at(&format!("store/{STORE_DATABASE}{suffix}"));
        fs::rename(&inside, outside.at("file")).unwrap_or_else(|_| _ = outside.file("file", "kept"));
        symlink(outside.at("file"), inside).unwrap();
        let before = state(outside.path());
        let ran = run(&folder, "set-block store 0 0 0 air");
        assert!(matches!(ran.code, 0 | 2) && state(outside.path()) == before, "{suffix}: {ran:?}");
    }
}

#[test]
fn a_dimension_is_never_a_path() {
    let folder = scene();
    for name in ["../old", "a:../../../old", "..:old", "/tmp", "a:/tmp", "DIM/../../old", "a:b\\..\\c", "a:"] {
        run(&folder, &format!("set-block world 0 0 0 dirt --dimension '{name}'")).fails_with("not a dimension's id");
    }
}

#[test]
fn a_copy_cannot_be_steered_into_its_source() {
    let folder = scene();
    symlink("world/data", folder.at("alias")).unwrap();
    let before = state(folder.path());
    for destination in ["alias/copy", "old/../world/copy", "missing/../world/copy", "missing/../alias/a/copy"] {
        run(&folder, &format!("copy-region world {destination}")).exits(2);
        assert_eq!(state(folder.path()), before, "{destination}");
    }
}
