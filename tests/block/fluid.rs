use chunkproof::BlockPos;
use chunkproof::block::{Registry, StateId};
use chunkproof::fluid::{Fluid, FluidState, FluidTable, FluidWorld};

fn state(id: u8) -> FluidState {
    FluidState::from_id(id).unwrap()
}

#[test]
fn block_states_hold_the_fluids_that_the_game_gives_them() {
    for (block, fluid) in [
        ("water[level=0]", 18),
        ("water[level=1]", 15),
        ("water[level=7]", 9),
        ("water[level=8]", 8),
        ("water[level=15]", 8),
        ("lava[level=0]", 36),
        ("lava[level=2]", 32),
        ("kelp", 18),
        ("bubble_column", 18),
        ("oak_slab[waterlogged=true]", 18),
        ("oak_slab", 0),
        ("waxed_exposed_copper_grate[waterlogged=true]", 17),
        ("copper_grate", 0),
        ("water_cauldron", 0),
    ] {
        let id = Registry::embedded().resolve_state(&block.parse().unwrap()).unwrap().id();
        assert_eq!(FluidTable::embedded().fluid_of(id), Some(state(fluid)), "{block}");
    }
    assert_eq!(FluidTable::embedded().fluid_of(StateId(35_723)), None);
}

#[test]
fn the_census_of_fluids_matches_the_published_table() {
    let mut counts = [0; FluidState::COUNT];
    for block in Registry::embedded().states() {
        counts[usize::from(FluidTable::embedded().fluid_of(block.id()).unwrap().id())] += 1;
    }
    assert_eq!([counts[0], counts[17], counts[18]], [22_334, 8, 13_350]);
    assert_eq!(counts[1..=16].iter().sum::<u32>(), 15);
    assert_eq!(counts[19..].iter().sum::<u32>(), 16);
}

#[test]
fn fluids_become_liquid_blocks() {
    // Water's levels are states 89 to 104, and lava's 105 to 120.
    for (fluid, block) in [(0, 0), (1, 104), (8, 97), (9, 96), (16, 89), (17, 89), (19, 120)] {
        assert_eq!(FluidTable::embedded().block_of(state(fluid)), StateId(block));
    }
}

#[test]
fn own_heights_have_javas_bits() {
    let bits: Vec<u32> = (1..=8).map(|id| state(id).own_height().to_bits()).collect();
    let expected = [0x3DE38E39, 0x3E638E39, 0x3EAAAAAB, 0x3EE38E39, 0x3F0E38E4, 0x3F2AAAAB, 0x3F471C72, 0x3F638E39];
    assert_eq!(bits, expected);
}

#[test]
fn only_a_fluids_own_properties_can_change() {
    let flowing = Fluid::named("flowing_water").unwrap().default_state();
    assert_eq!(flowing.to_string(), "minecraft:flowing_water[falling=true,level=1]");
    assert_eq!(flowing.with("level", "8"), Some(state(8)));
    assert_eq!(flowing.with("falling", "false"), Some(state(9)));
    assert_eq!(flowing.with("level", "0"), None);
    assert_eq!(state(17).with("level", "8"), None);
    assert_eq!(FluidState::EMPTY.with("falling", "false"), None);
    assert_eq!(FluidState::from_id(37), None);
}

/// Gives one answer to each kind of query, `None` being a failure, and logs what was asked.
struct Above(Option<u8>, Option<bool>, Vec<(&'static str, i32)>);

impl FluidWorld for Above {
    type Error = ();

    fn fluid_at(&mut self, pos: BlockPos) -> Result<FluidState, ()> {
        self.2.push(("fluid", pos.y));
        self.0.map(state).ok_or(())
    }

    fn has_sturdy_down_face(&mut self, pos: BlockPos) -> Result<bool, ()> {
        self.2.push(("sturdy", pos.y));
        self.1.ok_or(())
    }
}

#[test]
fn camera_height_asks_in_the_games_order_and_wraps_at_the_top() {
    let top = BlockPos { x: 0, y: i32::MAX, z: 0 };
    for (fluid, above, sturdy, height, asked) in [
        (0, None, None, Ok(0.0), &[][..]),
        (18, None, Some(true), Ok(1.0), &["sturdy"]),
        (18, Some(18), None, Err(()), &["sturdy"]),
        (18, None, Some(false), Err(()), &["sturdy", "fluid"]),
        (18, Some(3), Some(false), Ok(1.0), &["sturdy", "fluid"]),
        (18, Some(36), Some(false), Ok(8.0 / 9.0), &["sturdy", "fluid"]),
        (16, Some(0), None, Ok(8.0 / 9.0), &["fluid"]),
    ] {
        let mut world = Above(above, sturdy, Vec::new());
        assert_eq!(state(fluid).camera_height(&mut world, top), height);
        let asked: Vec<_> = asked.iter().map(|&query| (query, i32::MIN)).collect();
        assert_eq!(world.2, asked);
    }
}
