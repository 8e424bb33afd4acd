//! Scheduled ticks.
