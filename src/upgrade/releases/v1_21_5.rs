//! Fixes of 1.21.5.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
