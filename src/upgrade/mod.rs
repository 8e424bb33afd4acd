//! The game's data fixes.
