//! Comparing one record of two worlds, with no more decoding than it takes.

use std::{fs::File, path::Path};

use super::explain::{self, explain};
use super::findings::{ByKind, Findings};
use super::walk::{Regions, content_of, hash_bytes, hash_stream};
use super::{Comparer, Content, Kind, Options};
use crate::error::{Error, Result};
use crate::pos::ChunkPos;
use crate::region::external_name;
use crate::storage::{FileEntry, Storage};

/// What a record turned out to be.
pub(super) enum Compared {
    Same,
    /// It is unfinished, or absent, on both sides.
    LeftOut,
    Differs(Box<Findings>),
}

/// A record on each side: absent, unreadable, or there.
type Sides<T> = [Option<Result<T>>; 2];

/// Compares the records of two worlds.
pub(super) struct Pair<'a> {
    pub worlds: [&'a dyn Storage; 2],
    pub options: &'a Options,
    /// Whether the hash of each side is wanted.
    pub hashing: bool,
    pub comparer: &'a mut Comparer,
    pub room: ByKind<usize>,
    /// Those of the last record, if they are wanted and it has them.
    pub hashes: [Option<blake3::Hash>; 2],
}

impl Pair<'_> {
    /// Whether identical records must still be read, to count what is left out of them or to hash them.
    fn reads_all(&self) -> bool {
        self.hashing || self.options.leaves_out()
    }

    pub fn chunk(&mut self, regions: &Regions<'_, 2>, pos: ChunkPos) -> Result<Compared> {
        self.hashes = [None; 2];
        let stored = regions.sides.each_ref().map(|region| region.as_ref()?.as_ref().ok()?.read(pos).transpose());
        let around = [0, 1].map(|side| match stored[side] {
            Some(Err(_)) => self.files_around(regions, side, Some(pos)),
            _ => None,
        });
        let identical = match &stored {
            [Some(Ok(a)), Some(Ok(b))] => a.same_bytes(b),
            _ => around[0].is_some() && around[0] == around[1],
        };
        if identical && !self.reads_all() {
            return Ok(Compared::Same);
        }
        let limits = &self.options.limits;
        let inflated = stored.each_ref().map(|stored| {
            Some(stored.as_ref()?.as_ref().map_err(Error::clone).and_then(|payload| payload.inflate(limits)))
        });
        let contents =
            inflated.each_ref().map(|nbt| Some(nbt.as_ref()?.as_deref().map(Content::Chunk).map_err(Error::clone)));
        let compared = self.contents(contents, identical, Some(pos))?;
        let payloads = stored.iter().flatten().flatten().map(|payload| &payload.data[..]);
        Ok(marked(compared, payloads.chain(around.iter().flatten().map(Vec::as_slice))))
    }

    /// For a region that does not open on one side or both.
    pub fn region(&mut self, regions: &Regions<'_, 2>) -> Result<Compared> {
        let faults = regions.sides.each_ref().map(|region| region.as_ref()?.as_ref().err());
        let files = [0, 1].map(|side| self.files_around(regions, side, None));
        if files[0].is_some() && files[0] == files[1] {
            return Ok(Compared::Same);
        }
        Ok(marked(Compared::Differs(self.unreadable(faults)?), files.iter().flatten().map(Vec::as_slice)))
    }

    /// The hashes of a region's file, and of a chunk's external one. They stand for a chunk whose header is
    /// damaged, which has no bytes of its own.
    fn files_around(&self, regions: &Regions<'_, 2>, side: usize, chunk: Option<ChunkPos>) -> Option<Vec<u8>> {
        let hash = |file: &Path| Some(File::open(file).and_then(hash_stream).ok()?.1);
        let (world, entry) = (self.worlds[side], regions.entries[side].as_ref()?);
        let file = world.region_path(entry);
        let mut hashes = (*regions.file_hashes[side].get_or_init(|| hash(&file)))?.as_bytes().to_vec();
        if let Some(external) = chunk.map(|pos| file.with_file_name(external_name(pos))).filter(|file| file.exists()) {
            hashes.extend(hash(&external)?.as_bytes());
        }
        Some(hashes)
    }

    pub fn file(&mut self, files: &[Option<FileEntry>; 2]) -> Result<Compared> {
        self.hashes = [None; 2];
        let readers = files.each_ref().map(|file| content_of(file.as_ref()?));
        if readers.iter().all(Option::is_none) {
            return self.bytes(files);
        }
        let stored = [0, 1].map(|side| Some(self.worlds[side].read_file(files[side].as_ref()?)));
        if let [Some(Err(_)), Some(Err(_))] = stored
            && let Compared::Same = self.bytes(files)?
        {
            return Ok(Compared::Same);
        }
        self.hashes = [None; 2];
        let content = |side: usize, bytes| readers[side].map_or(Content::Bytes(bytes), |content| content(bytes));
        let contents = [0, 1].map(|side| {
            Some(stored[side].as_ref()?.as_deref().map(|bytes| content(side, bytes)).map_err(Error::clone))
        });
        let compared = self.contents(contents, false, None)?;
        // A file past the byte limit was not read, but can be hashed.
        let unread = [0, 1].map(|side| {
            stored[side].as_ref()?.as_ref().err()?;
            Some(*hash_bytes(self.worlds[side], files[side].as_ref()?).ok()?.1.as_bytes())
        });
        let read = stored.iter().flatten().flatten().map(Vec::as_slice);
        Ok(marked(compared, read.chain(unread.iter().flatten().map(|hash| &hash[..]))))
    }

    fn bytes(&mut self, files: &[Option<FileEntry>; 2]) -> Result<Compared> {
        let [a, b] =
            [0, 1].map(|side| files[side].as_ref().map(|file| hash_bytes(self.worlds[side], file)).transpose());
        let sides = [a?, b?];
        self.hashes = sides.map(|side| side.map(|(_, hash)| hash));
        Ok(Compared::Differs(match sides {
            [a, b] if a == b => return Ok(Compared::Same),
            [Some(a), Some(b)] => {
                let mut findings = self.findings();
                explain::bytes([a, b].map(|(size, hash)| (Some(size), hash)), &mut findings);
                findings
            }
            _ => self.one_sided(Kind::File),
        }))
    }

    fn contents(&mut self, contents: Sides<Content<'_>>, identical: bool, slot: Option<ChunkPos>) -> Result<Compared> {
        let identical = identical || matches!(&contents, [Some(Ok(a)), Some(Ok(b))] if a == b);
        if identical && !self.reads_all() {
            return Ok(Compared::Same);
        }
        let Comparer { former, forms } = &mut *self.comparer;
        let [a, b] = contents;
        let written = [(0, a), (1, b)]
            .map(|(side, content)| Some(content?.and_then(|content| former.write(content, &mut forms[side]))));
        let faults = written.each_ref().map(|written| written.as_ref()?.as_ref().err());
        let forms = [0, 1].map(|side| matches!(written[side], Some(Ok(()))).then_some(&forms[side]));
        let readable = faults.iter().all(Option::is_none);
        if readable && forms.iter().flatten().all(|form| form.unfinished) {
            return Ok(Compared::LeftOut);
        }
        if self.hashing || forms.iter().any(Option::is_none) {
            self.hashes = forms.map(|form| Some(blake3::hash(&form?.bytes)));
        }
        Ok(Compared::Differs(match forms {
            _ if identical => return Ok(Compared::Same),
            _ if !readable => self.unreadable(faults)?,
            [Some(a), Some(b)] if a.bytes == b.bytes => return Ok(Compared::Same),
            [Some(a), Some(b)] => {
                let mut findings = Box::new(Findings::new(self.room));
                explain(a, b, slot, &mut findings)?;
                findings
            }
            _ => self.one_sided(if slot.is_some() { Kind::Chunk } else { Kind::File }),
        }))
    }

    fn findings(&self) -> Box<Findings> {
        Box::new(Findings::new(self.room))
    }

    fn one_sided(&self, kind: Kind) -> Box<Findings> {
        let mut findings = self.findings();
        let [a, b] = self.hashes.map(|hash| {
            findings.mark(&[hash?.as_bytes()]);
            Some(String::new())
        });
        findings.whole(kind, if a.is_some() { "only in A" } else { "only in B" }, a, b);
        findings
    }

    /// Damage is a difference, but a file that the system refuses to read ends the comparison.
    fn unreadable(&self, faults: [Option<&Error>; 2]) -> Result<Box<Findings>> {
        if let Some(&refusal) = faults.iter().flatten().find(|fault| fault.kind().is_about_the_system()) {
            return Err(refusal.clone());
        }
        let mut findings = self.findings();
        let change = match faults {
            [Some(_), Some(_)] => "cannot be read on either side",
            [Some(_), None] => "cannot be read in A",
            _ => "cannot be read in B",
        };
        let [a, b] = faults.map(|fault| fault.map(Error::to_string));
        findings.whole(Kind::Unreadable, change, a, b);
        findings.unread = true;
        Ok(findings)
    }
}

/// What could not be read is known by its stored bytes, so that accepting it accepts no other damage.
fn marked<'a>(mut compared: Compared, stored: impl Iterator<Item = &'a [u8]>) -> Compared {
    if let Compared::Differs(findings) = &mut compared
        && findings.unread
    {
        findings.mark(&stored.collect::<Vec<_>>());
    }
    compared
}
