use chunkproof::DataVersion;
use chunkproof::block::{BlockId, Registry, StateId};

#[test]
fn it_holds_the_blocks_of_26_3() {
    let registry = Registry::embedded();
    assert_eq!(registry.data_version(), DataVersion(5023));
    assert_eq!(registry.blocks().len(), 1286);
    assert_eq!(registry.state_count(), 35_723);
    assert_eq!(registry.state(StateId::AIR).unwrap().name(), "minecraft:air");
    assert_eq!(registry.state(StateId(35_723)), None);
    assert_eq!(registry.block(BlockId(1286)), None);
}

#[test]
fn every_state_resolves_to_its_own_id() {
    let registry = Registry::embedded();
    for (id, state) in registry.states().enumerate() {
        assert_eq!(usize::from(state.id().0), id);
        assert_eq!(registry.find(state.name(), state.properties()), Some(state));
    }
}

#[test]
fn missing_properties_take_the_default_not_the_first_value() {
    let registry = Registry::embedded();
    for name in ["minecraft:acacia_button", "acacia_button", ":acacia_button"] {
        let button = registry.resolve(name, []).unwrap();
        assert_eq!(button.id(), StateId(12_523));
        assert!(button.is_default());
    }
    let button = registry.resolve("acacia_button", [("powered", "true")]).unwrap();
    assert_eq!(button.id(), StateId(12_522));
    assert!(!button.is_default());
    assert_eq!(button.to_block_state().to_string(), "minecraft:acacia_button[face=wall,facing=north,powered=true]");
}

#[test]
fn mistakes_are_refused_with_the_nearest_name() {
    let registry = Registry::embedded();
    for (typed, expected) in [
        ("oak_lgo", "did you mean minecraft:oak_log?"),
        ("minecarft:stone", "did you mean minecraft:stone?"),
        ("oak_log[axes=y]", "(it has axis); did you mean axis?"),
        ("oak_log[axis=Y]", "(its values: x, y, z); did you mean y?"),
        ("furnace[facing=nort]", "did you mean north?"),
        ("water[level=03]", "level cannot be \"03\""),
        ("stone[a=b]", "(it has none)"),
    ] {
        let state = typed.parse().unwrap();
        assert_eq!(registry.find_state(&state), None);
        let message = registry.resolve_state(&state).unwrap_err().to_string();
        assert!(message.contains(expected), "{typed}: {message}");
    }
    let far = registry.resolve("qqqqqqq", []).unwrap_err();
    assert!(!far.to_string().contains("did you mean"));
    let twice = registry.resolve("oak_log", [("axis", "x"), ("axis", "z")]);
    assert!(twice.unwrap_err().to_string().contains("twice"));
}

#[test]
fn names_may_be_bytes_that_are_not_utf_8() {
    let registry = Registry::embedded();
    let log = registry.find(b"minecraft:oak_log", [(b"axis", b"y")]);
    assert_eq!(log.unwrap().id(), StateId(140));
    assert_eq!(registry.block_named(b"\xed\xa0\x80"), None);
}

#[test]
fn another_data_version_is_refused() {
    let registry = Registry::embedded();
    registry.check_version(DataVersion(5023)).unwrap();
    let message = registry.check_version(DataVersion(4903)).unwrap_err().to_string();
    assert!(message.contains("5023") && message.contains("4903"), "{message}");
    assert!(Registry::embedded_for(DataVersion(5023)).is_some());
    assert!(Registry::embedded_for(DataVersion(5022)).is_none());
}
