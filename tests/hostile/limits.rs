//! Input that is made to exhaust memory or the stack is refused, in 1 GB of address space.

use std::fs::File;

use chunkproof::Codec;

use crate::build::Folder;
use crate::plain::Plain;
use crate::scene::capped;

const DEEP: usize = 100_000;

/// Each command that reads the chunk in `world`.
const CHUNK_READERS: &[&str] = &[
    "check world",
    "inspect world --blocks",
    "digest world",
    "diff world sound",
    "dump world --chunk 0 0",
    "get-block world 0 0 0",
    "set-block world 0 0 0 dirt",
    "upgrade world --dry-run",
    "digest world --upgrade",
];

fn assert_refused(chunk: &[u8], words: &str) {
    let folder = Folder::with_world();
    std::fs::rename(folder.at("world"), folder.at("sound")).unwrap();
    folder.level("world", 5023).file("world/region/c.0.0.mcc", chunk);
    Plain::new().chunk(0, 128 + Codec::detect(chunk).id(), &[]).write(folder.at("world/region/r.0.0.mca"));
    for line in CHUNK_READERS.iter().chain(&["dump world/region/c.0.0.mcc", "nbt-copy world/region/c.0.0.mcc out"]) {
        let ran = capped(&folder, line);
        assert!(matches!(ran.code, 1 | 2) && (ran.stdout.contains(words) || ran.stderr.contains(words)), "{ran:?}");
    }
}

#[test]
fn a_compression_bomb_is_refused() {
    use std::io::Write;
    // After a flush, a run of zeros compresses to bytes that can be repeated: here to 2 GiB.
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    let [_, first, second] = [(); 3].map(|()| {
        zlib.write_all(&[0; 1 << 20]).and_then(|()| zlib.flush()).unwrap();
        zlib.get_ref().len()
    });
    let bytes = zlib.get_ref();
    assert_refused(&[&bytes[..first], &bytes[first..second].repeat(2048)].concat(), "limit of 67108864 bytes");

    let lz4 = Codec::Lz4.compress(&[0; 1 << 16]);
    assert_refused(&lz4[..lz4.len() - 21].repeat(1 << 15), "limit of 67108864 bytes");
}

#[test]
fn a_length_that_the_data_does_not_have_is_refused() {
    for head in [&b"\x07\0\x01a"[..], b"\x0c\0\x01a", b"\x09\0\x01a\x0a", b"\x09\0\x01a\x00"] {
        for length in [i32::MAX, i32::MIN] {
            assert_refused(&[b"\x0a\0\0", head, &length.to_be_bytes(), &[0]].concat(), "NBT byte");
        }
    }
}

#[test]
fn deep_nesting_is_refused() {
    assert_refused(&[b"\x0a\0\0".repeat(DEEP), vec![0; DEEP]].concat(), "limit of 512 levels");
    assert_refused(
        &[&b"\x0a\0\0\x09\0\0"[..], &b"\x09\0\0\0\x01".repeat(DEEP), &[0; 6]].concat(),
        "limit of 512 levels",
    );

    let folder = Folder::with_world();
    for open in ["[", "{a:", "bool("] {
        capped(folder.file("deep.snbt", open.repeat(DEEP)), "dump deep.snbt").fails_with("deep.snbt: line 1");
    }
    folder.file("deep.json", format!("{{\"format\":1,\"a\":{}{}}}", "[".repeat(DEEP), "]".repeat(DEEP)));
    OWN_FILE_READERS
        .iter()
        .for_each(|line| drop(capped(&folder, &format!("{line} deep.json")).fails_with("deep.json")));
    capped(&folder, "adapter <deep.json").fails_with("not a request");

    folder.file("world/stats/a.json", folder.read("deep.json"));
    capped(&folder, "digest world").fails_with("limit of 512 levels");
    capped(&folder, "upgrade world copy").fails_with("limit of 255 levels");
    assert!(capped(&folder, "check world").exits(2).stdout.contains("limit of 512 levels"));
    folder.file("world/stats/a.json", format!(r#"{{"a": null, "b": "\"{}"}}"#, "[".repeat(DEEP)));
    capped(&folder, "digest world").exits(0);
    capped(&folder, "check world").exits(0);
}

#[test]
fn indentation_cannot_make_a_small_file_fill_memory() {
    let wide = [&b"\x0a\0\0".repeat(500)[..], b"\x09\0\x01a\x0a", &100_000i32.to_be_bytes(), &[0; 100_500]].concat();
    let folder = Folder::new();
    capped(folder.file("wide.dat", wide), "nbt-copy wide.dat wide.snbt --max-bytes 200000")
        .fails_with("as text: larger than the limit of 1600000 bytes");
}

const OWN_FILE_READERS: &[&str] = &[
    "diff world world --known",
    "digest world --check",
    "report verify",
    "replay",
    "run --suite registry --out out --reference",
];

#[test]
fn a_file_of_two_gibibytes_is_refused_unread() {
    let folder = Folder::with_world();
    folder.file("world/.chunkproof-save/.steps.json", "");
    for name in ["huge.json", "huge.jsonl.gz", "world/.chunkproof-save/.steps.json"] {
        File::create(folder.at(name)).unwrap().set_len(1 << 31).unwrap();
    }
    let lines = OWN_FILE_READERS.iter().map(|line| format!("{line} huge.json"));
    for line in lines.chain(
        ["nbt-copy huge.json copy", "set-block world 0 0 0 dirt", "run --out out --reference huge.jsonl.gz"]
            .map(String::from),
    ) {
        capped(&folder, &line).fails_with("larger than the limit");
    }
}

#[test]
fn an_endless_line_is_refused_at_both_ends_of_the_protocol() {
    let folder = Folder::new();
    capped(&folder, "adapter </dev/zero").fails_with("longer than 256 MiB");
    capped(&folder, "run --out out --candidate 'cat /dev/zero'").fails_with("a line of more than 8 MiB");
    let hello = r#"{"id":0,"ok":{"name":"endless","version":"1","ops":["nbt.roundtrip"]}}"#;
    folder.file("endless.sh", format!("read -r line; echo '{hello}'; exec cat /dev/zero"));
    let ran = capped(&folder, "run --out out --suite nbt --fail-fast --candidate 'sh endless.sh'").exits(1);
    assert!(ran.stdout.contains("a line of more than 8 MiB"), "{ran:?}");
}
