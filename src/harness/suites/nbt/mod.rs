//! The `nbt` suite.

use crate::harness::Suite;

pub(super) struct NbtSuite;

impl Suite for NbtSuite {
    fn name(&self) -> &'static str {
        "nbt"
    }

    fn about(&self) -> &'static str {
        "Binary NBT and its four codecs"
    }

    fn ops(&self) -> &'static [&'static str] {
        &[]
    }
}
