//! LZ4 framing: a plain reader agrees on every stream, and every codec gives back what it was given.

use chunkproof::{Codec, ErrorKind};

use super::{LIMITS, Shape, Target, hash};

pub const TARGET: Target = Target { name: "lz4", check, seeds: |_| seeds(), shape: Shape::Bytes };

const HEADER: usize = 21;

fn seeds() -> Vec<Vec<u8>> {
    let texts = [&b""[..], b"deepslate", &b"stone dirt stone ".repeat(30), &[7; 70_000], &Vec::from_iter(0..=255)];
    let mut seeds: Vec<_> = texts.iter().flat_map(|text| Codec::ALL.map(|codec| codec.compress(text))).collect();
    seeds.retain(|seed| seed.len() < 2000);
    let unended = texts.map(|text| Codec::Lz4.compress(text)).map(|stream| stream[..stream.len() - HEADER].to_vec());
    seeds.push(unended.concat());
    seeds.extend(unended);
    seeds
}

fn check(input: &[u8]) -> bool {
    let codec = if hash(input).is_multiple_of(8) { Codec::ALL[hash(input) / 8 % 4] } else { Codec::Lz4 };
    assert_eq!(*codec.decompress(&codec.compress(input), LIMITS).unwrap(), *input);
    assert_eq!(plain(&mut Codec::Lz4.compress(input), false).as_deref(), Some(input));
    drop(Codec::detect(input).decompress(input, LIMITS));

    // No search finds a checksum, so the stream is also tried with its checksums put right.
    let mut stream = input.to_vec();
    [false, true].map(|mend| {
        let expected = plain(&mut stream, mend);
        match Codec::Lz4.decompress(&stream, LIMITS) {
            Err(error) if error.kind() == ErrorKind::Limit => {}
            found => assert_eq!(found.as_deref().ok(), expected.as_deref()),
        }
        expected.is_some()
    })[1]
}

fn plain(mut stream: &mut [u8], mend: bool) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    loop {
        let header = stream.split_off_mut(..HEADER).filter(|header| header.starts_with(b"LZ4Block"))?;
        let [stored, original] = [9, 13].map(|at| u32::from_le_bytes(*header[at..].first_chunk().unwrap()) as usize);
        let data = stream.split_off_mut(..stored)?;
        let block = match header[8] >> 4 {
            1 | 2 if stored == 0 && original == 0 => return (header[17..] == [0; 4]).then_some(output),
            1 => data.to_vec(),
            2 => plain_block(data)?,
            _ => return None,
        };
        let checksum = (xxhash_rust::xxh32::xxh32(&block, 0x9747_b28c) & 0x0fff_ffff).to_le_bytes();
        if mend {
            header[17..].copy_from_slice(&checksum);
        }
        if block.len() != original || !(1..=1024 << (header[8] & 15)).contains(&original) || header[17..] != checksum {
            return None;
        }
        output.extend(block);
        if stream.is_empty() {
            return Some(output);
        }
    }
}

/// The LZ4 block format: literals and a match, by turns, ending with literals.
fn plain_block(mut data: &[u8]) -> Option<Vec<u8>> {
    fn length(nibble: u8, data: &mut &[u8]) -> Option<usize> {
        let (mut length, mut more) = (usize::from(nibble), nibble == 15);
        while more {
            let byte = *data.split_off_first()?;
            (length, more) = (length + usize::from(byte), byte == 255);
        }
        Some(length)
    }
    let mut block = Vec::new();
    loop {
        let token = *data.split_off_first()?;
        let literals = length(token >> 4, &mut data)?;
        block.extend_from_slice(data.split_off(..literals)?);
        if data.is_empty() {
            return Some(block);
        }
        let offset = u16::from_le_bytes(*data.split_off(..2)?.first_chunk()?);
        let from = block.len().checked_sub(offset.into()).filter(|_| offset > 0)?;
        let end = block.len() + length(token & 15, &mut data)? + 4;
        while block.len() < end {
            block.extend_from_within(from..block.len().min(from + end - block.len()));
        }
    }
}
