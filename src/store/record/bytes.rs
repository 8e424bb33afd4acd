//! A record as the database holds it. `docs/store.md` has the layout.

use super::Record;
use super::cells::{Cells, Saved, format};
use super::lower::write_count;
use super::terrain::{Content, MAX_SECTIONS, Section, Terrain};
use crate::compression::Codec;
use crate::error::{Context, Error, Result};
use crate::limits::Limits;
use crate::palette::Format;
use crate::region::Payload;
use crate::store::{Block, Overflow};
use crate::version::DataVersion;

// The kinds of record.
const WHOLE: u8 = 0;
const TERRAIN: u8 = 1;
// The kinds of section.
const NOTHING: u8 = 0;
const BLOCKS: u8 = 1;
const BLOCKS_WITH_ADD: u8 = 2;
const CARRIED: u8 = 3;

impl Record {
    /// The bytes to save. Overflow entries that no block names are left out.
    pub fn encode(&self, limits: &Limits) -> Result<Vec<u8>> {
        let join = |kind, codec: Codec, timestamp: i32, data: &[u8]| {
            [&[kind, codec.id()][..], &timestamp.to_be_bytes(), data].concat()
        };
        Ok(match self {
            Self::Whole(Payload { codec: Codec::None, timestamp, data }) => {
                join(WHOLE, Codec::Zlib, *timestamp, &Codec::Zlib.compress(data))
            }
            Self::Whole(payload) => join(WHOLE, payload.codec, payload.timestamp, &payload.data),
            Self::Terrain(terrain) => {
                join(TERRAIN, terrain.codec, terrain.timestamp, &Codec::Zlib.compress(&write_body(terrain, limits)?))
            }
        })
    }

    /// Reads saved bytes, which need not be trusted. Blocks and indexes are checked here; NBT is
    /// checked by whoever reads it, as in a region file.
    pub fn decode(bytes: &[u8], limits: &Limits) -> Result<Self> {
        let mut reader = Reader(bytes);
        let ([kind, codec], timestamp) = (reader.fixed()?, i32::from_be_bytes(reader.fixed()?));
        let codec = Codec::from_id(codec).ok_or_else(|| Error::malformed(format!("unknown codec {codec}")))?;
        match kind {
            WHOLE => Ok(Self::Whole(Payload { codec, timestamp, data: reader.0.to_vec() })),
            TERRAIN => {
                read_body(Reader(&Codec::Zlib.decompress(reader.0, limits)?), codec, timestamp).map(Self::Terrain)
            }
            _ => Err(Error::malformed(format!("unknown kind of record {kind}"))),
        }
    }
}

fn write_body(terrain: &Terrain, limits: &Limits) -> Result<Vec<u8>> {
    let (mut out, mut overflow) = (Vec::with_capacity(terrain.shell.len() + (64 << 10)), Overflow::default());
    let sized = |out: &mut Vec<u8>, bytes: &[u8]| {
        write_count(out, bytes.len());
        out.extend_from_slice(bytes);
    };
    out.extend_from_slice(&terrain.version.0.to_be_bytes());
    write_count(&mut out, terrain.list_at);
    sized(&mut out, &terrain.shell);
    write_count(&mut out, terrain.sections.len());
    for section in &terrain.sections {
        let kind = match section.content {
            Content::Nothing => NOTHING,
            Content::Blocks { add: false, .. } => BLOCKS,
            Content::Blocks { add: true, .. } => BLOCKS_WITH_ADD,
            Content::Carried => CARRIED,
        };
        out.extend_from_slice(&[section.y as u8, kind]);
        sized(&mut out, &section.fields);
        if let Some(cells) = section.cells() {
            let saved = cells.saved(terrain.format())?;
            write_count(&mut out, saved.palette.len());
            for block in &saved.palette {
                out.extend_from_slice(&block.moved(&terrain.overflow, &mut overflow)?.to_bytes());
            }
            out.extend_from_slice(&saved.words);
        }
    }
    write_count(&mut out, overflow.len());
    overflow.entries().iter().for_each(|entry| sized(&mut out, entry));
    if out.len() > limits.max_bytes() { Err(limits.too_large()) } else { Ok(out) }
}

fn read_body(mut reader: Reader<'_>, codec: Codec, timestamp: i32) -> Result<Terrain> {
    let version = DataVersion(i32::from_be_bytes(reader.fixed()?));
    let (list_at, shell) = (reader.count(usize::MAX, "")?, reader.sized()?.to_vec());
    if !matches!(shell.get(list_at..), Some([_, 0, 0, 0, 0, ..])) {
        return Err(Error::malformed(format!("no empty list is at byte {list_at} of its NBT")));
    }
    let (count, mut counts) = (reader.count(MAX_SECTIONS, "sections")?, Vec::new());
    let section = |index| read_section(&mut reader, format(version), &mut counts).at(format_args!("sections[{index}]"));
    let sections = (0..count).map(section).collect::<Result<Vec<_>>>()?;

    let palettes = sections.iter().filter_map(Section::cells).map(|cells| match cells {
        Cells::Saved(saved) => &saved.palette[..],
        Cells::Resident(_) => &[],
    });
    let mut overflow = Overflow::default();
    for _ in 0..reader.count(palettes.clone().map(<[_]>::len).sum(), "overflow entries")? {
        overflow.push_saved(reader.sized()?)?;
    }
    palettes.flatten().try_for_each(|block| block.check(&overflow))?;
    if !reader.0.is_empty() {
        return Err(Error::malformed(format!("{} bytes follow the record's end", reader.0.len())));
    }
    Ok(Terrain { timestamp, codec, version, shell, list_at, sections, overflow })
}

fn read_section(reader: &mut Reader<'_>, format: Format, counts: &mut Vec<u16>) -> Result<Section> {
    let ([y, kind], fields) = (reader.fixed()?, reader.sized()?.to_vec());
    let mut blocks = |add| {
        let len = reader.count(Format::MAX_PALETTE, "palette entries")?;
        let palette = reader.take(len * Block::BYTES)?.as_chunks().0.iter().copied().map(Block::from_bytes).collect();
        let saved = Saved { palette, words: reader.take(format.words(len) * 8)?.to_vec() };
        saved.packed(format)?.count(counts).map(|()| Content::Blocks { cells: Cells::Saved(saved), add })
    };
    let content = match kind {
        NOTHING => Content::Nothing,
        BLOCKS => blocks(false)?,
        BLOCKS_WITH_ADD => blocks(true)?,
        CARRIED => Content::Carried,
        _ => return Err(Error::malformed(format!("unknown kind of section {kind}"))),
    };
    Ok(Section { y: y as i8, content, fields })
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, size: usize) -> Result<&'a [u8]> {
        self.0.split_off(..size).ok_or_else(|| Error::malformed("the record is cut short"))
    }

    fn fixed<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into().expect("N bytes were taken"))
    }

    fn count(&mut self, most: usize, what: &str) -> Result<usize> {
        let count = u32::from_be_bytes(self.fixed()?) as usize;
        if count <= most { Ok(count) } else { Err(Error::malformed(format!("{count} {what}, of at most {most}"))) }
    }

    fn sized(&mut self) -> Result<&'a [u8]> {
        self.count(usize::MAX, "").and_then(|size| self.take(size))
    }
}
