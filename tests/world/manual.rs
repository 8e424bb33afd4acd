//! The manual's commands, run by a shell in a folder that holds what they name.
//!
//! This checks the commands and not parity, so our own adapter stands in for every other, and runs are cut short.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use chunkproof::Codec;
use chunkproof::block::{Registry, State};
use chunkproof::nbt::{Value, compound};
use rayon::prelude::*;
use serde_json::json;

use crate::build::*;
use crate::support::{chunkproof, copy_folder, files, repo};

/// Ends the script at the first command that fails. Only `before` and `after` differ.
const PRELUDE: &str = r#"set -e
chunkproof() {
    case "$*" in
        run*--suite* | record*) set -- "$@" --cases 5 ;;
        run*--world*) set -- "$@" --suite corpus ;;
        run*) set -- "$@" --suite nbt --cases 5 ;;
    esac
    "$CHUNKPROOF" "$@" && return
    case "$? $*" in "1 diff before"* | "1 report merge shard-1 shard-2 --out"*) ;; *) echo "failed: $*" >&2; exit 1 ;; esac
}
"#;

/// Our registry, in the form of the game's report.
fn block_report() -> Vec<u8> {
    let state = |state: State<'_>| json!({ "id": state.id().0, "default": state.is_default(), "properties": BTreeMap::from_iter(state.properties()) });
    let blocks = Registry::embedded().blocks().map(|block| {
        let properties = BTreeMap::from_iter(block.properties().map(|it| (it.name(), Vec::from_iter(it.values()))));
        (block.name(), json!({ "properties": properties, "states": Vec::from_iter(block.states().map(state)) }))
    });
    serde_json::to_vec(&BTreeMap::from_iter(blocks)).unwrap()
}

fn stage(page: &str, script: &str) -> Folder {
    let folder = Folder::new();
    for world in ["world", "before", "after", "saves/MyWorld"] {
        let at = |path: &str| format!("{world}/{path}");
        if page == "upgrade.md" {
            let section = compound! { "Y": 0i8, "Blocks": vec![7u8; 4096], "Data": vec![0u8; 2048] };
            let level = compound! { "xPos": 0, "zPos": 0, "Sections": Value::list([section]) };
            folder.file(&at("level.dat"), gzip(&compound! { "Data": compound! { "generatorName": "default" } }));
            folder.region(&at("region/r.0.0.mca"), &[(0, compound! { "Level": level })]);
            continue;
        }
        let first = filled(0, 0, if world == "after" { "minecraft:dirt" } else { "minecraft:stone" });
        folder.level(world, 5023).region(&at("region/r.0.0.mca"), &[(0, first)]);
        let high = with(terrain(0, -1), "sections", Value::list([section(4, "minecraft:stone")]));
        folder.region(&at("region/r.0.-1.mca"), &[(31 * 32, high)]);
        folder.region(&at("entities/r.-1.0.mca"), &[(12 * 32 + 29, entities(-3, 12, [cow(1)]))]);
    }
    folder.file("house.nbt", gzip(&compound! { "size": Value::list([1, 1, 1]) }));
    if script.contains("blocks.json") {
        let report = block_report();
        folder.file("blocks-26.2.json.gz", Codec::Gzip.compress(&report)).file("generated/reports/blocks.json", report);
    }
    if script.contains("--reference pair") {
        copy_folder(&folder.at("world"), &folder.at("pair/before"));
        chunkproof(folder.path(), ["upgrade", "world", "pair/after"]).exits(0);
    }
    for adapter in ["bin/node", "bin/python3", "oracle/java/run", "oracle/rust/run"] {
        folder.file(adapter, "#!/bin/sh\nexec \"$CHUNKPROOF\" adapter\n");
        fs::set_permissions(folder.at(adapter), fs::Permissions::from_mode(0o755)).unwrap();
    }
    folder
}

/// The lines of a block that run our command, or prepare for it.
fn script(block: &str) -> String {
    let is_ours = |line: &&str| ["chunkproof ", "for ", "mkdir ", "references="].iter().any(|it| line.starts_with(it));
    block.lines().filter(is_ours).map(|line| format!("{line}\n")).collect()
}

#[test]
fn the_commands_of_the_manual_work_as_typed() {
    let mut scripts = Vec::new();
    for path in files(&repo("docs")).iter().filter(|path| path.extension().is_some_and(|end| end == "md")) {
        let (page, text) = (path.file_name().unwrap().to_str().unwrap(), fs::read_to_string(path).unwrap());
        let blocks = text.split("```sh\n").skip(1).map(|rest| script(rest.split("```").next().unwrap()));
        scripts.extend(blocks.filter(|script| !script.is_empty()).map(|script| (stage(page, &script), script)));
    }
    assert!(scripts.len() > 20);
    let run = |(folder, script): &(Folder, String)| {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("{PRELUDE}{script}")).current_dir(folder.path()).env_remove("GITHUB_ACTIONS");
        shell.env("CHUNKPROOF", env!("CARGO_BIN_EXE_chunkproof"));
        shell.env("PATH", format!("{}:{}", folder.at("bin").display(), std::env::var("PATH").unwrap()));
        let ran = shell.output().unwrap();
        let [out, errors] = [&ran.stdout, &ran.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        (!ran.status.success()).then(|| format!("{script}{out}{errors}"))
    };
    let failures: Vec<_> = scripts.par_iter().filter_map(run).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
