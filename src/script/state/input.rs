//! The keys, the mouse and the gamepads, as scripts see them.

use crate::gamepad;
use crate::message::Event;
use std::collections::{BTreeMap, BTreeSet};

/// More keys than this, held or typed between two ticks, are dropped.
const MOST_KEYS: usize = 4096;
/// A mouse position with a larger coordinate than this, in the window or the world, is ignored.
const FURTHEST: f64 = 1e9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub held: BTreeSet<String>,
    /// What has gone down, come up and been typed since the last tick ended.
    pub pressed: BTreeSet<String>,
    pub released: BTreeSet<String>,
    pub typed: Vec<Typed>,
    /// From the window's centre, in half window heights.
    pub mouse: [f64; 2],
    /// The point of the world under the mouse.
    pub pointed: [f64; 2],
    /// The gamepad axes that are outside the dead zone.
    pub axes: BTreeMap<String, f64>,
}

/// What the scene and the rules have yet to hear of.
#[derive(Clone, Debug, PartialEq)]
pub enum Typed {
    Key(String),
    Text(String),
}

impl Input {
    /// Takes in a play event.
    pub fn apply(&mut self, event: &Event) {
        let in_range = |point: &[f64; 2]| point.iter().all(|value| value.abs() <= FURTHEST);
        match event {
            Event::Key(name) if self.typed.len() < MOST_KEYS => {
                self.typed.push(Typed::Key(name.clone()))
            }
            Event::Text(text) if self.typed.len() < MOST_KEYS => {
                self.typed.push(Typed::Text(text.clone()))
            }
            Event::Axis { name, .. } if gamepad::check_axis(name).is_err() => {}
            Event::Axis { name, value } if value.abs() >= gamepad::DEAD_ZONE => {
                self.axes.insert(name.clone(), value.clamp(-1.0, 1.0));
            }
            Event::Axis { name, .. } => _ = self.axes.remove(name),
            Event::Down(name) if self.held.len() < MOST_KEYS && !self.held.contains(name) => {
                self.held.insert(name.clone());
                self.pressed.insert(name.clone());
            }
            Event::Up(name) => self.released.extend(self.held.take(name)),
            &Event::Mouse { x, y, world } => {
                self.mouse = Some([x, y]).filter(in_range).unwrap_or(self.mouse);
                self.pointed = world.filter(in_range).unwrap_or(self.pointed);
            }
            _ => {}
        }
    }

    pub fn end_tick(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.typed.clear();
    }
}
