//! The one error type: a kind that a program can match, and a message that says where.

use std::{fmt, io, path::Path};

use crate::text;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system refused a read or a write.
    Io,
    /// A file, dimension or chunk is not there.
    NotFound,
    /// The destination exists, and would have been overwritten.
    AlreadyExists,
    /// Stored data is damaged, or is not in the format.
    Malformed,
    /// The input is past a stated limit.
    Limit,
    /// The caller asked for something that cannot be done, such as a block that does not exist.
    Invalid,
    /// A data version or format version is not the one needed.
    Version,
    /// Another process holds the world.
    Locked,
    /// A file changed since it was read, or a base is not the one expected.
    Conflict,
    /// An upgrade depends on the dimension or generator, and none was given.
    MissingContext,
    /// The data is sound, but uses something that this crate does not handle.
    Unsupported,
}

impl ErrorKind {
    /// Whether it comes from the surroundings, and so says nothing about the data.
    pub(crate) fn is_about_the_system(self) -> bool {
        matches!(self, Self::Io | Self::NotFound | Self::Locked | Self::Conflict)
    }
}

/// A failure, with the chain of places that leads to it.
///
/// It prints outermost place first, with control characters escaped, so that text from a world
/// cannot drive a terminal.
///
/// ```
/// use chunkproof::{Error, ErrorKind};
///
/// let error = Error::malformed("255 longs, expected 256").at("chunk (-3, 12)").at("r.-1.0.mca");
/// assert_eq!(error.kind(), ErrorKind::Malformed);
/// assert_eq!(error.to_string(), "r.-1.0.mca: chunk (-3, 12): 255 longs, expected 256");
/// ```
#[derive(Clone)]
pub struct Error(Box<Detail>);

#[derive(Clone)]
struct Detail {
    kind: ErrorKind,
    io: Option<io::ErrorKind>,
    message: String,
    /// Innermost first.
    places: Vec<String>,
}

impl Error {
    /// An error of any kind.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Detail { kind, io: None, message: message.into(), places: Vec::new() }))
    }

    /// Stored data is damaged.
    #[cold]
    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    /// The caller's request cannot be met.
    #[cold]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Adds a place outside those that the error already names.
    #[cold]
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.places.push(place.to_string());
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The operating system's reason, if the error came from it.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io
    }

    /// The cause alone, without places and unescaped.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in self.0.places.iter().rev() {
            write!(f, "{}: ", text::printable(place))?;
        }
        f.write_str(&text::printable(&self.0.message))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    #[cold]
    fn from(source: io::Error) -> Self {
        // A reader of ours can fail only with an `io::Error`, and wraps its own in one.
        let source = match source.downcast() {
            Ok(own) => return own,
            Err(source) => source,
        };
        let kind = match source.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotFound,
            io::ErrorKind::AlreadyExists => ErrorKind::AlreadyExists,
            _ => ErrorKind::Io,
        };
        let mut error = Self::new(kind, source.to_string());
        error.0.io = Some(source.kind());
        error
    }
}

impl From<serde_json::Error> for Error {
    #[cold]
    fn from(source: serde_json::Error) -> Self {
        if source.is_io() { io::Error::from(source).into() } else { Self::malformed(source.to_string()) }
    }
}

/// Names the place of a failure as it passes.
pub trait Context<T>: Sized {
    /// Adds a place that is only worked out on failure.
    fn with_place<P: fmt::Display>(self, place: impl FnOnce() -> P) -> Result<T>;

    /// Adds a place.
    fn at(self, place: impl fmt::Display) -> Result<T> {
        self.with_place(|| place)
    }

    /// Adds a file's path.
    fn in_file(self, path: impl AsRef<Path>) -> Result<T> {
        self.at(path.as_ref().display())
    }
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    #[inline]
    fn with_place<P: fmt::Display>(self, place: impl FnOnce() -> P) -> Result<T> {
        self.map_err(|error| error.into().at(place()))
    }
}
