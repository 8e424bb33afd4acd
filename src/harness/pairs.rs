//! A folder of files from before and after an upgrade, as a reference.

use std::path::Path;

use super::Implementation;
use crate::{Error, ErrorKind, Result};

pub(super) fn open(_folder: &Path) -> Result<Box<dyn Implementation>> {
    Err(Error::new(ErrorKind::Unsupported, "not built yet"))
}
