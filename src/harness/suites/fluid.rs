//! The `fluid` suite.

use crate::harness::Suite;

pub(super) struct FluidSuite;

impl Suite for FluidSuite {
    fn name(&self) -> &'static str {
        "fluid"
    }

    fn about(&self) -> &'static str {
        "Fluid states and heights"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
