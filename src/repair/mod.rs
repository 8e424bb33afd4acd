//! Mending damage.
