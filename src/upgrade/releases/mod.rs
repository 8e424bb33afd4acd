//! The restructuring fixes, by the release that brought them.

mod recurring;
mod v1_10;
mod v1_11;
mod v1_12;
mod v1_13;
mod v1_14;
mod v1_15;
mod v1_16;
mod v1_17;
mod v1_18;
mod v1_18_2;
mod v1_19;
mod v1_20;
mod v1_20_5;
mod v1_21;
mod v1_21_5;
mod v1_21_6;
mod v1_9;
mod v26;

use super::fix::Fix;

pub(super) const ALL: &[&[Fix]] = &[
    v1_9::FIXES,
    v1_10::FIXES,
    v1_11::FIXES,
    v1_12::FIXES,
    v1_13::FIXES,
    v1_14::FIXES,
    v1_15::FIXES,
    v1_16::FIXES,
    v1_17::FIXES,
    v1_18::FIXES,
    v1_18_2::FIXES,
    v1_19::FIXES,
    v1_20::FIXES,
    v1_20_5::FIXES,
    v1_21::FIXES,
    v1_21_5::FIXES,
    v1_21_6::FIXES,
    v26::FIXES,
];
