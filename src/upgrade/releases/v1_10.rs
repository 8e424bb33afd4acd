//! Fixes of 1.10.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
