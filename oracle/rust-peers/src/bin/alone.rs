//! `alone LIBRARY JOB INPUT OUTPUT [ARGUMENT]…` calls one library on plain files, with no code of the adapters.
//! `docs/scoreboard.md` lists the jobs.

use std::collections::HashMap;
use std::error::Error;
use std::fs::{self, File};
use std::io::{Cursor, Seek};

use fastanvil::CompressionScheme;
use fastnbt::{DeOpts, SerOpts, Value};
use na_nbt::{BE, Writable};
use quartz_nbt::io::{Flavor, read_nbt, write_nbt};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [library, job, input, output, rest @ ..] = &arguments[..] else { panic!("too few arguments") };
    match job.as_str() {
        "read" => read(library, input, output),
        "write" => write(library, input, output, rest),
        _ => Ok(fs::write(output, convert(library, job, &fs::read(input)?, rest)?)?),
    }
}

fn convert(library: &str, job: &str, mut input: &[u8], rest: &[String]) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    match (library, job) {
        ("fastnbt", "named") => out = fastnbt::to_bytes(&fastnbt::from_bytes::<Value>(input)?)?,
        ("fastnbt", "nameless") => {
            let value: Value = fastnbt::from_bytes_with_opts(input, DeOpts::network_nbt())?;
            out = fastnbt::to_bytes_with_opts(&value, SerOpts::network_nbt())?;
        }
        ("fastsnbt", "parse") => {
            out = fastnbt::to_bytes(&HashMap::from([("v", fastsnbt::from_str::<Value>(str::from_utf8(input)?)?)]))?;
        }
        ("fastsnbt", "print") => out = fastsnbt::to_vec(&fastnbt::from_bytes::<HashMap<String, Value>>(input)?["v"])?,
        ("na_nbt", "named") => na_nbt::read_owned::<BE, BE>(input)?.write_to_writer::<BE>(&mut out)?,
        ("simdnbt::borrow", "named") => simdnbt::borrow::read(&mut Cursor::new(input))?.write(&mut out),
        ("simdnbt::owned", "named") => simdnbt::owned::read(&mut Cursor::new(input))?.write(&mut out),
        ("simdnbt::owned", "nameless") => {
            simdnbt::owned::read_tag(&mut Cursor::new(input)).map_err(simdnbt::Error::from)?.write(&mut out);
        }
        ("quartz_nbt", "named") => {
            write_nbt(&mut out, None, &read_nbt(&mut input, Flavor::Uncompressed)?.0, Flavor::Uncompressed)?;
        }
        ("quartz_nbt", "parse") => {
            let mut root = quartz_nbt::NbtCompound::new();
            root.insert("v", quartz_nbt::snbt::parse(str::from_utf8(input)?)?);
            write_nbt(&mut out, None, &root, Flavor::Uncompressed)?;
        }
        ("quartz_nbt", "print") => out = read_nbt(&mut input, Flavor::Uncompressed)?.0["v"].to_snbt().into(),
        ("valence_nbt", "named") => {
            valence_nbt::to_binary(&valence_nbt::from_binary::<String>(&mut input)?.0, &mut out, "")?;
        }
        ("valence_nbt", "parse") => {
            let value = valence_nbt::snbt::from_snbt_str(str::from_utf8(input)?)?;
            valence_nbt::to_binary(&valence_nbt::Compound::from_iter([("v".to_owned(), value)]), &mut out, "")?;
        }
        ("valence_nbt", "print") => {
            out = valence_nbt::snbt::to_snbt_string(&valence_nbt::from_binary::<String>(&mut input)?.0["v"]).into();
        }
        ("fastanvil", "unpack") => {
            let words: Vec<i64> = input.chunks(8).map(|word| i64::from_be_bytes(word.try_into().unwrap())).collect();
            let cells = fastanvil::expand_blockstates(&words, rest[0].parse()?);
            out = cells.iter().take(4096).flat_map(|cell| cell.to_be_bytes()).collect();
        }
        ("fastanvil", "load") => drop(fastanvil::JavaChunk::from_bytes(input)?),
        _ => panic!("{library} has no job {job}"),
    }
    Ok(out)
}

fn read(library: &str, input: &str, folder: &str) -> Result {
    let data = fs::read(input)?;
    let slots = (0..32u8).flat_map(|z| (0..32u8).map(move |x| (x, z)));
    let save = |x: u8, z: u8, chunk: Result<Option<Vec<u8>>>| match chunk {
        Ok(Some(chunk)) => fs::write(format!("{folder}/{x}.{z}.nbt"), chunk),
        Ok(None) => Ok(()),
        Err(error) => fs::write(format!("{folder}/{x}.{z}.error"), error.to_string()),
    };
    if library == "mca" {
        let mut region = mca::RegionReader::new(&data)?;
        for (x, z) in slots {
            save(x, z, region.chunk(x, z).map(|chunk| chunk.map(Vec::from)).map_err(Into::into))?;
        }
    } else {
        let mut region = fastanvil::Region::from_stream(File::open(input)?)?;
        for (x, z) in slots {
            save(x, z, region.read_chunk(x.into(), z.into()).map_err(Into::into))?;
        }
    }
    Ok(())
}

fn write(library: &str, input: &str, output: &str, steps: &[String]) -> Result {
    let before = fs::read(input).ok();
    let steps = steps.iter().map(|step| step.split(',').collect::<Vec<_>>());
    let mut file = File::options().read(true).write(true).create_new(true).open(output)?;
    if library == "mca" {
        let reader = before.as_deref().map(mca::RegionReader::new).transpose()?;
        let mut region = reader.as_ref().map_or(Ok(mca::RegionWriter::new()), |reader| reader.into_writer(()))?;
        for step in steps {
            let (x, z) = (step[0].parse()?, step[1].parse()?);
            match step[2..] {
                [codec, _, path] => {
                    region.set_chunk(x, z, fs::read(path)?, mca::Compression::from_u8(codec.parse()?))?
                }
                _ => region.clear_chunk(x, z)?,
            }
        }
        region.write(&mut file)?;
    } else {
        let mut region = match before {
            Some(before) => fs::write(output, before).map(|()| fastanvil::Region::from_stream(file))??,
            None => fastanvil::Region::create(file)?,
        };
        for step in steps {
            let (x, z) = (step[0].parse()?, step[1].parse()?);
            match step[2..] {
                ["3", _, path] => {
                    region.write_compressed_chunk(x, z, CompressionScheme::Uncompressed, &fs::read(path)?)?
                }
                ["1", _, path] => {
                    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
                    std::io::copy(&mut File::open(path)?, &mut gzip)?;
                    region.write_compressed_chunk(x, z, CompressionScheme::Gzip, &gzip.finish()?)?;
                }
                [_, _, path] => region.write_chunk(x, z, &fs::read(path)?)?,
                _ => region.remove_chunk(x, z)?,
            }
        }
        let mut file = region.into_inner()?;
        let length = file.stream_position()?;
        file.set_len(length)?;
    }
    Ok(())
}
