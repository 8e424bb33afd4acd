//! Tests that start other programs.

#[cfg(unix)]
mod action;
mod minimal;
mod snbt;
