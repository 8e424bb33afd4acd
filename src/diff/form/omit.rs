//! Cutting out of a record what a profile or `--ignore` leaves out.

use std::{collections::BTreeMap, ops::Range};

use smallvec::SmallVec;

use super::Shape;
use crate::diff::pattern::Step;
use crate::diff::{Options, Pattern, Profile};
use crate::nbt::{CompoundRef, Document, ListRef, ValueRef};

/// How many values were left out, by reason.
pub type LeftOut = BTreeMap<String, u64>;

/// Every pattern that applies to one shape of record, laid end to end. A *state* is an index into it.
#[derive(Default)]
struct Program {
    nodes: Vec<Node>,
    start: States,
}

enum Node {
    Step(Step),
    /// A pattern ends here.
    Match(Action),
}

#[derive(Clone, Copy)]
struct Action {
    reason: usize,
    /// The key stays, and its string is emptied.
    empties: bool,
}

type States = SmallVec<[u32; 32]>;

impl Program {
    fn add(&mut self, prefix: &[Step], pattern: &Pattern, action: Action) {
        let first = self.nodes.len() as u32;
        self.nodes.extend(prefix.iter().chain(&pattern.steps).cloned().map(Node::Step));
        self.nodes.push(Node::Match(action));
        let mut start = std::mem::take(&mut self.start);
        self.enter(first, &mut start);
        self.start = start;
    }

    /// Adds a state, and those that follow it by skipping steps that may be taken no times.
    fn enter(&self, mut state: u32, states: &mut States) {
        while !states.contains(&state) {
            states.push(state);
            if !matches!(&self.nodes[state as usize], Node::Step(step) if step.repeats()) {
                break;
            }
            state += 1;
        }
    }

    /// The states one level down. `advance` says by how many steps each moves on, if it survives.
    fn descend(&self, states: &[u32], advance: impl Fn(&Step) -> Option<u32>) -> States {
        let mut next = States::new();
        for &state in states {
            if let Node::Step(step) = &self.nodes[state as usize]
                && let Some(steps) = advance(step)
            {
                self.enter(state + steps, &mut next);
            }
        }
        next
    }

    fn actions<'a>(&'a self, states: &'a [u32]) -> impl Iterator<Item = Action> + 'a {
        states.iter().filter_map(|&state| match self.nodes[state as usize] {
            Node::Match(action) => Some(action),
            Node::Step(_) => None,
        })
    }
}

/// The patterns of some options, and a count of what each has removed.
pub(super) struct Omissions {
    chunk: Program,
    file: Program,
    json: Program,
    reasons: Vec<String>,
    counts: Vec<u64>,
}

impl Omissions {
    pub fn new(options: &Options) -> Self {
        let [mut chunk, mut file, mut json]: [Program; 3] = Default::default();
        let mut reasons = Vec::new();
        let key = |key: &str| Step::Key(key.into());
        let (level, riders) = (Step::Through("Level"), Step::Through("Passengers"));
        let rows = if options.profile == Profile::TwoRuns { include_str!("two-runs.txt") } else { "" };
        for row in rows.lines().filter(|row| !row.starts_with('#')) {
            let [scope, reason, path] = row.split_whitespace().collect::<Vec<_>>()[..] else { unreachable!("{row}") };
            let pattern: Pattern = path.parse().expect("the profile's paths are valid");
            let action = Action { reason: reasons.len(), empties: scope == "json-text" };
            reasons.push(reason.replace('-', " "));
            match scope {
                "chunk" => chunk.add(std::slice::from_ref(&level), &pattern, action),
                "entity" => {
                    for list in ["Entities", "entities"] {
                        chunk.add(&[level.clone(), key(list), riders.clone()], &pattern, action);
                    }
                    // A player is a file's root, or lies in level.dat; a template holds its entities under `nbt`.
                    file.add(&[], &pattern, action);
                    file.add(&[key("Data"), key("Player")], &pattern, action);
                    file.add(&[key("entities"), key("nbt"), riders.clone()], &pattern, action);
                }
                "file" => file.add(&[], &pattern, action),
                _ => json.add(&[], &pattern, action),
            }
        }
        for pattern in &options.ignore {
            let action = Action { reason: reasons.len(), empties: false };
            reasons.push(format!("--ignore {pattern}"));
            chunk.add(std::slice::from_ref(&level), pattern, action);
            file.add(&[], pattern, action);
            json.add(&[], pattern, action);
        }
        Self { chunk, file, json, counts: vec![0; reasons.len()], reasons }
    }

    /// Writes the document without what is left out. Returns `false`, and writes nothing, if that is nothing.
    pub fn apply(&mut self, shape: Shape, document: &Document<'_>, root: CompoundRef<'_>, out: &mut Vec<u8>) -> bool {
        let program = match shape {
            Shape::Chunk => &self.chunk,
            Shape::Json => &self.json,
            _ => &self.file,
        };
        let mut search = Search { program, counts: &mut self.counts, edits: Vec::new() };
        search.value(ValueRef::Compound(root), &program.start);
        if search.edits.is_empty() {
            return false;
        }
        search.edits.sort_unstable_by_key(|(range, _)| range.start);
        out.clear();
        let mut at = 0;
        for (range, replacement) in &search.edits {
            out.extend_from_slice(&document.bytes()[at..range.start]);
            out.extend_from_slice(replacement);
            at = range.end;
        }
        out.extend_from_slice(&document.bytes()[at..]);
        true
    }

    /// Moves the counts into `total`.
    pub fn drain_into(&mut self, total: &mut LeftOut) {
        for (reason, count) in self.reasons.iter().zip(&mut self.counts).filter(|(_, count)| **count > 0) {
            *total.entry(reason.clone()).or_default() += std::mem::take(count);
        }
    }
}

/// Finds the bytes to replace. It goes only where some pattern may still match.
struct Search<'a> {
    program: &'a Program,
    counts: &'a mut [u64],
    edits: Vec<(Range<usize>, SmallVec<[u8; 4]>)>,
}

impl Search<'_> {
    fn value(&mut self, value: ValueRef<'_>, states: &[u32]) {
        match value {
            _ if states.is_empty() => {}
            ValueRef::Compound(compound) => self.compound(compound, states),
            ValueRef::List(list) => self.list(list, states),
            _ => {}
        }
    }

    /// Counts a match for each pattern that ends here, and says whether the value goes altogether.
    fn removes(&mut self, states: &[u32]) -> Option<bool> {
        let actions = self.program.actions(states).inspect(|action| self.counts[action.reason] += 1);
        actions.map(|action| !action.empties).max()
    }

    fn compound(&mut self, compound: CompoundRef<'_>, states: &[u32]) {
        let mut entries = compound.iter();
        let mut start = entries.offset();
        while let Some((key, value)) = entries.next() {
            let end = entries.offset();
            let next = self.program.descend(states, |step| step.takes_key(key).then(|| u32::from(!step.repeats())));
            match (self.removes(&next), value) {
                (Some(true), _) => self.edits.push((start..end, SmallVec::new())),
                (Some(false), ValueRef::String(_)) => self.edits.push((end - size(value)..end, [0, 0][..].into())),
                _ => self.value(value, &next),
            }
            start = end;
        }
    }

    fn list(&mut self, list: ListRef<'_>, states: &[u32]) {
        let count = list.range().start + 1..list.range().start + 5;
        let (mut start, mut kept) = (count.end, list.len());
        for (index, element) in list.iter().enumerate() {
            let end = start + size(element);
            let next = self.program.descend(states, |step| match step {
                Step::Element(wanted) => wanted.is_none_or(|wanted| wanted == index).then_some(1),
                _ => Some(0),
            });
            if self.removes(&next) == Some(true) {
                self.edits.push((start..end, SmallVec::new()));
                kept -= 1;
            } else {
                self.value(element.unwrapped(), &next);
            }
            start = end;
        }
        if kept < list.len() {
            self.edits.push((count, (kept as u32).to_be_bytes().into()));
        }
    }
}

/// The size of a value's payload.
fn size(value: ValueRef<'_>) -> usize {
    match value {
        ValueRef::ByteArray(bytes) => 4 + bytes.len(),
        ValueRef::IntArray(array) => 4 + array.bytes().len(),
        ValueRef::LongArray(array) => 4 + array.bytes().len(),
        ValueRef::String(string) => 2 + string.bytes().len(),
        ValueRef::List(list) => list.range().len(),
        ValueRef::Compound(compound) => compound.range().len(),
        number => number.tag().fixed_size().unwrap_or_default(),
    }
}
