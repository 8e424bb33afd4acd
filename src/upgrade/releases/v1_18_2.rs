//! Fixes of 1.18.2.

use crate::upgrade::fix::Fix;

pub(super) const FIXES: &[Fix] = &[];
