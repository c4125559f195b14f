//! Contacts that lie in the plane, side by side. The two points of a contact are solved together and
//! exactly, so a box does not rock.

use glam::DVec2;
use wide::f32x4;

use super::SolverBody;
use super::lanes::{LANES, Lanes, Motion};
use crate::physics::tolerances::DISTINCT_POINTS;

/// A contact of one or two points whose normal and friction lie in the plane.
#[derive(Clone, Copy, Debug)]
pub struct FlatContact {
    pub bodies: [u32; 2],
    pub normal: DVec2,
    /// The moment arms about each body: of the normal at each point, and then of friction.
    pub arms: [[f64; 2]; 3],
    /// How fast each point may close in one substep, to end it touching.
    pub room: [f64; 2],
    pub friction: f64,
    /// The rate along the surface that friction aims for.
    pub belt_speed: f64,
    /// In one substep: at each point, and then of friction.
    pub impulses: [f64; 3],
    pub two_points: bool,
}

#[derive(Clone, Copy, Default)]
struct WideRow {
    arms: [Lanes; 2],
    mass: Lanes,
    impulse: Lanes,
    /// The sum of its impulses over the substeps.
    total: Lanes,
    /// For a point, as [`FlatContact::room`]; for friction, the coefficient.
    limit: Lanes,
}

#[derive(Clone, Copy, Default)]
pub struct ContactBatch {
    bodies: [[u32; LANES]; 2],
    two_points: bool,
    /// Whether any lane has friction.
    rough: bool,
    normal: [Lanes; 2],
    inverse_mass: [Lanes; 2],
    inverse_inertia: [Lanes; 2],
    friction: WideRow,
    belt_speed: Lanes,
    first: WideRow,
    second: WideRow,
    /// The entries of the two points' matrix: each with itself, and with the other.
    couplings: [Lanes; 3],
    /// Zero where the points are too close together to tell apart.
    inverse_determinant: Lanes,
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn start(batches: &mut [ContactBatch], bodies: &mut [f32x4]) {
    for batch in batches {
        batch.weigh();
        let mut motion = Motion::gather(bodies, &batch.bodies);
        let [x, y] = batch.normal;
        batch.apply(&mut motion, [-y, x], &batch.friction, batch.friction.impulse);
        batch.apply(&mut motion, batch.normal, &batch.first, batch.first.impulse);
        batch.apply(&mut motion, batch.normal, &batch.second, batch.second.impulse);
        motion.scatter(bodies, &batch.bodies);
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn iterate(batches: &mut [ContactBatch], bodies: &mut [f32x4]) {
    for batch in batches {
        let mut motion = Motion::gather(bodies, &batch.bodies);
        if batch.rough {
            batch.solve_friction(&mut motion);
        }
        if batch.two_points {
            batch.solve_two_points(&mut motion);
        } else {
            batch.solve_one_point(&mut motion);
        }
        motion.scatter(bodies, &batch.bodies);
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn work(batches: &[ContactBatch], units: &[[f64; LANES]], bodies: &[f32x4]) -> f64 {
    let mut sum = 0.0;
    for (batch, units) in batches.iter().zip(units) {
        let (motion, [x, y]) = (Motion::gather(bodies, &batch.bodies), batch.normal);
        let work = (motion.rate([-y, x], batch.friction.arms) - batch.belt_speed)
            * batch.friction.total
            + motion.rate(batch.normal, batch.first.arms) * batch.first.total
            + motion.rate(batch.normal, batch.second.arms) * batch.second.total;
        sum += work.weighted_sum(units);
    }
    sum
}

impl WideRow {
    /// Takes a new impulse, and returns the change.
    #[inline(always)]
    fn take(&mut self, impulse: Lanes) -> Lanes {
        self.total = self.total + impulse;
        impulse - std::mem::replace(&mut self.impulse, impulse)
    }

    /// Uses up the room of a point that parts at `rate` through a substep.
    #[inline(always)]
    fn advance(&mut self, rate: Lanes) {
        self.limit = (self.limit + rate).max(Lanes::ZERO);
    }
}

impl ContactBatch {
    /// Returns the unit of the contact's impulses.
    #[inline(always)]
    pub fn fill(&mut self, lane: usize, contact: &FlatContact, bodies: &[SolverBody]) -> f64 {
        let inverse = [
            &bodies[contact.bodies[0] as usize].inverse_mass,
            &bodies[contact.bodies[1] as usize].inverse_mass,
        ];
        let per_unit = inverse[0].linear.x + inverse[1].linear.x;
        let unit = per_unit.recip();
        (self.two_points, self.belt_speed.0[lane]) =
            (contact.two_points, contact.belt_speed as f32);
        self.rough |= contact.friction > 0.0;
        for (side, inverse) in inverse.iter().enumerate() {
            self.bodies[side][lane] = contact.bodies[side];
            self.normal[side].0[lane] = contact.normal[side] as f32;
            self.inverse_mass[side].0[lane] = (inverse.linear.x * unit) as f32;
            self.inverse_inertia[side].0[lane] = (inverse.spin * unit) as f32;
        }
        let fill_row = |row: &mut WideRow, index: usize, limit: f64| {
            (row.arms[0].0[lane], row.arms[1].0[lane]) =
                (contact.arms[index][0] as f32, contact.arms[index][1] as f32);
            (row.impulse.0[lane], row.limit.0[lane]) =
                ((contact.impulses[index] * per_unit) as f32, limit as f32);
        };
        fill_row(&mut self.first, 0, contact.room[0]);
        fill_row(&mut self.friction, 2, contact.friction);
        if contact.two_points {
            fill_row(&mut self.second, 1, contact.room[1]);
        }
        unit
    }

    #[inline(always)]
    pub fn impulses(&self, lane: usize, unit: f64) -> ([f64; 3], f64) {
        let of = |lanes: &Lanes| f64::from(lanes.0[lane]) * unit;
        let last = [of(&self.first.impulse), of(&self.second.impulse), of(&self.friction.impulse)];
        (last, of(&self.first.total) + of(&self.second.total))
    }

    #[inline(always)]
    fn coupling(&self, one: &WideRow, other: &WideRow) -> Lanes {
        (self.inverse_mass[0] + self.inverse_mass[1])
            + (self.inverse_inertia[0] * one.arms[0] * other.arms[0]
                + self.inverse_inertia[1] * one.arms[1] * other.arms[1])
    }

    #[inline(always)]
    fn weigh(&mut self) {
        self.friction.mass = self.coupling(&self.friction, &self.friction).recip_or_zero();
        let first = self.coupling(&self.first, &self.first);
        self.first.mass = first.recip_or_zero();
        if self.two_points {
            let second = self.coupling(&self.second, &self.second);
            let both = self.coupling(&self.first, &self.second);
            let determinant = first * second - both * both;
            let distinct = determinant - first * second * Lanes([DISTINCT_POINTS; LANES]);
            self.second.mass = second.recip_or_zero();
            self.couplings = [first, second, both];
            self.inverse_determinant =
                distinct.if_positive(determinant, Lanes::ZERO).recip_or_zero();
        }
    }

    #[inline(always)]
    fn apply(&self, motion: &mut Motion, direction: [Lanes; 2], row: &WideRow, impulse: Lanes) {
        self.push(motion, direction, impulse, [row.arms[0] * impulse, row.arms[1] * impulse]);
    }

    #[inline(always)]
    fn push(&self, motion: &mut Motion, [x, y]: [Lanes; 2], impulse: Lanes, moments: [Lanes; 2]) {
        motion.push([x * impulse, y * impulse], moments, &self.inverse_mass, &self.inverse_inertia);
    }

    #[inline(always)]
    fn solve_friction(&mut self, motion: &mut Motion) {
        let (row, tangent) = (&mut self.friction, [-self.normal[1], self.normal[0]]);
        let most = row.limit * (self.first.impulse + self.second.impulse);
        let wanted = row.impulse + (self.belt_speed - motion.rate(tangent, row.arms)) * row.mass;
        let change = row.take(wanted.min(most).max(-most));
        self.apply(motion, tangent, &self.friction, change);
    }

    #[inline(always)]
    fn solve_one_point(&mut self, motion: &mut Motion) {
        let row = &mut self.first;
        let rate = motion.rate(self.normal, row.arms);
        let change = row.take((row.impulse - (rate + row.limit) * row.mass).max(Lanes::ZERO));
        row.limit = row.impulse.if_positive(Lanes::ZERO, row.limit);
        row.advance(row.impulse.if_positive(Lanes::ZERO, rate));
        self.apply(motion, self.normal, &self.first, change);
    }

    #[inline(always)]
    fn solve_two_points(&mut self, motion: &mut Motion) {
        let (first, second, [k1, k2, k12]) = (&mut self.first, &mut self.second, self.couplings);
        let rates = [motion.rate(self.normal, first.arms), motion.rate(self.normal, second.arms)];
        // How far short of its target each point would be with no impulse at either.
        let b1 = (k1 * first.impulse + k12 * second.impulse) - (rates[0] + first.limit);
        let b2 = (k2 * second.impulse + k12 * first.impulse) - (rates[1] + second.limit);
        let both = [
            (k2 * b1 - k12 * b2) * self.inverse_determinant,
            (k1 * b2 - k12 * b1) * self.inverse_determinant,
        ];
        // If they cannot both push, these three steps find the one that does.
        let x1 = both[0].max(Lanes::ZERO);
        let x2 = ((b2 - k12 * x1) * second.mass).max(Lanes::ZERO);
        let x1 = ((b1 - k12 * x2) * first.mass).max(Lanes::ZERO);
        let least = both[0].min(both[1]);
        let d1 = first.take(least.if_positive(both[0], x1));
        let d2 = second.take(least.if_positive(both[1], x2));
        first.advance(rates[0] + (k1 * d1 + k12 * d2));
        second.advance(rates[1] + (k2 * d2 + k12 * d1));
        let moments =
            [first.arms[0] * d1 + second.arms[0] * d2, first.arms[1] * d1 + second.arms[1] * d2];
        self.push(motion, self.normal, d1 + d2, moments);
    }
}
