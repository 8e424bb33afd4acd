//! Int and long arrays, borrowed as they are stored.

/// A borrowed array of big-endian integers of `N` bytes: 4 for an IntArray, 8 for a LongArray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayRef<'a, const N: usize>(&'a [[u8; N]]);

impl<'a, const N: usize> ArrayRef<'a, N> {
    #[inline]
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.as_chunks().0)
    }

    /// The number of items.
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether it has no items.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The items as stored, big-endian.
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        self.0.as_flattened()
    }
}

impl<'a> ArrayRef<'a, 4> {
    /// The item at `index`.
    pub fn get(self, index: usize) -> Option<i32> {
        self.0.get(index).map(|item| i32::from_be_bytes(*item))
    }

    /// The items in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = i32> + 'a {
        self.0.iter().map(|item| i32::from_be_bytes(*item))
    }
}

impl<'a> ArrayRef<'a, 8> {
    /// The item at `index`.
    pub fn get(self, index: usize) -> Option<i64> {
        self.0.get(index).map(|item| i64::from_be_bytes(*item))
    }

    /// The items in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = i64> + 'a {
        self.0.iter().map(|item| i64::from_be_bytes(*item))
    }
}
