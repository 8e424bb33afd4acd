//! From a name and properties to a state, strictly.

use smallvec::SmallVec;

use super::{Block, BlockState, Registry, State, state::qualify};
use crate::error::{Error, Result};

impl Registry {
    /// The state with this name and these properties, the others at their defaults.
    ///
    /// It is `None` for an unknown block, property or value. Names may be text or the bytes of NBT
    /// strings, and a repeated property's last value wins. This is the form for scans: a miss costs
    /// no more than a hit, whereas [`resolve`](Self::resolve) goes looking for a suggestion.
    pub fn find<K: AsRef<[u8]>, V: AsRef<[u8]>>(
        &self,
        name: impl AsRef<[u8]>,
        properties: impl IntoIterator<Item = (K, V)>,
    ) -> Option<State<'_>> {
        let default = self.block_named(name)?.default_state();
        let mut properties = properties.into_iter();
        properties.try_fold(default, |state, (key, value)| state.with(key, value))
    }

    /// [`find`](Self::find), for a [`BlockState`].
    pub fn find_state(&self, state: &BlockState) -> Option<State<'_>> {
        self.find(state.name(), state.properties())
    }

    /// The state with this name and these properties, the others at their defaults.
    ///
    /// An unknown block, property or value is an error that suggests the nearest. So is a repeated
    /// property. For the game's lenient reading of stored states, see [`codec`](super::codec).
    pub fn resolve<'a>(
        &self,
        name: &str,
        properties: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<State<'_>> {
        let block = self.block_named(name);
        let block = block.ok_or_else(|| self.unknown_block(name))?;
        let mut state = block.default_state();
        let mut seen = SmallVec::<[&str; 8]>::new();
        for (key, value) in properties {
            let changed = state.with(key, value);
            state = changed.ok_or_else(|| unknown_property(block, key, value))?;
            if seen.contains(&key) {
                return Err(Error::invalid(format!("{}: {key} is given twice", block.name())));
            }
            seen.push(key);
        }
        Ok(state)
    }

    /// [`resolve`](Self::resolve), for a [`BlockState`].
    pub fn resolve_state(&self, state: &BlockState) -> Result<State<'_>> {
        self.resolve(state.name(), state.properties())
    }

    fn unknown_block(&self, name: &str) -> Error {
        let name = qualify(name);
        let advice = suggest(&name, &mut self.blocks().map(Block::name));
        let version = self.data_version();
        Error::invalid(format!("no block {name:?} in data version {version}{advice}"))
    }
}

fn unknown_property(block: Block<'_>, key: &str, value: &str) -> Error {
    let name = block.name();
    if let Some(property) = block.property(key) {
        let values: Vec<&str> = property.values().collect();
        let advice = suggest(value, &mut property.values());
        let values = values.join(", ");
        return Error::invalid(format!("{name}: {key} cannot be {value:?} (its values: {values}){advice}"));
    }
    let keys: Vec<&str> = block.properties().map(|property| property.name()).collect();
    let advice = suggest(key, &mut keys.iter().copied());
    let keys = if keys.is_empty() { "none".into() } else { keys.join(", ") };
    Error::invalid(format!("{name} has no property {key:?} (it has {keys}){advice}"))
}

/// `; did you mean …?` with the nearest candidate, or nothing if none is near.
fn suggest(word: &str, candidates: &mut dyn Iterator<Item = &str>) -> String {
    /// Edit distance is quadratic, and nothing this long is a slip of the hand.
    const LONGEST: usize = 128;
    // A shared namespace would make every name look near.
    fn path(id: &str) -> &str {
        id.split_once(':').map_or(id, |(_, path)| path)
    }
    let word = path(word).to_lowercase();
    if word.len() > LONGEST {
        return String::new();
    }
    let likeness = |candidate| strsim::normalized_damerau_levenshtein(&word, path(candidate));
    candidates
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|&(likeness, _)| likeness > 0.5)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map_or_else(String::new, |(_, best)| format!("; did you mean {best}?"))
}
