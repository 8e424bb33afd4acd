//! Blocks and their states.
