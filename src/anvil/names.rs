//! Where 26.1 keeps what earlier versions kept elsewhere.

use crate::storage::Dimension;

/// A dimension's folder in the 26.1 layout, with `/` between the parts.
pub fn dimension_folder(dimension: &Dimension) -> String {
    match dimension.id().split_once(':') {
        Some((namespace, path)) => format!("dimensions/{namespace}/{path}"),
        None => dimension.id().to_owned(),
    }
}

/// A dimension's folder before 26.1.
pub(crate) fn old_dimension_folder(dimension: &Dimension) -> String {
    match dimension.id() {
        "minecraft:overworld" => String::new(),
        "minecraft:the_nether" => "DIM-1".into(),
        "minecraft:the_end" => "DIM1".into(),
        _ => dimension_folder(dimension),
    }
}

/// The dimension that a folder of a world would hold, in either layout.
pub(super) fn dimension_in(folder: &[&str]) -> Option<Dimension> {
    match folder {
        [] => Some(Dimension::OVERWORLD),
        [numbered] if numbered.starts_with("DIM") => numbered.parse().ok(),
        ["dimensions", namespace, path @ ..] if !path.is_empty() => {
            format!("{namespace}:{}", path.join("/")).parse().ok()
        }
        _ => None,
    }
}

/// The path in the 26.1 layout of a file from an earlier one. Both have `/` between their parts.
///
/// ```
/// use chunkproof::anvil::modern_name;
///
/// assert_eq!(modern_name("data/map_7.dat"), "data/minecraft/maps/7.dat");
/// assert_eq!(modern_name("DIM1/data/raids_end.dat"), "dimensions/minecraft/the_end/data/minecraft/raids.dat");
/// assert_eq!(modern_name("icon.png"), "icon.png");
/// ```
pub fn modern_name(old: &str) -> String {
    let parts: Vec<_> = old.split('/').collect();
    if let [folder @ .., "data", file] = &parts[..]
        && let Some(stem) = file.strip_suffix(".dat").filter(|stem| !stem.starts_with('.'))
        && let Some(dimension) = dimension_in(folder).filter(|dimension| dimension.id().contains(':'))
    {
        return saved_data(&dimension, stem);
    }
    let under = |folder: &str, rest: &[&str]| format!("{folder}/{}", rest.join("/"));
    match &parts[..] {
        ["resources.zip"] => "resourcepacks/resources.zip".into(),
        [_] => old.to_owned(),
        ["region" | "entities" | "poi", ..] => under(&dimension_folder(&Dimension::OVERWORLD), &parts),
        ["DIM-1", rest @ ..] => under(&dimension_folder(&Dimension::NETHER), rest),
        ["DIM1", rest @ ..] => under(&dimension_folder(&Dimension::END), rest),
        ["playerdata", rest @ ..] => under("players/data", rest),
        ["stats" | "advancements", ..] => under("players", &parts),
        ["generated", namespace, "structures", rest @ ..] => under(&format!("generated/{namespace}/structure"), rest),
        _ => old.to_owned(),
    }
}

fn saved_data(dimension: &Dimension, stem: &str) -> String {
    let own = |stem: &str| format!("{}/data/minecraft/{stem}.dat", dimension_folder(dimension));
    let map = stem.strip_prefix("map_").filter(|number| number.parse::<i32>().is_ok());
    match (stem, map, stem.strip_prefix("command_storage_")) {
        ("raids_end", ..) if *dimension == Dimension::END => own("raids"),
        ("chunks", ..) => own("chunk_tickets"),
        ("raids" | "world_border", ..) => own(stem),
        _ if *dimension != Dimension::OVERWORLD => own(stem),
        ("idcounts", ..) => "data/minecraft/maps/last_id.dat".into(),
        (_, Some(number), _) => format!("data/minecraft/maps/{number}.dat"),
        (.., Some(namespace)) if !matches!(namespace, "" | "." | "..") => {
            format!("data/{namespace}/command_storage.dat")
        }
        _ => format!("data/minecraft/{stem}.dat"),
    }
}
