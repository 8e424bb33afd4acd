//! Faults that the `store` suite must catch.
