//! One unknown of the solver: a bounded impulse between two bodies.

use glam::{DVec2, DVec3};

use super::{InverseMass, SolverBody, Velocity};

/// An impulse that pushes one body along `direction`, and another against it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jacobian {
    pub direction: DVec3,
    /// Its moment about each body's centre.
    pub arms: [f64; 2],
}

impl Jacobian {
    /// A pure couple.
    pub const TURNING: Jacobian = Jacobian { direction: DVec3::ZERO, arms: [1.0; 2] };

    /// `levers` run from each body's centre to where the impulse acts on it.
    #[inline(always)]
    pub fn at(direction: DVec3, levers: [DVec2; 2]) -> Self {
        let flat = direction.truncate();
        Jacobian { direction, arms: [levers[0].perp_dot(flat), levers[1].perp_dot(flat)] }
    }

    #[inline(always)]
    pub fn in_plane(direction: DVec2, levers: [DVec2; 2]) -> Self {
        Self::at(direction.extend(0.0), levers)
    }

    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        let arms = [self.arms[0] * factor, self.arms[1] * factor];
        Jacobian { direction: self.direction * factor, arms }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        let arms = [self.arms[0] - other.arms[0], self.arms[1] - other.arms[1]];
        Jacobian { direction: self.direction - other.direction, arms }
    }

    /// How fast the bodies part along it.
    #[inline(always)]
    pub fn rate(&self, a: &Velocity, b: &Velocity) -> f64 {
        self.direction.dot(a.linear - b.linear) + (self.arms[0] * a.spin - self.arms[1] * b.spin)
    }

    /// The inverse of the pair's effective mass.
    #[inline(always)]
    pub fn inverse_mass(&self, a: &InverseMass, b: &InverseMass) -> f64 {
        let (on_a, on_b) = ((self.direction, self.arms[0]), (self.direction, self.arms[1]));
        a.coupling(on_a, on_a) + b.coupling(on_b, on_b)
    }

    #[inline(always)]
    pub fn apply(&self, impulse: f64, [a, b]: [u32; 2], bodies: &mut [SolverBody]) {
        let push = self.direction * impulse;
        let a = &mut bodies[a as usize];
        a.velocity.linear += push * a.inverse_mass.linear;
        a.velocity.spin += impulse * self.arms[0] * a.inverse_mass.spin;
        let b = &mut bodies[b as usize];
        b.velocity.linear -= push * b.inverse_mass.linear;
        b.velocity.spin -= impulse * self.arms[1] * b.inverse_mass.spin;
    }
}

/// The impulses that a row may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limits {
    Between(f64, f64),
    /// Either way, `coefficient` times the sum of the impulses in `count` rows from `first`.
    Friction {
        coefficient: f64,
        first: u32,
        count: u32,
    },
}

impl Limits {
    pub const PUSH: Limits = Limits::Between(0.0, f64::INFINITY);
    pub const NONE: Limits = Limits::Between(f64::NEG_INFINITY, f64::INFINITY);

    pub fn either_way(most: f64) -> Self {
        Limits::Between(-most, most)
    }

    /// The least and the greatest impulse, as `rows` stand.
    #[inline(always)]
    pub fn range(self, rows: &[Row]) -> (f64, f64) {
        match self {
            Limits::Between(least, most) => (least, most),
            Limits::Friction { coefficient, first, count } => {
                let pressing = &rows[first as usize..][..count as usize];
                let most = coefficient * pressing.iter().map(|row| row.impulse).sum::<f64>();
                (-most, most)
            }
        }
    }
}

/// Its impulse brings its rate to `target`, as far as its limits allow.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub bodies: [u32; 2],
    pub jacobian: Jacobian,
    pub target: f64,
    /// How far the target falls for each unit of impulse: zero if it is rigid.
    pub softness: f64,
    pub limits: Limits,
    pub impulse: f64,
    /// The change of `shortfall` for a unit of impulse, and its inverse or else zero.
    pub inverse_mass: f64,
    pub mass: f64,
    /// The rate before any impulse.
    pub start: f64,
    /// False if it is left to iteration.
    pub factorised: bool,
}

impl Row {
    /// It is of no use until [`Self::restart`].
    #[inline(always)]
    pub fn new(bodies: [u32; 2], jacobian: Jacobian, target: f64, limits: Limits) -> Self {
        Row {
            bodies,
            jacobian,
            target,
            softness: 0.0,
            limits,
            impulse: 0.0,
            inverse_mass: 0.0,
            mass: 0.0,
            start: 0.0,
            factorised: true,
        }
    }

    /// Starts afresh from the bodies as they are.
    #[inline(always)]
    pub fn restart(&mut self, bodies: &[SolverBody]) {
        self.weigh(bodies);
        (self.impulse, self.start) = (0.0, self.rate(bodies));
    }

    /// Points its impulse another way, and changes the bodies to match.
    #[inline(always)]
    pub fn turn(&mut self, jacobian: Jacobian, bodies: &mut [SolverBody]) {
        jacobian.minus(self.jacobian).apply(self.impulse, self.bodies, bodies);
        self.jacobian = jacobian;
        self.weigh(bodies);
    }

    /// Makes its impulse `gain` times the amount by which its rate is short of `target`.
    #[inline(always)]
    pub fn soften(&mut self, target: f64, gain: f64) {
        (self.target, self.softness, self.limits) = match gain > f64::MIN_POSITIVE {
            true => (target, gain.recip(), Limits::NONE),
            false => (0.0, 0.0, Limits::either_way(0.0)),
        };
    }

    /// Finds its mass, once its Jacobian or its softness has changed.
    #[inline(always)]
    pub fn weigh(&mut self, bodies: &[SolverBody]) {
        let (a, b) = (&bodies[self.bodies[0] as usize], &bodies[self.bodies[1] as usize]);
        self.inverse_mass =
            self.jacobian.inverse_mass(&a.inverse_mass, &b.inverse_mass) + self.softness;
        self.mass =
            if self.inverse_mass > f64::MIN_POSITIVE { self.inverse_mass.recip() } else { 0.0 };
    }

    #[inline(always)]
    pub fn rate(&self, bodies: &[SolverBody]) -> f64 {
        let [a, b] = self.bodies;
        self.jacobian.rate(&bodies[a as usize].velocity, &bodies[b as usize].velocity)
    }

    /// How far the rate is short of its target.
    #[inline(always)]
    pub fn shortfall(&self, bodies: &[SolverBody]) -> f64 {
        self.target - self.softness * self.impulse - self.rate(bodies)
    }

    /// Changes the impulse, and the bodies with it. Returns the size of the change in its rate.
    #[inline(always)]
    pub fn set_impulse(&mut self, impulse: f64, bodies: &mut [SolverBody]) -> f64 {
        let change = impulse - self.impulse;
        self.impulse = impulse;
        self.jacobian.apply(change, self.bodies, bodies);
        change.abs() * self.inverse_mass
    }

    /// Solves this row alone, within a range of impulses. Returns as [`Self::set_impulse`] does.
    #[inline(always)]
    pub fn relax(&mut self, (least, most): (f64, f64), bodies: &mut [SolverBody]) -> f64 {
        let wanted = self.impulse + self.shortfall(bodies) * self.mass;
        let wanted = if wanted > least { wanted } else { least };
        self.set_impulse(if wanted < most { wanted } else { most }, bodies)
    }

    /// Holds its impulse where it is.
    pub fn freeze(&mut self) {
        self.limits = Limits::Between(self.impulse, self.impulse);
    }
}
