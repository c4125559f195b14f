//! Rods between the centres of bodies, side by side. Nets and cloth are made of little else.

use glam::DVec2;
use wide::f32x4;

use super::SolverBody;
use super::lanes::{LANES, Lanes};

#[derive(Clone, Copy, Debug)]
pub struct Rod {
    pub bodies: [u32; 2],
    /// From the second body to the first, divided by the length of a substep.
    pub apart: DVec2,
    /// In one substep.
    pub impulse: f64,
}

#[derive(Clone, Copy, Default)]
pub struct RodBatch {
    bodies: [[u32; LANES]; 2],
    inverse_mass: [Lanes; 2],
    apart: [Lanes; 2],
    direction: [Lanes; 2],
    impulse: Lanes,
    /// The sum of the impulses over the substeps.
    total: Lanes,
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn start(batches: &mut [RodBatch], velocities: &mut [f32x4]) {
    for batch in batches {
        batch.direction = unit_vector(batch.apart);
        let mut motion = batch.gather(velocities);
        batch.push(
            &mut motion,
            [batch.direction[0] * batch.impulse, batch.direction[1] * batch.impulse],
        );
        batch.scatter(motion, velocities);
    }
}

/// Turns each rod's impulse to where `travel` has brought its bodies, and solves it.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn iterate(batches: &mut [RodBatch], velocities: &mut [f32x4], travel: &[f32x4]) {
    for batch in batches {
        let ([a, b], [old_x, old_y]) = (batch.gather(travel), batch.direction);
        let [x, y] = unit_vector([batch.apart[0] + (a[0] - b[0]), batch.apart[1] + (a[1] - b[1])]);
        batch.direction = [x, y];
        let mut motion = batch.gather(velocities);
        batch.push(&mut motion, [(x - old_x) * batch.impulse, (y - old_y) * batch.impulse]);
        let change = -batch.rate(&motion);
        batch.push(&mut motion, [x * change, y * change]);
        batch.impulse = batch.impulse + change;
        batch.total = batch.total + batch.impulse;
        batch.scatter(motion, velocities);
    }
}

pub fn work(batches: &[RodBatch], units: &[[f64; LANES]], velocities: &[f32x4]) -> f64 {
    let of = |(batch, units): (&RodBatch, _)| {
        (batch.rate(&batch.gather(velocities)) * batch.total).weighted_sum(units)
    };
    batches.iter().zip(units).map(of).sum()
}

#[inline(always)]
fn unit_vector([x, y]: [Lanes; 2]) -> [Lanes; 2] {
    let scale = (x * x + y * y).sqrt().recip_or_zero();
    [x * scale, y * scale]
}

impl RodBatch {
    /// Returns the unit of the rod's impulses.
    #[inline(always)]
    pub fn fill(&mut self, lane: usize, rod: &Rod, bodies: &[SolverBody]) -> f64 {
        let inverse = rod.bodies.map(|body| bodies[body as usize].inverse_mass.linear.x);
        let unit = (inverse[0] + inverse[1]).recip();
        for (side, inverse) in inverse.iter().enumerate() {
            self.bodies[side][lane] = rod.bodies[side];
            self.inverse_mass[side].0[lane] = (inverse * unit) as f32;
            self.apart[side].0[lane] = rod.apart[side] as f32;
        }
        self.impulse.0[lane] = (rod.impulse * (inverse[0] + inverse[1])) as f32;
        unit
    }

    #[inline(always)]
    pub fn impulses(&self, lane: usize, unit: f64) -> (f64, f64) {
        (f64::from(self.impulse.0[lane]) * unit, f64::from(self.total.0[lane]) * unit)
    }

    #[inline(always)]
    fn gather(&self, vectors: &[f32x4]) -> [[Lanes; 3]; 2] {
        [Lanes::gather(vectors, &self.bodies[0]), Lanes::gather(vectors, &self.bodies[1])]
    }

    #[inline(always)]
    fn scatter(&self, [a, b]: [[Lanes; 3]; 2], vectors: &mut [f32x4]) {
        Lanes::scatter(a, vectors, &self.bodies[0]);
        Lanes::scatter(b, vectors, &self.bodies[1]);
    }

    #[inline(always)]
    fn rate(&self, [a, b]: &[[Lanes; 3]; 2]) -> Lanes {
        self.direction[0] * (a[0] - b[0]) + self.direction[1] * (a[1] - b[1])
    }

    #[inline(always)]
    fn push(&self, [a, b]: &mut [[Lanes; 3]; 2], [x, y]: [Lanes; 2]) {
        let [of_a, of_b] = self.inverse_mass;
        (a[0], a[1], b[0], b[1]) =
            (a[0] + x * of_a, a[1] + y * of_a, b[0] - x * of_b, b[1] - y * of_b);
    }
}
