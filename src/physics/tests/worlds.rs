//! What must hold in any world of spheres, boxes and walls.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::lab::{DT, GRAVITY, Lab, assert_within};
use super::polygon::{overlap, wall_overlap};
use super::random::{Random, for_seeds};
use crate::physics::{Body, Pad, Stepper, Wall, World, heading};

const ROOM: f64 = 9.0;

fn random_laws(random: &mut Random) -> Lab {
    Lab::new(random.pick(&[0.0, 0.3, 0.9, 1.0, 1.0]), random.pick(&[0.0, 0.0, 0.4, 2.0]))
}

/// A ring of walls about the origin, and a few more inside it.
fn enclose(lab: &mut Lab, random: &mut Random) {
    let sides = random.pick(&[4, 5, 12, 60]);
    let (turn, reach) = (random.between(0.0, TAU), ROOM / libm::cos(TAU / 2.0 / f64::from(sides)));
    lab.fence(
        (0..=sides).map(|i| heading(turn + TAU * f64::from(i % sides) / f64::from(sides)) * reach),
    );
    for _ in 0..random.below(4) {
        let from = random.point(0.5 * ROOM);
        lab.world.add_wall(Wall::new(from, from + random.direction() * random.between(0.1, 3.0)));
    }
}

/// Bodies clear of each other, with speeds to 1,000 m/s and masses to a million.
fn populate(lab: &mut Lab, random: &mut Random) {
    let (fastest, heaviest) = (random.pick(&[5.0, 50.0, 1000.0]), random.pick(&[2.0, 100.0, 1e6]));
    for number in 0..40 {
        let at = random.direction() * random.between(0.0, ROOM);
        let mut body = random.body(at).weighing(random.scale(1.0, heaviest));
        body.velocity = (random.direction() * random.between(0.0, fastest)).extend(0.0);
        body.spin = random.between(-1.0, 1.0) * fastest.min(100.0);
        body.name = Some(number.to_string().into());
        if lab.world.is_free(at, body.hull.radius()) {
            lab.add(body);
        }
    }
}

fn random_room(random: &mut Random) -> Lab {
    let mut lab = random_laws(random);
    enclose(&mut lab, random);
    populate(&mut lab, random);
    lab
}

fn assert_inside(world: &World) {
    let ring = world.walls().iter().filter(|wall| wall.a.length() >= ROOM);
    for (wall, body) in ring.flat_map(|wall| world.bodies().iter().map(move |body| (wall, body))) {
        assert!(
            (wall.b - wall.a).perp_dot(body.position.truncate() - wall.a) > 0.0,
            "{body:?} is out"
        );
    }
    assert_within(wall_overlap(world.bodies(), world.walls()), 0.0, 1e-8);
    assert_eq!(world.validate(), Ok(()));
}

pub fn angular_momentum(world: &World) -> f64 {
    let of = |body: &Body| {
        let orbit = body.position.truncate().perp_dot(body.velocity.truncate());
        body.mass * (orbit + body.hull.unit_inertia() * body.spin)
    };
    world.bodies().iter().map(of).sum()
}

/// Gravity, a wind, and a pull toward the middle.
fn weather(body: &mut Body) {
    body.uniform = GRAVITY + DVec3::new(6.0, -3.0, 0.0);
    body.kick((-body.position.with_z(0.0) - body.velocity) * DT);
}

/// Lifts every third body, so that they fall on each other.
fn toss(lab: &mut Lab, random: &mut Random) {
    for body in lab.world.bodies_mut().iter_mut().step_by(3) {
        body.velocity.z = random.between(0.0, 6.0);
    }
}

#[test]
fn nothing_escapes_overlaps_or_gains_energy() {
    for_seeds(60, |random| {
        let mut lab = random_room(random);
        let (start, mut piled) = (lab.world.energy(), false);
        for _ in 0..30 {
            let before = lab.world.energy();
            lab.run(1);
            assert!(
                lab.world.energy() <= before * (1.0 + 1e-11),
                "{before} to {}",
                lab.world.energy()
            );
            assert_inside(&lab.world);
            piled |= lab.world.fallbacks() > 0
                || lab.world.0.memory.contacts.iter().any(|contact| contact.in_pile());
            assert!(piled || overlap(lab.world.bodies()) < 1e-6);
        }
        if (lab.laws.restitution, lab.laws.friction, lab.world.fallbacks()) == (1.0, 0.0, 0) {
            assert_within(lab.world.energy() / start, 1.0, 1e-9);
        }
    });
}

#[test]
fn momentum_is_kept_where_there_are_no_walls() {
    for_seeds(100, |random| {
        let mut lab = random_laws(random);
        populate(&mut lab, random);
        for body in lab.world.bodies_mut() {
            body.velocity = -body.position.normalize_or_zero() * body.velocity.length();
        }
        let scale: f64 =
            lab.world.bodies().iter().map(|body| body.mass * body.velocity.length()).sum();
        let (linear, angular) = (lab.world.momentum(), angular_momentum(&lab.world));
        lab.run(60);
        assert!(lab.world.hits() > 0);
        assert_within(lab.world.momentum().distance(linear) / scale, 0.0, 1e-12);
        // Support moves bodies without pushing them, which only impacts are free of.
        if lab.laws.restitution == 1.0 && lab.laws.friction == 0.0 && lab.world.fallbacks() == 0 {
            assert_within((angular_momentum(&lab.world) - angular) / (scale * ROOM), 0.0, 1e-9);
        }
    });
}

#[test]
fn under_forces_nothing_escapes_and_contributions_add_up() {
    for_seeds(15, |random| {
        let mut lab = random_room(random);
        toss(&mut lab, random);
        for _ in 0..150 {
            let before = lab.world.bodies().to_vec();
            lab.run_with(1, weather);
            assert_inside(&lab.world);
            for (old, new) in before.iter().zip(lab.world.bodies()) {
                let parts = new.contributions;
                let sum = old.velocity + parts.field + parts.controller + parts.collision;
                assert_within(
                    sum.distance(new.velocity),
                    0.0,
                    1e-9 * old.velocity.length().max(1.0),
                );
            }
        }
    });
}

/// The bits of every body, by name.
fn bits(world: &World) -> Vec<(String, Vec<u64>)> {
    let of = |body: &Body| {
        let numbers = [body.position, body.velocity, DVec3::new(body.angle, body.spin, 0.0)];
        let bits = numbers.iter().flat_map(DVec3::to_array).map(f64::to_bits);
        (body.name.as_deref().unwrap().to_owned(), bits.collect())
    };
    let mut all: Vec<_> = world.bodies().iter().map(of).collect();
    all.sort();
    all
}

/// A room with ties in it: a touching lattice, and bodies that differ in nothing but their names.
fn room_with_ties(random: &mut Random) -> Lab {
    let mut lab = random_room(random);
    toss(&mut lab, random);
    let mut twin = random.body(DVec2::ZERO).turned(0.0, 0.0);
    let step = DVec2::from_slice(&twin.hull.size());
    for number in 0..random.pick(&[3, 12, 45]) {
        let cell = DVec2::new(f64::from(number % 3), f64::from(number / 3 % 3));
        (twin.position, twin.name) =
            (((cell - 1.0) * step).extend(0.0), Some(format!("twin {number}").into()));
        lab.add(twin.clone());
    }
    lab.world.add_pad(Pad::disc(random.point(ROOM / 2.0), 2.0));
    lab.laws.on_enter = |world, body| {
        let body = world.body_mut(body);
        body.apply_impulse(DVec3::Z * 3.0 * body.mass, None);
    };
    lab
}

#[test]
fn the_order_of_creation_changes_no_bit() {
    for_seeds(12, |random| {
        let mut lab = room_with_ties(random);
        let mut other = Lab::new(lab.laws.restitution, lab.laws.friction);
        other.laws.on_enter = lab.laws.on_enter;
        other.world.replace_walls(0..0, lab.world.walls().to_vec());
        other.world.add_pad(lab.world.pads()[0].clone());
        let mut bodies = lab.world.bodies().to_vec();
        random.shuffle(&mut bodies);
        bodies.into_iter().for_each(|body| _ = other.add(body));

        lab.run_with(60, weather);
        other.run_with(60, weather);
        assert_eq!(bits(&lab.world), bits(&other.world));
        assert_eq!(lab.laws.crossings, other.laws.crossings);
        assert_eq!(lab.world.energy().to_bits(), other.world.energy().to_bits());
    });
}

#[test]
fn a_world_restored_into_any_stepper_runs_on_the_same() {
    for_seeds(8, |random| {
        let mut lab = room_with_ties(random);
        // Bodies that stop dead, and so are shelved by a stepper that has seen them for a while.
        let brakes = |body: &mut Body| {
            body.uniform = GRAVITY;
            body.spin = 0.0;
            let wanted = if body.id.0 == 1 {
                body.velocity.normalize_or(DVec3::X) * 9.0
            } else {
                DVec3::ZERO
            };
            body.kick(
                (wanted - body.velocity)
                    .with_z(0.0)
                    .clamp_length_max(body.velocity.length() / 2.0 + 0.3),
            );
        };
        lab.run_with(30, brakes);
        let saved = lab.world.clone();
        let mut outcomes = [false, false, true]
            .map(|fresh| {
                (lab.world, lab.ticks) = (saved.clone(), 30);
                for _ in 0..60 {
                    if fresh {
                        lab.stepper = Stepper::default();
                    }
                    lab.run_with(1, brakes);
                }
                super::shortcuts::bytes(&lab.world)
            })
            .to_vec();
        outcomes.dedup();
        assert_eq!(outcomes.len(), 1);
    });
}
