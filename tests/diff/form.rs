//! What the canonical form takes for the same, and what it does not.

use chunkproof::diff::{self, Comparer, Content, Options};
use chunkproof::nbt::{Compound, Value, compound};
use chunkproof::{Codec, ErrorKind, Limits};

use crate::samples::{at, bytes, chunk_lines, lines_with, snbt};
use crate::support::hex;

fn same_files(a: &[u8], b: &[u8]) -> bool {
    lines_with(&Options::default(), Content::Nbt(a), Content::Nbt(b)).is_empty()
}

fn same_chunks(a: &str, b: &str) -> bool {
    chunk_lines(&snbt(a), &snbt(b)).is_empty()
}

fn sections(version: i32, sections: &str) -> String {
    format!("{{DataVersion:{version},xPos:0,zPos:0,sections:[{sections}]}}")
}

fn one_state(version: i32, entry: &str) -> String {
    sections(version, &format!("{{Y:0b,block_states:{{palette:[{entry}]}}}}"))
}

#[test]
fn the_form_is_that_of_the_specification() {
    let mut comparer = Comparer::new(&Options::default());
    let canonical = comparer.canonical(Content::Nbt(&hex("0a 0000 01 0001 62 01 08 0001 61 0001 78 00"))).unwrap();
    assert_eq!(canonical, hex("4e 0a 08 0001 61 0001 78 01 0001 62 01 00"));
}

#[test]
fn spellings_that_load_alike_are_the_same() {
    let pairs = [
        ("the root's name", "0a 0001 78 00", "0a 0000 00"),
        ("NaNs", "0a0000 05 0001 61 7fc00000 00", "0a0000 05 0001 61 ffc00001 00"),
        (
            "NaNs in a list",
            "0a0000 09 0001 61 06 00000001 7ff8000000000000 00",
            "0a0000 09 0001 61 06 00000001 7ff0000000000001 00",
        ),
        ("zeros", "0a0000 06 0001 61 8000000000000000 00", "0a0000 06 0001 61 0000000000000000 00"),
        (
            "zeros in a list",
            "0a0000 09 0001 61 05 00000002 3f800000 80000000 00",
            "0a0000 09 0001 61 05 00000002 3f800000 00000000 00",
        ),
        ("empty lists of numbers", "0a0000 09 0001 61 03 00000000 00", "0a0000 09 0001 61 06 00000000 00"),
        ("empty lists", "0a0000 09 0001 61 0a 00000000 00", "0a0000 09 0001 61 00 00000000 00"),
        ("NUL", "0a0000 08 0001 61 0002 c080 00", "0a0000 08 0001 61 0001 00 00"),
        ("an overlong key", "0a0000 01 0002 c1a2 01 01 0001 63 02 00", "0a0000 01 0001 63 02 01 0001 62 01 00"),
        ("a repeated key", "0a0000 01 0001 61 01 01 0002 c1a1 02 00", "0a0000 01 0001 61 02 00"),
        ("a needless wrapper", "0a0000 09 0001 61 0a 00000001 01 0000 07 00 00", "0a0000 09 0001 61 01 00000001 07 00"),
    ];
    for (what, a, b) in pairs {
        assert!(same_files(&hex(a), &hex(b)), "{what}");
    }
    let nbt = bytes("{a:1}");
    assert!(Codec::ALL.iter().all(|codec| same_files(&codec.compress(&nbt), &nbt)));
}

#[test]
fn keys_are_written_in_the_order_of_their_units() {
    let stems = ["", "a", "b", "abcdefg", "abcdefgh", "abcdefghi", "minecraft:a", "minecraft:b"];
    for ends in [["", "0", "z"], ["", "é", "\u{ffff}"], ["\u{1f48e}", "\u{ffff}", "\u{7f}"]] {
        let mut keys: Vec<_> = stems.iter().flat_map(|stem| ends.map(|end| format!("{stem}{end}"))).collect();
        let nbt = |keys: &[String]| keys.iter().map(|key| (&**key, 1i8)).collect::<Compound>().to_bytes().unwrap();
        keys.reverse();
        let stored = nbt(&keys);
        keys.sort_by_key(|key| key.encode_utf16().collect::<Vec<_>>());
        let mut comparer = Comparer::new(&Options::default());
        assert_eq!(comparer.canonical(Content::Nbt(&stored)).unwrap()[2..], nbt(&keys)[3..]);
    }
}

#[test]
fn values_that_only_look_alike_differ() {
    let pairs = [
        ("1b", "1"),
        ("1f", "1d"),
        ("[1,2]", "[2,1]"),
        ("[I;1]", "[1]"),
        ("[B;]", "[]"),
        ("{}", "[]"),
        ("[1]", r#"[{"":1}]"#),
        (r"'\ud800'", r"'\ufffd'"),
    ];
    for (a, b) in pairs {
        assert!(!same_files(&bytes(&format!("{{a:{a}}}")), &bytes(&format!("{{a:{b}}}"))), "{a} and {b}");
    }
    assert!(!same_files(&hex("0a0000 00 01"), &hex("0a0000 00 02")), "a file that only starts like NBT");
}

#[test]
fn a_state_may_be_spelled_in_any_form_of_its_version() {
    let log = "{id:'minecraft:oak_log',properties:{axis:y}}";
    for entry in ["'minecraft:oak_log'", "oak_log", "{id:oak_log}", "{id:':oak_log',properties:{}}"] {
        assert!(same_chunks(&one_state(5023, entry), &one_state(5023, log)), "{entry}");
    }
    assert!(same_chunks(&one_state(5023, "'mod:ore'"), &one_state(5023, "{id:'mod:ore'}")));
    assert!(same_chunks(&one_state(3955, "{Name:stone,Properties:{}}"), &one_state(3955, "{Name:'minecraft:stone'}")));
}

#[test]
fn a_spelling_of_another_version_or_an_unknown_part_differs() {
    let pairs = [
        (5023, "{Name:'minecraft:stone'}", "'minecraft:stone'"),
        (5006, "'minecraft:stone'", "{id:'minecraft:stone'}"),
        (3955, "{id:'minecraft:stone'}", "{Name:'minecraft:stone'}"),
        // Only 26.3's defaults are known.
        (5011, "'minecraft:oak_log'", "{id:'minecraft:oak_log',properties:{axis:y}}"),
        (5023, "'minecraft:oak_log'", "{id:'minecraft:oak_log',properties:{axis:x}}"),
        (5023, "'minecraft:oak_log'", "{id:'minecraft:oak_log',properties:{axis:q}}"),
        (5023, "'minecraft:stone'", "{id:'minecraft:stone',properties:{mod:1b}}"),
        (5023, "'minecraft:air'", "{id:'minecraft:air',mod:1b}"),
    ];
    for (version, a, b) in pairs {
        assert!(!same_chunks(&one_state(version, a), &one_state(version, b)), "{a} and {b} at {version}");
    }
}

#[test]
fn a_wrong_width_is_a_difference_that_gives_both_lengths() {
    let mut right = snbt(&one_state(5023, "stone,dirt"));
    at(&mut right, "sections.0.block_states").as_compound_mut().unwrap().insert("data", vec![0i64; 256]);
    let mut wrong = right.clone();
    *at(&mut wrong, "sections.0.block_states.data") = vec![0i64; 64].into();
    assert_eq!(
        chunk_lines(&right, &wrong),
        ["section 0: block_states: cannot be read in B: 64 longs, expected 256 for a palette of 2"]
    );
}

#[test]
fn an_index_past_the_palette_is_never_renumbered_away() {
    let chunk = |palette: &str, last: i64| {
        let mut chunk = snbt(&one_state(5023, palette));
        let words = [vec![0x10; 255], vec![last << 60]].concat();
        at(&mut chunk, "sections.0.block_states").as_compound_mut().unwrap().insert("data", words);
        chunk
    };
    for index in [2, 15] {
        let lines = chunk_lines(&chunk("stone,dirt", 0), &chunk("stone,dirt", index));
        assert!(lines[0].ends_with(&format!("cell 4095 holds index {index}, past a palette of 2")), "{lines:?}");
    }
}

#[test]
fn unused_bits_and_entries_are_ignored() {
    let chunk = |palette: &str, word: i64| {
        snbt(&sections(5023, &format!("{{Y:0b,biomes:{{palette:[{palette}],data:[L;{word},0,0,0]}}}}")))
    };
    // At 3 bits, a word's top bit is unused.
    let five = chunk("a,b,c,d,e", 0o43210);
    assert!(chunk_lines(&five, &chunk("a,b,c,d,e", 0o43210 | i64::MIN)).is_empty());
    // Its last word holds one cell.
    let mut soiled = five.clone();
    *at(&mut soiled, "sections.0.biomes.data") = vec![0o43210i64, 0, 0, 0o10].into();
    assert!(chunk_lines(&five, &soiled).is_empty());
    assert!(chunk_lines(&five, &chunk("a,z,e,d,c,b", 0o23450)).is_empty());
    assert!(chunk_lines(&chunk("a,b,c,d,a", 0o4), &snbt(&sections(5023, "{Y:0b,biomes:{palette:[a]}}"))).is_empty());
}

#[test]
fn a_section_of_air_is_the_same_as_none_unless_it_hides_another() {
    let (stone, air) = ("{Y:0b,block_states:{palette:[stone]}}", "{Y:0b,block_states:{palette:[air]}}");
    assert!(same_chunks(&sections(5023, air), &sections(5023, "")));
    assert!(!same_chunks(&one_state(5023, "cave_air"), &sections(5023, "")));
    assert!(!same_chunks(&sections(5023, &format!("{stone},{air}")), &sections(5023, stone)));
    assert!(!same_chunks(&sections(5023, &format!("{stone},{air}")), &sections(5023, &format!("{air},{stone}"))));
    assert!(!same_chunks(&sections(5023, "{Y:0b,block_states:{palette:[air],mod:1}}"), &sections(5023, "")));
}

#[test]
fn an_add_array_of_zeros_is_the_same_as_none() {
    let chunk = |add: Option<u8>| {
        let mut section = compound! { "Y": 0i8, "Blocks": vec![1u8; 4096], "Data": vec![0u8; 2048] };
        section.extend(add.map(|last| ("Add", [vec![0; 2047], vec![last]].concat())));
        compound! { "Level": compound! { "xPos": 0, "zPos": 0, "Sections": Value::list([section]) } }
    };
    assert!(chunk_lines(&chunk(None), &chunk(Some(0))).is_empty());
    assert_eq!(chunk_lines(&chunk(None), &chunk(Some(0x10))), ["(15, 15, 15): 1:0 -> 257:0"]);
}

#[test]
fn entities_are_in_any_order_and_duplicates_are_kept() {
    let chunk = |entities: &[&str]| format!("{{DataVersion:5023,Position:[I;0,0],Entities:[{}]}}", entities.join(","));
    let (cow, twin) = ("{id:cow,UUID:[I;0,0,0,1]}", "{id:pig,UUID:[I;0,0,0,1]}");
    assert!(same_chunks(&chunk(&[cow, twin]), &chunk(&[twin, cow])));
    assert_eq!(
        chunk_lines(&snbt(&chunk(&[cow, cow])), &snbt(&chunk(&[cow]))),
        ["only in A: cow 00000000-0000-0000-0000-000000000001"]
    );
}

#[test]
fn templates_compare_by_position_and_state() {
    let template = |palettes: &str, blocks: &str| {
        bytes(&format!("{{DataVersion:3955,size:[2,1,1],{palettes},blocks:[{blocks}],entities:[]}}"))
    };
    let a = template("palette:[{Name:stone},{Name:dirt}]", "{pos:[0,0,0],state:0},{pos:[1,0,0],state:1}");
    let b = template("palette:[{Name:sand},{Name:dirt},{Name:stone}]", "{pos:[1,0,0],state:1},{pos:[0,0,0],state:2}");
    assert!(same_files(&a, &b));
    let c = template("palette:[{Name:stone},{Name:chest}]", "{pos:[1,0,0],state:1,nbt:{id:chest}}");
    let told = [
        "(0, 0, 0): only in A: stone",
        "(1, 0, 0): dirt -> chest",
        r#"(1, 0, 0): chest: nbt: only in B: {id:"chest"}"#,
    ];
    assert_eq!(diff::files(&a, &c).unwrap().to_string(), told.join("\n") + "\n");

    // Two states that one palette spells alike are still two.
    let two = "palettes:[[{Name:oak},{Name:oak}],[{Name:oak},{Name:birch}]]";
    let [first, second] = [0, 1].map(|state| template(two, &format!("{{pos:[0,0,0],state:{state}}}")));
    assert_eq!(diff::files(&first, &second).unwrap().to_string(), "(0, 0, 0): oak or oak -> oak or birch\n");
}

#[test]
fn json_is_compared_by_value_unless_that_would_lose_something() {
    let lines =
        |a: &str, b: &str| lines_with(&Options::default(), Content::Json(a.as_bytes()), Content::Json(b.as_bytes()));
    assert!(lines(r#"{"a":1,"b":[true,"é"]}"#, "\u{feff}{ \"b\": [true, \"\\u00e9\"],\r\n \"a\": 1 }").is_empty());
    assert_eq!(lines(r#"{"stats":{"x":1}}"#, r#"{"stats":{"x":2}}"#), ["stats.x: 1L -> 2L"]);
    assert_eq!(
        lines(r#"{"a":18446744073709551617}"#, r#"{"a":18446744073709551618}"#),
        ["26 bytes -> as many other bytes"]
    );
    assert_eq!(lines("{}", "{"), ["readable data -> 1 byte"]);
    let utf16 = lines_with(&Options::default(), Content::Json(b"{}"), Content::Json(b"\xff\xfe{\0}\0"));
    assert_eq!(utf16, ["readable data -> 6 bytes"]);
}

#[test]
fn nesting_to_the_limit_fits_a_worker_threads_stack() {
    let nested = |leaf: i32| {
        let wrap =
            |inner: Value, level| if level % 3 == 0 { Value::list([inner]) } else { compound! { "a": inner }.into() };
        let root: Compound = compound! { "a": (0..511).fold(leaf.into(), wrap) };
        root.to_bytes().unwrap()
    };
    let (a, b) = (nested(1), nested(2));
    let options = Options::ignoring(["**.b"]).unwrap();
    let compare =
        move || Comparer::new(&options).compare(Content::Chunk(&a), Content::Chunk(&b)).unwrap().details.len();
    assert_eq!(std::thread::Builder::new().stack_size(2 << 20).spawn(compare).unwrap().join().unwrap(), 1);
}

#[test]
fn a_file_past_the_limits_is_an_error_and_never_mere_bytes() {
    let options = Options { limits: Limits { nodes: 2, ..Limits::DEFAULT }, ..Options::default() };
    let error = Comparer::new(&options).canonical(Content::Nbt(&bytes("{a:1,b:2,c:3}"))).map(drop).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}
