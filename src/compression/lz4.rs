//! The block stream of lz4-java: independent LZ4 blocks, each behind a 21-byte header.

use super::Inflated;
use crate::error::{Context, Error, Result};
use crate::limits::Limits;

pub(super) const MAGIC: &[u8; 8] = b"LZ4Block";
const HEADER: usize = 21;
const RAW: u8 = 0x10;
const COMPRESSED: u8 = 0x20;
/// A block holds at most 2^(10 + level) bytes. The game writes 64 KiB blocks.
const LEVEL: u8 = 6;

/// lz4-java passes its hash through an interface that keeps only 28 bits.
fn checksum(bytes: &[u8]) -> u32 {
    xxhash_rust::xxh32::xxh32(bytes, 0x9747_b28c) & 0x0fff_ffff
}

pub(super) fn read(input: &[u8], limits: &Limits) -> Result<Inflated<'static>> {
    let mut output = Inflated::empty();
    let mut at = 0;
    // Some servers leave out the end mark. The game never notices: it stops reading once the NBT is whole.
    while at == 0 || at < input.len() {
        match read_block(&input[at..], &mut output, limits).with_place(|| format!("block at byte {at}"))? {
            0 => break,
            stored => at += HEADER + stored,
        }
    }
    Ok(output)
}

/// Returns the block's stored length, which is 0 only for the end mark.
fn read_block(input: &[u8], output: &mut Inflated<'_>, limits: &Limits) -> Result<usize> {
    let (header, rest) = input.split_first_chunk::<HEADER>().ok_or_else(|| Error::malformed("header cut short"))?;
    let field = |at: usize| u32::from_le_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]]);
    let (method, level) = (header[8] & 0xf0, header[8] & 0x0f);
    let (stored, original, expected) = (field(9) as usize, field(13) as usize, field(17));
    if !header.starts_with(MAGIC) {
        return Err(Error::malformed("does not start with `LZ4Block`"));
    } else if method != RAW && method != COMPRESSED {
        return Err(Error::malformed(format!("unknown method {method:#04x}")));
    } else if original > 1 << (10 + level) || (stored == 0) != (original == 0) || (method == RAW && stored != original)
    {
        return Err(Error::malformed(format!("impossible lengths: {stored} bytes stored, {original} original")));
    } else if stored == 0 {
        return if expected == 0 { Ok(0) } else { Err(Error::malformed("the end mark has a checksum")) };
    } else if output.len() + original > limits.max_bytes() {
        return Err(limits.too_large());
    }
    let data =
        rest.get(..stored).ok_or_else(|| Error::malformed(format!("cut short: {} of {stored} bytes", rest.len())))?;
    let block = &mut output.room(original, limits.max_bytes())[..original];
    if method == RAW {
        block.copy_from_slice(data);
    } else {
        let written =
            lz4_flex::block::decompress_into(data, block).map_err(|error| Error::malformed(error.to_string()))?;
        if written != original {
            return Err(Error::malformed(format!("holds {written} bytes, expected {original}")));
        }
    }
    let found = checksum(block);
    if found != expected {
        return Err(Error::malformed(format!("checksum {found:08x}, expected {expected:08x}")));
    }
    output.advance(original);
    Ok(stored)
}

pub(super) fn write(input: &[u8]) -> Vec<u8> {
    let mut output = Vec::with_capacity(input.len() / 2 + 2 * HEADER);
    let mut scratch = Inflated::empty();
    for block in input.chunks(1 << (10 + LEVEL)) {
        let room = scratch.room(lz4_flex::block::get_maximum_output_size(block.len()), usize::MAX);
        match lz4_flex::block::compress_into(block, room) {
            Ok(size) if size < block.len() => {
                write_block(&mut output, COMPRESSED, &room[..size], block.len(), checksum(block))
            }
            _ => write_block(&mut output, RAW, block, block.len(), checksum(block)),
        }
    }
    write_block(&mut output, RAW, &[], 0, 0);
    output
}

fn write_block(output: &mut Vec<u8>, method: u8, data: &[u8], original: usize, checksum: u32) {
    output.extend_from_slice(MAGIC);
    output.push(method | LEVEL);
    for field in [data.len() as u32, original as u32, checksum] {
        output.extend_from_slice(&field.to_le_bytes());
    }
    output.extend_from_slice(data);
}
