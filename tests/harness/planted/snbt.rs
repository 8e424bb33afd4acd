//! Faults that the `snbt` suite must catch.
