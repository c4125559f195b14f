//! How a command ends.

use crate::error::Error;

/// An `Err` is bad usage, an unreadable input or an unwritable output.
pub type Outcome = Result<Verdict, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Good = 0,
    /// A script error still stands, or a check failed.
    Faulty = 1,
}

impl Verdict {
    pub fn good_if(good: bool) -> Self {
        if good { Self::Good } else { Self::Faulty }
    }
}
