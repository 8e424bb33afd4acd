//! What upgrading a folder from before 1.13 needs besides the fixes.
