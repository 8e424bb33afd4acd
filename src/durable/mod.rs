//! File writes that survive a crash.
