//! Shorter texts, by their structure.

use std::ops::Range;

use super::grammar::tokens;
use crate::harness::smaller::without_runs;

/// Most deletions of characters break the syntax, so only so many are tried.
const MOST_CUTS: usize = 256;

/// Texts that are strictly shorter: one value alone under the key `a`, one child fewer, then fewer characters.
pub(super) fn shorter(text: String) -> impl Iterator<Item = String> {
    let children = children(&text);
    let mut values: Vec<_> = children.iter().map(|child| format!("{{a:{}}}", &text[child.value.clone()])).collect();
    values.sort_by_key(String::len);
    values.dedup();
    let fewer: Vec<_> =
        children.iter().map(|child| [&text[..child.whole.start], &text[child.whole.end..]].concat()).collect();
    let plain = children.iter().map(|child| [&text[..child.value.start], "0", &text[child.value.end..]].concat());
    let plain: Vec<_> = plain.collect();
    let cuts = without_runs(text.chars().collect::<Vec<_>>()).map(String::from_iter).take(MOST_CUTS);
    let (limit, is_compound) = (text.len(), text.starts_with('{'));
    // Some parsers take only a compound, and would fail on anything else for that reason.
    let fits = move |shorter: &String| shorter.len() < limit && (shorter.starts_with('{') || !is_compound);
    values.into_iter().chain(fewer).chain(plain).chain(cuts).filter(fits)
}

/// An entry, element or item.
struct Child {
    /// With its key and one of its commas.
    whole: Range<usize>,
    value: Range<usize>,
}

/// The children of every container that closes, the largest first. Deep nesting has too many to try them all.
fn children(text: &str) -> Vec<Child> {
    // For each open container, where its present child and that child's value start.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut children, mut at) = (Vec::new(), 0);
    for token in tokens(text) {
        let end = at + token.len();
        match (token, open.last_mut()) {
            ("[" | "{" | "(", _) => open.push((end, end)),
            (":", Some(child)) => child.1 = end,
            (";", Some(child)) => *child = (end, end),
            (",", Some(child)) => {
                children.push(Child { whole: child.0..end, value: child.1..at });
                *child = (end, end);
            }
            ("]" | "}" | ")", Some(&mut (start, value))) => {
                let comma = usize::from(text[..start].ends_with(','));
                children.push(Child { whole: start - comma..at, value: value..at });
                open.pop();
            }
            _ => {}
        }
        at = end;
    }
    children.retain(|child| !child.value.is_empty());
    children.sort_by_key(|child| usize::MAX - child.whole.len());
    children.truncate(64);
    children
}
