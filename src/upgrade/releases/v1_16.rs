//! Fixes of 1.16.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
