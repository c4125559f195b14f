//! One line of text that is being typed.

use glam::DVec2;

use super::form::{CODE, Form};
use super::input::Keystroke;
use crate::geometry::Bounds;
use crate::render::palette::{ACCENT, INK};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextField {
    /// The text to each side of the caret.
    pub before: String,
    after: String,
    /// Whether all of it is selected, so that typing replaces it.
    selected: bool,
}

impl TextField {
    pub fn new(text: &str) -> Self {
        Self { before: text.to_owned(), ..Self::default() }
    }

    pub fn selected(text: &str) -> Self {
        Self { selected: true, ..Self::new(text) }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    /// Puts `text` in at the caret. Its line ends stay, since a Lua comment runs to the next one.
    pub fn insert(&mut self, text: &str) {
        if self.selected {
            *self = Self::default();
        }
        let text = text.trim_end_matches(['\r', '\n']).chars();
        self.before.extend(text.filter(|&letter| !letter.is_control() || "\n\t".contains(letter)));
    }

    pub fn edit(&mut self, key: &Keystroke) {
        let types = !key.ctrl && key.text.contains(|letter: char| !letter.is_control());
        match key.chord().as_str() {
            "backspace" | "delete" if self.selected => *self = Self::default(),
            "left" | "right" if self.selected => self.selected = false,
            _ if self.selected && types => self.insert(&key.text),
            "backspace" | "shift+backspace" => _ = self.before.pop(),
            "delete" if !self.after.is_empty() => _ = self.after.remove(0),
            "left" => self.after.insert_str(0, &String::from_iter(self.before.pop())),
            "right" if !self.after.is_empty() => self.before.push(self.after.remove(0)),
            "home" | "ctrl+a" => *self = Self { after: self.text(), ..Self::default() },
            "end" | "ctrl+e" => *self = Self::new(&self.text()),
            "ctrl+u" => self.before.clear(),
            "ctrl+k" => self.after.clear(),
            "ctrl+w" | "ctrl+backspace" => {
                let words = self.before.trim_end_matches(|letter: char| !letter.is_alphanumeric());
                self.before.truncate(words.trim_end_matches(char::is_alphanumeric).len());
            }
            _ if key.ctrl => {}
            _ => self.before.extend(key.text.chars().filter(|letter| !letter.is_control())),
        }
    }

    /// Draws the line, moved left as far as it takes to show the caret.
    pub fn paint(&self, form: &mut Form, row: Bounds) {
        const CARET: DVec2 = DVec2::new(2.0, 16.0);
        let caret = form.canvas.text_width(&on_one_line(&self.before), CODE);
        let start = DVec2::new(row.min.x.min(row.max.x - caret - CARET.x), row.centre().y);
        form.canvas.clipped(row, |canvas| {
            if self.selected {
                let lit = Bounds::new(start - DVec2::Y * CARET.y / 2.0, CARET.with_x(caret));
                canvas.rect(lit, 2.0, ACCENT.with_alpha(0.3));
            }
            canvas.text(start, &on_one_line(&self.text()), CODE, INK);
            let middle = (start + DVec2::X * (caret + CARET.x / 2.0)).round();
            canvas.rect(Bounds::centred(middle, CARET), 0.0, ACCENT);
        });
    }
}

fn on_one_line(text: &str) -> String {
    text.replace('\n', "¶")
}
