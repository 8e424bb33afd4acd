//! Faults that the `state-codec` suite must catch.
