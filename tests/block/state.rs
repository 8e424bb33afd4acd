use chunkproof::block::BlockState;

#[test]
fn properties_are_sorted_and_the_last_duplicate_wins() {
    let state = BlockState::new("mod:pipe", [("z", "1"), ("a", "2"), ("z", "3")]);
    assert_eq!(state.to_string(), "mod:pipe[a=2,z=3]");
    assert_eq!(state, BlockState::new("mod:pipe", [("a", "2"), ("z", "3")]));
}

#[test]
fn a_stored_name_is_kept_as_it_is() {
    assert_eq!(BlockState::named("Stone").to_string(), "Stone");
}

#[test]
fn edits_keep_the_order() {
    let mut state = BlockState::new("a:b", [("m", "1")]);
    state.set("z", "2");
    state.set("a", "3");
    state.set("m", "4");
    assert!(state.remove("z"));
    assert!(!state.remove("z"));
    state.rename("a:c");
    assert_eq!(state.to_string(), "a:c[a=3,m=4]");
}

#[test]
fn typed_states_are_read() {
    for (typed, expected) in [
        ("stone", "minecraft:stone"),
        (":stone[]", "minecraft:stone"),
        ("mod:a/b[z=1,a=2]", "mod:a/b[a=2,z=1]"),
        (" oak_log[ axis = x, ] ", "minecraft:oak_log[axis=x]"),
    ] {
        assert_eq!(typed.parse::<BlockState>().unwrap().to_string(), expected);
    }
}

#[test]
fn malformed_states_are_refused_with_the_cause() {
    for (typed, cause) in [
        ("", "an id is"),
        ("Stone", "lower-case"),
        ("a:b:c", "an id is"),
        ("log[axis=y", "closing"),
        ("log[axis=y]x", "closing"),
        ("log[axis]", "key=value"),
        ("log[axis=]", "key=value"),
        ("log[a=1,,b=2]", "key=value"),
        ("log[a=1][b=2]", "key=value"),
        ("log[a=1,a=1]", "twice"),
    ] {
        let message = typed.parse::<BlockState>().unwrap_err().to_string();
        assert!(message.contains(cause), "{typed}: {message}");
    }
}
