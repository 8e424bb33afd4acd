//! The editable compound.

use std::{fmt, mem, slice, vec};

use foldhash::{HashMap, HashMapExt};

use super::{NbtString, Number, Value};

/// Up to this many keys, comparing them pairwise beats hashing them.
const FEW_KEYS: usize = 24;

/// Values by name, kept in the order that they were added.
///
/// A look-up walks the keys, which is fastest at the sizes that the game uses. To build a very large
/// compound, `collect` or `extend` it: those take linear time.
#[derive(Clone, Default)]
pub struct Compound(Vec<(NbtString, Value)>);

/// Builds a [`Compound`](crate::nbt::Compound).
///
/// ```
/// use chunkproof::nbt::compound;
///
/// let item = compound! { "id": "minecraft:stone", "count": 3, "components": compound! {} };
/// assert_eq!(item.int("count"), Some(3));
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __compound {
    ($($key:tt : $value:expr),* $(,)?) => {
        $crate::nbt::Compound::from_entries(vec![$(($key.into(), $value.into())),*])
    };
}

impl Compound {
    /// An empty compound.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The compound of these entries. A repeated key keeps its first place and its last value.
    #[inline]
    pub fn from_entries(entries: Vec<(NbtString, Value)>) -> Self {
        if entries.len() > 1 && Self::repeats(&entries) { Self::without_repeats(entries) } else { Self(entries) }
    }

    fn repeats(entries: &[(NbtString, Value)]) -> bool {
        if entries.len() > 8 * FEW_KEYS {
            return Self::positions(entries).len() < entries.len();
        }
        // A key is compared with those before it only if one of them had its fingerprint.
        let mut seen = [0u64; 16];
        entries.iter().enumerate().any(|(position, (key, _))| {
            let (word, bit) = (&mut seen[key.fingerprint() / 64 % 16], 1 << (key.fingerprint() % 64));
            mem::replace(word, *word | bit) & bit != 0 && entries[..position].iter().any(|(earlier, _)| earlier == key)
        })
    }

    fn positions(entries: &[(NbtString, Value)]) -> HashMap<&NbtString, usize> {
        entries.iter().enumerate().map(|(position, (key, _))| (key, position)).collect()
    }

    #[cold]
    fn without_repeats(entries: Vec<(NbtString, Value)>) -> Self {
        let mut positions = HashMap::new();
        let mut kept: Vec<(NbtString, Value)> = Vec::new();
        for (key, value) in entries {
            let position = *positions.entry(key.clone()).or_insert(kept.len());
            match kept.get_mut(position) {
                Some(entry) => entry.1 = value,
                None => kept.push((key, value)),
            }
        }
        Self(kept)
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    fn position(&self, key: &str) -> Option<usize> {
        self.0.iter().position(|(name, _)| name == key)
    }

    /// Whether it has this key.
    #[inline]
    pub fn contains(&self, key: &str) -> bool {
        self.position(key).is_some()
    }

    /// The value of a key.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).map(|position| &self.0[position].1)
    }

    /// The value of a key, to edit.
    #[inline]
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.position(key).map(|position| &mut self.0[position].1)
    }

    /// Sets a key, and returns its old value.
    pub fn insert(&mut self, key: impl Into<NbtString>, value: impl Into<Value>) -> Option<Value> {
        self.set(key.into(), value.into())
    }

    fn set(&mut self, key: NbtString, value: Value) -> Option<Value> {
        if let Some(entry) = self.0.iter_mut().find(|(name, _)| *name == key) {
            return Some(mem::replace(&mut entry.1, value));
        }
        self.0.push((key, value));
        None
    }

    /// Removes a key, and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.position(key).map(|position| self.0.remove(position).1)
    }

    /// Gives a key's value another key, replacing any value there. Returns whether `from` was present.
    pub fn rename(&mut self, from: &str, to: &str) -> bool {
        let Some(position) = self.position(from) else { return false };
        let replaced = self.position(to).filter(|&other| other != position);
        self.0[position].0 = to.into();
        if let Some(replaced) = replaced {
            self.0.remove(replaced);
        }
        true
    }

    /// Keeps only the entries that pass.
    pub fn retain(&mut self, mut keep: impl FnMut(&NbtString, &mut Value) -> bool) {
        self.0.retain_mut(|(key, value)| keep(key, value));
    }

    /// The entries in order.
    pub fn iter(&self) -> slice::Iter<'_, (NbtString, Value)> {
        self.0.iter()
    }

    /// The entries in order, with values to edit.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&NbtString, &mut Value)> {
        self.0.iter_mut().map(|(key, value)| (&*key, value))
    }

    /// The value of a key, if it is any numeric tag.
    pub fn number(&self, key: &str) -> Option<Number> {
        self.get(key)?.as_number()
    }

    /// Any numeric value of a key, as the game's `int` accessor reads it.
    pub fn int(&self, key: &str) -> Option<i32> {
        self.number(key).map(Number::int)
    }

    /// The value of a key, if it is a string with no lone surrogate.
    pub fn str(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The value of a key, if it is a list.
    pub fn list(&self, key: &str) -> Option<&[Value]> {
        self.get(key)?.as_list()
    }

    /// The value of a key to edit, if it is a list.
    pub fn list_mut(&mut self, key: &str) -> Option<&mut Vec<Value>> {
        self.get_mut(key)?.as_list_mut()
    }

    /// The value of a key, if it is a compound.
    pub fn compound(&self, key: &str) -> Option<&Compound> {
        self.get(key)?.as_compound()
    }

    /// The value of a key to edit, if it is a compound.
    pub fn compound_mut(&mut self, key: &str) -> Option<&mut Compound> {
        self.get_mut(key)?.as_compound_mut()
    }
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        if self.len() != other.len() {
            return false;
        }
        let in_step = self.iter().zip(other).take_while(|(a, b)| a.0 == b.0).count();
        let (ours, theirs) = (&self.0[in_step..], &other.0[in_step..]);
        let positions = (ours.len() > FEW_KEYS).then(|| Self::positions(theirs));
        let find = |key: &NbtString| match &positions {
            Some(positions) => positions.get(key).copied(),
            None => theirs.iter().position(|(name, _)| name == key),
        };
        self.0[..in_step] == other.0[..in_step]
            && ours.iter().all(|(key, value)| find(key).is_some_and(|n| theirs[n].1 == *value))
    }
}

impl Eq for Compound {}

impl<K: Into<NbtString>, V: Into<Value>> FromIterator<(K, V)> for Compound {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self::from_entries(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl<K: Into<NbtString>, V: Into<Value>> Extend<(K, V)> for Compound {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        self.0.extend(entries.into_iter().map(|(key, value)| (key.into(), value.into())));
        *self = Self::from_entries(mem::take(&mut self.0));
    }
}

impl IntoIterator for Compound {
    type Item = (NbtString, Value);
    type IntoIter = vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Compound {
    type Item = &'a (NbtString, Value);
    type IntoIter = slice::Iter<'a, (NbtString, Value)>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Compound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (key, value))).finish()
    }
}
