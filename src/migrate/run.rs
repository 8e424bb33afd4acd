//! Writing the upgraded view to a new place, and finding all that stands in the way.

use std::path::Path;
use std::sync::Arc;

use super::{Options, Report, Survey, View};
use crate::anvil::{self, BUKKIT_PARTS, Exported};
use crate::durable::Staged;
use crate::storage::{self, Form, Storage, share_out};
use crate::{Context, Error, ErrorKind, Result};

/// Called once for each chunk, from any thread.
pub(super) type Progress<'a> = &'a (dyn Fn() + Sync);

/// Writes an upgraded copy of a world, region or file, and publishes it whole or not at all. `source` is only read.
///
/// If a record stops it, the rest is read too, so that the error counts every such record and unknown id.
/// The files split from a `level.dat` with no world around it go in a new folder, `DESTINATION.split`.
pub fn upgrade(
    source: Arc<dyn Storage>,
    destination: &Path,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Report> {
    let view = View::new(Arc::clone(&source), options)?;
    let mut warnings = view.advice(options);
    let write = || {
        let split_off = stage_split_off(&view, destination, &mut warnings)?;
        let written = anvil::export(&view, destination, &|_, payload| {
            progress();
            Ok(Some(payload))
        })?;
        // A `level.dat` must not stand without what was taken from it.
        split_off.map(Staged::publish).transpose().inspect_err(|_| drop(std::fs::remove_file(destination)))?;
        Ok(written)
    };
    let written = { write }().map_err(|error| widen(error, &source, options))?;
    Ok(report(&view, written, options, warnings))
}

fn stage_split_off(view: &View, destination: &Path, warnings: &mut Vec<String>) -> Result<Option<Staged>> {
    if view.split_off.is_empty() {
        return Ok(None);
    }
    let folder = destination.with_added_extension("split");
    let staged = Staged::folder(&folder)?;
    for (name, made) in &view.split_off {
        staged.write(name, &view.admit(made).in_file(view.path())?)?;
    }
    warnings.push(format!("26.1 keeps most of level.dat in other files; put those in {} beside it", folder.display()));
    Ok(Some(staged))
}

pub(super) fn report(view: &View, written: Exported, options: &Options, mut warnings: Vec<String>) -> Report {
    let beside = BUKKIT_PARTS.map(|(suffix, _)| {
        let mut folder = view.path().as_os_str().to_owned();
        folder.push(suffix);
        folder
    });
    let left_out =
        beside.iter().map(Path::new).filter(|folder| view.form() == Form::World && folder.join("level.dat").is_file());
    warnings.extend(left_out.map(|folder| {
        format!("{} was left out; to upgrade a Bukkit world whole, name the server's folder", folder.display())
    }));
    Report { written, data_version: options.target, tally: view.tally(), warnings }
}

/// Replaces the failure of one record with an account of them all.
pub(super) fn widen(error: Error, source: &Arc<dyn Storage>, options: &Options) -> Error {
    if source.form() == Form::File || !matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Unsupported) {
        return error;
    }
    let obstacle =
        survey(Arc::clone(source), options, &|| ()).ok().and_then(|found| found.obstacle(options.drop_unknown_ids));
    obstacle.unwrap_or(error).at("nothing was written")
}

/// Upgrades everything in memory and writes nothing, to find what would stop an upgrade.
pub fn survey(source: Arc<dyn Storage>, options: &Options, progress: Progress<'_>) -> Result<Survey> {
    let view = View::new(source, &Options { drop_unknown_ids: true, ..options.clone() })?.uncompressed();
    let note = |failures: &mut Vec<Error>, failure: Option<Error>| match failure {
        // It would be the same for every chunk.
        Some(error) if error.kind() == ErrorKind::MissingContext => Err(error),
        _ => {
            failures.extend(failure);
            Ok(())
        }
    };
    let mut failures = storage::fold(&view, &view.regions()?, Vec::new, |failures, chunk| {
        progress();
        note(failures, chunk.err())
    })?;
    failures.extend(share_out(view.files()?.iter(), Vec::new, |failures, file| {
        note(failures, view.open_file(file).err())
    })?);
    for (_, made) in &view.split_off {
        view.admit(made)?;
    }
    let mut failures = failures.concat();
    failures.sort_by_cached_key(Error::to_string);
    Ok(Survey { data_version: options.target, tally: view.tally(), failures })
}
