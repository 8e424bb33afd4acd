//! What our side and the peers' share: reading an input, and timing a task.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use rustix::time::{ClockId, clock_gettime};

/// One run over a whole input. Whatever it prepared beforehand is not timed.
pub type Task = Box<dyn FnMut()>;

/// A task that hands each item to `work`.
pub fn each<T: 'static, R>(items: Vec<T>, mut work: impl FnMut(&T) -> R + 'static) -> Task {
    Box::new(move || items.iter().for_each(|item| drop(std::hint::black_box(work(item)))))
}

thread_local! {
    static UNTIMED: Cell<f64> = const { Cell::new(0.0) };
}

/// The processor time used so far, less that of [`untimed`] work.
fn now() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9 - UNTIMED.get()
}

/// Does work inside a task without counting it.
#[allow(dead_code, reason = "no peer's task needs it")]
pub fn untimed<T>(work: impl FnOnce() -> T) -> T {
    let (start, result) = (now(), work());
    UNTIMED.set(UNTIMED.get() + now() - start);
    result
}

/// Seconds of processor time that one run takes, over enough runs to outlast the clock's grain.
pub fn time(task: &mut Task) -> f64 {
    let (start, mut runs) = (now(), 0);
    while now() - start < 0.03 {
        // The batch grows, so that reading the clock does not count against a tiny task.
        let batch = runs / 2 + 1;
        (0..batch).for_each(|_| task());
        runs += batch;
    }
    (now() - start) / f64::from(runs)
}

/// The files in a folder of an input, sorted.
pub fn files(input: &Path, folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(input.join(folder)).expect("the input was prepared");
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A sample of the input's records, as uncompressed NBT.
pub fn records(input: &Path) -> Vec<Vec<u8>> {
    files(input, "nbt").iter().map(|path| fs::read(path).unwrap()).collect()
}

/// A sample of its records as SNBT that every peer reads.
pub fn texts(input: &Path) -> Vec<String> {
    files(input, "snbt").iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// A sample of its packed sections: the palette's size, and the big-endian words.
pub fn sections(input: &Path) -> Vec<(usize, Vec<u8>)> {
    let split = |bytes: Vec<u8>| (usize::from(u16::from_be_bytes([bytes[0], bytes[1]])), bytes[2..].to_vec());
    files(input, "sections").iter().map(|path| split(fs::read(path).unwrap())).collect()
}

/// A fixed, scattered series of cells, each with one of `states` values.
pub fn edits(states: u64) -> Vec<(usize, u16)> {
    let mut seed = 5023u64;
    let mut next = move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        seed >> 33
    };
    (0..32_768).map(|_| ((next() % 4096) as usize, (next() % states * 31) as u16)).collect()
}
