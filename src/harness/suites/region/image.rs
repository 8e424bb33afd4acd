//! Region files laid out byte by byte, right or wrong, so that inputs owe nothing to our writer.

use crate::harness::Request;
use crate::harness::ops::region::{Duplicate, Files, Read, Step, Write};
use crate::harness::wire::Bytes;
use crate::region::{Region, SECTOR, external_name, file_name};
use crate::{ChunkPos, Codec, RegionPos, Result};

/// The length of a [`payload`] with no padding.
pub(super) const SHORTEST: usize = 36;

/// A chunk's NBT of exactly `len` bytes, or [`SHORTEST`]. Some libraries parse what they read, so it is valid.
///
/// Its padding is zeros, which keep recordings small, with a mark in each sector and at the end.
pub(super) fn payload(pos: ChunkPos, len: usize) -> Vec<u8> {
    let mut padding = vec![0; len.saturating_sub(SHORTEST)];
    for (mark, byte) in (1..=255).cycle().zip(padding.iter_mut().rev().step_by(SECTOR - 3)) {
        *byte = mark;
    }
    padded_with(pos, &padding)
}

pub(super) fn padded_with(pos: ChunkPos, padding: &[u8]) -> Vec<u8> {
    let [x, z, len] = [pos.x, pos.z, padding.len() as i32].map(i32::to_be_bytes);
    [b"\x0a\0\0\x03\0\x04xPos", &x[..], b"\x03\0\x04zPos", &z, b"\x07\0\x03pad", &len, padding, b"\0"].concat()
}

/// A region under construction. Each record is added at the end of the file.
#[derive(Clone)]
pub(in crate::harness::suites) struct Image {
    pub pos: RegionPos,
    pub bytes: Vec<u8>,
    pub externals: Files,
}

impl Image {
    pub fn new(x: i32, z: i32) -> Self {
        Self { pos: RegionPos::new(x, z), bytes: vec![0; 2 * SECTOR], externals: Files::new() }
    }

    /// Some chunks of `region`, their sectors moved to the front and otherwise just as they are stored.
    pub fn excerpt(region: &Region, chunks: &[ChunkPos]) -> Result<Self> {
        let mut image = Self::new(region.pos().x, region.pos().z);
        for (&pos, at) in chunks.iter().filter_map(|pos| Some((pos, region.location(*pos)?))) {
            image = image.stamp(pos.slot(), region.timestamp(pos));
            let Ok(held) = region.available(at) else {
                let sector = if at.sector < 2 { at.sector } else { 0xff_ffff };
                image = image.locate(pos.slot(), sector as usize, at.count.into());
                continue;
            };
            let start = image.bytes.len().next_multiple_of(SECTOR);
            image.bytes.resize(start + held, 0);
            region.read_at(at.offset(), &mut image.bytes[start..])?;
            image = image.locate(pos.slot(), start / SECTOR, at.count.into());
            if let Some(data) = region.is_external(pos).then(|| region.read_external(pos).ok()).flatten() {
                image = image.mcc(pos.slot(), data);
            }
        }
        Ok(image)
    }

    /// Overwrites bytes of the file.
    pub fn poke(mut self, offset: usize, bytes: &[u8]) -> Self {
        self.bytes[offset..offset + bytes.len()].copy_from_slice(bytes);
        self
    }

    pub fn locate(self, slot: usize, sector: usize, count: usize) -> Self {
        self.poke(4 * slot, &((sector << 8 | count) as u32).to_be_bytes())
    }

    pub fn stamp(self, slot: usize, timestamp: i32) -> Self {
        self.poke(SECTOR + 4 * slot, &timestamp.to_be_bytes())
    }

    /// Makes the file `len` bytes long.
    pub fn cut(mut self, len: usize) -> Self {
        self.bytes.resize(len, 0);
        self
    }

    /// Adds sectors of stale bytes that no chunk claims.
    pub fn gap(mut self, sectors: usize) -> Self {
        self.bytes.resize(self.bytes.len() + sectors * SECTOR, 0xaa);
        self
    }

    pub fn record(mut self, slot: usize, codec_byte: u8, data: &[u8]) -> Self {
        let (start, count) = (self.bytes.len(), (5 + data.len()).div_ceil(SECTOR));
        self.bytes.extend([&(data.len() as u32 + 1).to_be_bytes(), &[codec_byte][..], data].concat());
        let timestamp = 1_700_000_000 + slot as i32;
        self.cut(start + count * SECTOR).locate(slot, start / SECTOR, count).stamp(slot, timestamp)
    }

    pub fn mcc(mut self, slot: usize, data: Vec<u8>) -> Self {
        self.externals.insert(external_name(self.pos.chunk(slot)), Bytes(data));
        self
    }

    /// The compressed [`payload`] of the chunk in `slot`.
    pub fn data(&self, slot: usize, codec: Codec, len: usize) -> Vec<u8> {
        codec.compress(&payload(self.pos.chunk(slot), len))
    }

    pub fn chunk(self, slot: usize, codec: Codec, len: usize) -> Self {
        let data = self.data(slot, codec, len);
        self.record(slot, codec.id(), &data)
    }

    pub fn external(self, slot: usize, codec: Codec, len: usize) -> Self {
        let data = self.data(slot, codec, len);
        self.record(slot, codec.id() | 128, &[]).mcc(slot, data)
    }

    pub fn region(self) -> Read {
        let mut files = self.externals;
        files.insert(file_name(self.pos), Bytes(self.bytes));
        Read { x: self.pos.x, z: self.pos.z, files }
    }

    pub fn read(self) -> Request {
        Request::new(&self.region())
    }

    pub fn copy(self, codec: Option<Codec>) -> Request {
        Request::new(&Duplicate { region: self.region(), codec })
    }

    pub fn write(self, steps: impl IntoIterator<Item = Step>) -> Request {
        Request::new(&Write { region: self.region(), steps: steps.into_iter().collect() })
    }
}

/// Writes a region that has no file yet.
pub(super) fn create(pos: RegionPos, steps: impl IntoIterator<Item = Step>) -> Request {
    let region = Read { x: pos.x, z: pos.z, files: Files::new() };
    Request::new(&Write { region, steps: steps.into_iter().collect() })
}

pub(super) fn put(pos: ChunkPos, codec: Codec, len: usize) -> Step {
    put_bytes(pos, codec, payload(pos, len))
}

pub(super) fn put_bytes(ChunkPos { x, z }: ChunkPos, codec: Codec, bytes: Vec<u8>) -> Step {
    Step::Put { x, z, codec, timestamp: 1_800_000_000 + bytes.len() as i32, bytes: Bytes(bytes) }
}

pub(super) fn remove(ChunkPos { x, z }: ChunkPos) -> Step {
    Step::Remove { x, z }
}
