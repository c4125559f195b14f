//! A world's joints.

use super::World;
use crate::physics::{Frame, Joint, JointId, JointKind};

impl World {
    /// In creation order. Removed joints stay until [`World::drop_removed`].
    pub fn joints(&self) -> &[Joint] {
        &self.0.joints
    }

    #[inline]
    pub fn joint_index_of(&self, id: JointId) -> Option<usize> {
        match self.likely_joint(id) {
            Some((index, joint)) if joint.id == id => Some(index),
            _ => self.joints().binary_search_by_key(&id, |joint| joint.id).ok(),
        }
    }

    /// The index and the joint that an id has, if there are no gaps among the ids before it.
    #[inline(always)]
    pub(in crate::physics) fn likely_joint(&self, id: JointId) -> Option<(usize, &Joint)> {
        let index = id.0.checked_sub(self.joints().first()?.id.0)? as usize;
        Some((index, self.joints().get(index)?))
    }

    /// A joint added during a step takes part from the next, and its bodies need not exist until then.
    pub fn add_joint(&mut self, joint: Joint) -> JointId {
        self.0.last_joint += 1;
        let id = JointId(self.0.last_joint);
        self.0.joints.push(Joint { id, ..joint });
        id
    }

    /// For anything but its id and its bodies. During a step, a change acts at the joint's next
    /// solution, and its removal from the next step.
    pub fn joint_mut(&mut self, index: usize) -> &mut Joint {
        // Its bodies may overlap, and come to collide.
        self.0.memory.suspect(self.0.joints[index].a);
        &mut self.0.joints[index]
    }

    /// Replaces a joint. A taut rod or rope whose length changes keeps its bodies' angular momentum
    /// about each other, as it would if a winch had done it.
    pub fn set_joint(&mut self, index: usize, joint: Joint) {
        let old = std::mem::replace(self.joint_mut(index), joint.clone());
        let Some(frames) = self.joint_frames(&joint) else { return };
        let (from, to) = match (old.kind, joint.kind) {
            (JointKind::Rod { length: from }, JointKind::Rod { length }) => (from, length),
            (JointKind::Rope { length: from }, JointKind::Rope { length }) => {
                let taut = from.min(joint.position(frames));
                (taut, length.min(taut))
            }
            _ => return,
        };
        let [a, b] = joint.ends(frames);
        let (Some(across), true) = ((a - b).perp().try_normalize(), from != to && to > 0.0) else {
            return;
        };
        let ends = [(Some(joint.a), a, across), (joint.b, b, -across)];
        let ends = ends.map(|(id, point, way)| Some((self.index_of(id?)?, point, way)));
        let (mut speed, mut inverse_mass) = (0.0, 0.0);
        for (index, point, way) in ends.into_iter().flatten() {
            let body = &self.bodies()[index];
            let arm = (point - body.position.truncate()).perp_dot(way);
            speed += way.dot(body.velocity_at(point));
            inverse_mass += body.mass.recip() + arm * arm / body.inertia();
        }
        let impulse = speed * (from / to - 1.0) / inverse_mass;
        for (index, point, way) in ends.into_iter().flatten().filter(|_| impulse.is_normal()) {
            self.body_mut(index).apply_impulse((way * impulse).extend(0.0), Some(point));
        }
    }

    /// The frames of a joint's two bodies, if both are in the world.
    pub fn joint_frames(&self, joint: &Joint) -> Option<[Frame; 2]> {
        let frame = |id| Some(self.bodies()[self.index_of(id)?].frame());
        Some([frame(joint.a)?, joint.b.map_or(Some(Frame::WORLD), frame)?])
    }
}
