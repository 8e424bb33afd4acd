//! The adapter's side of the protocol.

use std::io::{BufRead, BufReader, BufWriter, Read, Write};

use serde::Serialize;
use serde_json::Value;

use super::implementation::ask;
use super::protocol::to_json;
use super::{Answer, Implementation, PROTOCOL, Request};
use crate::{Context, Error, Result};

/// The longest request: one that holds two pieces of NBT at the limit, in base64, fits.
const LONGEST_LINE: u64 = 256 << 20;

/// Answers the requests on `input` until it ends. With standard input and output, this makes a program an adapter.
///
/// A line that is not a request, or a crash of the implementation, ends it with an error.
pub fn serve(implementation: &dyn Implementation, input: impl Read, output: impl Write) -> Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        id: &'a Value,
        #[serde(flatten)]
        answer: Answer,
    }
    let mut input = BufReader::with_capacity(64 << 10, input);
    let mut output = BufWriter::with_capacity(64 << 10, output);
    let mut line = Vec::new();
    for number in 1u64.. {
        if !input.buffer().contains(&b'\n') {
            output.flush()?;
        }
        line.clear();
        let place = || format!("line {number} of the input");
        match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64 {
            0 => break,
            LONGEST_LINE => return Err(Error::invalid("longer than 256 MiB").at(place())),
            _ if line.trim_ascii().is_empty() => continue,
            _ => {}
        }
        let request: Request = serde_json::from_slice(&line).at("not a request").with_place(place)?;
        let answer = match request.op() {
            "hello" if request.fields().get("protocol").is_some_and(|asked| asked != PROTOCOL) => {
                Answer::Unsupported(format!("this adapter speaks protocol {PROTOCOL}"))
            }
            "hello" => Answer::Ok(to_json(implementation.hello())),
            op if implementation.hello().has(op) => ask(implementation, &request),
            op => Answer::Unsupported(format!("there is no operation {op:?}")),
        };
        if let Answer::Crashed(how) | Answer::TimedOut(how) = answer {
            return Err(Error::invalid(how).at(place()));
        }
        serde_json::to_writer(&mut output, &Line { id: request.fields().get("id").unwrap_or(&Value::Null), answer })?;
        output.write_all(b"\n")?;
    }
    Ok(output.flush()?)
}
