//! A pair that touches at the present instant, and how it is put to the scripts.

use glam::{DVec2, DVec3};

use super::tick::Tick;
use super::{calls, contacts};
use crate::physics::ids::Pair;
use crate::physics::mover::Movers;
use crate::physics::shape::{Manifold, Point};
use crate::physics::solver::Jacobian;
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
    #[inline]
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
pub struct Touch {
    pub pair: Pair,
    pub manifold: Manifold,
    /// Points with a gap up to this are touching.
    pub slack: f64,
    /// The place of its lasting contact.
    pub contact: Option<usize>,
    pub verdict: Verdict,
    /// It is closing too gently to be a hit.
    pub gentle: bool,
    /// Closing no faster than this is left to support.
    pub tolerated: f64,
    /// How often it has taken an impulse in this instant.
    pub strikes: u32,
    /// The place of its hit among those of this instant.
    pub hit: Option<u32>,
}

/// The normal for two spheres with one centre. They part the way they are going, or else each pair
/// of a group its own way, by its `place` there.
#[cold]
pub fn any_normal(pair: Pair, movers: &Movers, place: usize) -> DVec3 {
    let way = movers[pair.a].flight.travel() - movers[pair.b].flight.travel();
    way.truncate()
        .try_normalize()
        .unwrap_or_else(|| heading(place as f64 * GOLDEN_ANGLE))
        .extend(0.0)
}

/// From the centre of each of a pair to a point, seen from above.
#[inline(always)]
pub fn levers(tick: &Tick, pair: Pair, point: DVec3) -> [DVec2; 2] {
    let lever = |id| (point - tick.movers[id].flight.position_at(tick.now)).truncate();
    [lever(pair.a), if pair.wall().is_some() { DVec2::ZERO } else { lever(pair.b) }]
}

impl Touch {
    #[inline(always)]
    pub fn new(pair: Pair, manifold: Manifold, slack: f64, contact: Option<usize>) -> Self {
        let verdict = Verdict::Unasked;
        Touch {
            pair,
            manifold,
            slack,
            contact,
            verdict,
            gentle: false,
            tolerated: 0.0,
            strikes: 0,
            hit: None,
        }
    }

    #[inline]
    pub fn normal(&self) -> DVec3 {
        self.manifold.plane.normal
    }

    /// Gives it [`any_normal`], if it has none.
    #[inline]
    pub fn choose_normal(&mut self, movers: &Movers, place: usize) {
        if self.normal() == DVec3::ZERO {
            self.manifold.plane.normal = any_normal(self.pair, movers, place);
        }
    }

    #[inline]
    pub fn jacobian(&self, point: &Point) -> Jacobian {
        Jacobian { direction: self.normal(), arms: point.arms }
    }

    #[inline]
    pub fn closing_at(&self, point: &Point, movers: &Movers) -> f64 {
        -self.jacobian(point).rate(&movers[self.pair.a].velocity(), &movers[self.pair.b].velocity())
    }

    /// The part of that which kicks and support brought about at the start of the tick.
    #[inline]
    pub fn pushed_at(&self, point: &Point, movers: &Movers) -> f64 {
        -self.jacobian(point).rate(&movers[self.pair.a].push, &movers[self.pair.b].push)
    }

    /// Whether any touching point is closing faster than `still`.
    #[inline]
    pub fn is_closing(&self, movers: &Movers, still: f64) -> bool {
        let still = if still > self.tolerated { still } else { self.tolerated };
        let closes =
            |point: &Point| point.gap <= self.slack && self.closing_at(point, movers) > still;
        self.verdict != Verdict::Passes && self.manifold.points().iter().any(closes)
    }

    /// How fast its touching points are closing, unless that is no hit.
    #[inline]
    pub fn hit_speed(&self, movers: &Movers) -> f64 {
        if self.gentle || !self.is_closing(movers, 0.0) {
            return 0.0;
        }
        self.closing_at(&self.focus(movers), movers)
    }

    /// The middle of the points that are closing; or if none is, the nearest.
    #[inline]
    pub fn focus(&self, movers: &Movers) -> Point {
        let [first, second] = match self.manifold.points() {
            [first, second] => [*first, *second],
            points => return points[0],
        };
        let strikes =
            |point: &Point| point.gap <= self.slack && self.closing_at(point, movers) > 0.0;
        match (strikes(&first), strikes(&second)) {
            (true, true) => Point {
                position: first.position.midpoint(second.position),
                gap: first.gap.min(second.gap),
                arms: [0, 1].map(|side| f64::midpoint(first.arms[side], second.arms[side])),
            },
            (true, false) => first,
            (false, false) if first.gap <= second.gap => first,
            (false, _) => second,
        }
    }

    /// Asks the scripts for its law, and returns the hit that they were shown. `mass` is the pair's
    /// effective mass, if joints add to it.
    pub fn consult(&mut self, tick: &mut Tick, mass: Option<f64>) -> Option<Hit> {
        let (a, b) = (&tick.movers[self.pair.a], &tick.movers[self.pair.b]);
        let point = self.focus(tick.movers);
        let (of_a, of_b) = (a.inverse_mass(), b.inverse_mass());
        let inverse_mass = self.jacobian(&point).inverse_mass(&of_a, &of_b);
        if inverse_mass <= STILL * of_a.linear.x.max(of_b.linear.x)
            && (a.immovable() || b.immovable())
        {
            // An immovable body is coming straight down on a grounded one, and the ground wins.
            self.let_pass(tick);
            return None;
        }
        let closing = self.closing_at(&point, tick.movers);
        let speed = if closing > 0.0 { closing } else { REST_SPEED };
        let hit = self.hit_at(tick, &point, speed, mass.unwrap_or(inverse_mass.recip()));
        let law = calls::ask_law(tick, [self.pair.a, self.pair.b], &hit);
        self.verdict = Verdict::of(law, &hit);
        if law.is_none() {
            self.let_pass(tick);
        }
        law.map(|_| hit)
    }

    #[inline]
    pub fn hit_at(&self, tick: &Tick, point: &Point, speed: f64, mass: f64) -> Hit {
        let shape = |id, part| if part == 0 { 0 } else { tick.body(id).hull.shape_of(part) };
        Hit {
            body: tick.movers[self.pair.a].body(),
            other: self
                .pair
                .wall()
                .map_or(Other::Body(tick.movers[self.pair.b].body()), Other::Wall),
            shapes: [
                shape(self.pair.a, self.pair.parts[0]),
                shape(self.pair.b, self.pair.parts[1]),
            ],
            speed,
            mass,
            normal: self.normal(),
            point: point.position,
            time: tick.start + tick.now,
            impulse: 0.0,
        }
    }

    /// The pair ignores each other until they have parted.
    fn let_pass(&mut self, tick: &mut Tick) {
        let place = contacts::bind(tick, self.pair);
        tick.contacts.list[place].passing = true;
        self.verdict = Verdict::Passes;
    }
}
