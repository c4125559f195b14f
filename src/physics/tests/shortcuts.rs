//! Passing over calm bodies, bouncing lone pairs and remembering how bodies are joined change no bit.

use glam::{DVec2, DVec3, dvec2};

use super::joints::join_anyhow;
use super::lab::{DT, GRAVITY, Lab, assert_near, ball};
use super::random::{Random, for_seeds};
use crate::physics::{Body, Contributions, Hull, Motion, Pad, Stepper, Wall, World, heading};

const HALF: f64 = 20.0;

/// A room of well-spaced bodies that no script watches: some gliding, some at rest.
fn quiet_room(random: &mut Random) -> Lab {
    let mut lab = Lab::new(random.pick(&[1.0, 1.0, 0.6, 0.0]), 0.0);
    lab.room(HALF);
    let (uniform, moving) = (random.pick(&[DVec3::ZERO, GRAVITY]), random.pick(&[0.1, 0.9]));
    for cell in 0..81 {
        let at = 4.0 * dvec2(f64::from(cell % 9 - 4), f64::from(cell / 9 - 4));
        let mut body = random.body(at).weighing(random.pick(&[1.0, 2.0, 7.0, 7.0, f64::INFINITY]));
        if !body.immovable() && random.between(0.0, 1.0) < moving {
            (body.velocity, body.spin) = (random.point(9.0).extend(0.0), random.pick(&[0.0, 1.0]));
        }
        lab.add(Body { uniform, reacts: false, ..body });
    }
    lab
}

/// Now and then does one of the things that a script can.
fn meddle(world: &mut World, random: &mut Random) {
    let (index, at) = (random.below(world.bodies().len()), random.point(HALF - 2.0));
    let (push, nothing) = (random.point(3.0).extend(0.0), Motion::default());
    match random.below(60) {
        0 => world.body_mut(index).kick(push),
        1 => world.body_mut(index).apply_impulse(push.with_z(1.0), Some(at)),
        2 => world.set_motion(index, Motion { position: Some(at.extend(0.0)), ..nothing }),
        3 => world.set_motion(index, Motion { velocity: Some(DVec3::ZERO), ..nothing }),
        4 => {
            world.set_motion(index, Motion { hull: Some(Hull::Sphere { radius: 2.5 }), ..nothing })
        }
        5 => world.remove(index),
        6 => _ = world.spawn(Body { reacts: false, ..ball(0.5, at.x, at.y).moving(1.0, 2.0) }),
        7 => _ = world.add_pad(Pad::disc(at, 3.0)),
        8 => _ = world.add_wall(Wall::new(at, at + push.truncate())),
        9 => world.bodies_mut().iter_mut().for_each(|body| body.uniform.z -= 1.0),
        _ => {}
    }
}

/// Scripts meddle before the step and after it. Returns the contributions that they read before.
fn tick(lab: &mut Lab, random: &mut Random) -> Vec<Contributions> {
    lab.world.begin_tick();
    meddle(&mut lab.world, random);
    let read = (0..lab.world.bodies().len()).map(|index| lab.world.contributions(index)).collect();
    let dt = if random.below(40) == 0 { 3.0 * DT } else { DT };
    lab.stepper.step(&mut lab.world, 0.0, dt, &mut lab.laws);
    meddle(&mut lab.world, random);
    lab.world.drop_removed();
    read
}

pub fn bytes(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(world, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_step_that_takes_no_shortcut_gives_the_same_bits() {
    let (mut gliding, mut resting, mut formulas) = (0, 0, 0);
    for_seeds(30, |random| {
        let mut quick = quiet_room(random);
        let mut slow = Lab::new(quick.laws.restitution, 0.0);
        quick.laws.formulas = Some(0);
        for _ in 0..200 {
            (slow.world, slow.stepper) = (quick.world.clone(), Stepper::default());
            assert_eq!(tick(&mut slow, &mut random.clone()), tick(&mut quick, random));
            assert!(bytes(&slow.world) == bytes(&quick.world));
            assert_eq!(slow.laws.crossings, quick.laws.crossings);
            let calm = &quick.world.0.calm;
            for index in (0..quick.world.bodies().len()).filter(|&index| calm.holds(index)) {
                *if calm.glides(index) { &mut gliding } else { &mut resting } += 1;
            }
        }
        formulas += quick.laws.formulas.unwrap();
    });
    assert!(
        gliding > 10_000 && resting > 10_000 && formulas > 100,
        "{gliding} {resting} {formulas}"
    );
}

#[test]
fn a_machine_that_is_changed_as_it_runs_moves_as_under_a_new_stepper() {
    for_seeds(10, |random| {
        let (mut kept, mut new) = (Lab::new(0.5, 0.0), Lab::new(0.5, 0.0));
        for i in 0..6 {
            let (at, velocity) = (1.1 * heading(f64::from(i)), random.point(3.0));
            kept.add(ball(0.5, at.x, at.y).moving(velocity.x, velocity.y));
        }
        (0..6).for_each(|i| join_anyhow(&mut kept, random, i, (i + 1) % 6));
        for _ in 0..60 {
            let (body, joint) = (random.below(6), random.below(kept.world.joints().len()));
            let mass = Some(random.pick(&[1.0, 30.0, f64::INFINITY]));
            match random.below(12) {
                0 => kept.world.set_motion(body, Motion { mass, ..Motion::default() }),
                1 => kept.world.joint_mut(joint).collide ^= true,
                2 => join_anyhow(&mut kept, random, body, (body + 2) % 6),
                _ => {}
            }
            (new.world, new.stepper) = (kept.world.clone(), Stepper::default());
            [&mut kept, &mut new].into_iter().for_each(|lab| lab.run(1));
            assert!(bytes(&kept.world) == bytes(&new.world));
        }
    });
}

#[test]
fn a_lone_ball_that_hits_its_like_full_on_stops_dead() {
    for_seeds(50, |random| {
        let (mut lab, way) = (Lab::new(1.0, 0.0), random.direction());
        lab.laws.formulas = Some(0);
        let speed = random.between(1.0, 9.0);
        for body in [ball(0.5, -1.3 * way.x, -1.3 * way.y), ball(0.5, 0.0, 0.0)] {
            lab.add(Body { reacts: false, ..body.weighing(3.0) });
        }
        lab.world.body_mut(0).velocity = (speed * way).extend(0.0);
        lab.run(30);
        assert_eq!(lab.body(0).velocity, DVec3::ZERO);
        assert_near(lab.body(1).velocity.length(), speed);
    });
}

#[test]
fn one_stepper_can_serve_two_worlds_in_turn() {
    for_seeds(5, |random| {
        let mut labs = [quiet_room(random), quiet_room(random)];
        let mut alone = Lab::new(labs[0].laws.restitution, 0.0);
        // They share their walls, so that those do not tell the worlds apart.
        labs[1].world.0.walls = labs[0].world.0.walls.clone();
        alone.world = labs[0].world.clone();
        alone.run(60);
        for turn in 0..40 {
            let [a, b] = &mut labs;
            std::mem::swap(&mut a.stepper, &mut b.stepper);
            labs[turn % 2].run(3);
        }
        assert!(bytes(&alone.world) == bytes(&labs[0].world));
    });
}

#[test]
fn a_calm_body_shows_its_weight_and_is_drawn_between_its_places() {
    let mut lab = Lab::new(1.0, 0.0);
    let still = lab.add(Body { uniform: GRAVITY, ..ball(0.5, 0.0, 9.0) });
    let gliding = lab.add(Body { uniform: GRAVITY, ..ball(0.5, 0.0, 0.0).moving(6.0, 0.0) });
    lab.run(30);
    for index in [still, gliding] {
        assert!(lab.world.0.calm.holds(index));
        let Contributions { field, collision, .. } = lab.world.contributions(index);
        assert_eq!((field, collision), (GRAVITY * DT, -GRAVITY * DT));
    }
    assert_near(lab.body(gliding).pose_at(0.25).position.x, 6.0 * 29.25 * DT);
    assert_eq!(lab.body(still).pose_at(0.25).position.truncate(), DVec2::new(0.0, 9.0));
}

#[test]
fn a_body_that_a_script_moves_in_a_step_is_not_drawn_on_its_way() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.add(ball(0.5, -1.05, 0.0).moving(6.0, 0.0));
    lab.world.add_pad(Pad::disc(DVec2::ZERO, 1.0));
    lab.laws.on_enter = |world, body| {
        world.set_motion(body, Motion { position: Some(DVec3::Y * 50.0), ..Motion::default() });
    };
    lab.run(1);
    assert_near(lab.body(0).pose_at(0.5).position.y, 50.0);
}
