//! The mouse from event to event: where it is, and what it holds.

use glam::DVec2;

use super::cursor::Cursor;
use crate::render::{Camera, Projection};
use crate::ui::action::Action;
use crate::ui::input::{Button, DRAG_THRESHOLD, Input};

/// What the left button went down on.
#[derive(Clone)]
pub enum Hold {
    Control(Action),
    /// This point of the world.
    World(DVec2),
}

#[derive(Default)]
pub struct Mouse {
    /// `None` until it has been over the window.
    pub position: Option<DVec2>,
    pub hold: Option<Hold>,
    /// Whether it has moved far enough since the press to count as a drag.
    has_dragged: bool,
    /// Whether it has moved since [`Self::take_drag`].
    moved: bool,
    panning: bool,
    shift: bool,
    ctrl: bool,
}

impl Mouse {
    /// Keeps track of the cursor and the modifiers, and pans `camera` in a view of `size`.
    pub fn follow(&mut self, input: &Input, camera: &mut Camera, size: DVec2) {
        match input {
            Input::KeyDown(key) => self.set_modifier(&key.name, true),
            Input::KeyUp(name) => self.set_modifier(name, false),
            &Input::Move(at) => {
                let before = self.position.replace(at).filter(|_| self.panning);
                before.into_iter().for_each(|before| camera.pan(at - before, size));
                self.moved = true;
            }
            Input::Press(Button::Left) => self.has_dragged = false,
            Input::Press(_) => self.panning = true,
            Input::Release(button) => self.panning &= *button == Button::Left,
            Input::Text(_) | Input::Wheel(_) | Input::Drop(_) | Input::FocusLost => {}
            Input::PadButton(_) | Input::Axis(..) => {}
        }
    }

    /// What it is dragging, if it has moved that since this was last called.
    pub fn take_drag(&mut self, view: &Projection) -> Option<Hold> {
        let (hold, position) = (self.hold.clone()?, self.position?);
        self.has_dragged |= match hold {
            Hold::Control(_) => true,
            Hold::World(start) => position.distance(view.screen(start)) >= DRAG_THRESHOLD,
        };
        (std::mem::take(&mut self.moved) && self.has_dragged).then_some(hold)
    }

    /// `grid` is the step that things snap to, unless ctrl is held.
    pub fn cursor(&self, view: Projection, is_free: bool, grid: Option<f64>) -> Cursor {
        let Self { has_dragged, shift, ctrl, .. } = *self;
        let pixel = self.position.unwrap_or(view.size / 2.0);
        let start =
            if let Some(Hold::World(start)) = self.hold { start } else { view.world(pixel) };
        Cursor { view, pixel, start, has_dragged, is_free, shift, grid: grid.filter(|_| !ctrl) }
    }

    /// Forgets all but where it is.
    pub fn let_go(&mut self) {
        *self = Self { position: self.position, ..Self::default() };
    }

    fn set_modifier(&mut self, name: &str, is_down: bool) {
        match name {
            "shift" => self.shift = is_down,
            "ctrl" => self.ctrl = is_down,
            _ => {}
        }
    }
}
