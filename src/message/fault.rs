//! A script's error, with all that is needed to find it.

use crate::source::Source;
use crate::text::printable;
use std::fmt;

/// What went wrong in a script, and where.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// The path inside the script folders, such as `fields/wind.lua`.
    pub file: String,
    /// Where that file came from, such as `my-mod/fields/wind.lua`.
    pub origin: String,
    /// Counted from 1. It is 0 if the fault is in the file as a whole.
    pub line: u32,
    /// The cause, and what to do about it where that is known.
    pub message: String,
    /// The text of that line.
    pub source_line: String,
    /// The calls that led there, innermost first, such as `lib/car.lua:12 in steer`.
    pub traceback: Vec<String>,
    /// The locals of the function that failed, each with its value as short text.
    pub locals: Vec<(String, String)>,
    /// How many ticks had been completed.
    pub tick: u64,
}

impl Fault {
    pub(crate) fn of_file(file: &Source, message: String) -> Self {
        Self { file: file.path.clone(), origin: file.origin.clone(), message, ..Self::default() }
    }

    /// Whether the two are the same mistake, met twice.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        (&self.file, self.line, &self.source_line) == (&other.file, other.line, &other.source_line)
    }
}

/// The form for a terminal: place and cause, the source line, the locals, then any callers.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (origin, message) = (printable(&self.origin), printable(&self.message));
        match self.line {
            0 => write!(f, "{origin}: {message}")?,
            line => write!(f, "{origin}:{line}: {message}")?,
        }
        if !self.source_line.is_empty() {
            write!(f, "\n{:5} | {}", self.line, printable(&self.source_line))?;
        }
        for (name, value) in &self.locals {
            write!(f, "\n      {} = {}", printable(name), printable(value))?;
        }
        let mut callers = self.traceback.iter().skip(1);
        callers.try_for_each(|frame| write!(f, "\n      from {}", printable(frame)))
    }
}

impl std::error::Error for Fault {}
