//! Blocks and biomes of saved chunks.
