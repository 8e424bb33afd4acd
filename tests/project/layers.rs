use std::collections::BTreeSet;
use std::fs;

use crate::support::{files, repo};

/// The modules of `docs/architecture.md`'s table, in order.
fn documented_order() -> Vec<String> {
    let page = fs::read_to_string(repo("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Layer")).take_while(|line| line.starts_with('|'));
    rows.filter_map(|row| Some(row.split('|').nth(2)?.split('`').nth(1)?.to_owned())).collect()
}

/// Each source file, with its top-level module and its code without comments.
fn sources() -> Vec<(String, String, String)> {
    let rust = files(&repo("src")).into_iter().filter(|path| path.extension().is_some_and(|end| end == "rs"));
    let source = |path: std::path::PathBuf| {
        let name = path.strip_prefix(repo("src")).unwrap().to_str().unwrap().replace('\\', "/");
        let text = fs::read_to_string(&path).unwrap();
        let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        (name.split(['/', '.']).next().unwrap().to_owned(), name, code.join("\n"))
    };
    rust.map(source).filter(|(module, ..)| module != "lib" && module != "main").collect()
}

#[test]
fn the_map_lists_every_module() {
    let modules: BTreeSet<_> = sources().into_iter().map(|(module, ..)| module).collect();
    assert_eq!(documented_order().into_iter().collect::<BTreeSet<_>>(), modules);
}

/// The first name of each path in `text`, which follows a `::` and may be a group in braces.
fn first_names(text: &str) -> Vec<&str> {
    let name = |at: usize| text[at..].trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let (mut names, mut depth) = (vec![name(0)], 0);
    for (at, c) in text.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        match (depth, c) {
            (0, _) => break,
            (1, '{' | ',') => names.push(name(at + 1)),
            _ => {}
        }
    }
    names.into_iter().filter(|name| !name.is_empty() && !name.starts_with("__")).collect()
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let (order, root) = (documented_order(), fs::read_to_string(repo("src/lib.rs")).unwrap());
    let exports: Vec<_> = root.lines().filter_map(|line| line.strip_prefix("pub use ")?.split_once("::")).collect();
    let rank = |name: &str| {
        let home =
            exports.iter().find(|(_, names)| first_names(names).contains(&name)).map_or(name, |(module, _)| module);
        order.iter().position(|module| module == home).unwrap_or(usize::MAX)
    };
    let mut faults = Vec::new();
    for (module, file, code) in sources() {
        let imports = code.split("crate::").skip(1).flat_map(first_names);
        faults.extend(imports.filter(|name| rank(name) > rank(&module)).map(|name| format!("{file} imports {name}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn one_module_knows_the_platform() {
    let knows = |code: &str| {
        ["cfg(unix)", "cfg(windows)", "os::unix", "os::windows", "rustix"].iter().any(|word| code.contains(word))
    };
    let files: Vec<_> = sources().into_iter().filter(|(.., code)| knows(code)).map(|(_, file, _)| file).collect();
    assert_eq!(files, ["durable/platform.rs"]);
}
