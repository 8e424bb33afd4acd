//! Faults that the `palette` suite must catch.
