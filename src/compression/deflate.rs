//! gzip and zlib, through flate2.

use std::cell::RefCell;
use std::io::{Read, Write};

use flate2::{
    Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status, bufread::GzDecoder, write::GzEncoder,
};

use super::Inflated;
use crate::error::{Error, Result};
use crate::limits::Limits;

/// The fastest level whose output stays within 2% of zlib's level 6 on real chunks.
const LEVEL: Compression = Compression::new(5);

thread_local! {
    static DECODER: RefCell<Decompress> = RefCell::new(Decompress::new(true));
    static ENCODER: RefCell<Compress> = RefCell::new(Compress::new(LEVEL, true));
}

pub(super) fn read_zlib(input: &[u8], limits: &Limits) -> Result<Inflated<'static>> {
    let limit = limits.max_bytes();
    let mut output = Inflated::empty();
    DECODER.with_borrow_mut(|decoder| {
        decoder.reset(true);
        let mut wanted = input.len().saturating_mul(8).max(1);
        let mut flush = FlushDecompress::Finish;
        loop {
            let (read, written) = (decoder.total_in() as usize, output.len());
            let status = decoder
                .decompress(&input[read..], output.room(wanted, limit + 1), flush)
                .map_err(|error| Error::malformed(error.message().unwrap_or("invalid compressed data")))?;
            output.advance(decoder.total_out() as usize - written);
            if output.len() > limit {
                return Err(limits.too_large());
            } else if status == Status::StreamEnd {
                return Ok(output);
            } else if (read, written) == (decoder.total_in() as usize, output.len()) {
                return Err(Error::malformed(format!("cut short after {} bytes", input.len())));
            }
            (wanted, flush) = (1, FlushDecompress::None);
        }
    })
}

/// Like Java's reader, this joins members and ignores anything else that follows one.
pub(super) fn read_gzip(mut input: &[u8], limits: &Limits) -> Result<Inflated<'static>> {
    let (limit, size) = (limits.max_bytes(), input.len());
    let mut output = Inflated::empty();
    loop {
        let mut member = GzDecoder::new(input);
        loop {
            let written = member.read(output.room(1, limit + 1)).map_err(|error| match error.kind() {
                std::io::ErrorKind::UnexpectedEof => Error::malformed(format!("cut short after {size} bytes")),
                _ => Error::malformed(error.to_string()),
            })?;
            output.advance(written);
            if output.len() > limit {
                return Err(limits.too_large());
            } else if written == 0 {
                break;
            }
        }
        input = member.into_inner();
        if input.len() < 10 || !input.starts_with(&[0x1f, 0x8b, 8]) {
            return Ok(output);
        }
    }
}

pub(super) fn write_zlib(input: &[u8]) -> Vec<u8> {
    ENCODER.with_borrow_mut(|encoder| {
        encoder.reset();
        let mut output = Inflated::empty();
        loop {
            let (rest, written) = (&input[encoder.total_in() as usize..], output.len());
            let room = output.room(rest.len() + rest.len() / 64 + 1024, usize::MAX);
            let status = encoder.compress(rest, room, FlushCompress::Finish).expect("deflate accepts any input");
            output.advance(encoder.total_out() as usize - written);
            if status == Status::StreamEnd {
                return output.into_vec();
            }
        }
    })
}

pub(super) fn write_gzip(input: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), LEVEL);
    encoder.write_all(input).and_then(|()| encoder.finish()).expect("a vector accepts any output")
}
