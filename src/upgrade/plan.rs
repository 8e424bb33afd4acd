//! Every fix in order, indexed so that a value finds its own without looking at the rest.

use std::{ops::Range, sync::LazyLock};

use foldhash::HashMap;

use super::nesting::{self, Nest};
use super::{Kind, Step, fix::Fix, releases, renames};
use crate::{DataVersion, nbt::Value};

pub(super) static PLAN: LazyLock<Plan> = LazyLock::new(Plan::new);

static NESTS: LazyLock<Vec<Nest>> = LazyLock::new(|| nesting::nests().collect());

/// Every fix in order: its step, and the kind of data that it changes.
pub fn steps() -> impl Iterator<Item = (Step, Kind)> {
    PLAN.fixes.iter().map(|fix| (fix.step, fix.kind))
}

/// Consecutive fixes, by their positions in [`Plan::fixes`].
pub(super) type Span = Range<usize>;

pub(super) struct Plan {
    pub fixes: Vec<Fix>,
    kinds: Vec<KindPlan>,
}

#[derive(Default)]
struct KindPlan {
    /// For the ids that no fix or nest names.
    common: Shape,
    by_id: HashMap<&'static str, Shape>,
    /// For each position, the first from there on of a fix to this kind or to any that it can hold.
    next_relevant: Vec<usize>,
}

/// What concerns the values of one kind and id.
#[derive(Clone, Default)]
pub(super) struct Shape {
    /// The positions of their own fixes, in order.
    fixes: Vec<usize>,
    /// What they hold, and the fixes that look there.
    pub nests: Vec<(&'static Nest, Span)>,
}

impl Shape {
    /// The first of its own fixes in a span.
    pub fn first_fix(&self, span: &Span) -> Option<usize> {
        let first = self.fixes.get(self.fixes.partition_point(|&position| position < span.start));
        first.copied().filter(|&position| position < span.end)
    }
}

impl KindPlan {
    /// Changes the shapes of these ids, or every shape if there are none.
    fn update(&mut self, ids: Vec<&'static str>, change: impl Fn(&mut Shape)) {
        if ids.is_empty() {
            self.by_id.values_mut().chain([&mut self.common]).for_each(&change);
        }
        for id in ids {
            change(self.by_id.entry(id).or_insert_with(|| self.common.clone()));
        }
    }
}

impl Plan {
    fn new() -> Self {
        let mut fixes: Vec<Fix> = renames::fixes().chain(releases::ALL.concat()).collect();
        fixes.sort_by_key(|fix| fix.step);
        let mut kinds: Vec<KindPlan> = Kind::ALL.iter().map(|_| KindPlan::default()).collect();
        for (position, fix) in fixes.iter().enumerate() {
            kinds[fix.kind as usize].update(fix.targets(), |shape| shape.fixes.push(position));
        }
        for nest in NESTS.iter() {
            let start = fixes.partition_point(|fix| fix.step < *nest.steps.start());
            let end = fixes.partition_point(|fix| fix.step <= *nest.steps.end());
            let ids = nest.ids.split_whitespace().collect();
            kinds[nest.parent as usize].update(ids, |shape| shape.nests.push((nest, start..end)));
        }
        for (&kind, plan) in Kind::ALL.iter().zip(&mut kinds) {
            plan.next_relevant = next_relevant(&fixes, &held_by(kind));
        }
        Self { fixes, kinds }
    }

    /// The fixes that lead from one version to another.
    pub fn span(&self, from: DataVersion, to: DataVersion) -> Span {
        let after = |version| self.fixes.partition_point(|fix| fix.step.version <= version);
        after(from)..after(to)
    }

    /// A span without those leading fixes that cannot concern a kind.
    #[inline]
    pub fn relevant(&self, kind: Kind, span: Span) -> Span {
        self.kinds[kind as usize].next_relevant[span.start]..span.end
    }

    #[inline]
    pub fn shape(&self, kind: Kind, value: &Value) -> &Shape {
        let plan = &self.kinds[kind as usize];
        if plan.by_id.is_empty() {
            return &plan.common;
        }
        kind.id_of(value).and_then(|id| plan.by_id.get(id)).unwrap_or(&plan.common)
    }
}

/// A kind, and every kind that it can hold at any depth.
fn held_by(kind: Kind) -> Vec<Kind> {
    let mut held = vec![kind];
    let mut searched = 0;
    while let Some(&parent) = held.get(searched) {
        for nest in NESTS.iter().filter(|nest| nest.parent == parent) {
            if !held.contains(&nest.child) {
                held.push(nest.child);
            }
        }
        searched += 1;
    }
    held
}

fn next_relevant(fixes: &[Fix], kinds: &[Kind]) -> Vec<usize> {
    let mut next = vec![fixes.len(); fixes.len() + 1];
    for (position, fix) in fixes.iter().enumerate().rev() {
        next[position] = if kinds.contains(&fix.kind) { position } else { next[position + 1] };
    }
    next
}
