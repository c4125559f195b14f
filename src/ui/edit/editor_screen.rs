//! The editor on the screen: editing, or playing what has been edited.

use std::time::Duration;

use glam::DVec2;

use super::bindings::PLAY_KEY;
use super::chrome;
use super::edit_mode::EditMode;
use super::tools::Tools;
use crate::editor::Editor;
use crate::live::{self, Announcement, Live, Options};
use crate::message::Event;
use crate::render::Canvas;
use crate::ui::action::ClipboardRequest;
use crate::ui::form::Form;
use crate::ui::game_screen::{Branding, GameScreen};
use crate::ui::input::Input;
use crate::ui::screen::{News, Screen};

pub struct EditorScreen<T: Tools> {
    pub(super) edit_mode: EditMode<T>,
    pub(super) playing: Option<GameScreen>,
    /// Makes the options for each game that is played.
    options: Box<dyn Fn() -> Options>,
}

impl<T: Tools> EditorScreen<T> {
    pub fn new(editor: Editor<T::Model>, options: impl Fn() -> Options + 'static) -> Self {
        Self { edit_mode: EditMode::new(editor), playing: None, options: Box::new(options) }
    }

    /// What was being typed or dragged is finished first.
    pub fn into_editor(mut self) -> Editor<T::Model> {
        self.edit_mode.let_go();
        self.edit_mode.editor
    }

    /// Where a point of the world is while editing, in logical pixels.
    pub fn pixel_of(&self, point: DVec2) -> DVec2 {
        self.edit_mode.cursor().view.screen(point)
    }

    /// Waits until all that is worked out on other threads is up to date.
    pub fn settle(&mut self) {
        self.edit_mode.editor.settle();
    }

    fn toggle_play(&mut self) {
        let left = self.playing.take();
        self.edit_mode.let_go();
        if let Some(ui) = left {
            self.edit_mode.quit = ui.quit;
            return;
        }
        let editor = &self.edit_mode.editor;
        let key = Some(live::key_for("edit", &editor.document().place().file));
        match Live::new(editor.game_builder().setup(), Options { key, ..(self.options)() }) {
            Ok(live) => {
                let ui = self.playing.insert(GameScreen::new(live, Branding::default()));
                ui.wants_to_keep = T::HAS_SCRIPTS.then_some(false);
                let canvas = &self.edit_mode.viewport.canvas;
                ui.resize(canvas.width(), canvas.height(), canvas.scale());
                // Paint first: the camera is needed to tell the game where the mouse points.
                ui.paint();
                self.edit_mode.mouse.position.into_iter().for_each(|at| ui.input(Input::Move(at)));
            }
            Err(why) => self.edit_mode.warn(why.to_string()),
        }
    }

    fn front(&self) -> &dyn Screen {
        self.playing.as_ref().map_or(&self.edit_mode, |ui| ui)
    }

    fn front_mut(&mut self) -> &mut dyn Screen {
        self.playing.as_mut().map_or(&mut self.edit_mode, |ui| ui)
    }
}

impl<T: Tools> Screen for EditorScreen<T> {
    fn title(&self) -> String {
        self.front().title()
    }

    fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.edit_mode.resize(width, height, scale);
        self.playing.iter_mut().for_each(|ui| ui.resize(width, height, scale));
    }

    fn input(&mut self, input: Input) {
        match &input {
            Input::KeyDown(key) if key.name == PLAY_KEY => {
                self.edit_mode.wants_to_play = !key.repeat
            }
            Input::Move(at) if self.playing.is_some() => {
                self.edit_mode.mouse.position = Some(*at);
                self.front_mut().input(input);
            }
            _ => self.front_mut().input(input),
        }
        if let Some(ui) = self.playing.as_mut().filter(|ui| ui.wants_to_keep == Some(true)) {
            ui.wants_to_keep = Some(false);
            let outcome = self.edit_mode.keep(ui.live.game().live_values());
            ui.announce(Announcement {
                is_error: outcome.is_err(),
                text: outcome.unwrap_or_else(|why| why),
            });
        }
        if std::mem::take(&mut self.edit_mode.wants_to_play) {
            self.toggle_play();
        }
    }

    fn update(&mut self, elapsed: Duration) -> bool {
        if let Some(GameScreen { live, .. }) = &mut self.playing
            && self.edit_mode.editor.collect_saves()
        {
            let sources = self.edit_mode.editor.game_builder().sources();
            live.send(Event::Reload(live.game().sources().changes_to(&sources)));
        }
        self.front_mut().update(elapsed)
    }

    fn paint(&mut self) -> &Canvas {
        let Some(ui) = &mut self.playing else { return self.edit_mode.paint() };
        ui.paint();
        let (view, hotspots) = (ui.view_size(), &mut Vec::new());
        chrome::paint_way_back(&mut Form { canvas: &mut ui.canvas, hotspots, cursor: None }, view);
        &ui.canvas
    }

    fn is_idle(&self) -> bool {
        self.front().is_idle()
    }

    fn is_typing(&self) -> bool {
        self.front().is_typing()
    }

    fn takes_text(&self) -> bool {
        self.front().takes_text()
    }

    fn wants_to_quit(&self) -> bool {
        self.front().wants_to_quit()
    }

    fn take_news(&mut self) -> Vec<News> {
        self.front_mut().take_news()
    }

    fn take_clipboard_request(&mut self) -> Option<ClipboardRequest> {
        self.front_mut().take_clipboard_request()
    }

    fn warn(&mut self, text: String) {
        self.front_mut().warn(text);
    }
}
