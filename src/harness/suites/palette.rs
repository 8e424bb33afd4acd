//! The `palette` suite.

use crate::harness::Suite;

pub(super) struct PaletteSuite;

impl Suite for PaletteSuite {
    fn name(&self) -> &'static str {
        "palette"
    }

    fn about(&self) -> &'static str {
        "Packed containers of blocks and biomes"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
