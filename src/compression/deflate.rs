//! gzip and zlib.
//!
//! This calls sirocco, flate2's fastest back end, directly. flate2 would use any other back end that
//! some crate in the user's build switches on, at less than half the speed.

use std::cell::RefCell;

use sirocco::Format;
use sirocco::deflate::{Encoder, Flush, Level, compress_bound};
use sirocco::inflate::{self, Decoder};

use super::Inflated;
use crate::error::{Error, Result};
use crate::limits::Limits;

/// On real chunks its output is 1% to 4% larger than that of zlib's level 6. The next level halves that, in a fifth more time.
const LEVEL: Level = Level::new(5);

thread_local! {
    /// Their tables are costly to set up, so each thread keeps those of the last format that it used.
    static DECODER: RefCell<Option<Box<Decoder>>> = const { RefCell::new(None) };
    static ENCODER: RefCell<Option<Box<Encoder>>> = const { RefCell::new(None) };
}

/// Like Java's readers, this joins gzip members, and ignores anything else that follows a stream.
pub(super) fn read(format: Format, input: &[u8], limits: &Limits) -> Result<Inflated<'static>> {
    let mut output = Inflated::empty();
    DECODER.with_borrow_mut(|kept| {
        kept.take_if(|decoder| decoder.format() != format);
        let decoder = kept.get_or_insert_with(|| Box::new(Decoder::new(format)));
        let mut rest = input;
        loop {
            rest = &rest[read_stream(decoder, rest, &mut output, limits)?..];
            if format != Format::Gzip || rest.len() < 10 || !rest.starts_with(&[0x1f, 0x8b, 8]) {
                return Ok(output);
            }
        }
    })
}

/// Returns the length of the stream that starts `input`.
fn read_stream(decoder: &mut Decoder, input: &[u8], output: &mut Inflated<'_>, limits: &Limits) -> Result<usize> {
    decoder.reset();
    let (most, mut read, mut wanted) = (limits.max_bytes() + 1, 0, 1);
    loop {
        // The decoder looks back at what it wrote, so each call gets the stream's whole room again.
        let room = output.room(wanted, most);
        wanted = room.len() + 1;
        let done = match decoder.decompress(&input[read..], room, true) {
            Ok(progress) => {
                read += progress.consumed;
                progress.done
            }
            Err(inflate::Error::BufferFull) => false,
            Err(error) => return Err(Error::malformed(error.to_string())),
        };
        if done && output.len() + (decoder.total_out() as usize) < most {
            output.advance(decoder.total_out() as usize);
            return Ok(read);
        } else if output.len() + wanted > most {
            return Err(limits.too_large());
        }
    }
}

pub(super) fn write(format: Format, input: &[u8]) -> Vec<u8> {
    ENCODER.with_borrow_mut(|kept| {
        kept.take_if(|encoder| encoder.format() != format);
        let encoder = kept.get_or_insert_with(|| Box::new(Encoder::new(format, LEVEL)));
        let mut output = Inflated::empty();
        loop {
            let progress =
                encoder.compress(input, output.room(compress_bound(format, input.len()), usize::MAX), Flush::Finish);
            let (written, done) = (progress.output.len(), progress.done);
            output.advance(written);
            if done {
                return output.into_vec();
            }
        }
    })
}
