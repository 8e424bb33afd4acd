//! The `state-codec` suite.

use crate::harness::Suite;

pub(super) struct StateCodecSuite;

impl Suite for StateCodecSuite {
    fn name(&self) -> &'static str {
        "state-codec"
    }

    fn about(&self) -> &'static str {
        "The saved forms of block and fluid states"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
