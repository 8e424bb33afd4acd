//! Fixes of 1.11.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
