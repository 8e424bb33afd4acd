//! A stranger's NBT library: a plain reader and writer that shares no code with ours, and can be given one bug.

use chunkproof::harness::ops::Written;
use chunkproof::harness::ops::nbt::{Root, Roundtrip};
use chunkproof::{Error, Result};

use crate::planted::Fault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    None,
    WritesPlainUtf8,
    WritesRawNul,
    ReplacesLoneSurrogates,
    RefusesLoneSurrogates,
    StripsByteOrderMark,
    SignedStringLength,
    AcceptsBadStrings,
    LongsThroughDoubles,
    FlushesSubnormals,
    FirstDuplicateWins,
    DropsProtoKey,
    DropsEmptyLists,
    DropsInnerListLengths,
    UnwrapsAndNeverWraps,
    LongArraysAsIntArrays,
    PadsTruncatedInput,
    NegativeLengthIsEmpty,
    PanicsOnNegativeLength,
    PanicsOutsideAscii,
    UnknownTagEndsCompound,
    DepthLimit(usize),
    NamesNamelessRoots,
    RenamesRoot,
    AppendsEnd,
}

/// The library, as an implementation. With no bug it keeps what the game would normalise, and reverses each compound.
pub fn stranger(bug: Bug) -> Fault {
    Fault::new(&format!("{bug:?}"), move |Roundtrip { root, bytes }| roundtrip(bug, root, &bytes.0).map(Written::from))
}

fn roundtrip(bug: Bug, root: Root, input: &[u8]) -> Result<Vec<u8>> {
    let mut copier = Copier { bug, input };
    let id = copier.take(1)?[0];
    let mut output = vec![id];
    if root == Root::Named || bug == Bug::NamesNamelessRoots {
        let length = copier.number(2)? as u16;
        copier.take(length.into())?;
        output.extend(if bug == Bug::RenamesRoot { &b"\0\x01r"[..] } else { b"\0\0" });
    }
    if root == Root::Named && id != 10 {
        return refuse();
    } else if id != 0 {
        output.extend(copier.payload(id, 0)?);
    }
    output.extend((bug == Bug::AppendsEnd).then_some(0));
    Ok(output)
}

fn refuse<T>() -> Result<T> {
    Err(Error::malformed("refused"))
}

struct Copier<'a> {
    bug: Bug,
    input: &'a [u8],
}

impl Copier<'_> {
    fn take(&mut self, size: usize) -> Result<Vec<u8>> {
        match self.input.split_off(..size) {
            Some(bytes) => Ok(bytes.into()),
            None if self.bug == Bug::PadsTruncatedInput && size <= 8 => Ok(vec![0; size]),
            None => refuse(),
        }
    }

    fn number(&mut self, size: usize) -> Result<i64> {
        Ok(self.take(size)?.iter().fold(0, |n, &byte| n << 8 | i64::from(byte)))
    }

    fn length(&mut self) -> Result<usize> {
        match (self.number(4)? as i32, self.bug) {
            (..0, Bug::NegativeLengthIsEmpty) => Ok(0),
            (..0, Bug::PanicsOnNegativeLength) => std::panic::resume_unwind(Box::new("capacity overflow")),
            (length @ 0..=1_000_000, _) => Ok(length as usize),
            _ => refuse(),
        }
    }

    fn string(&mut self) -> Result<Vec<u8>> {
        let length = self.number(2)? as usize;
        let bytes = self.take(length)?;
        let (mut units, mut rest) = (Vec::new(), &bytes[..]);
        while let Some(&lead) = rest.first() {
            let (size, bits) = [(1, 0x7f), (0, 0), (2, 0x1f), (3, 0x0f), (0, 0)][lead.leading_ones().min(4) as usize];
            let Some(tail) = rest.get(1..size).filter(|tail| tail.iter().all(|byte| byte >> 6 == 2)) else {
                return if self.bug == Bug::AcceptsBadStrings { Ok(vec![0, 0]) } else { refuse() };
            };
            units.push(tail.iter().fold(u16::from(lead & bits), |unit, byte| unit << 6 | u16::from(byte & 0x3f)));
            rest = &rest[size..];
        }
        let bytes = match (self.bug, String::from_utf16(&units)) {
            (Bug::SignedStringLength, _) if length > 32_767 => return refuse(),
            (Bug::RefusesLoneSurrogates, Err(_)) => return refuse(),
            (Bug::PanicsOutsideAscii, _) if !bytes.is_ascii() => std::panic::resume_unwind(Box::new("not ASCII")),
            (Bug::ReplacesLoneSurrogates, Err(_)) => "\u{fffd}".into(),
            (Bug::WritesPlainUtf8, Ok(text)) if !text.contains('\0') => text.into(),
            (Bug::WritesRawNul, Ok(text)) if text.is_ascii() => text.into(),
            (Bug::StripsByteOrderMark, _) => bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).into(),
            _ => bytes,
        };
        Ok([&(bytes.len() as u16).to_be_bytes(), &bytes[..]].concat())
    }

    fn payload(&mut self, id: u8, depth: usize) -> Result<Vec<u8>> {
        let limit = if let Bug::DepthLimit(limit) = self.bug { limit } else { 512 };
        match id {
            4 if self.bug == Bug::LongsThroughDoubles => Ok((self.number(8)? as f64 as i64).to_be_bytes().into()),
            5 if self.bug == Bug::FlushesSubnormals => {
                let float = f32::from_bits(self.number(4)? as u32);
                Ok(if float.is_subnormal() { 0.0 } else { float }.to_be_bytes().into())
            }
            1..=6 => self.take([1, 2, 4, 8, 4, 8][usize::from(id) - 1]),
            7 | 11 | 12 => {
                let length = self.length()?;
                let items = self.take(length * [1, 4, 8][usize::from(id).saturating_sub(10)])?;
                Ok([&(length as u32).to_be_bytes(), &items[..]].concat())
            }
            8 => self.string(),
            9 if depth < limit => self.list(depth + 1),
            10 if depth < limit => self.compound(depth + 1),
            _ => refuse(),
        }
    }

    fn list(&mut self, depth: usize) -> Result<Vec<u8>> {
        let (id, length) = (self.take(1)?[0], self.length()?);
        let mut output = [&[id][..], &(length as u32).to_be_bytes()].concat();
        for _ in 0..length {
            let mut element = self.payload(id, depth)?;
            match (self.bug, id, &element[..]) {
                (Bug::DropsInnerListLengths, 9, _) => _ = element.drain(1..5),
                (Bug::UnwrapsAndNeverWraps, 10, [10, 0, 0, inner @ .., 0]) => element = inner.into(),
                _ => {}
            }
            output.extend(element);
        }
        Ok(output)
    }

    fn compound(&mut self, depth: usize) -> Result<Vec<u8>> {
        let mut entries: Vec<(u8, Vec<u8>, Vec<u8>)> = Vec::new();
        loop {
            let id = self.take(1)?[0];
            if id == 0 || id > 12 && self.bug == Bug::UnknownTagEndsCompound {
                // Keys that may be one key in two spellings keep their order, since the last wins.
                if entries.iter().all(|(_, key, _)| key[2..].iter().all(u8::is_ascii_alphanumeric)) {
                    entries.reverse();
                }
                return Ok(entries
                    .into_iter()
                    .flat_map(|(id, key, value)| [vec![id], key, value].concat())
                    .chain([0])
                    .collect());
            }
            let (key, value) = (self.string()?, self.payload(id, depth)?);
            match self.bug {
                Bug::FirstDuplicateWins if entries.iter().any(|(_, old, _)| *old == key) => {}
                Bug::DropsProtoKey if key.ends_with(b"__proto__") => {}
                Bug::DropsEmptyLists if id == 9 && value.len() == 5 => {}
                Bug::LongArraysAsIntArrays if id == 12 && value.len() == 4 => entries.push((11, key, value)),
                _ => {
                    entries.retain(|(_, old, _)| *old != key);
                    entries.push((id, key, value));
                }
            }
        }
    }
}
