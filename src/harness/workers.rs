//! The harness's threads. They block on pipes, so they are not rayon's.

use std::{panic, thread};

use crate::{Context, Result};

/// Enough for an unoptimised candidate to recurse through the deepest case. Untouched pages cost nothing.
const STACK: usize = 256 << 20;

/// Runs `work` on each of `count` threads. A panic is passed on.
pub(super) fn on_each<T: Send>(count: usize, work: impl Fn() -> T + Sync) -> Result<Vec<T>> {
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, &work);
        let threads = (0..count).map(start).collect::<Result<Vec<_>, _>>().at("cannot start a thread")?;
        Ok(threads.into_iter().map(join).collect())
    })
}

/// Runs `work` on one such thread.
pub(super) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    thread::scope(|scope| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).map(join))
        .at("cannot start a thread")
}

fn join<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}
