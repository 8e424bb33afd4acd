//! Terrain chunks, and the blocks and biomes in them.

use std::sync::{Arc, PoisonError};

use super::{Edited, World};
use crate::block::BlockState;
use crate::chunk::Chunk;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::nbt::{Compound, Value};
use crate::pos::{BlockPos, ChunkPos};
use crate::region::Payload;
use crate::storage::{ChunkKey, ChunkKind, Dimension, Form};

/// Enough for a sweep along one side of a region.
const RECENT: usize = 32;

impl World {
    /// The block at a position. Fails with [`ErrorKind::NotFound`] where no chunk is saved.
    pub fn block(&self, dimension: &Dimension, pos: impl Into<BlockPos>) -> Result<BlockState> {
        let pos = pos.into();
        self.read(&ChunkKey::terrain(dimension, pos.chunk()), &|chunk| chunk.block(pos))
    }

    /// The biome at a position. Before 1.18 a biome is a number.
    pub fn biome(&self, dimension: &Dimension, pos: impl Into<BlockPos>) -> Result<String> {
        let pos = pos.into();
        self.read(&ChunkKey::terrain(dimension, pos.chunk()), &|chunk| chunk.biome(pos))
    }

    /// A copy of a terrain chunk, with unsaved edits, or `None` if there is none.
    pub fn chunk(&self, dimension: &Dimension, pos: ChunkPos) -> Result<Option<Chunk>> {
        let key = ChunkKey::terrain(dimension, pos);
        match self.edited.get(&key) {
            Some(edited) => edited.clone().settled().map(|chunk| Some(chunk.clone())),
            None => self.payload(&key)?.map(|payload| self.parse(&key, &payload)).transpose(),
        }
    }

    /// A terrain chunk to edit freely. Nothing is checked or brought up to date after such edits.
    pub fn chunk_mut(&mut self, dimension: &Dimension, pos: ChunkPos) -> Result<&mut Chunk> {
        self.edit(&ChunkKey::terrain(dimension, pos))?.settled()
    }

    /// Sets a block, and returns the one that was there. A block that the game would make air is refused.
    ///
    /// If the block is of another type, its block entity is removed and the section's points of
    /// interest are marked for the game to look over. Light and heightmaps are marked for recomputing.
    pub fn set_block(
        &mut self,
        dimension: &Dimension,
        pos: impl Into<BlockPos>,
        state: &BlockState,
    ) -> Result<BlockState> {
        let pos = pos.into();
        let key = ChunkKey::terrain(dimension, pos.chunk());
        let fresh = !self.edited.contains_key(&key) && !self.changes.chunks.contains_key(&key);
        match self.edit(&key)?.set_block(pos, state) {
            Ok((old, retyped)) if retyped => self.invalidate_poi(dimension, pos).map(|()| old),
            Ok((old, _)) => Ok(old),
            Err(error) => {
                self.edited.retain(|other, _| !fresh || *other != key);
                Err(error.at(self.place(&key)))
            }
        }
    }

    /// Sets the biome of the cell that holds a position, and returns the one that was there.
    pub fn set_biome(&mut self, dimension: &Dimension, pos: impl Into<BlockPos>, biome: &str) -> Result<String> {
        let pos = pos.into();
        let key = ChunkKey::terrain(dimension, pos.chunk());
        self.edit(&key)?.chunk.set_biome(pos, biome).with_place(|| self.place(&key))
    }

    /// The game rescans a section whose `Valid` is off, keeping the records that still hold.
    fn invalidate_poi(&mut self, dimension: &Dimension, pos: BlockPos) -> Result<()> {
        let y = pos.section_y();
        let edited = self.edited.get_mut(&ChunkKey::terrain(dimension, pos.chunk()));
        if !edited.is_some_and(|edited| edited.retyped_sections.insert(y)) {
            return Ok(());
        }
        let key = ChunkKey { dimension: dimension.clone(), kind: ChunkKind::Poi, pos: pos.chunk() };
        // The game rebuilds a POI chunk that it cannot read, so damage there is no reason to stop.
        let Ok(Some(mut root)) = self.chunk_nbt(&key) else { return Ok(()) };
        let holder: Option<&mut Compound> =
            if root.contains("Data") { root.compound_mut("Data") } else { Some(&mut root) };
        let section = holder.and_then(|holder| holder.compound_mut("Sections")?.compound_mut(&y.to_string()));
        match section.and_then(|section| section.insert("Valid", 0i8)) {
            None | Some(Value::Byte(0)) => Ok(()),
            Some(_) => self.set_chunk_nbt(&key, Some(&root)),
        }
    }

    fn read<T>(&self, key: &ChunkKey, read: &dyn Fn(&Chunk) -> Result<T>) -> Result<T> {
        if let Some(edited) = self.edited.get(key) {
            return read(&edited.chunk).with_place(|| self.place(key));
        }
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = recent().iter().find(|(kept, _)| kept == key).map(|(_, chunk)| Arc::clone(chunk));
        let chunk = match kept {
            Some(chunk) => chunk,
            None => {
                let chunk = Arc::new(self.parse(key, &self.payload(key)?.ok_or_else(|| self.absent(key))?)?);
                let mut recent = recent();
                recent.truncate(RECENT - 1);
                recent.push_front((key.clone(), Arc::clone(&chunk)));
                chunk
            }
        };
        read(&chunk).with_place(|| self.place(key))
    }

    fn edit(&mut self, key: &ChunkKey) -> Result<&mut Edited> {
        if !self.edited.contains_key(key) {
            let payload = self.payload_to_edit(key)?.ok_or_else(|| self.absent(key))?;
            self.edited.insert(key.clone(), Edited::new(self.parse(key, &payload)?, payload)?);
            self.changes.chunks.remove(key);
        }
        Ok(self.edited.get_mut(key).expect("the chunk is being edited"))
    }

    fn parse(&self, key: &ChunkKey, payload: &Payload) -> Result<Chunk> {
        let limits = self.storage.limits();
        payload.inflate(limits).and_then(|nbt| Chunk::from_bytes(nbt.into_vec(), limits)).with_place(|| self.place(key))
    }

    /// The error for a chunk that is not there, which says what is.
    pub fn absent(&self, key: &ChunkKey) -> Error {
        let regions = self.storage.regions().unwrap_or_default();
        let mut dimensions: Vec<_> = regions.iter().map(|region| region.key.dimension.to_string()).collect();
        dimensions.dedup();
        let (pos, dimension) = (key.pos, &key.dimension);
        let why = match (self.storage.form(), &regions[..]) {
            (Form::File, _) => "this is an NBT file, not a world or a region".to_owned(),
            (Form::Region | Form::Folder, [only, ..]) if regions.iter().all(|region| region.key.kind != key.kind) => {
                format!("holds {} chunks, not {} chunks", only.key.kind, key.kind)
            }
            (Form::Region, [only]) if only.key.pos != pos.region() => {
                format!("chunk {pos} is in region {}, but this is region {}", pos.region(), only.key.pos)
            }
            (_, [_, ..]) if !dimensions.contains(&dimension.to_string()) => {
                format!("has no chunks in {dimension}, only in {}", dimensions.join(", "))
            }
            (Form::World, _) => format!("chunk {pos} of {dimension} has not been generated"),
            _ => format!("chunk {pos} has not been generated"),
        };
        Error::new(ErrorKind::NotFound, why).at(self.storage.path().display())
    }
}
