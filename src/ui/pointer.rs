//! Who gets the mouse: a control, the camera, the inspector, or else the game's scripts.

use glam::DVec2;

use super::action::Action;
use super::inspector::Grab;
use super::sidebar::Tab;
use super::{Button, Ui};
use crate::message::Event;

/// How much one notch of the wheel zooms.
const ZOOM: f64 = 1.15;
const CONSOLE_LINES: f64 = 3.0;
const SIDEBAR_PIXELS: f64 = 48.0;

#[derive(Default)]
pub struct Pointer {
    /// `None` until the mouse has been over the window.
    pub cursor: Option<DVec2>,
    drag: Option<Drag>,
    panning: bool,
    /// Whether it has moved since the last frame.
    moved: bool,
    /// What the game was last told.
    told: Option<Event>,
}

/// What the left button went down on.
enum Drag {
    Control(Action),
    Body(Grab),
}

impl Pointer {
    pub fn is_holding_a_body(&self) -> bool {
        matches!(self.drag, Some(Drag::Body(_)))
    }
}

impl Ui {
    pub(super) fn move_to(&mut self, at: DVec2) {
        let before = self.pointer.cursor.replace(at).unwrap_or(at);
        self.pointer.moved = true;
        if self.pointer.panning {
            self.renderer.camera.pan(at - before, self.view_size());
        }
    }

    pub(super) fn press(&mut self, button: Button) {
        let Some(cursor) = self.pointer.cursor else { return };
        if self.stale {
            // The click is aimed at what the last key opened, even if no frame has shown it yet.
            self.paint();
        }
        self.sidebar.tuning.typing = None;
        match (button, self.pointed_at()) {
            (Button::Left, Some(action)) => {
                self.pointer.drag = action.is_dragged().then(|| Drag::Control(action.clone()));
                self.perform(action);
            }
            (_, Some(_)) => {}
            (Button::Left, None) if self.sidebar.tab == Some(Tab::Inspector) => {
                let view = self.projection();
                let grab = self.sidebar.inspector.pick(self.live.game(), &view, cursor);
                self.pointer.drag = grab.map(Drag::Body);
            }
            (_, None) => {
                self.pointer.panning |= button != Button::Left;
                self.tell_mouse();
                self.hold(button.name());
                self.live.send(Event::Key(button.name().to_owned()));
            }
        }
    }

    pub(super) fn release(&mut self, button: Button) {
        if button == Button::Left {
            self.drag();
            if let Some(Drag::Body(grab)) = self.pointer.drag.take() {
                grab.let_go(&mut self.live);
            }
        } else {
            self.pointer.panning = false;
        }
        if self.held.contains(button.name()) {
            self.tell_mouse();
            self.key_up(button.name());
        }
    }

    pub(super) fn wheel(&mut self, notches: f64) {
        let (size, cursor) = (self.view_size(), self.pointer.cursor);
        match (self.pointed_at(), &mut self.menu) {
            // Scrolling sideways is a turn of no notches.
            (_, Some(_)) if notches == 0.0 => {}
            (_, Some(menu)) => menu.step(-notches.signum() as isize),
            (Some(Action::Console), _) => self.console.scroll_by(notches * CONSOLE_LINES),
            (Some(_), _) if cursor.is_some_and(|at| at.x >= size.x) => {
                self.sidebar.scroll_by(-notches * SIDEBAR_PIXELS);
            }
            _ => self.renderer.camera.zoom(ZOOM.powf(notches), cursor.unwrap_or(size / 2.0), size),
        }
    }

    /// Acts on where the mouse has got to. Once a frame is enough, however fast it reports.
    pub(super) fn follow_pointer(&mut self) {
        self.drag();
        if self.pointer.drag.is_none() && !self.pointer.panning && self.pointed_at().is_none() {
            self.tell_mouse();
        }
        self.pointer.moved = false;
    }

    fn drag(&mut self) {
        let view = self.projection();
        match (&mut self.pointer.drag, self.pointer.cursor) {
            (Some(Drag::Control(action)), _) if self.pointer.moved => {
                let action = action.clone();
                self.perform(action);
            }
            (Some(Drag::Body(grab)), Some(cursor)) => {
                grab.carry(&mut self.live, &view, cursor, self.clock)
            }
            _ => {}
        }
    }

    fn tell_mouse(&mut self) {
        let Some(cursor) = self.pointer.cursor else { return };
        let view = self.projection();
        let offset = (cursor - view.size / 2.0) / (view.size.y / 2.0);
        let event =
            Event::Mouse { x: offset.x, y: -offset.y, world: Some(view.world(cursor).into()) };
        if self.pointer.told.replace(event.clone()).as_ref() != Some(&event) {
            self.live.send(event);
        }
    }

    fn pointed_at(&self) -> Option<Action> {
        let cursor = self.pointer.cursor?;
        let topmost = self.hotspots.iter().rfind(|hotspot| hotspot.bounds.contains(cursor));
        topmost.map(|hotspot| hotspot.action.clone())
    }
}
