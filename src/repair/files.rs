//! Mending the files that are not regions.

use super::Outcome;
use super::plan::Plan;
use crate::check::{Damage, Finding, check_file};
use crate::error::Result;
use crate::storage::{FileEntry, Storage};

pub(super) fn mend(plan: &mut Plan<'_>, findings: &[Finding]) -> Result<()> {
    for Finding { damage, place, message, .. } in findings {
        if !matches!(damage, Damage::StrayMcc | Damage::BadFile) {
            continue;
        }
        let removed = plan.files.remove(&place.path).map(|(file, _)| file);
        if removed.is_some() {
            plan.set_aside(place, message);
        }
        // The game keeps the previous level.dat and the previous file of each player.
        let mut backup = place.path.clone().into_os_string();
        backup.push("_old");
        let Some((backup, _)) = plan.files.get(std::path::Path::new(&backup)).cloned() else { continue };
        let file = removed.unwrap_or_else(|| FileEntry { name: "level.dat".into(), path: place.path.clone() });
        if check_file(file.kind(), &plan.source.read_file(&backup)?, plan.source.limits()).is_ok() {
            plan.note(Outcome::Recovered, place, format!("taken from {}", backup.path.display()));
            plan.files.insert(file.path.clone(), (file, backup));
        } else if !plan.originals.contains(&place.path) {
            plan.note(Outcome::Kept, place, format!("{message}, and cannot be read"));
        }
    }
    Ok(())
}
