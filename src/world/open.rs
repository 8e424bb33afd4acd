//! Choosing the back end for a path.

use std::path::Path;

use crate::anvil::Anvil;
use crate::error::Result;
use crate::limits::Limits;
use crate::storage::Storage;

/// Opens exactly what `path` names, with the back end that keeps it. Here `level.dat` is one NBT file.
///
/// In a build without the `store` feature, a store is refused.
pub fn open_storage(path: &Path, limits: &Limits) -> Result<Box<dyn Storage>> {
    #[cfg(feature = "store")]
    if crate::storage::is_store(path) {
        return Ok(Box::new(crate::store::Store::open(path, limits)?));
    }
    Ok(Box::new(Anvil::open(path, limits)?))
}
