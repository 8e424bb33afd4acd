//! Region files, in memory. Neither library has external chunks.

use std::io::{Cursor, Read, Seek};

use fastanvil::{CompressionScheme, Region};
use mca::write::{PendingData, WritableChunk};
use mca::{Compression, RegionReader, RegionWriter};
use serde_json::{Value, json};

use crate::wire::{Answer, Refusal, base64, bytes, int, supported};

const NO_EXTERNAL: &str = "no external chunks";

fn file_name(request: &Value) -> String {
    format!("r.{}.{}.mca", request["x"], request["z"])
}

fn file(request: &Value) -> Option<Vec<u8>> {
    request["files"].get(file_name(request)).map(bytes)
}

fn has_external_file(request: &Value) -> bool {
    request["files"].as_object().is_some_and(|files| files.keys().any(|name| name.ends_with(".mcc")))
}

/// Lists what `read` makes of each slot. It gives a chunk's fields, or an error for a damaged one.
fn list<E: ToString>(request: &Value, mut read: impl FnMut(u8, u8) -> Result<Option<Value>, E>) -> Answer {
    let mut chunks = Vec::new();
    for (x, z) in (0..32).flat_map(|z| (0..32).map(move |x| (x, z))) {
        let (chunk_x, chunk_z) = (int(&request["x"]) * 32 + i64::from(x), int(&request["z"]) * 32 + i64::from(z));
        let mut chunk = match read(x, z) {
            Ok(None) => continue,
            Ok(Some(chunk)) => chunk,
            Err(error) => {
                supported(request["files"].get(format!("c.{chunk_x}.{chunk_z}.mcc")).is_none(), NO_EXTERNAL)?;
                json!({"damaged": error.to_string()})
            }
        };
        (chunk["x"], chunk["z"]) = (chunk_x.into(), chunk_z.into());
        chunks.push(chunk);
    }
    Ok(json!({"chunks": chunks}))
}

/// The steps of a write, each with its slot.
fn steps(request: &Value) -> Result<Vec<(u8, u8, &Value)>, Refusal> {
    supported(!has_external_file(request), NO_EXTERNAL)?;
    // The libraries take unsigned slots, and are left to refuse one past the region.
    let slot = |step: &Value, axis| u8::try_from(int(&step[axis]) - int(&request[axis]) * 32).unwrap_or(u8::MAX);
    Ok(request["steps"].as_array().unwrap().iter().map(|step| (slot(step, "x"), slot(step, "z"), step)).collect())
}

pub fn fastanvil_read(request: &Value) -> Answer {
    let Some(file) = file(request) else { return Ok(json!({"chunks": []})) };
    let mut region = Region::from_stream(Cursor::new(file))?;
    list(request, |x, z| region.read_chunk(x.into(), z.into()).map(|chunk| Some(json!({"bytes": base64(&chunk?)}))))
}

pub fn fastanvil_write(request: &Value) -> Answer {
    let mut region = match file(request) {
        Some(file) => Region::from_stream(Cursor::new(file))?,
        None => Region::create(Cursor::new(Vec::new()))?,
    };
    for (x, z, step) in steps(request)? {
        let (x, z) = (x.into(), z.into());
        let done = match step["codec"].as_str() {
            None => region.remove_chunk(x, z),
            Some("zlib") => region.write_chunk(x, z, &bytes(&step["bytes"])),
            Some("none") => {
                region.write_compressed_chunk(x, z, CompressionScheme::Uncompressed, &bytes(&step["bytes"]))
            }
            Some("gzip") => {
                let mut data = Vec::new();
                flate2::read::GzEncoder::new(&bytes(&step["bytes"])[..], Default::default()).read_to_end(&mut data)?;
                region.write_compressed_chunk(x, z, CompressionScheme::Gzip, &data)
            }
            Some(_) => return Err(Refusal::Unsupported("no LZ4 encoder")),
        };
        supported(!matches!(done, Err(fastanvil::Error::ChunkTooLarge)), NO_EXTERNAL)?;
        done?;
    }
    // The documentation of `into_inner` has the caller set the file's length.
    let mut file = region.into_inner()?;
    let length = file.stream_position()? as usize;
    file.get_mut().resize(length, 0);
    Ok(json!({"files": {file_name(request): base64(file.get_ref())}}))
}

pub fn mca_read(request: &Value) -> Answer {
    let Some(file) = file(request) else { return Ok(json!({"chunks": []})) };
    let mut region = RegionReader::new(&file)?;
    list(request, |x, z| {
        let timestamp = region.timestamp(x, z)? as i32;
        region.chunk(x, z).map(|chunk| Some(json!({"timestamp": timestamp, "bytes": base64(chunk?)})))
    })
}

/// `set_chunk` and `into_writer` stamp chunks with the clock, so this sets the public `timestamp` field instead.
pub fn mca_write(request: &Value) -> Answer {
    let file = file(request);
    let reader = file.as_deref().map(RegionReader::new).transpose()?;
    let mut region = RegionWriter::new();
    if let Some(reader) = &reader {
        region = reader.into_writer(())?;
        for (x, z) in mca::ChunkIter::new() {
            if let Some(chunk) = region.chunk_mut(x, z)? {
                chunk.timestamp = Some(reader.timestamp(x, z)?);
            }
        }
    }
    for (x, z, step) in steps(request)? {
        let compression = match step["codec"].as_str() {
            None => {
                region.clear_chunk(x, z)?;
                continue;
            }
            Some("gzip") => Compression::Gzip,
            Some("zlib") => Compression::ZLib,
            Some("none") => Compression::None,
            Some(_) => Compression::Lz4,
        };
        let data = PendingData::compress(&bytes(&step["bytes"]), &compression, &())?;
        let data = PendingData::new_compressed(data, compression);
        let timestamp = Some(int(&step["timestamp"]) as u32);
        *region.chunk_mut(x, z)? = Some(WritableChunk { data, chunk: (x, z), timestamp });
    }
    let mut output = Vec::new();
    region.write(&mut output)?;
    Ok(json!({"files": {file_name(request): base64(&output)}}))
}
