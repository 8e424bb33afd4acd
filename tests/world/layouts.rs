use chunkproof::anvil::modern_name;
use chunkproof::nbt::compound;
use chunkproof::storage::{ChunkKind, FileKind, Form};
use chunkproof::{Dimension, ErrorKind, World};

use crate::build::*;

/// A world whose overworld is stone, whose nether is netherrack and whose end is end stone.
fn three_dimensions(folder: &Folder, homes: [&str; 3]) {
    for (home, block) in homes.iter().zip(["stone", "netherrack", "end_stone"]) {
        folder.region(&format!("{home}/region/r.-1.0.mca"), &[(31, filled(-1, 0, &format!("minecraft:{block}")))]);
    }
}

#[track_caller]
fn assert_three_dimensions(world: &World) {
    let dimensions = [Dimension::OVERWORLD, Dimension::NETHER, Dimension::END];
    assert_eq!(world.dimensions().unwrap(), dimensions);
    let blocks = dimensions.map(|dimension| world.block(&dimension, (-1, 0, 0)).unwrap().to_string());
    assert_eq!(blocks, ["minecraft:stone", "minecraft:netherrack", "minecraft:end_stone"]);
}

fn file_names(world: &World) -> Vec<String> {
    world.files().unwrap().into_iter().map(|file| file.name).collect()
}

#[test]
fn three_layouts_give_the_same_dimensions_and_file_names() {
    let folder = Folder::new();
    three_dimensions(folder.level("old", 3955), ["old", "old/DIM-1", "old/DIM1"]);
    folder.file("old/playerdata/p.dat", "").file("old/DIM1/data/raids_end.dat", "");
    three_dimensions(
        folder.level("bukkit/world", 3955),
        ["bukkit/world", "bukkit/world_nether/DIM-1", "bukkit/world_the_end/DIM1"],
    );
    folder.file("bukkit/world/playerdata/p.dat", "").file("bukkit/world_the_end/DIM1/data/raids_end.dat", "");
    folder.file("bukkit/plugins/a.jar", "");
    let homes = ["overworld", "the_nether", "the_end"].map(|name| format!("new/dimensions/minecraft/{name}"));
    three_dimensions(folder.level("new", 5023), homes.each_ref().map(String::as_str));
    folder.file("new/players/data/p.dat", "").file("new/dimensions/minecraft/the_end/data/minecraft/raids.dat", "");

    for path in ["old", "bukkit", "new"] {
        let world = folder.open(path);
        assert_three_dimensions(&world);
        let names = ["dimensions/minecraft/the_end/data/minecraft/raids.dat", "level.dat", "players/data/p.dat"];
        assert_eq!(file_names(&world), names, "{path}");
        let kinds: Vec<_> = world.files().unwrap().iter().map(|file| file.kind()).collect();
        assert_eq!(kinds, [FileKind::SavedData, FileKind::Level, FileKind::Player]);
    }
}

#[test]
fn a_world_is_found_by_any_path_that_users_give() {
    let folder = Folder::new();
    let world = "server/Mon été";
    folder.level(world, 5023).region(&format!("{world}/region/r.0.0.mca"), &[(0, terrain(0, 0))]);
    folder
        .level("server/lobby", 5023)
        .file("server/server.properties", "\u{feff}motd=x\r\nlevel-name=Mon \\u00E9t\\u00e9\r\n");
    for end in ["", "/", "/.", "/level.dat", "/region", "/region/", "/region/r.0.0.mca", "/region/..", "/.."] {
        let block = folder.open(&format!("{world}{end}")).block(OVERWORLD, (0, 0, 0));
        assert_eq!(block.unwrap().name(), "minecraft:stone", "{end}");
    }
    assert!(folder.open("server").storage().warnings()[0].ends_with("left out: lobby"));
}

#[test]
fn stray_files_are_other_files() {
    let folder = Folder::with_world();
    let strays = [".DS_Store", "._r.0.0.mca", "c.5.5.mcc", "r.0.0 (1).mca", "r.0.0.mca.bak"];
    for name in strays {
        folder.file(&format!("world/region/{name}"), "stray");
    }
    let world = folder.file("world/session.lock", "☃").open("world/region");
    assert_eq!((world.storage().regions().unwrap().len(), file_names(&world)), (1, strays.map(String::from).into()));
    assert_eq!(folder.open("world").files().unwrap().len(), strays.len() + 1);
}

#[test]
fn level_dat_decides_between_two_layouts_in_one_folder() {
    for (version, block, leftover) in [(3955, "dirt", "dimensions"), (5023, "sand", "region")] {
        let folder = Folder::new();
        folder.level("w", version).region("w/region/r.0.0.mca", &[(0, filled(0, 0, "dirt"))]);
        folder.region("w/dimensions/minecraft/overworld/region/r.0.0.mca", &[(0, filled(0, 0, "sand"))]);
        let world = folder.open("w");
        assert!(world.block(OVERWORLD, (0, 0, 0)).unwrap().name().ends_with(block));
        assert!(world.files().unwrap().iter().any(|file| file.path.starts_with(leftover)));
    }
}

#[test]
fn two_files_never_share_a_name() {
    let folder = Folder::with_world();
    folder.file("world/data/scoreboard.dat", "").file("world/data/minecraft/scoreboard.dat", "");
    assert_eq!(
        file_names(&folder.open("world")),
        ["data/minecraft/scoreboard.dat", "data/scoreboard.dat", "level.dat"]
    );
}

#[test]
fn modded_dimensions_are_found() {
    let folder = Folder::with_world();
    folder.region("world/DIM7/region/r.0.0.mca", &[]).region("world/dimensions/mod/deep/caves/poi/r.0.0.mca", &[]);
    let ids: Vec<_> = folder.open("world").dimensions().unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(ids, ["overworld", "DIM7", "mod:deep/caves"]);
}

#[test]
fn regions_opened_alone_know_their_kind_and_their_world() {
    let folder = Folder::with_world();
    folder.region("world/DIM-1/entities/r.0.0.mca", &[]).region("loose/r.0.0.mca", &[(0, poi(0, 0))]);
    let kind = |path| folder.open(path).storage().regions().unwrap()[0].key.kind;
    assert_eq!(
        [kind("world/DIM-1/entities"), kind("loose"), kind("loose/r.0.0.mca")],
        [ChunkKind::Entities, ChunkKind::Poi, ChunkKind::Poi]
    );
    let dimension = |path| folder.open(path).storage().origin().map(|origin| origin.dimension);
    assert_eq!([dimension("world/DIM-1/entities/r.0.0.mca"), dimension("loose")], [Some(Dimension::NETHER), None]);
}

#[test]
fn a_single_file_is_told_by_its_contents() {
    let folder = Folder::new();
    folder.region("saved", &[(0, terrain(64, 0))]).file("a.nbt", gzip(&compound! { "a": 1 }));
    assert_eq!(folder.open("saved").block(OVERWORLD, (1024, 0, 0)).unwrap().name(), "minecraft:stone");
    let world = folder.open("a.nbt");
    assert_eq!(world.storage().form(), Form::File);
    assert_eq!(world.file_nbt(&world.files().unwrap()[0]).unwrap(), compound! { "a": 1 });
}

#[test]
fn what_lies_beside_a_world_is_never_left_out_in_silence() {
    let folder = Folder::with_world();
    assert!(folder.file("notes.txt", "").open(".").storage().warnings()[0].ends_with("left out: notes.txt"));
    folder.level("files/sample", 1).file("files/a.nbt", "");
    assert_eq!(file_names(&folder.open("files")), ["a.nbt", "sample/level.dat"]);
}

#[test]
fn what_is_not_a_world_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder
        .file("notes/a.txt", "")
        .level("saves/a", 1)
        .region("saves/b/region/r.0.0.mca", &[])
        .region("deep/er/still/r.0.0.mca", &[]);
    folder.file("bedrock/level.dat", "").file("bedrock/db/CURRENT", "");
    folder
        .level("linear", 1)
        .file("linear/region/r.0.0.linear", "x")
        .level("beta", 1)
        .file("beta/region/r.0.0.mcr", "x");
    for (path, words) in [
        ("notes", "holds no level.dat"),
        ("saves", "several worlds; name one of them: a, b"),
        ("deep", "though it holds"),
        ("bedrock", "Bedrock"),
        ("linear", "not in the Anvil format"),
        ("beta", "not in the Anvil format"),
    ] {
        let error = World::open(folder.at(path)).and_then(|world| world.dimensions()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(World::open(folder.at("missing")).unwrap_err().kind(), ErrorKind::NotFound);
}

#[cfg(unix)]
#[test]
fn linked_regions_are_read_and_a_missing_disk_is_an_error() {
    let folder = Folder::new();
    folder.level("world", 5023).region("disk/r.0.0.mca", &[(0, terrain(0, 0))]);
    std::os::unix::fs::symlink(folder.at("disk"), folder.at("world/region")).unwrap();
    assert_eq!(folder.open("world").storage().regions().unwrap().len(), 1);
    std::fs::remove_dir_all(folder.at("disk")).unwrap();
    assert_eq!(folder.open("world").storage().regions().unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn old_files_take_the_names_of_26_1() {
    for (old, new) in [
        ("data/scoreboard.dat", "data/minecraft/scoreboard.dat"),
        ("data/idcounts.dat", "data/minecraft/maps/last_id.dat"),
        ("data/command_storage_pack.dat", "data/pack/command_storage.dat"),
        ("data/chunks.dat", "dimensions/minecraft/overworld/data/minecraft/chunk_tickets.dat"),
        ("dimensions/mod/sky/data/raids.dat", "dimensions/mod/sky/data/minecraft/raids.dat"),
        ("advancements/p.json", "players/advancements/p.json"),
        ("generated/pack/structures/a/b.nbt", "generated/pack/structure/a/b.nbt"),
        ("resources.zip", "resourcepacks/resources.zip"),
        ("datapacks/pack/data/x.dat", "datapacks/pack/data/x.dat"),
    ] {
        assert_eq!(modern_name(old), new);
    }
}
