//! Records from before 1.18.
