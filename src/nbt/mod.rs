//! NBT, the game's tree format, in binary and as text.
//!
//! There is one decoder. [`Document`] validates the bytes once and gives a literal, borrowed view
//! ([`ValueRef`]). The editable tree ([`Value`]) is built from that view, and the game's normalising
//! happens there: the last duplicate key wins, list wrappers are removed, and -0.0 becomes 0.0.
//!
//! ```
//! use chunkproof::nbt::{Document, compound};
//! use chunkproof::Limits;
//!
//! let bytes = compound! { "id": "minecraft:cow", "Health": 10.0f32 }.to_bytes()?;
//!
//! let document = Document::named(&bytes[..], &Limits::DEFAULT)?;
//! let view = document.compound()?;
//! assert_eq!(view.int("Health"), Some(10));
//!
//! let mut tree = view.to_compound();
//! tree.insert("Health", 4.5f32);
//! assert_eq!(tree.to_bytes()?.len(), bytes.len());
//! # Ok::<(), chunkproof::Error>(())
//! ```

// Functions that recursion passes through are force-inlined only in optimised builds. Unoptimised, their
// merged frames would overflow an ordinary stack before the depth limit.

mod array;
mod compound;
mod document;
mod load;
mod mutf8;
mod number;
mod path;
mod scan;
pub mod snbt;
pub(crate) mod splice;
mod string;
mod tag;
mod value;
mod view;
mod window;
mod write;

pub use array::ArrayRef;
pub use compound::Compound;
pub use document::Document;
pub use mutf8::NbtStr;
pub use number::Number;
pub use path::{Path, Step};
pub use string::NbtString;
pub use tag::Tag;
pub use value::Value;
pub use view::{CompoundRef, Elements, Entries, ListRef, ValueRef};
pub use write::Writer;

#[doc(inline)]
pub use crate::__compound as compound;
