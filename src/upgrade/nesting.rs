//! Where one kind of data holds another, by version. `tables/nesting.tsv` explains the notation.

use std::{mem, ops::RangeInclusive, sync::LazyLock};

use super::edit::{bare, namespaced};
use super::{Kind, Step, table};
use crate::Result;
use crate::nbt::{Compound, Value};

const TABLES: [&str; 2] = [include_str!("tables/nesting_legacy.tsv"), include_str!("tables/nesting.tsv")];

/// One place where values of a kind are nested.
pub(super) struct Nest {
    pub parent: Kind,
    /// The parents that have it, without `minecraft:` and separated by spaces. Empty for all.
    pub ids: &'static str,
    pub path: Vec<Segment>,
    pub child: Kind,
    /// The steps whose fixes look there.
    pub steps: RangeInclusive<Step>,
}

/// One move along a path.
pub(super) enum Segment {
    Key(&'static str),
    Elements,
    Values,
    Keys,
    /// The id that starts a string such as `minecraft:chest[facing=north]`.
    StateName,
    /// The id that ends a criterion of this category, such as `minecraft.mined:minecraft.stone`.
    Criterion(&'static str),
}

/// Every row of the tables, one path at a time.
pub(super) fn nests() -> impl Iterator<Item = Nest> {
    TABLES.into_iter().flat_map(table::rows).flat_map(|[parents, ids, paths, child, since, until]| {
        parents.split(' ').flat_map(move |parent| {
            paths.split(' ').map(move |path| Nest {
                parent: table::kind(parent),
                ids: if ids == "*" { "" } else { ids },
                path: segments(path),
                child: table::kind(child),
                steps: span(since, until),
            })
        })
    })
}

fn span(since: &str, until: &str) -> RangeInclusive<Step> {
    let or = |cell, open| if matches!(cell, "" | "-") { open } else { cell };
    table::step(or(since, "0"), 0)..=table::step(or(until, "2147483647"), u8::MAX)
}

fn segments(path: &'static str) -> Vec<Segment> {
    let mut segments = Vec::new();
    for part in path.split('.') {
        let name = part.trim_end_matches("[]");
        segments.extend(match name {
            "" => None,
            "*" => Some(Segment::Values),
            "@" => Some(Segment::Keys),
            "<block>" => Some(Segment::StateName),
            _ if name.starts_with('<') => Some(Segment::Criterion(name.trim_matches(['<', '>']))),
            _ => Some(Segment::Key(name)),
        });
        segments.extend(part.matches("[]").map(|_| Segment::Elements));
    }
    segments
}

type Visit<'a> = &'a mut dyn FnMut(&mut Value) -> Result<()>;

/// Visits every value at the end of a path.
pub(super) fn follow(value: &mut Value, path: &[Segment], visit: Visit) -> Result<()> {
    let Some((segment, rest)) = path.split_first() else { return visit(value) };
    match (segment, value) {
        (Segment::Key(key), Value::Compound(compound)) => {
            compound.get_mut(key).map_or(Ok(()), |value| follow(value, rest, visit))
        }
        (Segment::Elements, Value::List(list)) => list.iter_mut().try_for_each(|value| follow(value, rest, visit)),
        (Segment::Values, Value::Compound(compound)) => {
            compound.iter_mut().try_for_each(|(_, value)| follow(value, rest, visit))
        }
        (Segment::Keys, Value::Compound(compound)) => visit_keys(compound, visit),
        (Segment::StateName, value) => visit_state_name(value, visit),
        (Segment::Criterion(category), value) => visit_criterion(value, category, visit),
        _ => Ok(()),
    }
}

fn visit_keys(compound: &mut Compound, visit: Visit) -> Result<()> {
    let mut entries: Vec<_> = mem::take(compound).into_iter().collect();
    for (key, _) in &mut entries {
        let mut name = Value::String(key.clone());
        visit(&mut name)?;
        if let Value::String(name) = name {
            *key = name;
        }
    }
    *compound = Compound::from_entries(entries);
    Ok(())
}

/// A name's new form, if the visit changes it.
fn visit_name(name: &str, visit: Visit) -> Result<Option<String>> {
    let mut value = Value::from(name);
    visit(&mut value)?;
    Ok(value.as_str().filter(|new| *new != name).map(String::from))
}

fn visit_state_name(value: &mut Value, visit: Visit) -> Result<()> {
    let Some(state) = value.as_str() else { return Ok(()) };
    let (name, rest) = state.split_at(state.find(['[', '{']).unwrap_or(state.len()));
    if let Some(name) = visit_name(name, visit)? {
        *value = (name + rest).into();
    }
    Ok(())
}

fn visit_criterion(value: &mut Value, category: &str, visit: Visit) -> Result<()> {
    let Some((head, id)) = value.as_str().and_then(|criterion| criterion.split_once(':')) else { return Ok(()) };
    if head.strip_prefix("minecraft.").unwrap_or(head) == category
        && let Some(id) = visit_name(&id.replacen('.', ":", 1), visit)?
    {
        *value = format!("{head}:{}", id.replacen(':', ".", 1)).into();
    }
    Ok(())
}

struct Implied {
    kind: Kind,
    items: &'static str,
    id: &'static str,
    steps: RangeInclusive<Step>,
}

static IMPLIED: LazyLock<Vec<Implied>> = LazyLock::new(|| {
    let tables = [include_str!("tables/implied_legacy.tsv"), include_str!("tables/implied.tsv")];
    let rows = tables.into_iter().flat_map(table::rows);
    rows.map(|[kind, items, id, since, until]| Implied {
        kind: table::kind(kind),
        items,
        id,
        steps: span(since, until),
    })
    .collect()
});

/// The id of an item's `EntityTag` or `BlockEntityTag` that states none, as the fixes of `step` expect it.
pub(super) fn implied_id(kind: Kind, item: &str, step: Step) -> Option<String> {
    let item = bare(item);
    let rows = IMPLIED.iter().filter(|row| row.kind == kind && row.steps.contains(&step) && !item.contains(':'));
    rows.flat_map(|row| row.items.split(' ').map(|pattern| (pattern, row.id))).find_map(|(pattern, id)| {
        let stem = match pattern.strip_prefix('*') {
            Some(suffix) => item.strip_suffix(suffix)?,
            None => (pattern == item).then_some(item)?,
        };
        let id = if id == "*" { stem } else { id };
        Some(if id.contains(char::is_uppercase) { id.into() } else { namespaced(id) })
    })
}
