//! How a command ends.

use crate::error::Error;

/// An `Err` is bad usage, an unreadable input or an unwritable output.
pub type Outcome = Result<Verdict, Error>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// The default is for a browser, where a game outlives the command that started it.
    #[default]
    Good = 0,
    /// A script error still stands, or a check failed.
    Faulty = 1,
}

impl Verdict {
    pub fn good_if(good: bool) -> Self {
        if good { Self::Good } else { Self::Faulty }
    }
}
