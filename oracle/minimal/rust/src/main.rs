//! A complete adapter. Put your library in the place of `tiny_nbt`.

mod tiny_nbt;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

fn answer(request: &Value) -> Value {
    let id = &request["id"];
    if request["op"] == "hello" {
        return json!({"id": id, "ok": {"name": "tiny-nbt", "version": "1.0.0", "ops": ["nbt.roundtrip"]}});
    }
    let data = BASE64_STANDARD.decode(request["bytes"].as_str().unwrap()).unwrap();
    match tiny_nbt::copy(&data, request["root"] == "named") {
        Ok(written) => json!({"id": id, "ok": {"bytes": BASE64_STANDARD.encode(written)}}),
        Err(error) => json!({"id": id, "rejected": error.to_string()}),
    }
}

fn main() {
    for line in std::io::stdin().lines() {
        println!("{}", answer(&serde_json::from_str(&line.unwrap()).unwrap()));
    }
}
