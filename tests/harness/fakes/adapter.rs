//! An adapter that answers `nbt.roundtrip` with the bytes that it was given, and misbehaves as its arguments say.
//!
//! `adapter MODE [TRIGGER [FILE]]`: it misbehaves on each request whose line holds TRIGGER. The tests build it with rustc.

use std::io::{BufRead, BufReader, BufWriter, Write, stdin, stdout};
use std::process::{Command, exit};
use std::time::Duration;

/// Markup, terminal escapes, a workflow command and a character that XML forbids, as the inside of a JSON string.
const HOSTILE: &str = r"<script>alert(1)</script>]]>\u001b[31m\u009b\u202e\uffff|[x](y)\n::error::owned ##[error]owned";

fn hang() -> ! {
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

pub fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let (mode, trigger) = (arguments[1].as_str(), arguments.get(2).map_or("never", String::as_str));
    match mode {
        "sleep" => hang(),
        "no-start" => panic!("cannot find my library"),
        "banner" => println!("Starting up..."),
        _ => {}
    }
    if let Some(file) = arguments.get(3) {
        #[allow(clippy::zombie_processes, reason = "the harness must end it")]
        let child = Command::new(&arguments[0]).arg("sleep").spawn().unwrap();
        let mut file = std::fs::File::options().append(true).create(true).open(file).unwrap();
        file.write_all(format!("{}\n{}\n", std::process::id(), child.id()).as_bytes()).unwrap();
    }
    let (mut input, mut output) = (BufReader::new(stdin()), BufWriter::new(stdout()));
    let (mut held, mut served) = (String::new(), 0);
    loop {
        // Like many adapters it flushes only before it waits, so a crash loses the answers before it.
        if !input.buffer().contains(&b'\n') {
            output.flush().unwrap();
        }
        let mut line = String::new();
        if input.read_line(&mut line).unwrap() == 0 {
            return if mode == "linger" {
                hang()
            };
        }
        let field = |name: &str| line.split(name).nth(1).and_then(|rest| rest.split([',', '}']).next()).unwrap_or("0");
        let id: u64 = field("\"id\":").parse().unwrap();
        let answer = |id| format!("{{\"id\":{id},\"ok\":{{\"bytes\":{}}}}}\r\n", field("\"bytes\":"));
        if line.contains("\"hello\"") {
            let name = if mode == "hostile" { HOSTILE } else { "fake" };
            let ops = match mode {
                "no-ops" => "",
                "typo" => r#""nbt.roundtrip","nbt.decod""#,
                _ => r#""nbt.roundtrip""#,
            };
            writeln!(output, r#"{{"id":{id},"ok":{{"name":"{name}","version":"1","ops":[{ops}]}}}}"#).unwrap();
            if mode == "deaf" {
                output.flush().unwrap();
                hang();
            }
            continue;
        }
        served += 1;
        if !(line.contains(trigger) || mode == "tired" && served > 3) {
            write!(output, "{}{}", answer(id), std::mem::take(&mut held)).unwrap();
            continue;
        }
        eprintln!("last words");
        match mode {
            "crash" => exit(3),
            "exit" | "tired" => exit(0),
            "hang" => hang(),
            "hostile-crash" => panic!("<script>\x1b[31m\n::error::owned ##[error]owned"),
            "swap" => held = answer(id),
            "wrong-id" => write!(output, "{}", answer(id + 100)).unwrap(),
            "junk" => write!(output, "debug: got it\n{}", answer(id)).unwrap(),
            "both" => writeln!(output, r#"{{"id":{id},"ok":{{}},"rejected":"no"}}"#).unwrap(),
            "deep" => writeln!(output, r#"{{"id":{id},"ok":{}"#, "[".repeat(100_000)).unwrap(),
            "misshapen" => writeln!(output, r#"{{"id":{id},"ok":{{"bytes":7}}}}"#).unwrap(),
            "reject" => writeln!(output, r#"{{"id":{id},"rejected":"no"}}"#).unwrap(),
            "unsupported" => writeln!(output, r#"{{"id":{id},"unsupported":"no"}}"#).unwrap(),
            "hostile" => writeln!(output, r#"{{"id":{id},"rejected":"{HOSTILE}"}}"#).unwrap(),
            "endless-line" => while output.write_all(&[b'x'; 1 << 16]).is_ok() {},
            "endless-lines" => while output.write_all(b"y\n").is_ok() {},
            "noisy" => {
                eprintln!("{}", "x".repeat(4 << 20));
                write!(output, "{}", answer(id)).unwrap();
            }
            _ => write!(output, "{}", answer(id)).unwrap(),
        }
    }
}
