//! Smaller NBT, by its structure.

use std::iter;
use std::rc::Rc;
use std::sync::LazyLock;

use super::cases;
use super::input::{Flaw, Input};
use super::literal::{Literal, item_size};
use crate::harness::ops::nbt::Root;
use crate::harness::smaller::{runs, without_runs};
use crate::nbt::Tag;

type Options<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// Simpler inputs than `bytes`: well-formed if it is, and otherwise the plainest or malformed in the same way.
pub(super) fn smaller(root: Root, bytes: Vec<u8>) -> Options<'static, (Root, Vec<u8>)> {
    match Input::parse(root, &bytes) {
        Ok(input) => Box::new(smaller_inputs(input).map(|input| (input.root, input.to_bytes()))),
        Err(flaw) => {
            Box::new(plainest().map(|input| (input.root, input.to_bytes())).chain(smaller_malformed(root, bytes, flaw)))
        }
    }
}

/// The plainest root of each kind, in order. Whatever fails for the kind of its root alone ends at one of these.
fn plainest() -> impl Iterator<Item = Input> {
    let (empty, byte) = (Literal::Compound(Vec::new()), Literal::Leaf(Tag::Byte, vec![0]));
    [Input::of(Root::Named, empty.clone()), Input::of(Root::Nameless, empty), Input::of(Root::Nameless, byte)]
        .into_iter()
}

pub(super) fn smaller_inputs(input: Input) -> impl Iterator<Item = Input> {
    let is_compound = |value: &Literal| value.tag() == Tag::Compound;
    let mut plainer: Vec<_> = plainest().take_while(|plain| *plain != input).collect();
    if input.root == Root::Nameless {
        let named = |root: Literal| if is_compound(&root) { root } else { root.under_a() };
        plainer.extend(input.value.clone().map(|root| Input {
            root: Root::Named,
            value: Some(named(root)),
            ..input.clone()
        }));
    }
    plainer.extend(
        (0..input.trailing.len().min(2)).map(|keep| Input { trailing: input.trailing[..keep].into(), ..input.clone() }),
    );
    plainer.extend(shorter_texts(input.name.clone()).take(64).map(|name| Input { name, ..input.clone() }));

    let Input { root, name, value, trailing } = input;
    let was_compound = value.as_ref().is_some_and(is_compound);
    let values = value.into_iter().flat_map(smaller_values).filter(move |value| is_compound(value) || !was_compound);
    plainer.into_iter().chain(values.map(move |it| Input {
        root,
        name: name.clone(),
        value: Some(it),
        trailing: trailing.clone(),
    }))
}

/// Fewer children first, then a child in its place, then simpler children.
fn smaller_values(value: Literal) -> Options<'static, Literal> {
    let plainest = Literal::Leaf(Tag::Byte, vec![0]);
    let retyped = (value != plainest).then_some(plainest).into_iter();
    // Halving a long chain of containers takes few steps, where taking off one at a time would take them all.
    let chain: Vec<_> = iter::successors(Some(&value), |node| node.children().next()).collect();
    let jumps = iter::successors(Some(chain.len() / 2), |jump| Some(jump / 2)).take_while(|&jump| jump > 2);
    let jumps: Vec<_> = jumps.map(|jump| chain[jump].clone()).collect();
    let retyped = retyped.chain(jumps);
    match value {
        Literal::Leaf(Tag::String, text) => {
            let plain = (text.iter().any(|&byte| byte != b'a')).then(|| vec![b'a'; text.len()]);
            Box::new(
                retyped
                    .chain(plain.into_iter().chain(shorter_texts(text)).map(|text| Literal::Leaf(Tag::String, text))),
            )
        }
        Literal::Leaf(tag, bytes) => {
            let zeroed = bytes.iter().any(|&byte| byte != 0).then(|| vec![0; bytes.len()]);
            let (size, items) = item_size(tag).map_or((1, 0), |size| (size, bytes.len() / size));
            let shorter = runs(items).map(move |run| [&bytes[..run.start * size], &bytes[run.end * size..]].concat());
            Box::new(retyped.chain(zeroed.into_iter().chain(shorter).map(move |bytes| Literal::Leaf(tag, bytes))))
        }
        Literal::List(id, elements) => {
            let untyped = (id > 1 && elements.is_empty()).then(|| [0, 1].map(|id| Literal::List(id, Vec::new())));
            let elements = Rc::<[Literal]>::from(elements);
            let (hoisting, editing) = (elements.clone(), elements.clone());
            let hoisted = (0..elements.len()).map(move |at| hoisting[at].clone());
            let edited = (0..elements.len()).flat_map(move |at| {
                let (elements, is_alone) = (editing.clone(), editing.len() == 1);
                let fitting = smaller_values(elements[at].clone()).filter(move |it| is_alone || it.tag() as u8 == id);
                fitting.map(move |element| replaced(&elements, at, element))
            });
            let fewer = without_runs(elements).map(Literal::list);
            Box::new(
                retyped
                    .chain(untyped.into_iter().flatten())
                    .chain(fewer)
                    .chain(hoisted)
                    .chain(edited.map(Literal::list)),
            )
        }
        Literal::Compound(entries) => {
            let entries = Rc::<[(Vec<u8>, Literal)]>::from(entries);
            let (hoisting, editing) = (entries.clone(), entries.clone());
            let hoisted = (0..entries.len()).map(move |at| hoisting[at].1.clone());
            let edited = (0..entries.len()).flat_map(move |at| {
                let (entries, (key, value)) = (editing.clone(), editing[at].clone());
                // A fault with some text is shown in a string if it can be, so that keys and strings share one cause.
                let as_string = (!matches!(*key, [b'a'..=b'z']))
                    .then(|| vec![(b"a".to_vec(), Literal::Leaf(Tag::String, key.clone()))]);
                let values = smaller_values(value).map(move |value| replaced(&entries, at, (key.clone(), value)));
                renamed(editing.clone(), at)
                    .take(1)
                    .chain(as_string)
                    .chain(values)
                    .chain(renamed(editing.clone(), at).skip(1))
            });
            let fewer = without_runs(entries).map(Literal::Compound);
            Box::new(retyped.chain(fewer).chain(hoisted).chain(edited.map(Literal::Compound)))
        }
    }
}

fn replaced<T: Clone>(items: &[T], at: usize, item: T) -> Vec<T> {
    items[..at].iter().cloned().chain([item]).chain(items[at + 1..].iter().cloned()).collect()
}

/// `entries` with a plainer key in place of the one `at`, and of its duplicates.
fn renamed(entries: Rc<[(Vec<u8>, Literal)]>, at: usize) -> impl Iterator<Item = Vec<(Vec<u8>, Literal)>> {
    let old = entries[at].0.clone();
    let letter = (b'a'..=b'z').map(|letter| vec![letter]).find(|letter| entries.iter().all(|(key, _)| key != letter));
    let keys = letter.filter(|_| !matches!(*old, [b'a'..=b'z'])).into_iter();
    keys.chain(shorter_texts(old.clone()).filter(|key| !key.is_empty())).map(move |new| {
        entries.iter().map(|(key, value)| ((if *key == old { &new } else { key }).clone(), value.clone())).collect()
    })
}

/// `text` without runs of its characters. A surrogate pair stays whole, since a lone half is a fault of another kind.
fn shorter_texts(text: Vec<u8>) -> impl Iterator<Item = Vec<u8>> {
    let is_low_half = |at: usize| at >= 3 && matches!(text[at - 3..], [0xed, 0xa0..0xb0, _, 0xed, 0xb0..0xc0, ..]);
    let is_start = |&at: &usize| at == 0 || at == text.len() || text[at] & 0xc0 != 0x80 && !is_low_half(at);
    let starts: Vec<_> = (0..=text.len()).filter(is_start).collect();
    runs(starts.len() - 1).map(move |run| [&text[..starts[run.start]], &text[starts[run.end]..]].concat())
}

/// Malformed input has no structure to follow. The suite's own small examples of its flaw are tried, then its last
/// bytes under a new root, then it without runs of bytes.
fn smaller_malformed(root: Root, bytes: Vec<u8>, flaw: Flaw) -> Options<'static, (Root, Vec<u8>)> {
    /// Most cuts change the flaw, and are passed over without using up any step.
    const MOST_CUTS: usize = 512;
    static EXAMPLES: LazyLock<Vec<(Flaw, Vec<u8>)>> = LazyLock::new(|| {
        let mut examples: Vec<_> = cases::malformed().into_iter().map(|(_, bytes)| bytes).collect();
        examples.sort_by_key(|bytes| (bytes.len(), bytes.clone()));
        examples.dedup();
        examples.into_iter().filter_map(|bytes| Some((Flaw::find(Root::Named, &bytes)?, bytes))).collect()
    });
    let size = bytes.len() + if root == Root::Named { 0 } else { 3 };
    let examples = EXAMPLES.iter().filter(move |(its, example)| *its == flaw && example.len() < size);
    let header: &[u8] = if root == Root::Named { &[10, 0, 0] } else { &[10] };
    let lengths = 1..bytes.len().saturating_sub(header.len()).min(30);
    let endings: Vec<_> = lengths.map(|length| [header, &bytes[bytes.len() - length..]].concat()).collect();
    let cuts = endings.into_iter().chain(without_runs(bytes).take(MOST_CUTS));
    let cuts = cuts.filter(move |bytes| Flaw::find(root, bytes) == Some(flaw)).map(move |bytes| (root, bytes));
    Box::new(examples.map(|(_, example)| (Root::Named, example.clone())).chain(cuts))
}
