//! Fluids and their states.
