//! The `upgrade` suite.

use crate::harness::Suite;

pub(super) struct UpgradeSuite;

impl Suite for UpgradeSuite {
    fn name(&self) -> &'static str {
        "upgrade"
    }

    fn about(&self) -> &'static str {
        "Data from before and after an upgrade"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
