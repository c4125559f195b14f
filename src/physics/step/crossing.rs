//! When a mover crosses the edge of a pad.

use glam::DVec2;

use super::tick::Tick;
use crate::physics::ids::MoverId;
use crate::physics::shape::Gauge;
use crate::physics::shape::sweep::{Approach, Overlap, SWEEP_STEPS};
use crate::physics::tolerances::PAD_DETAIL;
use crate::physics::{Frame, Pad};

/// A mover and a pad, from the present instant on.
pub struct Passage<'a, 't> {
    pub tick: &'a Tick<'t>,
    pub id: MoverId,
    pub pad: &'a Pad,
    /// What the pad rides on, or [`MoverId::FIXED`].
    pub carrier: MoverId,
}

impl Passage<'_, '_> {
    /// Whether the mover is low enough to be noticed.
    pub fn is_low(&self) -> bool {
        let mover = &self.tick.movers[self.id];
        if mover.flight.grounded() || self.pad.height == 0.0 {
            return mover.flight.grounded();
        }
        let course = mover.flight.course(self.tick.now);
        let room = self.pad.height - course.position.z;
        if room.abs() <= mover.slack { course.velocity.z <= 0.0 } else { room > 0.0 }
    }

    /// How long until the mover passes the pad's height, up or down. Landings are events already.
    pub fn until_level(&self) -> Option<f64> {
        let flight = &self.tick.movers[self.id].flight;
        if flight.grounded() || self.pad.height == 0.0 || self.pad.height == f64::INFINITY {
            return None;
        }
        let (course, side) = (flight.course(self.tick.now), if self.is_low() { -1.0 } else { 1.0 });
        let gap = (side * (course.position.z - self.pad.height)).max(0.0);
        let gauge =
            Gauge { gap, rate: side * course.velocity.z, curve: side * course.acceleration.z };
        Some(gauge.closes_after()).filter(|wait| *wait > 0.0)
    }

    /// Whether the mover is over the pad, at whatever height.
    pub fn is_over(&self) -> bool {
        self.gap(0.0) <= self.tick.movers[self.id].slack
    }

    /// How long until it crosses the edge, from `inside` or from outside, if it does in this tick.
    pub fn until_edge(&self, inside: bool) -> Option<f64> {
        let (mover, span) = (&self.tick.movers[self.id], self.tick.span());
        let round = self.pad.corners.is_none() && (mover.sphere || !self.pad.touches_hull);
        if !round || self.carrier != MoverId::FIXED {
            return self.search(if inside { -1.0 } else { 1.0 });
        }
        let course = mover.flight.course(self.tick.now);
        let approach = Approach {
            offset: (course.position.truncate() - self.pad.centre).extend(0.0),
            velocity: course.velocity.with_z(0.0),
            acceleration: course.acceleration.with_z(0.0),
            radius: self.pad.radius + if self.pad.touches_hull { mover.radius } else { 0.0 },
            slack: mover.slack,
        };
        if inside { approach.leaves(span) } else { approach.enters(span, Overlap::Meets) }
    }

    /// See [`Pad::gap`].
    fn gap(&self, elapsed: f64) -> f64 {
        let pose = self.pad_pose(elapsed);
        let of_part = |part| {
            let mut solid = self.tick.solid(self.id, part).after(elapsed);
            solid.centre.z = 0.0;
            self.pad.gap(pose, &solid)
        };
        self.pad.parts_of(self.tick.body(self.id)).map(of_part).fold(f64::INFINITY, f64::min)
    }

    fn pad_pose(&self, elapsed: f64) -> (DVec2, f64) {
        let Some(mount) = self.pad.mount.filter(|_| self.carrier != MoverId::FIXED) else {
            return (self.pad.centre, self.pad.angle);
        };
        let flight = self.tick.movers[self.carrier].flight_at(self.tick.now + elapsed);
        mount.pose(&Frame::new(flight.position.truncate(), flight.angle))
    }

    /// A bound on how fast the gap can change.
    fn speed(&self) -> f64 {
        let (mover, carrier) = (&self.tick.movers[self.id], &self.tick.movers[self.carrier]);
        let (own, other) =
            (mover.flight.course(self.tick.now), carrier.flight.course(self.tick.now));
        let arm = self.pad.radius + self.pad.mount.map_or(0.0, |mount| mount.offset.length());
        let corners = if self.pad.touches_hull && !mover.sphere { mover.radius } else { 0.0 };
        (own.velocity - other.velocity).truncate().length()
            + (own.acceleration - other.acceleration).truncate().length() * self.tick.span()
            + mover.flight.turning().abs() * corners
            + carrier.flight.turning().abs() * arm
    }

    /// Steps as far as the gap proves safe until it changes sign, and then halves the last step.
    /// `side` is the sign that it has to begin with. Along an edge the least step keeps doubling.
    fn search(&self, side: f64) -> Option<f64> {
        let (span, speed, slack) =
            (self.tick.span(), self.speed(), self.tick.movers[self.id].slack);
        let room_at = |elapsed| side * self.gap(elapsed);
        let (mut time, mut room, mut least) = (0.0, room_at(0.0), PAD_DETAIL * self.pad.radius);
        let mut before = 0.0;
        for step in 0.. {
            if room < -slack {
                break;
            } else if time >= span || speed == 0.0 {
                return None;
            }
            if room < least || step > SWEEP_STEPS {
                least *= 2.0;
            }
            (before, time) = (time, (time + room.max(least) / speed).min(span));
            room = room_at(time);
        }
        for _ in 0..if time > 0.0 { f64::MANTISSA_DIGITS } else { 0 } {
            let middle = before.midpoint(time);
            *if room_at(middle) < 0.0 { &mut time } else { &mut before } = middle;
        }
        Some(time)
    }
}
