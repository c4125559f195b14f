//! A body.

use super::each;
use super::filter::Filter;
use crate::physics::{self, BodyId, Compound, Polygon, PolygonError};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Body {
    id: u32,
    name: Option<String>,
    position: [f64; 3],
    velocity: [f64; 3],
    angle: f64,
    spin: f64,
    hull: CheckedHull,
    mass: f64,
    reacts: bool,
    placed: bool,
    uniform: [f64; 3],
    contributions: Contributions,
    limits: Limits,
    #[serde(default)]
    ground_friction: f64,
    #[serde(default)]
    filter: Option<Filter>,
    #[serde(default)]
    fixed_angle: bool,
    #[serde(default)]
    surface_speed: f64,
}

impl From<&physics::Body> for Body {
    fn from(body: &physics::Body) -> Self {
        Self {
            id: body.id.0,
            name: body.name.as_deref().map(Into::into),
            position: body.position.into(),
            velocity: body.velocity.into(),
            angle: body.angle,
            spin: body.spin,
            hull: CheckedHull(body.hull.clone()),
            mass: body.mass,
            reacts: body.reacts,
            placed: body.placed,
            uniform: body.uniform.into(),
            contributions: (&body.contributions).into(),
            limits: (&body.limits).into(),
            ground_friction: body.ground_friction,
            filter: body.filter.as_deref().map(Into::into),
            fixed_angle: body.fixed_angle,
            surface_speed: body.surface_speed,
        }
    }
}

impl From<Body> for physics::Body {
    fn from(body: Body) -> Self {
        let mut made = Self::new(body.hull.0, body.mass);
        made.id = BodyId(body.id);
        made.name = body.name.map(Into::into);
        made.position = body.position.into();
        made.velocity = body.velocity.into();
        made.angle = body.angle;
        made.spin = body.spin;
        made.reacts = body.reacts;
        made.placed = body.placed;
        made.uniform = body.uniform.into();
        made.contributions = body.contributions.into();
        made.limits = body.limits.into();
        made.ground_friction = body.ground_friction;
        made.filter = body.filter.map(Into::into);
        (made.fixed_angle, made.surface_speed) = (body.fixed_angle, body.surface_speed);
        made
    }
}

#[derive(Debug, Serialize, Deserialize)]
enum Hull {
    Sphere {
        radius: f64,
    },
    Box {
        length: f64,
        width: f64,
        height: f64,
    },
    /// The points are as the script gave them.
    Polygon {
        points: Vec<[f64; 2]>,
        rounding: f64,
        height: f64,
    },
    Compound(Vec<Shape>),
}

/// One point makes a disc. They are in the frame that the script gave them in.
#[derive(Debug, Serialize, Deserialize)]
struct Shape {
    points: Vec<[f64; 2]>,
    rounding: f64,
    height: f64,
}

/// Stored as a [`Hull`]. Points that make no hull are refused as the file is read.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Hull", into = "Hull")]
struct CheckedHull(physics::Hull);

impl From<CheckedHull> for Hull {
    fn from(CheckedHull(hull): CheckedHull) -> Self {
        match hull {
            physics::Hull::Sphere { radius } => Self::Sphere { radius },
            physics::Hull::Box { length, width, height } => Self::Box { length, width, height },
            physics::Hull::Polygon(polygon) => Self::Polygon {
                points: each(polygon.points().iter().copied()),
                rounding: polygon.rounding(),
                height: polygon.height(),
            },
            physics::Hull::Compound(compound) => {
                let stored = |&physics::Shape { ref points, rounding, height }| Shape {
                    points: each(points.iter().copied()),
                    rounding,
                    height,
                };
                Self::Compound(compound.shapes().iter().map(stored).collect())
            }
        }
    }
}

impl TryFrom<Hull> for CheckedHull {
    type Error = PolygonError;

    fn try_from(hull: Hull) -> Result<Self, PolygonError> {
        Ok(Self(match hull {
            Hull::Sphere { radius } => physics::Hull::Sphere { radius },
            Hull::Box { length, width, height } => physics::Hull::Box { length, width, height },
            Hull::Polygon { points, rounding, height } => {
                physics::Hull::Polygon(Polygon::new(&each(points), rounding, height)?.into())
            }
            Hull::Compound(shapes) => {
                let loaded = |Shape { points, rounding, height }| physics::Shape {
                    points: each(points),
                    rounding,
                    height,
                };
                let compound = Compound::new(shapes.into_iter().map(loaded).collect());
                physics::Hull::Compound(compound.map_err(|(_, why)| why)?.into())
            }
        }))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Contributions {
    field: [f64; 3],
    controller: [f64; 3],
    collision: [f64; 3],
}

impl From<&physics::Contributions> for Contributions {
    fn from(parts: &physics::Contributions) -> Self {
        Self {
            field: parts.field.into(),
            controller: parts.controller.into(),
            collision: parts.collision.into(),
        }
    }
}

impl From<Contributions> for physics::Contributions {
    fn from(parts: Contributions) -> Self {
        Self {
            field: parts.field.into(),
            controller: parts.controller.into(),
            collision: parts.collision.into(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Limits {
    grip: f64,
    air_grip: f64,
    top_speed: f64,
    top_spin: f64,
}

impl From<&physics::Limits> for Limits {
    fn from(limits: &physics::Limits) -> Self {
        Self {
            grip: limits.grip,
            air_grip: limits.air_grip,
            top_speed: limits.top_speed,
            top_spin: limits.top_spin,
        }
    }
}

impl From<Limits> for physics::Limits {
    fn from(limits: Limits) -> Self {
        Self {
            grip: limits.grip,
            air_grip: limits.air_grip,
            top_speed: limits.top_speed,
            top_spin: limits.top_spin,
        }
    }
}
