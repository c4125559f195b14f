//! What every part of a step works on, and the geometry of a pair at the present instant.

use std::cmp::Ordering;

use glam::DVec3;

use super::agenda::{Agenda, Happening};
use super::budget::Budget;
use super::contacts::Contacts;
use super::joints::Joints;
use crate::physics::ids::{MoverId, Pair};
use crate::physics::mover::Movers;
use crate::physics::shape::{Manifold, Placed, Solid};
use crate::physics::{Body, BodyId, Collider, Filter, Frame, Scripts, World, order};

/// A step under way. The world holds every body as it was at the start, and the movers as they are.
pub struct Tick<'a> {
    pub world: &'a mut World,
    pub scripts: &'a mut dyn Scripts,
    pub movers: &'a mut Movers,
    pub contacts: &'a mut Contacts,
    pub joints: &'a mut Joints,
    pub agenda: &'a mut Agenda,
    pub budget: Budget,
    /// The world's time at the start of the tick.
    pub start: f64,
    pub dt: f64,
    /// Seconds into the tick.
    pub now: f64,
}

impl Tick<'_> {
    /// The rest of the tick.
    #[inline(always)]
    pub fn span(&self) -> f64 {
        self.dt - self.now
    }

    /// What falls at the very end of the tick is left to the start of the next.
    #[inline]
    pub fn schedule(&mut self, wait: f64, what: Happening) {
        if self.now + wait < self.dt {
            self.agenda.add(self.now + wait, what, self.movers);
        }
    }

    /// The body of a mover, as at the start of the tick.
    #[inline(always)]
    pub fn body(&self, id: MoverId) -> &Body {
        &self.world.bodies()[self.movers[id].body()]
    }

    #[inline]
    pub fn wake(&mut self, index: usize) -> MoverId {
        self.movers.wake(index, &mut self.world.0, self.dt)
    }

    /// The mover of a body that a contact, a joint, a pad or a push names, unless the body has been
    /// removed. It is marked as disturbed.
    #[inline(always)]
    pub fn wake_by_id(&mut self, id: BodyId) -> Option<MoverId> {
        let index = self.world.index_of(id)?;
        let id = match self.movers.id_of(index) {
            Some(id) => id,
            None if self.world.bodies()[index].removed => return None,
            None => self.wake(index),
        };
        self.movers[id].disturbed = true;
        Some(id)
    }

    /// Orders movers by their state at the start of the tick, with walls last.
    #[inline]
    pub fn by_state(&self, a: MoverId, b: MoverId) -> Ordering {
        if a == b || a == MoverId::FIXED || b == MoverId::FIXED {
            return b.cmp(&a);
        }
        // Mostly the movers still hold the first number compared, and the bodies need not be fetched.
        let (one, other) = (&self.movers[a], &self.movers[b]);
        let (x, other_x) = (one.flight.position.x, other.flight.position.x);
        if one.is_at_start() && other.is_at_start() && x != other_x {
            return x.total_cmp(&other_x);
        }
        order::by_state(self.body(a), self.body(b))
    }

    /// The pair the way round that does not depend on how it was found.
    #[inline(always)]
    pub fn oriented(&self, pair: Pair) -> Pair {
        if let Some(place) = self.contact_of(pair) {
            self.contacts.pairs[place]
        } else if self.by_state(pair.a, pair.b).is_gt() {
            pair.flipped()
        } else {
            pair
        }
    }

    /// Orders pairs that are oriented.
    pub fn by_pair(&self, one: Pair, other: Pair) -> Ordering {
        let rest = || self.by_state(one.b, other.b).then(one.wall().cmp(&other.wall()));
        self.by_state(one.a, other.a).then_with(rest).then(one.parts.cmp(&other.parts))
    }

    /// The place of a pair's contact in the list.
    #[inline(always)]
    pub fn contact_of(&self, pair: Pair) -> Option<usize> {
        let possible = self.movers[pair.a].in_contact
            && (pair.wall().is_some() || self.movers[pair.b].in_contact);
        if possible { self.contacts.find(pair) } else { None }
    }

    /// Whether a filter or a joint has the pair pass through each other.
    #[inline(always)]
    pub fn ignores(&self, pair: Pair) -> bool {
        let (a, b) = (&self.movers[pair.a], &self.movers[pair.b]);
        let wall = pair.wall().map(|wall| &self.world.walls()[wall]);
        let of_body = |id| (Collider::Body(self.body(id).id), self.body(id).filter.as_deref());
        let parted = || {
            let other = wall.map(|wall| (Collider::Wall(wall.id), wall.filter.as_deref()));
            Filter::parts([of_body(pair.a), other.unwrap_or_else(|| of_body(pair.b))])
        };
        ((a.filtered | b.filtered | wall.is_some_and(|wall| wall.filter.is_some())) && parted())
            || (a.jointed & b.jointed && self.joints.disables_collision(pair))
    }

    /// How near a pair must be to touch.
    #[inline(always)]
    pub fn slack(&self, pair: Pair) -> f64 {
        let (a, b) = (self.movers[pair.a].slack, self.movers[pair.b].slack);
        if a > b { a } else { b }
    }

    /// The smaller of the two bodies' scales: see [`Hull::scale`](crate::physics::Hull::scale).
    #[inline(always)]
    pub fn scale(&self, pair: Pair) -> f64 {
        let of = |id: MoverId| match &self.movers[id] {
            mover if mover.sphere => mover.radius,
            _ => self.body(id).hull.scale(),
        };
        let (a, b) = (of(pair.a), if pair.wall().is_some() { f64::INFINITY } else { of(pair.b) });
        if a < b { a } else { b }
    }

    /// Scale over half width, for the less slender of two bodies. It is 1 unless both are slender.
    pub fn slenderness(&self, pair: Pair) -> f64 {
        let [a, b] = [pair.a, pair.b].map(|id| &self.body(id).hull);
        (a.scale() / a.half_width()).min(b.scale() / b.half_width())
    }

    /// The rate along the surface at which belts would carry `a` over `b`: along the level normal's
    /// [`perp`](glam::DVec2::perp).
    #[inline(always)]
    pub fn belt_speed(&self, pair: Pair, normal: DVec3) -> f64 {
        let of_body = |id| if self.movers[id].belted { self.body(id).surface_speed } else { 0.0 };
        let of_wall = match pair.wall().map(|wall| &self.world.walls()[wall]) {
            Some(wall) if wall.surface_speed != 0.0 => {
                wall.surface_speed
                    * normal.truncate().perp_dot((wall.b - wall.a).normalize_or_zero())
            }
            _ => 0.0,
        };
        if normal.z == 0.0 { of_wall - (of_body(pair.a) + of_body(pair.b)) } else { 0.0 }
    }

    /// Whether it has a wall, or an immovable body that stands still. Not even a pile sinks into those.
    #[inline(always)]
    pub fn is_firm(&self, pair: Pair) -> bool {
        self.movers[pair.a].is_fixture() | self.movers[pair.b].is_fixture()
    }

    #[inline]
    pub fn is_piled(&self, pair: Pair) -> bool {
        self.movers[pair.a].is_piled() || self.movers[pair.b].is_piled()
    }

    #[inline(always)]
    pub fn are_spheres(&self, pair: Pair) -> bool {
        pair.wall().is_none() && self.movers[pair.a].sphere && self.movers[pair.b].sphere
    }

    /// A mover's outline, if it [is at the start](crate::physics::mover::Mover::is_at_start).
    #[inline(always)]
    pub fn placed(&self, id: MoverId, part: u16) -> Placed<'_> {
        let mover = &self.movers[id];
        Placed {
            outline: self.body(id).hull.outline(part),
            centre: mover.flight.position.truncate(),
            axis: mover.first_axis,
        }
    }

    /// A mover's frame at the present instant.
    #[inline]
    pub fn frame(&self, id: MoverId) -> Frame {
        let mover = &self.movers[id];
        if self.now == 0.0 && mover.is_at_start() && !mover.sphere {
            let (origin, angle) = (mover.flight.position.truncate(), mover.flight.angle);
            return Frame { origin, angle, rotation: mover.first_axis };
        }
        let flight = mover.flight_at(self.now);
        Frame::new(flight.position.truncate(), flight.angle)
    }

    #[inline(always)]
    pub fn solid(&self, id: MoverId, part: u16) -> Solid<'_> {
        let (mover, hull) = (&self.movers[id], &self.body(id).hull);
        if self.now == 0.0 && mover.is_at_start() {
            Solid::body(hull, part, &mover.flight, Some(mover.first_axis), mover.slack)
        } else {
            Solid::body(hull, part, &mover.flight_at(self.now), None, mover.slack)
        }
    }

    #[inline(always)]
    pub fn solids(&self, pair: Pair) -> [Solid<'_>; 2] {
        let mut a = self.solid(pair.a, pair.parts[0]);
        let Some(wall) = pair.wall() else { return [a, self.solid(pair.b, pair.parts[1])] };
        if self.movers[pair.a].sunk && self.contact_of(pair).is_none() {
            a.sunk = self.contacts.depth_in_wall(pair.a);
        }
        [a, Solid::wall(&self.world.walls()[wall])]
    }

    /// Where a pair touches, if it is no further apart than `reach`.
    #[inline(always)]
    pub fn manifold(&self, pair: Pair, reach: f64) -> Option<Manifold> {
        if self.are_spheres(pair) {
            return self.manifold_of_spheres(pair, reach);
        }
        let [a, b] = self.solids(pair);
        Manifold::of_solids(&a, &b, reach)
    }

    #[inline(always)]
    pub fn manifold_of_spheres(&self, pair: Pair, reach: f64) -> Option<Manifold> {
        let (a, b) = (&self.movers[pair.a], &self.movers[pair.b]);
        let centres = [a.flight.position_at(self.now), b.flight.position_at(self.now)];
        Manifold::of_spheres(centres, [a.radius, b.radius], reach)
    }
}
