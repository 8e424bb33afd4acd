//! How much one piece of NBT may take.

use crate::error::{Error, ErrorKind};

/// Bounds on one piece of NBT, enforced before memory is taken.
///
/// ```
/// use chunkproof::Limits;
///
/// let small = Limits { bytes: 2 << 20, ..Limits::DEFAULT };
/// assert_eq!(small.depth, 512);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes, encoded or inflated. Values past [`Limits::MAX_BYTES`] count as that.
    pub bytes: usize,
    /// Tags, list elements included. An array is one node.
    pub nodes: usize,
    /// Nested lists and compounds, the root included. Values past [`Limits::MAX_DEPTH`] count as that.
    pub depth: usize,
}

impl Limits {
    /// 64 MiB, 8 million nodes, and the game's own 512 levels.
    pub const DEFAULT: Self = Self { bytes: 64 << 20, nodes: 8_000_000, depth: 512 };
    /// The most bytes that can be allowed: offsets into NBT have 32 bits.
    pub const MAX_BYTES: usize = i32::MAX as usize;
    /// The deepest nesting that can be allowed: trees are walked by recursion, on ordinary stacks.
    pub const MAX_DEPTH: usize = 1024;

    /// The byte limit in force.
    pub fn max_bytes(&self) -> usize {
        self.bytes.min(Self::MAX_BYTES)
    }

    /// The depth limit in force.
    pub fn max_depth(&self) -> usize {
        self.depth.min(Self::MAX_DEPTH)
    }

    /// Refuses JSON that is nested past the depth limit. It need not be valid.
    pub(crate) fn check_json(&self, json: &str) -> Result<(), Error> {
        let (mut bytes, mut depth, mut quoted) = (json.bytes(), 0usize, false);
        while let Some(byte) = bytes.next() {
            match (byte, quoted) {
                (b'"', _) => quoted = !quoted,
                (b'\\', true) => _ = bytes.next(),
                (b'[' | b'{', false) if depth == self.max_depth() => return Err(self.too_deep()),
                (b'[' | b'{', false) => depth += 1,
                (b']' | b'}', false) => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        Ok(())
    }

    /// The error for input past the byte limit.
    pub fn too_large(&self) -> Error {
        Error::new(ErrorKind::Limit, format!("larger than the limit of {} bytes", self.max_bytes()))
    }

    /// The error for input past the node limit.
    pub fn too_many_nodes(&self) -> Error {
        Error::new(ErrorKind::Limit, format!("more than the limit of {} nodes", self.nodes))
    }

    /// The error for input past the depth limit.
    pub fn too_deep(&self) -> Error {
        Error::new(ErrorKind::Limit, format!("nested deeper than the limit of {} levels", self.max_depth()))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
