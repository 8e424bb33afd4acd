//! The folder given as `--out`.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Sealed;
use crate::{Context, Error, Result, durable};

/// A folder from which the last report has been removed, so that a run that dies leaves no stale pass.
/// Dropping it before it is published removes what has been written.
#[derive(Debug)]
pub struct OutDir {
    path: PathBuf,
    /// Whether the folder was made for this report.
    made: bool,
    published: bool,
}

impl OutDir {
    /// Creates the folder, and removes `report.json`, `junit.xml`, `report.html` and `failures/*.json`, but nothing else.
    pub fn clear(path: &Path) -> Result<Self> {
        let made = !path.exists();
        fs::create_dir_all(path).in_file(path)?;
        remove_report(path)?;
        // A read-only folder is found out now, and not after the work.
        tempfile::tempfile_in(path).in_file(path)?;
        Ok(Self { path: path.to_owned(), made, published: false })
    }

    /// As [`clear`](Self::clear), but refuses if that would remove one of the reports in `inputs`.
    pub fn clear_sparing(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let report =
            |path: &Path| if path.is_dir() { path.join("report.json") } else { path.into() }.canonicalize().ok();
        if report(path).is_some_and(|doomed| inputs.iter().any(|input| report(input).as_ref() == Some(&doomed))) {
            return Err(Error::invalid("is one of the reports to read; give --out another folder").at(path.display()));
        }
        Self::clear(path)
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `junit.xml`, `report.html` or `failures/<name>.json`.
    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        durable::confine(Path::new(name))?;
        durable::replace(&self.path.join(name), text.as_bytes())
    }

    /// Writes `report.json`, atomically. It comes last: its presence says that the other files are whole.
    pub fn publish(mut self, report: &Sealed) -> Result<()> {
        self.write("report.json", &report.to_json()).map(|()| self.published = true)
    }
}

/// Half of a report, such as a `junit.xml` alone, could be taken for a pass.
impl Drop for OutDir {
    fn drop(&mut self) {
        if !self.published && remove_report(&self.path).is_ok() && self.made {
            let _ = fs::remove_dir(&self.path);
        }
    }
}

fn remove_report(path: &Path) -> Result<()> {
    for name in ["report.json", "junit.xml", "report.html"] {
        remove(&path.join(name))?;
    }
    let failures = path.join("failures");
    if failures.is_symlink() {
        return Err(Error::invalid("is a symbolic link; reports are written only inside --out").at(failures.display()));
    }
    if failures.is_dir() {
        let entries = fs::read_dir(&failures).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in entries.in_file(&failures)? {
            let file = entry.path();
            if file.extension().is_some_and(|extension| extension == "json") && !file.is_dir() {
                remove(&file)?;
            }
        }
        // This fails, as it should, if the folder holds anything of the user's.
        let _ = fs::remove_dir(&failures);
    }
    Ok(())
}

fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error).in_file(file),
        _ => Ok(()),
    }
}
