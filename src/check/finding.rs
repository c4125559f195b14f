//! One thing that `carom check` has to say.

use crate::message::Fault;
use crate::source::Source;
use crate::text::shorten;
use std::fmt::{self, Display};

const LONGEST_SOURCE_LINE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Fails the check.
    Error,
    Warning,
}

/// A fault's line is 0 if it is about a whole file, and its origin is empty if it is about none.
#[derive(Clone, Debug)]
pub struct Finding {
    pub severity: Severity,
    pub fault: Fault,
    /// It was met on the bodies that a trial adds, and may not be in the game itself.
    pub is_from_rig: bool,
}

impl Finding {
    pub fn error(file: &Source, line: u32, message: impl Into<String>) -> Self {
        let text = || file.text().ok()?.lines().nth(line.checked_sub(1)? as usize);
        Self::from(Fault {
            file: file.path.clone(),
            origin: file.origin.clone(),
            line,
            message: message.into(),
            source_line: shorten(text().unwrap_or_default(), LONGEST_SOURCE_LINE).into_owned(),
            ..Fault::default()
        })
    }

    pub fn warning(file: &Source, line: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, line, message) }
    }

    /// An error whose message says where it is.
    pub fn general(message: &impl Display) -> Self {
        Self::from(Fault { message: message.to_string(), ..Fault::default() })
    }

    pub fn is_about_nil(&self) -> bool {
        self.fault.message.contains("nil")
    }

    /// The key for sorting findings, and for removing duplicates.
    pub fn key(&self) -> (&str, u32, &str) {
        (&self.fault.origin, self.fault.line, &self.fault.message)
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Self {
        Self { severity: Severity::Error, fault, is_from_rig: false }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.severity == Severity::Error { "error: " } else { "warning: " })?;
        match self.key() {
            ("", _, message) => f.write_str(message),
            _ => self.fault.fmt(f),
        }
    }
}
