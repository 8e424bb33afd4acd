//! Operations on NBT as text.

use super::Op;

pub(super) const OPS: &[Op] = &[];
