//! Fixes of 1.13.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
