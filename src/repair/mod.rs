//! Writing a mended copy of a damaged world. The source is only read.
//!
//! ```no_run
//! use chunkproof::{Limits, anvil::Anvil, repair};
//!
//! let report = repair::repair(&Anvil::open("world", &Limits::DEFAULT)?, "mended".as_ref(), &|| {})?;
//! for action in &report.actions {
//!     println!("{action}");
//! }
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod contents;
mod files;
mod mended;
mod plan;
mod report;
mod salvage;
mod slots;
mod uuids;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use mended::Mended;
use plan::Plan;
pub use report::{Action, Outcome, Report};

use crate::anvil::{self, Anvil};
use crate::check::{self, Place};
use crate::durable::{self, Staged};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::region;
use crate::storage::{Form, Storage};

/// Writes a copy of `source` at `destination` with its damage mended, calling `progress` after each chunk of each pass.
///
/// Whatever cannot be mended or placed goes in a folder beside the copy, whose name ends in `.set-aside`.
/// That folder is made only if there is something to put in it.
pub fn repair(source: &Anvil, destination: &Path, progress: &(dyn Fn() + Sync)) -> Result<Report> {
    if source.form() != Form::Region {
        anvil::refuse_inside(source.path(), destination)?;
    }
    let Some(journal) = source.unfinished_save() else { return mend(source, destination, None, progress) };
    let Ok(relative) = journal.strip_prefix(source.root()) else {
        let advice = "a save was cut short here; repair the whole folder that holds it";
        return Err(Error::new(ErrorKind::Conflict, advice).at(journal.display()));
    };
    // The save is finished in a copy, and that copy is mended.
    let scratch = Staged::files(durable::parent(destination))?;
    let mut journal_files = Vec::new();
    for entry in WalkDir::new(&journal) {
        let entry = entry.map_err(io::Error::from).in_file(&journal)?;
        journal_files.extend(
            entry.path().strip_prefix(source.root()).ok().filter(|_| entry.file_type().is_file()).map(Path::to_owned),
        );
    }
    for path in source.walk(&|_| true)?.iter().chain(&journal_files) {
        copy(source, path, &scratch)?;
    }
    let mut whole = Anvil::open(scratch.path(), source.limits())?;
    let action = |outcome, message: &str| Action::new(outcome, Place::file(relative), message);
    match whole.recover() {
        Ok(()) => {
            let finished = action(Outcome::Mended, "finished the save that was cut short");
            mend(&whole, destination, Some((finished, Vec::new())), progress)
        }
        Err(error) if matches!(error.kind(), ErrorKind::Conflict | ErrorKind::Malformed | ErrorKind::Invalid) => {
            let kept =
                action(Outcome::SetAside, "a save was cut short, and cannot be finished now that files have changed");
            mend(source, destination, Some((kept, journal_files)), progress)
        }
        Err(error) => Err(error),
    }
}

/// `save` is what became of an unfinished save, and its files that are to be set aside.
fn mend(
    source: &Anvil,
    destination: &Path,
    save: Option<(Action, Vec<PathBuf>)>,
    progress: &(dyn Fn() + Sync),
) -> Result<Report> {
    let mut plan = Plan::new(source)?;
    if let Some((action, files)) = save {
        plan.actions.push(action);
        plan.originals.extend(files);
    }
    let mut found = check::check(source, progress)?;
    slots::mend(&mut plan, &found.findings)?;
    files::mend(&mut plan, &found.findings)?;
    // Chunks that were lost or misplaced have not been looked into yet.
    if !plan.chunks.is_empty() {
        found = check::check(&Mended(&plan), progress)?;
    }
    contents::mend(&mut plan, &found.findings)?;
    uuids::mend(&mut plan, &found.duplicates)?;

    let mended = Mended(&plan);
    let target = match (source.form(), &mended.regions()?[..]) {
        (Form::Region, [entry]) => region::export_path(destination, entry.key.pos)?,
        (Form::File, _) if mended.files()?.is_empty() => {
            return Err(
                Error::malformed(format!("cannot be mended: {}", plan.actions[0].message)).at(source.path().display())
            );
        }
        _ => destination.components().collect(),
    };
    let set_aside =
        (!plan.originals.is_empty() || !plan.loose.is_empty()).then(|| target.with_added_extension("set-aside"));
    let staged = set_aside.as_deref().map(|folder| stage_set_aside(&plan, folder)).transpose()?;
    let written = anvil::export(&mended, &target, &|_, payload| {
        progress();
        Ok(Some(payload))
    })?;
    staged.map_or(Ok(()), Staged::publish)?;
    let mut actions = plan.actions;
    actions.sort_by(|a, b| a.place.order().cmp(&b.place.order()));
    Ok(Report { written, set_aside, actions })
}

fn stage_set_aside(plan: &Plan<'_>, folder: &Path) -> Result<Staged> {
    let staged = Staged::folder(folder)?;
    for path in &plan.originals {
        copy(plan.source, path, &staged)?;
    }
    for (path, record) in &plan.loose {
        staged.write(path, &record.read(plan.source)?.data)?;
    }
    Ok(staged)
}

fn copy(source: &Anvil, relative: &Path, to: &Staged) -> Result<()> {
    let (path, mut output) = (source.locate(relative), to.create(relative)?);
    output.append_from(&mut File::open(&path).in_file(&path)?).in_file(&path)?;
    output.finish()
}
