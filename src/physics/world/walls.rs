//! A world's walls.

use std::ops::Range;
use std::sync::Arc;

use super::World;
use crate::physics::Wall;
use crate::physics::memory::Partner;

impl World {
    pub fn walls(&self) -> &[Wall] {
        &self.0.walls.list
    }

    /// Returns the wall's index.
    pub fn add_wall(&mut self, wall: Wall) -> usize {
        let index = self.walls().len();
        self.replace_walls(index..index, [wall]);
        index
    }

    /// Later walls move up or down to make room.
    pub fn replace_walls(&mut self, range: Range<usize>, new: impl IntoIterator<Item = Wall>) {
        let new: Vec<Wall> = new.into_iter().collect();
        if range.start < self.walls().len() {
            self.0.memory.contacts.retain_mut(|contact| match &mut contact.partner {
                Partner::Wall(wall) if *wall as usize >= range.end => {
                    *wall = (*wall as usize - range.len() + new.len()) as u32;
                    true
                }
                Partner::Wall(wall) => (*wall as usize) < range.start,
                Partner::Body(_) => true,
            });
        }
        self.0.index.contacts.take();
        Arc::make_mut(&mut self.0.walls).replace(range, new);
    }
}
