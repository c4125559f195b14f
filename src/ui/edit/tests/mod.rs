//! The editor worked by mouse and keys, with no window.

mod animation;
mod circuit;
mod level;
mod machines;
mod moving_work;
mod nothing_lost;

use glam::DVec2;

use super::*;
use crate::editor::Model;
use crate::editor::tests::Folder;
use crate::geometry::Bounds;
use crate::live::Options;
use crate::render::Canvas;
use crate::source::Param;
use crate::ui::action::Action;
use crate::ui::command::Command;
use crate::ui::tests::user::User;
use crate::ui::{Input, Screen};

impl<T: Tools> User for EditorScreen<T> {
    fn finished_picture(&mut self) -> &mut Canvas {
        self.settle();
        self.paint();
        self.playing.as_mut().map_or(&mut self.edit_mode.viewport.canvas, |ui| &mut ui.canvas)
    }
}

/// Points are in the world.
impl<T: Tools> EditorScreen<T> {
    fn on(folder: &Folder) -> Self {
        let mut screen = Self::new(folder.open(), Options::default);
        screen.paint();
        screen
    }

    fn click(&mut self, x: f64, y: f64) {
        self.click_at(self.pixel_of(DVec2::new(x, y)));
    }

    fn pull(&mut self, from: impl Into<DVec2>, to: impl Into<DVec2>) {
        self.drag(self.pixel_of(from.into()), self.pixel_of(to.into()));
    }

    /// Where the control is whose action `is_it`.
    #[track_caller]
    fn find(&mut self, is_it: impl Fn(&Action) -> bool) -> Bounds {
        self.paint();
        self.edit_mode.hotspots.iter().find(|it| is_it(&it.action)).expect("no such control").bounds
    }

    #[track_caller]
    fn press(&mut self, action: impl Into<Action>) {
        let action = action.into();
        let control = self.find(|other| *other == action);
        self.click_at(control.centre());
    }

    #[track_caller]
    fn enter(&mut self, name: &str, text: &str) {
        self.press(Action::Type { name: name.into() });
        self.tap(&["backspace"]);
        self.type_in(text);
        self.tap(&["enter"]);
    }

    fn text(&self) -> String {
        self.edit_mode.editor.model().write()
    }

    #[track_caller]
    fn has(&self, line: &str) {
        assert!(self.text().contains(line), "no {line} in {}", self.text());
    }
}
