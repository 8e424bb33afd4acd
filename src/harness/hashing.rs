//! Hashes of requests and answers that are the same on every machine.

use serde_json::Value;

use super::{Answer, Request, Suite};

/// A hash of an answer's canonical form. Wording, which can hold addresses and paths, is left out.
pub(super) fn digest(suite: &dyn Suite, request: &Request, answer: &Answer) -> blake3::Hash {
    let mut bytes = Vec::new();
    match answer {
        Answer::Ok(result) => spell(suite.canonical(request, result).as_ref().unwrap_or(result), &mut bytes),
        Answer::Rejected(_) => bytes.extend(b"rejected"),
        Answer::Unsupported(_) => bytes.extend(b"unsupported"),
        Answer::Crashed(_) => bytes.extend(b"crashed"),
        Answer::TimedOut(_) => bytes.extend(b"timed out"),
    }
    blake3::hash(&bytes)
}

/// Bytes that stand for `request` alone, for hashing.
pub(super) fn spelling(request: &Request) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(request.size() + 128);
    spell_fields(request.fields(), &mut bytes);
    bytes
}

/// Unlike JSON text, this needs no escaping, and does not depend on whether serde_json was built to keep key order.
fn spell(value: &Value, bytes: &mut Vec<u8>) {
    match value {
        Value::String(text) => spell_text(text, bytes),
        Value::Array(items) => {
            bytes.push(b'[');
            items.iter().for_each(|item| spell(item, bytes));
            bytes.push(b']');
        }
        Value::Object(fields) => spell_fields(fields, bytes),
        _ => {
            serde_json::to_writer(&mut *bytes, value).expect("JSON can be written to memory");
            bytes.push(b',');
        }
    }
}

fn spell_text(text: &str, bytes: &mut Vec<u8>) {
    bytes.push(b'"');
    bytes.extend_from_slice(&(text.len() as u64).to_be_bytes());
    bytes.extend_from_slice(text.as_bytes());
}

fn spell_fields(fields: &serde_json::Map<String, Value>, bytes: &mut Vec<u8>) {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_unstable_by_key(|(name, _)| *name);
    bytes.push(b'{');
    for (name, value) in fields {
        spell_text(name, bytes);
        spell(value, bytes);
    }
    bytes.push(b'}');
}
