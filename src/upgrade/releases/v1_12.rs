//! Fixes of 1.12.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
