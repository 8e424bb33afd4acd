//! Fixes of 1.14.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
