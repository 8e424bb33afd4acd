//! Finding the files that held a dimension's generated structures before 1.13.

use std::sync::OnceLock;

use super::records::Loaded;
use crate::anvil::{Anvil, dimension_folder};
use crate::storage::{Dimension, FileKind, Storage};
use crate::upgrade::legacy::StructureFiles;
use crate::{Context, Error, Result};

static DIMENSIONS: [Dimension; 3] = [Dimension::OVERWORLD, Dimension::NETHER, Dimension::END];

/// The structures of the game's three dimensions, each read when the first chunk needs them.
#[derive(Debug, Default)]
pub(super) struct Structures([OnceLock<Result<StructureFiles>>; 3]);

impl Structures {
    /// Those of the dimension with this id, if it can have any.
    pub fn of(&self, source: &dyn Storage, id: &str) -> Result<Option<&StructureFiles>> {
        let Some(index) = DIMENSIONS.iter().position(|dimension| dimension.id() == id) else { return Ok(None) };
        let loaded = self.0[index].get_or_init(|| match source.origin() {
            Some(origin) => load(&Anvil::open(origin.world, source.limits())?, &DIMENSIONS[index]),
            None => load(source, &DIMENSIONS[index]),
        });
        loaded.as_ref().map(Some).map_err(Error::clone)
    }
}

/// The game kept them all in the world's `data` folder. Forge and Bukkit kept each with its dimension.
fn load(world: &dyn Storage, dimension: &Dimension) -> Result<StructureFiles> {
    let own = format!("{}/data/minecraft", dimension_folder(dimension));
    let folders = ["data", "data/minecraft", "world_nether/data", "world_the_end/data", &own];
    let mut structures = StructureFiles::default();
    for file in world.files()? {
        let Some((folder, name)) = file.name.rsplit_once('/') else { continue };
        if folders.contains(&folder) && StructureFiles::names(dimension.id()).contains(&name) {
            let loaded = Loaded::from_file(&world.read_file(&file)?, world.limits());
            loaded.and_then(|loaded| structures.add(loaded.root)).with_place(|| world.file_place(&file))?;
        }
    }
    Ok(structures)
}

/// Whether this is a list of the structures still to be folded in, which 26.1 has no more use for.
pub(super) fn is_index(name: &str) -> bool {
    let indexed = name.rsplit_once('/').and_then(|(_, file)| file.strip_suffix("_index.dat"));
    let mut names = DIMENSIONS.iter().flat_map(|dimension| StructureFiles::names(dimension.id()));
    FileKind::of(name) == FileKind::SavedData
        && indexed.is_some()
        && names.any(|name| name.strip_suffix(".dat") == indexed)
}
