//! From UUIDs to the entities that are loaded. None of this is ever saved: it is rebuilt as chunks load.

mod loaded;
mod slots;
mod table;

pub use loaded::LoadedEntities;
pub use slots::{Entities, EntityHandle, EntitySlots};
pub use table::UuidTable;
pub use uuid::Uuid;
