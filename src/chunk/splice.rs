//! Rewriting some fields of stored NBT, and copying every other byte as it is.

use crate::error::Result;
use crate::limits::Limits;
use crate::nbt::{CompoundRef, Document, Tag, Value, ValueRef, Writer};

/// What becomes of one key of a compound.
pub(super) enum Change {
    /// It gets this value, or goes.
    Set(Option<Value>),
    /// It is a compound, made if missing, with these changes inside.
    Within(Changes),
    /// It is a list of compounds, made if missing, with these elements.
    Elements(Vec<Element>),
}

pub(super) type Changes = Vec<(&'static str, Change)>;

/// The stored element at an index, or a new empty one, and the changes to it.
pub(super) type Element = (Option<usize>, Changes);

/// The bytes of `document` with these changes to its root.
pub(super) fn splice(document: &Document<'_>, changes: &Changes, limits: &Limits) -> Result<Vec<u8>> {
    let (source, root) = (document.bytes(), document.compound()?);
    let mut splicer = Splicer { source, output: Vec::with_capacity(source.len() + 4096), limits };
    splicer.output.extend_from_slice(&source[..root.range().start]);
    splicer.compound(Some(root), changes)?;
    if splicer.output.len() > limits.max_bytes() { Err(limits.too_large()) } else { Ok(splicer.output) }
}

struct Splicer<'a> {
    source: &'a [u8],
    output: Vec<u8>,
    limits: &'a Limits,
}

impl Splicer<'_> {
    fn compound(&mut self, stored: Option<CompoundRef<'_>>, changes: &Changes) -> Result<()> {
        let mut done = vec![false; changes.len()];
        if let Some(stored) = stored {
            let mut entries = stored.iter();
            let mut start = entries.offset();
            while let Some((name, _)) = entries.next() {
                match changes.iter().position(|(key, _)| name == *key) {
                    None => self.output.extend_from_slice(&self.source[start..entries.offset()]),
                    // A duplicate of a changed key goes, or it would win over the change.
                    Some(change) if done[change] => {}
                    Some(change) => {
                        self.entry(stored.get(changes[change].0), &changes[change])?;
                        done[change] = true;
                    }
                }
                start = entries.offset();
            }
        }
        for (change, _) in changes.iter().zip(done).filter(|(_, done)| !done) {
            self.entry(None, change)?;
        }
        self.output.push(Tag::End as u8);
        Ok(())
    }

    fn entry(&mut self, stored: Option<ValueRef<'_>>, (key, change): &(&str, Change)) -> Result<()> {
        match change {
            Change::Set(None) => Ok(()),
            Change::Set(Some(value)) => Writer::new(&mut self.output, self.limits).entry(&(*key).into(), value),
            Change::Within(changes) => {
                self.header(Tag::Compound, key);
                self.compound(stored.and_then(ValueRef::as_compound), changes)
            }
            Change::Elements(elements) => {
                let stored: Vec<_> =
                    stored.and_then(ValueRef::as_list).into_iter().flat_map(|list| list.loaded()).collect();
                self.header(Tag::List, key);
                self.output.push(Tag::Compound as u8);
                self.output.extend_from_slice(&(elements.len() as u32).to_be_bytes());
                elements.iter().try_for_each(|(index, changes)| {
                    self.compound(index.and_then(|index| stored[index].as_compound()), changes)
                })
            }
        }
    }

    /// The keys here are short and ASCII.
    fn header(&mut self, tag: Tag, key: &str) {
        self.output.extend_from_slice(&[tag as u8, 0, key.len() as u8]);
        self.output.extend_from_slice(key.as_bytes());
    }
}
