use chunkproof::{Codec, ErrorKind, Limits};

use crate::support::hex;

fn noise(len: usize) -> Vec<u8> {
    (0..len as u64)
        .map(|n| (n.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(n | 1) >> 40) as u8)
        .collect()
}

fn read(codec: Codec, bytes: &[u8]) -> chunkproof::Result<Vec<u8>> {
    Ok(codec.decompress(bytes, &Limits::DEFAULT)?.into_vec())
}

#[test]
fn data_of_any_size_comes_back() {
    for data in [vec![], vec![10], noise(65_536), noise(300_000), vec![0; 5 << 20]] {
        for codec in Codec::ALL {
            assert!(read(codec, &codec.compress(&data)).unwrap() == data, "{codec}, {} bytes", data.len());
        }
    }
}

#[test]
fn the_byte_limit_is_exact() {
    for codec in Codec::ALL {
        let packed = codec.compress(&[0; 400_000]);
        let kind = |bytes| {
            codec.decompress(&packed, &Limits { bytes, ..Limits::DEFAULT }).map(drop).map_err(|error| error.kind())
        };
        assert_eq!(
            (kind(400_000), kind(399_999), kind(10)),
            (Ok(()), Err(ErrorKind::Limit), Err(ErrorKind::Limit)),
            "{codec}"
        );
    }
}

#[test]
fn cut_or_changed_data_is_refused() {
    let data = noise(200);
    for codec in [Codec::Gzip, Codec::Zlib, Codec::Lz4] {
        let mut packed = codec.compress(&data);
        let end_mark = if codec == Codec::Lz4 { 21 } else { 0 };
        for end in 0..packed.len() - end_mark {
            assert_eq!(read(codec, &packed[..end]).unwrap_err().kind(), ErrorKind::Malformed, "{codec} cut at {end}");
        }
        packed[100] ^= 1;
        assert!(read(codec, &packed).is_err(), "{codec}");
    }
}

#[test]
fn lz4_keeps_28_bits_of_its_checksum_and_needs_no_end_mark() {
    let full = xxhash_rust::xxh32::xxh32(b"abc", 0x9747_b28c);
    let block =
        |checksum: u32| [b"LZ4Block", &hex("16 03000000 03000000")[..], &checksum.to_le_bytes(), b"abc"].concat();
    assert_eq!(read(Codec::Lz4, &block(full & 0x0fff_ffff)).unwrap(), b"abc");
    assert!(read(Codec::Lz4, &block(full | 0x1000_0000)).unwrap_err().to_string().contains("checksum"));
    assert_eq!(Codec::Lz4.compress(b"abc"), [&block(full & 0x0fff_ffff)[..], b"LZ4Block\x16", &[0; 12]].concat());
}

#[test]
fn gzip_members_join_and_trailing_bytes_are_ignored() {
    let stream = [Codec::Gzip.compress(b"ab"), Codec::Gzip.compress(b"c"), vec![0; 20]].concat();
    assert_eq!(read(Codec::Gzip, &stream).unwrap(), b"abc");
    assert_eq!(read(Codec::Zlib, &[Codec::Zlib.compress(b"ab"), vec![7; 9]].concat()).unwrap(), b"ab");
}

#[test]
fn the_codec_shows_in_the_first_bytes() {
    for codec in Codec::ALL {
        assert_eq!(Codec::detect(&codec.compress(&[10, 0, 0, 0])), codec);
    }
    assert_eq!(Codec::detect(&[8, 0x1d, 0]), Codec::None);
}
