//! Discs in single precision, which can be tested four at a time.

use std::ops::Range;

use glam::DVec2;
use wide::f32x4;

use crate::physics::flight::Flight;
use crate::physics::tolerances::{SINGLE_ROUNDING, TOUCH};

const LANES: usize = 4;

/// A disc that holds all that a body covers in the rest of a tick, with room for its rounding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disc {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
}

impl Disc {
    #[inline]
    pub fn new(centre: DVec2, radius: f64) -> Self {
        let rounding = SINGLE_ROUNDING * (centre.abs().element_sum() + radius);
        let radius = radius + rounding + 2.0 * TOUCH;
        Disc { x: centre.x as f32, y: centre.y as f32, radius: radius as f32 }
    }

    /// Around a body of `radius` from the start of its flight until `end`.
    #[inline(always)]
    pub fn swept(flight: &Flight, radius: f64, end: f64) -> Self {
        let span = end - flight.time;
        let half_way = flight.travel().truncate() * (0.5 * span);
        let bend = 0.5 * flight.pull.truncate().abs().element_sum() * span * span;
        Disc::new(flight.position.truncate() + half_way, radius + half_way.length() + bend)
    }

    pub fn centre(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into())
    }

    pub fn scaled(self, factor: f32) -> Self {
        Disc { radius: self.radius * factor, ..self }
    }

    #[inline]
    pub fn overlaps(self, other: Disc) -> bool {
        self.within(other, self.radius + other.radius)
    }

    #[inline]
    pub fn holds(self, other: Disc) -> bool {
        (self.radius > other.radius) & self.within(other, self.radius - other.radius)
    }

    #[inline]
    fn within(self, other: Disc, distance: f32) -> bool {
        let (x, y) = (self.x - other.x, self.y - other.y);
        x * x + y * y <= distance * distance
    }
}

/// A list of discs, each a body's, kept column by column.
#[derive(Default)]
pub struct Discs {
    // These run on past the last disc, so that any disc can start a vector.
    x: Vec<f32>,
    y: Vec<f32>,
    radius: Vec<f32>,
    bodies: Vec<u32>,
}

impl Discs {
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    pub fn resize(&mut self, len: usize) {
        for column in [&mut self.x, &mut self.y, &mut self.radius] {
            column.resize(len + LANES, 0.0);
        }
        self.bodies.resize(len, 0);
    }

    #[inline]
    pub fn get(&self, place: usize) -> (Disc, u32) {
        (
            Disc { x: self.x[place], y: self.y[place], radius: self.radius[place] },
            self.bodies[place],
        )
    }

    #[inline]
    pub fn set(&mut self, place: usize, disc: Disc, body: u32) {
        (self.x[place], self.y[place], self.radius[place]) = (disc.x, disc.y, disc.radius);
        self.bodies[place] = body;
    }

    /// Visits the bodies in `places` whose discs, scaled by `scale`, overlap `disc`.
    #[inline(always)]
    pub fn scan(&self, places: Range<usize>, disc: Disc, scale: f32, visit: &mut impl FnMut(u32)) {
        let mut first = places.start;
        // An empty range is tested too, since that is cheaper than a branch that cannot be guessed.
        loop {
            let lanes = |column: &[f32]| {
                let part = &column[first..first + LANES];
                f32x4::from([part[0], part[1], part[2], part[3]])
            };
            let (x, y) = (lanes(&self.x) - disc.x, lanes(&self.y) - disc.y);
            let reach = lanes(&self.radius) * scale + disc.radius;
            let wanted = (1 << (places.end - first).min(LANES)) - 1;
            let mut found = (x * x + y * y).simd_le(reach * reach).to_bitmask() & wanted;
            while found != 0 {
                visit(self.bodies[first + found.trailing_zeros() as usize]);
                found &= found - 1;
            }
            first += LANES;
            if first >= places.end {
                return;
            }
        }
    }
}
