//! Fixes of 1.18.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
