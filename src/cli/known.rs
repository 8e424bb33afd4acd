//! The file of `--known`, for `run` and `diff`.

use std::path::Path;

use chunkproof::verdict::{Kind, Known};
use chunkproof::{ErrorKind, Result, text};

use super::output;

/// Reads the file, which need not exist if it is to be updated.
pub fn read(file: &Path, kind: Kind, updating: bool) -> Result<Known> {
    if updating { Known::read_or_empty(file, kind) } else { Known::read(file, kind) }.inspect_err(|error| {
        if error.kind() == ErrorKind::NotFound {
            output::note("--update-known makes the file of known differences");
        }
    })
}

pub fn write(known: &Known, file: &Path) -> Result<()> {
    known.write(file)?;
    let listed = text::counted(known.ids().len() as u64, "known difference");
    output::note(format_args!("{} now lists {listed}", file.display()));
    Ok(())
}
