//! Everything between a live game and a window: clicks and typing in, events and pictures out.
//!
//! It needs no window itself, so all of it runs in tests.

mod action;
mod bindings;
mod form;
mod ghosts;
mod input;
mod keyboard;
mod panels;
mod pointer;
mod scale;
mod targets;
#[cfg(test)]
mod tests;
mod text_field;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glam::DVec2;

use crate::game::Frame;
use crate::geometry::Bounds;
use crate::live::{Announcement, Live};
use crate::message::{Event, Note};
use crate::render::palette::{BAD, GOOD};
use crate::render::{Canvas, Projection, Renderer, VIEW_SIZE};
use crate::source::Param;
use action::{Action, Tab};
use form::share_across;
pub use input::{Button, Input, Keystroke};
use panels::{Menu, Panels, timeline_place};
use pointer::Pointer;
use targets::Targets;
use text_field::TextField;

/// Something that the window has shown and the terminal should too.
pub enum News {
    Note(Note),
    Announcement(Announcement),
}

pub struct Ui {
    live: Live,
    renderer: Renderer,
    canvas: Canvas,
    panels: Panels,
    pointer: Pointer,
    /// The keys and buttons that the game has been told are down.
    held: BTreeSet<String>,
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
            panels: Panels::default(),
            pointer: Pointer::default(),
            held: BTreeSet::new(),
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
        if matches!(input, Input::Press(_)) && self.stale {
            // The click is aimed at what the last key opened, even if no frame has shown it yet.
            self.paint();
        }
        let (pointer, mut to) = self.targets();
        let mut action = None;
        match input {
            Input::KeyDown(key) => action = keyboard::key_down(&key, &mut to),
            Input::KeyUp(name) => keyboard::key_up(&name, &mut to),
            Input::Move(at) => pointer.move_to(at, &mut to),
            Input::Press(button) => action = pointer.press(button, &mut to),
            Input::Release(button) => action = pointer.release(button, &mut to),
            Input::Wheel(notches) => pointer.wheel(notches, &mut to),
            Input::FocusLost => {
                action = pointer.release(Button::Left, &mut to);
                pointer.release(Button::Right, &mut to);
                keyboard::release_all(&mut to);
            }
        }
        action.into_iter().for_each(|action| self.perform(action));
        self.stale = true;
    }

    /// Moves everything on by `elapsed`, and says whether there is a new picture to paint.
    pub fn update(&mut self, elapsed: Duration) -> bool {
        self.clock += elapsed.as_secs_f64();
        let (pointer, mut to) = self.targets();
        pointer.update(&mut to).into_iter().for_each(|action| self.perform(action));
        self.live.look_at(self.projection().centre);
        let started = Instant::now();
        self.stale |= self.live.update(elapsed);
        self.panels.sidebar.profile.running.seconds += elapsed.as_secs_f64();
        self.panels.sidebar.profile.running.simulating += started.elapsed();
        self.stale |=
            self.panels.notices.age(elapsed.as_secs_f64()) || self.renderer.camera.is_easing();
        self.gather_news();
        self.stale
    }

    /// Whether nothing will change until there is input, or the live game's `wake` is called.
    pub fn is_idle(&self) -> bool {
        let busy = self.renderer.camera.is_easing() || self.pointer.is_holding_a_body();
        self.live.is_idle() && self.panels.notices.notes.is_empty() && !busy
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
        self.panels.paint(&mut self.canvas, self.pointer.cursor, &mut self.live);
        self.panels.sidebar.profile.running.drawing += started.elapsed();
        self.panels.sidebar.profile.running.frames += 1;
        self.stale = false;
        &self.canvas
    }

    fn paint_game(&mut self) {
        let elapsed = self.clock - std::mem::replace(&mut self.painted_at, self.clock);
        let (size, fraction) = (self.view_size(), self.live.fraction());
        self.renderer.hold_camera = self.pointer.is_holding_a_body();
        self.canvas.clipped(Bounds::new(DVec2::ZERO, size), |canvas| {
            let context = self.renderer.context(canvas, fraction);
            let aim = |frame: &Frame, told| self.renderer.aim(frame, told, elapsed);
            let list = self.live.game_mut().draw_aimed(context, aim);
            let frame = self.live.game().frame(&list, fraction);
            self.renderer.paint_world(&frame, canvas);
            let view = self.renderer.camera.projection(size);
            if let Some(preview) = self.live.preview() {
                ghosts::paint(canvas, &frame.world, &view, &preview);
            }
            if self.panels.sidebar.tab == Some(Tab::Inspector) {
                self.panels.sidebar.inspector.paint_marker(
                    canvas,
                    self.live.game(),
                    &view,
                    fraction,
                );
            }
            self.renderer.paint_screen(&frame, canvas, timeline_place(size, &self.live));
        });
    }

    fn targets(&mut self) -> (&mut Pointer, Targets<'_>) {
        let (view_size, clock) = (self.view_size(), self.clock);
        let Self { pointer, panels, live, renderer, held, .. } = self;
        (pointer, Targets { panels, live, camera: &mut renderer.camera, held, view_size, clock })
    }

    fn view_size(&self) -> DVec2 {
        self.panels.view_size(self.canvas.size())
    }

    fn projection(&self) -> Projection {
        self.renderer.camera.projection(self.view_size())
    }

    fn gather_news(&mut self) {
        for note in self.live.take_notes() {
            self.panels.show(&note);
            self.news.push(News::Note(note));
            self.stale = true;
        }
        let errors = self
            .renderer
            .take_errors()
            .into_iter()
            .map(|text| Announcement { text, is_error: true });
        for message in self.live.take_messages().into_iter().chain(errors) {
            self.announce(message);
        }
    }

    fn announce(&mut self, message: Announcement) {
        self.panels.notices.add(message.text.clone(), if message.is_error { BAD } else { GOOD });
        self.news.push(News::Announcement(message));
        self.stale = true;
    }

    fn perform(&mut self, action: Action) {
        let across =
            |groove| self.pointer.cursor.map_or(0.0, |cursor| share_across(groove, cursor));
        match action {
            Action::Nothing | Action::Console => {}
            Action::ToggleTab(tab) => self.toggle_tab(tab),
            Action::ToggleKeyList => self.panels.key_list = !self.panels.key_list,
            Action::ToggleConsole => {
                self.panels.console.open = !self.panels.console.open;
                self.panels.sidebar.tuning.typing = None;
            }
            Action::ToggleMenu if self.panels.menu.is_some() => self.panels.menu = None,
            Action::ToggleMenu => self.panels.menu = Some(Menu::new(self.live.game())),
            Action::FoldErrors => self.panels.notices.folded = !self.panels.notices.folded,
            Action::TogglePause => self.live.set_paused(!self.live.paused()),
            Action::ToggleSlowMotion => self.live.set_slow_motion(!self.live.slow_motion()),
            Action::StepBack => self.live.step_back(),
            Action::StepForward => self.live.step_forward(),
            Action::Rewind => self.live.set_rewinding(true),
            Action::Seek { groove, start, end } => {
                self.live.seek(start + ((end - start) as f64 * across(groove)).round() as u64);
            }
            Action::TakeOver => self.live.take_over(),
            Action::QuickSave => self.live.quick_save(),
            Action::QuickLoad => self.live.quick_load(),
            Action::Restart => self.restart(None),
            Action::Start(scene) => self.restart(Some(scene)),
            Action::Set { name, value } => self.live.send(Event::Set { name, value }),
            Action::Slide { name, scale, groove } => self.slide(name, scale.value(across(groove))),
            Action::Type { name } => {
                self.panels.sidebar.tuning.typing = Some((name, TextField::default()))
            }
            Action::ResetAll => {
                for (name, _) in self.live.game().live_values() {
                    self.live.send(Event::Set { name, value: None });
                }
            }
            Action::Keep => self.live.keep_values(),
            Action::Recentre => self.renderer.camera.recentre(),
            Action::Screenshot => self.screenshot(),
            Action::Quit => self.quit = true,
        }
    }

    fn toggle_tab(&mut self, tab: Tab) {
        self.panels.sidebar.toggle(tab);
        self.live.game_mut().set_profiling(self.panels.sidebar.tab == Some(Tab::Profile));
    }

    fn slide(&mut self, name: String, number: f64) {
        let value = Param::Number(number);
        // A slider that is held still must not fill the recording with edits, or start the preview again.
        if !self.live.game().params().iter().any(|param| param.name == name && param.value == value)
        {
            self.live.send(Event::Set { name, value: Some(value) });
        }
    }

    fn restart(&mut self, scene: Option<String>) {
        if scene.is_some() {
            self.renderer.camera.recentre();
        }
        self.panels.menu = None;
        self.panels.sidebar.inspector.selected = None;
        self.live.restart(scene);
    }

    fn screenshot(&mut self) {
        let path = unused_name(&self.pictures, &self.live.game().scene());
        let message = match self.paint().save_png(&path) {
            Ok(()) => Announcement { text: format!("saved {}", path.display()), is_error: false },
            Err(error) => Announcement {
                text: format!("cannot save {}: {error}", path.display()),
                is_error: true,
            },
        };
        self.announce(message);
    }
}

fn unused_name(folder: &Path, scene: &str) -> PathBuf {
    let scene = scene.replace(['/', '\\'], "-");
    let mut names = (1_u64..).map(|number| folder.join(format!("carom-{scene}-{number}.png")));
    names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
