//! The rows of contacts that lie in the plane, solved several contacts at a time.
//!
//! Contacts are coloured so that no two of a colour share a movable body, and those of a colour
//! are packed side by side. The two points of a contact are solved together and exactly, so a
//! box does not rock. Contacts with immovable things come last, and so are the best satisfied.
//!
//! The batches work in single precision, on a copy of the velocities. Each contact's impulses are
//! in units of its pair's reduced mass, which keeps them in range whatever the masses are.

use glam::DVec2;
use wide::f32x4;

use super::lanes::{LANES, Lanes};
use super::{SolverBody, Velocity};
use crate::physics::tolerances::DISTINCT_POINTS;

/// The colours for contacts between movable bodies, and as many again for the others. A contact
/// that finds none free gets a batch to itself.
const COLOURS: usize = 16;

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
struct Batch {
    /// Unused lanes hold the first body, which must be immovable.
    bodies: [[u32; LANES]; 2],
    two_points: bool,
    normal: [Lanes; 2],
    inverse_mass: [Lanes; 2],
    inverse_inertia: [Lanes; 2],
    friction: WideRow,
    first: WideRow,
    second: WideRow,
    /// The entries of the two points' matrix: each with itself, and with the other.
    couplings: [Lanes; 3],
    /// Zero where the points are too close together to tell apart.
    inverse_determinant: Lanes,
}

/// The velocities of the two bodies in each lane.
struct Motion {
    x: [Lanes; 2],
    y: [Lanes; 2],
    spin: [Lanes; 2],
}

#[derive(Default)]
pub struct Batches {
    batches: Vec<Batch>,
    /// Beside `batches`: the unit of each lane's impulses.
    units: Vec<[f64; LANES]>,
    /// For each contact, its batch and lane.
    places: Vec<(u32, u32)>,
    /// By body: a bit for each colour that it has, and its x, y and spin.
    colours: Vec<u32>,
    velocities: Vec<f32x4>,
}

#[inline(always)]
fn narrowed(body: &SolverBody) -> f32x4 {
    let Velocity { linear, spin } = body.velocity;
    f32x4::from([linear.x as f32, linear.y as f32, spin as f32, 0.0])
}

impl Batches {
    /// Packs the contacts, and applies their impulses to the bodies. `outline` gives the bodies of
    /// each contact, and whether it has two points.
    #[inline(always)]
    pub fn pack(
        &mut self,
        outline: impl Iterator<Item = ([u32; 2], bool)>,
        contacts: impl Iterator<Item = FlatContact>,
        bodies: &mut [SolverBody],
    ) {
        self.colour(outline, bodies);
        for (contact, &(batch, lane)) in contacts.zip(&self.places) {
            let (batch, lane) = (batch as usize, lane as usize % LANES);
            self.units[batch][lane] = self.batches[batch].fill(lane, &contact, bodies);
        }
        self.run(start, bodies);
    }

    /// Runs a pass over the batches, and gives the bodies the changes that it makes.
    #[inline(always)]
    fn run(&mut self, pass: fn(&mut [Batch], &mut [f32x4]), bodies: &mut [SolverBody]) {
        if self.batches.is_empty() {
            return;
        }
        self.velocities.clear();
        self.velocities.extend(bodies.iter().map(narrowed));
        pass(&mut self.batches, &mut self.velocities);
        for (body, &after) in bodies.iter_mut().zip(&self.velocities) {
            let [x, y, spin, _] = (after - narrowed(body)).to_array();
            body.velocity.linear.x += f64::from(x);
            body.velocity.linear.y += f64::from(y);
            body.velocity.spin += f64::from(spin);
        }
    }

    #[inline(always)]
    fn colour(&mut self, contacts: impl Iterator<Item = ([u32; 2], bool)>, bodies: &[SolverBody]) {
        self.colours.clear();
        self.colours.resize(bodies.len(), 0);
        self.places.clear();
        // A group is the contacts of one colour that have the same number of points.
        let mut counts = [0_u32; 4 * COLOURS];
        for ([a, b], two_points) in contacts {
            let (a, b) = (a as usize, b as usize);
            let is_movable = |body: usize| u32::from(bodies[body].inverse_mass.is_movable());
            let movable = [is_movable(a), is_movable(b)];
            let first = if movable == [1, 1] { 0 } else { COLOURS };
            let taken = (self.colours[a] | self.colours[b]) >> first;
            let colour = first + (taken.trailing_ones() as usize).min(COLOURS - 1);
            self.colours[a] |= movable[0] << colour;
            self.colours[b] |= movable[1] << colour;
            let group = 2 * colour + usize::from(two_points);
            self.places.push((group as u32, counts[group]));
            counts[group] += if colour % COLOURS == COLOURS - 1 { LANES as u32 } else { 1 };
        }
        let mut total = 0;
        let starts = counts.map(|count| {
            total += count.div_ceil(LANES as u32);
            total - count.div_ceil(LANES as u32)
        });
        self.batches.clear();
        self.batches.resize(total as usize, Batch::default());
        self.units.resize(total as usize, [0.0; LANES]);
        for (batch, lane) in &mut self.places {
            (*batch, *lane) =
                (starts[*batch as usize] + *lane / LANES as u32, *lane % LANES as u32);
        }
    }

    /// Solves every contact once, as one substep.
    pub fn iterate(&mut self, bodies: &mut [SolverBody]) {
        self.run(iterate, bodies);
    }

    /// The sum over all rows of the whole impulse times the rate at which the last substep left
    /// the bodies parting.
    pub fn work(&self) -> f64 {
        work(&self.batches, &self.units, &self.velocities)
    }

    /// A contact's impulses in the last substep, and the sum of those along its normal in all.
    #[inline]
    pub fn impulses(&self, contact: usize) -> ([f64; 3], f64) {
        let (batch, lane) = self.places[contact];
        let (batch, lane) = (batch as usize, lane as usize % LANES);
        let (unit, Batch { first, second, friction, .. }) =
            (self.units[batch][lane], &self.batches[batch]);
        let of = |lanes: &Lanes| f64::from(lanes.0[lane]) * unit;
        (
            [of(&first.impulse), of(&second.impulse), of(&friction.impulse)],
            of(&first.total) + of(&second.total),
        )
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn start(batches: &mut [Batch], bodies: &mut [f32x4]) {
    for batch in batches {
        batch.weigh();
        let mut motion = batch.gather(bodies);
        let [x, y] = batch.normal;
        batch.apply(&mut motion, [-y, x], &batch.friction, batch.friction.impulse);
        batch.apply(&mut motion, batch.normal, &batch.first, batch.first.impulse);
        batch.apply(&mut motion, batch.normal, &batch.second, batch.second.impulse);
        batch.scatter(&motion, bodies);
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn iterate(batches: &mut [Batch], bodies: &mut [f32x4]) {
    for batch in batches {
        let mut motion = batch.gather(bodies);
        batch.solve_friction(&mut motion);
        if batch.two_points {
            batch.solve_two_points(&mut motion);
        } else {
            batch.solve_one_point(&mut motion);
        }
        batch.scatter(&motion, bodies);
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn work(batches: &[Batch], units: &[[f64; LANES]], bodies: &[f32x4]) -> f64 {
    let mut sum = 0.0;
    for (batch, units) in batches.iter().zip(units) {
        let (motion, [x, y]) = (batch.gather(bodies), batch.normal);
        let work = motion.rate([-y, x], &batch.friction) * batch.friction.total
            + motion.rate(batch.normal, &batch.first) * batch.first.total
            + motion.rate(batch.normal, &batch.second) * batch.second.total;
        sum += work.weighted_sum(units);
    }
    sum
}

impl Motion {
    #[inline(always)]
    fn rate(&self, [x, y]: [Lanes; 2], row: &WideRow) -> Lanes {
        (x * (self.x[0] - self.x[1]) + y * (self.y[0] - self.y[1]))
            + (row.arms[0] * self.spin[0] - row.arms[1] * self.spin[1])
    }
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

impl Batch {
    /// Returns the unit of the contact's impulses.
    #[inline(always)]
    fn fill(&mut self, lane: usize, contact: &FlatContact, bodies: &[SolverBody]) -> f64 {
        let inverse = [
            &bodies[contact.bodies[0] as usize].inverse_mass,
            &bodies[contact.bodies[1] as usize].inverse_mass,
        ];
        let per_unit = inverse[0].linear.x + inverse[1].linear.x;
        let unit = per_unit.recip();
        self.two_points = contact.two_points;
        for side in 0..2 {
            self.bodies[side][lane] = contact.bodies[side];
            self.normal[side].0[lane] = contact.normal[side] as f32;
            self.inverse_mass[side].0[lane] = (inverse[side].linear.x * unit) as f32;
            self.inverse_inertia[side].0[lane] = (inverse[side].spin * unit) as f32;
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
    fn gather(&self, bodies: &[f32x4]) -> Motion {
        let (a, b) =
            (Lanes::gather(bodies, &self.bodies[0]), Lanes::gather(bodies, &self.bodies[1]));
        Motion { x: [a[0], b[0]], y: [a[1], b[1]], spin: [a[2], b[2]] }
    }

    #[inline(always)]
    fn scatter(&self, motion: &Motion, bodies: &mut [f32x4]) {
        Lanes::scatter([motion.x[0], motion.y[0], motion.spin[0]], bodies, &self.bodies[0]);
        Lanes::scatter([motion.x[1], motion.y[1], motion.spin[1]], bodies, &self.bodies[1]);
    }

    #[inline(always)]
    fn apply(&self, motion: &mut Motion, direction: [Lanes; 2], row: &WideRow, impulse: Lanes) {
        self.push(motion, direction, impulse, [row.arms[0] * impulse, row.arms[1] * impulse]);
    }

    #[inline(always)]
    fn push(&self, motion: &mut Motion, [x, y]: [Lanes; 2], impulse: Lanes, moments: [Lanes; 2]) {
        let (x, y, [a, b]) = (x * impulse, y * impulse, self.inverse_mass);
        motion.x = [motion.x[0] + x * a, motion.x[1] - x * b];
        motion.y = [motion.y[0] + y * a, motion.y[1] - y * b];
        let [a, b] = self.inverse_inertia;
        motion.spin = [motion.spin[0] + moments[0] * a, motion.spin[1] - moments[1] * b];
    }

    #[inline(always)]
    fn solve_friction(&mut self, motion: &mut Motion) {
        let (row, tangent) = (&mut self.friction, [-self.normal[1], self.normal[0]]);
        let most = row.limit * (self.first.impulse + self.second.impulse);
        let wanted = row.impulse - motion.rate(tangent, row) * row.mass;
        let change = row.take(wanted.min(most).max(-most));
        self.apply(motion, tangent, &self.friction, change);
    }

    #[inline(always)]
    fn solve_one_point(&mut self, motion: &mut Motion) {
        let row = &mut self.first;
        let rate = motion.rate(self.normal, row);
        let change = row.take((row.impulse - (rate + row.limit) * row.mass).max(Lanes::ZERO));
        row.limit = row.impulse.if_positive(Lanes::ZERO, row.limit);
        row.advance(row.impulse.if_positive(Lanes::ZERO, rate));
        self.apply(motion, self.normal, &self.first, change);
    }

    #[inline(always)]
    fn solve_two_points(&mut self, motion: &mut Motion) {
        let (first, second, [k1, k2, k12]) = (&mut self.first, &mut self.second, self.couplings);
        let rates = [motion.rate(self.normal, first), motion.rate(self.normal, second)];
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
