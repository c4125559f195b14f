//! A Lua prompt that acts on the live world.

use std::collections::VecDeque;

use glam::DVec2;

use crate::draw::Color;
use crate::geometry::Bounds;
use crate::live::Live;
use crate::message::Event;
use crate::render::palette::{ACCENT, BAD, COOL, INK, MUTED, PANEL};
use crate::text::shorten;
use crate::ui::action::{Action, ClipboardRequest};
use crate::ui::form::{CODE, FAINT, Form, LINE, MARGIN, split_left};
use crate::ui::input::Keystroke;
use crate::ui::text_field::TextField;

const MOST_LINES: usize = 1000;
const LONGEST_LINE: usize = 2000;
const PAGE: f64 = 10.0;
/// The console's share of the view's height.
const SHARE: f64 = 0.42;
const PROMPT_HEIGHT: f64 = 34.0;
const GREETING: &str =
    "Lua, with a scene's rights. Try world.bodies()[1]. Tab completes; ↑ and ↓ recall.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    Typed,
    Answer,
    Printed,
    Error,
}

impl LineKind {
    fn color(self) -> Color {
        match self {
            Self::Typed => COOL,
            Self::Answer => INK,
            Self::Printed => MUTED,
            Self::Error => BAD,
        }
    }
}

pub struct Console {
    pub open: bool,
    pub log: VecDeque<(LineKind, String)>,
    pub line: TextField,
    last_answer: String,
    history: Vec<String>,
    /// How many entries back the line was recalled from, and what had been typed before that.
    recalled: usize,
    draft: TextField,
    /// Lines of the log that lie below the view.
    scroll: f64,
}

impl Default for Console {
    fn default() -> Self {
        Self {
            open: false,
            log: VecDeque::from([(LineKind::Printed, GREETING.to_owned())]),
            line: TextField::default(),
            last_answer: String::new(),
            history: Vec::new(),
            recalled: 0,
            draft: TextField::default(),
            scroll: 0.0,
        }
    }
}

impl Console {
    pub fn say(&mut self, kind: LineKind, text: &str) {
        if matches!(kind, LineKind::Answer | LineKind::Error) {
            text.clone_into(&mut self.last_answer);
        }
        for line in text.lines().take(MOST_LINES) {
            if self.log.len() == MOST_LINES {
                self.log.pop_front();
            }
            self.log.push_back((kind, shorten(line, LONGEST_LINE).replace('\t', "  ")));
        }
    }

    pub fn key(&mut self, key: &Keystroke, live: &mut Live) -> Option<Action> {
        match key.chord().as_str() {
            "enter" => self.submit(live),
            "up" => self.recall(self.recalled + 1),
            "down" => self.recall(self.recalled.saturating_sub(1)),
            "tab" => self.complete(live),
            "pageup" => self.scroll_by(PAGE),
            "pagedown" => self.scroll_by(-PAGE),
            "ctrl+l" => self.log.clear(),
            "ctrl+shift+c" => return Some(self.copy(&self.line)),
            "ctrl+c" | "ctrl+x" => {
                let line = std::mem::take(&mut self.line);
                return Some(self.copy(&line));
            }
            _ => self.line.edit(key),
        }
        None
    }

    /// Copies `line`, or if that is empty the answer to the last one.
    fn copy(&self, line: &TextField) -> Action {
        let text =
            [line.text(), self.last_answer.clone()].into_iter().find(|text| !text.is_empty());
        text.map_or(Action::Nothing, |text| Action::Clipboard(ClipboardRequest::Copy(text)))
    }

    pub fn scroll_by(&mut self, lines: f64) {
        self.scroll = (self.scroll + lines).clamp(0.0, self.log.len().saturating_sub(1) as f64);
    }

    fn submit(&mut self, live: &mut Live) {
        let text = std::mem::take(&mut self.line).text();
        (self.recalled, self.scroll) = (0, 0.0);
        if text.trim().is_empty() {
            return;
        }
        self.say(LineKind::Typed, &format!("> {text}"));
        self.history.retain(|earlier| *earlier != text);
        self.history.push(text.clone());
        live.send(Event::Console(text));
    }

    fn recall(&mut self, back: usize) {
        if self.recalled == 0 {
            self.draft = self.line.clone();
        }
        self.recalled = back.min(self.history.len());
        let earlier = self.history.get(self.history.len() - self.recalled);
        self.line = earlier.map_or_else(|| self.draft.clone(), |text| TextField::new(text));
    }

    /// Types as much as all the candidates share, and lists them if that is nothing.
    fn complete(&mut self, live: &Live) {
        let candidates = live.game().complete(&self.line.before);
        let Some(shared) = candidates.iter().map(String::as_str).reduce(shared_start) else {
            return;
        };
        if shared.len() > self.line.before.len() {
            self.line.before = shared.to_owned();
        } else if candidates.len() > 1 {
            let names = candidates
                .iter()
                .filter_map(|line| line.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
            self.say(LineKind::Printed, &names.collect::<Vec<_>>().join("  "));
        }
    }

    /// Draws the console along the top of `view`, and returns its height.
    pub fn paint(&self, form: &mut Form, view: DVec2) -> f64 {
        let sheet = Bounds::new(DVec2::ZERO, view.with_y((view.y * SHARE).round()));
        form.canvas.rect(sheet, 0.0, PANEL.with_alpha(0.96));
        form.hotspot(sheet, Action::Console);
        let prompt = Bounds { min: sheet.min.with_y(sheet.max.y - PROMPT_HEIGHT), ..sheet };
        form.canvas.rect(prompt, 0.0, FAINT);
        let (sign, line) =
            split_left(split_left(prompt, MARGIN).1, form.canvas.text_width("> ", CODE));
        form.label(sign, ">", CODE, ACCENT);
        self.line.paint(form, line);

        let mut y = prompt.min.y - LINE;
        for (kind, text) in self.log.iter().rev().skip(self.scroll as usize) {
            for line in form.wrap(text, CODE, view.x - 2.0 * MARGIN, MOST_LINES).into_iter().rev() {
                form.canvas.text(DVec2::new(MARGIN, y), line, CODE, kind.color());
                y -= LINE;
            }
            if y < 0.0 {
                break;
            }
        }
        sheet.max.y
    }
}

fn shared_start<'a>(a: &'a str, b: &str) -> &'a str {
    let alike = a.chars().zip(b.chars()).take_while(|(a, b)| a == b);
    &a[..alike.map(|(letter, _)| letter.len_utf8()).sum()]
}
