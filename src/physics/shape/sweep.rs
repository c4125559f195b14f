//! When two moving shapes first meet.
//!
//! Every sweep here guarantees that, up to the time it returns, the shapes sink no further than
//! their slack past touching, or past the overlap that they began with. It advances only as far as
//! a [`Gauge`] proves safe, which converges like Newton's method, and is exact at once when nothing
//! turns or accelerates. If it runs out of steps it returns the time reached, at which the shapes
//! may not touch. A graze that would go no deeper than the slack is not a meeting, so nothing
//! catches on a surface that it is sliding along.

use glam::DVec3;

use super::gauge::Gauge;
use super::plane::{Plane, Planes};
use super::solid::Solid;

/// The steps of one sweep, after which it is taken up again as an event of its own. An impact
/// takes about five; only a box that turns many times in a tick needs more.
pub const SWEEP_STEPS: usize = 64;

/// What to make of overlap.
#[derive(Clone, Copy, Debug)]
pub enum Overlap {
    /// It is a meeting, at once.
    Meets,
    /// Support is parting it: the shapes meet only when it deepens, and is past this allowance.
    Allowed(f64),
}

impl Overlap {
    /// The share of its allowance by which an overlap may always deepen.
    pub const LEEWAY: f64 = 0.25;

    /// The gap at which shapes that start with `gap` meet, or `None` if they do so already.
    #[inline]
    fn floor(self, gap: f64, slack: f64) -> Option<f64> {
        match self {
            Overlap::Meets => (gap >= -slack).then_some(gap.min(0.0)),
            Overlap::Allowed(depth) => Some((gap - Self::LEEWAY * depth).min(-depth)),
        }
    }
}

/// The motion of a point, seen from the centre of a sphere.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    pub offset: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
    pub radius: f64,
    pub slack: f64,
}

impl Approach {
    /// When the point enters the sphere, if it does within `span`.
    #[inline(always)]
    pub fn enters(&self, span: f64, overlap: Overlap) -> Option<f64> {
        let gap = self.gap(self.offset);
        let Some(floor) = overlap.floor(gap, self.slack) else { return Some(0.0) };
        if self.acceleration != DVec3::ZERO {
            return self.crosses(span, floor, 1.0);
        }
        let (closing, speed_squared) =
            (-self.offset.dot(self.velocity), self.velocity.length_squared());
        if closing <= 0.0 {
            return None;
        }
        let nearest = self.offset + self.velocity * (closing / speed_squared).min(span);
        if self.gap(nearest) >= floor - self.slack {
            return None;
        }
        if gap - floor <= self.slack {
            return Some(0.0);
        }
        // The cross product keeps the discriminant precise for a small sphere far away.
        let reach_squared = self.radius * (self.radius + 2.0 * floor);
        let aside = self.offset.cross(self.velocity).length_squared();
        let root = (speed_squared * reach_squared - aside).max(0.0).sqrt();
        Some(2.0 * self.radius * (gap - floor) / (closing + root))
    }

    /// When the point leaves the sphere, if it does within `span`.
    pub fn leaves(&self, span: f64) -> Option<f64> {
        match Overlap::Meets.floor(-self.gap(self.offset), self.slack) {
            Some(floor) => self.crosses(span, floor, -1.0),
            None => Some(0.0),
        }
    }

    /// Near the surface this is the distance from it; but it is a polynomial in time.
    #[inline]
    fn gap(&self, offset: DVec3) -> f64 {
        (offset.length_squared() - self.radius * self.radius) / (2.0 * self.radius)
    }

    /// `side` is 1 from the outside, and -1 from the inside.
    fn crosses(&self, span: f64, floor: f64, side: f64) -> Option<f64> {
        let pull = self.acceleration;
        advance(span, |elapsed| {
            let velocity = self.velocity + pull * elapsed;
            let offset = self.offset + (self.velocity + 0.5 * elapsed * pull) * elapsed;
            let left = span - elapsed;
            // The gap is a quartic, so its third and fourth derivatives bound its second.
            let change = (3.0 * side * velocity.dot(pull) * left).min(0.0)
                + (1.5 * side * pull.length_squared() * left * left).min(0.0);
            let gauge = Gauge {
                gap: side * self.gap(offset) - floor,
                rate: side * offset.dot(velocity) / self.radius,
                curve: (side * (velocity.length_squared() + offset.dot(pull)) + change)
                    / self.radius,
            };
            gauge.safe_for(left, self.slack)
        })
    }
}

/// When two solids meet, if they do within `span`. One is not a sphere; only `b` may be a wall.
pub fn solids(a: &Solid, b: &Solid, span: f64, overlap: Overlap) -> Option<f64> {
    let slack = a.slack.max(b.slack);
    let start = Planes::between(a, b);
    let widest = start.widest();
    let Some(floor) = overlap.floor(widest.gap, slack) else { return Some(0.0) };
    // Most pairs are proved to miss by holding that plane still, as if each spun straight at it.
    let rough = Gauge {
        gap: widest.gap - floor - slack,
        rate: widest.normal.dot(a.velocity - b.velocity)
            - (a.spin.abs() * a.radius + b.spin.abs() * b.radius),
        curve: widest.normal.dot(a.acceleration - b.acceleration),
    };
    if rough.gap > 0.0 && rough.stays_open_for(span) {
        return None;
    }
    advance(span, |elapsed| {
        if elapsed == 0.0 {
            return safe_step(a, b, &start, floor, span);
        }
        let (a, b) = (a.after(elapsed), b.after(elapsed));
        safe_step(&a, &b, &Planes::between(&a, &b), floor, span - elapsed)
    })
}

/// The longest time, up to `left`, for which any one plane keeps the solids apart.
fn safe_step(a: &Solid, b: &Solid, planes: &Planes, floor: f64, left: f64) -> f64 {
    let slack = a.slack.max(b.slack);
    let safe_for = |plane: &Plane, span: f64| {
        let mut safe = 0.0;
        if plane.gap - floor >= -slack {
            safe = span;
            plane.gauges(a, b, span, |gauge| {
                safe = Gauge { gap: gauge.gap - floor, ..gauge }.safe_for(span, slack).min(safe);
            });
        }
        safe
    };
    let horizon = a.horizon(b, left);
    let mut best: f64 = 0.0;
    for plane in &planes.0 {
        best = best.max(safe_for(plane, horizon));
        if best >= left {
            return left;
        }
    }
    best.max(safe_for(&Plane::shortcut(a, b), left))
}

/// Steps through `span` by what `safe_from` allows at each time, until it allows nothing.
#[inline]
fn advance(span: f64, mut safe_from: impl FnMut(f64) -> f64) -> Option<f64> {
    let mut elapsed = 0.0;
    for _ in 0..SWEEP_STEPS {
        let step = safe_from(elapsed);
        if step >= span - elapsed {
            return None;
        }
        if step == 0.0 {
            break;
        }
        elapsed += step;
    }
    Some(elapsed)
}
