//! Comparing worlds.
