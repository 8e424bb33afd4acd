//! Applies fixes to a tree.
//!
//! The meaning of an upgrade is one walk of the whole tree for each fix, children first. A fix sees only
//! the value that it is given, though, so what a value holds need only catch up just before one of the
//! value's own fixes, and at the end. That gives the same result in far fewer walks.

use super::nesting::{self, Nest};
use super::plan::{PLAN, Shape, Span};
use super::{Kind, run::Run};
use crate::nbt::Value;
use crate::{Context, Error, ErrorKind, Result};

/// Each repeat may add hundreds of levels to the tree, and so to the stack.
const MAX_REPEATS: usize = 3;

/// Gives a value, and all that it holds, a span of fixes.
pub(super) fn advance(kind: Kind, value: &mut Value, mut span: Span, run: &mut Run) -> Result<()> {
    while !span.is_empty() {
        // A fix may change the id, and with it what else applies.
        let shape = PLAN.shape(kind, value);
        let Some(position) = shape.first_fix(&span) else { return advance_nested(shape, value, span, run) };
        advance_nested(shape, value, span.start..position + 1, run)?;
        let fix = &PLAN.fixes[position];
        run.fix = position;
        fix.apply(value, run).with_place(|| format!("{kind} fix {}", fix.step))?;
        span = PLAN.relevant(kind, position + 1..span.end);
    }
    Ok(())
}

/// Gives the fix that is being applied to data which it has just unpacked from a string.
pub(super) fn repeat(kind: Kind, value: &mut Value, run: &mut Run) -> Result<()> {
    if run.repeats == MAX_REPEATS {
        return Err(Error::new(ErrorKind::Limit, format!("packed into strings more than {MAX_REPEATS} times over")));
    }
    run.repeats += 1;
    advance(kind, value, run.fix..run.fix + 1, run)?;
    run.repeats -= 1;
    Ok(())
}

fn advance_nested(shape: &Shape, value: &mut Value, span: Span, run: &mut Run) -> Result<()> {
    for (nest, in_force) in &shape.nests {
        let span = PLAN.relevant(nest.child, span.start.max(in_force.start)..span.end.min(in_force.end));
        if span.is_empty() {
            continue;
        }
        if nest.parent == Kind::Item && matches!(nest.child, Kind::Entity | Kind::BlockEntity) {
            advance_placed(nest, value, span, run)?;
        } else {
            nesting::follow(value, &nest.path, &mut |child| advance(nest.child, child, span.clone(), run))?;
        }
    }
    Ok(())
}

/// Advances the entity or block entity that an item places. If it has no id, it borrows the one that the item implies.
fn advance_placed(nest: &Nest, item: &mut Value, span: Span, run: &mut Run) -> Result<()> {
    let mut lacks_id = false;
    nesting::follow(item, &nest.path, &mut |placed| {
        lacks_id = placed.as_compound().is_some_and(|placed| !placed.contains("id"));
        Ok(())
    })?;
    let item_id = lacks_id.then(|| Kind::Item.id_of(item)).flatten();
    let implied = item_id.and_then(|id| nesting::implied_id(nest.child, id, PLAN.fixes[span.start].step));
    nesting::follow(item, &nest.path, &mut |placed| {
        if let (Some(id), Some(placed)) = (&implied, placed.as_compound_mut()) {
            placed.insert("id", id.as_str());
        }
        advance(nest.child, placed, span.clone(), run)?;
        if let (Some(_), Some(placed)) = (&implied, placed.as_compound_mut()) {
            placed.remove("id");
        }
        Ok(())
    })
}
