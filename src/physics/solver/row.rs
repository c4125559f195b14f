//! The terms of a contact: velocities, inverse masses, and the line along which an impulse acts.

use std::ops::Sub;

use glam::DVec3;

use crate::physics::body::bounded;
use crate::physics::tolerances::CANCELLED;

/// A body's velocity and spin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    pub linear: DVec3,
    pub spin: f64,
}

impl Sub for Twist {
    type Output = Twist;

    fn sub(self, other: Twist) -> Twist {
        Twist { linear: self.linear - other.linear, spin: self.spin - other.spin }
    }
}

/// A body's inverse mass along each axis, and its inverse moment of inertia.
#[derive(Clone, Copy, Debug, Default)]
pub struct Give {
    pub linear: DVec3,
    pub spin: f64,
}

impl Give {
    /// The change of speed along a line that a unit impulse along another brings, through one body.
    #[inline(always)]
    pub fn coupling(&self, one: (DVec3, f64), other: (DVec3, f64)) -> f64 {
        (one.0 * other.0).dot(self.linear) + one.1 * other.1 * self.spin
    }
}

/// The line of an impulse that pushes one body along `direction`, and another against it.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub direction: DVec3,
    /// Its moment about each body's centre.
    pub arms: [f64; 2],
}

impl Line {
    /// How fast the bodies part along the line.
    #[inline(always)]
    pub fn rate(&self, a: &Twist, b: &Twist) -> f64 {
        self.direction.dot(a.linear - b.linear) + (self.arms[0] * a.spin - self.arms[1] * b.spin)
    }

    /// The inverse of the pair's effective mass.
    #[inline(always)]
    pub fn give(&self, a: &Give, b: &Give) -> f64 {
        let (on_a, on_b) = ((self.direction, self.arms[0]), (self.direction, self.arms[1]));
        a.coupling(on_a, on_a) + b.coupling(on_b, on_b)
    }
}

/// A body as the solver holds it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seat {
    pub twist: Twist,
    pub give: Give,
}

impl Seat {
    /// Its twist after impulses whose sizes add up to `load`. What is lost in their rounding is
    /// zero, and nothing is out of range.
    #[inline]
    pub fn result(&self, load: f64) -> Twist {
        let tidy = |speed: f64, change: f64| {
            if speed.abs() > CANCELLED * change { bounded(speed) } else { 0.0 }
        };
        let Seat { twist: Twist { linear: DVec3 { x, y, z }, spin }, give } = *self;
        let change = load * give.linear;
        Twist {
            linear: DVec3::new(tidy(x, change.x), tidy(y, change.y), tidy(z, change.z)),
            spin: tidy(spin, load * (give.linear.x * give.spin).sqrt()),
        }
    }
}

/// One unknown: the impulse along a line that brings its rate up to `target`.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub seats: [u32; 2],
    pub line: Line,
    pub give: f64,
    /// The inverse of `give`, or zero if nothing gives.
    pub mass: f64,
    pub target: f64,
    pub impulse: f64,
    /// The rate before any impulse.
    pub start: f64,
}

impl Row {
    #[inline(always)]
    pub fn new(indices: [u32; 2], line: Line, target: f64, seats: &[Seat]) -> Self {
        let mut row = Row::unstarted(indices, line, target);
        row.restart(seats);
        row
    }

    /// One that is of no use until [`Self::restart`], which is quicker done to many in a row.
    #[inline(always)]
    pub fn unstarted(seats: [u32; 2], line: Line, target: f64) -> Self {
        Row { seats, line, give: 0.0, mass: 0.0, target, impulse: 0.0, start: 0.0 }
    }

    /// Starts afresh from the seats as they are.
    #[inline(always)]
    pub fn restart(&mut self, seats: &[Seat]) {
        let (a, b) = (&seats[self.seats[0] as usize], &seats[self.seats[1] as usize]);
        self.give = self.line.give(&a.give, &b.give);
        self.mass = if self.give > 0.0 { self.give.recip() } else { 0.0 };
        (self.impulse, self.start) = (0.0, self.line.rate(&a.twist, &b.twist));
    }

    /// Leaves the row with nothing to do, whatever it is aimed at later.
    pub fn switch_off(&mut self) {
        self.target = f64::MIN;
    }

    #[inline]
    pub fn aim(&mut self, target: f64) {
        self.target = if self.target == f64::MIN { f64::MIN } else { target };
    }

    /// How far the rate is short of its target.
    #[inline(always)]
    pub fn shortfall(&self, seats: &[Seat]) -> f64 {
        let [a, b] = self.seats;
        self.target - self.line.rate(&seats[a as usize].twist, &seats[b as usize].twist)
    }

    /// Changes the impulse, and the bodies with it. Returns the size of the change in its rate.
    #[inline(always)]
    pub fn set_impulse(&mut self, impulse: f64, seats: &mut [Seat]) -> f64 {
        let change = impulse - self.impulse;
        self.impulse = impulse;
        let push = self.line.direction * change;
        let a = &mut seats[self.seats[0] as usize];
        a.twist.linear += push * a.give.linear;
        a.twist.spin += change * self.line.arms[0] * a.give.spin;
        let b = &mut seats[self.seats[1] as usize];
        b.twist.linear -= push * b.give.linear;
        b.twist.spin -= change * self.line.arms[1] * b.give.spin;
        change.abs() * self.give
    }
}
