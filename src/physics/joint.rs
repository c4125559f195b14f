//! Joints, as scripts make them.

use glam::DVec2;
use serde::Serialize;

use super::prefetch::prefetch;
use super::tolerances::MAX_COORDINATE;
use super::{Body, BodyId, Frame};

/// Names a joint for good: ids count from 1 in creation order and are never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct JointId(pub u32);

/// The limits, the spring and the motor of the way that a hinge, a slider or a wheel can move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Freedom {
    pub min: f64,
    pub max: f64,
    /// What the motor aims for.
    pub speed: f64,
    /// The motor's greatest torque or force.
    pub effort: f64,
    pub stiffness: f64,
    pub damping: f64,
    /// The position that the spring pulls toward.
    pub target: f64,
}

impl Default for Freedom {
    fn default() -> Self {
        let (min, max) = (f64::NEG_INFINITY, f64::INFINITY);
        Freedom { min, max, speed: 0.0, effort: 0.0, stiffness: 0.0, damping: 0.0, target: 0.0 }
    }
}

/// Changes the length of a rod or a rope at `speed`, between `min` and `max`. It slips at `force`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Winch {
    pub speed: f64,
    pub force: f64,
    pub min: f64,
    pub max: f64,
}

impl Default for Winch {
    fn default() -> Self {
        Winch { speed: 0.0, force: f64::INFINITY, min: 0.0, max: f64::INFINITY }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum JointKind {
    Hinge(Freedom),
    /// `direction` is a unit vector in the frame of `b`.
    Slider {
        direction: DVec2,
        freedom: Freedom,
    },
    /// A slider that leaves `a` free to turn, and whose motor turns it.
    Wheel {
        direction: DVec2,
        freedom: Freedom,
    },
    /// The spin of `a` is `-ratio` times that of `b`.
    Gear {
        ratio: f64,
    },
    Weld,
    Rod {
        length: f64,
    },
    Rope {
        length: f64,
    },
    Spring {
        length: f64,
        stiffness: f64,
        damping: f64,
    },
}

impl JointKind {
    /// Whether it holds a point of each body at the same place.
    #[inline(always)]
    pub fn is_pin(&self) -> bool {
        matches!(self, JointKind::Hinge(_) | JointKind::Weld)
    }

    /// As scripts know it.
    pub fn name(self) -> &'static str {
        match self {
            JointKind::Hinge(_) => "hinge",
            JointKind::Slider { .. } => "slider",
            JointKind::Wheel { .. } => "wheel",
            JointKind::Gear { .. } => "gear",
            JointKind::Weld => "weld",
            JointKind::Rod { .. } => "rod",
            JointKind::Rope { .. } => "rope",
            JointKind::Spring { .. } => "spring",
        }
    }

    #[inline(always)]
    pub fn length(&self) -> Option<f64> {
        use JointKind::{Rod, Rope, Spring};
        match *self {
            Rod { length } | Rope { length } | Spring { length, .. } => Some(length),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn freedom(&self) -> Option<&Freedom> {
        use JointKind::{Hinge, Slider, Wheel};
        match self {
            Hinge(freedom) | Slider { freedom, .. } | Wheel { freedom, .. } => Some(freedom),
            _ => None,
        }
    }

    pub(super) fn lengthen(&mut self, by: f64) {
        if let JointKind::Rod { length } | JointKind::Rope { length } = self {
            *length = (*length + by).clamp(0.0, MAX_COORDINATE);
        }
    }

    pub(super) fn is_sprung(&self) -> bool {
        let sprung = |freedom: &Freedom| freedom.stiffness + freedom.damping > 0.0;
        matches!(self, JointKind::Spring { .. }) || self.freedom().is_some_and(sprung)
    }
}

/// Holds `a` to `b`, or to the world, in the plane.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[repr(align(64))] // Three cache lines: see `prefetch`.
pub struct Joint {
    pub id: JointId,
    pub kind: JointKind,
    pub a: BodyId,
    pub b: Option<BodyId>,
    /// Where it is fixed, in the frame of each.
    pub anchors: [DVec2; 2],
    /// The angle of `a` relative to `b` when it was made: see [`Joint::angle`].
    pub rest_angle: f64,
    /// Only a rod or a rope makes use of it.
    pub winch: Winch,
    /// It is removed at the end of a tick in which `force` passes this.
    pub breaks: f64,
    /// Whether the two bodies hit each other.
    pub collide: bool,
    /// The mean force that it bore in the last tick, in N.
    pub force: f64,
    pub removed: bool,
}

impl Joint {
    /// `anchors` are in world coordinates, as the bodies stand. For a hinge, a slider or a weld
    /// they are the same point.
    pub fn new(kind: JointKind, a: &Body, b: Option<&Body>, anchors: [DVec2; 2]) -> Self {
        let frames = [a.frame(), b.map_or(Frame::WORLD, Body::frame)];
        let mut joint = Joint {
            id: JointId::default(),
            kind,
            a: a.id,
            b: b.map(|body| body.id),
            anchors: [0, 1].map(|side| frames[side].to_local(anchors[side])),
            rest_angle: 0.0,
            winch: Winch::default(),
            breaks: f64::INFINITY,
            collide: false,
            force: 0.0,
            removed: false,
        };
        joint.rest_angle = joint.angle([&frames[0], &frames[1]]);
        joint
    }

    /// Starts to load it. Joints are solved in another order than they are kept in.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.kind);
        prefetch(&self.anchors);
        prefetch(&self.force);
    }

    /// Its anchors in world coordinates, when its bodies are at `frames`.
    pub fn ends(&self, frames: [Frame; 2]) -> [DVec2; 2] {
        [0, 1].map(|side| frames[side].to_world(self.anchors[side]))
    }

    /// The angle of a hinge, a gear or a weld; the travel of a slider or a wheel; or else the
    /// distance between the ends.
    pub fn position(&self, frames: [Frame; 2]) -> f64 {
        let [a, b] = self.ends(frames);
        match self.kind {
            JointKind::Hinge(_) | JointKind::Gear { .. } | JointKind::Weld => {
                self.angle([&frames[0], &frames[1]])
            }
            JointKind::Slider { direction, .. } | JointKind::Wheel { direction, .. } => {
                frames[1].rotation.rotate(direction).dot(a - b)
            }
            _ => a.distance(b),
        }
    }

    /// The distance from one centre to the other by way of the anchors, when the joint has no
    /// error.
    pub(super) fn reach(&self) -> f64 {
        let levers = self.anchors[0].length() + self.b.map_or(0.0, |_| self.anchors[1].length());
        match self.kind {
            JointKind::Rod { length } | JointKind::Rope { length } => levers + length,
            _ => levers,
        }
    }

    /// How far `a` has turned on `b` since it was made; or for a gear, how far it is out of mesh.
    #[inline(always)]
    pub fn angle(&self, [a, b]: [&Frame; 2]) -> f64 {
        let ratio = if let JointKind::Gear { ratio } = self.kind { ratio } else { -1.0 };
        a.angle + ratio * b.angle - self.rest_angle
    }

    /// Tells apart the joints of one pair, so that they are solved in the same order however they
    /// were made.
    pub(super) fn sort_key(&self) -> [f64; 17] {
        let own = match self.kind {
            JointKind::Hinge(_) => [0.0; 4],
            JointKind::Slider { direction, .. } => [1.0, direction.x, direction.y, 0.0],
            JointKind::Wheel { direction, .. } => [1.5, direction.x, direction.y, 0.0],
            JointKind::Weld => [2.0; 4],
            JointKind::Gear { ratio } => [2.5, ratio, 0.0, 0.0],
            JointKind::Rod { length } => [3.0, length, 0.0, 0.0],
            JointKind::Rope { length } => [4.0, length, 0.0, 0.0],
            JointKind::Spring { length, stiffness, damping } => [5.0, length, stiffness, damping],
        };
        let (free, [a, b]) = (self.kind.freedom().copied().unwrap_or_default(), self.anchors);
        [
            a.x,
            a.y,
            b.x,
            b.y,
            own[0],
            own[1],
            own[2],
            own[3],
            free.min,
            free.max,
            free.speed,
            free.effort,
            free.stiffness,
            free.damping,
            free.target,
            self.winch.speed,
            self.winch.force,
        ]
    }

    /// Whether every number is one that the solver can use.
    pub(super) fn is_sound(&self, most: f64) -> bool {
        let size = |value: f64| (0.0..=most).contains(&value);
        let spring = |stiffness: f64, damping: f64| size(stiffness.sqrt()) && size(damping.sqrt());
        let drive = |min: f64, max: f64, speed: f64, effort: f64| {
            min <= max && min <= most && max >= -most && size(speed.abs()) && effort >= 0.0
        };
        let sound_freedom = |&Freedom { min, max, speed, effort, stiffness, damping, target }| {
            drive(min, max, speed, effort) && spring(stiffness, damping) && size(target.abs())
        };
        let sound_kind = match self.kind {
            JointKind::Hinge(_) | JointKind::Weld => true,
            JointKind::Slider { direction, .. } | JointKind::Wheel { direction, .. } => {
                direction.is_normalized()
            }
            JointKind::Gear { ratio } => size(ratio.abs()),
            JointKind::Rod { length } | JointKind::Rope { length } => size(length),
            JointKind::Spring { length, stiffness, damping } => {
                size(length) && spring(stiffness, damping)
            }
        };
        let Winch { min, max, speed, force } = self.winch;
        sound_kind
            && self.kind.freedom().is_none_or(sound_freedom)
            && drive(min, max, speed, force)
            && min >= 0.0
            && Some(self.a) != self.b
            && self.anchors.iter().all(|anchor| size(anchor.length()))
            && self.rest_angle.is_finite()
            && self.breaks >= 0.0
            && self.force >= 0.0
    }
}
