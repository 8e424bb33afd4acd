//! Fixes of 1.17.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
