//! The `registry` suite.

use crate::harness::Suite;

pub(super) struct RegistrySuite;

impl Suite for RegistrySuite {
    fn name(&self) -> &'static str {
        "registry"
    }

    fn about(&self) -> &'static str {
        "Block state ids"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
