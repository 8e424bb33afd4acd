//! What an input is like: how it is malformed, or what is unusual in it.

use std::collections::BTreeSet;

use super::literal::{Literal, respell};
use crate::harness::Rule;
use crate::harness::ops::nbt::Root;
use crate::nbt::{NbtStr, Tag};
use crate::{Error, ErrorKind};

/// Well-formed NBT, in its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Input {
    pub root: Root,
    pub name: Vec<u8>,
    /// `None` for "no tag".
    pub value: Option<Literal>,
    pub trailing: Vec<u8>,
}

/// A way to be malformed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Flaw {
    pub cause: &'static str,
    /// What accepting it breaks.
    pub rule: Rule,
}

impl Flaw {
    const CUT: Self = Self {
        cause: "input that ends early",
        rule: Rule::required("reject-truncated", "Input that ends before its root does must be rejected."),
    };
    const TAG: Self = Self {
        cause: "an unknown tag id",
        rule: Rule::required("reject-unknown-tag", "A tag id above 12 must be rejected."),
    };
    const NEGATIVE: Self = Self {
        cause: "a negative length",
        rule: Rule::required("reject-negative-length", "An array or list of negative length must be rejected."),
    };
    const UNTYPED: Self = Self {
        cause: "a list of End tags",
        rule: Rule::required("reject-untyped-list", "A list of type 0 must be rejected unless it is empty."),
    };
    const TEXT: Self = Self {
        cause: "a string that is not modified UTF-8",
        rule: Rule::required(
            "reject-bad-string",
            "A string that is not modified UTF-8, such as 4-byte UTF-8, must be rejected.",
        ),
    };
    pub const DEEP: Self = Self {
        cause: "nesting past 512 levels",
        rule: Rule::required(
            "reject-too-deep",
            "More than 512 nested lists and compounds must be rejected: the game cannot load them.",
        ),
    };
    pub const ROOT: Self = Self {
        cause: "a named root that is not a compound",
        rule: Rule::quirk("reject-other-root", "The game takes only a compound as a named root."),
    };

    fn of(error: &Error) -> Self {
        let kinds = [
            ("unknown tag id", Self::TAG),
            ("the root must be", Self::ROOT),
            ("negative length", Self::NEGATIVE),
            ("no element type", Self::UNTYPED),
            ("modified UTF-8", Self::TEXT),
        ];
        let otherwise = if error.kind() == ErrorKind::Limit { Self::DEEP } else { Self::CUT };
        kinds.iter().find(|(words, _)| error.message().contains(words)).map_or(otherwise, |(_, flaw)| *flaw)
    }

    /// What is wrong with `bytes`, if anything.
    pub fn find(root: Root, bytes: &[u8]) -> Option<Self> {
        root.view(bytes).err().as_ref().map(Self::of)
    }
}

impl Input {
    pub fn parse(root: Root, bytes: &[u8]) -> Result<Self, Flaw> {
        let document = root.view(bytes).map_err(|error| Flaw::of(&error))?;
        let value = document.root().map(Literal::from_view);
        Ok(Self { root, name: document.name().into(), value, trailing: document.trailing().into() })
    }

    /// `value` as a root with no name.
    pub fn of(root: Root, value: Literal) -> Self {
        Self { root, name: Vec::new(), value: Some(value), trailing: Vec::new() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.value.as_ref().map_or_else(|| vec![0], |value| value.to_bytes(self.root, &self.name));
        bytes.extend_from_slice(&self.trailing);
        bytes
    }

    fn any_node(&self, test: impl Fn(&Literal) -> bool) -> bool {
        self.value.iter().flat_map(Literal::nodes).any(test)
    }

    pub fn any_text(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        self.value.iter().flat_map(Literal::texts).any(test)
    }

    fn any_char(&self, test: impl Fn(Option<char>) -> bool) -> bool {
        let units = |text| NbtStr::new(text).into_iter().flat_map(NbtStr::units);
        self.value.iter().flat_map(Literal::texts).any(|text| char::decode_utf16(units(text)).any(|c| test(c.ok())))
    }

    fn any_key(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        self.any_node(|node| matches!(node, Literal::Compound(entries) if entries.iter().any(|(key, _)| test(key))))
    }

    pub fn has_overlong(&self) -> bool {
        self.any_text(|text| respell(text) != text)
    }

    pub fn has_wrapper(&self) -> bool {
        self.any_node(|node| node.tag() == Tag::List && node.children().any(Literal::is_wrapper))
    }

    /// Something in it that the game loads, but that no world holds, so that refusing it loses nothing.
    pub fn oddity(&self) -> Option<&'static str> {
        let has_duplicate = |node: &Literal| match node {
            Literal::Compound(entries) => {
                entries.iter().map(|(key, _)| key).collect::<BTreeSet<_>>().len() < entries.len()
            }
            _ => false,
        };
        let oddities = [
            (self.value.is_none(), "no tag at all"),
            (
                self.value.as_ref().is_some_and(|root| root.tag() != Tag::Compound),
                "a nameless root that is not a compound",
            ),
            (!self.trailing.is_empty(), "bytes after the root"),
            (NbtStr::new(&self.name).is_none() || respell(&self.name) != self.name, "a root name that is not text"),
            (self.has_overlong(), "an overlong form or a raw 00 in a string"),
            (self.any_node(has_duplicate), "a duplicate key"),
            (self.any_node(|node| matches!(node, Literal::List(13.., _))), "an empty list of unknown type"),
        ];
        oddities.into_iter().find_map(|(holds, oddity)| holds.then_some(oddity))
    }

    /// The most unusual thing in it. Once it is shrunk, that is what it fails for.
    pub fn feature(&self) -> String {
        let any_real = |test: fn(f64) -> bool| self.any_node(|node| node.real().is_some_and(test));
        let features = [
            (self.value.as_ref().is_some_and(|root| root.depth() > 16), "deep nesting"),
            (self.any_text(|text| text.len() >= 128), "a long string"),
            (self.any_char(|c| c.is_none()), "a lone surrogate"),
            (self.any_char(|c| c > Some('\u{ffff}')), "a character past U+FFFF"),
            (self.any_char(|c| c == Some('\0')), "U+0000"),
            (self.any_char(|c| c == Some('\u{feff}')), "U+FEFF"),
            (self.any_text(|text| !text.is_ascii()), "text outside ASCII"),
            (self.has_wrapper(), "a wrapper in a list"),
            (any_real(f64::is_nan), "NaN"),
            (any_real(|x| x == 0.0 && x.is_sign_negative()), "-0.0"),
            (self.any_key(<[u8]>::is_empty), "an empty key"),
            (self.any_key(|key| !matches!(key, [b'a'..=b'z'])), "a particular key"),
            (!self.name.is_empty(), "a root with a name"),
            (self.root == Root::Nameless, "a nameless root"),
        ];
        let feature = self.oddity().or_else(|| features.into_iter().find_map(|(holds, it)| holds.then_some(it)));
        feature.map_or_else(|| self.shape(), Into::into)
    }

    fn shape(&self) -> String {
        let entries: Vec<_> = self.value.iter().flat_map(Literal::children).collect();
        match entries[..] {
            [] => "an empty root".into(),
            [Literal::List(_, elements)] => {
                elements.first().map_or("an empty List".into(), |first| format!("a List of {}", first.tag()))
            }
            [only] => format!("one {}", only.tag()),
            _ => "several keys".into(),
        }
    }
}
