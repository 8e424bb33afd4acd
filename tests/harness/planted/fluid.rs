//! Faults that the `fluid` suite must catch.
