//! Fixes of 1.19.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
