//! The ground: coming down to it, and friction along it.

use glam::{DVec2, DVec3};

use super::agenda::Happening;
use super::budget;
use super::calls;
use super::resting::kicks_to_rest;
use super::tick::Tick;
use super::touch::Verdict;
use crate::physics::body::add_velocity;
use crate::physics::flight::forces;
use crate::physics::ids::MoverId;
use crate::physics::mover::Change;
use crate::physics::shape::{Gauge, Patch};
use crate::physics::tolerances::{MAX_ACCELERATION, MAX_SPEED, REST_SPEED};
use crate::physics::{Body, Hit, Hull, Other};

#[inline]
pub fn foresee_landing(tick: &mut Tick, id: MoverId) {
    let flight = &tick.movers[id].flight;
    if flight.may_land(tick.dt) {
        let fall = Gauge {
            gap: flight.position.z,
            rate: flight.travel().z,
            curve: flight.acceleration().z,
        };
        tick.schedule(fall.closes_after(), Happening::Landing(id));
    }
}

pub fn land(tick: &mut Tick, id: MoverId) {
    let mover = &mut tick.movers[id];
    mover.catch_up(tick.now);
    (mover.flight.position.z, mover.flight.drift.linear.z) = (0.0, 0.0);
    mover.change(Change::Unpin);
    let speed = -mover.flight.velocity.z;
    let pressed = mover.flight.pull.z < 0.0 || mover.push.linear.z < 0.0;
    if mover.immovable() || speed <= if pressed { REST_SPEED } else { 0.0 } {
        mover.flight.velocity.z = if speed < -REST_SPEED { -speed } else { 0.0 };
    } else {
        bounce(tick, id, speed);
    }
    budget::count_lone_event(tick, id);
}

fn bounce(tick: &mut Tick, id: MoverId, speed: f64) {
    let mut hit = Hit {
        body: tick.movers[id].body(),
        other: Other::Ground,
        shapes: [0; 2],
        speed,
        mass: tick.body(id).mass,
        normal: DVec3::Z,
        point: tick.movers[id].flight.position,
        time: tick.start + tick.now,
        impulse: 0.0,
    };
    let ids = [id, MoverId::FIXED];
    let (restitution, friction) = match Verdict::of(calls::ask_law(tick, ids, &hit), &hit) {
        Verdict::Bounces { restitution, friction } => (restitution, friction),
        Verdict::Passes | Verdict::Unasked => (0.0, 0.0),
    };
    let mover = &mut tick.movers[id];
    let least = if mover.flight.pull.z < 0.0 { REST_SPEED } else { 0.0 };
    let least = least.max(-mover.push.linear.z * kicks_to_rest(restitution));
    let rebound = (restitution * speed).min(MAX_SPEED);
    let rebound =
        if rebound < least || mover.events >= budget::MOST_EVENTS { 0.0 } else { rebound };

    let sliding = mover.flight.velocity.with_z(0.0);
    let slowed = add_velocity(sliding, -sliding.clamp_length_max(friction * (speed + rebound)));
    mover.flight.velocity = slowed.with_z(rebound);
    hit.impulse = hit.mass * (speed + rebound);
    tick.world.0.hits += 1;
    if mover.reacts {
        calls::lend(tick, ids, |scripts, world| scripts.react(world, &hit));
    }
}

/// The greatest deceleration that the ground can give a body that lies on it, in m/s².
pub fn resistance(body: &Body, dt: f64) -> f64 {
    let (kick, pull) = forces(body);
    let weight = -(pull.z + kick.z / dt);
    (body.hold + body.ground_friction * weight.max(0.0)).min(MAX_ACCELERATION)
}

/// The arm at which the ground resists a body's spin.
pub fn twisting_arm(hull: &Hull) -> f64 {
    match *hull {
        Hull::Sphere { radius } => radius * (2.0 / 3.0),
        _ => Patch::radius_of(hull.outlines()),
    }
}

/// Puts friction with the ground into a mover's flight, unless support has seen to it.
#[inline(always)]
pub fn resist(tick: &mut Tick, id: MoverId) {
    let mover = &tick.movers[id];
    if mover.resisted && !mover.is_supported() && !mover.removed && mover.mobility() > 0.0 {
        slide(tick, id);
    }
}

fn slide(tick: &mut Tick, id: MoverId) {
    let (body, span) = (&tick.world.bodies()[tick.movers[id].body()], tick.span());
    let (most, pull) = (resistance(body, tick.dt), forces(body).1);
    let mover = &mut tick.movers[id];
    let (beginning, flight) = (mover.version == 0, &mut mover.flight);
    flight.pull = pull;
    if !flight.grounded() || most == 0.0 {
        return;
    }
    if beginning && flight.spin != 0.0 && !body.fixed_angle {
        // A flight's spin is steady, so it takes its last spin now and turns at its mean.
        let slowing = most * twisting_arm(&body.hull) / body.hull.unit_inertia();
        let time = (flight.spin.abs() / slowing).min(span);
        let left =
            if time < span { 0.0 } else { flight.spin - (slowing * span).copysign(flight.spin) };
        (flight.drift.spin, flight.spin) = (0.5 * (flight.spin - left) * time / span, left);
    }

    let (velocity, pull) = (flight.velocity.truncate(), pull.truncate());
    let free = velocity + pull * span;
    let was_still =
        velocity == DVec2::ZERO || (beginning && body.velocity.truncate() == DVec2::ZERO);
    if was_still && free.length() <= most * span {
        (flight.velocity, flight.pull) = (DVec3::ZERO, DVec3::Z * flight.pull.z);
        mover.push.linear *= DVec3::Z;
        return;
    }
    // It stops when friction could have cancelled all that it has and gains: |v + a t| = most t.
    let (along, squared) = (velocity.dot(pull), velocity.length_squared());
    let root = (along * along + (most * most - pull.length_squared()) * squared).sqrt();
    let until_stop = squared / (root - along);
    let stops = until_stop > 0.0 && until_stop <= span;
    let acceleration =
        if stops { -velocity / until_stop } else { pull - most * free.normalize_or_zero() };
    flight.pull = acceleration.extend(flight.pull.z);
    if stops {
        tick.schedule(until_stop, Happening::Stop(id));
    }
}

pub fn stop(tick: &mut Tick, id: MoverId) {
    let mover = &mut tick.movers[id];
    mover.catch_up(tick.now);
    mover.flight.velocity = DVec3::ZERO;
    mover.change(Change::Unpin);
    budget::count_lone_event(tick, id);
}
