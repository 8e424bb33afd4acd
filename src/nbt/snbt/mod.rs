//! SNBT, the text form of NBT.
