//! Blocks before 1.13: a 12-bit id and 4 bits of data for each cell.

use std::array;

use compact_str::format_compact;

use crate::block::BlockState;
use crate::error::{Error, Result};
use crate::nbt::{Value, ValueRef};
use crate::palette::{BLOCK_CELLS, nibbles};

type Nibbles = [u8; BLOCK_CELLS / 2];

/// A section's numeric blocks. A cell's *code* is `id << 4 | data`.
#[derive(Clone, Copy, Debug)]
pub struct Numeric<'a> {
    ids: &'a [u8; BLOCK_CELLS],
    data: &'a Nibbles,
    /// The top four bits of each id, which only mods use.
    add: Option<&'a Nibbles>,
}

fn array<'a, const N: usize>(key: &str, value: Option<ValueRef<'a>>) -> Result<&'a [u8; N]> {
    let error = match value {
        Some(ValueRef::ByteArray(bytes)) => match bytes.try_into() {
            Ok(array) => return Ok(array),
            Err(_) => format!("{} bytes, expected {N}", bytes.len()),
        },
        Some(other) => format!("a {}, expected a ByteArray", other.tag()),
        None => "missing".into(),
    };
    Err(Error::malformed(error).at(key))
}

impl<'a> Numeric<'a> {
    pub(crate) fn new(ids: ValueRef<'a>, data: Option<ValueRef<'a>>, add: Option<ValueRef<'a>>) -> Result<Self> {
        let add = add.map(|add| array("Add", Some(add))).transpose()?;
        Ok(Self { ids: array("Blocks", Some(ids))?, data: array("Data", data)?, add })
    }

    /// The code of one cell.
    pub fn code(&self, cell: usize) -> u16 {
        let nibble = |nibbles: &Nibbles| u16::from(nibbles[cell / 2] >> (cell % 2 * 4) & 15);
        self.add.map_or(0, nibble) << 12 | u16::from(self.ids[cell]) << 4 | nibble(self.data)
    }

    /// The code of every cell.
    pub fn codes(&self) -> [u16; BLOCK_CELLS] {
        // Each loop is one that the compiler vectorises on any processor.
        let mut codes = [0; BLOCK_CELLS];
        for ((code, &id), &data) in
            codes.iter_mut().zip(self.ids).zip(nibbles::<{ BLOCK_CELLS / 2 }>(self.data).as_flattened())
        {
            *code = u16::from(id) << 4 | u16::from(data);
        }
        if let Some(add) = self.add {
            codes
                .iter_mut()
                .zip(nibbles::<{ BLOCK_CELLS / 2 }>(add).as_flattened())
                .for_each(|(code, &add)| *code |= u16::from(add) << 12);
        }
        codes
    }

    /// The state named `id:data` for a code.
    pub fn state(code: u16) -> BlockState {
        BlockState::named(format_compact!("{}:{}", code >> 4, code & 15))
    }

    /// The code of a state named `id:data`, or just `id`, which parsing turns into `minecraft:id`.
    pub(crate) fn code_of(state: &BlockState) -> Result<u16> {
        let parts = match state.name().split_once(':') {
            Some(("minecraft", id)) => Some((id, "0")),
            parts => parts,
        };
        match parts.map(|(id, data)| (id.parse::<u16>(), data.parse::<u16>())) {
            Some((Ok(id @ ..4096), Ok(data @ ..16))) if state.properties().len() == 0 => Ok(id << 4 | data),
            _ => Err(Error::invalid(format!(
                "cannot hold {state}: before 1.13 a block is ID:DATA, such as 35:14, with an id below 4096 and data below 16"
            ))),
        }
    }

    /// The section's fields for these codes. `Add` is `None` if no id needs it.
    pub(crate) fn fields(codes: &[u16]) -> [(&'static str, Option<Value>); 3] {
        let nibbles = |shift: u32| {
            let pair = |pair: usize| (codes[2 * pair] >> shift & 15 | (codes[2 * pair + 1] >> shift) << 4) as u8;
            Value::ByteArray(array::from_fn::<u8, { BLOCK_CELLS / 2 }, _>(pair).into())
        };
        let ids = Value::ByteArray(codes.iter().map(|code| (code >> 4) as u8).collect());
        [
            ("Blocks", Some(ids)),
            ("Data", Some(nibbles(0))),
            ("Add", codes.iter().any(|code| code >> 12 != 0).then(|| nibbles(12))),
        ]
    }
}
