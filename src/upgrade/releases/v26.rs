//! Fixes of 26.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
