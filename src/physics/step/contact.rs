//! A pair that touches at the present instant, and how it is put to the scripts and the solver.

use glam::DVec3;

use super::Step;
use crate::physics::mover::{Movers, Pair};
use crate::physics::shape::{Manifold, Spot};
use crate::physics::solver::Line;
use crate::physics::tolerances::{MAX_COEFFICIENT, REST_SPEED, STILL};
use crate::physics::{Answer, Hit, Other, heading};

/// The turn (rad) that best spreads any number of directions round a circle.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// What the scripts have said of a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Unasked,
    Passes,
    Bounces { restitution: f64, friction: f64 },
}

impl Verdict {
    pub fn of(law: Answer, hit: &Hit) -> Self {
        let Some(law) = law else { return Verdict::Passes };
        let coefficient = |value: f64| if value > 0.0 { value.min(MAX_COEFFICIENT) } else { 0.0 };
        let restitution = coefficient(law.impulse / (hit.mass * hit.speed) - 1.0);
        // A law that means to be elastic, or a dead stop, is so whatever its rounding.
        let exact = restitution.round();
        let restitution = if (restitution - exact).abs() <= STILL { exact } else { restitution };
        Verdict::Bounces { restitution, friction: coefficient(law.friction) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub pair: Pair,
    pub manifold: Manifold,
    /// Spots with a gap up to this are touching.
    pub slack: f64,
    /// The place of its bond.
    pub bond: Option<usize>,
    pub verdict: Verdict,
    /// It is closing too gently to be a hit.
    pub gentle: bool,
    /// How often it has taken an impulse in this instant.
    pub strikes: u32,
    /// The place of its hit among those of this instant.
    pub hit: Option<u32>,
}

impl Contact {
    #[inline(always)]
    pub fn new(pair: Pair, manifold: Manifold, slack: f64, bond: Option<usize>) -> Self {
        let verdict = Verdict::Unasked;
        Contact { pair, manifold, slack, bond, verdict, gentle: false, strikes: 0, hit: None }
    }

    pub fn normal(&self) -> DVec3 {
        self.manifold.plane.normal
    }

    #[inline]
    pub fn line(&self, spot: &Spot) -> Line {
        Line { direction: self.normal(), arms: spot.arms }
    }

    /// The touching spots, each with its place in the manifold.
    #[inline]
    pub fn touching(&self) -> impl Iterator<Item = (usize, &Spot)> {
        self.manifold.spots().iter().enumerate().filter(|(_, spot)| spot.gap <= self.slack)
    }

    #[inline]
    pub fn closing_at(&self, spot: &Spot, movers: &Movers) -> f64 {
        -self.line(spot).rate(&movers[self.pair.a].twist(), &movers[self.pair.b].twist())
    }

    /// The part of that which kicks and support brought about at the start of the tick.
    pub fn pushed_at(&self, spot: &Spot, movers: &Movers) -> f64 {
        -self.line(spot).rate(&movers[self.pair.a].push, &movers[self.pair.b].push)
    }

    /// Whether any touching spot is closing faster than `still`.
    #[inline]
    pub fn is_closing(&self, movers: &Movers, still: f64) -> bool {
        self.verdict != Verdict::Passes
            && self.touching().any(|(_, spot)| self.closing_at(spot, movers) > still)
    }

    /// The middle of the spots that are closing; or if none is, the nearest.
    #[inline]
    pub fn focus(&self, movers: &Movers) -> Spot {
        let [first, second] = match self.manifold.spots() {
            [first, second] => [*first, *second],
            spots => return spots[0],
        };
        let strikes = |spot: &Spot| spot.gap <= self.slack && self.closing_at(spot, movers) > 0.0;
        match (strikes(&first), strikes(&second)) {
            (true, true) => Spot {
                point: first.point.midpoint(second.point),
                gap: first.gap.min(second.gap),
                arms: [0, 1].map(|side| f64::midpoint(first.arms[side], second.arms[side])),
            },
            (true, false) => first,
            (false, false) if first.gap <= second.gap => first,
            (false, _) => second,
        }
    }
}

impl Step<'_> {
    /// Spheres with one centre part the way they are going, or else each pair of a group its own
    /// way, by its `place` there.
    #[inline]
    pub(super) fn normal_for(&self, pair: Pair, manifold: &Manifold, place: usize) -> DVec3 {
        if manifold.plane.normal != DVec3::ZERO {
            return manifold.plane.normal;
        }
        let way = self.movers[pair.a].flight.travel() - self.movers[pair.b].flight.travel();
        way.truncate()
            .try_normalize()
            .unwrap_or_else(|| heading(place as f64 * GOLDEN_ANGLE))
            .extend(0.0)
    }

    /// Asks the scripts for the law of a contact. Returns the hit that they were shown.
    pub(super) fn consult(&mut self, place: usize) -> Option<Hit> {
        let contact = &self.contacts[place];
        let pair = contact.pair;
        let (a, b) = (&self.movers[pair.a], &self.movers[pair.b]);
        let spot = contact.focus(self.movers);
        let (give_a, give_b) = (a.give(), b.give());
        let give = contact.line(&spot).give(&give_a, &give_b);
        if give <= STILL * give_a.linear.x.max(give_b.linear.x) && (a.immovable() || b.immovable())
        {
            // An immovable body is coming straight down on a grounded one, and the ground wins.
            self.let_pass(place);
            return None;
        }
        let closing = contact.closing_at(&spot, self.movers);
        let hit =
            self.hit_at(contact, &spot, if closing > 0.0 { closing } else { REST_SPEED }, give);
        let law = self.ask([pair.a, pair.b], &hit);
        self.contacts[place].verdict = Verdict::of(law, &hit);
        if law.is_none() {
            self.let_pass(place);
        }
        law.map(|_| hit)
    }

    #[inline]
    pub(super) fn hit_at(&self, contact: &Contact, spot: &Spot, speed: f64, give: f64) -> Hit {
        let pair = contact.pair;
        Hit {
            body: self.movers[pair.a].body,
            other: pair.wall().map_or(Other::Body(self.movers[pair.b].body), Other::Wall),
            speed,
            mass: give.recip(),
            normal: contact.normal(),
            point: spot.point,
            time: self.start + self.now,
            impulse: 0.0,
        }
    }

    /// The pair ignores each other until they have parted.
    pub(super) fn let_pass(&mut self, place: usize) {
        let bond = self.bind(self.contacts[place].pair);
        self.bonds.list[bond].bond.passing = true;
        self.contacts[place].verdict = Verdict::Passes;
    }

    /// Starts a new problem for the solver.
    pub(super) fn clear_solver(&mut self) {
        self.solver.clear(self.movers.len());
        self.origins.clear();
        self.props.clear();
    }

    /// Gives the solver a row for one spot of a contact, and seats its movers as they are.
    #[inline]
    pub(super) fn add_row(&mut self, place: usize, spot: usize, target: f64) {
        let contact = &self.contacts[place];
        let mut seat = |slot| self.solver.seat(slot, || self.movers[slot].seat());
        let seats = [seat(contact.pair.a), seat(contact.pair.b)];
        self.solver.add_row(seats, contact.line(&contact.manifold.spots()[spot]), target);
        self.origins.push((place, spot));
    }

    /// Gives the solver friction at one of its rows: along the surface if all is level, and
    /// otherwise against the way the pair is slipping.
    pub(super) fn add_rub(&mut self, row: usize, pair: Pair, point: DVec3, coefficient: f64) {
        let normal = self.solver.rows[row].line.direction;
        let [a, b] = self.solver.rows[row].seats.map(|seat| self.solver.seats[seat as usize].twist);
        let levers = [pair.a, pair.b]
            .map(|slot| (point - self.movers[slot].flight.position_at(self.now)).truncate());

        let sideways = normal.truncate().perp().extend(0.0).normalize_or(DVec3::X);
        let slip =
            a.linear - b.linear + (a.spin * levers[0] - b.spin * levers[1]).perp().extend(0.0);
        let level = normal.z == 0.0 && slip.z == 0.0;
        let tangential = slip.reject_from_normalized(normal);
        let slipping = !level && tangential.length() > REST_SPEED;
        let direction = if slipping { tangential.normalize() } else { sideways };
        let arms = levers.map(|lever| lever.perp_dot(direction.truncate()));
        self.solver.add_rub(row, Line { direction, arms }, coefficient);
    }
}
