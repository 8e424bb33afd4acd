//! The types that fixes target.

use std::{fmt, str::FromStr};

use super::edit::bare;
use crate::nbt::{Compound, Value};
use crate::{DataVersion, Error};

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// A type of saved data: a whole record, or something nested in one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Its name in tables and messages, such as `block_entity`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

kinds! {
    /// A chunk from `region/`.
    Chunk = "chunk",
    /// A chunk from `entities/`.
    EntityChunk = "entity_chunk",
    /// A chunk from `poi/`.
    PoiChunk = "poi_chunk",
    /// A player's file.
    Player = "player",
    /// `level.dat`. As a value, its `Data` compound.
    Level = "level",
    /// A structure template.
    Structure = "structure",
    /// A player's advancements, which are JSON.
    Advancements = "advancements",
    /// A player's statistics, which are JSON.
    Stats = "stats",
    /// `scoreboard.dat`.
    Scoreboard = "scoreboard",
    /// A map's file.
    Map = "map",
    /// A dimension's raids.
    Raids = "raids",
    /// `random_sequences.dat`.
    RandomSequences = "random_sequences",
    /// A dimension's forced chunks: `chunks.dat`, later `chunk_tickets.dat`.
    Tickets = "tickets",
    /// `world_border.dat`.
    WorldBorder = "world_border",
    /// `custom_boss_events.dat`.
    BossEvents = "boss_events",
    /// `world_gen_settings.dat`.
    WorldGenFile = "world_gen_file",
    /// The structures of one type from before 1.13, such as `Village.dat`.
    StructureIndex = "structure_index",
    /// Saved data that no fix changes, such as command storage. It is only stamped.
    OtherSavedData = "other_saved_data",

    /// An entity.
    Entity = "entity",
    /// A block entity.
    BlockEntity = "block_entity",
    /// An item stack.
    Item = "item",
    /// The components of an item or block entity.
    Components = "components",
    /// A block state.
    BlockState = "block_state",
    /// A text component: JSON in a string before 1.21.5.
    Text = "text",
    /// What a text component shows under the pointer.
    HoverEvent = "hover_event",
    /// A particle and its options.
    Particle = "particle",
    /// A villager's offer.
    Trade = "trade",
    /// A spawner block or minecart.
    Spawner = "spawner",
    /// The pieces of one generated structure.
    StructureStart = "structure_start",
    /// A scoreboard objective.
    Objective = "objective",
    /// A scoreboard team.
    Team = "team",
    /// A world's seed and generators.
    WorldGenSettings = "world_gen_settings",

    /// A block's id on its own.
    BlockName = "block_name",
    /// An item's id on its own.
    ItemName = "item_name",
    /// An entity type's id on its own.
    EntityName = "entity_name",
    /// A biome's id.
    Biome = "biome",
    /// A recipe's id.
    Recipe = "recipe",
    /// An advancement's id.
    Advancement = "advancement",
    /// The id of a statistic in the `custom` category.
    Statistic = "statistic",
    /// A game event's id.
    GameEvent = "game_event",
    /// The id of a type of point of interest.
    PoiType = "poi_type",
    /// An attribute's id.
    Attribute = "attribute",
    /// An enchantment's id.
    Enchantment = "enchantment",
}

impl Kind {
    /// The version that a record of this kind was stored at. Without a stamp, the one that the game assumes.
    pub fn version_of(self, record: &Compound) -> DataVersion {
        let stamped = if self == Self::Level { record.compound("Data").unwrap_or(record) } else { record };
        stamped.int("DataVersion").map_or(self.unstamped(), DataVersion)
    }

    /// The version that the game assumes for a record with no `DataVersion`.
    pub fn unstamped(self) -> DataVersion {
        match self {
            Self::Structure => DataVersion(500),
            Self::PoiChunk => DataVersion(1945),
            _ if (Self::Advancements..=Self::OtherSavedData).contains(&self) => DataVersion(1343),
            _ => DataVersion::UNSTAMPED,
        }
    }

    /// Whether its records are JSON, and not NBT.
    pub fn is_json(self) -> bool {
        matches!(self, Self::Advancements | Self::Stats)
    }

    /// The key that tells one sort of compound of this kind from another.
    pub(super) fn id_key(self, compound: &Compound) -> Option<&'static str> {
        match self {
            Self::Entity | Self::BlockEntity | Self::Item | Self::StructureStart => Some("id"),
            Self::BlockState => Some(if compound.contains("Name") { "Name" } else { "id" }),
            Self::HoverEvent => Some("action"),
            _ => None,
        }
    }

    /// A value's id, without `minecraft:`. A string is its own id.
    pub(super) fn id_of(self, value: &Value) -> Option<&str> {
        match value {
            Value::Compound(compound) => compound.str(self.id_key(compound)?),
            _ => value.as_str(),
        }
        .map(bare)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.iter().find(|kind| kind.name() == name);
        known.copied().ok_or_else(|| Error::invalid(format!("`{name}` is not a kind of saved data")))
    }
}
