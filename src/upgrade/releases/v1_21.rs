//! Fixes of 1.21.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
