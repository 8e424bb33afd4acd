//! Operations that upgrade saved data.

use super::Op;

pub(super) const OPS: &[Op] = &[];
