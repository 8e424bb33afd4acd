//! Saves against real processes: a JVM that holds the lock, and kills.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use chunkproof::anvil::Anvil;
use chunkproof::nbt::{Compound, compound};
use chunkproof::storage::ChunkKey;
use chunkproof::{ChunkPos, ErrorKind, Limits, World};

use crate::build::*;
use crate::support;

/// Starts a child, and returns it with the first of `words` that it prints at the end of a line.
fn start(command: &mut Command, words: &[&'static str]) -> (Child, &'static str) {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let word = lines.find_map(|line| words.iter().copied().find(|word| line.ends_with(word)));
    (child, word.expect("the child ended early"))
}

#[cfg(feature = "cli")]
#[test]
#[ignore = "needs Java"]
fn a_jvm_and_a_save_keep_each_other_out() {
    let folder = Folder::with_world();
    let jvm = || {
        start(Command::new(support::repo("oracle/java/run")).arg("lock").arg(folder.at("world")), &["locked", "busy"])
    };
    let (before, (mut game, said)) = (folder.snapshot("world"), jvm());
    assert_eq!(said, "locked");
    let mut worlds = ["world", "world/region/r.0.0.mca"].map(|path| folder.open(path));
    for world in &mut worlds {
        world.set_block(OVERWORLD, (0, 0, 0), &"dirt".parse().unwrap()).unwrap();
        assert_eq!(world.save().unwrap_err().kind(), ErrorKind::Locked);
    }
    assert!(folder.snapshot("world") == before);
    let read = |path| support::chunkproof(folder.path(), ["inspect", path]).exits(0).stderr;
    assert!(["world", "world/region"].map(read).iter().all(|told| told.contains("the game has this world open")));
    game.wait().unwrap();
    assert_eq!(read("world"), "");
    worlds[0].save().unwrap();
    assert_eq!(folder.open("world").block(OVERWORLD, (0, 0, 0)).unwrap().name(), "minecraft:dirt");

    let anvil = Anvil::open(folder.at("world"), &Limits::DEFAULT).unwrap();
    let _saving = anvil.begin().unwrap();
    let (mut game, said) = jvm();
    game.wait().unwrap();
    assert_eq!(said, "busy");
}

const REGIONS: i32 = 4;
/// Set for the child, to the world that it is to save until it is killed.
const VICTIM: &str = "CHUNKPROOF_TEST_VICTIM";

/// Stamps a chunk of each region and level.dat with one number. On odd ones, a chunk needs a `.mcc` file.
fn save_round(world: &mut World, round: i32) {
    for x in (0..REGIONS).map(|region| region * 32) {
        let padding = vec![0u8; if x == 0 && round % 2 == 1 { 1 << 20 } else { 0 }];
        let root = with(with(terrain(x, 0), "round", round), "padding", padding);
        world.set_chunk_nbt(&ChunkKey::terrain(OVERWORLD, ChunkPos::new(x, 0)), Some(&root)).unwrap();
    }
    world
        .set_file_nbt(&world.file("level.dat").unwrap(), &compound! { "Data": Compound::new(), "round": round })
        .unwrap();
    world.save().unwrap();
}

fn level_round(world: &World) -> i32 {
    world.file_nbt(&world.file("level.dat").unwrap()).unwrap().int("round").unwrap()
}

/// The number on each record, read as the game would.
fn rounds(folder: &Folder) -> Vec<i32> {
    let chunks = (0..REGIONS).map(|x| folder.chunks(&format!("world/region/r.{x}.0.mca"))[&0].int("round").unwrap());
    chunks.chain([level_round(&folder.open("world"))]).collect()
}

#[test]
#[ignore = "starts and kills 200 processes"]
fn a_world_ends_all_old_or_all_new_through_200_kills() {
    if let Some(path) = std::env::var_os(VICTIM) {
        let mut world = World::open(path).unwrap();
        println!("saving");
        return (level_round(&world) + 1..).take(1000).for_each(|round| save_round(&mut world, round));
    }
    let folder = Folder::with_world();
    folder.file("world/region/r.0.0.mca", crate::plain::Plain::new().chunk(0, 3, &terrain(0, 0).to_bytes().unwrap()).0);
    let started = Instant::now();
    (0..4).for_each(|round| save_round(&mut folder.open("world"), round));
    let span = (started.elapsed() / 2).min(Duration::from_millis(200));
    let (mut journals, mut mixed) = (0, 0);
    for kill in 0..200 {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["through_200_kills", "--ignored", "--nocapture"]).env(VICTIM, folder.at("world"));
        let (mut child, _) = start(&mut command, &["saving"]);
        std::thread::sleep(span * kill / 200);
        // Every other kill waits for the short time in which files are being moved.
        while kill % 2 == 1 && !folder.at("world/.chunkproof-save").exists() && child.try_wait().unwrap().is_none() {}
        assert_eq!(child.try_wait().unwrap(), None, "the child ended by itself");
        child.kill().and_then(|()| child.wait()).unwrap();

        let cut = rounds(&folder);
        let (oldest, newest) = (*cut.iter().min().unwrap(), *cut.iter().max().unwrap());
        let mut world = folder.open("world");
        journals += usize::from(world.storage().unfinished_save().is_some());
        mixed += usize::from(oldest < newest);
        world.save().unwrap();
        let ended = rounds(&folder);
        assert!(
            ended.iter().all(|&round| round == ended[0]) && (newest..=oldest + 1).contains(&ended[0]),
            "{cut:?} became {ended:?}"
        );
        assert_eq!(crate::check::report(&folder, "world").findings, []);
    }
    println!("{journals} kills left a journal, and {mixed} left old and new files together");
    assert!(journals > 0, "no kill fell inside a save");
}
