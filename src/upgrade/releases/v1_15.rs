//! Fixes of 1.15.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
