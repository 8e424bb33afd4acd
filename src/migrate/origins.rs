//! The dimension and generator of chunks, which some fixes depend on. Neither is ever guessed.

use std::collections::BTreeMap;
use std::path::Path;

use super::Options;
use super::records::Loaded;
use crate::anvil::dimension_folder;
use crate::nbt::{Compound, Value};
use crate::storage::{Dimension, Form, Storage};
use crate::upgrade::edit::{bare, namespaced};
use crate::upgrade::{Kind, Origin, Upgrader};
use crate::{Error, Result, compression};

const SETTINGS: &str = "data/minecraft/world_gen_settings.dat";

#[derive(Debug)]
pub(super) struct Origins {
    /// What is really in the regions that the storage keys as the overworld's.
    first: Option<Dimension>,
    /// The type of each dimension's generator, by the dimension's id.
    generators: BTreeMap<String, String>,
    given_generator: Option<String>,
}

impl Origins {
    /// `level` is the root of the source's own `level.dat`.
    pub fn of(source: &dyn Storage, level: Option<&Compound>, options: &Options) -> Result<Self> {
        let given_generator = options.generator.as_deref().map(generator).transpose()?;
        let (first, generators) = match (level, source.origin()) {
            (Some(level), _) => (Some(Dimension::OVERWORLD), own_generators(source, level)?),
            (None, Some(origin)) => {
                if let Some(given) = options.dimension.as_ref().filter(|given| **given != origin.dimension) {
                    let fault = format!("is part of {}, not of {given}", origin.dimension);
                    return Err(Error::invalid(fault).at(source.path().display()));
                }
                let read = |name: &str| {
                    let stored = compression::read_stored(&origin.world.join(name), source.limits()).ok()?;
                    Some(Loaded::from_file(&stored, source.limits()).ok()?.root)
                };
                (Some(origin.dimension.clone()), generators(read("level.dat"), read))
            }
            (None, None) => {
                let whole = source.form() == Form::World && !is_named_as_a_dimension(source.path());
                let given = options.dimension.clone().map(dimension).transpose()?;
                (given.or(whole.then_some(Dimension::OVERWORLD)), BTreeMap::new())
            }
        };
        Ok(Self { first, generators, given_generator })
    }

    /// The origin of chunks that the storage keys under `keyed`.
    pub fn get<'a>(&'a self, keyed: &'a Dimension) -> Origin<'a> {
        let dimension =
            if *keyed == Dimension::OVERWORLD { self.first.as_ref() } else { Some(keyed) }.map(Dimension::id);
        let generator = self.given_generator.as_ref().or_else(|| self.generators.get(dimension?));
        Origin { dimension, generator: generator.map(String::as_str) }
    }

    /// What to say if an option goes against the world.
    pub fn warnings(&self, options: &Options) -> Vec<String> {
        let mut warnings = Vec::new();
        if options.dimension.is_some() && options.dimension != self.first {
            warnings.push("--dimension is for regions with no level.dat; a world is upgraded whole".into());
        }
        let own = self.first.as_ref().and_then(|first| self.generators.get(first.id()));
        if let Some((own, given)) =
            own.zip(self.given_generator.as_ref()).filter(|(own, given)| bare(own) != bare(given))
        {
            warnings.push(format!("the world's generator is {own}, but {given} was given and is used"));
        }
        warnings
    }
}

/// A slip of the keys must not pass for some other generator.
fn generator(given: &str) -> Result<String> {
    match bare(given) {
        id if id.contains(':') || ["noise", "flat", "debug"].contains(&id) => Ok(namespaced(id)),
        _ => Err(Error::invalid(format!("`{given}` is not a generator; give noise, flat, debug or a mod's id"))),
    }
}

/// Nor for some other dimension.
fn dimension(given: Dimension) -> Result<Dimension> {
    if [Dimension::OVERWORLD, Dimension::NETHER, Dimension::END].contains(&given) || bare(given.id()) == given.id() {
        return Ok(given);
    }
    Err(Error::invalid(format!("`{given}` is not a dimension; give overworld, nether, end or a mod's id")))
}

/// One dimension's folder has a `region` folder too, which is then not known to be an overworld.
fn is_named_as_a_dimension(folder: &Path) -> bool {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let numbered = name.strip_prefix("DIM").is_some_and(|number| number.parse::<i32>().is_ok());
    let nested = folder.ancestors().nth(2).is_some_and(|folder| folder.ends_with("dimensions"));
    name != "overworld" && (numbered || nested || name.ends_with("nether") || name.ends_with("the_end"))
}

fn own_generators(source: &dyn Storage, level: &Compound) -> Result<BTreeMap<String, String>> {
    let files = source.files()?;
    let read = |name: &str| {
        let stored = source.read_file(files.iter().find(|file| file.name == name)?).ok()?;
        Some(Loaded::from_file(&stored, source.limits()).ok()?.root)
    };
    Ok(generators(Some(level.clone()), read))
}

/// Settings that cannot be read give no generators, so a fix that needs one will ask.
fn generators(level: Option<Compound>, read: impl Fn(&str) -> Option<Compound>) -> BTreeMap<String, String> {
    let in_level = level.and_then(|mut level| {
        level.compound_mut("Data")?.remove("Player");
        let mut level =
            Upgrader::default().drop_unknown_ids(true).upgrade(Kind::Level, level, Origin::UNKNOWN).ok()?.data;
        level.compound_mut("Data")?.remove("WorldGenSettings")
    });
    // Paper keeps the file with the overworld.
    let in_file =
        || read(SETTINGS).or_else(|| read(&format!("{}/{SETTINGS}", dimension_folder(&Dimension::OVERWORLD))));
    let settings = in_level.or_else(|| in_file()?.remove("data"));
    let dimensions = settings.as_ref().and_then(|settings| settings.as_compound()?.compound("dimensions"));
    let type_of = |dimension: &Value| Some(dimension.as_compound()?.compound("generator")?.str("type")?.to_owned());
    let each = dimensions.into_iter().flat_map(Compound::iter);
    each.filter_map(|(id, dimension)| Some((namespaced(&id.to_string()), type_of(dimension)?))).collect()
}
