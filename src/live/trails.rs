//! The paths that bodies take through a stretch of a game.

use crate::game::Game;
use crate::physics::{Body, BodyId, World};
use glam::{DVec2, DVec3};

/// How far ahead a preview looks.
const SECONDS: f64 = 3.0;
/// More trails than this would hide one another.
pub const MOST_TRAILS: usize = 200;
/// Points of a trail in a second, at the most.
const POINTS_A_SECOND: f64 = 120.0;

/// Where one body is going.
#[derive(Clone, Debug, PartialEq)]
pub struct Trail {
    pub body: BodyId,
    pub radius: f64,
    /// Its centre now and after each tick.
    pub points: Vec<DVec3>,
    /// Where it comes down on the ground.
    pub landings: Vec<DVec2>,
}

/// The ticks of `game` in a preview.
pub fn steps(game: &Game) -> u64 {
    (SECONDS / game.dt()).round() as u64
}

/// Follows the bodies nearest to a point, and any that are spawned while there is room.
pub struct Tracer {
    trails: Vec<Trail>,
    /// Each trail's body as it was a tick ago, while it exists.
    motions: Vec<Option<Motion>>,
    newest: BodyId,
    dt: f64,
    ticks: u64,
}

#[derive(Clone, Copy)]
struct Motion {
    position: DVec3,
    velocity: DVec3,
}

impl Tracer {
    pub fn new(world: &World, dt: f64, focus: DVec2) -> Self {
        let newest = world.bodies().last().map(|body| body.id).unwrap_or_default();
        let mut tracer = Self { trails: Vec::new(), motions: Vec::new(), newest, dt, ticks: 0 };
        let mut bodies: Vec<&Body> = world.bodies().iter().collect();
        if bodies.len() > MOST_TRAILS {
            let distance = |body: &Body| body.position.truncate().distance_squared(focus);
            bodies.select_nth_unstable_by(MOST_TRAILS, |a, b| distance(a).total_cmp(&distance(b)));
        }
        bodies.into_iter().for_each(|body| tracer.follow(body));
        tracer
    }

    /// Takes in `world` after one more tick.
    pub fn trace(&mut self, world: &World) {
        self.ticks += 1;
        let stride = (1.0 / (self.dt * POINTS_A_SECOND)).round().max(1.0) as u64;
        for (trail, motion) in self.trails.iter_mut().zip(&mut self.motions) {
            let body = world.index_of(trail.body).map(|index| &world.bodies()[index]);
            if let (Some(body), Some(before)) = (body, *motion) {
                trail.landings.extend(before.landing(body, self.dt));
                trail.points.extend(self.ticks.is_multiple_of(stride).then_some(body.position));
            }
            *motion = body.map(Motion::of);
        }
        let spawned = &world.bodies()[world.bodies().partition_point(|b| b.id <= self.newest)..];
        spawned.iter().for_each(|body| self.follow(body));
        self.newest = spawned.last().map_or(self.newest, |body| body.id);
    }

    /// The trails of those that have moved.
    pub fn trails(&self) -> Vec<Trail> {
        let moves = |trail: &&Trail| trail.points.iter().any(|point| *point != trail.points[0]);
        self.trails.iter().filter(moves).cloned().collect()
    }

    fn follow(&mut self, body: &Body) {
        if self.trails.len() < MOST_TRAILS {
            let (radius, points) = (body.hull.radius(), vec![body.position]);
            self.trails.push(Trail { body: body.id, radius, points, landings: Vec::new() });
            self.motions.push(Some(Motion::of(body)));
        }
    }
}

impl Motion {
    fn of(body: &Body) -> Self {
        Self { position: body.position, velocity: body.velocity }
    }

    /// Where the parabola from here met the ground, if it did in the tick that led to `body`.
    /// The spot lies between ticks, so that it glides as a slider moves.
    fn landing(self, body: &Body, dt: f64) -> Option<DVec2> {
        let (height, rise, pull) = (self.position.z, self.velocity.z, body.uniform.z);
        let time = 2.0 * height / ((rise * rise - 2.0 * pull * height).sqrt() - rise);
        let spot = self.position + (self.velocity + body.uniform * time / 2.0) * time;
        match () {
            () if height == 0.0 => None,
            () if time > 0.0 && time <= dt => Some(spot.truncate()),
            () => body.grounded().then(|| body.position.truncate()),
        }
    }
}
