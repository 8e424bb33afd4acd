//! Stands in for a library: checks NBT and copies it, without building a tree.

type Result<T> = std::result::Result<T, &'static str>;

pub fn copy(data: &[u8], named: bool) -> Result<Vec<u8>> {
    let rest = &mut &data[..];
    let tag = unsigned(rest, 1)?;
    if named && tag != 10 {
        return Err("the root is not a compound");
    } else if named {
        counted(rest, 2, 1)?;
    }
    if tag != 0 {
        skip(rest, tag, 0)?;
    }
    Ok(data[..data.len() - rest.len()].into())
}

fn take<'a>(rest: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    rest.split_off(..length).ok_or("ends early")
}

/// A negative length reads as one longer than any input.
fn unsigned(rest: &mut &[u8], width: usize) -> Result<usize> {
    Ok(take(rest, width)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

fn counted<'a>(rest: &mut &'a [u8], width: usize, item: usize) -> Result<&'a [u8]> {
    let count = unsigned(rest, width)?;
    take(rest, count.saturating_mul(item))
}

fn check_modified_utf8(mut text: &[u8]) -> Result<()> {
    while !text.is_empty() {
        text = match text {
            [0..0x80, rest @ ..] | [0xc0..0xe0, 0x80..0xc0, rest @ ..] => rest,
            [0xe0..0xf0, 0x80..0xc0, 0x80..0xc0, rest @ ..] => rest,
            _ => return Err("not modified UTF-8"),
        };
    }
    Ok(())
}

fn skip(rest: &mut &[u8], tag: usize, depth: usize) -> Result<()> {
    match tag {
        1..=6 => take(rest, [1, 2, 4, 8, 4, 8][tag - 1]).map(drop),
        7 => counted(rest, 4, 1).map(drop),
        11 => counted(rest, 4, 4).map(drop),
        12 => counted(rest, 4, 8).map(drop),
        8 => check_modified_utf8(counted(rest, 2, 1)?),
        9 if depth < 512 => {
            let element = unsigned(rest, 1)?;
            (0..unsigned(rest, 4)?).try_for_each(|_| skip(rest, element, depth + 1))
        }
        10 if depth < 512 => {
            while let entry @ 1.. = unsigned(rest, 1)? {
                skip(rest, 8, depth)?;
                skip(rest, entry, depth + 1)?;
            }
            Ok(())
        }
        _ => Err("an unknown tag, or too deep"),
    }
}
