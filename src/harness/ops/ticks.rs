//! Operations on scheduled ticks.

use super::Op;

pub(super) const OPS: &[Op] = &[];
