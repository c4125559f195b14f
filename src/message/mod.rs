//! What passes in and out of a running game: events go in, and notes, faults and cues come out.

mod cue;
mod event;
mod fault;
mod note;

pub use cue::Cue;
pub use event::Event;
pub use fault::Fault;
pub use note::Note;
