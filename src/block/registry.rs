//! The tables of one data version's blocks.

use std::{borrow::Cow, fmt, sync::OnceLock};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Block, BlockId, Property, State, StateId, embedded, state::qualify};
use crate::error::{Error, ErrorKind, Result};
use crate::version::DataVersion;

/// Every block and block state of one data version.
///
/// A block's states are numbered in mixed radix over its properties, sorted by name with the last
/// changing fastest, so no table holds a row for each state.
pub struct Registry {
    data_version: DataVersion,
    pub(super) properties: Vec<Property>,
    pub(super) blocks: Vec<BlockRow>,
    by_name: HashMap<Cow<'static, [u8]>, BlockId>,
    state_count: u32,
    /// Present when a loaded report numbers its states otherwise than by the rule.
    pub(super) renumbering: Option<Renumbering>,
    /// The block at each ordinal. Looking up names never needs it, so it is built on first use.
    owners: OnceLock<Box<[BlockId]>>,
}

/// One block. A state's *ordinal* is its place by the mixed-radix rule.
pub(super) struct BlockRow {
    pub name: Cow<'static, str>,
    /// Indices into [`Registry::properties`], sorted by the properties' names.
    pub properties: SmallVec<[u32; 7]>,
    /// The ordinal of the first state.
    pub first: u32,
    pub state_count: u32,
    /// The default state's ordinal, less `first`.
    pub default: u32,
}

pub(super) struct Renumbering {
    pub id_by_ordinal: Vec<u16>,
    pub ordinal_by_id: Vec<u16>,
}

impl Registry {
    /// The blocks of 26.3. The table is read on first use, in well under a millisecond.
    pub fn embedded() -> &'static Registry {
        static REGISTRY: OnceLock<Registry> = OnceLock::new();
        REGISTRY.get_or_init(embedded::load)
    }

    /// The embedded registry, if it is that of `data_version`. Otherwise nothing is loaded.
    pub fn embedded_for(data_version: DataVersion) -> Option<&'static Registry> {
        (data_version == embedded::DATA_VERSION).then(Self::embedded)
    }

    pub(super) fn empty(data_version: DataVersion, blocks: usize) -> Self {
        Self {
            data_version,
            properties: Vec::new(),
            blocks: Vec::with_capacity(blocks),
            by_name: HashMap::with_capacity_and_hasher(blocks, Default::default()),
            state_count: 0,
            renumbering: None,
            owners: OnceLock::new(),
        }
    }

    /// Appends a block. The caller has checked that its name is new and that its states fit.
    pub(super) fn push(&mut self, name: Cow<'static, str>, properties: SmallVec<[u32; 7]>, default: u32) {
        let key = match &name {
            Cow::Borrowed(name) => Cow::Borrowed(name.as_bytes()),
            Cow::Owned(name) => Cow::Owned(name.clone().into_bytes()),
        };
        self.by_name.insert(key, BlockId(self.blocks.len() as u16));
        let radix = |&index: &u32| self.properties[index as usize].radix();
        let state_count = properties.iter().map(radix).product();
        self.blocks.push(BlockRow { name, properties, first: self.state_count, state_count, default });
        self.state_count += state_count;
    }

    /// The data version that these blocks belong to.
    pub fn data_version(&self) -> DataVersion {
        self.data_version
    }

    /// Refuses data of any other version, since names, properties and ids change between versions.
    pub fn check_version(&self, data_version: DataVersion) -> Result<()> {
        if data_version == self.data_version {
            return Ok(());
        }
        let message = format!(
            "the block registry is for data version {}, but the data is version {data_version}",
            self.data_version
        );
        Err(Error::new(ErrorKind::Version, message))
    }

    /// How many states there are. Their ids run from 0 without a gap.
    pub fn state_count(&self) -> usize {
        self.state_count as usize
    }

    /// Every block, in the order of their ids.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = Block<'_>> {
        (0..self.blocks.len()).map(|index| Block::new(self, BlockId(index as u16)))
    }

    /// Every state, in the order of their ids.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State<'_>> {
        (0..self.state_count).map(|id| self.state_in_range(id as u16))
    }

    /// The block with this id.
    pub fn block(&self, id: BlockId) -> Option<Block<'_>> {
        (usize::from(id.0) < self.blocks.len()).then(|| Block::new(self, id))
    }

    /// The block of this name, given as text or as the bytes of an NBT string.
    /// A missing namespace is `minecraft`.
    pub fn block_named(&self, name: impl AsRef<[u8]>) -> Option<Block<'_>> {
        self.id_of(name.as_ref()).map(|id| Block::new(self, id))
    }

    fn id_of(&self, name: &[u8]) -> Option<BlockId> {
        if let Some(&id) = self.by_name.get(name) {
            return Some(id);
        }
        if memchr::memchr(b':', name).is_some_and(|colon| colon > 0) {
            return None;
        }
        let name = qualify(str::from_utf8(name).ok()?);
        self.by_name.get(name.as_bytes()).copied()
    }

    /// The state with this id.
    #[inline]
    pub fn state(&self, id: StateId) -> Option<State<'_>> {
        (u32::from(id.0) < self.state_count).then(|| self.state_in_range(id.0))
    }

    #[inline]
    fn state_in_range(&self, id: u16) -> State<'_> {
        let ordinal = match &self.renumbering {
            None => id,
            Some(table) => table.ordinal_by_id[usize::from(id)],
        };
        let owners = self.owners.get_or_init(|| {
            let mut owners = Vec::with_capacity(self.state_count());
            for block in self.blocks() {
                owners.resize(owners.len() + block.states().len(), block.id());
            }
            owners.into()
        });
        Block::new(self, owners[usize::from(ordinal)]).state_of_ordinal(ordinal.into())
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry")
            .field("data_version", &self.data_version)
            .field("blocks", &self.blocks.len())
            .field("states", &self.state_count)
            .finish()
    }
}
