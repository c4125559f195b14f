//! The player's real keys, mouse and gamepads. While a game runs on recorded input, its own input
//! state differs from these.

use crate::message::Event;
use crate::script::Input;
use glam::DVec2;
use std::collections::{BTreeMap, BTreeSet};

/// How far the mouse must go to take over, in half window heights: more than a nudge.
const DELIBERATE_MOVE: f64 = 0.15;
/// The most events that may wait for a tick. A key can repeat for as long as a game is paused.
const MOST_WAITING: usize = 256;

#[derive(Default)]
pub struct PlayerInput {
    held: BTreeSet<String>,
    /// The gamepad axes that are not at rest.
    axes: BTreeMap<String, f64>,
    /// The last mouse event.
    mouse: Option<Event>,
    /// Where the mouse was when play last stopped or started.
    anchor: Option<DVec2>,
    waiting: Vec<Event>,
}

impl PlayerInput {
    /// Takes note of a play event. When the player is not `in_control`, only typed keys wait for
    /// the game: the rest is made up for by [`Self::synchronise`].
    pub fn note(&mut self, event: Event, in_control: bool) {
        let waits = match &event {
            Event::Key(_) | Event::Text(_) => self.waiting.len() < MOST_WAITING,
            Event::Down(name) => self.held.insert(name.clone()) && in_control,
            Event::Up(name) => self.held.remove(name) && in_control,
            Event::Axis { name, value } => {
                self.axes.insert(name.clone(), *value);
                self.axes.retain(|_, value| *value != 0.0);
                self.waiting
                    .retain(|old| !matches!(old, Event::Axis { name: other, .. } if other == name));
                in_control
            }
            _ => {
                self.mouse = Some(event.clone());
                self.anchor = self.anchor.or(self.mouse_place());
                self.waiting.pop_if(|last| matches!(last, Event::Mouse { .. }));
                in_control
            }
        };
        if waits {
            self.waiting.push(event);
        }
    }

    pub fn take_play(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.waiting)
    }

    pub fn forget_play(&mut self) {
        self.waiting.clear();
    }

    pub fn has_typed(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Measures the mouse's moves from where it is now.
    pub fn anchor_mouse(&mut self) {
        self.anchor = self.mouse_place();
    }

    /// Whether the player is trying to play.
    pub fn wants_control(&self) -> bool {
        let moved = self.mouse_place().zip(self.anchor).map(|(now, then)| now.distance(then));
        let is_holding = !self.held.is_empty() || !self.axes.is_empty();
        self.has_typed() || is_holding || moved.is_some_and(|by| by > DELIBERATE_MOVE)
    }

    /// Queues the events that turn the game's `input` into the player's.
    pub fn synchronise(&mut self, input: &Input) {
        let released = input.held.difference(&self.held).cloned().map(Event::Up);
        let pressed = self.held.difference(&input.held).cloned().map(Event::Down);
        let mut axes: BTreeMap<_, _> = input.axes.keys().map(|name| (name.clone(), 0.0)).collect();
        axes.extend(self.axes.clone());
        let moved = axes.into_iter().map(|(name, value)| Event::Axis { name, value });
        let events = self.mouse.clone().into_iter().chain(released).chain(pressed).chain(moved);
        self.waiting.splice(..0, events);
    }

    fn mouse_place(&self) -> Option<DVec2> {
        if let Some(Event::Mouse { x, y, .. }) = self.mouse { Some(DVec2::new(x, y)) } else { None }
    }
}
