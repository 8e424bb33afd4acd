//! The `corpus` suite.

use crate::harness::Suite;

pub(super) struct CorpusSuite;

impl Suite for CorpusSuite {
    fn name(&self) -> &'static str {
        "corpus"
    }

    fn about(&self) -> &'static str {
        "The real files given with --world"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
