//! Paths and text files as people have them.

use std::ffi::OsStr;
use std::fs;

use crate::build::{Folder, terrain};
use crate::scene::run;

/// Each command that takes a world, which stands for `@`.
const COMMANDS: &[&str] = &[
    "inspect @ --json",
    "check @",
    "digest @ --json",
    "diff @ @",
    "dump @ --chunk 0 0",
    "copy-region @ 'cópia 1/'",
    "repair @ 'cópia 2/'",
    "set-block @ 0 0 0 dirt",
    "upgrade @ 'cópia 3/'",
    "upgrade @ --dry-run",
    "store import @ 'cópia 4/'",
    "store export 'cópia 4/' 'cópia 5/'",
];

#[test]
fn every_command_takes_every_form_of_path() {
    let forms =
        ["", "world", "world/", "world/.", "world/region/..", "world/region", "world/region/", "world/level.dat"];
    for form in forms.into_iter().chain(["world/region/r.0.0.mca", "world/region/r.0.0 (1).mca"]) {
        let folder = Folder::new();
        let chunks = [(0, terrain(0, 0))];
        for (world, home) in [("world", ""), ("world_nether", "DIM-1/"), ("world_the_end", "DIM1/")] {
            let world = format!("mön serveur/{world}");
            folder.level(&world, 5023).region(&format!("{world}/{home}region/r.0.0.mca"), &chunks);
            folder.file(&format!("{world}/{home}region/.DS_Store"), [0, 0, 0, 1]);
            for stray in ["r.0.0.mca.bak", "r.0.0 (1).mca"] {
                folder.region(&format!("{world}/{home}region/{stray}"), &chunks);
            }
        }
        let on_path = |line: &str| run(&folder, &line.replace('@', &format!("'mön serveur/{form}'"))).exits(0);
        COMMANDS.iter().for_each(|line| drop(on_path(line)));
        assert_eq!(on_path("get-block @ 0 0 0").stdout, "minecraft:dirt\n");
    }
}

/// macOS has no such names.
#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_kept() {
    use std::os::unix::ffi::OsStrExt;
    let (folder, name) = (Folder::with_world(), OsStr::from_bytes(b"caf\xe9"));
    fs::write(folder.at("world").join(name), "kept").unwrap();
    fs::rename(folder.at("world"), folder.path().join(name)).unwrap();
    for line in COMMANDS {
        let line = line.replace('@', r#""$(printf 'caf\351')""#);
        run(&folder, &if line.contains("--json") { line } else { line + " --json" }).exits(0).json();
    }
    assert_eq!(fs::read(folder.at("cópia 1").join(name)).unwrap(), b"kept");
}

#[test]
fn text_saved_on_windows_reads_the_same() {
    let folder = Folder::with_world();
    let stats = "{\n  \"stats\": {\"mod:é\": {\"a\": 1}},\n  \"DataVersion\": 5023\n}\n";
    folder.file("world/stats/a.json", stats).level("other", 5023).file("other/stats/a.json", stats);
    folder.region("other/region/r.0.0.mca", &[(0, terrain(0, 0))]);
    let digests = ["digest world", "digest world --json"].map(|line| run(&folder, line).exits(0).stdout);
    run(&folder, "diff world other --known known.json --update-known").exits(0);
    let known = String::from_utf8(folder.read("known.json")).unwrap();

    let marked = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str| Vec::from_iter(marked(text).encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [&utf16 as &dyn Fn(&str) -> Vec<u8>, &|text| marked(text).into_bytes()] {
        folder.file("world/stats/a.json", marked(stats)).file("known.json", saved(&known));
        run(&folder, "check world").exits(0);
        run(&folder, "diff world other --known known.json").exits(0);
        for digest in &digests {
            run(folder.file("digest", saved(digest)), "digest world --check digest").exits(0);
        }
    }
    // The game could not read it.
    assert!(run(folder.file("world/stats/a.json", utf16(stats)), "check world").exits(1).stdout.contains("not UTF-8"));
}

#[test]
fn a_mistake_in_an_edited_file_is_given_its_line() {
    let folder = Folder::with_world();
    folder.file("known.json", "{\n\"format\": 1, \"kind\": \"diff\",\n\"differences\": [{\"cause\": null}]\n}");
    run(&folder, "diff world world --known known.json").fails_with("expected a string at line 3");
    folder.file("BLOCKS.JSON", "{\n,}");
    run(&folder, "run --out out --reference BLOCKS.JSON").fails_with("not the game's blocks.json");
}
