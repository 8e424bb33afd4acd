//! Region files built and read byte by byte, from the format alone, so that tests do not lean on the code they check.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::path::Path;

/// A region file under construction. Records go one after another.
pub struct Plain(pub Vec<u8>);

impl Plain {
    pub fn new() -> Self {
        Self(vec![0; 8192])
    }

    /// Appends a record that no slot points to.
    pub fn stale(mut self, codec: u8, data: &[u8]) -> Self {
        self.0.extend((data.len() as u32 + 1).to_be_bytes());
        self.0.push(codec);
        self.0.extend(data);
        self.0.resize(self.0.len().next_multiple_of(4096), 0);
        self
    }

    /// Appends a slot's record, stamped 1000 plus the slot.
    pub fn chunk(self, slot: usize, codec: u8, data: &[u8]) -> Self {
        let sector = self.0.len() / 4096;
        let file = self.stale(codec, data);
        let count = file.0.len() / 4096 - sector;
        file.entry(slot, sector as u32, count as u8).word(4096 + slot * 4, 1000 + slot as u32)
    }

    pub fn entry(self, slot: usize, sector: u32, count: u8) -> Self {
        self.word(slot * 4, sector << 8 | u32::from(count))
    }

    pub fn word(mut self, offset: usize, value: u32) -> Self {
        self.0[offset..offset + 4].copy_from_slice(&value.to_be_bytes());
        self
    }

    pub fn zeroed_header(mut self) -> Self {
        self.0[..8192].fill(0);
        self
    }

    pub fn write(&self, path: impl AsRef<Path>) {
        std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
        std::fs::write(path, &self.0).unwrap();
    }
}

/// A chunk as the game finds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    /// With 128 added if it is external.
    pub codec: u8,
    pub timestamp: u32,
    pub data: Vec<u8>,
}

/// Reads every chunk of a file named `r.X.Z.mca`, by slot. Panics on any damage, overlaps included.
pub fn read(path: impl AsRef<Path>) -> BTreeMap<usize, Stored> {
    let path = path.as_ref();
    let bytes = std::fs::read(path).unwrap();
    let word = |offset: usize| u32::from_be_bytes(bytes[offset..offset + 4].try_into().unwrap());
    let name: Vec<i32> = path.file_name().unwrap().to_str().unwrap().split('.').flat_map(str::parse).collect();
    let mut used = vec![false; bytes.len().div_ceil(4096)];
    let mut chunks = BTreeMap::new();
    for slot in (0..1024).filter(|slot| !bytes.is_empty() && word(slot * 4) != 0) {
        let (sector, count) = (word(slot * 4) as usize >> 8, word(slot * 4) as usize & 255);
        let (start, length) = (sector * 4096, word(sector * 4096) as usize);
        assert!(sector >= 2 && length + 4 <= count * 4096, "slot {slot} does not fit its sectors");
        assert!(used[sector..sector + count].iter().all(|used| !used), "slot {slot} overlaps another");
        used[sector..sector + count].fill(true);
        let (codec, mut data) = (bytes[start + 4], bytes[start + 5..start + 4 + length].to_vec());
        if codec >= 128 {
            let (x, z) = (name[0] * 32 + slot as i32 % 32, name[1] * 32 + slot as i32 / 32);
            data = std::fs::read(path.with_file_name(format!("c.{x}.{z}.mcc"))).unwrap();
        }
        chunks.insert(slot, Stored { codec, timestamp: word(4096 + slot * 4), data });
    }
    chunks
}
