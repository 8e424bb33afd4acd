use chunkproof::chunk::{BlockCounts, Chunk};
use chunkproof::region::Region;
use chunkproof::{Context, Limits};

use crate::support::{files, shared};

#[test]
#[ignore = "needs CHUNKPROOF_SHARED"]
fn every_real_chunk_is_sound_and_counts_whole_sections() {
    let (mut chunks, mut faults) = (0, Vec::new());
    for path in files(&shared("corpus")).into_iter().filter(|path| path.extension().is_some_and(|end| end == "mca")) {
        let region = Region::open(&path, &Limits::DEFAULT).unwrap();
        for pos in region.chunks() {
            let check = || {
                let bytes = region.read(pos)?.unwrap().inflate(&Limits::DEFAULT)?.into_vec();
                let mut chunk = Chunk::from_bytes(bytes, &Limits::DEFAULT)?;
                let view = chunk.view()?;
                view.validate()?;
                let mut counts = BlockCounts::default();
                counts.add(&view)?;
                let sections = view.sections().filter(|section| section.as_ref().unwrap().has_blocks()).count();
                assert_eq!(counts.into_map().values().sum::<u64>(), sections as u64 * 4096);
                chunkproof::Result::<()>::Ok(())
            };
            faults.extend(check().at(region.place(pos)).err());
            chunks += 1;
        }
    }
    assert!(faults.is_empty(), "{} faults, such as {:#?}", faults.len(), &faults[..faults.len().min(10)]);
    assert!(chunks > 10_000);
}
