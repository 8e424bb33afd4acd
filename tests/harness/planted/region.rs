//! Faults that the `region` suite must catch.
