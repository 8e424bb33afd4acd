//! Everything that differs between operating systems.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(crate) use os::*;

/// Moves a file or folder to a name that must be free. It needs no hard links.
pub(crate) fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            renamed => return Ok(renamed?),
        }
    }
    // This file system cannot refuse for us, so the name is claimed first. A folder needs no claim:
    // no system renames over one that holds anything.
    if from.is_dir() {
        return if to.symlink_metadata().is_ok() {
            Err(io::ErrorKind::AlreadyExists.into())
        } else {
            fs::rename(from, to)
        };
    }
    drop(File::create_new(to)?);
    fs::rename(from, to).inspect_err(|_| drop(fs::remove_file(to)))
}

/// Keeps a program's threads within `ulimit -v`, if that is set. Call it before starting any.
///
/// glibc reserves 64 MiB of addresses for each thread's heap, so that a dozen idle threads would use up a gigabyte.
pub fn share_heaps_if_capped() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        #[allow(unsafe_code, reason = "mallopt takes two integers, and changes only the allocator's settings")]
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 2)
        };
    }
}

#[cfg(unix)]
mod os {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::{FileExt, MetadataExt};
    use std::path::Path;

    use rustix::io::Errno;

    /// A path from the bytes of its name, if this system can have such a name.
    #[cfg(feature = "store")]
    pub(crate) fn path_from_bytes(bytes: &[u8]) -> Option<std::path::PathBuf> {
        Some(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into())
    }

    pub(crate) fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        file.read_exact_at(buffer, offset)
    }

    pub(crate) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }

    pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
        match File::open(path)?.sync_all() {
            // Some network file systems cannot sync a folder, and do not need to.
            Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
            synced => synced,
        }
    }

    /// Takes the lock that Java's `FileChannel.tryLock` takes. `flock` would not conflict with it.
    pub(crate) fn try_lock(file: &File) -> io::Result<bool> {
        match rustix::fs::fcntl_lock(file, rustix::fs::FlockOperation::NonBlockingLockExclusive) {
            Err(Errno::AGAIN | Errno::ACCESS) => Ok(false),
            locked => Ok(locked.map(|()| true)?),
        }
    }

    /// Whether another process holds that lock. Asking takes none.
    pub(crate) fn is_locked(file: &File) -> bool {
        let wanted = rustix::process::Flock::from(rustix::process::FlockType::WriteLock);
        rustix::process::fcntl_getlk(file, &wanted).is_ok_and(|holder| holder.is_some())
    }

    /// Keeps our own other processes and threads out of a folder while the handle is open.
    pub(crate) fn try_lock_folder(path: &Path) -> io::Result<Option<File>> {
        let folder = File::open(path)?;
        match folder.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            // Some network file systems lock only files.
            locked => Ok(locked.ok().map(|()| folder)),
        }
    }

    /// Fails if a file in the folder `from` could not be renamed into `folder`.
    pub(crate) fn can_move_into(folder: &Path, from: &Path) -> io::Result<()> {
        let metadata = folder.metadata()?;
        if metadata.dev() != from.metadata()?.dev() {
            return Err(io::ErrorKind::CrossesDevices.into());
        } else if metadata.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the folder is read-only"));
        }
        Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?)
    }

    /// What tells a file from another of the same size and modification time.
    pub(crate) fn identity(metadata: &Metadata) -> [i64; 3] {
        [metadata.ino() as i64, metadata.ctime(), metadata.ctime_nsec()]
    }

    /// Gives a file the owner and permissions of another, so that a server can still write what root saved.
    pub(crate) fn inherit(path: &Path, from: &Metadata) -> io::Result<()> {
        inherit_owner(path, from);
        let permissions = from.permissions();
        if path.metadata()?.permissions() == permissions { Ok(()) } else { std::fs::set_permissions(path, permissions) }
    }

    /// Only root may give a file away; anyone else's stays their own.
    pub(crate) fn inherit_owner(path: &Path, from: &Metadata) {
        if std::os::unix::fs::lchown(path, Some(from.uid()), Some(from.gid())).is_err() {
            let _ = std::os::unix::fs::lchown(path, None, Some(from.gid()));
        }
    }

    /// Makes a child lead a process group, so that it can be ended together with its own children.
    #[cfg(feature = "harness")]
    pub(crate) fn own_process_group(command: &mut std::process::Command) {
        std::os::unix::process::CommandExt::process_group(command, 0);
    }

    /// Ends the group of a child that was started with [`own_process_group`].
    #[cfg(feature = "harness")]
    pub(crate) fn kill_process_group(pid: u32) {
        use rustix::process::{Pid, Signal};
        // To the system, group 1 means every process.
        if let Some(pid) = i32::try_from(pid).ok().filter(|&pid| pid > 1).and_then(Pid::from_raw) {
            let _ = rustix::process::kill_process_group(pid, Signal::KILL);
        }
    }
}

#[cfg(windows)]
mod os {
    use std::fs::{File, Metadata, TryLockError};
    use std::io;
    use std::os::windows::fs::{FileExt, MetadataExt};
    use std::path::Path;

    /// A colon would name a drive or a stream.
    #[cfg(feature = "store")]
    pub(crate) fn path_from_bytes(bytes: &[u8]) -> Option<std::path::PathBuf> {
        str::from_utf8(bytes).ok().filter(|text| !text.contains(':')).map(Into::into)
    }

    pub(crate) fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut done = 0;
        while done < buffer.len() {
            match file.seek_read(&mut buffer[done..], offset + done as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                read => done += read,
            }
        }
        Ok(())
    }

    pub(crate) fn write_at(mut file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
        io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
        io::Write::write_all(&mut file, bytes)
    }

    /// NTFS journals its folders.
    pub(crate) fn sync_folder(_path: &Path) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn try_lock(file: &File) -> io::Result<bool> {
        match file.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// A locked file cannot be read here.
    pub(crate) fn is_locked(file: &File) -> bool {
        file.seek_read(&mut [0], 0).is_err()
    }

    /// The lock on `session.lock` belongs to its handle here, so it keeps our own threads out too.
    pub(crate) fn try_lock_folder(_path: &Path) -> io::Result<Option<File>> {
        Ok(None)
    }

    pub(crate) fn can_move_into(_folder: &Path, _from: &Path) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn identity(metadata: &Metadata) -> [i64; 3] {
        [metadata.creation_time() as i64, 0, 0]
    }

    /// A new file takes its access rights from its folder.
    pub(crate) fn inherit(_path: &Path, _from: &Metadata) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn inherit_owner(_path: &Path, _from: &Metadata) {}

    #[cfg(feature = "harness")]
    pub(crate) fn own_process_group(command: &mut std::process::Command) {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }

    #[cfg(feature = "harness")]
    pub(crate) fn kill_process_group(pid: u32) {
        let _ = std::process::Command::new("taskkill").args(["/F", "/T", "/PID", &pid.to_string()]).output();
    }
}
