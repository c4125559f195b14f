//! A joint.

use crate::physics::{self, BodyId, JointId, JointKind};
use glam::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Joint {
    id: u32,
    kind: Kind,
    a: u32,
    b: Option<u32>,
    /// In the frame of each body.
    anchors: [[f64; 2]; 2],
    rest_angle: f64,
    breaks: f64,
    collide: bool,
    force: f64,
    #[serde(default)]
    winch: Option<Winch>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Winch {
    speed: f64,
    force: f64,
    min: f64,
    max: f64,
}

#[derive(Debug, Serialize, Deserialize)]
enum Kind {
    Hinge(Freedom),
    Slider { direction: [f64; 2], freedom: Freedom },
    Wheel { direction: [f64; 2], freedom: Freedom },
    Gear { ratio: f64 },
    Weld,
    Rod { length: f64 },
    Rope { length: f64 },
    Spring { length: f64, stiffness: f64, damping: f64 },
}

#[derive(Debug, Serialize, Deserialize)]
struct Freedom {
    min: f64,
    max: f64,
    speed: f64,
    effort: f64,
    #[serde(default)]
    stiffness: f64,
    #[serde(default)]
    damping: f64,
    #[serde(default)]
    target: f64,
}

impl From<&physics::Joint> for Joint {
    fn from(joint: &physics::Joint) -> Self {
        let stored = |physics::Freedom { min, max, speed, effort, stiffness, damping, target }| {
            Freedom { min, max, speed, effort, stiffness, damping, target }
        };
        let kind = match joint.kind {
            JointKind::Hinge(freedom) => Kind::Hinge(stored(freedom)),
            JointKind::Slider { direction, freedom } => {
                Kind::Slider { direction: direction.into(), freedom: stored(freedom) }
            }
            JointKind::Wheel { direction, freedom } => {
                Kind::Wheel { direction: direction.into(), freedom: stored(freedom) }
            }
            JointKind::Gear { ratio } => Kind::Gear { ratio },
            JointKind::Weld => Kind::Weld,
            JointKind::Rod { length } => Kind::Rod { length },
            JointKind::Rope { length } => Kind::Rope { length },
            JointKind::Spring { length, stiffness, damping } => {
                Kind::Spring { length, stiffness, damping }
            }
        };
        let physics::Joint { rest_angle, breaks, collide, force, .. } = *joint;
        let (id, a, b) = (joint.id.0, joint.a.0, joint.b.map(|body| body.0));
        Self {
            id,
            kind,
            a,
            b,
            anchors: joint.anchors.map(Into::into),
            rest_angle,
            breaks,
            collide,
            force,
            winch: Some(joint.winch)
                .filter(|winch| *winch != physics::Winch::default())
                .map(|physics::Winch { speed, force, min, max }| Winch { speed, force, min, max }),
        }
    }
}

impl From<Joint> for physics::Joint {
    fn from(joint: Joint) -> Self {
        let Joint { id, kind, a, b, anchors, rest_angle, breaks, collide, force, winch } = joint;
        let winch =
            winch.map(|Winch { speed, force, min, max }| physics::Winch { speed, force, min, max });
        let winch = winch.unwrap_or_default();
        let loaded = |Freedom { min, max, speed, effort, stiffness, damping, target }| {
            physics::Freedom { min, max, speed, effort, stiffness, damping, target }
        };
        let kind = match kind {
            Kind::Hinge(freedom) => JointKind::Hinge(loaded(freedom)),
            Kind::Slider { direction, freedom } => {
                JointKind::Slider { direction: direction.into(), freedom: loaded(freedom) }
            }
            Kind::Wheel { direction, freedom } => {
                JointKind::Wheel { direction: direction.into(), freedom: loaded(freedom) }
            }
            Kind::Gear { ratio } => JointKind::Gear { ratio },
            Kind::Weld => JointKind::Weld,
            Kind::Rod { length } => JointKind::Rod { length },
            Kind::Rope { length } => JointKind::Rope { length },
            Kind::Spring { length, stiffness, damping } => {
                JointKind::Spring { length, stiffness, damping }
            }
        };
        let (id, a, b, anchors) = (JointId(id), BodyId(a), b.map(BodyId), anchors.map(DVec2::from));
        Self { id, kind, a, b, anchors, rest_angle, winch, breaks, collide, force, removed: false }
    }
}
