//! Whole worlds: layouts, editing, saving, copying, checking and repairing.

#[cfg(feature = "cli")]
mod block_commands;
mod build;
mod check;
#[cfg(feature = "cli")]
mod commands;
mod crash;
mod edit;
mod export;
mod faults;
mod layouts;
mod live;
#[cfg(all(unix, feature = "cli"))]
mod manual;
#[path = "../support/plain_region.rs"]
mod plain;
mod repair;
mod save;
mod shared;
#[path = "../support/mod.rs"]
mod support;
