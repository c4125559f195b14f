//! Replaces this module in a build without the `window` feature. Connecting always fails.

mod error;
mod present;

pub use error::Error;
pub use present::Present;

use crate::ui::{News, WindowStart};
use crate::watch::Wake;

pub enum Display {}

impl Display {
    pub fn connect() -> Result<Self, Error> {
        Err(Error::Failed("this Carom was built without its window".to_owned()))
    }

    pub fn wake(&self) -> Wake {
        match *self {}
    }

    pub fn show<S, T>(
        self,
        _: S,
        _: WindowStart,
        _: Present,
        _: impl FnMut(News),
        _: impl FnOnce(S, Result<(), Error>) -> T,
    ) -> Result<T, Error> {
        match self {}
    }
}
