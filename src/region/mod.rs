//! Region files.
