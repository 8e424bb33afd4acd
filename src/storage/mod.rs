//! The trait behind a world.
