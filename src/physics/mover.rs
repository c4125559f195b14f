//! The working state of the bodies that something may happen to in this tick.

use std::ops::{Index, IndexMut};

use glam::{DVec2, DVec3};

use super::body::Pose;
use super::flight::Flight;
use super::ids::{Link, MoverId};
use super::prefetch::{prefetch, prefetch_at};
use super::solver::{InverseMass, SolverBody, Velocity};
use super::world::State;
use super::{Body, Hull, heading};

/// What decides a mover's path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Regime {
    /// Fields, and friction with the ground.
    #[default]
    Free,
    /// The solution of its island, which is found again at each event.
    Supported,
    /// The solution of its pile, which is found once in a tick. An impact changes its velocity, and
    /// not its path.
    Pinned,
    /// It is part of a pile, and has been pushed off that path.
    Displaced,
    /// It was free, and has had so many events that it is treated as part of a pile.
    Jammed,
}

/// What can change a mover's regime.
#[derive(Clone, Copy)]
pub enum Change {
    /// The solver has applied the forces on it, for the rest of the tick or of a segment.
    Support,
    /// That solution has been taken back.
    Release,
    /// It is to be treated as part of a pile.
    Jam,
    Pin,
    Unpin,
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))] // Four cache lines: see `prefetch`.
pub struct Mover {
    pub flight: Flight,
    /// Of the circle that holds its hull.
    pub radius: f64,
    inverse_mass: f64,
    unit_inertia: f64,
    /// How near it must be to something to touch it.
    pub slack: f64,
    /// The change of velocity from kicks and support at the start of the tick. It tells a sustained
    /// force from an impact.
    pub push: Velocity,
    /// The heading of its angle at the start of the tick, unless it is a sphere.
    pub first_axis: DVec2,
    /// How many events it has had in this tick, weighted as in `step/budget.rs`.
    pub events: f32,
    body: u32,
    /// Counts changes of flight, each of which voids the events foreseen before it.
    pub version: u32,
    /// The last of its visits to pads, and of its contacts with walls.
    pub last_visit: Link,
    pub wall_contact: Link,
    /// How many bodies the broad phase has found near it, up to 255.
    pub neighbours: u8,
    pub sphere: bool,
    regime: Regime,
    /// It took a load in its pile's last solution.
    pub loaded: bool,
    /// False only if it has no contacts, so that the search for one can be skipped.
    pub in_contact: bool,
    pub jointed: bool,
    /// It is in the group being gathered.
    pub enlisted: bool,
    /// Its pairs with other bodies have been looked at already.
    pub searched: bool,
    /// Something has happened to it in this tick.
    pub disturbed: bool,
    /// It may lie deep in another body.
    pub suspect: bool,
    /// It is being lifted out of a wall.
    pub sunk: bool,
    /// A script has put it somewhere else.
    pub jumped: bool,
    /// These are copied from its body, so that the body need not be fetched.
    pub resisted: bool,
    pub compound: bool,
    pub belted: bool,
    pub filtered: bool,
    pub placed: bool,
    pub reacts: bool,
    pub removed: bool,
}

const _: () = assert!(size_of::<Mover>() == 4 * 64);

impl Mover {
    #[inline(always)]
    fn new(index: usize, body: &Body, dt: f64) -> Self {
        let flight = Flight::of(body, dt);
        let mut mover = Mover {
            flight,
            slack: flight.slack(dt),
            body: index as u32,
            push: Velocity {
                linear: flight.velocity - body.velocity,
                spin: flight.spin - body.spin,
            },
            placed: body.placed,
            ..Mover::default()
        };
        mover.become_like(body);
        mover
    }

    /// The body's index in the world.
    #[inline(always)]
    pub fn body(&self) -> usize {
        self.body as usize
    }

    /// Its flight as it stands at `now`, which for a removed body is where it ended.
    #[inline]
    pub fn flight_at(&self, now: f64) -> Flight {
        if self.flight.time == now || self.removed { self.flight } else { self.flight.at(now) }
    }

    #[inline]
    pub fn catch_up(&mut self, now: f64) {
        if self.flight.time != now && !self.removed {
            self.flight = self.flight.at(now);
        }
    }

    /// Leaves its body as it is at the end of the tick.
    #[inline(always)]
    pub fn finish(&self, body: &mut Body, dt: f64) {
        if self.removed { self.flight } else { self.flight.at(dt) }.finish(body, dt);
        if self.jumped {
            body.travelled = Pose::default();
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.flight.time);
        prefetch(&self.flight.drift);
        prefetch(&self.radius);
        prefetch(&self.version);
    }

    #[inline(always)]
    pub fn count_neighbour(&mut self) {
        self.neighbours = self.neighbours.saturating_add(1);
    }

    /// Whether its flight still stands at the pose that the tick began with.
    #[inline(always)]
    pub fn is_at_start(&self) -> bool {
        self.flight.time == 0.0 && !self.jumped
    }

    /// Takes a body's shape, mass and the like.
    #[inline(always)]
    pub fn become_like(&mut self, body: &Body) {
        (self.radius, self.unit_inertia) = (body.hull.radius(), body.hull.unit_inertia());
        (self.sphere, self.inverse_mass) = (body.hull.is_sphere(), body.mass.recip());
        (self.resisted, self.filtered) = (body.is_resisted(), body.filter.is_some());
        (self.reacts, self.removed) = (body.reacts, body.removed);
        (self.compound, self.belted) = (body.hull.part_count() > 1, body.surface_speed != 0.0);
        if body.fixed_angle {
            self.unit_inertia = f64::INFINITY;
        }
        self.first_axis = if self.sphere { DVec2::X } else { heading(body.angle) };
        if self.immovable() {
            (self.flight.pull, self.flight.drift) = (DVec3::ZERO, Velocity::ZERO);
        }
    }

    #[inline(always)]
    pub fn change(&mut self, change: Change) {
        use Regime::{Displaced, Free, Jammed, Pinned, Supported};
        self.regime = match (self.regime, change) {
            (Free, Change::Support) => Supported,
            (Supported, Change::Release) => Free,
            (Free, Change::Jam) => Jammed,
            (Jammed, Change::Support) | (Supported, Change::Jam) | (Pinned, Change::Unpin) => {
                Displaced
            }
            (Displaced | Jammed, Change::Pin) if self.mobility() > 0.0 => Pinned,
            (same, _) => same,
        };
    }

    #[inline(always)]
    pub fn is_piled(&self) -> bool {
        !matches!(self.regime, Regime::Free | Regime::Supported)
    }

    #[inline(always)]
    pub fn is_pinned(&self) -> bool {
        self.regime == Regime::Pinned
    }

    /// Whether the solver has applied its kicks, and its friction with the ground.
    #[inline(always)]
    pub fn is_supported(&self) -> bool {
        !matches!(self.regime, Regime::Free | Regime::Jammed)
    }

    #[inline(always)]
    pub fn immovable(&self) -> bool {
        self.inverse_mass == 0.0
    }

    /// Whether it is immovable and at rest, and so acts as a wall does.
    #[inline(always)]
    pub fn is_fixture(&self) -> bool {
        self.immovable() && self.velocity() == Velocity::ZERO
    }

    /// Its inverse mass, or zero once it is halted.
    #[inline]
    pub fn mobility(&self) -> f64 {
        if self.flight.halted { 0.0 } else { self.inverse_mass }
    }

    #[inline(always)]
    pub fn velocity(&self) -> Velocity {
        Velocity { linear: self.flight.velocity, spin: self.flight.spin }
    }

    /// The rate at which its pose changes.
    #[inline(always)]
    pub fn path(&self) -> Velocity {
        Velocity { linear: self.flight.travel(), spin: self.flight.turning() }
    }

    /// A pinned mover keeps its path.
    #[inline(always)]
    pub fn set_velocity(&mut self, velocity: Velocity) {
        if self.is_pinned() {
            self.flight.drift = self.flight.drift - (velocity - self.velocity());
        }
        (self.flight.velocity, self.flight.spin) = (velocity.linear, velocity.spin);
    }

    /// No centre is below that of a grounded body, so contacts only ever press it into the
    /// ground: it does not give way vertically.
    #[inline(always)]
    pub fn inverse_mass(&self) -> InverseMass {
        let vertical = if self.flight.grounded() { 0.0 } else { self.inverse_mass };
        InverseMass {
            linear: DVec3::new(self.inverse_mass, self.inverse_mass, vertical),
            spin: self.inverse_mass / self.unit_inertia,
        }
    }

    #[inline(always)]
    pub fn solver_body(&self) -> SolverBody {
        SolverBody { velocity: self.velocity(), inverse_mass: self.inverse_mass() }
    }

    /// A bound on the speed of any point of the body.
    pub fn speed(&self) -> f64 {
        self.flight.velocity.abs().element_sum() + self.flight.spin.abs() * self.radius
    }
}

/// Most bodies fly through a tick with nothing near them, and never become movers.
#[derive(Default)]
pub struct Movers {
    list: Vec<Mover>,
    /// By body; [`MoverId::FIXED`] for none.
    ids: Vec<MoverId>,
}

impl Movers {
    pub fn reset(&mut self, bodies: usize) {
        for mover in self.list.iter().skip(1) {
            self.ids[mover.body()] = MoverId::FIXED;
        }
        self.ids.resize(bodies, MoverId::FIXED);
        self.list.truncate(1);
        if self.list.is_empty() {
            let fixed = Body::new(Hull::Sphere { radius: 1.0 }, f64::INFINITY);
            self.list.push(Mover::new(u32::MAX as usize, &fixed, 0.0));
        }
    }

    #[inline]
    pub fn id_of(&self, body: usize) -> Option<MoverId> {
        Some(self.ids[body]).filter(|id| *id != MoverId::FIXED)
    }

    /// The mover for a body, made if it has none yet.
    #[inline]
    pub fn wake(&mut self, index: usize, world: &mut State, dt: f64) -> MoverId {
        self.id_of(index).unwrap_or_else(|| self.add(index, world.disturb(index), dt))
    }

    fn add(&mut self, index: usize, body: &Body, dt: f64) -> MoverId {
        self.ids[index] = MoverId(self.list.len() as u32);
        // Unlike `push`, this builds it in its place.
        self.list.extend(std::iter::once_with(|| Mover::new(index, body, dt)));
        self.ids[index]
    }

    /// Starts to load which mover a body has.
    #[inline]
    pub fn prefetch_id(&self, body: usize) {
        prefetch_at(&self.ids, body);
    }

    /// One more than the highest id.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Mover> + Clone {
        self.list.iter().skip(1)
    }

    pub fn ids(&self) -> impl Iterator<Item = MoverId> + use<> {
        (1..self.list.len() as u32).map(MoverId)
    }
}

impl Index<MoverId> for Movers {
    type Output = Mover;

    #[inline]
    fn index(&self, id: MoverId) -> &Mover {
        &self.list[id.index()]
    }
}

impl IndexMut<MoverId> for Movers {
    #[inline]
    fn index_mut(&mut self, id: MoverId) -> &mut Mover {
        &mut self.list[id.index()]
    }
}
