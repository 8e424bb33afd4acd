use chunkproof::block::{BlockState, Registry};
use chunkproof::chunk::{BlockCounts, Chunk};
use chunkproof::nbt::Compound;
use chunkproof::{BlockPos, ErrorKind, Limits};

fn tree(snbt: &str) -> Compound {
    // `<N>` stands for N zeros of an array.
    let mut parts = snbt.split(['<', '>']);
    let mut text = parts.next().unwrap().to_owned();
    while let (Some(count), Some(rest)) = (parts.next(), parts.next()) {
        text += &(vec!["0"; count.parse().unwrap()].join(",") + rest);
    }
    text.parse().unwrap()
}

fn chunk(snbt: &str) -> Chunk {
    Chunk::from_bytes(tree(snbt).to_bytes().unwrap(), &Limits::DEFAULT).unwrap()
}

fn state(text: &str) -> BlockState {
    text.parse().unwrap()
}

#[track_caller]
fn edits(before: &str, pos: (i32, i32, i32), block: &str, after: &str) {
    let mut chunk = chunk(before);
    chunk.set_block(pos.into(), &state(block)).unwrap();
    assert!(Compound::from_bytes(&chunk.to_bytes().unwrap(), &Limits::DEFAULT).unwrap() == tree(after));
    assert_eq!(chunk.block(pos.into()).unwrap(), chunk.view().unwrap().block(pos.into()).unwrap());
}

fn counts(snbt: &str) -> Vec<(String, u64)> {
    let mut counts = BlockCounts::default();
    counts.add(&chunk(snbt).view().unwrap()).unwrap();
    counts.into_map().into_iter().map(|(state, cells)| (state.to_string(), cells)).collect()
}

#[test]
fn each_version_is_written_in_its_own_form() {
    edits(
        "{Level:{Sections:[{Y:0b,Blocks:[B;<4096>],Data:[B;<2048>],x:1}]}}",
        (1, 0, 0),
        "291:14",
        "{Level:{Sections:[{Y:0b,Blocks:[B;0,35,<4094>],Data:[B;-32,<2047>],Add:[B;16,<2047>],x:1}]}}",
    );
    edits(
        "{DataVersion:2586,Level:{Sections:[{Y:-1b},{Y:3b}]}}",
        (1, 16, 0),
        "oak_log[axis=x]",
        r#"{DataVersion:2586,Level:{Sections:[{Y:-1b},{Y:1b,BlockStates:[L;16,<255>],
            Palette:[{Name:"minecraft:air"},{Name:"minecraft:oak_log",Properties:{axis:"x"}}]},{Y:3b}]}}"#,
    );
    edits(
        r#"{DataVersion:3955,sections:[{Y:-4b,block_states:{palette:[{Name:"a:b",tint:1}],own:2}}]}"#,
        (-16, -64, -16),
        "stone",
        r#"{DataVersion:3955,sections:[{Y:-4b,block_states:{own:2,data:[L;1229782938247303440L,<255>],
            palette:[{Name:"minecraft:stone"},{Name:"a:b",tint:1}]}}]}"#
            .replace("<255>", &["1229782938247303441L"; 255].join(","))
            .as_str(),
    );
    let stone = r#"{DataVersion:5023,sections:[{Y:0b,block_states:{palette:["minecraft:stone"]}}]}"#;
    let with = |entry: &str| stone.replace("\"]", &format!("\",{entry}],data:[L;16,<255>]"));
    edits(stone, (1, 0, 0), "oak_log[axis=y]", &with(r#""minecraft:oak_log""#));
    edits(
        stone,
        (1, 0, 0),
        "furnace[lit=true]",
        &with(r#"{id:"minecraft:furnace",properties:{facing:"north",lit:"true"}}"#),
    );
    edits(&with(r#""minecraft:dirt""#), (1, 0, 0), "stone", stone);
}

#[test]
fn an_edit_leaves_every_other_byte() {
    let before =
        r#"{DataVersion:3955,z:1.0d,e:[1b],sections:[{Y:0b,block_states:{palette:[{Name:"minecraft:air"}]}}]}"#;
    let mut bytes = tree(before).to_bytes().unwrap();
    // A negative zero, which a tree would drop the sign of.
    let double = bytes.windows(2).position(|pair| pair == [0x3f, 0xf0]).unwrap();
    bytes[double..double + 2].copy_from_slice(&[0x80, 0]);
    let mut chunk = Chunk::from_bytes(bytes.clone(), &Limits::DEFAULT).unwrap();
    chunk.set_block(BlockPos::new(0, 0, 0), &state("stone")).unwrap();
    chunk.view().unwrap();
    chunk.set_block(BlockPos::new(0, 0, 0), &state("air")).unwrap();
    assert_eq!(chunk.to_bytes().unwrap(), bytes);
}

#[test]
fn the_three_entry_forms_of_26_3_are_read() {
    let mixed = r#"{DataVersion:5023,sections:[{Y:-5b,SkyLight:[B;<2048>]},{Y:0b,block_states:{data:[L;801,<255>],palette:[
        "minecraft:oak_log",{id:"minecraft:oak_log",properties:{axis:"x"}},{id:"minecraft:oak_log"},"mod:ore"]}}]}"#;
    let expected = [("minecraft:oak_log[axis=x]", 1), ("minecraft:oak_log[axis=y]", 4094), ("mod:ore", 1)];
    assert_eq!(counts(mixed), expected.map(|(state, cells)| (state.to_owned(), cells)));
    assert_eq!(chunk(mixed).block(BlockPos::new(0, -70, 0)).unwrap(), BlockState::air());
}

#[test]
fn of_two_sections_at_one_height_the_last_counts() {
    let twice = r#"{DataVersion:3955,sections:[{Y:0b,block_states:{palette:[{Name:"a:first"}]}},
        {Y:0b,block_states:{palette:[{Name:"a:last"}]}},{Y:0b}]}"#;
    assert_eq!(counts(twice), [("a:last".to_owned(), 4096)]);
    assert_eq!(chunk(twice).block(BlockPos::new(0, 0, 0)).unwrap().name(), "a:last");
}

#[test]
fn faults_name_their_place() {
    let fault = |version: i32, section: &str| {
        chunk(&format!("{{DataVersion:{version},sections:[{{Y:-1b}},{section}]}}"))
            .view()
            .unwrap()
            .validate()
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        fault(5023, r#"{block_states:{palette:["a:a","a:b"],data:[L;<255>]}}"#),
        "sections[1].block_states.data: 255 longs, expected 256 for a palette of 2"
    );
    assert_eq!(
        fault(5023, r#"{block_states:{palette:[{Name:"a:a"}]}}"#),
        "sections[1].block_states.palette[0]: no `id` string, which data version 5023 needs"
    );
    assert_eq!(
        fault(4903, r#"{block_states:{palette:["a:a"]}}"#),
        "sections[1].block_states.palette[0]: a String is not a block state at data version 4903"
    );
    assert_eq!(fault(5023, "{biomes:{palette:[]}}"), "sections[1].biomes.palette: the palette is empty");
    assert_eq!(fault(5023, "{Palette:[]}"), "sections[1]: `Palette` is not how data version 5023 stores blocks");
}

#[test]
fn edits_that_the_game_would_drop_are_refused() {
    let mut chunk =
        chunk(r#"{DataVersion:5023,xPos:0,zPos:0,sections:[{Y:-1b},{Y:0b,block_states:{palette:["a:a"]}}]}"#);
    for pos in [(0, -1, 0), (0, 16, 0), (0, 4096, 0), (16, 0, 0)] {
        assert_eq!(chunk.set_block(pos.into(), &state("stone")).unwrap_err().kind(), ErrorKind::Invalid);
    }
    assert!(chunk.check_state(&state("oak_lgo")).unwrap_err().to_string().contains("oak_log"));
    chunk.check_state(&state("mod:anything[a=b]")).unwrap();
}

#[test]
fn biomes_are_set_in_every_layout() {
    let pos = BlockPos::new(4, 4, 0);
    for (before, biome, after) in [
        ("{Level:{Biomes:[B;<256>]}}", "129", "{Level:{Biomes:[B;<4>,-127,<251>]}}"),
        ("{DataVersion:2230,Level:{Biomes:[I;<1024>]}}", "7", "{DataVersion:2230,Level:{Biomes:[I;<17>,7,<1006>]}}"),
        (
            r#"{DataVersion:5023,sections:[{Y:0b,block_states:{palette:["a:a"]},biomes:{palette:["a:b"]}}]}"#,
            "minecraft:desert",
            r#"{DataVersion:5023,sections:[{Y:0b,block_states:{palette:["a:a"]},biomes:{palette:["a:b","minecraft:desert"],data:[L;131072]}}]}"#,
        ),
    ] {
        let mut chunk = chunk(before);
        chunk.set_biome(pos, biome).unwrap();
        assert_eq!(chunk.view().unwrap().root().to_compound(), tree(after));
        assert_eq!(chunk.biome(pos).unwrap(), biome);
    }
}

#[test]
fn a_registry_serves_only_its_own_version() {
    let registry = Registry::embedded();
    let text = r#"{DataVersion:5023,sections:[{Y:0b,block_states:{palette:[{id:"minecraft:stone"}]}}]}"#;
    let mut current = chunk(text);
    let mut section = current.view().unwrap().section(0).unwrap().unwrap().load(registry).unwrap();
    section.set(1, registry.resolve("water", [("level", "3")]).unwrap().id()).unwrap();
    current.set_section(0, &section).unwrap();
    assert_eq!(current.view().unwrap().block(BlockPos::new(1, 0, 0)).unwrap(), state("water[level=3]"));

    let mut older = chunk(&text.replace("5023", "5011"));
    assert_eq!(older.set_section(0, &section).unwrap_err().kind(), ErrorKind::Version);
    assert_eq!(
        older.view().unwrap().section(0).unwrap().unwrap().load(registry).unwrap_err().kind(),
        ErrorKind::Version
    );
}

#[test]
fn counts_hold_when_the_spellings_outgrow_the_cache() {
    let mut counts = BlockCounts::default();
    for block in (0..8000).chain(0..8000) {
        let palette = format!("[{{Name:'a_mod_with_a_long_name:block_{block}'}}]");
        let mut chunk = chunk(&format!("{{DataVersion:3955,sections:[{{Y:0b,block_states:{{palette:{palette}}}}}]}}"));
        counts.add(&chunk.view().unwrap()).unwrap();
    }
    assert_eq!(counts.into_map().into_values().collect::<Vec<_>>(), [8192; 8000]);
}

#[test]
fn numeric_runs_are_counted_to_both_ends_of_a_section() {
    let section = "{Level:{Sections:[{Y:0b,Blocks:[B;7,<62>,1,1,<4030>,1],Data:[B;<2047>,32]}]}}";
    assert_eq!(counts(section), [("0:0".into(), 4092), ("1:0".into(), 2), ("1:2".into(), 1), ("7:0".into(), 1)]);
}
