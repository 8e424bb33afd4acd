//! Folding `data/Village.dat` and its like into chunks, where structures have been kept since 1.13.

use std::collections::BTreeMap;

use super::section;
use crate::nbt::{Compound, Value};
use crate::upgrade::edit::{Edit, bare};
use crate::upgrade::{Kind, Origin, Upgraded, Upgrader};
use crate::{ChunkPos, DataVersion, Result};

/// A chunk refers to every start within this many chunks of it.
const REACH: i32 = 8;

/// The structure types that chunks have a place for.
const TYPES: [&str; 11] = [
    "Desert_Pyramid",
    "EndCity",
    "Fortress",
    "Igloo",
    "Jungle_Pyramid",
    "Mansion",
    "Mineshaft",
    "Monument",
    "Stronghold",
    "Swamp_Hut",
    "Village",
];

/// The generated structures of one dimension, from the files that held them before 1.13.
///
/// ```
/// use chunkproof::nbt::compound;
/// use chunkproof::upgrade::{Origin, Upgrader, legacy::StructureFiles};
///
/// let fortress = compound! { "id": "Fortress", "ChunkX": 1, "ChunkZ": 0 };
/// let mut structures = StructureFiles::default();
/// structures.add(compound! { "data": compound! { "Features": compound! { "[1,0]": fortress } } })?;
///
/// let chunk = compound! { "Level": compound! { "xPos": 1, "zPos": 0 } };
/// let origin = Origin::new("minecraft:the_nether", "minecraft:noise");
/// let chunk = structures.upgrade_chunk(&Upgrader::default(), chunk, origin)?.data;
/// let starts = chunk.compound("structures").and_then(|structures| structures.compound("starts"));
/// assert!(starts.is_some_and(|starts| starts.contains("minecraft:fortress")));
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct StructureFiles {
    /// By type, then by the x and z of the chunk that each starts in.
    starts: BTreeMap<&'static str, BTreeMap<(i32, i32), Compound>>,
}

impl StructureFiles {
    /// Chunks older than this take their structures from the files.
    pub const FOLDED_AT: DataVersion = DataVersion(1493);

    /// The names of a dimension's files, in the `data` folder at the root of the world.
    pub fn names(dimension: &str) -> &'static [&'static str] {
        match bare(dimension) {
            "overworld" => {
                &["Mansion.dat", "Mineshaft.dat", "Monument.dat", "Stronghold.dat", "Temple.dat", "Village.dat"]
            }
            "the_nether" => &["Fortress.dat"],
            "the_end" => &["EndCity.dat"],
            _ => &[],
        }
    }

    /// Takes in the root of one file. Structures of types that the game does not know are left out.
    pub fn add(&mut self, mut file: Compound) -> Result<()> {
        if Kind::StructureIndex.version_of(&file) < Self::FOLDED_AT {
            // Numeric ids stand only for the crops of villages, whose records a later fix drops.
            file = Upgrader::to(Self::FOLDED_AT)?
                .drop_unknown_ids(true)
                .upgrade(Kind::StructureIndex, file, Origin::UNKNOWN)?
                .data;
        }
        for start in file.child("data").each_value("Features") {
            let Some(name) = type_of(start) else { continue };
            start.insert("id", name);
            let pos = (start.int("ChunkX").unwrap_or(0), start.int("ChunkZ").unwrap_or(0));
            self.starts.entry(name).or_default().insert(pos, std::mem::take(start));
        }
        Ok(())
    }

    /// As [`Upgrader::upgrade`] of a chunk, which on the way gets the structures that start in it or near it.
    pub fn upgrade_chunk(&self, upgrader: &Upgrader, chunk: Compound, origin: Origin) -> Result<Upgraded<Compound>> {
        let passes = Kind::Chunk.version_of(&chunk) < Self::FOLDED_AT && upgrader.target() >= Self::FOLDED_AT;
        if !passes || self.starts.is_empty() {
            return upgrader.upgrade(Kind::Chunk, chunk, origin);
        }
        // Numeric ids are all gone by the end of this leg, so its count of unknown ones is whole.
        let mut upgraded = upgrader.stopping_at(Self::FOLDED_AT).upgrade(Kind::Chunk, chunk, origin)?;
        if let Some(level) = upgraded.data.compound_mut("Level")
            && level.flag("hasLegacyStructureData") == Some(true)
        {
            self.fold(level);
        }
        upgraded.data = upgrader.upgrade(Kind::Chunk, upgraded.data, origin)?.data;
        Ok(upgraded)
    }

    fn fold(&self, level: &mut Compound) {
        let ChunkPos { x, z } = section::chunk_pos(level);
        let near = |centre: i32| centre.saturating_sub(REACH)..=centre.saturating_add(REACH);
        let rows = near(z);
        for (&name, starts) in &self.starts {
            if let Some(start) = starts.get(&(x, z)) {
                level.child("Structures").child("Starts").insert(name, start.clone());
            }
            let nearby = near(x).flat_map(|x| starts.range((x, *rows.start())..=(x, *rows.end())));
            let references: Vec<i64> = nearby.map(|(&(x, z), _)| i64::from(z) << 32 | i64::from(x as u32)).collect();
            if !references.is_empty() {
                level.child("Structures").child("References").insert_absent(name, references);
            }
        }
    }
}

/// The four temples were one type, told apart by their only piece.
fn type_of(start: &Compound) -> Option<&'static str> {
    let piece = start.list("Children").and_then(<[Value]>::first).and_then(Value::as_compound);
    let name = match piece.and_then(|piece| piece.str("id")) {
        Some("TeDP") => "Desert_Pyramid",
        Some("TeJP") => "Jungle_Pyramid",
        Some("TeSH") => "Swamp_Hut",
        _ => start.str("id")?,
    };
    TYPES.into_iter().find(|known| *known == name)
}
