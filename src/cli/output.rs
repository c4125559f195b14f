//! Writing to the terminal. Users' text stays text, and a closed pipe is no cause for a panic.

use crate::message::{Fault, Note};
use crate::text::printable;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

/// A line of the result, on stdout.
pub fn line(text: &impl Display) {
    let _ = writeln!(io::stdout(), "{}", printable(&text.to_string()));
}

/// A line that is no part of the result, on stderr.
pub fn note(text: &impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

pub fn error(text: &impl Display) {
    note(&format_args!("error: {text}"));
}

/// The whole of stdout, under `--json`.
pub fn json(value: &serde_json::Value) {
    let mut out = BufWriter::new(io::stdout().lock());
    let _ = serde_json::to_writer(&mut out, value);
    let _ = writeln!(out).and_then(|()| out.flush());
}

/// A fault's place and cause. `file` is its path inside the script folders, and `origin` on disk.
pub fn fault_json(fault: &Fault) -> serde_json::Value {
    let Fault { file, origin, line, message, .. } = fault;
    serde_json::json!({ "file": file, "origin": origin, "line": line, "message": message })
}

/// Passes on what a game has said. Under `--json`, `print` goes to stderr with the rest.
pub fn notes(notes: Vec<Note>, json: bool) {
    for said in notes {
        match said {
            Note::Print(text) | Note::Console(Ok(text)) if !json => line(&text),
            Note::Print(text) | Note::Console(Ok(text)) => note(&text),
            Note::Reloaded(paths) => note(&format_args!("reloaded {}", paths.join(", "))),
            Note::Fault(fault) => error(&fault),
            Note::Console(Err(why)) | Note::Refused(why) => error(&why),
        }
    }
}
