//! The engine store.
