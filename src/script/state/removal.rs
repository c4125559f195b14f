//! Dropping what has been removed, and taking back what a runaway script has made.

use super::game_state::State;
use crate::limits;
use crate::physics::WallId;
use crate::script::vm::{Failure, Handle};

/// The ids of the newest things at one moment.
#[derive(Clone, Copy)]
pub struct Newest {
    body: u32,
    pad: u32,
    joint: u32,
    wall: WallId,
}

impl State {
    /// Drops all that has been removed, with its entities. The `leave`s that are due come first.
    pub fn drop_removed(&mut self) {
        let pads = self.world.pads();
        if std::mem::take(&mut self.removals) || pads.iter().any(|pad| pad.removed) {
            let (mut bodies, mut pads) = (self.world.bodies().iter(), pads.iter());
            self.bodies.retain(|_| bodies.next().is_some_and(|body| !body.removed));
            self.pads.retain(|_| pads.next().is_some_and(|pad| !pad.removed));
            let mut walls = std::mem::take(&mut self.walls);
            walls.retain(|&id, _| self.wall_range(id).is_some() || self.emptied_map(id).is_some());
            self.walls = walls;
            self.invalidate_lists();
        }
        let joints = self.world.joints().len();
        self.world.drop_removed();
        if self.world.joints().len() < joints {
            self.joints.retain(|&id, _| self.world.joint_index_of(id).is_some());
        }
    }

    /// Includes the spawns that wait for the end of the step.
    pub fn body_count(&self) -> usize {
        self.bodies.len() + self.deferred.as_ref().map_or(0, |deferred| deferred.spawns.len())
    }

    /// Counts segments, including those that wait for the end of the step.
    pub fn wall_count(&self) -> usize {
        self.world.walls().len() + self.deferred.as_ref().map_or(0, |deferred| deferred.walls.len())
    }

    #[inline]
    pub fn newest(&self) -> Newest {
        let (body, pad, joint) = self.world.last_ids();
        Newest { body, pad, joint, wall: self.last_wall }
    }

    /// Removes what a call has made since `before`, if its `failure` is that of an endless loop: it
    /// overspent, or it filled the world.
    #[cold]
    pub fn take_back(&mut self, before: Newest, failure: &Failure) {
        let now = self.newest();
        let filled = (now.body > before.body && self.body_count() >= limits::BODIES)
            || (now.wall > before.wall && self.wall_count() >= limits::WALLS)
            || (now.pad > before.pad && self.pads.len() >= limits::PADS)
            || (now.joint > before.joint && self.world.joints().len() >= limits::JOINTS);
        if !(failure.out_of_budget || failure.out_of_memory || filled) {
            return;
        }
        let world = &mut self.world;
        let (bodies, pads, joints) = (world.bodies(), world.pads(), world.joints());
        let bodies = bodies.partition_point(|body| body.id.0 <= before.body)..bodies.len();
        let pads = pads.partition_point(|pad| pad.id.0 <= before.pad)..pads.len();
        let joints = joints.partition_point(|joint| joint.id.0 <= before.joint)..joints.len();
        bodies.for_each(|index| world.remove(index));
        pads.for_each(|index| world.remove_pad(index));
        joints.for_each(|index| world.joint_mut(index).removed = true);
        if let Some(deferred) = &mut self.deferred {
            let kept = deferred.spawns.partition_point(|(body, _)| body.id.0 <= before.body);
            deferred.spawns.truncate(kept);
        }
        self.remove_walls_after(before.wall);
        self.awaiting_init.retain(|attachment| match attachment.owner {
            Some(Handle::Body(id)) => id.0 <= before.body,
            Some(Handle::Pad(id)) => id.0 <= before.pad,
            _ => true,
        });
        self.removals = true;
    }
}
