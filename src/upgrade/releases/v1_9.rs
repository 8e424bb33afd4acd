//! Fixes of 1.9.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
