//! `peer-adapters LIBRARY` serves one Rust library over the chunkproof protocol.
//!
//! An `Err` from the library is a rejection. A panic is left to end the process, as it would end its user's.

mod chunk;
mod nbt;
mod region;
mod wire;

use std::io::stdin;

use serde_json::{Value, json};
use wire::{Answer, Refusal};

type Operation = (&'static str, fn(&Value) -> Answer);

fn operations(library: &str) -> &'static [Operation] {
    match library {
        "fastnbt" => &[("nbt.roundtrip", nbt::fastnbt)],
        "fastsnbt" => &[("snbt.parse", nbt::fastsnbt_parse), ("snbt.print", nbt::fastsnbt_print)],
        "na_nbt" => &[("nbt.roundtrip", nbt::na_nbt)],
        "simdnbt::borrow" => &[("nbt.roundtrip", nbt::simdnbt_borrow)],
        "simdnbt::owned" => &[("nbt.roundtrip", nbt::simdnbt_owned)],
        "quartz_nbt" => {
            &[("nbt.roundtrip", nbt::quartz), ("snbt.parse", nbt::quartz_parse), ("snbt.print", nbt::quartz_print)]
        }
        "valence_nbt" => {
            &[("nbt.roundtrip", nbt::valence), ("snbt.parse", nbt::valence_parse), ("snbt.print", nbt::valence_print)]
        }
        "fastanvil" => &[
            ("palette.unpack", chunk::fastanvil_unpack),
            ("region.read", region::fastanvil_read),
            ("region.write", region::fastanvil_write),
            ("chunk.cells", chunk::fastanvil_cells),
        ],
        "mca" => &[("region.read", region::mca_read), ("region.write", region::mca_write)],
        _ => panic!("no adapter for `{library}`"),
    }
}

fn locked_version(library: &str) -> Option<&'static str> {
    let entry = format!("name = \"{}\"", library.split("::").next()?);
    include_str!("../Cargo.lock").lines().skip_while(|line| *line != entry).nth(1)?.split('"').nth(1)
}

fn main() {
    let library = std::env::args().nth(1).expect("usage: peer-adapters LIBRARY");
    let operations = operations(&library);
    for line in stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let id = &request["id"];
        let answer = if request["op"] == "hello" {
            let ops: Vec<_> = operations.iter().map(|(name, _)| name).collect();
            Ok(json!({"name": library, "version": locked_version(&library), "ops": ops}))
        } else {
            operations.iter().find(|(name, _)| request["op"] == *name).expect("an undeclared operation").1(&request)
        };
        let answer = match answer {
            Ok(result) => json!({"id": id, "ok": result}),
            Err(Refusal::Rejected(why)) => json!({"id": id, "rejected": why}),
            Err(Refusal::Unsupported(why)) => json!({"id": id, "unsupported": why}),
        };
        println!("{answer}");
    }
}
