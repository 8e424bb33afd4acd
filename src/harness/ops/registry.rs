//! Operations on block state ids.

use super::Op;

pub(super) const OPS: &[Op] = &[];
