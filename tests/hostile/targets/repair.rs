//! `check` and `repair` on the inputs of the region target: the copy is sound, and keeps every chunk that was.

use chunkproof::anvil::Anvil;
use chunkproof::region::{self, Region};
use chunkproof::repair::{self, Outcome};

use super::region::{POS, expand, seeds};
use super::{LIMITS, Shape, Target};

pub const TARGET: Target = Target { name: "repair", check, seeds: |_| seeds(), shape: Shape::Bytes };

fn check(input: &[u8]) -> bool {
    let Some(files) = expand(input) else { return false };
    let folder = tempfile::tempdir().unwrap();
    let [source, copy] = ["region", "copy"].map(|name| folder.path().join(name));
    std::fs::create_dir(&source).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(source.join(name), bytes).unwrap());
    let findings = |path| chunkproof::check::check(&Anvil::open(path, LIMITS).unwrap(), &|| {}).unwrap().findings;

    let report = repair::repair(&Anvil::open(&source, LIMITS).unwrap(), &copy, &|| {}).unwrap();
    let (damage, left) = (findings(&source), findings(&copy));
    assert_eq!(damage.is_empty(), report.actions.is_empty(), "{damage:?} {report:?}");
    assert!(left.is_empty() || report.actions.iter().any(|action| action.outcome == Outcome::Kept), "{left:?}");

    let Ok(before) = Region::from_files(POS, files, LIMITS) else { return false };
    let after = Region::open(copy.join(region::file_name(POS)), LIMITS).unwrap();
    let sound: Vec<_> =
        before.chunks().filter(|&pos| damage.iter().all(|found| found.place.chunk != Some(pos))).collect();
    sound.iter().for_each(|&pos| assert_eq!(after.read(pos).unwrap(), before.read(pos).unwrap()));
    !sound.is_empty()
}
