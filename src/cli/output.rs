//! Writing to the terminal. Control characters are made harmless, and a closed pipe never panics.

use crate::error::Error;
use crate::message::{Fault, Note};
use crate::text::printable;
use crate::{files, interrupt};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

/// The first failure to write to stdout.
static FAILURE: Mutex<Option<io::Error>> = Mutex::new(None);

/// If set, it takes all output, as `"stdout"` or `"stderr"` and the text.
static DIVERSION: OnceLock<fn(&str, &str)> = OnceLock::new();

/// Sends all later output to `to`, for when stdout carries a protocol.
pub fn divert(to: fn(&str, &str)) {
    DIVERSION.get_or_init(|| to);
}

fn print(text: &str) -> io::Result<()> {
    if let Some(divert) = DIVERSION.get() {
        divert("stdout", text);
        return Ok(());
    }
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

/// Takes note if a write to stdout failed. A reader that has stopped reading, as `head` does, is
/// no failure.
pub fn remember_failure(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        FAILURE.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
    }
}

/// Why some of the result was lost, if it was.
pub fn take_failure() -> Option<Error> {
    let error = FAILURE.lock().unwrap_or_else(PoisonError::into_inner).take()?;
    Some(format!("cannot write the report to stdout: {error}").into())
}

/// A line of the result, on stdout.
pub fn line(text: &impl Display) {
    remember_failure(print(&format!("{}\n", printable(&text.to_string()))));
}

/// A line that is no part of the result, on stderr.
pub fn note(text: &impl Display) {
    let text = format!("{}\n", printable(&text.to_string()));
    match DIVERSION.get() {
        Some(divert) => divert("stderr", &text),
        None => drop(io::stderr().write_all(text.as_bytes())),
    }
}

pub fn error(text: &impl Display) {
    note(&format_args!("error: {text}"));
}

/// The whole of stdout, under `--json`.
pub fn json(value: &serde_json::Value) {
    remember_failure(print(&format!("{value}\n")));
}

/// Prints a result that took long to compute. If it cannot be printed, as when the
/// terminal has been closed, it goes to a new file in the working folder, named after `command`.
pub fn print_or_save(command: &str, result: &impl Display, is_json: bool) {
    let result = format!("{result}\n");
    let text = if is_json { result.as_str().into() } else { printable(&result) };
    let Err(error) = print(&text) else { return };
    // A signal that stops us has probably stopped the reader of a pipe too.
    if error.kind() != io::ErrorKind::BrokenPipe || interrupt::requested() {
        let ending = if is_json { "json" } else { "txt" };
        let mut names = (1_u64..).map(|n| PathBuf::from(format!("carom-{command}-{n}.{ending}")));
        let file = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        match files::writing(&file, files::write_new(&file, text.as_bytes())) {
            Ok(()) => note(&format_args!("the result is in {}", file.display())),
            Err(why) => self::error(&why),
        }
    }
    remember_failure(Err(error));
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
            Note::Edit(_) => {}
            Note::Fault(fault) => error(&fault),
            Note::Warning(text) => note(&format_args!("warning: {text}")),
            Note::Console(Err(why)) | Note::Refused(why) => error(&why),
        }
    }
}
