//! Hashed reports, known differences and shards.
