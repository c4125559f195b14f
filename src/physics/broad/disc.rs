//! Discs in single precision, which can be tested four at a time.

use std::ops::Range;

use glam::{DVec2, Vec2};
use wide::f32x4;

use crate::physics::flight::Flight;
use crate::physics::tolerances::{SINGLE_ROUNDING, TOUCH};

pub const LANES: usize = 4;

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
        Disc::rounded(centre, Disc::reach(radius))
    }

    /// The first half of [`Self::new`], which is the same wherever the disc is.
    #[inline(always)]
    pub fn reach(radius: f64) -> f32 {
        (radius * (1.0 + f64::from(SINGLE_ROUNDING)) + 2.0 * TOUCH) as f32
    }

    /// The second half.
    #[inline(always)]
    pub fn rounded(centre: DVec2, reach: f32) -> Self {
        let Vec2 { x, y } = centre.as_vec2();
        Disc { x, y, radius: reach + SINGLE_ROUNDING * (x.abs() + y.abs()) }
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

    /// Between the centres.
    #[inline]
    pub fn distance(self, other: Disc) -> f32 {
        Vec2::new(self.x - other.x, self.y - other.y).length()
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

/// A body's disc, laid out as one vector.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub struct Filed {
    pub disc: Disc,
    pub body: u32,
}

impl Filed {
    /// The last lane is only there to make this a plain load.
    #[inline(always)]
    fn lanes(&self) -> f32x4 {
        f32x4::from([self.disc.x, self.disc.y, self.disc.radius, f32::from_bits(self.body)])
    }
}

/// The least and the greatest x, y and radius among some discs.
pub fn extremes(entries: &[Filed]) -> [Disc; 2] {
    let start = [f32x4::splat(f32::MAX), f32x4::splat(f32::MIN)];
    let widen = |[low, high]: [f32x4; 2], entry: &Filed| {
        [low.fast_min(entry.lanes()), high.fast_max(entry.lanes())]
    };
    entries.iter().fold(start, widen).map(f32x4::to_array).map(|[x, y, radius, _]| Disc {
        x,
        y,
        radius,
    })
}

/// Four discs, a lane to each.
#[derive(Clone, Copy)]
pub struct Quad {
    x: f32x4,
    y: f32x4,
    radius: f32x4,
}

impl Quad {
    /// A bit for each that, scaled by `scale`, overlaps `disc`.
    #[inline(always)]
    pub fn overlaps(self, disc: Disc, scale: f32) -> u32 {
        let (x, y, reach) = (self.x - disc.x, self.y - disc.y, self.radius * scale + disc.radius);
        (x * x + y * y).simd_le(reach * reach).to_bitmask()
    }
}

/// A list of discs. It runs on past the last, so that any disc can be the first of four.
pub struct Discs(Vec<Filed>);

impl Default for Discs {
    fn default() -> Self {
        Discs(vec![Filed::default(); LANES])
    }
}

impl Discs {
    pub fn len(&self) -> usize {
        self.0.len() - LANES
    }

    pub fn resize(&mut self, len: usize) -> &mut [Filed] {
        self.0.resize(len + LANES, Filed::default());
        &mut self.0[..len]
    }

    pub fn all(&self) -> &[Filed] {
        &self.0[..self.len()]
    }

    #[inline]
    pub fn set(&mut self, place: usize, entry: Filed) {
        self.0[place] = entry;
    }

    #[inline(always)]
    pub fn quad(&self, first: usize) -> Quad {
        let four = &self.0[first..first + LANES];
        let [x, y, radius, _] =
            f32x4::transpose([four[0].lanes(), four[1].lanes(), four[2].lanes(), four[3].lanes()]);
        Quad { x, y, radius }
    }

    /// Visits those in `places` that, scaled by `scale`, overlap `disc`.
    #[inline(always)]
    pub fn scan(
        &self,
        places: Range<usize>,
        disc: Disc,
        scale: f32,
        visit: &mut impl FnMut(&Filed),
    ) {
        let mut first = places.start;
        // An empty range is tested too, since that is cheaper than an unpredictable branch.
        loop {
            let wanted = (1 << (places.end - first).min(LANES)) - 1;
            self.visit(first, self.quad(first).overlaps(disc, scale) & wanted, visit);
            first += LANES;
            if first >= places.end {
                return;
            }
        }
    }

    /// Visits those of the four from `first` whose bits are set in `lanes`.
    #[inline(always)]
    pub fn visit(&self, first: usize, mut lanes: u32, visit: &mut impl FnMut(&Filed)) {
        let four = &self.0[first..first + LANES];
        while lanes != 0 {
            visit(&four[lanes.trailing_zeros() as usize % LANES]);
            lanes &= lanes - 1;
        }
    }
}
