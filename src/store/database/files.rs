//! The tables of other files, which are cut into parts so that none is ever all in memory.

use std::io::{self, Cursor, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rusqlite::{Row, params};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Readers, Rows};
use crate::compression::Codec;
use crate::durable::{confine, platform};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;

const PART: usize = 1 << 20;

/// A relative path, with `/` between its parts.
pub(super) fn path_bytes(path: &Path) -> Result<Vec<u8>> {
    confine(path)?;
    Ok(path.iter().map(|part| part.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/'))
}

/// Every path that leaves the database passes through here.
pub(super) fn path_in(row: &Row<'_>, column: usize) -> Result<PathBuf> {
    let bytes: Vec<u8> = row.get(column)?;
    let path = platform::path_from_bytes(&bytes).filter(|path| path_bytes(path).is_ok_and(|again| again == bytes));
    path.ok_or_else(|| {
        Error::malformed(format!("the path {:?} does not stay within a world", String::from_utf8_lossy(&bytes)))
    })
}

impl Rows {
    /// The path and the name of every file. Those of damaged regions have no name.
    pub fn files(&self) -> Result<Vec<(PathBuf, Option<String>)>> {
        self.all("SELECT path, name FROM files", [], |row| Ok((path_in(row, 0)?, row.get(1)?)))
    }

    /// Adds a file whose path is free.
    pub fn put_file(&self, path: &Path, name: Option<&str>, contents: &mut dyn Read) -> Result<()> {
        let next = "SELECT coalesce(max(number), 0) + 1 FROM parts";
        let first = self.one(next, [], |row| Ok(row.get::<_, i64>(0)?))?.unwrap_or(1);
        let (mut last, mut hash, mut part, mut codec) = (first - 1, Xxh3Default::new(), Vec::new(), Codec::Zlib);
        while contents.take(PART as u64).read_to_end(&mut part)? > 0 {
            hash.update(&part);
            // Once a file has shown that it does not shrink, no more time is spent on it.
            let packed = (codec == Codec::Zlib && Codec::detect(&part) == Codec::None).then(|| codec.compress(&part));
            let packed = packed.filter(|packed| packed.len() < part.len());
            codec = if packed.is_some() { Codec::Zlib } else { Codec::None };
            last = last.saturating_add(1);
            self.run(
                "INSERT INTO parts VALUES (?1, ?2, ?3)",
                params![last, codec.id(), packed.as_ref().unwrap_or(&part)],
            )?;
            part.clear();
        }
        let values = params![path_bytes(path)?, name, first, last, hash.digest() as i64];
        self.run("INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5)", values).map(drop)
    }

    pub fn remove_file(&self, path: &Path) -> Result<()> {
        if let Some((parts, _)) = self.file(path)? {
            self.run("DELETE FROM parts WHERE number BETWEEN ?1 AND ?2", [parts.start(), parts.end()])?;
            self.run("DELETE FROM files WHERE path = ?1", [path_bytes(path)?])?;
        }
        Ok(())
    }

    /// A file's parts and hash.
    fn file(&self, path: &Path) -> Result<Option<(RangeInclusive<i64>, u64)>> {
        self.one("SELECT first, last, hash FROM files WHERE path = ?1", [path_bytes(path)?], |row| {
            Ok((row.get(0)?..=row.get(1)?, row.get::<_, i64>(2)? as u64))
        })
    }

    fn part(&self, number: i64) -> Result<Vec<u8>> {
        let sql = "SELECT codec, bytes FROM parts WHERE number = ?1";
        let found =
            self.one(sql, [number], |row| Ok(Codec::from_id(row.get(0)?).zip(row.get::<_, Option<Vec<u8>>>(1)?)))?;
        let (codec, bytes) = found.flatten().ok_or_else(|| Error::malformed("a part of it is missing"))?;
        Ok(codec.decompress(&bytes, &Limits { bytes: PART, ..Limits::DEFAULT })?.into_vec())
    }
}

/// Reads a file part by part, and checks its hash before reporting its end.
pub(in crate::store) struct FileReader<'a> {
    readers: &'a Readers,
    parts: RangeInclusive<i64>,
    part: Cursor<Vec<u8>>,
    hash: Xxh3Default,
    expected: u64,
}

impl<'a> FileReader<'a> {
    pub fn open(readers: &'a Readers, path: &Path) -> Result<Self> {
        let found = readers.with(|rows| rows.file(path))?;
        let (parts, expected) = found.ok_or_else(|| Error::new(ErrorKind::NotFound, "the store has no such file"))?;
        Ok(Self { readers, parts, part: Cursor::default(), hash: Xxh3Default::new(), expected })
    }
}

impl Read for FileReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.part.position() == self.part.get_ref().len() as u64 {
            let Some(number) = self.parts.next() else {
                let whole = self.hash.digest() == self.expected;
                let damage = || io::Error::other(Error::malformed("its bytes are not those that were stored"));
                return whole.then_some(0).ok_or_else(damage);
            };
            self.part = Cursor::new(self.readers.with(|rows| rows.part(number)).map_err(io::Error::other)?);
            self.hash.update(self.part.get_ref());
        }
        self.part.read(buffer)
    }
}
