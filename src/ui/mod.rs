//! Everything between a live game and a window: clicks and typing in, events and pictures out.
//!
//! It needs no window itself, so all of it runs in tests.

mod action;
mod console;
mod form;
mod ghosts;
mod input;
mod inspector;
mod key_list;
mod keyboard;
mod line;
mod menu;
mod notices;
mod pointer;
mod profile;
mod scale;
mod sidebar;
#[cfg(test)]
mod tests;
mod timeline;
mod tuning;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use glam::DVec2;

use crate::geometry::Bounds;
use crate::live::{Live, Message};
use crate::message::Note;
use crate::render::palette::{BAD, GOOD};
use crate::render::{Canvas, Projection, Renderer, VIEW_SIZE};
use console::{Console, Voice};
use form::{Form, Hotspot};
pub use input::{Button, Input, Keystroke};
use menu::Menu;
use notices::Notices;
use pointer::Pointer;
use sidebar::{Sidebar, Tab};

/// Something that the window has shown and the terminal should too.
pub enum News {
    Note(Note),
    Message(Message),
}

pub struct Ui {
    live: Live,
    renderer: Renderer,
    canvas: Canvas,
    /// Those of the last frame.
    hotspots: Vec<Hotspot>,
    pointer: Pointer,
    /// The keys and buttons that the game has been told are down.
    held: BTreeSet<String>,
    sidebar: Sidebar,
    console: Console,
    notices: Notices,
    menu: Option<Menu>,
    key_list: bool,
    news: Vec<News>,
    /// Where screenshots go.
    pictures: PathBuf,
    /// Seconds that the window has been awake, now and at the last frame.
    clock: f64,
    painted_at: f64,
    /// The last frame no longer shows how things are.
    stale: bool,
    quit: bool,
}

impl Ui {
    pub fn new(live: Live) -> Self {
        Self {
            live,
            renderer: Renderer::default(),
            canvas: Canvas::new(VIEW_SIZE.0, VIEW_SIZE.1),
            hotspots: Vec::new(),
            pointer: Pointer::default(),
            held: BTreeSet::new(),
            sidebar: Sidebar::default(),
            console: Console::default(),
            notices: Notices::default(),
            menu: None,
            key_list: false,
            news: Vec::new(),
            pictures: PathBuf::new(),
            clock: 0.0,
            painted_at: 0.0,
            stale: true,
            quit: false,
        }
    }

    pub fn into_live(self) -> Live {
        self.live
    }

    pub fn title(&self) -> String {
        format!("Carom: {}", self.live.game().scene())
    }

    /// Sets the size in pixels, and how many of them make a logical pixel.
    pub fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.canvas.resize(width, height, scale);
    }

    pub fn input(&mut self, input: Input) {
        match input {
            Input::KeyDown(key) => self.key_down(&key),
            Input::KeyUp(name) => self.key_up(&name),
            Input::Move(at) => self.move_to(at),
            Input::Press(button) => self.press(button),
            Input::Release(button) => self.release(button),
            Input::Wheel(notches) => self.wheel(notches),
            Input::FocusLost => {
                self.release(Button::Left);
                self.release(Button::Right);
                self.release_keys();
            }
        }
        self.stale = true;
    }

    /// Moves everything on by `elapsed`, and says whether there is a new picture to paint.
    pub fn update(&mut self, elapsed: Duration) -> bool {
        self.clock += elapsed.as_secs_f64();
        self.follow_pointer();
        self.live.look_at(self.projection().centre);
        let started = Instant::now();
        self.stale |= self.live.update(elapsed);
        self.sidebar.profile.running.seconds += elapsed.as_secs_f64();
        self.sidebar.profile.running.simulating += started.elapsed();
        self.stale |= self.notices.age(elapsed.as_secs_f64()) || self.renderer.camera.is_easing();
        self.gather_news();
        self.stale
    }

    /// Whether nothing will change until there is input, or the live game's `wake` is called.
    pub fn is_idle(&self) -> bool {
        let busy = self.renderer.camera.is_easing() || self.pointer.is_holding_a_body();
        self.live.is_idle() && self.notices.notes.is_empty() && !busy
    }

    pub fn wants_to_quit(&self) -> bool {
        self.quit
    }

    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news)
    }

    pub fn paint(&mut self) -> &Canvas {
        let started = Instant::now();
        self.paint_game();
        // Drawing runs scripts, whose errors belong in this very frame.
        self.gather_news();
        self.paint_panels();
        self.sidebar.profile.running.drawing += started.elapsed();
        self.sidebar.profile.running.frames += 1;
        self.stale = false;
        &self.canvas
    }

    fn paint_game(&mut self) {
        let elapsed = self.clock - std::mem::replace(&mut self.painted_at, self.clock);
        let (size, fraction) = (self.view_size(), self.live.fraction());
        self.renderer.hold_camera = self.pointer.is_holding_a_body();
        self.canvas.clipped(Bounds::new(DVec2::ZERO, size), |canvas| {
            self.renderer.paint_world(self.live.game_mut(), canvas, fraction, elapsed);
            let view = self.renderer.camera.projection(size);
            if let Some(preview) = self.live.preview() {
                ghosts::paint(canvas, &self.live.game().view(), &view, &preview);
            }
            if self.sidebar.tab == Some(Tab::Inspector) {
                self.sidebar.inspector.paint_marker(canvas, self.live.game(), &view, fraction);
            }
            self.renderer.paint_screen(self.live.game(), canvas, timeline::place(size, &self.live));
        });
    }

    fn paint_panels(&mut self) {
        let view = self.view_size();
        self.hotspots.clear();
        let form = &mut Form {
            canvas: &mut self.canvas,
            hotspots: &mut self.hotspots,
            cursor: self.pointer.cursor,
        };
        match timeline::place(view, &self.live) {
            Some(card) => timeline::paint(form, card, &self.live),
            None => key_list::paint_hint(form, view, &self.live),
        }
        let top = if self.console.open { self.console.paint(form, view) } else { 0.0 };
        let game = self.live.game_mut();
        self.notices.paint(form, view, top, &game.faults(), game.scene_changed());
        self.sidebar.paint(form, game);
        if self.key_list {
            key_list::paint(form, view, &game.scene(), &game.keys());
        }
        if let Some(menu) = &self.menu {
            menu.paint(form, view);
        }
    }

    /// The part of the window that shows the game.
    fn view_size(&self) -> DVec2 {
        let window = self.canvas.size();
        window - DVec2::X * self.sidebar.width(window)
    }

    fn projection(&self) -> Projection {
        self.renderer.camera.projection(self.view_size())
    }

    fn gather_news(&mut self) {
        for note in self.live.take_notes() {
            self.show(&note);
            self.news.push(News::Note(note));
            self.stale = true;
        }
        let complaints = self
            .renderer
            .take_complaints()
            .into_iter()
            .map(|text| Message { text, is_error: true });
        for message in self.live.take_messages().into_iter().chain(complaints) {
            self.announce(message);
        }
    }

    fn show(&mut self, note: &Note) {
        match note {
            Note::Print(line) => self.console.say(Voice::Printed, line),
            Note::Console(Ok(answer)) => self.console.say(Voice::Answer, answer),
            Note::Console(Err(cause)) => self.console.say(Voice::Error, cause),
            Note::Refused(cause) => self.notices.add(cause.clone(), BAD),
            Note::Fault(_) => self.notices.folded = false,
            Note::Reloaded(files) => match &files[..] {
                [] => {}
                [file] => self.notices.add(format!("reloaded {file}"), GOOD),
                [file, rest @ ..] => {
                    self.notices.add(format!("reloaded {file} and {} more", rest.len()), GOOD)
                }
            },
        }
    }

    fn announce(&mut self, message: Message) {
        self.notices.add(message.text.clone(), if message.is_error { BAD } else { GOOD });
        self.news.push(News::Message(message));
        self.stale = true;
    }
}
