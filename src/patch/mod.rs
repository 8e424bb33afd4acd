//! Patches between worlds.
