//! A fan of rays, such as a laser scanner's.
//!
//! One ray searches a tree. A fan turns that about: it gathers what is in range once, and tries each
//! thing against only the rays that point at it. Either way the work is in proportion to the rays,
//! because a fan that would meet too much is cast one ray at a time.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;

use glam::DVec2;

use super::query::{cast_at_body, cast_at_face};
use super::tolerances::{BEARING_SLACK, TOUCH};
use super::{Frame, Ray, World, heading};
use crate::geometry::{Bounds, Path};

/// Fewer rays are quicker one at a time.
const FEWEST_SWEPT: usize = 64;
/// For each ray, the things in range and the tries at them that are worth sweeping.
const MOST_THINGS: usize = 8;
const MOST_TRIES: usize = 64;
/// A try at a body takes as long as this many at a wall.
const BODY_TRIES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Fan<'a> {
    /// The ray down the middle. The others differ only in angle.
    pub middle: Ray<'a>,
    pub count: usize,
    /// The angle from the first ray to the last.
    pub spread: f64,
}

impl Fan<'_> {
    /// How far a ray goes, by itself: to what it meets, or else its range.
    pub fn cast_one(&self, world: &World, ray: usize) -> f64 {
        let hit = world.raycast(Ray { angle: self.angle(ray), ..self.middle });
        hit.map_or(self.middle.range, |hit| hit.distance)
    }

    /// The same for all the rays, to within rounding, unless they are quicker one at a time.
    pub fn sweep(&self, world: &World) -> Option<Vec<f64>> {
        let Ray { origin, angle, range, radius, .. } = self.middle;
        if self.count < FEWEST_SWEPT || radius > 0.0 || self.spread <= 0.0 || self.spread > TAU {
            return None;
        }
        let (walls, bodies) = self.in_range(world)?;
        let (frame, step) =
            (Frame::new(origin, angle), heading(self.spread / (self.count - 1) as f64));
        let directions =
            std::iter::successors(Some(heading(self.angle(0))), |&last| Some(step.rotate(last)));
        let directions: Vec<_> = directions.take(self.count).collect();
        let path = |direction| Path { origin, direction, radius: 0.0 };

        let (mut distances, mut tries_left) = (vec![range; self.count], MOST_TRIES * self.count);
        for wall in walls
            .iter()
            .map(|&index| &world.walls()[index])
            .filter(|wall| self.middle.sees_wall(wall))
        {
            for rays in
                self.between(bearings_of_segment(frame.to_local(wall.a), frame.to_local(wall.b)))
            {
                tries_left = tries_left.checked_sub(rays.len())?;
                for (distance, &direction) in
                    distances[rays.clone()].iter_mut().zip(&directions[rays])
                {
                    let hit = cast_at_face(&path(direction), [wall.a, wall.b]);
                    *distance = hit.map_or(*distance, |hit| hit.distance.min(*distance));
                }
            }
        }
        for index in
            bodies.into_iter().filter(|&index| self.middle.sees_body(index, &world.bodies()[index]))
        {
            let body = &world.bodies()[index];
            let (centre, radius) =
                (frame.to_local(body.position.truncate()), body.hull.radius() + TOUCH);
            let nearest = centre.length() - radius;
            for rays in self.between(bearings_of_disc(centre, radius)) {
                tries_left = tries_left.checked_sub(BODY_TRIES * rays.len())?;
                for ray in rays {
                    if distances[ray] > nearest
                        && let Some(hit) = cast_at_body(&path(directions[ray]), body)
                    {
                        distances[ray] = distances[ray].min(hit.distance);
                    }
                }
            }
        }
        Some(distances)
    }

    fn angle(&self, ray: usize) -> f64 {
        let share = if self.count > 1 { ray as f64 / (self.count - 1) as f64 - 0.5 } else { 0.0 };
        self.middle.angle + self.spread * share
    }

    /// The indices of the walls and of the bodies that the rays might reach, if they are few enough.
    fn in_range(&self, world: &World) -> Option<(Vec<usize>, Vec<usize>)> {
        let Ray { origin, range, walls, bodies, .. } = self.middle;
        let (area, most) = (Bounds::of_disc(origin, range + TOUCH), MOST_THINGS * self.count);
        let walls = if walls { world.0.walls.tree().collect(area, most)? } else { Vec::new() };
        // Which way a fan is cast must not depend on how fresh the index of the bodies is, so they
        // are counted whether in range or not.
        let few = world.bodies().len() <= most;
        let bodies =
            if bodies { few.then(|| world.bodies_reaching(origin, range))? } else { Vec::new() };
        Some((walls, bodies))
    }

    /// The rays whose bearings from the middle lie in `low..high`, which may wrap round behind.
    fn between(&self, [low, high]: [f64; 2]) -> impl Iterator<Item = Range<usize>> {
        let (per_radian, half, count) =
            ((self.count - 1) as f64 / self.spread, 0.5 * self.spread, self.count);
        let (low, high) = (low - BEARING_SLACK + half, high + BEARING_SLACK + half);
        let turns: &[f64] =
            if low < half - PI || high > half + PI { &[-TAU, 0.0, TAU] } else { &[0.0] };
        let first_past = move |bearing: f64| ((bearing * per_radian + 1.0) as usize).min(count);
        turns
            .iter()
            .map(move |turn| first_past(low + turn)..first_past(high + turn))
            .filter(|rays| !rays.is_empty())
    }
}

const ALL_ROUND: [f64; 2] = [-PI, PI];

/// The least and the greatest bearing of a segment, from the origin.
fn bearings_of_segment(a: DVec2, b: DVec2) -> [f64; 2] {
    // From nearer than this, the slack at a wall's ends would span more than that of a bearing.
    const NEAR: f64 = 10.0 * TOUCH / BEARING_SLACK;
    let (from, to) = (bearing(a), bearing(b));
    let (low, high) = (from.min(to), from.max(to));
    let is_beside = (high - low - PI).abs() < 2.0 * BEARING_SLACK;
    if is_beside || a.length_squared().min(b.length_squared()) < NEAR * NEAR {
        ALL_ROUND
    } else if high - low < PI {
        [low, high]
    } else {
        [high, low + TAU]
    }
}

fn bearings_of_disc(centre: DVec2, radius: f64) -> [f64; 2] {
    let tangent_squared = centre.length_squared() - radius * radius;
    if tangent_squared <= 0.0 {
        return ALL_ROUND;
    }
    let (middle, half) = (bearing(centre), bearing(DVec2::new(tangent_squared.sqrt(), radius)));
    [middle - half, middle + half]
}

/// `atan2` to within 1e-4, and several times quicker.
#[inline]
fn bearing(point: DVec2) -> f64 {
    let DVec2 { x, y } = point.abs();
    let slope = x.min(y) / x.max(y);
    let squared = slope * slope;
    let angle =
        slope * (0.999_214 + squared * (-0.321_175 + squared * (0.146_264 - 0.038_987 * squared)));
    let angle = if y > x { FRAC_PI_2 - angle } else { angle };
    (if point.x < 0.0 { PI - angle } else { angle }).copysign(point.y)
}
