//! Scheduled ticks: the lists that chunks save, and the scheduler that runs them in the game's order.
//!
//! A tick is for a position and a block or fluid *type*, not a state. The type is yours to choose: a
//! [`BlockId`](crate::block::BlockId), a [`Fluid`](crate::fluid::Fluid), or a name.
//!
//! ```
//! use chunkproof::fluid::Fluid;
//! use chunkproof::nbt::{Compound, Document};
//! use chunkproof::tick::{GAME_CAP, Scheduler, TickList};
//! use chunkproof::{ChunkPos, Limits};
//!
//! let mut chunk: Compound = "{fluid_ticks: [{i: water, x: 1, y: 64, z: 2, t: 5, p: 0}]}".parse()?;
//! let stored = Document::named(chunk.to_bytes()?, &Limits::DEFAULT)?;
//! let pos = ChunkPos::new(0, 0);
//!
//! let mut fluids = Scheduler::new();
//! fluids.load(pos, TickList::Fluids.read(stored.compound()?, pos, Fluid::named)?);
//! fluids.unpack(pos, 1000);
//! fluids.run(1005, GAME_CAP, |_| true, |fluids, tick| {
//!     fluids.schedule(tick.kind, tick.pos.offset(0, -1, 0), 1010, tick.priority);
//! });
//!
//! TickList::Fluids.write(&mut chunk, &fluids.save(pos, 1006).unwrap(), |fluid| fluid.name().into());
//! assert_eq!(chunk.to_string(), r#"{fluid_ticks:[{i:"minecraft:water",p:0,t:4,x:1,y:63,z:2}]}"#);
//! # Ok::<(), chunkproof::Error>(())
//! ```

mod drain;
mod entry;
mod queue;
mod saved;
mod scheduler;

pub use entry::{Priority, SavedTick, Tick};
pub use saved::{TickList, read_list, write_list};
pub use scheduler::{GAME_CAP, Scheduler};
