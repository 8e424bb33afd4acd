use chunkproof::block::Registry;
use chunkproof::nbt::{Compound, Document};
use chunkproof::tick::{GAME_CAP, Priority, SavedTick, Scheduler, TickList};
use chunkproof::{BlockPos, ChunkPos, Limits, Result};

const HOME: ChunkPos = ChunkPos::new(0, 0);

fn read(chunk: &str) -> Result<Vec<SavedTick<&'static str>>> {
    let document = Document::named(chunk.parse::<Compound>()?.to_bytes()?, &Limits::DEFAULT)?;
    TickList::Blocks.read(document.compound()?, HOME, |id| Some(Registry::embedded().block_named(id)?.name()))
}

fn at(x: i32) -> BlockPos {
    BlockPos::new(x, 0, 0)
}

/// Two chunks along x, with ticks of (x, trigger, priority).
fn scheduler(ticks: &[(i32, i64, i32)]) -> Scheduler<()> {
    let mut scheduler = Scheduler::new();
    (0..2).for_each(|x| scheduler.load(ChunkPos::new(x, 0), []));
    for &(x, trigger, priority) in ticks {
        scheduler.schedule((), at(x), trigger, Priority::clamped(priority));
    }
    scheduler
}

fn drain(scheduler: &mut Scheduler<()>, now: i64, cap: usize) -> Vec<i32> {
    let mut ran = Vec::new();
    scheduler.run(now, cap, |_| true, |_, tick| ran.push(tick.pos.x));
    ran
}

#[test]
fn saved_numbers_narrow_and_ticks_outside_the_chunk_are_dropped() {
    let ticks = read("{block_ticks:[{i:sand,x:-0.9,y:-2.9f,z:4294967297L,t:-3b,p:9},{i:sand,x:16,y:0,z:0,t:0,p:0}]}");
    let expected =
        SavedTick { kind: "minecraft:sand", pos: BlockPos::new(0, -2, 1), delay: -3, priority: Priority::clamped(3) };
    assert_eq!(ticks.unwrap(), [expected]);
    assert_eq!(read("{fluid_ticks:[1]}").unwrap(), []);
}

#[test]
fn a_bad_entry_is_an_error_that_names_it() {
    let why = |list: &str| read(&format!("{{block_ticks:{list}}}")).unwrap_err().to_string();
    assert_eq!(why("[{i:cheese,x:99,y:2,z:3,t:0,p:0}]"), "block_ticks[0]: unknown type `cheese` at (99, 2, 3)");
    assert_eq!(why("[{i:sand,x:1,y:2,z:3,t:0}]"), "block_ticks[0]: `p` is missing");
    assert_eq!(why("[{i:sand,x:a}]"), "block_ticks[0]: x: expected a number, found String");
    assert_eq!(why("[{i:sand,x:1,y:2,z:3,t:0,p:0},1]"), "block_ticks[1]: expected a Compound, found Int");
    assert_eq!(why("{}"), "block_ticks: expected a List, found Compound");
}

#[test]
fn writing_keeps_every_other_field_and_the_chunks_own_layout() {
    let list = "[{i:'minecraft:sand',x:1,y:2,z:3,t:4,p:-1}]";
    for layout in ["{a:1b,block_ticks:@,fluid_ticks:[1]}", "{a:1b,Level:{TileTicks:@,b:2}}"] {
        let (full, mut chunk) = (layout.replace('@', list), layout.replace('@', "[]").parse::<Compound>().unwrap());
        TickList::Blocks.write(&mut chunk, &read(&full).unwrap(), |&name| name.into());
        assert_eq!(chunk, full.parse().unwrap());
    }
}

#[test]
fn triggers_order_a_chunk_but_not_the_turns_of_chunks() {
    assert_eq!(drain(&mut scheduler(&[(0, 2, -3), (1, 1, 3), (16, 2, 0), (2, 3, 0)]), 2, GAME_CAP), [16, 1, 0]);
}

#[test]
fn an_urgent_tick_overtakes_those_that_the_cap_left() {
    let mut scheduler = scheduler(&[(0, 1, 0), (1, 1, 0), (2, 1, 0)]);
    assert_eq!(drain(&mut scheduler, 1, 1), [0]);
    assert!(!scheduler.schedule((), at(1), 0, Priority::NORMAL));
    assert!(scheduler.schedule((), at(0), 1, Priority::clamped(-1)));
    assert_eq!(drain(&mut scheduler, 1, GAME_CAP), [0, 1, 2]);
}

#[test]
fn a_game_tick_runs_at_most_65_536() {
    let mut scheduler = scheduler(&[]);
    (0..65_537).for_each(|y| assert!(scheduler.schedule((), BlockPos::new(y % 32, y, 0), 0, Priority::NORMAL)));
    assert_eq!(drain(&mut scheduler, 0, GAME_CAP).len(), 65_536);
    assert_eq!(scheduler.pending(), 1);
}

#[test]
fn saving_and_loading_keep_the_order_and_the_time_left() {
    let saved = scheduler(&[(2, 110, 0), (1, 110, 0), (0, 95, 0)]).save(HOME, 100).unwrap();
    assert_eq!(saved.iter().map(|tick| tick.delay).collect::<Vec<_>>(), [10, 10, -5]);
    let mut reloaded = Scheduler::new();
    reloaded.load(HOME, saved);
    assert!(reloaded.is_scheduled((), at(1)));
    reloaded.unpack(HOME, 500);
    assert_eq!(drain(&mut reloaded, 509, GAME_CAP), [0]);
    assert_eq!(drain(&mut reloaded, 510, GAME_CAP), [2, 1]);
}

#[test]
fn an_area_may_be_the_whole_world_or_inside_out() {
    let [min, max] = [i32::MIN, i32::MAX].map(|n| BlockPos::new(n, n, n));
    let mut scheduler = scheduler(&[(0, 1, 0)]);
    scheduler.copy_area(min, max, at(16));
    scheduler.clear_area(max, min);
    assert_eq!(scheduler.pending(), 2);
    scheduler.clear_area(min, max);
    assert_eq!(scheduler.pending(), 0);
}
