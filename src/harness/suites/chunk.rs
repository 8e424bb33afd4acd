//! The `chunk` suite.

use crate::harness::Suite;

pub(super) struct ChunkSuite;

impl Suite for ChunkSuite {
    fn name(&self) -> &'static str {
        "chunk"
    }

    fn about(&self) -> &'static str {
        "Chunks, loaded and saved"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
