//! Every real world and region, upgraded whole.

use std::path::Path;
use std::sync::Arc;

use chunkproof::migrate::{self, Options, Report};
use chunkproof::storage::{self, Storage};
use chunkproof::{DataVersion, Dimension, ErrorKind, Result, check, diff};

use super::{open, snapshot};
use crate::support::{chunkproof, copy_folder, repo, shared};

fn options(source: &Path, target: DataVersion) -> Options {
    let alone = !source.join("level.dat").exists();
    let (dimension, generator) = alone.then(|| (Dimension::OVERWORLD, "noise".into())).unzip();
    Options { target, dimension, generator, drop_unknown_ids: source.ends_with("1.12.2-forge-amulet") }
}

fn upgrade(source: &Path, destination: &Path, options: &Options) -> Result<Report> {
    migrate::upgrade(Arc::new(open(source)), destination, options, &|| ())
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_world_and_region_reaches_26_3_sound_and_by_any_route() {
    let folders = ["corpus/worlds", "corpus/regions"].into_iter().flat_map(|folder| shared(folder).read_dir().unwrap());
    let (mut sources, mut chunks) = (0, 0);
    for source in folders.map(|entry| entry.unwrap().path()) {
        let (scratch, name) = (tempfile::tempdir().unwrap(), source.display());
        let [new, again, legs] = ["new", "again", "legs"].map(|folder| scratch.path().join(folder));
        let whole = options(&source, DataVersion::CURRENT);
        let report = upgrade(&source, &new, &whole).unwrap();
        let old = open(&source);
        assert_eq!(report.written.chunks, storage::count_chunks(&old, &old.regions().unwrap()), "{name}");
        let findings = |world: &dyn Storage| check::check(world, &|| ()).unwrap().findings;
        assert!(findings(&open(&new)).is_empty(), "{name}: {:?}", findings(&open(&new)));

        let second = upgrade(&new, &again, &whole).unwrap();
        assert!(second.tally.older_than(DataVersion::CURRENT) == 0 && snapshot(&again) == snapshot(&new), "{name}");

        copy_folder(&source, &legs);
        let newest = report.tally.from.keys().max().unwrap();
        for target in [DataVersion(newest.0.midpoint(DataVersion::CURRENT.0)), DataVersion::CURRENT] {
            migrate::upgrade_in_place(open(&legs), &options(&source, target), &|| ()).unwrap();
        }
        let outcome = diff::worlds(&open(&new), &open(&legs), &diff::Options::default()).unwrap();
        assert!(outcome.is_same() && snapshot(&new).keys().eq(snapshot(&legs).keys()), "{name}: {outcome}");
        (sources, chunks) = (sources + 1, chunks + report.written.chunks);
    }
    println!("{sources} worlds and folders of regions, {chunks} chunks");
    assert_eq!(sources, 38);
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn a_forge_world_of_1_12_stops_at_its_numeric_ids() {
    let scratch = tempfile::tempdir().unwrap();
    let source = shared("corpus/worlds/1.12.2-forge-amulet");
    let error = upgrade(&source, &scratch.path().join("new"), &Options::default()).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("numeric ids"), "{error}");
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn the_games_pairs_differ_only_as_the_known_file_explains() {
    let (scratch, known) = (tempfile::tempdir().unwrap(), repo("fixtures/known/upgrade-pairs.json"));
    let pairs = shared("corpus/upgrade-pairs");
    let line = [
        "run",
        "--suite",
        "upgrade",
        "--json",
        "--reference",
        pairs.to_str().unwrap(),
        "--known",
        known.to_str().unwrap(),
    ];
    let report = chunkproof(scratch.path(), line).exits(0).json();
    assert!(report["suites"][0]["agreed"].as_u64().unwrap() > 634 + 18);
    let known = std::fs::read_to_string(known).unwrap();
    for never in ["Not explained yet", "minestom/overworld", "pumpkin"] {
        assert!(!known.contains(never), "{never}");
    }
}
