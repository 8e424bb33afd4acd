//! One entry of a block palette, in the forms that each data version allows.

use crate::block::{BlockState, Registry};
use crate::error::{Error, Result};
use crate::nbt::{Compound, CompoundRef, NbtStr, NbtString, Value, ValueRef};
use crate::version::DataVersion;

/// The keys of a state's name and properties.
pub(crate) fn keys(version: DataVersion) -> [&'static str; 2] {
    if version >= DataVersion::STATE_ID_KEYS { ["id", "properties"] } else { ["Name", "Properties"] }
}

/// A block state, borrowed from a palette.
#[derive(Clone, Copy, Debug)]
pub struct StateRef<'a> {
    name: NbtStr<'a>,
    properties: Option<CompoundRef<'a>>,
    version: DataVersion,
}

impl<'a> StateRef<'a> {
    /// Reads an entry whose list wrapper has been removed. A form that the game would not read at this
    /// version is an error, where the game would put air in its place.
    pub fn new(entry: ValueRef<'a>, version: DataVersion) -> Result<Self> {
        let [name_key, properties_key] = keys(version);
        let (name, properties) = match entry {
            ValueRef::String(name) if version >= DataVersion::COMPACT_STATES => (name, None),
            ValueRef::Compound(entry) => {
                let [name, properties] = entry.fields([name_key, properties_key]);
                let missing =
                    || Error::malformed(format!("no `{name_key}` string, which data version {version} needs"));
                (name.and_then(ValueRef::as_string).ok_or_else(missing)?, properties.and_then(ValueRef::as_compound))
            }
            _ => {
                return Err(Error::malformed(format!(
                    "a {} is not a block state at data version {version}",
                    entry.tag()
                )));
            }
        };
        Ok(Self { name, properties, version })
    }

    /// The block's id as stored.
    pub fn name(self) -> NbtStr<'a> {
        self.name
    }

    /// The properties in stored order. Those whose value is not a string are left out, as the game ignores them.
    pub fn properties(self) -> impl Iterator<Item = (NbtStr<'a>, NbtStr<'a>)> + Clone {
        self.properties.into_iter().flatten().filter_map(|(key, value)| Some((key, value.as_string()?)))
    }

    /// The state with only the properties that are stored.
    pub fn as_stored(self) -> BlockState {
        let text = |string: NbtStr<'a>| string.to_str().unwrap_or_else(|| string.to_string().into());
        BlockState::new(text(self.name), self.properties().map(|(key, value)| (text(key), text(value))))
    }

    /// The state, with defaults filled in where the embedded registry is its data version's and knows it.
    pub fn to_state(self) -> BlockState {
        completed(self.as_stored(), self.version)
    }
}

/// `state` with its defaults, if they are known at this version.
pub(super) fn completed(state: BlockState, version: DataVersion) -> BlockState {
    let known = Registry::embedded_for(version).and_then(|registry| registry.find_state(&state));
    known.map_or(state, |known| known.to_block_state())
}

/// The palette entry that the game would save for a state at this data version.
pub fn palette_entry(state: &BlockState, version: DataVersion) -> Value {
    match Registry::embedded_for(version).and_then(|registry| registry.find_state(state)) {
        Some(known) if known.is_default() => known.name().into(),
        Some(known) => full_entry(&known.to_block_state(), version),
        None if version >= DataVersion::COMPACT_STATES && state.properties().len() == 0 => state.name().into(),
        None => full_entry(state, version),
    }
}

fn full_entry(state: &BlockState, version: DataVersion) -> Value {
    let [name_key, properties_key] = keys(version);
    let mut entry = Compound::new();
    entry.insert(name_key, state.name());
    if state.properties().len() > 0 {
        entry.insert(properties_key, state.properties().collect::<Compound>());
    }
    entry.into()
}

/// Reads an entry of a biome palette.
pub(super) fn biome_name(entry: ValueRef<'_>) -> Result<NbtString> {
    let name = entry.as_string().ok_or_else(|| Error::malformed(format!("a {} is not a biome's id", entry.tag())))?;
    Ok(name.into())
}
