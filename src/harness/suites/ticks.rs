//! The `ticks` suite.

use crate::harness::Suite;

pub(super) struct TicksSuite;

impl Suite for TicksSuite {
    fn name(&self) -> &'static str {
        "ticks"
    }

    fn about(&self) -> &'static str {
        "Scheduled ticks, saved and run"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
