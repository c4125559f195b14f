//! A live game on the screen, under its panels.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glam::DVec2;

use super::action::{Action, ClipboardRequest, Tab};
use super::input::{Button, Input};
use super::panels::Panels;
use super::pointer::Pointer;
use super::screen::{News, OpenEditor, Screen, WindowStart};
use super::targets::Targets;
use super::{fields, ghosts, keyboard, perform};
use crate::draw::DrawContext;
use crate::game::{Frame, Presentation};
use crate::geometry::Bounds;
use crate::live::{Announcement, Live, Mode};
use crate::message::{Event, Note};
use crate::render::palette::{BAD, GOOD};
use crate::render::{Camera, Canvas, Icon, Projection, Renderer, VIEW_SIZE};

/// Whose game the window shows. The default is one of Carom's own scenes.
#[derive(Clone, Debug, Default)]
pub struct Branding {
    pub title: Option<String>,
    /// A packed game shows none of the host's tools until the player asks.
    pub packed: bool,
    pub presentation: Presentation,
}

pub struct GameScreen {
    title: Option<String>,
    presentation: Presentation,
    /// Whether the last frame asked for no cursor.
    hides_cursor: bool,
    pub(super) live: Live,
    pub(super) renderer: Renderer,
    pub(super) canvas: Canvas,
    pub(super) panels: Panels,
    pub(super) pointer: Pointer,
    /// The keys and buttons that the game has been told are down.
    pub(super) held: BTreeSet<String>,
    news: Vec<News>,
    clipboard_request: Option<ClipboardRequest>,
    /// Where screenshots go.
    pub(super) pictures: PathBuf,
    /// Seconds that the window has been awake, now and at the last frame.
    clock: f64,
    painted_at: f64,
    /// The last frame no longer shows how things are.
    stale: bool,
    pub(super) quit: bool,
    open_editor: Option<OpenEditor>,
    editor: Option<Box<dyn Screen>>,
    /// `Some` if the game is played from the editor: true from a click on Keep until that is done.
    pub(super) wants_to_keep: Option<bool>,
}

impl GameScreen {
    pub fn new(live: Live, Branding { title, packed, presentation }: Branding) -> Self {
        let sealed = packed && presentation.hides_tools;
        Self {
            title,
            presentation,
            hides_cursor: false,
            live,
            renderer: Renderer::default(),
            canvas: Canvas::new(VIEW_SIZE.0, VIEW_SIZE.1),
            panels: Panels { packed, locked: packed, sealed, ..Panels::default() },
            pointer: Pointer::default(),
            held: BTreeSet::new(),
            news: Vec::new(),
            clipboard_request: None,
            pictures: PathBuf::new(),
            clock: 0.0,
            painted_at: 0.0,
            stale: true,
            quit: false,
            open_editor: None,
            editor: None,
            wants_to_keep: None,
        }
    }

    pub fn with_editor(self, open_editor: Option<OpenEditor>) -> Self {
        Self { open_editor, ..self }
    }

    fn edit(&mut self, level: &str) {
        match self.open_editor.as_ref().filter(|_| !self.panels.locked).map(|open| open(level)) {
            Some(Ok(editor)) => self.editor = Some(editor),
            Some(Err(why)) => self.warn(why.to_string()),
            None => self.warn("the editor cannot be opened from here".to_owned()),
        }
    }

    pub fn into_live(self) -> Live {
        self.live
    }

    fn paint_game(&mut self) {
        let elapsed = self.clock - std::mem::replace(&mut self.painted_at, self.clock);
        let (size, fraction) = (self.view_size(), self.live.fraction());
        self.renderer.hold_camera = self.pointer.is_holding_the_world();
        self.canvas.clipped(Bounds::new(DVec2::ZERO, size), |canvas| {
            let context = self.renderer.context(canvas, fraction, elapsed);
            let context = DrawContext { has_tools: !self.panels.locked, ..context };
            let aim = |frame: &Frame, told| self.renderer.aim(frame, told);
            let list = self.live.game_mut().draw_aimed(context, aim);
            self.hides_cursor = list.hide_cursor;
            let frame = self.live.game().frame(&list, fraction);
            self.renderer.paint_world(&frame, canvas);
            for view in self.renderer.views(size) {
                canvas.clipped(view.area(), |canvas| {
                    fields::paint_arrows(canvas, &view, self.live.field_map.pulls());
                    if let Some(preview) = self.live.preview().filter(|_| !self.panels.locked) {
                        ghosts::paint(canvas, &frame.world, &view, &preview);
                    }
                    if self.panels.sidebar.tab == Some(Tab::Inspector) {
                        let inspector = &self.panels.sidebar.inspector;
                        inspector.paint_marker(canvas, self.live.game(), &view, frame.fraction);
                    }
                });
            }
            self.renderer.paint_screen(
                &frame,
                canvas,
                self.panels.timeline_place(size, &self.live),
            );
        });
    }

    fn targets(&mut self) -> (&mut Pointer, Targets<'_>) {
        let (view_size, clock) = (self.view_size(), self.clock);
        let camera = self.camera();
        let Self { pointer, panels, live, renderer, held, .. } = self;
        (
            pointer,
            Targets { panels, live, camera: &mut renderer.cameras[camera], held, view_size, clock },
        )
    }

    pub(super) fn view_size(&self) -> DVec2 {
        self.panels.view_size(self.canvas.size())
    }

    /// The index of the camera that the mouse acts on.
    fn camera(&self) -> usize {
        self.renderer.camera_at(self.pointer.anchor(), self.view_size())
    }

    pub(super) fn projection(&self) -> Projection {
        self.renderer.cameras[self.camera()].projection(self.view_size())
    }

    fn gather_news(&mut self) {
        for note in self.live.take_notes() {
            if let Note::Edit(level) = &note
                && self.live.mode() == Mode::Playing
                && self.editor.is_none()
            {
                self.edit(level);
            }
            self.panels.show(&note);
            self.news.push(News::Note(note));
            self.stale = true;
        }
        if self.live.take_quit() {
            self.quit |= self.panels.locked;
            if !self.quit {
                let text = "world.quit() was called, which closes a packed game".to_owned();
                self.announce(Announcement { text, is_error: false });
            }
        }
        self.live.take_messages().into_iter().for_each(|message| self.announce(message));
        for text in self.renderer.take_errors() {
            // This is a script's error, so even a packed game shows it.
            self.panels.notices.add(text.clone(), BAD);
            self.warn(text);
        }
    }

    pub(super) fn announce(&mut self, message: Announcement) {
        self.panels.notify(message.text.clone(), if message.is_error { BAD } else { GOOD });
        self.news.push(News::Announcement(message));
        self.stale = true;
    }

    fn perform(&mut self, action: Action) {
        match action {
            Action::Clipboard(request) => self.clipboard_request = Some(request),
            Action::Screenshot => self.screenshot(),
            Action::Quit => self.quit = true,
            Action::Keep if self.wants_to_keep.is_some() => self.wants_to_keep = Some(true),
            action => {
                if matches!(action, Action::Recentre | Action::Start(_)) {
                    self.renderer.cameras.iter_mut().for_each(Camera::recentre);
                }
                let (pointer, mut to) = self.targets();
                perform::perform(action, pointer.cursor, &mut to);
            }
        }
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

impl Screen for GameScreen {
    fn window_start(&self) -> WindowStart {
        let Presentation { size, fullscreen, icon, .. } = &self.presentation;
        let icon = icon.as_ref().and_then(|path| Icon::of(self.live.game().sources().get(path)?));
        WindowStart { size: size.unwrap_or(VIEW_SIZE), fullscreen: *fullscreen, icon }
    }

    fn title(&self) -> String {
        self.title.clone().unwrap_or_else(|| format!("Carom: {}", self.live.game().scene()))
    }

    fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.canvas.resize(width, height, scale);
    }

    fn input(&mut self, input: Input) {
        if matches!(input, Input::Press(_)) && self.stale {
            // The click is aimed at what the last key opened, even if no frame has shown it yet.
            self.paint();
        }
        let (pointer, mut to) = self.targets();
        let mut action = None;
        match input {
            Input::KeyDown(key) => action = keyboard::key_down(&key, &mut to),
            Input::KeyUp(name) => keyboard::key_up(&name, &mut to),
            Input::PadButton(name) => action = keyboard::pad_button(&name, &mut to),
            Input::Axis(name, value) => to.live.send(Event::Axis { name, value }),
            Input::Text(text) if to.panels.is_typing() => to.panels.insert(&text),
            Input::Text(text) => keyboard::text(&text, &mut to),
            Input::Move(at) => pointer.move_to(at, &mut to),
            Input::Press(button) => action = pointer.press(button, &mut to),
            Input::Release(button) => action = pointer.release(button, &mut to),
            Input::Wheel(notches) => pointer.wheel(notches, &mut to),
            Input::Drop(_) if to.panels.sealed => {}
            Input::Drop(path) => {
                // Whoever drops a file is modding, and needs to see what comes of it.
                action = to.panels.locked.then_some(Action::UnlockTools);
                to.live.take_dropped(&path);
            }
            Input::FocusLost => {
                to.live.flush_storage();
                action = pointer.release(Button::Left, &mut to);
                pointer.release(Button::Right, &mut to);
                keyboard::release_all(&mut to);
            }
        }
        action.into_iter().for_each(|action| self.perform(action));
        self.stale = true;
    }

    fn update(&mut self, elapsed: Duration) -> bool {
        self.clock += elapsed.as_secs_f64();
        let (pointer, mut to) = self.targets();
        pointer.update(&mut to).into_iter().for_each(|action| self.perform(action));
        let view = self.projection();
        self.live.look_at(view.centre);
        self.live.field_map.cover(self.panels.shows_fields().then(|| fields::lattice(&view)));
        let started = Instant::now();
        self.stale |= self.live.update(elapsed);
        self.panels.sidebar.profile.running.seconds += elapsed.as_secs_f64();
        self.panels.sidebar.profile.running.simulating += started.elapsed();
        self.stale |= self.panels.notices.age(elapsed.as_secs_f64()) || self.renderer.is_easing();
        self.gather_news();
        self.stale
    }

    fn paint(&mut self) -> &Canvas {
        let started = Instant::now();
        self.paint_game();
        // Drawing runs scripts, whose errors belong in this very frame.
        self.gather_news();
        let view = self.projection();
        self.panels.paint(&mut self.canvas, self.pointer.cursor, &view, &mut self.live);
        self.panels.sidebar.profile.running.drawing += started.elapsed();
        self.panels.sidebar.profile.running.frames += 1;
        self.stale = false;
        &self.canvas
    }

    fn is_idle(&self) -> bool {
        let busy = self.renderer.is_easing() || self.pointer.is_holding_the_world();
        self.live.is_idle() && self.panels.notices.notes.is_empty() && !busy
    }

    fn is_typing(&self) -> bool {
        self.panels.is_typing()
    }

    fn takes_text(&self) -> bool {
        self.is_typing() || self.live.game().takes_text()
    }

    fn shows_cursor(&self) -> bool {
        !self.hides_cursor || self.panels.closing_action().is_some() || self.live.paused()
    }

    fn wants_to_quit(&self) -> bool {
        self.quit
    }

    fn take_overlay(&mut self) -> Option<Box<dyn Screen>> {
        self.editor.take()
    }

    fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news)
    }

    fn take_clipboard_request(&mut self) -> Option<ClipboardRequest> {
        self.clipboard_request.take()
    }

    fn warn(&mut self, text: String) {
        self.announce(Announcement { text, is_error: true });
    }
}

fn unused_name(folder: &Path, scene: &str) -> PathBuf {
    let scene = scene.replace(['/', '\\'], "-");
    let mut names = (1_u64..).map(|number| folder.join(format!("carom-{scene}-{number}.png")));
    names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
