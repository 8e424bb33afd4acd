//! Telling how two canonical forms differ.
//!
//! Whether they differ is settled by their bytes alone. This module only finds the words, and finds at
//! least one difference whenever the bytes are not the same.

mod cells;
mod chunk;
mod members;
mod show;
mod template;
mod values;

use std::{fmt::Write, mem};

use super::findings::Findings;
use super::form::{Form, ROOMY, Shape};
use super::{Difference, Kind};
use crate::error::Result;
use crate::nbt::{self, Document, NbtStr, ValueRef};
use crate::pos::{BlockPos, ChunkPos};
use crate::text::counted;
use crate::version::DataVersion;

/// `slot` is where a chunk is stored; without it, the chunk's own position is used.
pub(super) fn explain(a: &Form, b: &Form, slot: Option<ChunkPos>, findings: &mut Findings) -> Result<()> {
    if a.shape == Shape::Bytes || a.bytes[0] != b.bytes[0] {
        let sizes = [a, b].map(|form| (form.shape == Shape::Bytes).then_some(form.body().len() as u64));
        bytes([(sizes[0], blake3::hash(&a.bytes)), (sizes[1], blake3::hash(&b.bytes))], findings);
        return Ok(());
    }
    let documents = [Document::nameless(a.body(), &ROOMY)?, Document::nameless(b.body(), &ROOMY)?];
    let roots = [documents[0].compound()?, documents[1].compound()?];
    let versions = [a.version, b.version];
    let mut explainer = Explainer { findings, versions, steps: Vec::new(), subject: Subject::default() };
    explainer.or_else(
        |explainer| match (a.shape, b.shape) {
            (Shape::Chunk, Shape::Chunk) => explainer.chunk(roots, slot),
            (Shape::Template, Shape::Template) => explainer.template(roots),
            _ => {}
        },
        |explainer| {
            explainer.or_else(|this| this.compounds(roots), |this| this.reordered(roots.map(ValueRef::Compound)));
        },
    );
    Ok(())
}

/// Tells two files apart by their hashes. One has a size if it is mere bytes.
pub(super) fn bytes(files: Both<(Option<u64>, blake3::Hash)>, findings: &mut Findings) {
    findings.mark(&[files[0].1.as_bytes(), files[1].1.as_bytes()]);
    let [a, b] = files.map(|(size, _)| size.map_or_else(|| "readable data".into(), |size| counted(size, "byte")));
    let b = if a == b { "as many other bytes".into() } else { b };
    findings.whole(Kind::File, "bytes differ", Some(a), Some(b));
}

/// Something on each side.
type Both<T> = [T; 2];

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(NbtStr<'a>),
    Index(usize),
    /// An inventory's slot.
    Slot(i32),
    /// An element that its subject names.
    Member,
}

/// The thing of the game that the walk is inside.
struct Subject {
    kind: Kind,
    name: String,
    pos: Option<BlockPos>,
    /// How many steps lead to it.
    depth: usize,
}

impl Default for Subject {
    fn default() -> Self {
        Self { kind: Kind::Field, name: String::new(), pos: None, depth: 0 }
    }
}

struct Explainer<'a, 'f> {
    findings: &'f mut Findings,
    versions: Both<DataVersion>,
    steps: Vec<Step<'a>>,
    subject: Subject,
}

impl<'a> Explainer<'a, '_> {
    fn under(&mut self, step: Step<'a>, walk: impl FnOnce(&mut Self)) {
        self.steps.push(step);
        walk(self);
        self.steps.pop();
    }

    /// Walks a list's element as a thing with a name and a position.
    fn member(&mut self, kind: Kind, name: String, pos: Option<BlockPos>, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.subject, Subject { kind, name, pos, depth: self.steps.len() + 1 });
        self.under(Step::Member, walk);
        self.subject = outer;
    }

    fn as_kind(&mut self, kind: Kind, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.subject.kind, kind);
        walk(self);
        self.subject.kind = outer;
    }

    /// Runs `fallback` if `walk` finds nothing in what is known to differ.
    fn or_else(&mut self, walk: impl FnOnce(&mut Self), fallback: impl FnOnce(&mut Self)) {
        let before = self.findings.total();
        walk(self);
        if self.findings.total() == before {
            fallback(self);
        }
    }

    /// The path from the root without its indexes, as `--ignore` takes it.
    fn pattern(&self) -> String {
        path(&self.steps, false)
    }

    /// The subject, and the path from it.
    fn what(&self) -> String {
        let (name, path) = (&self.subject.name, path(&self.steps[self.subject.depth..], true));
        if name.is_empty() || path.is_empty() { path + name } else { format!("{name}: {path}") }
    }

    /// Records one difference here. `change` is how the summary tells it, if not by its path.
    fn report(
        &mut self,
        change: Option<String>,
        values: Both<Option<ValueRef<'_>>>,
        show: impl FnOnce() -> Both<Option<String>>,
    ) {
        let Subject { kind, pos, .. } = self.subject;
        let (path, what) = (self.pattern(), self.what());
        let side = match values {
            _ if matches!(kind, Kind::Unreadable | Kind::DataVersion) => "",
            [Some(_), None] => " only in A",
            [None, Some(_)] => " only in B",
            _ => "",
        };
        self.findings.count(kind, change.unwrap_or_else(|| path.clone()) + side, 1);
        self.findings.mark(&[
            pos.map(|pos| pos.to_string()).unwrap_or_default().as_bytes(),
            path.as_bytes(),
            what.as_bytes(),
        ]);
        values.into_iter().for_each(|value| values::mark(self.findings, value));
        self.findings.show(kind, || {
            let [a, b] = show();
            Difference { kind, pos, what, path, a, b }
        });
    }
}

/// `exact` keeps indexes and slots.
fn path(steps: &[Step<'_>], exact: bool) -> String {
    let (mut text, mut joint) = (String::new(), "");
    for &step in steps {
        let _ = match step {
            Step::Key(key) => write!(text, "{joint}{}", nbt::Path(vec![nbt::Step::Key(key.into())])),
            Step::Index(index) if exact => write!(text, "[{index}]"),
            Step::Slot(slot) if exact => write!(text, " slot {slot}"),
            _ => text.write_str("[]"),
        };
        joint = if exact && matches!(step, Step::Slot(_)) { ": " } else { "." };
    }
    text
}
