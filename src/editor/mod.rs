//! Levels and circuits as things to change: their edits, their undo and their files. It knows no
//! pixels and no mouse; `ui/edit/` has those.
//!
//! A piece of [`Work`] is a value, and an edit makes another that shares most of it. So undo is a
//! list of values, a drag is the value from before it with one edit made, and a worker can be handed
//! one at no cost.

pub mod circuit;
mod document;
mod draft;
mod history;
pub mod level;
mod literal;
#[cfg(test)]
pub(crate) mod tests;
mod workshop;

pub use document::{Document, Place};
pub use literal::{Literal, Table};
pub use workshop::{Blueprint, Workshop};

use crate::game::{Game, Setup};
use crate::message::Fault;
use crate::source::{Source, Sources};
use crate::watch::{Format, Wake};

/// What the editor edits. Cloning must be cheap.
pub trait Work: Clone + PartialEq + Send + 'static {
    const FORMAT: Format;
    type Forecast: Forecast<Self>;

    /// What a new file holds.
    fn blank() -> Self;

    /// The place inside the script folders of the one called `name`.
    fn path(name: &str) -> String;

    /// What `file` holds. `sources` are the game's other files.
    fn read(file: Source, sources: &Sources) -> Result<Reading<Self>, String>;

    /// Reading this gives the same work, with nothing left out.
    fn write(&self) -> String;

    /// Whether laying it out takes too long to be done in every frame of a drag.
    fn is_large(&self) -> bool;

    /// Lays out the one called `name`, in a `game` that is empty.
    fn lay_out(game: &mut Game, name: &str) -> Result<(), Fault>;

    /// `base`, changed to play the one called `name`.
    fn played(base: Setup, name: &str) -> Setup;
}

pub struct Reading<W> {
    pub work: W,
    /// What the file has that [`Work::write`] would lose, such as "comments".
    pub left_out: Option<&'static str>,
}

/// What would happen if the work were played, found out on another thread.
pub trait Forecast<W> {
    fn new(wake: Wake) -> Self;

    /// The work has changed. All the changes of one drag have the same `step`.
    fn outdate(&mut self, step: u64);

    fn needs_job(&self) -> bool;

    fn start(&mut self, blueprint: Blueprint<W>);

    /// Takes in the next answer. False if there is none, or with `wait` if none will come.
    fn collect(&mut self, wait: bool) -> bool;
}

/// `number` to four decimals, which is as fine as a hand can place anything.
fn tidy(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * 1e4).round() / 1e4 + 0.0
}
