//! Several numbers worked on at once. Each lane gets the bits that it would alone.

use std::hint::black_box;
use std::ops::{Add, Div, Mul, Neg, Sub};

use wide::f32x4;

pub const LANES: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Lanes = Lanes([0.0; LANES]);
    pub const ONE: Lanes = Lanes([1.0; LANES]);

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Lanes([value; LANES])
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::of(|i| self.0[i].abs())
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self::of(|i| self.0[i].sqrt())
    }

    #[inline(always)]
    pub fn of(each: impl Fn(usize) -> f32) -> Self {
        Lanes([each(0), each(1), each(2), each(3), each(4), each(5), each(6), each(7)])
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::of(|i| if self.0[i] > other.0[i] { self.0[i] } else { other.0[i] })
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::of(|i| if self.0[i] < other.0[i] { self.0[i] } else { other.0[i] })
    }

    /// The first three lanes of each of eight vectors, as three sets of lanes. The length of `vectors`
    /// is a power of two, so that a mask can stand in for checking each index.
    #[inline(always)]
    fn gather(vectors: &[f32x4], at: &[u32; LANES]) -> [Lanes; 3] {
        let Some(last) = vectors.len().checked_sub(1) else { return [Lanes::ZERO; 3] };
        let get = |lane: usize| vectors[at[lane] as usize & last];
        let low = f32x4::transpose([get(0), get(1), get(2), get(3)]);
        let high = f32x4::transpose([get(4), get(5), get(6), get(7)]);
        let join = |i: usize| {
            let ([a, b, c, d], [e, f, g, h]) = (low[i].to_array(), high[i].to_array());
            Lanes([a, b, c, d, e, f, g, h])
        };
        [join(0), join(1), join(2)]
    }

    /// The reverse of [`Self::gather`].
    #[inline(always)]
    fn scatter([x, y, z]: [Lanes; 3], vectors: &mut [f32x4], at: &[u32; LANES]) {
        let Some(last) = vectors.len().checked_sub(1) else { return };
        for first in [0, 4] {
            let half = |lanes: Lanes| {
                f32x4::from([
                    lanes.0[first],
                    lanes.0[first + 1],
                    lanes.0[first + 2],
                    lanes.0[first + 3],
                ])
            };
            let rows = f32x4::transpose([half(x), half(y), half(z), f32x4::ZERO]);
            for lane in 0..4 {
                vectors[at[first + lane] as usize & last] = rows[lane];
            }
        }
    }

    /// `then` where this is positive, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn if_positive(self, then: Self, otherwise: Self) -> Self {
        Self::of(|i| if self.0[i] > 0.0 { then.0[i] } else { otherwise.0[i] })
    }

    /// The inverse where this is positive, and zero elsewhere.
    #[inline(always)]
    pub fn recip_or_zero(self) -> Self {
        self.if_positive(Self::of(|i| 1.0 / self.0[i]), Self::ZERO)
    }

    #[inline(always)]
    pub fn weighted_sum(self, weights: &[f64; LANES]) -> f64 {
        self.0.iter().zip(weights).fold(0.0, |sum, (lane, weight)| sum + f64::from(*lane) * weight)
    }
}

/// The velocities of the two bodies in each lane.
#[derive(Clone, Copy)]
pub struct Motion {
    pub x: [Lanes; 2],
    pub y: [Lanes; 2],
    pub spin: [Lanes; 2],
}

impl Motion {
    #[inline(always)]
    pub fn gather(velocities: &[f32x4], [a, b]: &[[u32; LANES]; 2]) -> Self {
        let (a, b) = (Lanes::gather(velocities, a), Lanes::gather(velocities, b));
        Motion { x: [a[0], b[0]], y: [a[1], b[1]], spin: [a[2], b[2]] }
    }

    #[inline(always)]
    pub fn scatter(&self, velocities: &mut [f32x4], [a, b]: &[[u32; LANES]; 2]) {
        // A compiler that sees the shuffles to come pairs the numbers up as those do, all the way back
        // through the solver, which then works on two lanes at a time in place of eight.
        let Motion { x, y, spin } = black_box(*self);
        Lanes::scatter([x[0], y[0], spin[0]], velocities, a);
        Lanes::scatter([x[1], y[1], spin[1]], velocities, b);
    }

    /// How fast the bodies part along a direction, with its moment arm about each.
    #[inline(always)]
    pub fn rate(&self, [x, y]: [Lanes; 2], arms: [Lanes; 2]) -> Lanes {
        (x * (self.x[0] - self.x[1]) + y * (self.y[0] - self.y[1]))
            + (arms[0] * self.spin[0] - arms[1] * self.spin[1])
    }

    /// Gives the first body an impulse, and the second its opposite.
    #[inline(always)]
    pub fn push(
        &mut self,
        [x, y]: [Lanes; 2],
        moments: [Lanes; 2],
        &[a, b]: &[Lanes; 2],
        inverse_inertia: &[Lanes; 2],
    ) {
        self.x = [self.x[0] + x * a, self.x[1] - x * b];
        self.y = [self.y[0] + y * a, self.y[1] - y * b];
        let [a, b] = *inverse_inertia;
        self.spin = [self.spin[0] + moments[0] * a, self.spin[1] - moments[1] * b];
    }
}

macro_rules! lane_by_lane {
    ($($name:ident $method:ident $sign:tt),*) => {$(
        impl $name for Lanes {
            type Output = Lanes;

            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                Lanes::of(|i| self.0[i] $sign other.0[i])
            }
        }
    )*};
}

lane_by_lane!(Add add +, Sub sub -, Mul mul *, Div div /);

impl Neg for Lanes {
    type Output = Lanes;

    #[inline(always)]
    fn neg(self) -> Lanes {
        Lanes::of(|i| -self.0[i])
    }
}
