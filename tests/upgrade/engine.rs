//! What holds for every upgrade, whatever the fix.

use chunkproof::nbt::{Compound, Document, Value, compound};
use chunkproof::upgrade::{Kind, Origin, Upgrader};
use chunkproof::{DataVersion, ErrorKind, Limits, Result};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::case::{self, Case};
use crate::support;

pub const OVERWORLD: Origin = Origin::new("minecraft:overworld", "minecraft:noise");

fn upgrade(kind: Kind, snbt: &str) -> Result<Compound> {
    Ok(Upgrader::default().upgrade(kind, snbt.parse()?, Origin::UNKNOWN)?.data)
}

/// The value, or the kind of error.
fn run(upgrader: Upgrader, kind: Kind, value: Value, from: DataVersion) -> Result<Value, ErrorKind> {
    let upgraded = upgrader.drop_unknown_ids(true).upgrade_value(kind, value, from, OVERWORLD);
    upgraded.map(|upgraded| upgraded.data).map_err(|error| error.kind())
}

/// Whether the chunk could be upgraded as bytes. If so, that must give what the tree does.
pub fn check_stored(chunk: &Compound, target: DataVersion) -> bool {
    let (upgrader, limits) = (Upgrader::to(target).unwrap(), &Limits::DEFAULT);
    let document = Document::named(chunk.to_bytes().unwrap(), limits).unwrap();
    let Some(stored) = upgrader.upgrade_stored_chunk(&document, OVERWORLD, limits).unwrap() else { return false };
    let tree = upgrader.upgrade(Kind::Chunk, chunk.clone(), OVERWORLD).unwrap();
    assert!(Compound::from_bytes(&stored.data, limits).unwrap() == tree.data, "{chunk}");
    true
}

#[test]
fn a_chunk_upgraded_as_bytes_equals_one_upgraded_as_a_tree() {
    let section = |y, palette| {
        format!(
            r#"{{Y: {y}b, mod: 1, SkyLight: [B; 1b], BlockLight: 7, biomes: {{palette: ["minecraft:plains"]}},
                block_states: {{before: 1, palette: {palette}, data: [L; 5L]}}}}"#
        )
    };
    let plain =
        r#"[{Name: "minecraft:grass"}, {Name: "minecraft:chain", Properties: {axis: "x"}}, {Name: "mod:a"}, {}]"#;
    for (palette, is_plain) in
        [(plain, true), ("[]", true), (r#"["minecraft:grass", {Name: "a"}]"#, false), ("[1]", false)]
    {
        for (from, status) in
            [(2975, "full"), (3465, "minecraft:noise"), (4671, "minecraft:full"), (3700, "minecraft:full")]
        {
            let sections = [section(-1, palette), section(0, palette), "{Y: 1b, biomes: 0}".into()].join(",");
            let chunk = format!(r#"{{DataVersion: {from}, Status: "{status}", sections: [{sections}], mod: 2}}"#);
            for target in [DataVersion(4671), DataVersion::CURRENT] {
                assert_eq!(check_stored(&chunk.parse().unwrap(), target), is_plain);
            }
        }
    }
    // These hold what each fix to chunks looks for, so one that looks into a section shows here.
    for case in case::all().into_iter().filter(|case| case.kind == Kind::Chunk && case.expected.is_ok()) {
        let mut chunk = case.input.as_compound().unwrap().clone();
        chunk.insert("DataVersion", case.from().min(DataVersion(5005)).0);
        check_stored(&chunk, DataVersion::CURRENT);
    }
}

#[test]
fn a_record_goes_from_its_own_version_and_is_stamped() {
    let grass = |version| upgrade(Kind::BlockState, &format!("{{DataVersion: {version}, Name: 'minecraft:grass'}}"));
    assert_eq!(grass(3691).unwrap(), compound! { "DataVersion": 5023, "id": "minecraft:short_grass" });
    assert_eq!(grass(3692).unwrap(), compound! { "DataVersion": 5023, "id": "minecraft:grass" });
}

#[test]
fn a_record_with_no_stamp_is_as_old_as_the_game_assumes() {
    let kinds = [Kind::Chunk, Kind::Player, Kind::Level, Kind::Structure, Kind::Stats, Kind::Scoreboard];
    assert_eq!(kinds.map(|kind| kind.version_of(&Compound::new()).0), [99, 99, 99, 500, 1343, 1343]);
}

#[test]
fn newer_data_is_refused() {
    let error = upgrade(Kind::Chunk, "{DataVersion: 5024}").unwrap_err();
    assert_eq!((error.kind(), error.message().contains("5024 is newer than 5023")), (ErrorKind::Version, true));
    assert_eq!(Upgrader::to(DataVersion(5024)).unwrap_err().kind(), ErrorKind::Version);
    let back =
        Upgrader::to(DataVersion(3955)).unwrap().upgrade(Kind::Chunk, compound! { "DataVersion": 4000 }, OVERWORLD);
    assert_eq!(back.unwrap_err().kind(), ErrorKind::Version);
}

#[test]
fn a_missing_dimension_is_an_error_that_can_be_matched() {
    let error = upgrade(Kind::Chunk, "{DataVersion: 4903, Status: 'minecraft:full'}").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MissingContext);
    assert_eq!(error.to_string(), "chunk fix 4997: the result depends on the dimension, which is not known");
}

#[test]
fn the_player_in_level_dat_goes_from_its_own_version_or_else_the_worlds() {
    let player = |stamp| {
        let level =
            upgrade(Kind::Level, &format!("{{Data: {{DataVersion: 4671, Player: {{{stamp} FallDistance: 1f}}}}}}"));
        let level = level.unwrap().compound("Data").unwrap().clone();
        assert_eq!(level.int("DataVersion"), Some(5023));
        level.compound("Player").unwrap().clone()
    };
    assert_eq!(player("DataVersion: 4189,"), compound! { "DataVersion": 5023, "fall_distance": 1.0 });
    assert_eq!(player(""), compound! { "DataVersion": 5023, "FallDistance": 1f32 });
    assert_eq!(upgrade(Kind::Level, "{}").unwrap_err().kind(), ErrorKind::Malformed);
}

#[test]
fn json_files_keep_what_no_fix_touches() {
    let upgrade = |text| Upgrader::default().upgrade_json(Kind::Advancements, text).map(|upgraded| upgraded.data);
    let old = "\u{feff}{\r\n \"minecraft:nether/use_lodestone\": {\"done\": true},
        \"mod\": [null, false, -7, 1.50, 12345678901234567890, \"\\u00e9\\n\"], \"DataVersion\": 4189}";
    let new = r#"{"minecraft:adventure/use_lodestone":{"done":true},"mod":[null,false,-7,1.50,12345678901234567890,"é\n"],"DataVersion":5023}"#;
    assert_eq!(upgrade(old).unwrap(), new);
    assert_eq!(upgrade("{ \"DataVersion\": 5023 }").unwrap(), "{ \"DataVersion\": 5023 }");
    for damaged in ["", "[]", "{\"a\": ", "{} {}", &"[".repeat(100_000)] {
        assert_eq!(upgrade(damaged).unwrap_err().kind(), ErrorKind::Malformed);
    }
}

#[test]
fn items_nested_as_deeply_as_nbt_allows_are_upgraded() {
    let bundle = |inner: Compound, _| {
        compound! { "id": "minecraft:bundle", "Count": 1i8, "tag": compound! { "Items": Value::list([inner]) } }
    };
    let nested = (0..170).fold(compound! { "id": "minecraft:grass", "Count": 1i8 }, bundle);
    let upgraded = run(Upgrader::default(), Kind::Item, nested.into(), DataVersion(3465)).unwrap();
    assert!(upgraded.to_string().contains(r#"[{count:1,id:"minecraft:short_grass"}]"#));
}

#[test]
fn text_packed_into_text_over_and_over_is_refused() {
    let show = |name: String, _| {
        let item = serde_json::json!({ "id": "bow", "components": { "minecraft:custom_name": name } });
        serde_json::json!({ "hoverEvent": { "action": "show_item", "contents": item } }).to_string()
    };
    let packed =
        |times| run(Upgrader::default(), Kind::Text, (0..times).fold("1".into(), show).into(), DataVersion(4189));
    assert!(packed(3).is_ok());
    assert_eq!(packed(4), Err(ErrorKind::Limit));
}

#[test]
fn the_walk_equals_one_walk_per_fix_and_two_legs_equal_one() {
    for case in case::all() {
        let whole = |upgrader| run(upgrader, case.kind, case.input.clone(), case.from());
        let direct = whole(Upgrader::default());
        assert_eq!(direct, whole(Upgrader::default().one_walk_per_fix()), "{}", case.place);
        for stop in [1343, 2586, 3465, 3955, 4290, 4671].map(DataVersion).into_iter().filter(|&stop| stop > case.from())
        {
            let legs =
                whole(Upgrader::to(stop).unwrap()).and_then(|half| run(Upgrader::default(), case.kind, half, stop));
            assert_eq!(direct, legs, "{}, stopping at {stop}", case.place);
        }
    }
}

/// Counts down through the values of a tree, and replaces the one at which the count runs out.
fn replace_nth(value: &mut Value, count: &mut usize, new: &Value) {
    *count = count.wrapping_sub(1);
    match value {
        _ if *count == usize::MAX => value.clone_from(new),
        Value::List(list) => list.iter_mut().for_each(|value| replace_nth(value, count, new)),
        Value::Compound(fields) => fields.iter_mut().for_each(|(_, value)| replace_nth(value, count, new)),
        _ => {}
    }
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::List(list) => list.iter().map(size).sum(),
        Value::Compound(fields) => fields.iter().map(|(_, value)| size(value)).sum(),
        _ => 0,
    }
}

#[test]
fn nonsense_in_place_of_any_value_never_panics() {
    let nonsense = r#"[-128b, -1, 0, 2147483647, -2147483648, -9223372036854775808L, float(NaN), 1e308d, "", "é{[", "]\uD800",
        "a b", [], [[]], [1, "a"], [{}], {}, {id: 1}, [B;], [B; -1b], [I;], [I; -1], [L;], [L; -1L]]"#;
    let nonsense = nonsense.parse::<Value>().unwrap().as_list().unwrap().to_vec();
    let cases: Vec<Case> = case::all();
    let edits = prop::collection::vec((any::<Index>(), select(nonsense)), 1..3);
    proptest!(support::seeded(20_000), |(case in 0..cases.len(), edits in edits)| {
        let (case, mut input) = (&cases[case], cases[case].input.clone());
        for (place, new) in edits {
            let mut count = place.index(size(&input));
            replace_nth(&mut input, &mut count, &new);
        }
        let result = run(Upgrader::default(), case.kind, input, case.from());
        prop_assert!(matches!(result, Ok(_) | Err(ErrorKind::Malformed | ErrorKind::Unsupported)), "{}: {result:?}", case.place);
    });
}
