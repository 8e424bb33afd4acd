//! Faults that the `nbt` suite must catch.
