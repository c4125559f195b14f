//! What a window needs of whatever it shows: a game, or an editor.

use std::time::Duration;

use super::action::ClipboardRequest;
use super::input::Input;
use crate::error::Error;
use crate::live::Announcement;
use crate::message::Note;
use crate::render::{Canvas, Icon, VIEW_SIZE};

/// Something that the window has shown and the terminal should too.
pub enum News {
    Note(Note),
    Announcement(Announcement),
}

/// How a window opens.
#[derive(Clone)]
pub struct WindowStart {
    /// In logical pixels.
    pub size: (u32, u32),
    pub fullscreen: bool,
    pub icon: Option<Icon>,
}

/// Makes the editor of the level that has this name.
pub type OpenEditor = Box<dyn Fn(&str) -> Result<Box<dyn Screen>, Error>>;

pub trait Screen {
    fn window_start(&self) -> WindowStart {
        WindowStart { size: VIEW_SIZE, fullscreen: false, icon: None }
    }

    fn title(&self) -> String;

    /// Sets the size in pixels, and how many of them make a logical pixel.
    fn resize(&mut self, width: u32, height: u32, scale: f64);

    fn input(&mut self, input: Input);

    /// Moves everything on by `elapsed`, and says whether there is a new picture to paint.
    fn update(&mut self, elapsed: Duration) -> bool;

    fn paint(&mut self) -> &Canvas;

    /// Whether nothing will change until there is input, or another thread wakes the window.
    fn is_idle(&self) -> bool;

    /// Whether keys are going into a line of text.
    fn is_typing(&self) -> bool;

    /// Whether a line or a script's `text` hook takes text, so that dead keys compose accents.
    fn takes_text(&self) -> bool {
        self.is_typing()
    }

    fn shows_cursor(&self) -> bool {
        true
    }

    fn wants_to_quit(&self) -> bool;

    /// A screen to show in this one's place, until that wants to quit.
    fn take_overlay(&mut self) -> Option<Box<dyn Screen>> {
        None
    }

    fn take_news(&mut self) -> Vec<News>;

    fn take_clipboard_request(&mut self) -> Option<ClipboardRequest>;

    /// Shows bad news from the window system.
    fn warn(&mut self, text: String);
}
