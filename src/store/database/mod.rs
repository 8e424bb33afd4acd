//! Connections to a store's SQLite database.
//!
//! It uses a rollback journal, not a write-ahead log, so that a reader makes no files and needs no
//! right to write.

mod chunks;
mod files;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub(super) use chunks::{RegionRow, Slots};
pub(super) use files::FileReader;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Params, Row, ffi};
use tempfile::TempDir;

use super::level::{FORMAT, check_format};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::storage::STORE_DATABASE;

/// `CPst`.
const APPLICATION_ID: i64 = 0x4350_7374;
/// A database with any other schema is refused, since its views and triggers would run as we read and write.
const SCHEMA: [&str; 6] = [
    "CREATE TABLE chunks(key INTEGER PRIMARY KEY, path TEXT NOT NULL, record BLOB NOT NULL)",
    "CREATE INDEX hashes ON chunks(key & 4294967295)",
    "CREATE TABLE regions(dimension TEXT, kind TEXT, x INT, z INT, path BLOB NOT NULL, slots BLOB, \
     PRIMARY KEY(dimension, kind, x, z)) WITHOUT ROWID",
    "CREATE TABLE files(path BLOB PRIMARY KEY, name TEXT, first INT NOT NULL, last INT NOT NULL, hash INT NOT NULL) \
     WITHOUT ROWID",
    "CREATE TABLE parts(number INTEGER PRIMARY KEY, codec INT NOT NULL, bytes BLOB NOT NULL)",
    "CREATE TABLE notes(name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
];
/// How long to wait for another process's commit, or for its readers.
const PATIENCE: Duration = Duration::from_secs(30);
const CUT_SHORT: &str = "a save was cut short after the store was opened; open it again";

impl From<rusqlite::Error> for Error {
    #[cold]
    fn from(source: rusqlite::Error) -> Self {
        if source.sqlite_extended_error_code() == Some(ffi::SQLITE_READONLY_ROLLBACK) {
            return Self::new(ErrorKind::Conflict, CUT_SHORT);
        }
        let kind = match source.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => ErrorKind::Locked,
            Some(ErrorCode::TooBig) => ErrorKind::Limit,
            Some(
                ErrorCode::SystemIoFailure
                | ErrorCode::DiskFull
                | ErrorCode::CannotOpen
                | ErrorCode::ReadOnly
                | ErrorCode::PermissionDenied
                | ErrorCode::OutOfMemory,
            ) => ErrorKind::Io,
            _ => ErrorKind::Malformed,
        };
        Self::new(kind, source.to_string())
    }
}

/// One connection. Dropping it rolls back what it has not committed.
#[derive(Debug)]
pub(super) struct Rows(Connection);

impl Rows {
    /// Makes a database that no one can see yet, and so needs no journal, and begins a transaction.
    pub fn create(folder: &Path) -> Result<Self> {
        let rows = Self::connect(folder, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
        // Small pages waste little of a record's last page, and keep a small store small.
        rows.0.execute_batch(&format!(
            "PRAGMA page_size = 1024; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -8192;
             BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}; {}",
            SCHEMA.join(";")
        ))?;
        Ok(rows)
    }

    /// Begins a transaction, after rolling back one that was cut short.
    pub fn begin(folder: &Path) -> Result<Self> {
        check_files(folder)?;
        let rows = Self::connect(folder, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        rows.0.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; BEGIN IMMEDIATE")?;
        rows.check_schema().map(|()| rows)
    }

    pub fn commit(self) -> Result<()> {
        self.0.execute_batch("COMMIT")?;
        self.0.close().map_err(|(_, error)| error.into())
    }

    fn connect(folder: &Path, flags: OpenFlags) -> Result<Self> {
        // SQLite would take a relative path that starts with `file:` for a URI.
        let path = std::path::absolute(folder.join(STORE_DATABASE))?;
        let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(PATIENCE)?;
        connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")?;
        Ok(Self(connection))
    }

    fn check_schema(&self) -> Result<()> {
        let number = |pragma| self.0.query_row(pragma, [], |row| row.get::<_, i64>(0));
        if number("PRAGMA application_id")? != APPLICATION_ID {
            return Err(Error::malformed("not the database of a store"));
        }
        check_format(number("PRAGMA user_version")?)?;
        let found = self.all("SELECT sql FROM sqlite_schema LIMIT 7", [], |row| Ok(row.get::<_, String>(0)?))?;
        if found.len() == SCHEMA.len() && SCHEMA.iter().all(|sql| found.iter().any(|found| found == sql)) {
            return Ok(());
        }
        Err(Error::malformed("its tables are not those of a store"))
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(params)?)
    }

    fn one<T>(&self, sql: &str, params: impl Params, read: impl FnOnce(&Row<'_>) -> Result<T>) -> Result<Option<T>> {
        self.0.prepare_cached(sql)?.query_row(params, |row| Ok(read(row))).optional()?.transpose()
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row<'_>) -> Result<T>) -> Result<Vec<T>> {
        self.0.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }

    pub fn note(&self, name: &str) -> Result<Option<String>> {
        self.one("SELECT value FROM notes WHERE name = ?1", [name], |row| Ok(row.get(0)?))
    }

    /// The values of the notes whose names start with `kind` and a space.
    pub fn notes(&self, kind: &str) -> Result<Vec<String>> {
        self.all("SELECT value FROM notes WHERE name > ?1 || ' ' AND name < ?1 || '!'", [kind], |row| Ok(row.get(0)?))
    }

    pub fn put_note(&self, name: &str, value: &str) -> Result<()> {
        self.run("REPLACE INTO notes VALUES (?1, ?2)", [name, value]).map(drop)
    }
}

/// Connections that only read, one for each thread that is reading.
#[derive(Debug)]
pub(super) struct Readers {
    idle: Mutex<Vec<Rows>>,
    folder: PathBuf,
    /// After a crash, a copy of the database that has been rolled back.
    copy: Option<TempDir>,
}

impl Readers {
    pub fn open(folder: &Path) -> Result<Self> {
        check_files(folder)?;
        let mut readers = Self { idle: Mutex::default(), folder: folder.to_owned(), copy: None };
        match readers.with(Rows::check_schema) {
            Err(error) if error.message() == CUT_SHORT => {
                readers.copy = Some(rolled_back_copy(folder).at("rolling back a copy of a save that was cut short")?);
                Ok(readers)
            }
            checked => checked.map(|()| readers),
        }
    }

    /// Whether a save was cut short, and has not been rolled back in the store itself.
    pub fn reads_a_copy(&self) -> bool {
        self.copy.is_some()
    }

    /// Goes back to the store's own database, which a writer has rolled back.
    pub fn drop_copy(&mut self) {
        if self.copy.is_some() {
            (self.idle, self.copy) = (Mutex::default(), None);
        }
    }

    pub fn with<T>(&self, read: impl FnOnce(&Rows) -> Result<T>) -> Result<T> {
        let folder = self.copy.as_ref().map_or(&*self.folder, TempDir::path);
        let idle = self.idle().pop();
        let rows = idle.map_or_else(|| Rows::connect(folder, OpenFlags::SQLITE_OPEN_READ_ONLY), Ok)?;
        read(&rows).inspect(|_| self.idle().push(rows))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Rows>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn beside(folder: &Path, suffix: &str) -> PathBuf {
    folder.join(format!("{STORE_DATABASE}{suffix}"))
}

/// Rolling back is writing, which a reader may not do to its input.
fn rolled_back_copy(folder: &Path) -> Result<TempDir> {
    let copy = tempfile::tempdir()?;
    let stamp = || fs::metadata(beside(folder, "-journal")).and_then(|journal| journal.modified()).ok();
    let before = stamp();
    for suffix in ["-journal", ""] {
        io::copy(&mut File::open(beside(folder, suffix))?, &mut File::create_new(beside(copy.path(), suffix))?)?;
    }
    if stamp() != before {
        return Err(Error::new(ErrorKind::Conflict, "it changed while it was being read; open it again"));
    }
    Rows::begin(copy.path()).map(|_| copy)
}

/// Refuses whatever would make SQLite write to a store that is only being read, or to a file outside it.
///
/// Closing the database here can end a POSIX lock that another thread holds through SQLite, which is why
/// writers also lock the folder.
fn check_files(folder: &Path) -> Result<()> {
    /// Ends a journal that names another file, which SQLite would delete after rolling back.
    const SUPER_JOURNAL: [u8; 8] = [0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7];
    let eight_bytes = |suffix, from| match beside(folder, suffix).symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok([0; 8]),
        found if !found.as_ref().is_ok_and(fs::Metadata::is_file) => {
            found?;
            Err(Error::malformed(format!("{STORE_DATABASE}{suffix} must be an ordinary file, not a link")))
        }
        _ => {
            let mut bytes = [0; 8];
            // SQLite itself reports a file that is too short, or that cannot be read.
            let _ = File::open(beside(folder, suffix))
                .and_then(|mut file| file.seek(from).and_then(|_| file.read_exact(&mut bytes)));
            Ok(bytes)
        }
    };
    if eight_bytes("", SeekFrom::Start(18))?[..2].contains(&2) || beside(folder, "-wal").symlink_metadata().is_ok() {
        let advice = "it has been given a write-ahead log; undo that with `PRAGMA journal_mode = DELETE`";
        return Err(Error::new(ErrorKind::Unsupported, advice));
    } else if eight_bytes("-journal", SeekFrom::End(-8))? == SUPER_JOURNAL {
        return Err(Error::malformed("its journal refers to another file, which that of a store never does"));
    }
    Ok(())
}
