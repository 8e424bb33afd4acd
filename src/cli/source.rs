//! Opening the PATH of a command, with the flags that reading commands share.
