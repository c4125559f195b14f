//! All that the host draws over a game, and which of it is open.

pub mod chart;
mod console;
mod fittings;
mod inspector;
pub mod key_list;
mod menu;
pub mod notices;
mod profile;
pub mod sidebar;
mod timeline;
pub mod tuning;

pub use console::LineKind;
pub use inspector::Grab;
pub use menu::Menu;

use glam::DVec2;

use super::action::{Action, Tab};
use super::form::{Form, Hotspot};
use super::{bindings, fields};
use crate::draw::Color;
use crate::geometry::Bounds;
use crate::live::Live;
use crate::message::Note;
use crate::render::palette::{BAD, GOOD};
use crate::render::{Canvas, Projection};
use console::Console;
use notices::Notices;
use sidebar::Sidebar;

/// In bytes. It is limited because a line of text is measured and drawn in every frame.
pub const LONGEST_PASTE: usize = 64 << 10;

#[derive(Default)]
pub struct Panels {
    pub sidebar: Sidebar,
    pub console: Console,
    pub notices: Notices,
    pub menu: Option<Menu>,
    pub key_list: bool,
    /// Whether this is a packed game, and whether its player has yet to ask for the tools.
    pub packed: bool,
    pub locked: bool,
    /// Whether the manifest says `tools = false`, so that they can never be unlocked.
    pub sealed: bool,
    /// The clickable areas of the last frame.
    pub hotspots: Vec<Hotspot>,
}

impl Panels {
    /// The part of a window that is left for the game.
    pub fn view_size(&self, window: DVec2) -> DVec2 {
        window - DVec2::X * self.sidebar.width(window)
    }

    /// Where the timeline is, if it is shown.
    pub fn timeline_place(&self, view: DVec2, live: &Live) -> Option<Bounds> {
        timeline::place(view, live).filter(|_| !self.locked)
    }

    /// Whether the fields' arrows and handles are drawn over the game.
    pub fn shows_fields(&self) -> bool {
        self.sidebar.tab == Some(Tab::Tuning) && !self.sidebar.tuning.hides_fields
    }

    pub fn is_typing(&self) -> bool {
        self.console.open || self.sidebar.tuning.typing.is_some()
    }

    /// Puts `text` into the line that is being typed, if one is.
    pub fn insert(&mut self, text: &str) {
        match &mut self.sidebar.tuning.typing {
            _ if text.len() > LONGEST_PASTE => {
                let limit = LONGEST_PASTE >> 10;
                self.notices.add(format!("a paste has a limit of {limit} KiB"), BAD);
            }
            Some((_, field)) => field.insert(text),
            None if self.console.open => self.console.line.insert(text),
            None => {}
        }
    }

    /// The action that closes the topmost thing that is open.
    pub fn closing_action(&self) -> Option<Action> {
        let open = [
            self.menu.is_some().then_some(Action::ToggleMenu),
            self.key_list.then_some(Action::ToggleKeyList),
            self.console.open.then_some(Action::ToggleConsole),
            self.sidebar.tab.map(Action::ToggleTab),
        ];
        open.into_iter().flatten().next()
    }

    pub fn paint(
        &mut self,
        canvas: &mut Canvas,
        cursor: Option<DVec2>,
        projection: &Projection,
        live: &mut Live,
    ) {
        let (view, shows_fields) = (self.view_size(canvas.size()), self.shows_fields());
        let timeline = self.timeline_place(view, live);
        self.hotspots.clear();
        let form = &mut Form { canvas, hotspots: &mut self.hotspots, cursor };
        if shows_fields {
            // Scenes keep the corners for their scores.
            fields::paint_handles(form, projection, &live.game().params(), 0.18 * view.y);
        }
        match timeline {
            Some(card) => timeline::paint(form, card, live),
            None if self.locked && live.paused() => {
                key_list::paint_paused(form, view, &live.game().claims())
            }
            None if self.locked => {}
            None => key_list::paint_hint(form, view, live),
        }
        let top = if self.console.open { self.console.paint(form, view) } else { 0.0 };
        let game = live.game();
        self.notices.paint(form, view, top, &game.faults(), game.scene_changed() && !self.locked);
        self.sidebar.paint(form, live);
        let game = live.game();
        if self.key_list {
            let bindings = bindings::in_force(self.locked, self.sealed);
            key_list::paint(form, &game.scene(), &game.keys(), bindings, &game.claims());
        }
        if let Some(menu) = &self.menu {
            menu.paint(form, form.canvas.size());
        }
    }

    /// Shows a brief notice, unless this is a packed game whose tools are locked.
    pub fn notify(&mut self, text: String, color: Color) {
        if !self.locked {
            self.notices.add(text, color);
        }
    }

    pub fn show(&mut self, note: &Note) {
        match note {
            Note::Print(line) => self.console.say(LineKind::Printed, line),
            Note::Console(Ok(answer)) => self.console.say(LineKind::Answer, answer),
            Note::Console(Err(cause)) => self.console.say(LineKind::Error, cause),
            Note::Edit(_) => {}
            Note::Refused(cause) | Note::Warning(cause) => self.notify(cause.clone(), BAD),
            Note::Fault(_) => {
                self.notices.folded = false;
                self.notices.notes.retain(|note| !note.text.starts_with("reloaded "));
            }
            Note::Reloaded(files) => match &files[..] {
                [] => {}
                [file] => self.notify(format!("reloaded {file}"), GOOD),
                [file, rest @ ..] => {
                    self.notify(format!("reloaded {file} and {} more", rest.len()), GOOD)
                }
            },
        }
    }
}
