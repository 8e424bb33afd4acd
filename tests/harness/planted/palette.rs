//! Faults that the `palette` suite must catch.

use chunkproof::Result;
use chunkproof::harness::ops::Operation;
use chunkproof::harness::ops::palette::{ContainerKind, Edit, Edited, Layout, Pack, PackedWords, Shape, Unpack};
use chunkproof::harness::wire::Words;
use chunkproof::harness::{Implementation, Options, Own, Plan, Recordings, Source, run};

use super::{Fault, assert_caught};

fn at_width(request: Pack, bits: fn(Shape, usize) -> usize) -> Result<PackedWords> {
    let packed = request.clone().answer()?;
    let right = request.shape.format().bits(request.shape.size);
    let bits = bits(request.shape, right);
    if bits == right {
        return Ok(packed);
    }
    let word = |cells: &[u16]| cells.iter().rev().fold(0, |word, &cell| word << bits | u64::from(cell));
    Ok(PackedWords { data: Words(request.cells.0.chunks(64 / bits).map(word).collect()) })
}

fn edited(request: Edit, bend: fn(&mut Edited)) -> Result<Edited> {
    let mut result = request.answer()?;
    bend(&mut result);
    Ok(result)
}

#[test]
fn planted_faults_are_caught() {
    let faults = [
        Fault::new::<Pack>("wrong padding", |op| {
            Pack { shape: Shape { layout: Layout::Spanning, ..op.shape }, ..op }.answer()
        }),
        Fault::new::<Pack>("a 3-bit block palette", |op| {
            at_width(op, |shape, bits| if (5..=8).contains(&shape.size) { 3 } else { bits })
        }),
        Fault::new::<Pack>("4-bit biomes", |op| {
            at_width(op, |shape, bits| if shape.kind == ContainerKind::Biomes && bits > 0 { bits.max(4) } else { bits })
        }),
        Fault::new::<Pack>("the resident width is saved", |op| {
            at_width(op, |_, bits| if bits > 8 { 16 } else { bits })
        }),
        Fault::new::<Pack>("one entry takes 4 bits", |op| at_width(op, |_, bits| if bits == 0 { 4 } else { bits })),
        Fault::new::<Pack>("a power of two takes a bit more", |op| {
            at_width(op, |shape, bits| bits + usize::from(shape.size == 2048))
        }),
        Fault::new::<Pack>("unused bits are set", |op| {
            let has_slack = op.shape.layout == Layout::Padded && op.shape.format().bits(op.shape.size) == 5;
            let words = op.answer()?.data.0.into_iter().map(|word| word | u64::from(has_slack) << 63);
            Ok(PackedWords { data: Words(words.collect()) })
        })
        .quirk(),
        Fault::new::<Unpack>("little-endian words", |mut op| {
            op.data.0.iter_mut().for_each(|word| *word = word.swap_bytes());
            op.answer()
        }),
        Fault::new::<Unpack>("the length is not checked", |mut op| {
            op.data.0.resize(op.shape.format().words(op.shape.size), 0);
            op.answer()
        }),
        Fault::new::<Unpack>("indexes are not checked", |mut op| {
            op.shape.size = op.shape.size.next_power_of_two() * op.shape.size.min(1);
            op.answer()
        }),
        Fault::new::<Edit>("ids are signed shorts", |op| {
            edited(op, |it| it.old.0.iter_mut().for_each(|id| *id &= 0x7fff))
        }),
        Fault::new::<Edit>("the new state is returned", |op| {
            let new = op.steps().iter().filter(|step| step[0] != Edit::COMPACT).map(|step| step[1]).collect();
            Ok(Edited { old: chunkproof::harness::wire::Cells(new), ..op.answer()? })
        }),
        Fault::new::<Edit>("the palette is sorted but not the words", |op| edited(op, |it| it.palette.sort_unstable())),
    ];
    assert_caught("palette", faults);
}

#[test]
fn two_million_values_and_100_000_replacements_are_checked() {
    let run = run(&Own, &Options { suites: vec!["palette".into()], ..Options::default() }).unwrap();
    run.assert_passed();
    assert!(run.report.suites[0].values >= 2_000_000);

    let plan = Plan::default();
    let cases = Recordings::embedded().cases("palette", &plan).unwrap().flat_map(Source::cases);
    let old = cases.filter_map(|case| Some(Edit::output(case.unwrap().expected?.0.ok()?).ok()?.old.0.len()));
    assert!(old.sum::<usize>() >= 100_000);
}
