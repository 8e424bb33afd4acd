//! Changing everything about a record that the game cannot tell apart.

use std::path::Path;

use chunkproof::nbt::{Compound, Value};
use chunkproof::palette::Format;
use chunkproof::region::{self, Payload, Region};
use chunkproof::{Codec, DataVersion, Limits};

use crate::samples::{write_file, write_payloads};
use crate::support;

/// A seeded xorshift.
pub struct Shuffler(pub u64);

impl Shuffler {
    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            self.0 ^= self.0 << 13;
            self.0 ^= self.0 >> 7;
            self.0 ^= self.0 << 17;
            items.swap(last, (self.0 % (last as u64 + 1)) as usize);
        }
    }

    pub fn keys(&mut self, value: &mut Value) {
        match value {
            Value::List(list) => list.iter_mut().for_each(|element| self.keys(element)),
            Value::Compound(compound) => {
                let mut entries: Vec<_> = std::mem::take(compound).into_iter().collect();
                self.shuffle(&mut entries);
                entries.iter_mut().for_each(|(_, value)| self.keys(value));
                *compound = Compound::from_entries(entries);
            }
            _ => {}
        }
    }

    /// Reorders a palette, after adding `unused` copies of its first entry.
    fn palette(&mut self, holder: &mut Compound, [palette_key, data_key]: [&str; 2], format: Format, unused: usize) {
        let Some(mut palette) = holder.list(palette_key).map(<[_]>::to_vec) else { return };
        let words = if let Some(Value::LongArray(words)) = holder.get(data_key) { &words[..] } else { &[] };
        let Ok(cells) = format.unpack(palette.len(), words) else { return };
        palette.extend(vec![palette[0].clone(); unused]);
        let mut new_index: Vec<u16> = (0..palette.len() as u16).collect();
        self.shuffle(&mut new_index);
        let mut entries: Vec<_> = new_index.iter().zip(palette).collect();
        entries.sort_by_key(|(index, _)| **index);
        let words = format
            .pack(entries.len(), &cells.iter().map(|&cell| new_index[usize::from(cell)]).collect::<Vec<_>>())
            .unwrap();
        holder.insert(palette_key, Value::list(entries.into_iter().map(|(_, entry)| entry)));
        if !words.is_empty() {
            holder.insert(data_key, words);
        }
    }

    pub fn chunk(&mut self, mut root: Compound, unused: usize) -> Compound {
        let format = Format::of_blocks(DataVersion(root.int("DataVersion").unwrap_or(0)));
        let level = if root.contains("Level") && !root.contains("sections") {
            root.compound_mut("Level").unwrap()
        } else {
            &mut root
        };
        for key in ["sections", "Sections", "block_entities", "TileEntities", "entities", "Entities"] {
            let Some(list) = level.list_mut(key) else { continue };
            self.shuffle(list);
            for section in list.iter_mut().filter_map(Value::as_compound_mut).filter(|_| key.ends_with("ections")) {
                self.palette(section, ["Palette", "BlockStates"], format, unused);
                for (key, format) in [("block_states", format), ("biomes", Format::Biomes)] {
                    section
                        .compound_mut(key)
                        .into_iter()
                        .for_each(|holder| self.palette(holder, ["palette", "data"], format, unused));
                }
            }
        }
        let mut root = root.into();
        self.keys(&mut root);
        root.as_compound().unwrap().clone()
    }

    /// Copies a folder, with every region and NBT file disguised and in another codec.
    pub fn world(&mut self, from: &Path, to: &Path) {
        for file in support::files(from) {
            let name = file.strip_prefix(from).unwrap();
            let stored = std::fs::read(&file).unwrap();
            let file_name = name.file_name().unwrap().to_str().unwrap();
            if region::parse_file_name(file_name).is_some() {
                let region = Region::open(&file, &Limits::DEFAULT).unwrap();
                let disguised = region.chunks().map(|pos| {
                    let payload = region.read(pos).unwrap().unwrap();
                    let root =
                        Compound::from_bytes(&payload.inflate(&Limits::DEFAULT).unwrap(), &Limits::DEFAULT).unwrap();
                    let nbt = self.chunk(root, [0, 0, 1, 17][pos.slot() % 4]).to_bytes().unwrap();
                    (pos, Payload::encode(&nbt, [Codec::Lz4, Codec::None][pos.slot() % 2], 1))
                });
                write_payloads(to.join(name).parent().unwrap(), disguised.collect());
            } else if file_name.ends_with(".dat") {
                let nbt = Codec::detect(&stored).decompress(&stored, &Limits::DEFAULT).unwrap();
                let mut root = Compound::from_bytes(&nbt, &Limits::DEFAULT).unwrap().into();
                self.keys(&mut root);
                write_file(
                    to,
                    name.to_str().unwrap(),
                    &Codec::Zlib.compress(&root.as_compound().unwrap().to_bytes().unwrap()),
                );
            } else if file_name.ends_with(".json") {
                let json: serde_json::Value = serde_json::from_slice(&stored).unwrap();
                write_file(to, name.to_str().unwrap(), format!("\u{feff}{json:#}").replace('\n', "\r\n").as_bytes());
            } else if !file_name.ends_with(".mcc") {
                write_file(to, name.to_str().unwrap(), &stored);
            }
        }
    }
}
