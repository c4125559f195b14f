//! A body as the solver holds it.

use std::ops::{Add, Mul, Sub};

use glam::DVec3;

use crate::physics::body::bounded;
use crate::physics::tolerances::CANCELLED;

/// A body's velocity and spin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    pub linear: DVec3,
    pub spin: f64,
}

impl Velocity {
    pub const ZERO: Velocity = Velocity { linear: DVec3::ZERO, spin: 0.0 };

    /// Brought into range, with any NaN made zero.
    #[inline]
    pub fn bounded(self) -> Self {
        let sane = |speed: f64| if speed.is_nan() { 0.0 } else { bounded(speed) };
        Velocity { linear: self.linear.map(sane), spin: sane(self.spin) }
    }
}

impl Add for Velocity {
    type Output = Velocity;

    #[inline(always)]
    fn add(self, other: Velocity) -> Velocity {
        Velocity { linear: self.linear + other.linear, spin: self.spin + other.spin }
    }
}

impl Sub for Velocity {
    type Output = Velocity;

    #[inline(always)]
    fn sub(self, other: Velocity) -> Velocity {
        Velocity { linear: self.linear - other.linear, spin: self.spin - other.spin }
    }
}

impl Mul<f64> for Velocity {
    type Output = Velocity;

    #[inline(always)]
    fn mul(self, factor: f64) -> Velocity {
        Velocity { linear: self.linear * factor, spin: self.spin * factor }
    }
}

/// A body's inverse mass along each axis, and its inverse moment of inertia.
#[derive(Clone, Copy, Debug, Default)]
pub struct InverseMass {
    pub linear: DVec3,
    pub spin: f64,
}

impl InverseMass {
    /// The change of speed along one line that a unit impulse along another brings. Each is a
    /// direction and its moment arm.
    #[inline(always)]
    pub fn coupling(&self, one: (DVec3, f64), other: (DVec3, f64)) -> f64 {
        (one.0 * other.0).dot(self.linear) + one.1 * other.1 * self.spin
    }

    #[inline(always)]
    pub fn is_movable(&self) -> bool {
        self.linear.x > 0.0
    }

    /// The momentum of one velocity, times another; zero for an immovable body.
    #[inline]
    pub fn momentum_dot(&self, one: Velocity, other: Velocity) -> f64 {
        let part = |product: f64, inverse: f64| if inverse > 0.0 { product / inverse } else { 0.0 };
        part(one.linear.dot(other.linear), self.linear.x) + part(one.spin * other.spin, self.spin)
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct SolverBody {
    pub velocity: Velocity,
    pub inverse_mass: InverseMass,
}

impl SolverBody {
    /// Its velocity after impulses whose sizes add up to `load`. What is lost in their rounding is
    /// zero, and nothing is out of range.
    #[inline]
    pub fn result(&self, load: f64) -> Velocity {
        let tidy = |speed: f64, change: f64| {
            if speed.abs() > CANCELLED * change { bounded(speed) } else { 0.0 }
        };
        let SolverBody { velocity: Velocity { linear: DVec3 { x, y, z }, spin }, inverse_mass } =
            *self;
        let change = load * inverse_mass.linear;
        Velocity {
            linear: DVec3::new(tidy(x, change.x), tidy(y, change.y), tidy(z, change.z)),
            spin: tidy(spin, load * (inverse_mass.linear.x * inverse_mass.spin).sqrt()),
        }
    }
}
