//! Checking the files that are not regions.

use serde::de::IgnoredAny;

use super::{Damage, Finding, Place};
use crate::compression::Codec;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::nbt::Document;
use crate::storage::{self, ChunkKind, FileEntry, FileKind, Form, Storage};
use crate::{region, text};

/// Returns how many files were read.
pub(super) fn check_files(storage: &dyn Storage, files: &[FileEntry], findings: &mut Vec<Finding>) -> Result<u64> {
    let strays = files.iter().filter(|file| is_stray_external(storage, file));
    findings
        .extend(strays.map(|file| Finding::new(Damage::StrayMcc, Place::file(&file.path), "no chunk uses this file")));
    let named = |name: &str| files.iter().find(|file| file.name == name);
    if let (None, Some(backup)) = (named("level.dat"), named("level.dat_old")) {
        let place = Place::file(&backup.path.with_file_name("level.dat"));
        findings.push(Finding::new(Damage::BadFile, place, "it is missing, though level.dat_old is there"));
    }
    let readable = files.iter().filter(|file| file.kind().is_nbt() || file.kind().is_json());
    let check = |found: &mut Vec<Finding>, file: &FileEntry| {
        // Other programs put files of their own formats under these extensions.
        let foreign = |bytes: &[u8]| {
            file.kind() == FileKind::Nbt && storage.form() == Form::World && Codec::detect(bytes) != Codec::Gzip
        };
        let check =
            |bytes: Vec<u8>| if foreign(&bytes) { Ok(()) } else { check_file(file.kind(), &bytes, storage.limits()) };
        if let Err(error) = storage.read_file(file).and_then(check) {
            if storage.form() == Form::File && FileKind::of(&file.path.to_string_lossy()) == FileKind::Other {
                return Err(error.at("not a world, a region or a binary NBT file").at(storage.path().display()));
            }
            found.push(Finding::of_error(Damage::BadFile, Place::file(&file.path), error)?);
        }
        Ok(())
    };
    findings.extend(storage::share_out(readable.clone(), Vec::new, check)?.into_iter().flatten());
    Ok(readable.count() as u64)
}

/// A listing leaves out the `.mcc` files that are in use.
fn is_stray_external(storage: &dyn Storage, file: &FileEntry) -> bool {
    let mut parts = file.path.iter().rev().map(|part| part.to_str().unwrap_or_default());
    parts.next().and_then(region::parse_external_name).is_some()
        && parts.next().map_or(storage.form() == Form::Folder, |folder| ChunkKind::of_folder(folder).is_some())
}

/// Whether these bytes can be read as a file of this kind.
pub(crate) fn check_file(kind: FileKind, bytes: &[u8], limits: &Limits) -> Result<()> {
    if kind.is_json() {
        // The game skips a byte order mark, but reads nothing but UTF-8.
        let json = text::decode(bytes).filter(|_| str::from_utf8(bytes).is_ok());
        let json = json.ok_or_else(|| Error::malformed(text::NOT_TEXT))?;
        serde_json::from_str::<IgnoredAny>(&json)?;
        return limits.check_json(&json);
    }
    let nbt = Codec::detect(bytes).decompress(bytes, limits)?;
    let is_network_form = || Document::nameless(&*nbt, limits).is_ok_and(|nameless| nameless.trailing().is_empty());
    match Document::named(&*nbt, limits) {
        Err(_) if kind == FileKind::Nbt && is_network_form() => Ok(()),
        Ok(level) if kind == FileKind::Level && level.compound()?.compound("Data").is_none() => {
            Err(Error::malformed("has no `Data` compound"))
        }
        parsed => parsed.map(drop),
    }
}
