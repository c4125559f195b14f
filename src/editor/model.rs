//! What the editor needs of a level or a circuit.

use crate::game::{Game, Setup};
use crate::message::Fault;
use crate::source::{Source, Sources};
use crate::watch::Format;

/// A level or a circuit, as a value. Cloning must be cheap.
pub trait Model: Clone + PartialEq + Send + 'static {
    const FORMAT: Format;

    /// What a new file holds.
    fn blank() -> Self;

    /// The path, inside the script folders, of the model called `name`.
    fn path(name: &str) -> String;

    /// What `file` holds. `sources` are the game's other files.
    fn read(file: Source, sources: &Sources) -> Result<Reading<Self>, String>;

    /// Reading this gives the same model, with nothing left out.
    fn write(&self) -> String;

    /// Whether laying it out takes too long to be done in every frame of a drag.
    fn is_large(&self) -> bool;

    /// Lays out the one called `name`, in a `game` that is empty.
    fn lay_out(game: &mut Game, name: &str) -> Result<(), Fault>;

    /// `base`, changed to play the one called `name`.
    fn played(base: Setup, name: &str) -> Setup;
}

pub struct Reading<M> {
    pub model: M,
    /// What the file has that [`Model::write`] would lose, such as "comments".
    pub left_out: Option<&'static str>,
}

/// `number` to four decimals, which is as fine as a mouse can place anything.
pub fn tidy(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * 1e4).round() / 1e4 + 0.0
}
