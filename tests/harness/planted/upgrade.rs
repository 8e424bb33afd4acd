//! Faults that the `upgrade` suite must catch.
