//! Who gets the mouse: a control, the camera, the inspector, or else the game's scripts.

use glam::DVec2;

use super::action::{Action, Tab};
use super::form::action_at;
use super::input::Button;
use super::panels::Grab;
use super::steering::Steering;
use super::targets::Targets;
use crate::message::Event;

/// How much one notch of the wheel zooms.
pub const ZOOM: f64 = 1.15;
const CONSOLE_LINES: f64 = 3.0;

#[derive(Default)]
pub struct Pointer {
    /// `None` until the mouse has been over the window.
    pub cursor: Option<DVec2>,
    drag: Option<Drag>,
    panning: bool,
    /// Where a button last went down.
    pressed_at: Option<DVec2>,
    /// Whether it has moved since the last frame.
    moved: bool,
    steering: Steering,
    /// What the game was last told.
    told: Option<Event>,
}

/// What the left button went down on.
enum Drag {
    Control(Action),
    Body(Grab),
}

impl Pointer {
    /// Whether something that lies in the world is being dragged, so that the view must stay put.
    pub fn is_holding_the_world(&self) -> bool {
        match &self.drag {
            Some(Drag::Control(Action::Pull(handle))) => handle.is_point(),
            drag => matches!(drag, Some(Drag::Body(_))),
        }
    }

    /// The point that decides which part of a split screen is meant. A drag stays with its own.
    pub fn anchor(&self) -> Option<DVec2> {
        if self.panning || self.drag.is_some() { self.pressed_at } else { self.cursor }
    }

    pub fn move_to(&mut self, at: DVec2, to: &mut Targets) {
        let before = self.cursor.replace(at).unwrap_or(at);
        self.moved = true;
        if self.panning {
            to.camera.pan(at - before, to.view_size);
        }
    }

    /// Gives the action of the control that was clicked, if one was.
    pub fn press(&mut self, button: Button, to: &mut Targets) -> Option<Action> {
        let cursor = self.cursor?;
        self.pressed_at = Some(cursor);
        to.panels.sidebar.tuning.typing = None;
        match (button, self.pointed_at(to)) {
            (Button::Left, Some(action)) => {
                self.drag = action.is_dragged().then(|| Drag::Control(action.clone()));
                return Some(action);
            }
            (_, Some(_)) => {}
            (Button::Left, None) if to.panels.sidebar.tab == Some(Tab::Inspector) => {
                let view = to.projection();
                let grab = to.panels.sidebar.inspector.pick(to.live.game(), &view, cursor);
                self.drag = grab.map(Drag::Body);
            }
            (_, None) => {
                let is_claimed = to.live.game().claims().iter().any(|key| key == button.name());
                self.panning |= button != Button::Left && !is_claimed;
                self.steering.track(self.cursor, to.panels.sidebar.tab.is_some());
                self.steering.resume();
                self.tell_game(to);
                to.hold(button.name());
                to.live.send(Event::Key(button.name().to_owned()));
            }
        }
        None
    }

    /// Gives the last action of the control that was being dragged, if one was.
    pub fn release(&mut self, button: Button, to: &mut Targets) -> Option<Action> {
        let mut action = None;
        if button == Button::Left {
            action = self.continue_drag(to);
            if let Some(Drag::Body(grab)) = self.drag.take() {
                grab.let_go(to.live);
            }
        } else {
            self.panning = false;
        }
        if to.held.contains(button.name()) {
            self.tell_game(to);
            to.release(button.name());
        }
        action
    }

    pub fn wheel(&mut self, notches: f64, to: &mut Targets) {
        let (size, cursor) = (to.view_size, self.cursor);
        match (self.pointed_at(to), &mut to.panels.menu) {
            (_, Some(menu)) => menu.scroll_by(notches),
            (Some(Action::Console), _) => to.panels.console.scroll_by(notches * CONSOLE_LINES),
            (Some(_), _) if cursor.is_some_and(|at| at.x >= size.x) => {
                to.panels.sidebar.scroll.turn(notches);
            }
            _ => to.camera.zoom(ZOOM.powf(notches), cursor.unwrap_or(size / 2.0), size),
        }
    }

    /// Acts on where the mouse has got to. Once a frame is enough, however fast it reports.
    pub fn update(&mut self, to: &mut Targets) -> Option<Action> {
        let action = self.continue_drag(to);
        self.steering.track(self.cursor, to.panels.sidebar.tab.is_some());
        if self.drag.is_some() || self.pointed_at(to).is_some() {
            self.steering.hold(self.cursor);
        } else if !self.panning {
            self.tell_game(to);
        }
        self.moved = false;
        action
    }

    fn continue_drag(&mut self, to: &mut Targets) -> Option<Action> {
        match self.drag.as_mut()? {
            Drag::Control(action) => self.moved.then(|| action.clone()),
            Drag::Body(grab) => {
                let view = to.projection();
                grab.carry(to.live, &view, self.cursor?, to.clock);
                None
            }
        }
    }

    fn tell_game(&mut self, to: &mut Targets) {
        let Some(cursor) = self.cursor else { return };
        let view = to.projection();
        let offset = self.steering.offset(cursor, to.view_size);
        let event =
            Event::Mouse { x: offset.x, y: offset.y, world: Some(view.world(cursor).into()) };
        if self.told.replace(event.clone()).as_ref() != Some(&event) {
            to.live.send(event);
        }
    }

    fn pointed_at(&self, to: &Targets) -> Option<Action> {
        action_at(&to.panels.hotspots, self.cursor?)
    }
}
