//! A file being written.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::Disk;
use crate::error::{Context, Result};

const BUFFER: usize = 256 << 10;

/// A buffered file in a [`Staged`](super::Staged) folder. It is whole only after [`Output::finish`].
#[derive(Debug)]
pub struct Output<'a> {
    disk: &'a dyn Disk,
    file: File,
    path: PathBuf,
    /// Where the file is going, which is the name that a user knows.
    shown: PathBuf,
    buffer: Vec<u8>,
    /// Where the buffer starts.
    offset: u64,
}

impl<'a> Output<'a> {
    pub(super) fn new(disk: &'a dyn Disk, file: File, path: PathBuf, shown: PathBuf) -> Self {
        Self { disk, file, path, shown, buffer: Vec::new(), offset: 0 }
    }

    /// Writes after the last write.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        if self.buffer.len() + bytes.len() > BUFFER {
            self.flush()?;
        }
        if bytes.len() <= BUFFER {
            self.buffer.extend_from_slice(bytes);
            return Ok(());
        }
        self.disk.write(&self.file, &self.path, self.offset, bytes).in_file(&self.shown)?;
        self.offset += bytes.len() as u64;
        Ok(())
    }

    /// Writes at an offset. A gap that this leaves reads as zeros.
    pub fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        if offset != self.offset + self.buffer.len() as u64 {
            self.flush()?;
            self.offset = offset;
        }
        self.append(bytes)
    }

    /// Appends all that a reader holds.
    pub fn append_from(&mut self, reader: &mut dyn io::Read) -> Result<()> {
        loop {
            self.flush()?;
            if io::Read::read_to_end(&mut io::Read::take(&mut *reader, BUFFER as u64), &mut self.buffer)? < BUFFER {
                return Ok(());
            }
        }
    }

    fn flush(&mut self) -> Result<()> {
        if !self.buffer.is_empty() {
            self.disk.write(&self.file, &self.path, self.offset, &self.buffer).in_file(&self.shown)?;
            self.offset += self.buffer.len() as u64;
            self.buffer.clear();
        }
        Ok(())
    }

    /// Writes what is buffered, and syncs.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        self.disk.sync(&self.file, &self.path).in_file(&self.shown)
    }
}
