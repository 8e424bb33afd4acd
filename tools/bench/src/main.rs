//! Times chunkproof beside its peers and the floor, interleaved, and prints a table in Markdown.
//!
//! `tools/bench/run` builds what this needs, and passes it on.

mod inputs;
mod library;
mod rows;
mod task;

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use inputs::Inputs;
use rows::{Goal, ROWS, Row, Timed};

/// Each contender runs once a round, and its least time counts.
const ROUNDS: usize = 5;

struct Bench {
    chunkproof: PathBuf,
    peers: Child,
    inputs: Inputs,
    commands_run: Cell<u64>,
}

fn main() {
    let mut args = std::env::args().skip(1);
    let mut path =
        || std::path::absolute(args.next().expect("usage: bench CHUNKPROOF PEERS CORPUS SCRATCH [WORD]…")).unwrap();
    let (chunkproof, peers, corpus, folder) = (path(), path(), path(), path());
    let peers =
        Command::new(peers).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the peers' program starts");
    let mut bench = Bench { chunkproof, peers, inputs: Inputs { corpus, folder }, commands_run: Cell::new(0) };
    let words: Vec<String> = args.collect();

    println!("| Task | Input | Ours | Against | Its time | Ratio | Target |\n|---|---|--:|---|--:|--:|---|");
    for row in ROWS.iter().filter(|row| words.is_empty() || words.iter().any(|word| row.title.contains(word))) {
        row.inputs.iter().for_each(|input| bench.compare(row, input));
    }
    drop(bench.peers.stdin.take());
    bench.peers.wait().unwrap();
}

impl Bench {
    fn compare(&mut self, row: &Row, name: &str) {
        let input = self.inputs.get(name);
        if row.title.contains("store") {
            let worlds = ["world", "small"].into_iter().filter(|world| input.join(world).exists());
            for world in worlds.filter(|world| !input.join(format!("{world}.store")).exists()) {
                self.run_once(&format!("store import {world} {world}.store"), &input);
            }
        }
        let contenders: Vec<Timed> = [row.ours].into_iter().chain(row.against.iter().copied()).collect();
        let mut tasks: Vec<_> = contenders
            .iter()
            .map(|timed| if let Timed::Library(task) = timed { Some(library::prepare(task, &input)) } else { None })
            .collect();
        let mut least = vec![f64::INFINITY; contenders.len()];
        for _ in 0..if name == "large" { 2 } else { ROUNDS } {
            for ((timed, task), least) in contenders.iter().zip(&mut tasks).zip(&mut least) {
                *least = least.min(match *timed {
                    Timed::Library(_) => task::time(task.as_mut().unwrap()),
                    Timed::Peer(task) => self.ask_peers(task, &input),
                    Timed::Command(line) => self.run(&format!("--jobs 1 {line}"), &input).0,
                    Timed::Wall(line) => self.run(line, &input).1,
                });
            }
        }
        writeln!(self.peers.stdin.as_mut().unwrap()).unwrap();

        let (baseline, theirs) = row.against.iter().zip(&least[1..]).min_by(|a, b| a.1.total_cmp(b.1)).unwrap();
        let ours = least[0];
        let (ratio, target) = match row.goal {
            Goal::Cost(most) => {
                (format!("costs {:.2}×", ours / theirs), most.map(|most| (format!("≤ {most}"), ours / theirs <= most)))
            }
            Goal::Speed(least) => (
                format!("{:.2}× as fast", theirs / ours),
                least.map(|least| (format!("≥ {least}"), theirs / ours >= least)),
            ),
        };
        let target = target
            .filter(|_| name == row.inputs[0])
            .map(|(target, met)| target + if met { "" } else { ", **missed**" });
        println!(
            "| {} | {name} | {} | {} | {} | {ratio} | {} |",
            row.title,
            duration(ours),
            label(*baseline),
            duration(*theirs),
            target.unwrap_or_default()
        );
    }

    fn ask_peers(&mut self, task: &str, input: &Path) -> f64 {
        writeln!(self.peers.stdin.as_mut().unwrap(), "{task}\t{}", input.display()).unwrap();
        let mut answer = String::new();
        BufReader::new(self.peers.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
        answer.trim().parse().expect("the peers' program answers")
    }

    /// The least processor time and wall time of a command. A short one is repeated.
    fn run(&self, line: &str, input: &Path) -> (f64, f64) {
        let start = Instant::now();
        let mut least = self.run_once(line, input);
        while start.elapsed().as_millis() < 100 {
            let (processor, wall) = self.run_once(line, input);
            least = (least.0.min(processor), least.1.min(wall));
        }
        least
    }

    fn run_once(&self, line: &str, input: &Path) -> (f64, f64) {
        let mut command = Command::new(&self.chunkproof);
        let (words, stdin) = line.split_once(" < ").map_or((line, None), |(words, file)| (words, Some(file)));
        let block = format!("bench:block_{}", self.commands_run.replace(self.commands_run.get() + 1));
        command.args(words.replace("NEW:BLOCK", &block).split(' ')).current_dir(input).stdout(Stdio::null());
        command.stdin(stdin.map_or_else(Stdio::null, |file| File::open(input.join(file)).unwrap().into()));
        let start = Instant::now();
        let ended = command.spawn().and_then(|child| child.wait4()).unwrap();
        let wall = start.elapsed().as_secs_f64();
        assert_eq!(ended.status.code(), Some(line.ends_with("changed").into()), "`{line}` in {}", input.display());
        let _ = fs::remove_dir_all(input.join("OUT")).or_else(|_| fs::remove_file(input.join("OUT")));
        ((ended.rusage.utime + ended.rusage.stime).as_secs_f64(), wall)
    }
}

fn label(timed: Timed) -> String {
    match timed {
        Timed::Library("inflate world") => "the floor".into(),
        Timed::Library(task) if task.starts_with("inflate") => "both floors".into(),
        Timed::Library("recompress world") => "recompressing".into(),
        Timed::Library("edit") => "the library's tree".into(),
        Timed::Command(line) if line.starts_with("copy-region") => "copying the region".into(),
        Timed::Library(task) if task.starts_with("drain") => "100,000 in 1,000 chunks".into(),
        Timed::Library(_) => "20,000 chunks".into(),
        Timed::Command(line) if line.contains("small") => "20,000 chunks".into(),
        Timed::Peer(task) => task.split_once(": ").unwrap().1.into(),
        Timed::Wall(_) => "one thread".into(),
        Timed::Command(line) => format!("`{line}`"),
    }
}

fn duration(seconds: f64) -> String {
    let (value, unit) = if seconds < 1e-3 { (seconds * 1e6, "µs") } else { (seconds * 1e3, "ms") };
    format!("{value:.digits$} {unit}", digits = usize::from(value < 100.0) + usize::from(value < 10.0))
}
