use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use chunkproof::durable::{self, Disk, RealDisk, Staged};
use chunkproof::region::{self, Payload};
use chunkproof::{Codec, ErrorKind, RegionPos};

use crate::names;

/// Notes each write, sync and rename, and fails one of them.
#[derive(Debug)]
struct Failing(Mutex<Vec<String>>, usize);

impl Failing {
    fn note(&self, what: &str, path: &Path) -> io::Result<()> {
        let mut log = self.0.lock().unwrap();
        log.push(format!(
            "{what} {}",
            if path.is_dir() { "folder".into() } else { path.file_name().unwrap().to_string_lossy() }
        ));
        if log.len() == self.1 { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}

impl Disk for Failing {
    fn write(&self, file: &File, path: &Path, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.note("write", path).and_then(|()| RealDisk.write(file, path, offset, bytes))
    }

    fn sync(&self, _: &File, path: &Path) -> io::Result<()> {
        self.note("sync", path)
    }

    fn sync_folder(&self, path: &Path) -> io::Result<()> {
        self.note("sync", path)
    }

    fn rename_new(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.note("rename", to).and_then(|()| RealDisk.rename_new(from, to))
    }
}

#[test]
fn an_export_syncs_before_it_publishes_and_fails_cleanly_at_every_step() {
    let steps = [
        "write c.0.0.mcc",
        "sync c.0.0.mcc",
        "write r.0.0.mca",
        "write r.0.0.mca",
        "sync r.0.0.mca",
        "rename c.0.0.mcc",
        "sync folder",
        "rename r.0.0.mca",
        "sync folder",
    ];
    for fail_at in 0..=steps.len() {
        let (folder, pos) = (tempfile::tempdir().unwrap(), RegionPos::new(0, 0));
        let disk = Arc::new(Failing(Mutex::default(), fail_at));
        let chunk = Ok((pos.chunk(0), Payload { codec: Codec::None, timestamp: 0, data: vec![0; 1 << 20] }));
        let exported = region::export_on(disk.clone(), folder.path(), pos, &mut [chunk].into_iter());
        if fail_at == 0 {
            exported.unwrap();
            assert_eq!(*disk.0.lock().unwrap(), steps);
        } else {
            assert_eq!(exported.unwrap_err().io_kind(), Some(io::ErrorKind::StorageFull));
            assert!(names(folder.path()).is_empty(), "step {fail_at}");
        }
    }
}

#[test]
fn a_folder_that_appears_meanwhile_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let staged = Staged::folder(&folder.path().join("out")).unwrap();
    staged.write("a/b", b"new").unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    assert_eq!(staged.publish().unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!((names(folder.path()), names(&folder.path().join("out"))), (vec!["out".into()], vec![]));
}

#[test]
fn no_path_leads_out_of_a_staged_folder() {
    let folder = tempfile::tempdir().unwrap();
    let staged = Staged::folder(&folder.path().join("out")).unwrap();
    for path in [Path::new("../x"), Path::new("a/../../x"), &folder.path().join("x"), Path::new("")] {
        assert_eq!(staged.write(path, b"").unwrap_err().kind(), ErrorKind::Invalid, "{path:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_new_file_has_ordinary_permissions_and_a_replaced_one_keeps_its_own() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (ours, ordinary) = (folder.path().join("ours"), folder.path().join("ordinary"));
    durable::write_new(&ours, b"1").unwrap();
    fs::write(&ordinary, b"1").unwrap();
    assert_eq!(ours.metadata().unwrap().permissions(), ordinary.metadata().unwrap().permissions());

    fs::set_permissions(&ours, fs::Permissions::from_mode(0o640)).unwrap();
    durable::replace(&ours, b"2").unwrap();
    assert_eq!((ours.metadata().unwrap().permissions().mode() & 0o777, fs::read(&ours).unwrap()), (0o640, b"2".into()));
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_not_written_through() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(folder.path().join("target"), folder.path().join("link")).unwrap();
    assert_eq!(durable::write_new(&folder.path().join("link"), b"").unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(names(folder.path()), ["link"]);
}
