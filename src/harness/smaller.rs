//! Ways to make a request smaller, for [`Suite::shrink`](super::Suite::shrink).

use std::iter;
use std::ops::Range;

use serde_json::Value;

use super::{Request, Smaller};

/// Runs to drop from `len` items: all of them, then each half, each quarter, and so on down to each item.
pub fn runs(len: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = iter::successors((len > 0).then_some(len), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..len).step_by(size).map(move |start| start..len.min(start + size)))
}

/// `items` without each of the [`runs`] in turn.
pub fn without_runs<T: Clone>(items: impl AsRef<[T]>) -> impl Iterator<Item = Vec<T>> {
    runs(items.as_ref().len()).map(move |run| [&items.as_ref()[..run.start], &items.as_ref()[run.end..]].concat())
}

/// `request` with items dropped from each of its fields that is a list.
pub fn lists(request: &Request) -> Smaller<'_> {
    let lists = request.fields().iter().filter_map(|(name, value)| Some((name, value.as_array()?)));
    Box::new(lists.flat_map(|(name, items)| without_runs::<Value>(items).map(|items| request.with(name, items))))
}
