//! Rewriting some fields of stored NBT, and copying every other byte as it is.

use super::{CompoundRef, Document, Tag, Value, ValueRef, Writer};
use crate::error::{Error, Result};
use crate::limits::Limits;

/// What becomes of one key of a compound.
pub(crate) enum Change<'k> {
    /// It gets this value, or goes.
    Set(Option<Value>),
    /// It is a compound, made if missing, with these changes inside.
    Within(Changes<'k>),
    /// It is a list of compounds, made if missing, with these elements.
    Elements(Vec<Element<'k>>),
}

pub(crate) type Changes<'k> = Vec<(&'k str, Change<'k>)>;

/// The stored element at an index, or a new empty one, and the changes to it.
pub(crate) type Element<'k> = (Option<usize>, Changes<'k>);

impl Document<'_> {
    /// The bytes with one value set, or removed for `None`, and every other byte as it is. `keys` lead
    /// down through compounds, which are made if missing. This builds no tree, so it is several times
    /// as fast as editing one.
    ///
    /// ```
    /// use chunkproof::nbt::{Compound, Document, compound};
    /// use chunkproof::Limits;
    ///
    /// let limits = &Limits::DEFAULT;
    /// let level = Document::named(compound! { "Data": compound! { "Time": 9i64 } }.to_bytes()?, limits)?;
    /// let edited = level.with_value(&["Data", "Time"], Some(0i64.into()), limits)?;
    /// assert_eq!(Compound::from_bytes(&edited, limits)?, compound! { "Data": compound! { "Time": 0i64 } });
    /// # Ok::<(), chunkproof::Error>(())
    /// ```
    pub fn with_value(&self, keys: &[&str], value: Option<Value>, limits: &Limits) -> Result<Vec<u8>> {
        let (last, parents) = keys.split_last().ok_or_else(|| Error::invalid("no key was given"))?;
        let depth = limits.max_depth().checked_sub(keys.len()).ok_or_else(|| limits.too_deep())?;
        let mut parent = Some(self.compound()?);
        for key in parents {
            parent = match parent.and_then(|parent| parent.get(key)) {
                Some(ValueRef::Compound(inner)) => Some(inner),
                Some(other) => return Err(Error::invalid(format!("a {}, not a Compound", other.tag())).at(key)),
                None if value.is_none() => return Ok(self.bytes().to_vec()),
                None => None,
            };
        }
        let innermost = vec![(*last, Change::Set(value))];
        let changes = parents.iter().rfold(innermost, |inner, key| vec![(*key, Change::Within(inner))]);
        splice(self, &changes, &Limits { depth, ..*limits })
    }
}

/// The bytes of `document` with these changes to its root.
pub(crate) fn splice(document: &Document<'_>, changes: &Changes<'_>, limits: &Limits) -> Result<Vec<u8>> {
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
    fn compound(&mut self, stored: Option<CompoundRef<'_>>, changes: &Changes<'_>) -> Result<()> {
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

    fn entry(&mut self, stored: Option<ValueRef<'_>>, (key, change): &(&str, Change<'_>)) -> Result<()> {
        match change {
            Change::Set(None) => Ok(()),
            Change::Set(Some(value)) => Writer::new(&mut self.output, self.limits).entry(&(*key).into(), value),
            Change::Within(changes) => {
                self.header(Tag::Compound, key)?;
                self.compound(stored.and_then(ValueRef::as_compound), changes)
            }
            Change::Elements(elements) => {
                let stored: Vec<_> =
                    stored.and_then(ValueRef::as_list).into_iter().flat_map(|list| list.loaded()).collect();
                self.header(Tag::List, key)?;
                self.output.push(Tag::Compound as u8);
                self.output.extend_from_slice(&(elements.len() as u32).to_be_bytes());
                elements.iter().try_for_each(|(index, changes)| {
                    self.compound(index.and_then(|index| stored[index].as_compound()), changes)
                })
            }
        }
    }

    fn header(&mut self, tag: Tag, key: &str) -> Result<()> {
        Writer::new(&mut self.output, self.limits).header(tag, &key.into())
    }
}
