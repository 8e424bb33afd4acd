//! The names of region files and of their external chunks.

use crate::pos::{ChunkPos, RegionPos};

/// `r.X.Z.mca`.
pub fn file_name(pos: RegionPos) -> String {
    format!("r.{}.{}.mca", pos.x, pos.z)
}

/// `c.X.Z.mcc`.
pub fn external_name(pos: ChunkPos) -> String {
    format!("c.{}.{}.mcc", pos.x, pos.z)
}

/// The region that the game would look for under this very name. `r.0.0 (1).mca` and `r.00.0.mca` are none.
pub fn parse_file_name(name: &str) -> Option<RegionPos> {
    mentioned_region(name).filter(|&pos| file_name(pos) == name)
}

/// The chunk that the game would look for under this very name.
pub fn parse_external_name(name: &str) -> Option<ChunkPos> {
    let (x, z) = coordinates(name.strip_prefix("c.")?)?;
    Some(ChunkPos::new(x, z)).filter(|&pos| external_name(pos) == name)
}

/// The region in a name that has been added to, such as `old-r.0.0.mca.bak`.
pub(super) fn mentioned_region(name: &str) -> Option<RegionPos> {
    let (x, z) = name.match_indices("r.").find_map(|(at, _)| coordinates(&name[at + 2..]))?;
    Some(RegionPos::new(x, z)).filter(|pos| pos.is_in_range())
}

fn coordinates(text: &str) -> Option<(i32, i32)> {
    let (x, rest) = text.split_once('.')?;
    let end = rest.char_indices().find(|&(at, c)| !(c.is_ascii_digit() || at == 0 && c == '-'));
    Some((x.parse().ok()?, rest[..end.map_or(rest.len(), |(at, _)| at)].parse().ok()?))
}
