//! What a registry holds: blocks, their properties and their states.

use std::fmt;

use compact_str::CompactString;

use super::{BlockState, Registry, registry::BlockRow, state::write_state};

/// A block state's number in a [`Registry`]. It means nothing in another data version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct StateId(pub u16);

impl StateId {
    /// `minecraft:air`, which the game registers first in every version.
    pub const AIR: StateId = StateId(0);
}

impl fmt::Display for StateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A block's number in a [`Registry`]. It means nothing in another data version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u16);

/// A property's name and the values it can take.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Property {
    name: CompactString,
    values: Vec<CompactString>,
}

impl Property {
    pub(super) fn new<'a>(name: &str, values: impl Iterator<Item = &'a str>) -> Self {
        Self { name: name.into(), values: values.map(CompactString::new).collect() }
    }

    /// The name, such as `axis`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values, in the game's order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.values.iter().map(|value| &**value)
    }

    pub(super) fn radix(&self) -> u32 {
        self.values.len() as u32
    }

    pub(super) fn digit(&self, value: &[u8]) -> Option<u32> {
        let digit = self.values.iter().position(|v| v.as_bytes() == value)?;
        Some(digit as u32)
    }
}

/// A block of a [`Registry`].
#[derive(Clone, Copy)]
pub struct Block<'r> {
    registry: &'r Registry,
    id: BlockId,
}

impl<'r> Block<'r> {
    pub(super) fn new(registry: &'r Registry, id: BlockId) -> Self {
        Self { registry, id }
    }

    #[inline]
    fn row(self) -> &'r BlockRow {
        &self.registry.blocks[usize::from(self.id.0)]
    }

    /// The block's number.
    pub fn id(self) -> BlockId {
        self.id
    }

    /// The name with its namespace, such as `minecraft:oak_log`.
    #[inline]
    pub fn name(self) -> &'r str {
        &self.row().name
    }

    /// The properties, sorted by name.
    pub fn properties(self) -> impl ExactSizeIterator<Item = &'r Property> + Clone {
        let indices = self.row().properties.iter();
        indices.map(move |&index| &self.registry.properties[index as usize])
    }

    /// The property of this name.
    pub fn property(self, name: &str) -> Option<&'r Property> {
        self.properties().find(|property| property.name == name)
    }

    /// The state that a bare name stands for. It is often not the first.
    #[inline]
    pub fn default_state(self) -> State<'r> {
        let offset = self.row().default;
        State { block: self, offset }
    }

    /// Every state of the block.
    pub fn states(self) -> impl ExactSizeIterator<Item = State<'r>> {
        (0..self.row().state_count).map(move |offset| State { block: self, offset })
    }

    #[inline]
    pub(super) fn state_of_ordinal(self, ordinal: u32) -> State<'r> {
        let offset = ordinal - self.row().first;
        State { block: self, offset }
    }
}

impl PartialEq for Block<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.registry, other.registry)
    }
}

impl Eq for Block<'_> {}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A block state of a [`Registry`]. It prints as `minecraft:oak_log[axis=y]`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State<'r> {
    block: Block<'r>,
    /// The state's place among those of its block.
    offset: u32,
}

impl<'r> State<'r> {
    /// The state's number.
    #[inline]
    pub fn id(self) -> StateId {
        let ordinal = self.block.row().first + self.offset;
        StateId(match &self.block.registry.renumbering {
            None => ordinal as u16,
            Some(table) => table.id_by_ordinal[ordinal as usize],
        })
    }

    /// The block that this is a state of.
    pub fn block(self) -> Block<'r> {
        self.block
    }

    /// The block's name.
    #[inline]
    pub fn name(self) -> &'r str {
        self.block.name()
    }

    /// Whether this is its block's default state.
    #[inline]
    pub fn is_default(self) -> bool {
        self.offset == self.block.row().default
    }

    /// Every property with its value, sorted by name.
    pub fn properties(self) -> impl ExactSizeIterator<Item = (&'r str, &'r str)> + Clone {
        let mut stride = self.block.row().state_count;
        self.block.properties().map(move |property| {
            stride /= property.radix();
            let digit = self.offset / stride % property.radix();
            (property.name(), &*property.values[digit as usize])
        })
    }

    /// The value of one property.
    pub fn get(self, key: &str) -> Option<&'r str> {
        let (_, value) = self.properties().find(|&(name, _)| name == key)?;
        Some(value)
    }

    /// This state with one property changed, if the block has that property and that value.
    pub fn with(self, key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Option<State<'r>> {
        self.with_bytes(key.as_ref(), value.as_ref())
    }

    fn with_bytes(self, key: &[u8], value: &[u8]) -> Option<State<'r>> {
        let mut properties = self.block.properties();
        let property = properties.find(|property| property.name.as_bytes() == key)?;
        let stride: u32 = properties.map(Property::radix).product();
        let old = self.offset / stride % property.radix();
        let offset = self.offset - old * stride + property.digit(value)? * stride;
        Some(State { offset, ..self })
    }

    /// The same state with no tie to the registry, every property spelled out.
    pub fn to_block_state(self) -> BlockState {
        BlockState::new(self.name(), self.properties())
    }
}

impl fmt::Display for State<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_state(f, self.name(), self.properties())
    }
}

impl fmt::Debug for State<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
