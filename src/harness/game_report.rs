//! The game's `blocks.json`, as a reference.

use std::path::Path;

use super::Implementation;
use crate::{DataVersion, Error, ErrorKind, Result};

pub(super) fn open(_file: &Path, _version: Option<DataVersion>) -> Result<Box<dyn Implementation>> {
    Err(Error::new(ErrorKind::Unsupported, "not built yet"))
}
