//! Mutations that keep an input well-formed, so that it gets past the parser to the code behind.

use std::collections::BTreeMap;

use chunkproof::harness::wire::Bytes;
use chunkproof::nbt::{Compound, NbtString, Value};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::LIMITS;

/// What a target's input is.
#[derive(Clone, Copy)]
pub enum Shape {
    Bytes,
    Nbt,
    Json,
}

const EDGES: &[i64] = &[
    0,
    1,
    -1,
    2,
    15,
    16,
    17,
    63,
    64,
    127,
    -128,
    255,
    256,
    4095,
    4096,
    32_767,
    -32_768,
    65_535,
    65_536,
    1 << 27,
    -1 << 27,
    0x7fff_ffff,
    -0x8000_0000,
    0xffff_ffff,
    i64::MAX,
    i64::MIN,
];

/// Changes inputs, using the parts of the seeds as spares.
pub struct Mutator {
    shape: Shape,
    nbt: Spares<Value>,
    json: Spares<Json>,
}

/// Each key, with the values that it has had.
struct Spares<T>(Vec<(String, Vec<T>)>);

impl<T: Clone> Spares<T> {
    fn any(&self, rng: &mut Rng) -> (&str, T) {
        let (key, values) = &self.0[rng.usize(..self.0.len())];
        (key, values[rng.usize(..values.len())].clone())
    }

    fn like(&self, key: &str, rng: &mut Rng) -> T {
        match self.0.binary_search_by(|spare| spare.0.as_str().cmp(key)) {
            Ok(at) => rng.choice(&self.0[at].1).unwrap().clone(),
            Err(_) => self.any(rng).1,
        }
    }
}

/// A tree that can be searched for a part to change. An element of a list goes by the list's key and `[]`.
trait Tree: Clone {
    fn children(&mut self, key: &str) -> Vec<(String, &mut Self)>;

    fn collect(&mut self, key: &str, spares: &mut BTreeMap<String, Vec<Self>>) {
        for (key, child) in self.children(key) {
            child.collect(&key, spares);
            spares.entry(key).or_default().push(child.clone());
        }
    }

    fn change_part(&mut self, key: &str, rng: &mut Rng, change: &dyn Fn(&mut Self, &str, &mut Rng)) {
        match rng.choice(self.children(key)) {
            Some((key, child)) if rng.u8(..5) > 0 => child.change_part(&key, rng, change),
            _ => change(self, key, rng),
        }
    }
}

impl Tree for Value {
    fn children(&mut self, key: &str) -> Vec<(String, &mut Self)> {
        match self {
            Self::Compound(compound) => compound.iter_mut().map(|(key, child)| (key.to_string(), child)).collect(),
            Self::List(list) => list.iter_mut().map(|child| (format!("{key}[]"), child)).collect(),
            _ => Vec::new(),
        }
    }
}

impl Tree for Json {
    fn children(&mut self, key: &str) -> Vec<(String, &mut Self)> {
        match self {
            Self::Object(fields) => fields.iter_mut().map(|(key, child)| (key.clone(), child)).collect(),
            Self::Array(list) => list.iter_mut().map(|child| (format!("{key}[]"), child)).collect(),
            _ => Vec::new(),
        }
    }
}

fn spares<T: Tree>(trees: impl Iterator<Item = T>) -> Spares<T> {
    let mut spares = BTreeMap::new();
    trees.for_each(|mut tree| tree.collect("", &mut spares));
    Spares(spares.into_iter().collect())
}

impl Mutator {
    pub fn new(shape: Shape, seeds: &[Vec<u8>]) -> Self {
        let nbt = spares(seeds.iter().filter_map(|seed| Compound::from_bytes(seed, LIMITS).ok()).map(Value::from));
        let json = spares(seeds.iter().filter_map(|seed| serde_json::from_slice(seed).ok()));
        Self { shape, nbt, json }
    }

    /// A well-formed input that differs in a few parts, or `None` where the caller should change bytes instead.
    pub fn reshape(&self, input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
        match self.shape {
            _ if rng.u8(..6) == 0 => None,
            Shape::Bytes => {
                let mut bytes = input.to_vec();
                (rng.u8(..5) == 0).then(|| change_bytes(&mut bytes, rng)).map(|()| bytes)
            }
            Shape::Nbt => {
                let mut tree = Value::from(Compound::from_bytes(input, LIMITS).ok()?);
                for _ in 0..rng.u8(1..4) {
                    tree.change_part("", rng, &|part, key, rng| self.change_nbt(part, key, rng));
                }
                tree.as_compound()?.to_bytes().ok()
            }
            Shape::Json => {
                let mut tree: Json = serde_json::from_slice(input).ok()?;
                for _ in 0..rng.u8(1..3) {
                    tree.change_part("", rng, &|part, key, rng| self.change_json(part, key, rng));
                }
                serde_json::to_vec(&tree).ok()
            }
        }
    }

    fn change_nbt(&self, part: &mut Value, key: &str, rng: &mut Rng) {
        let number = near(part.as_number().map_or(0, |number| number.long()), rng);
        let real = rng.choice([number as f64, 0.5, -1e30, f64::NAN, f64::INFINITY]).unwrap();
        match (rng.u8(..10), part) {
            (0, part) if !key.is_empty() => *part = self.nbt.any(rng).1,
            (1..4, part) if !key.is_empty() => *part = self.nbt.like(key, rng),
            (4..6, Value::Compound(compound)) => {
                let gone = rng.choice(compound.iter()).map(|entry| entry.0.clone());
                compound.retain(|key, _| Some(key) != gone.as_ref());
            }
            (_, Value::Compound(compound)) => {
                let (key, value) = self.nbt.any(rng);
                compound.insert(key, value);
            }
            (_, Value::List(list)) => change_list(list, self.nbt.like(&format!("{key}[]"), rng), rng),
            (4, Value::String(text)) => {
                let mut units: Vec<_> = text.units().collect();
                change_list(&mut units, rng.choice([0, 0xe9, 0xa7, 0xd800]).unwrap(), rng);
                *text = NbtString::from_units(&units);
            }
            (_, Value::String(text)) => *text = changed_text(&text.to_string(), rng).into(),
            (_, Value::ByteArray(items)) => change_list(items, number as u8, rng),
            (_, Value::IntArray(items)) => change_list(items, number as i32, rng),
            (_, Value::LongArray(items)) => change_list(items, number, rng),
            (_, Value::Byte(n)) => *n = number as i8,
            (_, Value::Short(n)) => *n = number as i16,
            (_, Value::Int(n)) => *n = number as i32,
            (_, Value::Long(n)) => *n = number,
            (_, Value::Float(x)) => *x = real as f32,
            (_, Value::Double(x)) => *x = real,
        }
    }

    fn change_json(&self, part: &mut Json, key: &str, rng: &mut Rng) {
        match (rng.u8(..10), part) {
            (0, part) if !key.is_empty() => *part = self.json.any(rng).1,
            (1..3, part) if !key.is_empty() => *part = self.json.like(key, rng),
            (3..6, Json::Object(fields)) => {
                let gone = rng.choice(fields.keys()).cloned();
                fields.retain(|key, _| Some(key) != gone.as_ref());
            }
            (_, Json::Object(fields)) => {
                let (key, value) = self.json.any(rng);
                fields.insert(key.into(), value);
            }
            (_, Json::Array(list)) => change_list(list, self.json.like(&format!("{key}[]"), rng), rng),
            (_, part @ Json::String(_)) => {
                let text = part.as_str().unwrap();
                *part = match (text.parse(), serde_json::from_value::<Bytes>(part.clone())) {
                    (Ok(long), _) => near(long, rng).to_string().into(),
                    (_, Ok(mut bytes)) => {
                        change_bytes(&mut bytes.0, rng);
                        json!(bytes)
                    }
                    _ => changed_text(text, rng).into(),
                };
            }
            (_, Json::Bool(flag)) => *flag = !*flag,
            (_, part) => *part = near(part.as_i64().unwrap_or_default(), rng).into(),
        }
    }
}

/// A number next to this one or to an edge.
fn near(number: i64, rng: &mut Rng) -> i64 {
    match rng.u8(..4) {
        0 => number.wrapping_add(rng.i64(-4..=4)),
        1 => rng.i64(-16..300),
        _ => *rng.choice(EDGES).unwrap(),
    }
}

fn change_list<T: Clone>(list: &mut Vec<T>, item: T, rng: &mut Rng) {
    let at = rng.usize(..=list.len());
    match rng.u8(..8) {
        0 => list.truncate(at),
        1 if at < list.len() => drop(list.remove(at)),
        2 => list.extend_from_within(at..list.len().min(at + 20)),
        3..6 if at < list.len() => list[at] = item,
        _ => list.insert(at, item),
    }
}

/// Changes a byte or a length, adds or drops some, or cuts the end off.
fn change_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..=bytes.len());
    match bytes[at..].first_chunk_mut() {
        Some(field) if rng.u8(..4) == 0 => *field = (near(i32::from_be_bytes(*field).into(), rng) as i32).to_be_bytes(),
        _ => change_list(bytes, if rng.bool() { rng.u8(..13) } else { rng.u8(..) }, rng),
    }
}

fn changed_text(text: &str, rng: &mut Rng) -> String {
    let mut characters: Vec<_> = text.chars().collect();
    change_list(&mut characters, rng.choice(Vec::from_iter("{}[]\"'\\:;,.*/=_-+ 019aeuZé§😀".chars())).unwrap(), rng);
    characters.into_iter().collect()
}
