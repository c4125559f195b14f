//! What passes in and out of a running game: events go in, and notes, faults, cues and signals
//! come out.

mod cue;
mod event;
mod fault;
mod note;
mod signal;

pub use cue::Cue;
pub use event::Event;
pub use fault::Fault;
pub use note::Note;
pub use signal::{Plotter, Signals, Whose, is_hit, signals_for};
