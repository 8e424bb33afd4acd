//! Operations on region files.

use super::Op;

pub(super) const OPS: &[Op] = &[];
