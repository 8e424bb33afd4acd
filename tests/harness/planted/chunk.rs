//! Faults that the `chunk` suite must catch.
