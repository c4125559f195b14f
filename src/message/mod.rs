//! What passes in and out of a running game: events go in, and notes and faults come out.

mod event;
mod fault;
mod note;

pub use event::Event;
pub use fault::Fault;
pub use note::Note;
