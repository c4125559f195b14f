//! A fan of rays, such as a laser scanner's.
//!
//! One ray searches a tree. A fan turns that about: it gathers what is near, and tries each thing
//! against only the rays that point at it. Then it looks further off, but only where some ray is
//! still going. The work is in proportion to the rays, because a fan that would meet too much is
//! cast one ray at a time.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;

use glam::DVec2;

use super::query::cast_at_body;
use super::tolerances::{BEARING_SLACK, TOUCH};
use super::{Frame, Ray, Wall, World, heading};
use crate::geometry::{Bounds, Path};

/// Fewer rays are quicker one at a time.
const FEWEST_SWEPT: usize = 64;
/// A sweep gives up past this many walls or bodies, or this many intersection tests, for each ray.
const MOST_THINGS: usize = 8;
const MOST_TRIES: usize = 64;
/// A test against a body costs as much as this many against a wall.
const BODY_TRIES: usize = 16;

/// How far each look for walls reaches, as a share of the range.
const RINGS: [f64; 3] = [0.125, 0.35, 1.0];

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

    /// The same for all the rays, to within rounding. `None` if they are quicker one at a time.
    pub fn sweep(&self, world: &World) -> Option<Vec<f64>> {
        let Ray { origin, angle, range, radius, walls, bodies, .. } = self.middle;
        if self.count < FEWEST_SWEPT || radius > 0.0 || self.spread <= 0.0 || self.spread > TAU {
            return None;
        }
        let mut sweep = Sweep {
            fan: self,
            frame: Frame::new(origin, angle),
            directions: self.directions(),
            distances: vec![range; self.count],
            tries_left: MOST_TRIES * self.count,
        };
        if walls {
            sweep.walls(world)?;
        }
        if bodies {
            sweep.bodies(world)?;
        }
        Some(sweep.distances)
    }

    /// Each is an earlier one, turned. That is several times quicker than a sine and a cosine.
    fn directions(&self) -> Vec<DVec2> {
        const STRIDE: usize = 8;
        let turn = heading(STRIDE as f64 * self.spread / (self.count - 1) as f64);
        let mut directions = vec![DVec2::ZERO; self.count];
        (0..STRIDE).for_each(|ray| directions[ray] = heading(self.angle(ray)));
        (STRIDE..self.count)
            .for_each(|ray| directions[ray] = turn.rotate(directions[ray - STRIDE]));
        directions
    }

    fn angle(&self, ray: usize) -> f64 {
        let share = if self.count > 1 { ray as f64 / (self.count - 1) as f64 - 0.5 } else { 0.0 };
        self.middle.angle + self.spread * share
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

/// A sweep in progress. Its methods give `None` when it has become too costly.
struct Sweep<'a> {
    fan: &'a Fan<'a>,
    frame: Frame,
    directions: Vec<DVec2>,
    distances: Vec<f64>,
    tries_left: usize,
}

impl Sweep<'_> {
    fn walls(&mut self, world: &World) -> Option<()> {
        let Ray { origin, range, .. } = self.fan.middle;
        let mut area = Bounds::of_disc(origin, RINGS[0] * range);
        for (ring, share) in RINGS.into_iter().enumerate() {
            if ring > 0 {
                area = self.still_crossed(RINGS[ring - 1] * range, share * range);
            }
            if area == Bounds::EMPTY {
                break;
            }
            let found =
                world.0.walls.tree().collect(area.grown(TOUCH), MOST_THINGS * self.fan.count)?;
            for wall in found.into_iter().map(|index| &world.walls()[index]) {
                if self.fan.middle.sees_wall(wall) {
                    self.wall(wall)?;
                }
            }
        }
        Some(())
    }

    /// Holds all that the rays have yet to cross between two distances.
    fn still_crossed(&self, near: f64, far: f64) -> Bounds {
        let going =
            self.distances.iter().zip(&self.directions).filter(|(distance, _)| **distance > near);
        let ways = Bounds::around_or_empty(going.map(|(_, &direction)| direction));
        let at = |distance: f64| Bounds {
            min: self.frame.origin + ways.min * distance,
            max: self.frame.origin + ways.max * distance,
        };
        if ways == Bounds::EMPTY { ways } else { at(near).union(at(far)) }
    }

    #[inline]
    fn wall(&mut self, wall: &Wall) -> Option<()> {
        let bearings =
            bearings_of_segment(self.frame.to_local(wall.a), self.frame.to_local(wall.b));
        let (a, b) = (wall.a - self.frame.origin, wall.b - self.frame.origin);
        let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
        let (span, along) = (a.perp_dot(b), b - a);
        for rays in self.fan.between(bearings) {
            self.tries_left = self.tries_left.checked_sub(rays.len())?;
            for (distance, direction) in
                self.distances[rays.clone()].iter_mut().zip(&self.directions[rays])
            {
                // Two walls that share an end do the same sum for it, so no ray slips between them.
                let meets = (a.perp_dot(*direction) >= 0.0) & (b.perp_dot(*direction) <= 0.0);
                let found = span / direction.perp_dot(along);
                *distance =
                    if meets & (found >= 0.0) & (found < *distance) { found } else { *distance };
            }
        }
        Some(())
    }

    fn bodies(&mut self, world: &World) -> Option<()> {
        let Ray { origin, range, .. } = self.fan.middle;
        // Counting only those in range would mean finding them first.
        if world.bodies().len() > MOST_THINGS * self.fan.count {
            return None;
        }
        for index in world.bodies_reaching(origin, range) {
            let body = &world.bodies()[index];
            if !self.fan.middle.sees_body(index, body) {
                continue;
            }
            let (centre, radius) =
                (self.frame.to_local(body.position.truncate()), body.hull.radius() + TOUCH);
            let nearest = centre.length() - radius;
            for rays in self.fan.between(bearings_of_disc(centre, radius)) {
                self.tries_left = self.tries_left.checked_sub(BODY_TRIES * rays.len())?;
                for ray in rays {
                    let path = Path { origin, direction: self.directions[ray], radius: 0.0 };
                    if self.distances[ray] > nearest
                        && let Some(hit) = cast_at_body(&path, body)
                    {
                        self.distances[ray] = self.distances[ray].min(hit.distance);
                    }
                }
            }
        }
        Some(())
    }
}

const ALL_ROUND: [f64; 2] = [-PI, PI];

/// The least and the greatest bearing of a segment, from the origin.
fn bearings_of_segment(a: DVec2, b: DVec2) -> [f64; 2] {
    let (from, to) = (bearing(a), bearing(b));
    let (low, high) = (from.min(to), from.max(to));
    let is_beside = (high - low - PI).abs() < 2.0 * BEARING_SLACK;
    if is_beside || a == DVec2::ZERO || b == DVec2::ZERO {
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
