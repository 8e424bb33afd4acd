//! Binary NBT and SNBT, through each library's own tree.

use std::io::Cursor;

use fastnbt::{DeOpts, SerOpts};
use na_nbt::{BE, Writable};
use quartz_nbt::io::Flavor;
use serde_json::{Value, json};

use crate::wire::{Answer, Refusal, base64, bytes, supported, text};

const COMPOUND: u8 = 10;

fn written(bytes: &[u8]) -> Answer {
    Ok(json!({"bytes": base64(bytes)}))
}

fn named_input(request: &Value) -> Result<Vec<u8>, Refusal> {
    supported(request["root"] == "named", "no nameless root")?;
    Ok(bytes(&request["bytes"]))
}

pub fn fastnbt(request: &Value) -> Answer {
    let input = bytes(&request["bytes"]);
    let named = request["root"] == "named";
    supported(named || input.first() == Some(&COMPOUND), "a nameless root must be a compound")?;
    let value: fastnbt::Value = fastnbt::from_bytes_with_opts(&input, DeOpts::new().expect_coumpound_names(named))?;
    written(&fastnbt::to_bytes_with_opts(&value, SerOpts::new().serialize_root_compound_name(named))?)
}

pub fn na_nbt(request: &Value) -> Answer {
    written(&na_nbt::read_owned::<BE, BE>(&named_input(request)?)?.write_to_vec::<BE>())
}

/// The borrowed form reads a nameless root but cannot write one.
pub fn simdnbt_borrow(request: &Value) -> Answer {
    let mut output = Vec::new();
    simdnbt::borrow::read(&mut Cursor::new(&named_input(request)?[..]))?.write(&mut output);
    written(&output)
}

pub fn simdnbt_owned(request: &Value) -> Answer {
    let input = bytes(&request["bytes"]);
    let (mut input, mut output) = (Cursor::new(&input[..]), Vec::new());
    if request["root"] == "named" {
        simdnbt::owned::read(&mut input)?.write(&mut output);
    } else {
        match simdnbt::owned::read_optional_tag(&mut input).map_err(simdnbt::Error::from)? {
            Some(tag) => tag.write(&mut output),
            None => simdnbt::owned::Nbt::None.write_unnamed(&mut output),
        }
    }
    written(&output)
}

pub fn quartz(request: &Value) -> Answer {
    let (root, name) = quartz_nbt::io::read_nbt(&mut &named_input(request)?[..], Flavor::Uncompressed)?;
    let mut output = Vec::new();
    quartz_nbt::io::write_nbt(&mut output, Some(&name), &root, Flavor::Uncompressed)?;
    written(&output)
}

pub fn valence(request: &Value) -> Answer {
    let (root, name) = valence_nbt::from_binary::<String>(&mut &named_input(request)?[..])?;
    let mut output = Vec::new();
    valence_nbt::to_binary(&root, &mut output, &name)?;
    written(&output)
}

// The SNBT operations carry a nameless value of any type, and these libraries read and write only files.
// So the value travels as the one entry of a file's root, with both names empty.

fn in_file(request: &Value) -> Result<Vec<u8>, Refusal> {
    match &bytes(&request["bytes"])[..] {
        [kind @ 1..=u8::MAX, payload @ ..] => Ok([&[COMPOUND, 0, 0, *kind, 0, 0], payload, &[0]].concat()),
        _ => Err(Refusal::Unsupported("no value to print")),
    }
}

fn out_of_file(file: &[u8]) -> Answer {
    written(&[&file[3..4], &file[6..file.len() - 1]].concat())
}

pub fn fastsnbt_parse(request: &Value) -> Answer {
    let value: fastnbt::Value = fastsnbt::from_str(text(&request["text"])?)?;
    out_of_file(&fastnbt::to_bytes(&fastnbt::Value::Compound([(String::new(), value)].into()))?)
}

pub fn fastsnbt_print(request: &Value) -> Answer {
    let root: std::collections::HashMap<String, fastnbt::Value> = fastnbt::from_bytes(&in_file(request)?)?;
    Ok(json!({"text": fastsnbt::to_string(&root[""])?}))
}

pub fn quartz_parse(request: &Value) -> Answer {
    let text = text(&request["text"])?;
    supported(text.trim_start().starts_with('{'), "the root must be a compound")?;
    let mut root = quartz_nbt::NbtCompound::new();
    root.insert("", quartz_nbt::snbt::parse(text)?);
    let mut file = Vec::new();
    quartz_nbt::io::write_nbt(&mut file, None, &root, Flavor::Uncompressed)?;
    out_of_file(&file)
}

pub fn quartz_print(request: &Value) -> Answer {
    let (root, _) = quartz_nbt::io::read_nbt(&mut &in_file(request)?[..], Flavor::Uncompressed)?;
    Ok(json!({"text": root.inner()[""].to_snbt()}))
}

pub fn valence_parse(request: &Value) -> Answer {
    let mut root = valence_nbt::Compound::<String>::new();
    root.insert("", valence_nbt::snbt::from_snbt_str(text(&request["text"])?)?);
    let mut file = Vec::new();
    valence_nbt::to_binary(&root, &mut file, "")?;
    out_of_file(&file)
}

pub fn valence_print(request: &Value) -> Answer {
    let (root, _) = valence_nbt::from_binary::<String>(&mut &in_file(request)?[..])?;
    Ok(json!({"text": valence_nbt::snbt::to_snbt_string(&root[""])}))
}
