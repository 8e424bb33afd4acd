//! The small edits that fixes are made of.

use crate::nbt::{Compound, NbtString, Number, Value};

/// An id without the game's own namespace, which is implied where there is none.
#[inline]
pub(crate) fn bare(id: &str) -> &str {
    id.strip_prefix("minecraft:").unwrap_or(id)
}

/// An id with a namespace: the game's, unless it has one.
pub(crate) fn namespaced(id: &str) -> String {
    crate::block::qualify(id).into()
}

/// Edits that tolerate missing keys. A value of the wrong type is left where it is.
pub(crate) trait Edit {
    /// The string at a key, without `minecraft:`.
    fn name(&self, key: &str) -> Option<&str>;
    /// The number at a key, as a boolean.
    fn flag(&self, key: &str) -> Option<bool>;
    /// The number at a key, as a float.
    fn float(&self, key: &str) -> Option<f32>;
    /// The number at a key, as a double.
    fn double(&self, key: &str) -> Option<f64>;
    /// The compound at the end of a path of keys.
    fn at(&mut self, path: &[&str]) -> Option<&mut Compound>;
    /// The compound at a key, made if there is none.
    fn child(&mut self, key: &str) -> &mut Compound;
    /// The compounds in the list at a key.
    fn each(&mut self, key: &str) -> impl Iterator<Item = &mut Compound>;
    /// The compounds that are values of the compound at a key.
    fn each_value(&mut self, key: &str) -> impl Iterator<Item = &mut Compound>;
    /// Removes a key if it holds a compound.
    fn take_compound(&mut self, key: &str) -> Option<Compound>;
    /// Removes a key if it holds a list.
    fn take_list(&mut self, key: &str) -> Option<Vec<Value>>;
    /// Removes a key if it holds a number.
    fn take_number(&mut self, key: &str) -> Option<Number>;
    /// Removes a key if it holds a string.
    fn take_string(&mut self, key: &str) -> Option<NbtString>;
    /// Sets a key if there is a value for it.
    fn insert_some(&mut self, key: &str, value: Option<impl Into<Value>>);
    /// Sets a key unless it is there.
    fn insert_absent(&mut self, key: &str, value: impl Into<Value>);
    /// Sets a key unless the compound for it is empty.
    fn insert_filled(&mut self, key: &str, value: Compound);
    /// Renames keys, in turn.
    fn rename_all(&mut self, keys: &[(&str, &str)]);
    /// Removes keys.
    fn remove_all(&mut self, keys: &[&str]);
    /// Moves those of these keys that are present into a new compound, under new names.
    fn extract(&mut self, keys: &[(&str, &str)]) -> Compound;
    /// Moves those of these keys, separated by spaces, that are present into a new compound.
    fn extract_same(&mut self, keys: &str) -> Compound;
}

impl Edit for Compound {
    fn name(&self, key: &str) -> Option<&str> {
        self.str(key).map(bare)
    }

    fn flag(&self, key: &str) -> Option<bool> {
        self.number(key).map(Number::boolean)
    }

    fn float(&self, key: &str) -> Option<f32> {
        self.number(key).map(Number::float)
    }

    fn double(&self, key: &str) -> Option<f64> {
        self.number(key).map(Number::double)
    }

    fn at(&mut self, path: &[&str]) -> Option<&mut Compound> {
        path.iter().try_fold(self, |compound, key| compound.compound_mut(key))
    }

    fn child(&mut self, key: &str) -> &mut Compound {
        if self.compound(key).is_none() {
            self.insert(key, Compound::new());
        }
        self.compound_mut(key).expect("it was there, or was just made")
    }

    fn each(&mut self, key: &str) -> impl Iterator<Item = &mut Compound> {
        self.list_mut(key).into_iter().flatten().filter_map(Value::as_compound_mut)
    }

    fn each_value(&mut self, key: &str) -> impl Iterator<Item = &mut Compound> {
        self.compound_mut(key).into_iter().flat_map(Compound::iter_mut).filter_map(|(_, value)| value.as_compound_mut())
    }

    fn take_compound(&mut self, key: &str) -> Option<Compound> {
        let taken = std::mem::take(self.compound_mut(key)?);
        self.remove(key);
        Some(taken)
    }

    fn take_list(&mut self, key: &str) -> Option<Vec<Value>> {
        let taken = std::mem::take(self.list_mut(key)?);
        self.remove(key);
        Some(taken)
    }

    fn take_number(&mut self, key: &str) -> Option<Number> {
        let taken = self.number(key)?;
        self.remove(key);
        Some(taken)
    }

    fn take_string(&mut self, key: &str) -> Option<NbtString> {
        let Value::String(string) = self.get_mut(key)? else { return None };
        let taken = std::mem::take(string);
        self.remove(key);
        Some(taken)
    }

    fn insert_some(&mut self, key: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.insert(key, value);
        }
    }

    fn insert_absent(&mut self, key: &str, value: impl Into<Value>) {
        if !self.contains(key) {
            self.insert(key, value);
        }
    }

    fn insert_filled(&mut self, key: &str, value: Compound) {
        if !value.is_empty() {
            self.insert(key, value);
        }
    }

    fn rename_all(&mut self, keys: &[(&str, &str)]) {
        for (from, to) in keys {
            self.rename(from, to);
        }
    }

    fn remove_all(&mut self, keys: &[&str]) {
        for key in keys {
            self.remove(key);
        }
    }

    fn extract(&mut self, keys: &[(&str, &str)]) -> Compound {
        keys.iter().filter_map(|&(from, to)| Some((to, self.remove(from)?))).collect()
    }

    fn extract_same(&mut self, keys: &str) -> Compound {
        keys.split(' ').filter_map(|key| Some((key, self.remove(key)?))).collect()
    }
}
