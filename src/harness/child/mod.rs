//! An adapter: an implementation in child processes.

mod process;

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

pub use process::end_children;
use process::{Fault, Process};

use super::{Answer, Hello, Implementation, Request};
use crate::{Context, Error, Result};

/// An adapter program. It gets one long-lived process for each thread that asks, restarted whenever it misbehaves.
pub struct Adapter {
    command: Vec<String>,
    timeout: Duration,
    hello: Hello,
    idle: Mutex<Vec<Process>>,
    health: Mutex<Health>,
}

/// What keeps a hopeless adapter from taking a timeout for each of thousands of cases.
#[derive(Default)]
struct Health {
    /// The longest wait for an answer. `None` until there has been one.
    slowest: Option<Duration>,
    timeouts: u32,
    crashes: u32,
    failed_starts_in_a_row: u32,
    last_fault: Option<Answer>,
}

impl Health {
    const TIMEOUTS: u32 = 3;
    const CRASHES: u32 = 20;
    const FAILED_STARTS: u32 = 3;

    /// The answer to every request from now on, if the adapter has never answered or no longer starts.
    fn given_up(&self) -> Option<Answer> {
        let mute = self.slowest.is_none() && (self.timeouts >= Self::TIMEOUTS || self.crashes >= Self::CRASHES);
        let why = |last: &str| format!("not asked, since the adapter answers nothing; the last time, it {last}");
        match self.last_fault.as_ref().filter(|_| mute || self.failed_starts_in_a_row >= Self::FAILED_STARTS)? {
            Answer::TimedOut(last) => Some(Answer::TimedOut(why(last))),
            Answer::Crashed(last) => Some(Answer::Crashed(why(last))),
            _ => None,
        }
    }

    /// How long to wait. An adapter that keeps hanging gets twenty times its slowest answer, and at least a second.
    fn patience(&self, timeout: Duration) -> Duration {
        match self.slowest {
            Some(slowest) if self.timeouts >= Self::TIMEOUTS => (slowest * 20).max(Duration::from_secs(1)).min(timeout),
            _ => timeout,
        }
    }

    fn note(&mut self, fault: &Answer) {
        *(if matches!(fault, Answer::TimedOut(_)) { &mut self.timeouts } else { &mut self.crashes }) += 1;
        self.last_fault = Some(fault.clone());
    }
}

impl Adapter {
    /// How long an answer may take, unless told otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    /// Starts `command` and greets it. The command is split into words as a shell would, but no shell runs it.
    ///
    /// `timeout` is how long one answer may take, for each MiB of its request begun.
    pub fn start(command: &str, timeout: Duration) -> Result<Self> {
        let words = if Path::new(command).is_file() { Some(vec![command.to_owned()]) } else { shlex::split(command) };
        let started = words
            .filter(|words| !words.is_empty())
            .ok_or_else(|| Error::invalid("it is empty, or a quote is not closed"))
            .and_then(|words| Ok((Process::start(&words, timeout)?, words)));
        let ((process, hello), command) = started.with_place(|| format!("cannot start the adapter `{command}`"))?;
        Ok(Self { command, timeout, hello, idle: Mutex::new(vec![process]), health: Mutex::default() })
    }

    fn health(&self) -> std::sync::MutexGuard<'_, Health> {
        self.health.lock().expect("no thread panics while holding it")
    }

    fn take_process(&self) -> Result<Process> {
        if let Some(process) = self.idle.lock().expect("no thread panics while holding it").pop() {
            return Ok(process);
        }
        let started = Process::start(&self.command, self.timeout);
        let mut health = self.health();
        health.failed_starts_in_a_row = if started.is_ok() { 0 } else { health.failed_starts_in_a_row + 1 };
        Ok(started?.0)
    }

    /// Sends `requests` down one process, and adds to `answers` until it misbehaves.
    fn exchange(&self, requests: &[&Request], answers: &mut Vec<Answer>) -> Result<(), Fault> {
        if let Some(answer) = self.health().given_up() {
            return Err(Fault { answer, certain: true });
        }
        let exchanged = match self.take_process() {
            Ok(mut process) => {
                let patience = self.health().patience(self.timeout);
                let exchanged = process.exchange(requests, patience, answers);
                let mut health = self.health();
                health.slowest = health.slowest.max(process.slowest());
                drop(health);
                exchanged.map(|()| self.idle.lock().expect("no thread panics while holding it").push(process))
            }
            Err(error) => {
                Err(Fault { answer: Answer::Crashed(format!("could not be restarted: {error}")), certain: true })
            }
        };
        exchanged.inspect_err(|fault| self.health().note(&fault.answer))
    }

    fn one_at_a_time(&self, requests: &[&Request], answers: &mut Vec<Answer>) {
        for request in requests {
            if let Err(fault) = self.exchange(&[request], answers) {
                answers.push(fault.answer);
            }
        }
    }
}

impl Implementation for Adapter {
    fn hello(&self) -> &Hello {
        &self.hello
    }

    fn answer(&self, request: &Request) -> Answer {
        self.answer_all(&[request]).remove(0)
    }

    fn answer_all(&self, requests: &[&Request]) -> Vec<Answer> {
        let mut answers = Vec::with_capacity(requests.len());
        while let Err(fault) = self.exchange(&requests[answers.len()..], &mut answers) {
            let first = answers.len();
            if fault.certain {
                answers.push(fault.answer);
            } else {
                // Answers that were still in its buffer died with it, so a later request may be the one to blame.
                self.one_at_a_time(&requests[first..], &mut answers);
                if !answers[first..].iter().any(Answer::is_fault) {
                    answers[first] = fault.answer;
                }
            }
            if answers.len() >= requests.len() {
                break;
            }
        }
        answers
    }
}
