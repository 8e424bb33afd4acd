//! Operations on the four codecs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Op, Operation, Written};
use crate::harness::wire::Bytes;
use crate::{Codec, Limits, Result};

pub(super) const OPS: &[Op] = &[Op::of::<Compress>(), Op::of::<Decompress>()];

/// Compresses bytes into any whole stream that inflates to them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Compress {
    /// The format to write.
    pub codec: Codec,
    /// The data.
    pub bytes: Bytes,
}

impl Operation for Compress {
    const NAME: &'static str = "compression.compress";
    type Output = Written;

    fn answer(self) -> Result<Written> {
        Ok(self.codec.compress(&self.bytes.0).into())
    }
}

/// Inflates a stream, checking its checksums.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Decompress {
    /// The format of the stream.
    pub codec: Codec,
    /// The stream.
    pub bytes: Bytes,
}

impl Operation for Decompress {
    const NAME: &'static str = "compression.decompress";
    type Output = Written;

    fn answer(self) -> Result<Written> {
        Ok(self.codec.decompress(&self.bytes.0, &Limits::DEFAULT)?.to_vec().into())
    }
}
