//! Operations on a store.

use super::Op;

pub(super) const OPS: &[Op] = &[];
