//! Random regions, edits and damage.

use super::image::{Image, SHORTEST, create, put, remove};
use crate::Codec;
use crate::harness::{Random, Request};
use crate::region::SECTOR;

/// A payload's length: mostly small, sometimes within a few bytes of filling its sectors.
fn length(random: &mut Random) -> usize {
    match random.draw(0..6) {
        0 => random.draw(1..4u16) as usize * SECTOR - random.draw(0..10u16) as usize,
        1 => random.draw(0..20_000u16).into(),
        _ => SHORTEST + random.draw(0..300u16) as usize,
    }
}

/// Most cases keep to one codec, since `unsupported` covers a whole request.
pub(super) fn request(random: &mut Random) -> Request {
    let [x, z] = [(); 2].map(|()| if random.one_in(8) { random.draw(-58_594..58_594) } else { random.draw(-2..2) });
    let (usual, mixed) =
        (*random.pick(&[Codec::Zlib, Codec::Zlib, Codec::Gzip, Codec::None, Codec::Lz4]), random.one_in(6));
    let codec = |random: &mut Random| if mixed { *random.pick(&Codec::ALL) } else { usual };

    let mut image = Image::new(x, z);
    let mut slots: Vec<usize> = Vec::new();
    for _ in 0..random.draw(1..6) {
        let slot = random.draw(0..1024u16).into();
        if random.one_in(4) {
            image = image.gap(1);
        }
        let add = if random.one_in(24) { Image::external } else { Image::chunk };
        image = add(image, slot, codec(random), length(random)).stamp(slot, random.draw(i32::MIN..));
        slots.push(slot);
    }
    let region = image.pos;
    match random.index() % 6 {
        0 => image.read(),
        1 | 2 => damage(image, *random.pick(&slots), random).read(),
        3 => image.copy(random.one_in(2).then(|| *random.pick(&Codec::ALL))),
        _ => {
            slots.extend([(); 2].map(|()| usize::from(random.draw(0..1024u16))));
            let mut steps = Vec::new();
            for _ in 0..random.draw(1..6) {
                let pos = region.chunk(*random.pick(&slots));
                steps.push(if random.one_in(4) { remove(pos) } else { put(pos, codec(random), length(random)) });
            }
            if random.one_in(4) { create(region, steps) } else { image.write(steps) }
        }
    }
}

fn damage(image: Image, slot: usize, random: &mut Random) -> Image {
    let start = usize::from(image.bytes[4 * slot + 2]) * SECTOR;
    let sectors = (image.bytes.len() / SECTOR) as u16;
    match random.draw(0..4) {
        0 => image.locate(slot, random.draw(0..sectors + 2).into(), random.draw(0..4u8).into()),
        1 => image.cut(start + usize::from(random.draw(0..100u8))),
        2 => image.poke(start + 4, &[*random.pick(&[0, 5, 64, 127, 128, 130, 255])]),
        _ => image.poke(start, &random.pick(&[0, -1, i32::MIN, 1 << 20, i32::MAX]).to_be_bytes()),
    }
}
