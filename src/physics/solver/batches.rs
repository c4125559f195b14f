//! The commonest rows of a pile, solved several at a time: contacts that lie in the plane.
//!
//! They are coloured so that no two of a colour share a movable body, and those of a colour are
//! packed side by side. Those with immovable things come last, and so are the best satisfied.
//!
//! Batches work in single precision, on a copy of the velocities. Each lane's impulses are in units
//! of its pair's reduced mass, which keeps them in range whatever the masses are. Unused lanes hold
//! the first body, which must be immovable.

use glam::DVec3;
use wide::f32x4;

use super::contact_batch::{self, ContactBatch, FlatContact};
use super::lanes::LANES;
use super::{SolverBody, Velocity};

/// The colours for pairs of movable bodies, and as many again for the others. A pair that finds none
/// free gets a batch to itself.
const COLOURS: usize = 16;

#[derive(Default)]
pub struct Batches {
    batches: Vec<ContactBatch>,
    /// Beside `batches`: the unit of each lane's impulses.
    units: Vec<[f64; LANES]>,
    /// For each contact, its batch and lane.
    places: Vec<(u32, u32)>,
    /// By body, a bit for each colour that it has.
    colours: Vec<u32>,
    /// By body: its x, y and spin, their sums over the substeps so far, and as they were one ago.
    velocities: Vec<f32x4>,
    travel: Vec<f32x4>,
    before: Vec<f32x4>,
}

#[inline(always)]
fn narrowed(&Velocity { linear, spin }: &Velocity) -> f32x4 {
    f32x4::from([linear.x as f32, linear.y as f32, spin as f32, 0.0])
}

#[inline(always)]
fn widened(vector: f32x4) -> Velocity {
    let [x, y, spin, _] = vector.to_array();
    Velocity { linear: DVec3::new(x.into(), y.into(), 0.0), spin: spin.into() }
}

impl Batches {
    /// Gives each contact a place in a blank batch. Each is given as its bodies, and whether it has
    /// two points: the two sorts do not share a batch.
    #[inline(always)]
    pub fn colour(&mut self, pairs: impl Iterator<Item = ([u32; 2], bool)>, bodies: &[SolverBody]) {
        self.colours.clear();
        self.colours.resize(bodies.len(), 0);
        self.places.clear();
        let mut counts = [0_u32; 4 * COLOURS];
        for ([a, b], two_points) in pairs {
            let (a, b) = (a as usize, b as usize);
            let is_movable = |body: usize| u32::from(bodies[body].inverse_mass.is_movable());
            let movable = [is_movable(a), is_movable(b)];
            let first = if movable[0] & movable[1] == 1 { 0 } else { COLOURS };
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
        self.batches.resize(total as usize, ContactBatch::default());
        self.units.resize(total as usize, [0.0; LANES]);
        for (batch, lane) in &mut self.places {
            (*batch, *lane) =
                (starts[*batch as usize] + *lane / LANES as u32, *lane % LANES as u32);
        }
    }

    /// Puts the contacts that were coloured in their places.
    #[inline(always)]
    pub fn fill(&mut self, contacts: impl Iterator<Item = FlatContact>, bodies: &[SolverBody]) {
        for (contact, &(batch, lane)) in contacts.zip(&self.places) {
            let (batch, lane) = (batch as usize, lane as usize % LANES);
            self.units[batch][lane] = self.batches[batch].fill(lane, &contact, bodies);
        }
    }

    pub fn clear(&mut self) {
        self.batches.clear();
    }

    /// Applies to the bodies the impulses that the contacts were filled with.
    pub fn start(&mut self, bodies: &mut [SolverBody]) {
        self.travel.clear();
        self.travel.resize(bodies.len().next_power_of_two(), f32x4::ZERO);
        self.velocities.clone_from(&self.travel);
        self.run(bodies, contact_batch::start);
    }

    /// Solves every contact once, as one substep.
    pub fn iterate(&mut self, bodies: &mut [SolverBody]) {
        self.run(bodies, contact_batch::iterate);
    }

    fn substep(&mut self) {
        contact_batch::iterate(&mut self.batches, &mut self.velocities);
        for (travel, velocity) in self.travel.iter_mut().zip(&self.velocities) {
            *travel += *velocity;
        }
    }

    /// Runs `count` substeps of bodies that nothing else acts on and that stay level, without leaving
    /// single precision. `before` has their velocities before the first, and is given their means.
    pub fn run_alone(&mut self, count: usize, bodies: &mut [SolverBody], before: &mut [Velocity]) {
        self.copy_velocities(bodies);
        self.before.clear();
        self.before.extend(before.iter().map(narrowed));
        self.substep();
        for _ in 1..count {
            for (now, before) in self.velocities.iter_mut().zip(&mut self.before) {
                *now += *now - std::mem::replace(before, *now);
            }
            self.substep();
        }
        let share = (count as f32).recip();
        for (((body, before), &end), &travel) in
            bodies.iter_mut().zip(before).zip(&self.velocities).zip(&self.travel)
        {
            if body.inverse_mass.is_movable() {
                let start = narrowed(before);
                body.velocity = *before + widened(end - start);
                *before = *before + widened(travel * share - start);
            }
        }
    }

    #[inline(always)]
    fn copy_velocities(&mut self, bodies: &[SolverBody]) {
        self.velocities
            .iter_mut()
            .zip(bodies)
            .for_each(|(copy, body)| *copy = narrowed(&body.velocity));
    }

    /// Gives the bodies the changes that `pass` makes to the copy of their velocities.
    #[inline(always)]
    fn run(&mut self, bodies: &mut [SolverBody], pass: fn(&mut [ContactBatch], &mut [f32x4])) {
        if self.batches.is_empty() {
            return;
        }
        self.copy_velocities(bodies);
        pass(&mut self.batches, &mut self.velocities);
        for (body, &after) in bodies.iter_mut().zip(&self.velocities) {
            body.velocity = body.velocity + widened(after - narrowed(&body.velocity));
        }
    }

    /// The sum over all rows of the whole impulse times the rate at which the last substep left the
    /// bodies parting.
    pub fn work(&self) -> f64 {
        contact_batch::work(&self.batches, &self.units, &self.velocities)
    }

    /// A contact's impulses in the last substep, and the sum of those along its normal in all.
    #[inline]
    pub fn contact_impulses(&self, contact: usize) -> ([f64; 3], f64) {
        let (batch, lane) = self.places[contact];
        let (batch, lane) = (batch as usize, lane as usize % LANES);
        self.batches[batch].impulses(lane, self.units[batch][lane])
    }
}
