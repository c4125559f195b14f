//! All that a key or the mouse can act on.

use std::collections::BTreeSet;

use glam::DVec2;

use super::panels::Panels;
use crate::live::Live;
use crate::message::Event;
use crate::render::{Camera, Projection};

pub struct Targets<'a> {
    pub panels: &'a mut Panels,
    pub live: &'a mut Live,
    pub camera: &'a mut Camera,
    /// The keys and buttons that the game has been told are down.
    pub held: &'a mut BTreeSet<String>,
    /// The size of the part of the window that shows the game.
    pub view_size: DVec2,
    /// Seconds that the window has been awake.
    pub clock: f64,
}

impl Targets<'_> {
    pub fn projection(&self) -> Projection {
        self.camera.projection(self.view_size)
    }

    /// Tells the game that a key or a button is down. It will hear of the release, whatever opens.
    pub fn hold(&mut self, name: &str) {
        if self.held.insert(name.to_owned()) {
            self.live.send(Event::Down(name.to_owned()));
        }
    }

    pub fn release(&mut self, name: &str) {
        if self.held.remove(name) {
            self.live.send(Event::Up(name.to_owned()));
        }
    }
}
