//! Operations on paletted containers.

use super::Op;

pub(super) const OPS: &[Op] = &[];
