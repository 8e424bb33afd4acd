//! The `store` suite.

use crate::harness::Suite;

pub(super) struct StoreSuite;

impl Suite for StoreSuite {
    fn name(&self) -> &'static str {
        "store"
    }

    fn about(&self) -> &'static str {
        "The engine store"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
