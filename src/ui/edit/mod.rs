//! The editor's window: all that levels and circuits have in common. Each has its own [`Tools`].

mod chrome;
mod circuit;
mod command;
mod desk;
mod hand;
mod level;
mod marks;
mod mouse;
#[cfg(test)]
mod tests;
mod viewport;

use std::time::Duration;

use glam::DVec2;

use super::action::{Action, ClipboardRequest};
use super::form::{Column, Form};
use super::panels::tuning::Tuning;
use super::{Branding, Input, News, Screen, Ui};
use crate::editor::{Work, Workshop};
use crate::game::Game;
use crate::geometry::Bounds;
use crate::live::{Live, Options};
use crate::message::Event;
use crate::render::Canvas;
use crate::source::{Param, ParamInfo};
pub use circuit::CircuitTools;
pub use command::Command;
use command::PLAY_KEY;
use desk::Desk;
use hand::Hand;
pub use level::LevelTools;

/// A button of the tool box.
pub struct Tool {
    name: &'static str,
    key: &'static str,
    hint: &'static str,
}

/// How one sort of work is changed by hand.
pub trait Tools: Default {
    type Work: Work;
    /// The step of the grid at the start, in metres, and whether it is on.
    const GRID: (f64, bool);
    const HAS_FIELDS: bool = true;

    fn tools() -> impl Iterator<Item = &'static Tool>;

    /// The place among [`Self::tools`] of the one in use.
    fn tool(&self) -> usize;

    /// What the view shows at first, if there is anything to show.
    fn extent(work: &Self::Work) -> Option<Bounds>;

    fn press(&mut self, hand: &Hand, shop: &mut Workshop<Self::Work>);

    /// Once a frame, while the hand is moving with the button down.
    fn drag(&mut self, hand: &Hand, shop: &mut Workshop<Self::Work>);

    fn release(&mut self, hand: &Hand, shop: &mut Workshop<Self::Work>);

    fn command(&mut self, command: Command, hand: &Hand, shop: &mut Workshop<Self::Work>);

    /// Gives one of the panel's controls a value, or for `None` takes it away.
    fn set(
        &mut self,
        work: &mut Self::Work,
        game: &Game,
        name: &str,
        value: Option<Param>,
    ) -> Result<(), String>;

    /// The text that would give a control the value that it has.
    fn text_of(&self, shop: &Workshop<Self::Work>, name: &str) -> String;

    /// A step has been taken or undone. Any drag is over, and what was selected may be gone.
    fn review(&mut self, work: &Self::Work);

    /// The parameters whose points and vectors can be dragged just now.
    fn handles(&self, _: &Workshop<Self::Work>) -> Vec<ParamInfo> {
        Vec::new()
    }

    /// Draws over the world: the forecast, the selection and its grips.
    fn paint_marks(&self, canvas: &mut Canvas, hand: &Hand, shop: &mut Workshop<Self::Work>);

    fn paint_panel(
        &self,
        form: &mut Form,
        column: &mut Column,
        controls: &mut Tuning,
        shop: &Workshop<Self::Work>,
    );
}

/// Shows the desk, or in its place a game of the work on it.
pub struct Editor<T: Tools> {
    desk: Desk<T>,
    playing: Option<Ui>,
    /// Those of each game that is played.
    options: Box<dyn Fn() -> Options>,
}

impl<T: Tools> Editor<T> {
    pub fn new(shop: Workshop<T::Work>, options: impl Fn() -> Options + 'static) -> Self {
        Self { desk: Desk::new(shop), playing: None, options: Box::new(options) }
    }

    pub fn into_workshop(self) -> Workshop<T::Work> {
        self.desk.shop
    }

    /// Where a point of the world is on the desk, in logical pixels.
    pub fn pixel_of(&self, point: DVec2) -> DVec2 {
        self.desk.hand().view.screen(point)
    }

    /// Waits until all that is worked out on other threads is up to date.
    pub fn settle(&mut self) {
        self.desk.shop.settle();
    }

    fn toggle_play(&mut self) {
        let left = self.playing.take();
        self.desk.let_go();
        if let Some(ui) = left {
            self.desk.quit = ui.quit;
            return;
        }
        match Live::new(self.desk.shop.blueprint().setup(), (self.options)()) {
            Ok(live) => {
                let ui = self.playing.insert(Ui::new(live, Branding::default()));
                let canvas = &self.desk.viewport.canvas;
                ui.resize(canvas.width(), canvas.height(), canvas.scale());
                // The game is told where the mouse points, which takes a frame's camera.
                ui.paint();
                self.desk.mouse.cursor.into_iter().for_each(|at| ui.input(Input::Move(at)));
            }
            Err(why) => self.desk.warn(why.to_string()),
        }
    }

    fn front(&self) -> &dyn Screen {
        self.playing.as_ref().map_or(&self.desk, |ui| ui)
    }

    fn front_mut(&mut self) -> &mut dyn Screen {
        self.playing.as_mut().map_or(&mut self.desk, |ui| ui)
    }
}

impl<T: Tools> Screen for Editor<T> {
    fn title(&self) -> String {
        self.front().title()
    }

    fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.desk.resize(width, height, scale);
        self.playing.iter_mut().for_each(|ui| ui.resize(width, height, scale));
    }

    fn input(&mut self, input: Input) {
        match &input {
            Input::KeyDown(key) if key.name == PLAY_KEY => self.desk.wants_to_play = !key.repeat,
            Input::Move(at) if self.playing.is_some() => {
                self.desk.mouse.cursor = Some(*at);
                self.front_mut().input(input);
            }
            _ => self.front_mut().input(input),
        }
        if std::mem::take(&mut self.desk.wants_to_play) {
            self.toggle_play();
        }
    }

    fn update(&mut self, elapsed: Duration) -> bool {
        if let Some(Ui { live, .. }) = &mut self.playing
            && self.desk.shop.collect_saves()
        {
            let sources = self.desk.shop.blueprint().sources();
            live.send(Event::Reload(live.game().sources().changes_to(&sources)));
        }
        self.front_mut().update(elapsed)
    }

    fn paint(&mut self) -> &Canvas {
        let Some(ui) = &mut self.playing else { return self.desk.paint() };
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

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Edit(command)
    }
}
