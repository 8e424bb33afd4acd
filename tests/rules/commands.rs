#![cfg(feature = "cli")]

use std::fs;

use chunkproof::nbt::compound;
use chunkproof::region::{self, Payload};
use chunkproof::{ChunkPos, Codec, Limits};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Ran, chunkproof, hex};

struct Folder(TempDir);

impl Folder {
    /// A folder with the file `in`.
    fn with(bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.0.path().join("in"), bytes).unwrap();
        folder
    }

    fn run(&self, line: &str) -> Ran {
        chunkproof(self.0.path(), line.split(' '))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

/// `{a:1b}`, named "hi".
const NAMED: &str = "0a 0002 6869 01 0001 61 01 00";

#[test]
fn binary_survives_text_with_a_lone_surrogate_a_nan_an_empty_key_and_a_mixed_list() {
    let bytes =
        hex("0a0000 08 0000 0003 eda080 05 0001 66 7fc00000 09 0001 6c 0a 00000002 010000 01 00 080000 0000 00 00");
    let folder = Folder::with(Codec::Gzip.compress(&bytes));
    assert_eq!(folder.run("nbt-copy in text.snbt").exits(0).stderr, "");
    assert_eq!(folder.run("dump in").exits(0).stdout.as_bytes(), folder.read("text.snbt"));
    folder.run("nbt-copy text.snbt back snbt none").exits(0);
    assert_eq!(folder.read("back"), bytes);
}

#[test]
fn binary_copies_keep_the_name_the_sign_of_zero_and_trailing_bytes() {
    let bytes = hex("0a 0002 6869 05 0001 61 80000000 00 ffff");
    for codec in Codec::ALL {
        let folder = Folder::with(codec.compress(&bytes));
        assert_eq!(folder.run("nbt-copy in same --json").exits(0).json()["to"], codec.name());
        folder.run(&format!("nbt-copy same other {codec} lz4")).exits(0);
        assert_eq!(*Codec::Lz4.decompress(&folder.read("other"), &Limits::DEFAULT).unwrap(), bytes);
    }
}

#[test]
fn what_text_cannot_hold_is_never_lost_silently() {
    assert!(Folder::with(hex(NAMED)).run("nbt-copy in out.snbt").exits(0).stderr.contains("root name \"hi\""));
    let repeated = Folder::with(hex("0a0000 01 0001 61 01 01 0001 61 02 00"));
    assert!(repeated.run("dump in").exits(0).stderr.contains("a key is repeated"));
    let trailing = Folder::with(hex("0a0000 00 ffff"));
    assert!(trailing.run("dump in").exits(0).stderr.contains("2 trailing bytes"));
    trailing.run("nbt-copy in out.snbt").fails_with("would lose 2 trailing bytes");
    trailing.run("nbt-copy in out.snbt --drop-trailing").exits(0);
    for codec in [Codec::Gzip, Codec::Zlib, Codec::Lz4] {
        let folder = Folder::with([codec.compress(&hex(NAMED)), vec![0]].concat());
        folder.run("nbt-copy in out").fails_with(&format!("after the {codec} data"));
    }
}

#[test]
fn a_copy_never_overwrites_and_a_failed_one_leaves_nothing() {
    let folder = Folder::with("{a:1,\n b:}");
    folder.run("nbt-copy in in").fails_with("exists");
    folder.run("nbt-copy in out").fails_with("in: line 2, column 4: expected a value");
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1);
    Folder::with(hex(NAMED)).run("nbt-copy in out gzip snbt").fails_with("read as gzip, but it looks like none");
}

#[test]
fn a_nameless_root_needs_its_flag_and_a_named_one_refuses_it() {
    let folder = Folder::with("[1b]");
    folder.run("nbt-copy in out").fails_with("--nameless");
    folder.run("nbt-copy in out snbt none --nameless").exits(0);
    assert_eq!(folder.read("out"), hex("09 01 00000001 01"));
    folder.run("dump out").fails_with("use --nameless");
    assert_eq!(folder.run("dump out --nameless").exits(0).stdout, "[1b]\n");
    Folder::with(hex(NAMED)).run("dump in --nameless").fails_with("leave out --nameless");
}

#[test]
fn text_saved_on_windows_reads_the_same() {
    let text = "\n{\n  a: 'é\nb'\n}\n";
    let crlf = text.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), format!("\u{feff}{crlf}").into_bytes(), crlf.into_bytes(), utf16] {
        assert_eq!(Folder::with(bytes).run("dump in --compact").exits(0).stdout, "{a:\"é\\nb\"}\n");
    }
    Folder::with(b"{a:'\xe9'}").run("dump in").fails_with("save the file as UTF-8");
}

#[test]
fn words_that_1_21_5_refuses_need_the_older_grammar() {
    let folder = Folder::with("{v:1.20.4}");
    folder.run("dump in").fails_with("--older-snbt");
    assert_eq!(folder.run("dump in --compact --older-snbt").exits(0).stdout, "{v:\"1.20.4\"}\n");
}

#[test]
fn text_may_be_longer_than_the_byte_limit_but_its_value_may_not() {
    Folder::with(format!("{{a:1{}}}", " ".repeat(200))).run("nbt-copy in out --max-bytes 100").exits(0);
    Folder::with(format!("{{a:'{}'}}", " ".repeat(200)))
        .run("dump in --max-bytes 100")
        .fails_with("limit of 100 bytes");
}

#[test]
fn json_has_the_plain_value_and_the_exact_text() {
    let printed = Folder::with(hex(NAMED)).run("dump in --json").exits(0).json();
    assert_eq!(printed, json!({ "encoding": "none", "root_name": "hi", "value": { "a": 1 }, "snbt": "{a:1b}" }));
}

#[test]
fn colour_is_for_terminals_and_stored_escapes_stay_text() {
    let folder = Folder::with("{a:'\x1b[2J'}");
    assert_eq!(folder.run("dump in --compact").stdout, "{a:\"\\x1B[2J\"}\n");
    let mut forced = std::process::Command::new(env!("CARGO_BIN_EXE_chunkproof"));
    forced.args(["dump", "in"]).current_dir(folder.0.path()).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    assert!(String::from_utf8(forced.output().unwrap().stdout).unwrap().contains("\x1b[36ma\x1b[0m"));
}

#[test]
fn a_chunk_is_dumped_from_a_world_or_a_region() {
    let (folder, pos) = (Folder::with(hex(NAMED)), ChunkPos::new(-1, 2));
    for kind in ["region", "entities"] {
        let payload = Payload::encode(&compound! { "kind": kind }.to_bytes().unwrap(), Codec::Zlib, 0);
        region::export(&folder.0.path().join(format!("w/{kind}/r.-1.0.mca")), pos.region(), [Ok((pos, payload))])
            .unwrap();
    }
    let dumped = |line: &str| folder.run(&format!("dump {line} --chunk -1 2 --compact")).exits(0).stdout;
    assert_eq!(dumped("w"), "{kind:\"region\"}\n");
    assert_eq!(dumped("w --kind entities"), "{kind:\"entities\"}\n");
    assert_eq!(dumped("w/entities/r.-1.0.mca"), "{kind:\"entities\"}\n");
    folder.run("dump w --chunk 31 2").fails_with("for example, --chunk -1 2");
    folder.run("dump w/region/r.-1.0.mca").fails_with("choose a chunk with --chunk X Z");
    folder.run("dump w").fails_with("or name one NBT file");
    folder.run("dump in --chunk 0 0").fails_with("leave out --chunk");
}
