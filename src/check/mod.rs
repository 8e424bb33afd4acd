//! Finding damage.
