//! Fixes of 1.20.5.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
