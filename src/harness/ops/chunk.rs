//! Operations on a saved chunk.

use super::Op;

pub(super) const OPS: &[Op] = &[];
