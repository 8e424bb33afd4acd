//! Output buffers that go back to their thread when dropped.

use std::{cell::RefCell, fmt, mem, ops::Deref};

/// Room for nearly every real chunk, so that one pass of the decoder does it.
const FIRST_SIZE: usize = 256 << 10;
/// A buffer that one huge chunk stretched past this is freed, not kept.
const LARGEST_KEPT: usize = 4 << 20;
const MOST_KEPT: usize = 4;

thread_local! {
    static SPARE: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// Decompressed bytes. Drop it soon, so that the next call can reuse its buffer; to keep the bytes,
/// call [`Inflated::into_vec`].
pub struct Inflated<'a> {
    borrowed: Option<&'a [u8]>,
    /// Initialised throughout, so that reuse clears nothing.
    buffer: Vec<u8>,
    len: usize,
}

impl<'a> Inflated<'a> {
    pub(super) fn borrowed(bytes: &'a [u8]) -> Self {
        Self { borrowed: Some(bytes), buffer: Vec::new(), len: 0 }
    }

    pub(super) fn empty() -> Self {
        let buffer = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| vec![0; FIRST_SIZE]);
        Self { borrowed: None, buffer, len: 0 }
    }

    /// The unwritten end of the buffer: at least `wanted` bytes, unless the total would pass `most`.
    pub(super) fn room(&mut self, wanted: usize, most: usize) -> &mut [u8] {
        let needed = (self.len + wanted).min(most);
        if self.buffer.len() < needed {
            let size = needed.max(self.buffer.len() * 2).min(most);
            self.buffer.reserve_exact(size - self.buffer.len());
            self.buffer.resize(size, 0);
        }
        let end = self.buffer.len().min(most);
        &mut self.buffer[self.len..end]
    }

    pub(super) fn advance(&mut self, written: usize) {
        self.len += written;
    }

    /// The bytes, in a vector of their own size.
    pub fn into_vec(mut self) -> Vec<u8> {
        if self.buffer.len() <= LARGEST_KEPT {
            return self.to_vec();
        }
        let mut bytes = mem::take(&mut self.buffer);
        bytes.truncate(self.len);
        bytes.shrink_to_fit();
        bytes
    }
}

impl Deref for Inflated<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.borrowed.unwrap_or(&self.buffer[..self.len])
    }
}

impl fmt::Debug for Inflated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Inflated({} bytes)", self.deref().len())
    }
}

impl Drop for Inflated<'_> {
    fn drop(&mut self) {
        if (1..=LARGEST_KEPT).contains(&self.buffer.len()) {
            let buffer = mem::take(&mut self.buffer);
            // The list is gone if the thread is ending; the buffer is then simply freed.
            let _ = SPARE.try_with(|spare| {
                let mut spare = spare.borrow_mut();
                if spare.len() < MOST_KEPT {
                    spare.push(buffer);
                }
            });
        }
    }
}
