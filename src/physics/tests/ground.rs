//! Friction with the ground, and between bodies that lie on each other.

use glam::{DVec2, DVec3, dvec3};

use super::lab::{DT, GRAVITY, Lab, assert_near, assert_within, ball, block};
use crate::physics::{Body, heading};

/// The mean distance from the centre of a unit square: (√2 + asinh 1) / 6.
fn square_arm() -> f64 {
    (2.0_f64.sqrt() + 1.0_f64.asinh()) / 6.0
}

fn rough(body: Body, ground_friction: f64) -> Body {
    Body { ground_friction, ..body }
}

#[test]
fn a_sliding_body_stops_after_its_speed_squared_over_twice_its_deceleration() {
    for (speed, friction, gravity) in
        [(5.0, 0.5, 9.81), (5.0, 0.5, 4.905), (0.01, 0.3, 9.81), (31.0, 1.7, 20.0)]
    {
        for body in [ball(0.5, 0.0, 0.0), block(1.0, 2.0, 0.0, 0.0).turned(0.3, 4.0)] {
            let (mut lab, velocity) = (Lab::new(1.0, 0.0), heading(1.0) * speed);
            lab.add(rough(body, friction).moving(velocity.x, velocity.y).weighing(7.0));
            lab.run_with(200, |body| body.uniform = DVec3::Z * -gravity);
            assert_near(lab.body(0).position.length(), speed * speed / (2.0 * friction * gravity));
            assert_eq!(lab.world.energy(), 0.0);
        }
    }
}

#[test]
fn a_sliding_ball_hits_another_at_the_speed_that_it_has_left() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.add(rough(ball(0.5, 0.0, 0.0), 0.2).moving(6.0, 0.0));
    lab.add(rough(ball(0.5, 4.0, 0.0), 0.2));
    lab.run_with(300, |body| body.uniform = GRAVITY);
    assert_near(lab.laws.hits[0].speed, (36.0_f64 - 2.0 * 0.2 * 9.81 * 3.0).sqrt());
    assert_near(lab.body(1).position.x, 1.0 + 36.0 / (2.0 * 0.2 * 9.81));
}

#[test]
fn a_pull_weaker_than_the_hold_moves_nothing_and_a_stronger_one_moves_by_the_excess() {
    let pulls: [fn(&mut Body, DVec3); 2] = [
        |body, pull| body.uniform = GRAVITY + pull,
        |body, pull| {
            body.uniform = GRAVITY;
            body.kick(pull * DT);
        },
    ];
    for (pull, by_field, count) in
        pulls.into_iter().flat_map(|p| [(p, false, 1), (p, true, 1), (p, false, 3)])
    {
        for strength in [0.5, 1.99, 3.0] {
            let mut lab = Lab::new(0.0, 0.0);
            for i in 0..count {
                // The foremost is held the best, so that a row is pressed together.
                let hold = 2.0 + f64::from(2 * i - (count - 1)) * 0.9;
                lab.add(rough(
                    ball(0.5, f64::from(i), 0.0),
                    if by_field { 0.0 } else { hold / 9.81 },
                ));
            }
            lab.run_with(120, |body| {
                pull(body, DVec3::X * strength);
                body.hold = if by_field { 2.0 } else { 0.0 };
            });
            let excess = (strength - 2.0_f64).max(0.0);
            assert_within(
                lab.body(0).velocity.x,
                excess * 2.0,
                1e-9 + excess * DT * f64::from(count - 1),
            );
            assert_within(lab.body(0).position.x, excess * 2.0, 1e-12 + excess * 0.06);
        }
    }
}

#[test]
fn the_ground_stops_a_spinning_crate_where_it_is() {
    for (spin, friction) in [(3.0, 0.2), (-20.0, 0.8)] {
        let mut lab = Lab::new(0.0, 0.0);
        lab.add(rough(block(1.0, 1.0, 0.0, 0.0), friction).turned(0.0, spin));
        lab.run_with(120, |body| body.uniform = GRAVITY);
        let slowing = friction * 9.81 * square_arm() * 6.0;
        assert_near(lab.body(0).angle, spin * spin.abs() / (2.0 * slowing));
        assert_eq!((lab.body(0).spin, lab.body(0).position), (0.0, DVec3::ZERO));
    }
}

fn crate_on_slab(friction: f64, slab_spin: f64, cargo: Body) -> Lab {
    let mut lab = Lab::new(0.0, friction);
    lab.add(cargo.raised(1.0));
    lab.add(block(10.0, 10.0, 0.0, 0.0).weighing(f64::INFINITY).turned(0.0, slab_spin));
    lab
}

#[test]
fn a_crate_spun_on_a_slab_stops_where_it_is_under_the_torque_of_its_whole_face() {
    for (friction, x, spin) in [(0.1, 0.0, 3.0), (0.1, 3.0, -3.0), (0.8, -2.0, 30.0)] {
        let mut lab = crate_on_slab(friction, 0.0, block(1.0, 1.0, x, 0.0).turned(0.0, spin));
        lab.run_with(30, |body| body.uniform = GRAVITY);
        assert_within(
            spin.abs() - lab.body(0).spin.abs(),
            0.5 * friction * 9.81 * square_arm() * 6.0,
            1e-6,
        );
        lab.run_with(120, |body| body.uniform = GRAVITY);
        assert_within(lab.body(0).spin, 0.0, 1e-9);
        assert_within(lab.body(0).position.distance(dvec3(x, 0.0, 1.0)), 0.0, 1e-8);
    }
}

#[test]
fn a_crate_on_a_turning_slab_turns_with_it_and_keeps_its_place() {
    for (spin, x) in [(0.5, 2.0), (-1.2, 3.0), (2.0, 0.0)] {
        let mut lab = crate_on_slab(
            0.8,
            spin,
            block(1.0, 1.0, x, 0.0).moving(0.0, spin * x).turned(0.0, spin),
        );
        lab.run_with(720, |body| body.uniform = GRAVITY);
        let place = lab.body(1).frame().to_local(lab.body(0).position.truncate());
        assert_within(place.distance(DVec2::X * x), 0.0, 0.01);
        assert_within(lab.body(0).angle, lab.body(1).angle, 1e-6);
    }
}
