//! Operations on the saved forms of block and fluid states.

use super::Op;

pub(super) const OPS: &[Op] = &[];
