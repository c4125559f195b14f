//! Joints, and the axes along which each holds its two bodies.

use glam::DVec2;
use serde::Serialize;

use super::solver::Jacobian;
use super::{Body, BodyId, Frame};

/// Names a joint for good: ids count from 1 in creation order and are never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct JointId(pub u32);

/// The limits and the motor of the one way that a hinge or a slider can move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Freedom {
    pub min: f64,
    pub max: f64,
    /// What the motor aims for.
    pub speed: f64,
    /// The motor's greatest torque or force.
    pub effort: f64,
}

impl Default for Freedom {
    fn default() -> Self {
        Freedom { min: f64::NEG_INFINITY, max: f64::INFINITY, speed: 0.0, effort: 0.0 }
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
    /// As scripts know it.
    pub fn name(self) -> &'static str {
        match self {
            JointKind::Hinge(_) => "hinge",
            JointKind::Slider { .. } => "slider",
            JointKind::Weld => "weld",
            JointKind::Rod { .. } => "rod",
            JointKind::Rope { .. } => "rope",
            JointKind::Spring { .. } => "spring",
        }
    }
}

/// Holds `a` to `b`, or to the world, in the plane.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Joint {
    pub id: JointId,
    pub kind: JointKind,
    pub a: BodyId,
    pub b: Option<BodyId>,
    /// Where it is fixed, in the frame of each.
    pub anchors: [DVec2; 2],
    /// The angle of `a` relative to `b` when it was made.
    pub rest_angle: f64,
    /// It is removed at the end of a tick in which `force` passes this.
    pub breaks: f64,
    /// Whether the two bodies hit each other.
    pub collide: bool,
    /// The mean force that it bore in the last tick, in N.
    pub force: f64,
    pub removed: bool,
}

/// One way of moving that a joint has a say in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// Gives the rate of change of `offset`.
    pub jacobian: Jacobian,
    /// How far the joint is from where the rule would have it.
    pub offset: f64,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rule {
    /// The offset is held at zero.
    Fixed,
    /// The offset may not go below zero.
    Limit,
    /// The offset is the joint's position, and is driven within its limits.
    Motor(Freedom),
    Spring {
        stiffness: f64,
        damping: f64,
    },
}

/// The most axes that a joint has: two fixed, two limits and a motor.
pub(super) const MOST_AXES: usize = 5;

impl Joint {
    /// `anchors` are in world coordinates, as the bodies stand. For a hinge, a slider or a weld
    /// they are the same point.
    pub fn new(kind: JointKind, a: &Body, b: Option<&Body>, anchors: [DVec2; 2]) -> Self {
        let frames = [a.frame(), b.map_or(Frame::WORLD, Body::frame)];
        Joint {
            id: JointId::default(),
            kind,
            a: a.id,
            b: b.map(|body| body.id),
            anchors: [0, 1].map(|side| frames[side].to_local(anchors[side])),
            rest_angle: frames[0].angle - frames[1].angle,
            breaks: f64::INFINITY,
            collide: false,
            force: 0.0,
            removed: false,
        }
    }

    /// Its anchors in world coordinates, when its bodies are at `frames`.
    pub fn ends(&self, frames: [Frame; 2]) -> [DVec2; 2] {
        [0, 1].map(|side| frames[side].to_world(self.anchors[side]))
    }

    /// The angle of a hinge or a weld, the travel of a slider, or the distance between the ends.
    pub fn position(&self, frames: [Frame; 2]) -> f64 {
        let [a, b] = self.ends(frames);
        match self.kind {
            JointKind::Hinge(_) | JointKind::Weld => self.angle(&frames),
            JointKind::Slider { direction, .. } => frames[1].rotation.rotate(direction).dot(a - b),
            _ => a.distance(b),
        }
    }

    /// The distance from one centre to the other by way of the joint, when it is true.
    pub(super) fn reach(&self) -> f64 {
        let levers = self.anchors[0].length() + self.b.map_or(0.0, |_| self.anchors[1].length());
        match self.kind {
            JointKind::Rod { length } | JointKind::Rope { length } => levers + length,
            _ => levers,
        }
    }

    fn angle(&self, frames: &[Frame; 2]) -> f64 {
        frames[0].angle - frames[1].angle - self.rest_angle
    }

    /// Visits its axes, which are the same in number and order whatever the `frames`.
    #[inline(always)]
    pub(super) fn axes(&self, frames: &[Frame; 2], mut visit: impl FnMut(Axis)) {
        let arms = [0, 1].map(|side| frames[side].rotation.rotate(self.anchors[side]));
        let apart = (frames[0].origin - frames[1].origin) + (arms[0] - arms[1]);
        let along = |direction: DVec2, arms: [DVec2; 2]| Axis {
            jacobian: Jacobian::in_plane(direction, arms),
            offset: direction.dot(apart),
            rule: Rule::Fixed,
        };
        let turning =
            || Axis { jacobian: Jacobian::TURNING, offset: self.angle(frames), rule: Rule::Fixed };
        let stretch = |length: f64| {
            let axis = along(apart.normalize_or(DVec2::X), arms);
            Axis { offset: axis.offset - length, ..axis }
        };
        match self.kind {
            JointKind::Rod { length } => visit(stretch(length)),
            JointKind::Rope { length } => visit(stretch(length).limit(0.0, -1.0)),
            JointKind::Spring { length, stiffness, damping } => {
                visit(Axis { rule: Rule::Spring { stiffness, damping }, ..stretch(length) });
            }
            JointKind::Weld => {
                [along(DVec2::X, arms), along(DVec2::Y, arms), turning()]
                    .into_iter()
                    .for_each(visit);
            }
            JointKind::Hinge(freedom) => {
                [along(DVec2::X, arms), along(DVec2::Y, arms)].into_iter().for_each(&mut visit);
                freedom.axes(turning(), visit);
            }
            JointKind::Slider { direction, freedom } => {
                // The rail turns with `b`, which feels it where the anchor of `a` now is.
                let (rail, arms) =
                    (frames[1].rotation.rotate(direction), [arms[0], arms[1] + apart]);
                [along(rail.perp(), arms), turning()].into_iter().for_each(&mut visit);
                freedom.axes(along(rail, arms), visit);
            }
        }
    }

    /// Tells apart the joints of one pair, so that they are solved in the same order however they
    /// were made.
    pub(super) fn sort_key(&self) -> [f64; 8] {
        let kind = match self.kind {
            JointKind::Hinge(freedom) => [0.0, freedom.min, freedom.speed, freedom.effort],
            JointKind::Slider { direction, freedom } => {
                [1.0, direction.x, direction.y, freedom.speed]
            }
            JointKind::Weld => [2.0, 0.0, 0.0, 0.0],
            JointKind::Rod { length } => [3.0, length, 0.0, 0.0],
            JointKind::Rope { length } => [4.0, length, 0.0, 0.0],
            JointKind::Spring { length, stiffness, damping } => [5.0, length, stiffness, damping],
        };
        let [a, b] = self.anchors;
        [a.x, a.y, b.x, b.y, kind[0], kind[1], kind[2], kind[3]]
    }

    /// Whether every number is one that the solver can use.
    pub(super) fn is_sound(&self, most: f64) -> bool {
        let size = |value: f64| (0.0..=most).contains(&value);
        let sound_freedom = |Freedom { min, max, speed, effort }| {
            min <= max && min <= most && max >= -most && size(speed.abs()) && effort >= 0.0
        };
        let sound_kind = match self.kind {
            JointKind::Hinge(freedom) => sound_freedom(freedom),
            JointKind::Slider { direction, freedom } => {
                direction.is_normalized() && sound_freedom(freedom)
            }
            JointKind::Weld => true,
            JointKind::Rod { length } | JointKind::Rope { length } => size(length),
            JointKind::Spring { length, stiffness, damping } => {
                size(length) && size(stiffness.sqrt()) && size(damping.sqrt())
            }
        };
        sound_kind
            && Some(self.a) != self.b
            && self.anchors.iter().all(|anchor| size(anchor.length()))
            && self.rest_angle.is_finite()
            && self.breaks >= 0.0
            && self.force >= 0.0
    }
}

impl Axis {
    /// A stop at `offset`: from below if `side` is 1, and from above if it is -1.
    fn limit(self, offset: f64, side: f64) -> Self {
        let offset = (self.offset - offset) * side;
        Axis { jacobian: self.jacobian.scaled(side), offset, rule: Rule::Limit }
    }
}

impl Freedom {
    #[inline]
    fn axes(self, free: Axis, mut visit: impl FnMut(Axis)) {
        for (stop, side) in [(self.min, 1.0), (self.max, -1.0)] {
            if stop.is_finite() {
                visit(free.limit(stop, side));
            }
        }
        if self.effort > 0.0 {
            visit(Axis { rule: Rule::Motor(self), ..free });
        }
    }

    /// The motor's speed, cut down so that from `position` it passes no limit in `span`.
    pub(super) fn speed_within_limits(self, position: f64, span: f64) -> f64 {
        let (least, most) = ((self.min - position) / span, (self.max - position) / span);
        self.speed.min(most.max(0.0)).max(least.min(0.0))
    }
}
