//! Faults that the `region` suite must catch.

use chunkproof::harness::ops::Operation;
use chunkproof::harness::ops::region::{Duplicate, Entry, Listed, Read, Saved, Step, Write};
use chunkproof::harness::wire::Bytes;
use chunkproof::harness::{Options, Own, run};
use chunkproof::{Codec, Error, Result};

use super::{Fault, assert_caught};

fn listed(request: Read, bend: fn(&mut Entry)) -> Result<Listed> {
    let mut result = request.answer()?;
    result.chunks.iter_mut().for_each(bend);
    Ok(result)
}

/// Calls `bend` with the `.mca` file, each used slot's place in the header, and where its record starts.
fn bend_records(mut saved: Saved, bend: fn(&mut Vec<u8>, usize, usize)) -> Result<Saved> {
    for (_, Bytes(file)) in saved.files.iter_mut().filter(|(name, _)| name.ends_with(".mca")) {
        for entry in (0..file.len().min(4096)).step_by(4) {
            let sector = number(file, entry) >> 8;
            if sector > 0 {
                bend(file, entry, sector * 4096);
            }
        }
    }
    Ok(saved)
}

fn number(file: &[u8], at: usize) -> usize {
    u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) as usize
}

#[test]
fn faults_in_reading_are_caught() {
    let faults = [
        Fault::new::<Read>("x and z swapped in the slot", |op| {
            listed(op, |it| (it.x, it.z) = (it.x & !31 | it.z & 31, it.z & !31 | it.x & 31))
        }),
        Fault::new::<Read>("unsigned timestamps", |op| {
            listed(op, |it| it.timestamp = it.timestamp.map(|time| time.max(0)))
        })
        .quirk(),
        Fault::new::<Read>("one damaged chunk hides the rest", |op| {
            let result = op.answer()?;
            if result.chunks.iter().any(|it| it.damaged.is_some()) {
                Err(Error::malformed("damaged"))
            } else {
                Ok(result)
            }
        }),
        Fault::new::<Read>("damage is passed off as an empty chunk", |op| {
            listed(op, |it| it.bytes = it.damaged.take().map(|_| Bytes(vec![10, 0, 0, 0])).or(it.bytes.take()))
        }),
        Fault::new::<Read>("no external chunks", |mut op| {
            op.files.retain(|name, _| name.ends_with(".mca"));
            op.answer()
        }),
        Fault::new::<Read>("only whole sectors are read", |mut op| {
            op.files
                .iter_mut()
                .filter(|(name, _)| name.ends_with(".mca"))
                .for_each(|(_, file)| file.0.truncate(file.0.len() & !4095));
            op.answer()
        }),
        Fault::new::<Read>("a file of 0 bytes is refused", |op| {
            if op.files.values().any(|file| file.0.is_empty()) {
                Err(Error::malformed("no header"))
            } else {
                op.answer()
            }
        }),
    ];
    assert_caught("region", faults);
}

#[test]
fn faults_in_writing_are_caught() {
    let faults = [
        Fault::new::<Write>("truncating division", |op| {
            let elsewhere =
                |step: &Step| matches!(step, Step::Put { x, z, .. } if (x / 32, z / 32) != (op.region.x, op.region.z));
            if op.steps.iter().any(elsewhere) { Ok(Saved { files: op.region.files }) } else { op.answer() }
        }),
        Fault::new::<Write>("the sector count omits the record's head", |op| {
            bend_records(op.answer()?, |file, entry, record| {
                file[entry + 3] = (number(file, record) - 1).div_ceil(4096).max(1) as u8
            })
        }),
        Fault::new::<Write>("the length omits the codec byte", |op| {
            bend_records(op.answer()?, |file, _, record| {
                let length = number(file, record) as u32 - 1;
                file[record..record + 4].copy_from_slice(&length.to_be_bytes());
            })
        }),
        Fault::new::<Write>("a grown chunk stays where it was", |op| {
            bend_records(op.answer()?, |file, entry, _| {
                if entry == 4 && file[entry + 3] > 1 {
                    file[entry + 2] = 3;
                }
            })
        }),
        Fault::new::<Write>("the external boundary is one too high", |op| {
            let mut saved = op.answer()?;
            let just_over = saved.files.extract_if(.., |_, file| file.0.len() == 1_044_476).next();
            if let (Some((_, data)), Some(Bytes(file))) = (just_over, saved.files.values_mut().next()) {
                // The 256 sectors that it takes wrap to a count of 0.
                file.truncate(8192);
                file.extend([&1_044_477u32.to_be_bytes()[..], &[3], &data.0, &[0; 4095]].concat());
                file[..4096].chunks_mut(4).for_each(|entry| entry[3] = 0);
            }
            Ok(saved)
        }),
        Fault::new::<Write>("the external boundary is one too low", |op| {
            let mut saved = op.answer()?;
            if let Some(Bytes(file)) = saved.files.get_mut("r.0.0.mca").filter(|file| file.0.get(3) == Some(&255)) {
                let data = file[8197..].to_vec();
                file.truncate(3 * 4096);
                file[3] = 1;
                file[8192..8197].copy_from_slice(&[0, 0, 0, 1, 131]);
                saved.files.insert("c.0.0.mcc".into(), Bytes(data));
            }
            Ok(saved)
        })
        .quirk(),
        Fault::new::<Write>("the .mcc file is left behind", |op| {
            let mut files = op.region.files.clone();
            files.extend(op.answer()?.files);
            Ok(Saved { files })
        })
        .quirk(),
        Fault::new::<Write>("removing does nothing", |mut op| {
            op.steps.retain(|step| matches!(step, Step::Put { .. }));
            op.answer()
        }),
    ];
    assert_caught("region", faults);
}

#[test]
fn faults_in_copying_are_caught() {
    let faults = [
        Fault::new::<Duplicate>("a 32-bit LZ4 checksum", |op| {
            bend_records(op.answer()?, |file, _, record| {
                if file[record + 4] == Codec::Lz4.id() {
                    file[record + 5 + 20] |= 0x50;
                }
            })
        }),
        Fault::new::<Duplicate>("timestamps are dropped", |op| {
            bend_records(op.answer()?, |file, entry, _| file[4096 + entry..][..4].fill(0))
        })
        .quirk(),
        Fault::new::<Duplicate>("everything becomes zlib", |op| Duplicate { codec: Some(Codec::Zlib), ..op }.answer())
            .quirk(),
        Fault::new::<Duplicate>("damage is copied blindly", |op| {
            op.clone().answer().or(Ok(Saved { files: op.region.files }))
        }),
    ];
    assert_caught("region", faults);
}

#[test]
fn salvaging_whole_data_is_only_a_quirk() {
    let lenient = Fault::new::<Read>("reads on past its sector count", |mut op| {
        for (_, Bytes(file)) in op.files.iter_mut().filter(|(name, file)| name.ends_with(".mca") && file.0.len() > 8192)
        {
            if file[4..8] == [0, 0, 3, 0] {
                file[7] = 1;
            }
        }
        op.answer()
    });
    let run = lenient.first_failure("region", 0);
    run.assert_passed();
    let groups: Vec<_> = run.report.failures.iter().map(|group| (&*group.rule, group.cause.as_deref())).collect();
    assert_eq!(groups, [("chunk-salvaged", Some("an impossible location"))]);
}

#[test]
fn a_fault_that_no_codec_causes_shrinks_to_one_zlib_chunk() {
    let fault = Fault::new::<Read>("the last column is lost", |op| {
        Ok(Listed { chunks: op.answer()?.chunks.into_iter().filter(|it| it.x != -1).collect() })
    });
    let run = run(&fault, &Options { suites: vec!["region".into()], ..Options::default() }).unwrap();
    let groups: Vec<_> = run.report.failures.iter().map(|group| (&*group.rule, group.cause.as_deref())).collect();
    assert_eq!(groups, [("chunk-present", Some("codec zlib"))]);
}

#[test]
fn a_thousand_chunks_are_checked() {
    let run = run(&Own, &Options { suites: vec!["region".into()], ..Options::default() }).unwrap();
    run.assert_passed();
    assert!(run.report.suites[0].values >= 1000);
}
