//! One running adapter: its pipes, its deadlines and its end.

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;

use crate::durable::platform;
use crate::harness::{Answer, Hello, Request};
use crate::{Error, Result};

/// The process groups that are running; `None` once the program is ending, when no more may start.
static RUNNING: Mutex<Option<BTreeSet<u32>>> = Mutex::new(Some(BTreeSet::new()));

/// The bytes of standard error that are kept.
const TAIL: usize = 1500;
/// Runtimes take a while to start, however short the timeout for an answer is.
const LEAST_TIME_TO_START: Duration = Duration::from_secs(5);
/// How long an adapter gets to end by itself.
const GRACE: Duration = Duration::from_millis(500);
const MIB: usize = 1 << 20;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every adapter, with whatever each has started, and lets no more start. Call it before exiting on a signal.
///
/// Threads that were waiting on an adapter stay blocked, so that no report blames it for the interruption.
pub fn end_children() {
    lock(&RUNNING).take().into_iter().flatten().for_each(platform::kill_process_group);
}

/// The list of running groups. Blocks for good if the program is ending.
fn with_running<T>(change: impl FnOnce(&mut BTreeSet<u32>) -> T) -> T {
    if let Some(running) = lock(&RUNNING).as_mut() {
        return change(running);
    }
    loop {
        thread::park();
    }
}

/// A process misbehaved, and was ended.
pub(super) struct Fault {
    pub answer: Answer,
    /// Whether the first request without an answer is surely the one to blame.
    pub certain: bool,
}

enum Trouble {
    Ended,
    Silent(Duration),
    Broke(String),
}

pub(super) struct Process {
    child: Child,
    /// To a thread that writes, since an adapter may never read. Dropping it closes the adapter's input.
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    /// Output that is not yet a whole line lies in `pending[taken..]`.
    pending: Vec<u8>,
    taken: usize,
    tail: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when standard error ends.
    tail_done: Receiver<()>,
    next_id: u64,
    slowest: Option<Duration>,
    ended: bool,
}

impl Process {
    pub fn start(command: &[String], timeout: Duration) -> Result<(Self, Hello)> {
        let mut process = Self::spawn(command).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::invalid(format!(
                "there is no program {:?} (no shell is used: for `cd`, `&&` or `X=y`, write sh -c '…')",
                command[0]
            )),
            _ => error.into(),
        })?;
        let mut answers = Vec::new();
        let greeted = process.exchange(&[&Request::hello()], timeout.max(LEAST_TIME_TO_START), &mut answers);
        process.slowest = None;
        let why = match greeted.map_or_else(|fault| fault.answer, |()| answers.remove(0)) {
            Answer::Ok(hello) => match Hello::deserialize(hello) {
                Ok(hello) => return Ok((process, hello)),
                Err(error) => format!("its answer to `hello` is wrong: {error}"),
            },
            Answer::Rejected(why) | Answer::Unsupported(why) => format!("it refused `hello`: {why}"),
            Answer::Crashed(how) => format!("asked for `hello`, it {how}"),
            Answer::TimedOut(how) => format!("asked for `hello` (is each answer flushed?), it {how}"),
        };
        Err(Error::invalid(why))
    }

    fn spawn(words: &[String]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        platform::own_process_group(&mut command);
        let mut child = with_running(|running| command.spawn().inspect(|child| _ = running.insert(child.id())))?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three were piped");
        };
        let (input, to_write) = mpsc::channel::<Vec<u8>>();
        let (read, output) = mpsc::sync_channel(16);
        let (tail_open, tail_done) = mpsc::channel();
        let tail = Arc::<Mutex<VecDeque<u8>>>::default();
        let process = Self {
            child,
            input: Some(input),
            output,
            pending: Vec::new(),
            taken: 0,
            tail: tail.clone(),
            tail_done,
            next_id: 0,
            slowest: None,
            ended: false,
        };
        thread::Builder::new().spawn(move || to_write.iter().try_for_each(|lines| stdin.write_all(&lines)))?;
        thread::Builder::new().spawn(move || drain(stdout, |bytes| read.send(bytes.to_vec()).is_ok()))?;
        thread::Builder::new().spawn(move || {
            let _open = tail_open;
            drain(stderr, |bytes| {
                let mut tail = lock(&tail);
                tail.extend(&bytes[bytes.len().saturating_sub(TAIL)..]);
                let extra = tail.len().saturating_sub(TAIL);
                tail.drain(..extra);
                true
            });
        })?;
        Ok(process)
    }

    /// The longest that it has taken over an answer, if it has given any.
    pub fn slowest(&self) -> Option<Duration> {
        self.slowest
    }

    /// Sends all of `requests` at once, and adds their answers to `answers`. After a fault, the process is dead.
    pub fn exchange(
        &mut self,
        requests: &[&Request],
        timeout: Duration,
        answers: &mut Vec<Answer>,
    ) -> Result<(), Fault> {
        let (first_id, mut lines) = (self.next_id, Vec::new());
        let mut sizes = Vec::with_capacity(requests.len());
        for request in requests {
            let start = lines.len();
            request.write_line(self.next_id, &mut lines);
            sizes.push(lines.len() - start);
            self.next_id += 1;
        }
        if let Some(input) = &self.input {
            // If the writer has stopped, the adapter has closed its input; its output will show what became of it.
            let _ = input.send(lines);
        }
        for (id, size) in (first_id..).zip(sizes) {
            let timeout = timeout.saturating_mul((size / MIB + 1) as u32);
            // Deflate inflates at most 1,032-fold, and the largest NBT is 86 MiB in base64.
            let longest_line = size.saturating_mul(1100).saturating_add(8 * MIB).min(256 * MIB);
            let asked = Instant::now();
            match self.read_line(timeout, longest_line).and_then(|line| parse_answer(line, id).map_err(Trouble::Broke))
            {
                Ok(answer) => answers.push(answer),
                Err(trouble) => return Err(self.fault(trouble, requests.len() == 1)),
            }
            self.slowest = self.slowest.max(Some(asked.elapsed()));
        }
        Ok(())
    }

    fn read_line(&mut self, timeout: Duration, longest: usize) -> Result<&[u8], Trouble> {
        let asked = Instant::now();
        let mut searched = self.taken;
        loop {
            if let Some(offset) = memchr::memchr(b'\n', &self.pending[searched..]) {
                let start = std::mem::replace(&mut self.taken, searched + offset + 1);
                return Ok(&self.pending[start..searched + offset]);
            }
            self.pending.drain(..std::mem::take(&mut self.taken));
            searched = self.pending.len();
            if searched > longest {
                return Err(Trouble::Broke(format!("wrote a line of more than {} MiB", longest / MIB)));
            }
            let left = timeout.checked_sub(asked.elapsed()).ok_or(Trouble::Silent(timeout))?;
            match self.output.recv_timeout(left.min(Duration::from_millis(100))) {
                Ok(bytes) => self.pending.extend_from_slice(&bytes),
                Err(RecvTimeoutError::Disconnected) => return Err(Trouble::Ended),
                // Something that it started can hold its output open after it has exited.
                Err(RecvTimeoutError::Timeout) if self.has_exited() => self.kill(),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn fault(&mut self, trouble: Trouble, was_alone: bool) -> Fault {
        let (answer, how, certain): (fn(String) -> Answer, _, _) = match trouble {
            Trouble::Broke(how) => (Answer::Crashed, how, true),
            Trouble::Silent(waited) => (Answer::TimedOut, format!("gave no answer in {waited:.1?}"), was_alone),
            Trouble::Ended => {
                self.wait_briefly();
                let status = self.child.try_wait().ok().flatten();
                let how = status.map_or("closed its output".into(), |status| format!("ended with {status}"));
                (Answer::Crashed, how, was_alone)
            }
        };
        self.kill();
        let _ = self.tail_done.recv_timeout(GRACE);
        let mut tail = lock(&self.tail);
        let how = match String::from_utf8_lossy(tail.make_contiguous()).trim_end() {
            "" => how,
            tail => format!("{how}; it wrote to standard error\n{tail}"),
        };
        Fault { answer: answer(how), certain }
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn wait_briefly(&mut self) {
        let since = Instant::now();
        while !self.has_exited() && since.elapsed() < GRACE {
            thread::sleep(Duration::from_micros(500));
        }
    }

    fn kill(&mut self) {
        if !std::mem::replace(&mut self.ended, true) {
            platform::kill_process_group(self.child.id());
            // Either fails only if the process is already gone.
            let _ = (self.child.kill(), self.child.wait());
            with_running(|running| running.remove(&self.child.id()));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.input = None;
        self.wait_briefly();
        self.kill();
    }
}

/// Passes on what is read from `pipe`, until it ends or `take` says no more.
fn drain(mut pipe: impl Read, mut take: impl FnMut(&[u8]) -> bool) {
    let mut buffer = vec![0; 64 << 10];
    loop {
        match pipe.read(&mut buffer) {
            Ok(size @ 1..) if take(&buffer[..size]) => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}

/// The answer on `line`, or how the line breaks the protocol.
fn parse_answer(line: &[u8], id: u64) -> Result<Answer, String> {
    #[derive(Deserialize)]
    struct Line {
        id: u64,
        ok: Option<Value>,
        rejected: Option<String>,
        unsupported: Option<String>,
    }
    let junk = |why: &dyn std::fmt::Display| {
        let start = String::from_utf8_lossy(&line[..line.len().min(120)]);
        format!("wrote a line that is not an answer ({why}): {start}")
    };
    let parsed: Line = serde_json::from_slice(line).map_err(|error| junk(&error))?;
    if parsed.id != id {
        return Err(format!("answered id {} when id {id} was due", parsed.id));
    }
    match (parsed.ok, parsed.rejected, parsed.unsupported) {
        (Some(result), None, None) => Ok(Answer::Ok(result)),
        (None, Some(why), None) => Ok(Answer::Rejected(why)),
        (None, None, Some(why)) => Ok(Answer::Unsupported(why)),
        _ => Err(junk(&"it needs exactly one of ok, rejected and unsupported")),
    }
}
