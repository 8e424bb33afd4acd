//! Faults that the `ticks` suite must catch.
