//! Loads the `blocks.json` that the game's `--reports` generator writes.

use std::{borrow::Cow, fmt, marker::PhantomData};

use foldhash::HashMap;
use serde::{Deserialize, Deserializer, de};

use super::{Property, Registry, registry::Renumbering, state::is_identifier};
use crate::error::{Error, ErrorKind, Result};
use crate::{Codec, DataVersion, Limits, text};

const MAX_STATES: usize = 1 << 16;

#[derive(Deserialize)]
struct BlockEntry {
    #[serde(default)]
    properties: Members<Vec<String>>,
    states: Vec<StateEntry>,
}

#[derive(Deserialize)]
struct StateEntry {
    id: u32,
    #[serde(default)]
    default: bool,
    #[serde(default)]
    properties: Members<String>,
}

/// A JSON object sorted by key. A repeated key is an error, where a map would drop one silently.
#[derive(Default)]
struct Members<V>(Vec<(String, V)>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Members<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<V>(PhantomData<V>);
        impl<'de, V: Deserialize<'de>> de::Visitor<'de> for Visitor<V> {
            type Value = Members<V>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Members<V>, A::Error> {
                let mut members: Vec<(String, V)> = Vec::new();
                while let Some(member) = map.next_entry()? {
                    members.push(member);
                }
                members.sort_by(|a, b| a.0.cmp(&b.0));
                match members.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                    Some([(key, _), _]) => Err(de::Error::custom(format!("{key:?} is repeated"))),
                    _ => Ok(Members(members)),
                }
            }
        }
        deserializer.deserialize_map(Visitor(PhantomData))
    }
}

impl Registry {
    /// Loads the game's own `reports/blocks.json`, gzipped or not.
    ///
    /// The file states no data version, so the caller does. Each block must list every combination
    /// of its properties once and have one default, and the state ids must cover 0 to their count.
    pub fn from_report(bytes: &[u8], data_version: DataVersion) -> Result<Registry> {
        let bytes = Codec::detect(bytes).decompress(bytes, &Limits::DEFAULT)?;
        let text = text::decode(&bytes).ok_or_else(|| Error::malformed(text::NOT_TEXT))?;
        let Members(mut blocks) = serde_json::from_str::<Members<BlockEntry>>(&text)
            .map_err(|why| Error::malformed(format!("not the game's blocks.json: {why}")))?;
        let total: usize = blocks.iter().map(|(_, block)| block.states.len()).sum();
        if total == 0 {
            return Err(Error::malformed("the block report lists no states"));
        }
        if total > MAX_STATES {
            let message = format!("the block report has {total} states; the limit is {MAX_STATES}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        // The file lists blocks by name, but the game numbers them as it numbers their states.
        blocks.sort_by_cached_key(|(_, block)| block.states.iter().map(|state| state.id).min());

        let mut loader = Loader {
            registry: Registry::empty(data_version, blocks.len()),
            known: HashMap::default(),
            ordinal_by_id: vec![None; total],
        };
        for (name, block) in &blocks {
            let added = loader.add(name, block);
            added.map_err(|why| Error::malformed(format!("block {name:?}: {why}")))?;
        }
        Ok(loader.finish())
    }
}

struct Loader {
    registry: Registry,
    /// Where each distinct property is in the registry.
    known: HashMap<Property, u32>,
    ordinal_by_id: Vec<Option<u16>>,
}

impl Loader {
    fn add(&mut self, name: &str, block: &BlockEntry) -> Result<(), String> {
        if !is_identifier(name) {
            return Err("the name is not `namespace:name`".into());
        }
        let declared = &block.properties.0;
        let listed = block.states.len();
        let radices = declared.iter().map(|(_, values)| values.len());
        let expected = radices.fold(1, usize::saturating_mul);
        if listed != expected || listed == 0 {
            return Err(format!("{listed} states, but its properties give {expected}"));
        }
        let digits = declared.iter().map(|(key, values)| {
            let digits: HashMap<&str, usize> = values.iter().map(|v| &**v).zip(0..).collect();
            let distinct = digits.len() == values.len();
            distinct.then_some(digits).ok_or_else(|| format!("property {key:?} repeats a value"))
        });
        let digits = digits.collect::<Result<Vec<_>, _>>()?;

        let first = self.registry.state_count();
        let mut seen = vec![false; listed];
        let mut defaults = Vec::new();
        for state in &block.states {
            let id = state.id;
            let given = &state.properties.0;
            if !given.iter().map(|p| &p.0).eq(declared.iter().map(|p| &p.0)) {
                return Err(format!("state {id} does not have the block's properties"));
            }
            let mut offset = 0;
            for ((key, value), digits) in given.iter().zip(&digits) {
                let unknown = || format!("state {id}: {value:?} is not a value of {key:?}");
                offset = offset * digits.len() + digits.get(&**value).ok_or_else(unknown)?;
            }
            if std::mem::replace(&mut seen[offset], true) {
                return Err(format!("state {id} repeats another state's properties"));
            }
            self.claim(id, first + offset)?;
            defaults.extend(state.default.then_some(offset as u32));
        }
        let [default] = defaults[..] else {
            return Err(format!("{} default states, expected 1", defaults.len()));
        };

        let properties = declared.iter().map(|(key, values)| self.intern(key, values));
        let properties = properties.collect();
        self.registry.push(Cow::Owned(name.into()), properties, default);
        Ok(())
    }

    fn claim(&mut self, id: u32, ordinal: usize) -> Result<(), String> {
        let total = self.ordinal_by_id.len();
        match self.ordinal_by_id.get_mut(id as usize) {
            None => Err(format!("state id {id} leaves a gap, as there are {total} states")),
            Some(Some(_)) => Err(format!("state id {id} is used twice")),
            Some(slot) => {
                *slot = Some(ordinal as u16);
                Ok(())
            }
        }
    }

    fn intern(&mut self, key: &str, values: &[String]) -> u32 {
        let property = Property::new(key, values.iter().map(String::as_str));
        let properties = &mut self.registry.properties;
        *self.known.entry(property).or_insert_with_key(|property| {
            properties.push(property.clone());
            properties.len() as u32 - 1
        })
    }

    fn finish(mut self) -> Registry {
        // As many distinct ids were claimed as there are slots, so none is empty.
        let ordinal_by_id: Vec<u16> = self.ordinal_by_id.into_iter().flatten().collect();
        if !ordinal_by_id.is_sorted() {
            let mut id_by_ordinal = vec![0; ordinal_by_id.len()];
            for (id, &ordinal) in ordinal_by_id.iter().enumerate() {
                id_by_ordinal[usize::from(ordinal)] = id as u16;
            }
            self.registry.renumbering = Some(Renumbering { id_by_ordinal, ordinal_by_id });
        }
        self.registry
    }
}
