//! Upgrading a whole folder.
