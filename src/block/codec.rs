//! Block states in JSON and NBT, as the game reads and writes them.
