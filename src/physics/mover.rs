//! The working state of the bodies that something may happen to in this tick.

use std::ops::{Index, IndexMut};

use glam::DVec3;

use super::body::Pose;
use super::flight::Flight;
use super::prefetch::{prefetch, prefetch_at};
use super::solver::{Give, Seat, Twist};
use super::world::State;
use super::{Body, Hull};

/// Names a mover within one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    /// The immovable stand-in for every wall.
    pub const FIXED: Slot = Slot(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A place in a list, or none, in half the room of an `Option`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(u32);

impl Link {
    pub const NONE: Link = Link(0);

    #[inline]
    pub fn to(place: usize) -> Self {
        Link(place as u32 + 1)
    }

    #[inline]
    pub fn place(self) -> Option<usize> {
        Some(self.0.checked_sub(1)? as usize)
    }
}

/// Two movers, or a mover and a wall. Normals point toward `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub a: Slot,
    /// [`Slot::FIXED`] for a wall.
    pub b: Slot,
    wall: u32,
}

impl Pair {
    pub fn bodies(a: Slot, b: Slot) -> Self {
        Pair { a, b, wall: 0 }
    }

    pub fn with_wall(a: Slot, wall: usize) -> Self {
        Pair { a, b: Slot::FIXED, wall: wall as u32 }
    }

    pub fn wall(self) -> Option<usize> {
        (self.b == Slot::FIXED).then_some(self.wall as usize)
    }

    /// The same for a pair either way round, and different for any other.
    pub fn key(self) -> u64 {
        let (low, high) = match self.wall() {
            Some(_) => (self.a.0, !self.wall),
            None => (self.a.0.min(self.b.0), self.a.0.max(self.b.0)),
        };
        u64::from(low) << 32 | u64::from(high)
    }
}

#[derive(Clone, Debug)]
#[repr(C, align(64))] // Four cache lines: see `prefetch`.
pub struct Mover {
    pub flight: Flight,
    pub hull: Hull,
    inverse_mass: f64,
    /// How near it must be to something to touch it.
    pub slack: f64,
    /// The body's index in the world.
    pub body: usize,
    /// What kicks and support changed at the start of the tick: the mark of a sustained force.
    pub push: Twist,
    /// The work it has caused in this tick.
    pub strain: f64,
    /// How deep in a wall it was put.
    pub sunk: f64,
    /// Counts changes of flight, each of which voids the events foreseen before it.
    pub version: u32,
    /// The last of its visits to pads.
    pub last_visit: Link,
    /// The place of its latest bond with a wall.
    pub wall_bond: Link,
    /// How many bodies the broad phase has found near it, up to 255.
    pub company: u8,
    /// It is part of a heap, or has fallen back to being treated as one.
    pub heaped: bool,
    /// It may have a bond.
    pub bonded: bool,
    /// It is in the group being gathered.
    pub enlisted: bool,
    /// Its contacts with other bodies are in that group already.
    pub searched: bool,
    /// Something has happened to it in this tick.
    pub disturbed: bool,
    /// It lies deep in another body.
    pub suspect: bool,
    /// A script has put it somewhere else.
    pub jumped: bool,
    /// As its body has these.
    pub placed: bool,
    pub reacts: bool,
    pub removed: bool,
}

const _: () = assert!(size_of::<Mover>() == 4 * 64);

impl Mover {
    #[inline(always)]
    fn new(index: usize, body: &Body, dt: f64) -> Self {
        let flight = Flight::of(body, dt);
        Mover {
            flight,
            hull: body.hull,
            inverse_mass: body.mass.recip(),
            slack: flight.slack(dt),
            body: index,
            version: 0,
            company: 0,
            push: Twist { linear: flight.velocity - body.velocity, spin: flight.spin - body.spin },
            strain: 0.0,
            sunk: 0.0,
            last_visit: Link::NONE,
            wall_bond: Link::NONE,
            heaped: false,
            bonded: false,
            enlisted: false,
            searched: false,
            disturbed: false,
            suspect: false,
            jumped: false,
            placed: body.placed,
            reacts: body.reacts,
            removed: false,
        }
    }

    /// Its flight as it stands at `now`, which for a removed body is where it ended.
    #[inline]
    pub fn flight_at(&self, now: f64) -> Flight {
        if self.flight.time == now || self.removed { self.flight } else { self.flight.at(now) }
    }

    #[inline]
    pub fn catch_up(&mut self, now: f64) {
        if self.flight.time != now {
            self.flight = self.flight_at(now);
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
        prefetch(&self.hull);
        prefetch(&self.version);
    }

    /// Its body's x at the start of the tick, if the flight has not left that behind.
    #[inline]
    pub fn first_x(&self) -> Option<f64> {
        (self.flight.time == 0.0 && !self.jumped).then_some(self.flight.position.x)
    }

    pub fn is_like(&self, body: &Body) -> bool {
        (self.hull, self.inverse_mass, self.removed) == (body.hull, body.mass.recip(), body.removed)
    }

    pub fn become_like(&mut self, body: &Body) {
        (self.hull, self.inverse_mass, self.removed) = (body.hull, body.mass.recip(), body.removed);
        if self.immovable() {
            (self.flight.pull, self.flight.drift) = (DVec3::ZERO, DVec3::ZERO);
        }
    }

    pub fn immovable(&self) -> bool {
        self.inverse_mass == 0.0
    }

    /// How readily its path gives way: not at all once it is halted.
    pub fn mobility(&self) -> f64 {
        if self.flight.halted { 0.0 } else { self.inverse_mass }
    }

    pub fn twist(&self) -> Twist {
        Twist { linear: self.flight.velocity, spin: self.flight.spin }
    }

    pub fn set_twist(&mut self, twist: Twist) {
        (self.flight.velocity, self.flight.spin) = (twist.linear, twist.spin);
    }

    /// No centre is below that of a grounded body, so contacts only ever press it into the
    /// ground: it does not give way vertically.
    #[inline]
    pub fn give(&self) -> Give {
        let vertical = if self.flight.grounded() { 0.0 } else { self.inverse_mass };
        Give {
            linear: DVec3::new(self.inverse_mass, self.inverse_mass, vertical),
            spin: self.inverse_mass / self.hull.unit_inertia(),
        }
    }

    #[inline]
    pub fn seat(&self) -> Seat {
        Seat { twist: self.twist(), give: self.give() }
    }

    /// A bound on the speed of any point of the body.
    pub fn speed(&self) -> f64 {
        self.flight.velocity.abs().element_sum() + self.flight.spin.abs() * self.hull.radius()
    }
}

/// Most bodies fly through a tick with nothing near them, and never become movers.
#[derive(Default)]
pub struct Movers {
    list: Vec<Mover>,
    /// By body; [`Slot::FIXED`] for none.
    slots: Vec<Slot>,
}

impl Movers {
    pub fn reset(&mut self, bodies: usize) {
        for mover in self.list.iter().skip(1) {
            self.slots[mover.body] = Slot::FIXED;
        }
        self.slots.resize(bodies, Slot::FIXED);
        self.list.truncate(1);
        if self.list.is_empty() {
            let fixed = Body::new(Hull::Sphere { radius: 1.0 }, f64::INFINITY);
            self.list.push(Mover::new(usize::MAX, &fixed, 0.0));
        }
    }

    #[inline]
    pub fn slot_of(&self, body: usize) -> Option<Slot> {
        Some(self.slots[body]).filter(|slot| *slot != Slot::FIXED)
    }

    /// The mover for a body, made if it has none yet.
    #[inline]
    pub fn wake(&mut self, index: usize, world: &mut State, dt: f64) -> Slot {
        self.slot_of(index).unwrap_or_else(|| self.add(index, world.stir(index), dt))
    }

    fn add(&mut self, index: usize, body: &Body, dt: f64) -> Slot {
        self.slots[index] = Slot(self.list.len() as u32);
        // Unlike `push`, this builds it in its place.
        self.list.extend(std::iter::once_with(|| Mover::new(index, body, dt)));
        self.slots[index]
    }

    /// Starts to load the slot of a body.
    #[inline]
    pub fn prefetch_slot(&self, body: usize) {
        prefetch_at(&self.slots, body);
    }

    /// One more than the highest slot.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Mover> {
        self.list.iter().skip(1)
    }
}

impl Index<Slot> for Movers {
    type Output = Mover;

    #[inline]
    fn index(&self, slot: Slot) -> &Mover {
        &self.list[slot.index()]
    }
}

impl IndexMut<Slot> for Movers {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Mover {
        &mut self.list[slot.index()]
    }
}
