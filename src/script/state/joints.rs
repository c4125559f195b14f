//! The scripts' side of joints.

use super::game_state::State;
use crate::draw::Color;
use crate::physics::{Frame, Joint, JointId};
use std::sync::Arc;

/// What a joint carries that the physics has no use for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JointLabel {
    pub name: Option<Arc<str>>,
    pub color: Option<Color>,
}

impl State {
    /// The joint `id` and the frames of its bodies, which may be waiting to join the world.
    pub fn joint(&self, id: JointId) -> Option<(&Joint, [Frame; 2])> {
        let joint = &self.world.joints()[self.world.joint_index_of(id)?];
        let frame = |id| self.body(id).map(|(body, _)| body.frame());
        Some((joint, [frame(joint.a)?, joint.b.map_or(Some(Frame::WORLD), frame)?]))
    }

    /// Whether neither it nor one of its bodies has been removed.
    pub fn holds(&self, joint: &Joint) -> bool {
        let present = |id| self.body(id).is_some_and(|(body, _)| !body.removed);
        !joint.removed && present(joint.a) && joint.b.is_none_or(present)
    }

    /// While bodies are moving, it leaves their velocities alone.
    pub fn set_joint(&mut self, index: usize, joint: Joint) {
        match self.deferred {
            Some(_) => *self.world.joint_mut(index) = joint,
            None => self.world.set_joint(index, joint),
        }
    }

    /// Gives a joint the parts of `label` that are not `None`.
    pub fn label_joint(&mut self, id: JointId, label: JointLabel) {
        if label != JointLabel::default() {
            let kept = self.joints.entry(id).or_default();
            (kept.name, kept.color) = (label.name.or(kept.name.take()), label.color.or(kept.color));
        }
    }
}
