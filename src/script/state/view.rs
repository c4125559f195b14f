//! The world as others may look at it.

use super::game_state::State;
use super::joints::JointLabel;
use crate::draw::Look;
use crate::physics::{JointId, World};
use crate::tilemap::PlacedMap;
use crate::track::Track;
use std::cell::Ref;
use std::ops::Range;
use std::sync::Arc;

/// The world between two ticks. It must be dropped before the game is asked to do anything.
pub struct WorldView<'a>(pub(crate) Ref<'a, State>);

impl WorldView<'_> {
    pub fn world(&self) -> &World {
        &self.0.world
    }

    /// The time, `fraction` of the way through the last tick.
    pub fn time_at(&self, fraction: f64) -> f64 {
        self.0.status.time() - (1.0 - fraction) * self.0.status.dt()
    }

    /// Bodies, pads and walls are given by their indices in the world.
    pub fn body_look(&self, index: usize) -> &Look {
        &self.0.bodies[index].look
    }

    pub fn has_controller(&self, index: usize) -> bool {
        self.0.bodies[index].driven()
    }

    pub fn pad_look(&self, index: usize) -> &Look {
        &self.0.pads[index].look
    }

    pub fn wall_look(&self, index: usize) -> Option<&Look> {
        self.0.walls.get(&self.0.world.walls()[index].id).map(|entity| &entity.look)
    }

    pub fn pad_name(&self, index: usize) -> Option<&str> {
        self.0.pads[index].name.as_deref()
    }

    pub fn joint_label(&self, id: JointId) -> Option<&JointLabel> {
        self.0.joints.get(&id)
    }

    pub fn track(&self) -> Option<&Arc<Track>> {
        self.0.circuit.as_ref().map(|circuit| &circuit.track)
    }

    pub fn maps(&self) -> impl Iterator<Item = &PlacedMap> {
        self.0.maps.iter().map(|map| &map.placed)
    }

    /// The indices of the walls that are neither the track's nor a map's.
    pub fn loose_walls(&self) -> Vec<Range<usize>> {
        let of_maps = self.0.maps.iter().filter_map(|map| self.0.wall_range(map.wall));
        let end = self.0.world.walls().len();
        let mut taken: Vec<_> = of_maps.chain([0..0, self.track_walls(), end..end]).collect();
        taken.sort_by_key(|range| (range.start, range.end));
        taken.windows(2).map(|pair| pair[0].end..pair[1].start).collect()
    }

    /// The indices of the walls that are the track's.
    pub fn track_walls(&self) -> Range<usize> {
        self.0.track_walls()
    }
}
