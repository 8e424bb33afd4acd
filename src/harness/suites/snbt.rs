//! The `snbt` suite.

use crate::harness::Suite;

pub(super) struct SnbtSuite;

impl Suite for SnbtSuite {
    fn name(&self) -> &'static str {
        "snbt"
    }

    fn about(&self) -> &'static str {
        "NBT as text, parsed and printed"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
