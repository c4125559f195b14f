//! Everything between a live game and a window: clicks and typing in, events and pictures out.
//!
//! It needs no window itself, so all of it runs in tests.

mod action;
mod bindings;
mod command;
pub mod edit;
mod fields;
mod form;
mod game_screen;
mod ghosts;
mod handle;
mod input;
mod keyboard;
mod panels;
mod perform;
mod pointer;
mod scale;
mod screen;
mod scroll;
mod steering;
mod targets;
#[cfg(test)]
mod tests;
mod text_field;

pub use action::ClipboardRequest;
pub use game_screen::{Branding, GameScreen};
pub use input::{Button, Input, Keystroke};
pub use screen::{News, OpenEditor, Screen, WindowStart};
