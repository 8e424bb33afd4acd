//! A file layer that fails on demand, and works out what a power cut could leave.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use chunkproof::durable::{Disk, RealDisk};

/// Files by relative path. A folder has `None`.
pub type Image = BTreeMap<PathBuf, Option<Arc<Vec<u8>>>>;

/// A name in a folder, which is known by its node.
type Name = (usize, OsString);

/// A change to names. It is whole or absent after a power cut, and is certain once `folder` is synced.
#[derive(Debug)]
struct Link {
    node: usize,
    from: Option<Name>,
    to: Option<Name>,
    folder: usize,
    synced: bool,
}

#[derive(Debug, Default)]
struct Contents {
    written: Arc<Vec<u8>>,
    synced: Arc<Vec<u8>>,
}

#[derive(Debug, Default)]
struct State {
    /// Node 0 is the root. A folder has `None`.
    nodes: Vec<Option<Contents>>,
    links: Vec<Link>,
    operations: usize,
    images: Vec<Image>,
}

/// What goes wrong, at which operation.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// Nothing; each state that a crash could leave is noted.
    Watch,
    /// Nothing, and nothing is noted.
    None,
    /// This operation fails.
    Once(usize),
    /// From this operation on there is no room: writes stop half way, and no name can be made.
    Full(usize),
    /// This operation and all later ones fail, as if the process had been killed.
    Dead(usize),
}

#[derive(Debug)]
pub struct Faulty {
    root: PathBuf,
    fault: Mutex<Fault>,
    state: Mutex<State>,
}

impl State {
    fn names(&self, kept: impl Fn(usize) -> bool) -> BTreeMap<Name, usize> {
        let mut names = BTreeMap::new();
        for (_, link) in self.links.iter().enumerate().filter(|(index, link)| link.synced || kept(*index)) {
            // A node has one name, so a rename takes it from wherever the surviving changes left it.
            if link.from.is_some() {
                names.retain(|_, node| *node != link.node);
            }
            names.extend(link.to.clone().map(|to| (to, link.node)));
        }
        names
    }

    fn image(&self, kept: impl Fn(usize) -> bool, data_kept: bool) -> Image {
        let (names, mut image, mut folders) = (self.names(kept), Image::new(), vec![(0, PathBuf::new())]);
        while let Some((folder, path)) = folders.pop() {
            for ((_, name), &node) in names.iter().filter(|((parent, _), _)| *parent == folder) {
                let bytes =
                    self.nodes[node].as_ref().map(|file| if data_kept { &file.written } else { &file.synced }.clone());
                folders.extend(bytes.is_none().then(|| (node, path.join(name))));
                image.insert(path.join(name), bytes);
            }
        }
        image
    }

    /// A kill keeps everything. A power cut keeps none of the unsynced names, all, only one, or all but one.
    fn note_crashes(&mut self) {
        let mut images = vec![self.image(|_| true, true), self.image(|_| true, false), self.image(|_| false, false)];
        for one in (0..self.links.len()).filter(|&index| !self.links[index].synced) {
            images.extend([self.image(|index| index == one, false), self.image(|index| index != one, false)]);
        }
        for image in images {
            if !self.images.contains(&image) {
                self.images.push(image);
            }
        }
    }

    fn node(&self, path: &Path) -> usize {
        let names = self.names(|_| true);
        path.iter().fold(0, |folder, name| names[&(folder, name.to_owned())])
    }

    fn name(&self, path: &Path) -> Name {
        (self.node(path.parent().unwrap()), path.file_name().unwrap().to_owned())
    }

    fn link(&mut self, node: usize, from: Option<&Path>, to: Option<&Path>) {
        let (from, to) = (from.map(|path| self.name(path)), to.map(|path| self.name(path)));
        let folder = to.as_ref().or(from.as_ref()).unwrap().0;
        self.links.push(Link { node, from, to, folder, synced: false });
    }

    fn add(&mut self, path: &Path, contents: Option<Contents>) {
        self.nodes.push(contents);
        self.link(self.nodes.len() - 1, None, Some(path));
    }

    fn file(&mut self, path: &Path) -> &mut Contents {
        let node = self.node(path);
        self.nodes[node].as_mut().unwrap()
    }
}

impl Faulty {
    /// Takes all that is in `root` to be on disk.
    pub fn new(root: &Path, fault: Fault) -> Arc<Self> {
        let mut state = State { nodes: vec![None], ..State::default() };
        for entry in walkdir::WalkDir::new(root).min_depth(1).into_iter().map(Result::unwrap) {
            let bytes = entry.file_type().is_file().then(|| Arc::new(fs::read(entry.path()).unwrap()));
            state.add(
                entry.path().strip_prefix(root).unwrap(),
                bytes.map(|bytes| Contents { written: bytes.clone(), synced: bytes }),
            );
        }
        state.links.iter_mut().for_each(|link| link.synced = true);
        Arc::new(Self { root: root.to_owned(), fault: Mutex::new(fault), state: Mutex::new(state) })
    }

    pub fn set(&self, fault: Fault) {
        *self.fault.lock().unwrap() = fault;
    }

    pub fn operations(&self) -> usize {
        self.state.lock().unwrap().operations
    }

    /// Each distinct state that a crash could have left while it was watching.
    pub fn crashes(&self) -> Vec<Image> {
        self.state.lock().unwrap().images.clone()
    }

    /// What is certain to survive a power cut now.
    pub fn durable(&self) -> Image {
        self.state.lock().unwrap().image(|_| false, false)
    }

    fn step(
        &self,
        needs_room: bool,
        path: &Path,
        act: impl FnOnce(&mut State, &Path) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut state, fault) = (self.state.lock().unwrap(), *self.fault.lock().unwrap());
        state.operations += 1;
        match fault {
            Fault::Once(at) if state.operations == at => return Err(io::Error::other("a passing fault")),
            Fault::Full(at) if state.operations >= at && needs_room => return Err(io::ErrorKind::StorageFull.into()),
            Fault::Dead(at) if state.operations >= at => return Err(io::Error::other("killed")),
            _ => act(&mut state, path.strip_prefix(&self.root).unwrap())?,
        }
        if matches!(fault, Fault::Watch) {
            state.note_crashes();
        }
        Ok(())
    }

    fn moved(&self, from: &Path, to: &Path, rename: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.step(true, to, |state, to| {
            let from = from.strip_prefix(&self.root).unwrap();
            rename().map(|()| state.link(state.node(from), Some(from), Some(to)))
        })
    }
}

impl Disk for Faulty {
    fn create(&self, path: &Path) -> io::Result<File> {
        self.step(true, path, |state, at| RealDisk.create(path).map(|_| state.add(at, Some(Contents::default()))))?;
        File::options().write(true).open(path)
    }

    fn write(&self, file: &File, path: &Path, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut start = offset as usize;
        for half in bytes.chunks(bytes.len().div_ceil(2)) {
            self.step(true, path, |state, at| {
                let written = Arc::make_mut(&mut state.file(at).written);
                written.extend_from_slice(&vec![0; (start + half.len()).saturating_sub(written.len())]);
                written[start..start + half.len()].copy_from_slice(half);
                RealDisk.write(file, path, start as u64, half)
            })?;
            start += half.len();
        }
        Ok(())
    }

    fn sync(&self, _: &File, path: &Path) -> io::Result<()> {
        self.step(true, path, |state, at| {
            let file = state.file(at);
            file.synced = file.written.clone();
            Ok(())
        })
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        self.step(true, path, |state, at| RealDisk.create_folder(path).map(|()| state.add(at, None)))
    }

    fn sync_folder(&self, path: &Path) -> io::Result<()> {
        self.step(false, path, |state, at| {
            let folder = state.node(at);
            state.links.iter_mut().filter(|link| link.folder == folder).for_each(|link| link.synced = true);
            Ok(())
        })
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.moved(from, to, || RealDisk.rename(from, to))
    }

    fn rename_new(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.moved(from, to, || RealDisk.rename_new(from, to))
    }

    /// A folder goes one name at a time, as it really does.
    fn remove(&self, path: &Path) -> io::Result<()> {
        for entry in walkdir::WalkDir::new(path).contents_first(true).sort_by_file_name() {
            let entry = entry?;
            self.step(false, entry.path(), |state, at| {
                RealDisk.remove(entry.path()).map(|()| state.link(state.node(at), Some(at), None))
            })?;
        }
        Ok(())
    }
}

/// Writes an image out as real files.
pub fn restore(image: &Image, root: &Path) {
    fs::create_dir_all(root).unwrap();
    for (path, bytes) in image {
        bytes
            .as_ref()
            .map_or_else(|| fs::create_dir(root.join(path)), |bytes| fs::write(root.join(path), &**bytes))
            .unwrap();
    }
}
