//! NBT files in any encoding, and converting between them without loss.

use std::io::{self, Read, Write};
use std::{borrow::Cow, fmt, fs::File, path::Path, str::FromStr};

use super::{Format, TEXT_GROWTH, parse, parse_older};
use crate::compression::{self, Codec};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::nbt::{Document, NbtStr, Value, ValueRef, Writer};
use crate::text;

/// How a file holds its NBT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Binary, compressed or not.
    Binary(Codec),
    /// Text.
    Snbt,
}

impl Encoding {
    /// Tells the encoding from a file's bytes.
    pub fn detect(bytes: &[u8]) -> Self {
        match (Codec::detect(bytes), bytes) {
            // A few pairs of characters, such as `80`, pass for zlib's header.
            (Codec::Zlib, _) if bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) => {
                Self::Snbt
            }
            // Tab and newline are also the ids of List and Compound, which always hold a zero byte.
            (Codec::None, [b'\t' | b'\n', ..]) if !bytes.contains(&0) => Self::Snbt,
            (Codec::None, [13..=255, ..]) => Self::Snbt,
            (codec, _) => Self::Binary(codec),
        }
    }

    /// What a copy at `path` should be when nobody says: text if it is named `.snbt`, or else binary
    /// with this compression. Binary made from text is gzipped, as the game's files are.
    #[must_use]
    pub fn for_copy(self, path: &Path) -> Self {
        match self {
            _ if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("snbt")) => Self::Snbt,
            Self::Snbt => Self::Binary(Codec::Gzip),
            binary => binary,
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary(codec) => codec.fmt(f),
            Self::Snbt => f.pad("snbt"),
        }
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let unknown = |_| Error::invalid(format!("unknown encoding `{name}`; use gzip, zlib, none, lz4 or snbt"));
        if name == "snbt" { Ok(Self::Snbt) } else { name.parse().map(Self::Binary).map_err(unknown) }
    }
}

/// How to read a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileOptions {
    /// The file's encoding; by default, what its bytes show.
    pub encoding: Option<Encoding>,
    /// Binary has the network's root, of any type and with no name, when read and when written.
    pub nameless: bool,
    /// Text is read by [`parse_older`].
    pub older: bool,
    /// The limits. Text may be eight times as long as the byte limit.
    pub limits: Limits,
}

/// One piece of NBT, with all that its file held.
///
/// ```
/// use chunkproof::Codec;
/// use chunkproof::nbt::snbt::{Encoding, FileOptions, NbtFile};
///
/// let file = NbtFile::from_bytes(b"{a: 1b}", &FileOptions::default())?;
/// assert_eq!(file.encoding(), Encoding::Snbt);
/// assert_eq!(file.to_bytes(Encoding::Binary(Codec::None))?, b"\x0a\0\0\x01\0\x01a\x01\0");
/// # Ok::<(), chunkproof::Error>(())
/// ```
#[derive(Debug)]
pub struct NbtFile {
    options: FileOptions,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Binary { codec: Codec, document: Document<'static>, after_stream: bool },
    Text(Value),
}

impl NbtFile {
    /// Reads and validates a file.
    pub fn open(path: &Path, options: &FileOptions) -> Result<Self> {
        let limits = &options.limits;
        let stored = match compression::read_stored(path, limits) {
            Err(error) if error.kind() == ErrorKind::Limit && path.is_file() && starts_as_text(path) => {
                let bytes = limits.bytes.saturating_mul(TEXT_GROWTH);
                compression::read_stored(path, &Limits { bytes, ..*limits })
            }
            stored => stored,
        };
        Self::from_bytes(&stored?, options).in_file(path)
    }

    /// Validates a file's bytes.
    pub fn from_bytes(stored: &[u8], options: &FileOptions) -> Result<Self> {
        let detected = Encoding::detect(stored);
        let encoding = options.encoding.unwrap_or(detected);
        let content = match encoding {
            Encoding::Binary(codec) => binary(stored, codec, options),
            Encoding::Snbt => read_text(stored, options).map(Content::Text),
        };
        match content {
            Ok(content) => Ok(Self { options: *options, content }),
            Err(error) if encoding != detected => {
                Err(error.at(format!("read as {encoding}, but it looks like {detected}")))
            }
            Err(error) => Err(error),
        }
    }

    /// The encoding that it was read from.
    pub fn encoding(&self) -> Encoding {
        match self.content {
            Content::Binary { codec, .. } => Encoding::Binary(codec),
            Content::Text(_) => Encoding::Snbt,
        }
    }

    /// The root's name, which is empty in nearly every file of the game's.
    pub fn root_name(&self) -> String {
        let Content::Binary { document, .. } = &self.content else { return String::new() };
        let name = document.name();
        NbtStr::new(name).map_or_else(|| String::from_utf8_lossy(name).into_owned(), |name| name.to_string())
    }

    /// The root as the game loads it. The network form's "no tag" is an error.
    pub fn value(&self) -> Result<Cow<'_, Value>> {
        match &self.content {
            Content::Text(value) => Ok(Cow::Borrowed(value)),
            Content::Binary { document, .. } => {
                let root = document.root().ok_or_else(|| Error::invalid("it holds no tag, which SNBT cannot spell"))?;
                Ok(Cow::Owned(root.to_value()))
            }
        }
    }

    /// Describes the bytes after the NBT that a copy in this encoding cannot keep, if there are any.
    pub fn stray_bytes(&self, to: Encoding) -> Option<String> {
        let Content::Binary { codec, document, after_stream } = &self.content else { return None };
        match document.trailing().len() {
            1 if to == Encoding::Snbt => Some("1 trailing byte after the NBT".into()),
            count @ 2.. if to == Encoding::Snbt => Some(format!("{count} trailing bytes after the NBT")),
            _ => after_stream.then(|| format!("trailing bytes after the {codec} data")),
        }
    }

    /// Whether `value`, which is this file's, lacks a stored value because a later one has the same key.
    pub fn has_repeated_keys(&self, value: &Value) -> bool {
        let Content::Binary { document, .. } = &self.content else { return false };
        document.root().is_some_and(|root| repeats_keys(root, value))
    }

    /// The file in an encoding. From binary to binary the NBT is kept byte for byte. Text is indented;
    /// it has no root name, no [stray bytes](Self::stray_bytes) and no repeated keys.
    pub fn to_bytes(&self, to: Encoding) -> Result<Vec<u8>> {
        match (&self.content, to) {
            (_, Encoding::Snbt) => write_text(&*self.value()?, &self.options.limits),
            (Content::Binary { document, .. }, Encoding::Binary(codec)) => {
                Ok(codec.compress(&[document.bytes(), document.trailing()].concat()))
            }
            (Content::Text(value), Encoding::Binary(codec)) => {
                let mut bytes = Vec::new();
                let mut writer = Writer::new(&mut bytes, &self.options.limits);
                match value {
                    _ if self.options.nameless => writer.nameless(Some(value))?,
                    Value::Compound(root) => writer.named(b"", root)?,
                    other => {
                        let why = format!("the root must be a Compound, found {}; {ANY_ROOT}", other.tag());
                        return Err(Error::invalid(why));
                    }
                }
                Ok(codec.compress(&bytes))
            }
        }
    }
}

const ANY_ROOT: &str = "--nameless allows a root of any type";

fn starts_as_text(path: &Path) -> bool {
    let mut head = [0; 8];
    File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && Encoding::detect(&head) == Encoding::Snbt
}

fn binary(stored: &[u8], codec: Codec, options: &FileOptions) -> Result<Content> {
    let FileOptions { nameless, ref limits, .. } = *options;
    let bytes = codec.decompress(stored, limits)?;
    let read =
        |nameless, bytes| if nameless { Document::nameless(bytes, limits) } else { Document::named(bytes, limits) };
    let is_whole = |document: &Result<Document<'_>>| document.as_ref().is_ok_and(|read| read.trailing().is_empty());
    let document = read(nameless, &*bytes);
    // Either kind of root can pass for the start of the other, and leave the rest as trailing bytes.
    if !is_whole(&document) && bytes.len() > 2 && is_whole(&read(!nameless, &*bytes)) {
        let advice = if nameless { "has a name; leave out" } else { "has no name, as on the network; use" };
        return Err(Error::malformed(format!("the root {advice} --nameless")));
    }
    // A stream ends with a checksum or a mark, so one that is whole without its last byte has more after it.
    let shorter = &stored[..stored.len().saturating_sub(1)];
    let after_stream = codec != Codec::None && codec.decompress(shorter, limits).is_ok();
    Ok(Content::Binary { codec, document: document?.into_owned(), after_stream })
}

fn read_text(stored: &[u8], options: &FileOptions) -> Result<Value> {
    let mut text =
        text::decode(stored).ok_or_else(|| Error::malformed(format!("not binary NBT, and {}", text::NOT_TEXT)))?;
    // Older text has raw line breaks in its strings. Where Windows has rewritten every one, undo that.
    if text.contains('\r') && text.matches("\r\n").count() == text.matches('\n').count() {
        text = text.replace("\r\n", "\n").into();
    }
    if options.older {
        return parse_older(&text, &options.limits);
    }
    parse(&text, &options.limits).map_err(|error| {
        let is_older = error.kind() == ErrorKind::Malformed && parse_older(&text, &options.limits).is_ok();
        if is_older {
            Error::malformed(format!("{error} (--older-snbt reads it as versions before 1.21.5 did)"))
        } else {
            error
        }
    })
}

/// Deep nesting makes a little NBT into gigabytes of indentation. Text too long to be read back is refused.
fn write_text(value: &Value, limits: &Limits) -> Result<Vec<u8>> {
    struct Bounded(Vec<u8>, usize);
    impl Write for Bounded {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let fits = bytes.len().min(self.1 - self.0.len());
            self.0.try_reserve(fits)?;
            self.0.write(&bytes[..fits])
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let limits = Limits { bytes: limits.bytes.saturating_mul(TEXT_GROWTH), ..*limits };
    let mut text = Bounded(Vec::new(), limits.max_bytes());
    match Format::INDENTED.write(value, &mut text).and_then(|()| text.write_all(b"\n")) {
        Err(error) if error.kind() == io::ErrorKind::WriteZero => Err(limits.too_large().at("as text")),
        written => written.map(|()| text.0).at("as text"),
    }
}

fn repeats_keys(stored: ValueRef<'_>, loaded: &Value) -> bool {
    match (stored, loaded) {
        (ValueRef::List(stored), Value::List(loaded)) => stored.loaded().zip(loaded).any(|(a, b)| repeats_keys(a, b)),
        (ValueRef::Compound(stored), Value::Compound(loaded)) => {
            stored.iter().count() != loaded.len() || stored.iter().zip(loaded).any(|(a, b)| repeats_keys(a.1, &b.1))
        }
        _ => false,
    }
}
