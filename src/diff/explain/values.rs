//! Differences between any two NBT values.

use std::{cmp::Ordering, collections::BTreeMap, iter};

use super::{Both, Explainer, Step, show};
use crate::diff::Kind;
use crate::diff::findings::Findings;
use crate::diff::form::key_order;
use crate::nbt::{CompoundRef, ListRef, NbtStr, Tag, ValueRef};

/// A list of this many numbers, such as a position, is shown whole.
const SHORT_LIST: usize = 4;

/// Calls `use_bytes` with a canonical value's payload, less any length before it.
fn with_bytes<T>(value: ValueRef<'_>, use_bytes: impl FnOnce(&[u8]) -> T) -> T {
    let number;
    use_bytes(match value {
        ValueRef::ByteArray(bytes) => bytes,
        ValueRef::String(string) => string.bytes(),
        ValueRef::List(list) => list.bytes(),
        ValueRef::Compound(compound) => compound.bytes(),
        ValueRef::IntArray(array) => array.bytes(),
        ValueRef::LongArray(array) => array.bytes(),
        _ => {
            number = match value {
                ValueRef::Float(x) => x.to_bits().into(),
                ValueRef::Double(x) => x.to_bits(),
                _ => value.as_number().map_or(0, |n| n.long() as u64),
            }
            .to_be_bytes();
            &number
        }
    })
}

pub(super) fn same(values: Both<Option<ValueRef<'_>>>) -> bool {
    match values {
        [Some(a), Some(b)] => a.tag() == b.tag() && with_bytes(a, |a| with_bytes(b, |b| a == b)),
        [a, b] => a.is_none() && b.is_none(),
    }
}

pub(super) fn mark(findings: &mut Findings, value: Option<ValueRef<'_>>) {
    match value {
        Some(value) => with_bytes(value, |bytes| findings.mark(&[&[value.tag() as u8], bytes])),
        None => findings.mark(&[&[]]),
    }
}

/// The keys of two canonical compounds whose values differ, in order.
pub(super) fn differing<'a>(compounds: Both<Option<CompoundRef<'a>>>) -> Vec<(NbtStr<'a>, Both<Option<ValueRef<'a>>>)> {
    let [mut a, mut b] = compounds.map(|compound| compound.into_iter().flatten().peekable());
    let joined = iter::from_fn(move || {
        let order = match (a.peek(), b.peek()) {
            (Some(a), Some(b)) => key_order(a.0, b.0),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let (a, b) = (a.next_if(|_| order.is_le()), b.next_if(|_| order.is_ge()));
        Some((a.or(b)?.0, [a, b].map(|entry| entry.map(|(_, value)| value))))
    });
    joined.filter(|&(_, values)| !same(values)).collect()
}

impl<'a> Explainer<'a, '_> {
    pub(super) fn compounds(&mut self, compounds: Both<CompoundRef<'a>>) {
        for (key, values) in differing(compounds.map(Some)) {
            self.field(key, values);
        }
    }

    pub(super) fn field(&mut self, key: NbtStr<'a>, values: Both<Option<ValueRef<'a>>>) {
        let is_stamp = key == "DataVersion"
            && match self.steps[..] {
                [] => true,
                [Step::Key(above)] => above == "Data",
                _ => false,
            };
        self.steps.push(Step::Key(key));
        if is_stamp {
            self.data_version(values);
        } else {
            self.values(values);
        }
        self.steps.pop();
    }

    fn data_version(&mut self, values: Both<Option<ValueRef<'a>>>) {
        let [a, b] = values.map(|stamp| stamp.map_or_else(|| "none".into(), show::value));
        let change = format!("{a} -> {b}");
        self.as_kind(Kind::DataVersion, |this| this.report(Some(change), values, || [Some(a), Some(b)]));
    }

    /// The values must differ.
    pub(super) fn values(&mut self, values: Both<Option<ValueRef<'a>>>) {
        match values {
            [Some(ValueRef::Compound(a)), Some(ValueRef::Compound(b))] => self.compounds([a, b]),
            [Some(ValueRef::List(a)), Some(ValueRef::List(b))] => self.lists([a, b]),
            _ => self.leaves(values),
        }
    }

    #[inline(never)]
    pub(super) fn leaves(&mut self, values: Both<Option<ValueRef<'a>>>) {
        self.report(None, values, || arrays(values).unwrap_or_else(|| show::pair(values)));
    }

    fn lists(&mut self, lists: Both<ListRef<'a>>) {
        let short =
            |list: ListRef<'_>| list.len() <= SHORT_LIST && (1..=Tag::Double as u8).contains(&list.element_id());
        if lists.into_iter().all(short) {
            return self.leaves(lists.map(|list| Some(ValueRef::List(list))));
        }
        if self.slots(lists) {
            return;
        }
        let tail = shared_tail(lists);
        let [mut a, mut b] = lists.map(|list| list.loaded().take(list.len() - tail));
        for index in 0..a.len().max(b.len()) {
            let values = [a.next(), b.next()];
            if !same(values) {
                self.steps.push(Step::Index(index));
                self.values(values);
                self.steps.pop();
            }
        }
    }

    /// Matches two inventories by slot. Returns `false` if they are not inventories.
    #[inline(never)]
    fn slots(&mut self, lists: Both<ListRef<'a>>) -> bool {
        let mut slots = BTreeMap::<i32, Both<Option<CompoundRef<'a>>>>::new();
        let mut stored = [Vec::new(), Vec::new()];
        for (side, list) in lists.into_iter().enumerate() {
            for element in list.loaded() {
                let Some(item) = element.as_compound() else { return false };
                let Some(slot) = item.int("Slot").or_else(|| item.int("slot")) else { return false };
                if slots.entry(slot).or_default()[side].replace(item).is_some() {
                    return false;
                }
                stored[side].push(slot);
            }
        }
        let each_slot = |this: &mut Self| {
            for (&slot, &items) in &slots {
                this.under(Step::Slot(slot), |this| this.items(items));
            }
            let shared = stored.map(|order| {
                let on_both_sides = order.into_iter().filter(|slot| slots[slot].iter().all(Option::is_some));
                on_both_sides.map(i32::to_be_bytes).collect::<Vec<_>>()
            });
            this.order(shared.each_ref().map(|slots| vec![slots.as_flattened()]));
        };
        self.as_kind(Kind::Item, |this| this.or_else(each_slot, |this| this.reordered(lists.map(ValueRef::List))));
        true
    }

    fn items(&mut self, items: Both<Option<CompoundRef<'a>>>) {
        let values = items.map(|item| item.map(ValueRef::Compound));
        let ids = items.map(|item| item?.string("id"));
        match items {
            _ if same(values) => {}
            [Some(a), Some(b)] if ids[0] == ids[1] => self.compounds([a, b]),
            _ => {
                let names: Vec<_> = ids.into_iter().flatten().map(show::id).collect();
                let show = |item| show::item(item).unwrap_or_else(|| show::value(ValueRef::Compound(item)));
                self.report((!names.is_empty()).then(|| names.join(" -> ")), values, || {
                    items.map(|item| item.map(show))
                });
            }
        }
    }

    /// Reports it if what two lists share is in another order, so that no other difference in them hides that.
    pub(super) fn order(&mut self, shared: Both<Vec<&[u8]>>) {
        if shared[0] != shared[1] {
            let [a, b] = shared.map(|parts| parts.concat());
            self.reordered([ValueRef::ByteArray(&a), ValueRef::ByteArray(&b)]);
        }
    }

    /// Reports two values that differ although everything in one has its match in the other.
    pub(super) fn reordered(&mut self, values: Both<ValueRef<'_>>) {
        self.report(Some(format!("the order of {}", self.pattern())), values.map(Some), || [None, None]);
    }
}

/// How many elements two lists end with alike. Lining those up keeps one insertion from showing as a
/// change to every later element.
#[inline(never)]
fn shared_tail(lists: Both<ListRef<'_>>) -> usize {
    let shorter = lists[0].len().min(lists[1].len());
    let [a, b] = lists.map(|list| list.loaded().skip(list.len() - shorter));
    a.zip(b).fold(0, |run, (a, b)| if same([Some(a), Some(b)]) { run + 1 } else { 0 })
}

/// Two long arrays of one length, by the first item that differs.
fn arrays(values: Both<Option<ValueRef<'_>>>) -> Option<Both<Option<String>>> {
    let (a, b, size) = match values {
        [Some(ValueRef::ByteArray(a)), Some(ValueRef::ByteArray(b))] => (a, b, 1),
        [Some(ValueRef::IntArray(a)), Some(ValueRef::IntArray(b))] => (a.bytes(), b.bytes(), 4),
        [Some(ValueRef::LongArray(a)), Some(ValueRef::LongArray(b))] => (a.bytes(), b.bytes(), 8),
        _ => return None,
    };
    if a.len() != b.len() || a.len() / size <= SHORT_LIST {
        return None;
    }
    let mut differing = a.chunks(size).zip(b.chunks(size)).enumerate().filter(|(_, (a, b))| a != b);
    let (index, (a, b)) = differing.next()?;
    let number = |item: &[u8]| item[1..].iter().fold(i64::from(item[0] as i8), |n, &byte| n << 8 | i64::from(byte));
    Some([Some(format!("{} at [{index}]", number(a))), Some(show::and_more(number(b), differing.count()))])
}
