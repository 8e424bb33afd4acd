//! SNBT: whatever parses reads back the same from every layout and from binary, and an error says where.

use chunkproof::nbt::snbt::{self, FileOptions, Format, NbtFile};
use chunkproof::nbt::{Document, Writer};
use chunkproof::{ErrorKind, text};

use super::{LIMITS, Shape, Target, seeds};

pub const TARGET: Target = Target {
    name: "snbt",
    check,
    seeds: |_| seeds::of("snbt").iter().filter_map(|case| Some(case.fields().get("text")?.as_str()?.into())).collect(),
    shape: Shape::Bytes,
};

fn check(input: &[u8]) -> bool {
    drop(NbtFile::from_bytes(input, &FileOptions { limits: *LIMITS, ..FileOptions::default() }));
    let text = String::from_utf8_lossy(input);
    let mut accepted = false;
    for parsed in [snbt::parse(&text, LIMITS), snbt::parse_older(&text, LIMITS)] {
        let value = match parsed {
            Ok(value) => value,
            Err(error) => {
                assert!(error.kind() == ErrorKind::Limit || error.to_string().starts_with("line "), "{error}");
                continue;
            }
        };
        accepted = true;
        for format in [Format::GAME, Format::COMPACT, Format::INDENTED] {
            assert_eq!(format.text(&value).parse::<chunkproof::nbt::Value>().unwrap(), value);
        }
        assert!(!value.to_string().chars().any(text::is_hidden));
        let mut bytes = Vec::new();
        match Writer::new(&mut bytes, LIMITS).nameless(Some(&value)) {
            Ok(()) => assert_eq!(Document::nameless(&bytes, LIMITS).unwrap().root().unwrap().to_value(), value),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Limit, "{error}"),
        }
    }
    accepted
}
