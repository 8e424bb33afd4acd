//! Paletted containers.
