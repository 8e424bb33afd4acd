//! Operations on fluids.

use super::Op;

pub(super) const OPS: &[Op] = &[];
