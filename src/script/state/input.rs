//! The keys and the mouse, as scripts see them.

use crate::message::Event;
use std::collections::BTreeSet;

/// More keys than this, held or typed between two ticks, are dropped.
const MOST_KEYS: usize = 4096;
/// No cursor is further than this from anything, in either of its units.
const FURTHEST: f64 = 1e9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub held: BTreeSet<String>,
    /// What has gone down, come up and been typed since the last tick ended.
    pub pressed: BTreeSet<String>,
    pub released: BTreeSet<String>,
    pub typed: Vec<String>,
    /// From the window's centre, in half window heights.
    pub mouse: [f64; 2],
    /// The point of the world under the mouse.
    pub pointed: [f64; 2],
}

impl Input {
    /// Takes in a play event.
    pub fn apply(&mut self, event: &Event) {
        let in_range = |point: &[f64; 2]| point.iter().all(|value| value.abs() <= FURTHEST);
        match event {
            Event::Key(name) if self.typed.len() < MOST_KEYS => self.typed.push(name.clone()),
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
