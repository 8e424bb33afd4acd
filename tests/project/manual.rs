//! The manual and `--help` describe the product that there is.

use std::fs;
use std::path::PathBuf;

use crate::support::{files, repo};

/// The README and the pages of `docs/`, with their text.
pub fn pages() -> Vec<(PathBuf, String)> {
    let paths = files(&repo("docs")).into_iter().chain([repo("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|end| end == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    page.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for (path, text) in pages() {
        let prose = text.split("```").step_by(2).flat_map(|prose| prose.split("](").skip(1));
        for link in prose.map(|rest| rest.split(')').next().unwrap()).filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').map_or((link, None), |(file, anchor)| (file, Some(anchor)));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            let has = |anchor: &str| anchors(&fs::read_to_string(&target).unwrap()).iter().any(|own| own == anchor);
            if !(target.exists() && anchor.is_none_or(has)) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(repo("README.md")).unwrap();
    let names = pages().into_iter().filter_map(|(path, _)| Some(path.strip_prefix(repo("docs")).ok()?.to_owned()));
    let missing: Vec<_> = names.filter(|name| !readme.contains(&format!("(docs/{})", name.display()))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[cfg(feature = "cli")]
#[test]
fn every_command_is_in_the_manual_and_has_an_example_in_its_help() {
    let help = |words: &[&str]| crate::support::chunkproof(&repo(""), words).exits(0).stdout;
    let (top, page) = (help(&["--help"]), fs::read_to_string(repo("docs/commands.md")).unwrap());
    let listed = top.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line[2..].split(' ').next()).filter(|name| !name.is_empty()).collect();
    assert!(commands.contains(&"diff"), "{top}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert!(page.contains(&format!("\n| `{command}` |")), "docs/commands.md lacks {command}");
        let own = help(&[command, "--help"]);
        let examples = own.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("chunkproof {command}")), "{own}");
    }
}
