//! A writer that is killed.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use chunkproof::nbt::Value;
use chunkproof::region::Payload;
use chunkproof::storage::{Changes, Storage};
use chunkproof::store::Store;
use chunkproof::{Codec, World};

use crate::build::{Folder, OVERWORLD, filled, with};
use crate::engine::{LIMITS, key};
use crate::support::copy_folder;

const CHUNKS: i32 = 40;
const WRITER: &str = "CHUNKPROOF_TEST_STORE_WRITER";

/// Fills every chunk with a block that is new to the table, and names it in a file.
fn commit(store: &mut Store, round: u32) {
    let mut changes = Changes::default();
    for x in 0..CHUNKS {
        let noise = (0..200i64).map(|n| (n + i64::from(round)).pow(3).wrapping_mul(0x1e37_79b9_7f4a_7c15));
        let chunk = with(filled(x, 0, &format!("round:{round}")), "noise", Value::LongArray(noise.collect()));
        changes.chunks.insert(key(x), Some(Payload::encode(&chunk.to_bytes().unwrap(), Codec::None, 0)));
    }
    changes.files.insert("round".into(), Some(round.to_string().into()));
    store.commit(&changes).unwrap();
}

/// The round that the store is at, after checking that all of it is.
fn round_of(world: &World) -> u32 {
    let round = String::from_utf8(world.file_bytes(&world.file("round").unwrap()).unwrap()).unwrap();
    for x in 0..CHUNKS {
        assert_eq!(world.block(OVERWORLD, (x * 16, 0, 0)).unwrap().name(), format!("round:{round}"));
    }
    round.parse().unwrap()
}

#[test]
fn killed_at_any_moment_it_opens_with_its_last_commit() {
    if let Some(path) = std::env::var_os(WRITER) {
        let mut store = Store::open(&path, LIMITS).unwrap();
        let first = round_of(&World::open(&path).unwrap()) + 1;
        for round in first..first + 1000 {
            commit(&mut store, round);
            println!("\ncommitted {round}");
        }
        return;
    }
    let folder = Folder::with_world();
    commit(&mut folder.import(), 0);
    let journal = folder.at("store/chunkproof.sqlite-journal");
    for attempt in 0..30 {
        let mut writer = Command::new(std::env::current_exe().unwrap());
        writer.args(["--exact", "crash::killed_at_any_moment_it_opens_with_its_last_commit", "--nocapture"]);
        let mut writer = writer.env(WRITER, folder.at("store")).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut rounds = lines.filter_map(|line| line.strip_prefix("committed ")?.parse::<u32>().ok());
        let first = rounds.next().unwrap();
        // Half of the kills are aimed at the commit itself, which is a small part of a round.
        let start = Instant::now();
        while attempt % 2 == 0 && !journal.exists() && start.elapsed() < Duration::from_secs(1) {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_micros(attempt * attempt * 20));
        writer.kill().unwrap();
        writer.wait().unwrap();

        let (reported, before) = (rounds.last().unwrap_or(first), folder.snapshot("store"));
        assert!((reported..=reported + 1).contains(&round_of(&folder.open("store"))));
        assert!(folder.snapshot("store") == before, "reading wrote to the store");
    }
}

#[test]
fn a_half_written_database_is_rolled_back_for_a_reader_without_being_touched() {
    let folder = Folder::with_world();
    commit(&mut folder.import(), 7);
    let committed = folder.read("store/chunkproof.sqlite");
    let writer = folder.database("store");
    writer.execute_batch("BEGIN; UPDATE chunks SET record = zeroblob(3000); DELETE FROM parts").unwrap();
    writer.cache_flush().unwrap();
    copy_folder(&folder.at("store"), &folder.at("crashed"));
    let before = folder.snapshot("crashed");
    assert!(before.len() == 3 && folder.read("crashed/chunkproof.sqlite") != committed);

    let mut world = folder.open("crashed");
    assert_eq!(round_of(&world), 7);
    assert!(folder.snapshot("crashed") == before);

    world.set_block(OVERWORLD, (1, 1, 1), &"dirt".parse().unwrap()).unwrap();
    world.save().unwrap();
    assert_eq!(folder.names("crashed"), ["chunkproof.sqlite", "level.dat"]);
    assert_eq!(round_of(&folder.open("crashed")), 7);
    assert_eq!(world.block(OVERWORLD, (1, 1, 1)).unwrap().name(), "minecraft:dirt");
}
