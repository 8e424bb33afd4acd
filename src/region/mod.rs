//! Region files: up to 1,024 compressed chunks behind a header, with the largest in `.mcc` files.
//!
//! ```
//! use chunkproof::region::{self, Payload, Region};
//! use chunkproof::{ChunkPos, Codec, Limits};
//!
//! let pos = ChunkPos::new(-1, 5);
//! let payload = Payload::encode(&[10, 0, 0, 0], Codec::Zlib, 1_700_000_000);
//! let files = region::to_files(pos.region(), [Ok((pos, payload.clone()))])?;
//!
//! let region = Region::from_files(pos.region(), files, &Limits::DEFAULT)?;
//! assert_eq!(region.read(pos)?, Some(payload));
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod header;
mod name;
mod payload;
mod position;
mod read;
mod search;
mod write;

use std::collections::BTreeMap;

pub(crate) use header::SLOTS;
pub use header::{Location, SECTOR};
pub use name::{external_name, file_name, parse_external_name, parse_file_name};
pub use payload::Payload;
pub use position::stated_position;
pub use read::Region;
pub(crate) use write::export_path;
pub use write::{MAX_INLINE, RegionWriter, export, export_on, to_files};

/// A region in memory: its `.mca` and `.mcc` files, by name.
pub type Files = BTreeMap<String, Vec<u8>>;

/// In a record's codec byte: the data is in a `.mcc` file.
const EXTERNAL: u8 = 128;
/// A record starts with its length and its codec.
const RECORD_HEAD: usize = 5;
