//! The player's keys and mouse. While the game runs on earlier inputs, they differ from its own.

use crate::message::Event;
use glam::DVec2;
use std::collections::BTreeSet;

/// How far the mouse must go to take over, in half window heights: more than a nudge.
const DELIBERATE_MOVE: f64 = 0.15;
/// Play that may wait for a tick. A key can repeat for as long as a game is paused.
const MOST_WAITING: usize = 256;

#[derive(Default)]
pub struct PlayerInput {
    held: BTreeSet<String>,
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
            Event::Key(_) => self.waiting.len() < MOST_WAITING,
            Event::Down(name) => self.held.insert(name.clone()) && in_control,
            Event::Up(name) => self.held.remove(name) && in_control,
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
        self.has_typed() || !self.held.is_empty() || moved.is_some_and(|by| by > DELIBERATE_MOVE)
    }

    /// Queues the presses and releases that turn `its_keys`, the game's, into the player's.
    pub fn synchronise(&mut self, its_keys: &BTreeSet<String>) {
        let released = its_keys.difference(&self.held).cloned().map(Event::Up);
        let pressed = self.held.difference(its_keys).cloned().map(Event::Down);
        self.waiting.splice(..0, self.mouse.clone().into_iter().chain(released).chain(pressed));
    }

    fn mouse_place(&self) -> Option<DVec2> {
        if let Some(Event::Mouse { x, y, .. }) = self.mouse { Some(DVec2::new(x, y)) } else { None }
    }
}
