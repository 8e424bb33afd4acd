//! Faults that the `registry` suite must catch.
