//! Results go to standard output; progress, warnings and errors to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstyle::{AnsiColor, Style};
use chunkproof::{Context, Result, text};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Prints a result. Colours are dropped unless this is a terminal; pass foreign text through
/// [`text::printable`]. A reader that closes the pipe has seen enough, so the exit status stays the command's own.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.at("standard output"),
    }
}

/// Prints one line of a result, with control characters escaped.
pub fn line(line: impl Display) -> Result<()> {
    print(|out| writeln!(out, "{}", text::plain(&line.to_string())))
}

/// Prints a result as JSON.
pub fn json(value: &impl Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(Escaping(out), value)?;
        writeln!(out)
    })
}

/// Prints a result as one line, or as JSON.
pub fn result(result: &(impl Display + Serialize), as_json: bool) -> Result<()> {
    if as_json { json(result) } else { line(result) }
}

/// JSON escapes only the C0 controls; a terminal obeys others too. The serialiser writes whole characters.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut rest = str::from_utf8(bytes).map_err(io::Error::other)?;
        while let Some((at, c)) = rest.char_indices().find(|&(_, c)| c > '~' && text::is_hidden(c)) {
            write!(self.0, "{}\\u{:04x}", &rest[..at], u32::from(c))?;
            rest = &rest[at + c.len_utf8()..];
        }
        self.0.write_all(rest.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn error(message: impl Display) {
    tell("error", AnsiColor::Red, &message);
}

pub fn warn(message: impl Display) {
    tell("warning", AnsiColor::Yellow, &message);
}

pub fn note(message: impl Display) {
    tell("note", AnsiColor::Cyan, &message);
}

fn tell(label: &str, colour: AnsiColor, message: &dyn Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    // With standard error gone, there is nowhere left to report that.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", text::plain(&message.to_string()));
}

/// A bar counting `unit`, drawn only when standard error is a terminal and cleared when dropped.
pub fn progress(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {prefix} {msg} {eta}");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
    bar.with_prefix(unit).with_finish(indicatif::ProgressFinish::AndClear)
}
