//! The `region` suite.

use crate::harness::Suite;

pub(super) struct RegionSuite;

impl Suite for RegionSuite {
    fn name(&self) -> &'static str {
        "region"
    }

    fn about(&self) -> &'static str {
        "Region files, read and written"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
