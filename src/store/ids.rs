//! Block ids, and the handles that a world gives them.

use compact_str::CompactString;
use foldhash::HashMap;

use crate::error::{Error, ErrorKind, Result};
use crate::nbt::NbtStr;

const AIR: &str = "minecraft:air";
/// Keeps a full table within the default limits on NBT.
const LONGEST_ID: usize = 255;

/// The place of a block's id in a world's [`IdTable`]. It means nothing in another world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub u16);

impl Handle {
    /// `minecraft:air`, in every world.
    pub const AIR: Self = Self(0);
}

/// Whether text has the same bytes in UTF-8 and in NBT.
pub(super) fn is_plain(text: &str) -> bool {
    !text.contains('\0') && (text.is_ascii() || NbtStr::new(text.as_bytes()).is_some())
}

/// Whether a table can hold this id.
pub(super) fn is_id(id: &str) -> bool {
    (1..=LONGEST_ID).contains(&id.len()) && is_plain(id)
}

fn check_id(id: &str) -> Result<()> {
    let rule = "an id has 1 to 255 bytes, with no NUL and no character past U+FFFF";
    if is_id(id) { Ok(()) } else { Err(Error::invalid(format!("{id:?} is not a block id: {rule}"))) }
}

/// The blocks that an engine's packs provide, in order. Air is always the first.
///
/// Registering gives no handle: [`IdTable::bind`] does.
#[derive(Clone, Debug)]
pub struct Registration(Vec<CompactString>);

impl Registration {
    /// Air alone.
    pub fn new() -> Self {
        Self(vec![AIR.into()])
    }

    /// Air, and then these.
    pub fn of<S: AsRef<str>>(ids: impl IntoIterator<Item = S>) -> Result<Self> {
        let mut registration = Self::new();
        ids.into_iter().try_for_each(|id| registration.register(id.as_ref()))?;
        Ok(registration)
    }

    /// Adds a block. One that is registered twice keeps its first place.
    pub fn register(&mut self, id: &str) -> Result<()> {
        check_id(id).map(|()| self.0.push(id.into()))
    }
}

impl Default for Registration {
    fn default() -> Self {
        Self::new()
    }
}

/// A world's block ids. The id at index i owns handle i for the life of the world.
///
/// ```
/// use chunkproof::store::{Handle, IdTable, Registration};
///
/// let mut table = IdTable::new();
/// table.bind(&Registration::of(["a:ore", "b:lamp"])?)?;
///
/// // Pack `a` is removed, and pack `c` is added.
/// let binding = table.bind(&Registration::of(["c:pipe", "b:lamp"])?)?;
/// assert_eq!((binding.appended, binding.live), (1, vec![true, false, true, true]));
/// assert_eq!(binding.registry.handle("b:lamp"), Some(Handle(2)));
/// assert_eq!(binding.registry.id(Handle(1)), None);
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdTable {
    /// An empty id holds the place of one that was lost.
    ids: Vec<CompactString>,
    handles: HashMap<CompactString, Handle>,
}

/// What binding gives.
#[derive(Clone, Debug)]
pub struct Binding {
    /// The registered blocks, with their handles.
    pub registry: BoundRegistry,
    /// How many ids were new to the table.
    pub appended: usize,
    /// For each handle, whether its id is registered.
    pub live: Vec<bool>,
}

impl IdTable {
    /// Handles have 16 bits.
    pub const MAX_LEN: usize = 1 << 16;

    /// The table of a new world: air alone.
    pub fn new() -> Self {
        Self { ids: vec![AIR.into()], handles: [(AIR.into(), Handle::AIR)].into_iter().collect() }
    }

    /// A table as it was saved. Air must be first, no id may repeat, and each must have a handle.
    pub fn from_ids<S: AsRef<str>>(ids: impl IntoIterator<Item = S>) -> Result<Self> {
        let (mut ids, mut table) = (ids.into_iter(), Self::new());
        match ids.next().as_ref().map(S::as_ref) {
            Some(AIR) => {}
            first => {
                let found = first.map_or_else(|| "is empty".into(), |id| format!("has {id:?} there"));
                return Err(Error::malformed(format!("{AIR} must be at index 0 of the id table, which {found}")));
            }
        }
        for id in ids {
            match id.as_ref() {
                "" => table.push("")?,
                id if table.handles.contains_key(id) || !is_id(id) => {
                    let fault = if is_id(id) { "is in the id table twice" } else { "is not a block id" };
                    return Err(Error::malformed(format!("{id:?} {fault}")));
                }
                id => table.push(id)?,
            };
        }
        Ok(table)
    }

    /// The ids, by handle.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.ids.iter().map(|id| &**id)
    }

    /// How many handles have been given out.
    pub fn handle_count(&self) -> usize {
        self.ids.len()
    }

    /// Gives each registered block its handle, appending the ids that are new. A failure changes nothing.
    pub fn bind(&mut self, registration: &Registration) -> Result<Binding> {
        let mut registry = BoundRegistry { live: vec![false; self.ids.len()], table: self.clone() };
        for id in &registration.0 {
            registry.admit(id)?;
        }
        let appended = registry.table.ids.len() - self.ids.len();
        self.clone_from(&registry.table);
        Ok(Binding { appended, live: registry.live.clone(), registry })
    }

    /// Binds as if every id of the table were registered.
    pub fn bind_all(self) -> BoundRegistry {
        BoundRegistry { live: self.ids.iter().map(|id| !id.is_empty()).collect(), table: self }
    }

    pub(super) fn push(&mut self, id: &str) -> Result<Handle> {
        let handle = u16::try_from(self.ids.len()).map(Handle).map_err(|_| {
            Error::new(ErrorKind::Limit, "the id table runs past the last 16-bit handle: it holds 65,536 ids at most")
        })?;
        self.ids.push(id.into());
        if !id.is_empty() {
            self.handles.insert(id.into(), handle);
        }
        Ok(handle)
    }
}

impl Default for IdTable {
    fn default() -> Self {
        Self::new()
    }
}

/// Registered blocks with their handles in one world.
#[derive(Clone, Debug)]
pub struct BoundRegistry {
    table: IdTable,
    live: Vec<bool>,
}

impl BoundRegistry {
    /// The handle of a registered block.
    pub fn handle(&self, id: &str) -> Option<Handle> {
        self.table.handles.get(id).copied().filter(|&handle| self.is_live(handle))
    }

    /// The id behind a handle. An orphan, and a handle past the table's end, resolve to nothing.
    pub fn id(&self, handle: Handle) -> Option<&str> {
        self.is_live(handle).then(|| &*self.table.ids[usize::from(handle.0)])
    }

    /// Whether a handle's id is registered.
    pub fn is_live(&self, handle: Handle) -> bool {
        self.live.get(usize::from(handle.0)).is_some_and(|&live| live)
    }

    /// The entries that nothing registers. One whose id was lost has an empty id.
    pub fn orphans(&self) -> impl Iterator<Item = (Handle, &str)> {
        (0..=u16::MAX).map(Handle).zip(self.table.ids()).filter(|&(handle, _)| !self.is_live(handle))
    }

    /// The whole table, orphans included.
    pub fn table(&self) -> &IdTable {
        &self.table
    }

    /// The handle of a block that must be registered.
    pub(super) fn require(&self, id: &str) -> Result<Handle> {
        self.handle(id).ok_or_else(|| Error::invalid(format!("the block {id} is not registered")))
    }

    /// Registers and binds one more block.
    pub(crate) fn admit(&mut self, id: &str) -> Result<Handle> {
        let Some(&handle) = self.table.handles.get(id) else {
            return check_id(id).and_then(|()| self.append(id, true));
        };
        self.live[usize::from(handle.0)] = true;
        Ok(handle)
    }

    /// Adds an id that the table does not have, or an empty one to hold a place.
    pub(super) fn append(&mut self, id: &str, live: bool) -> Result<Handle> {
        self.table.push(id).inspect(|_| self.live.push(live && !id.is_empty()))
    }
}
