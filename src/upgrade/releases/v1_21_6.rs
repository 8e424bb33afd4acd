//! Fixes of 1.21.6.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
