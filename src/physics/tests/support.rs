//! Resting, pushing and rubbing.

use std::f64::consts::{FRAC_PI_4, TAU};

use glam::{DVec3, dvec2, dvec3};

use super::lab::{DT, GRAVITY, Lab, assert_near, assert_within, ball, block};
use super::polygon::{overlap, wall_overlap};
use crate::physics::{Body, Other, Wall, Wanted, heading};

/// A floor along y = 0, in short pieces.
fn floored(restitution: f64, friction: f64) -> Lab {
    let mut lab = Lab::new(restitution, friction);
    lab.fence((-20..400).map(|i| dvec2(f64::from(i) * 0.37, 0.0)));
    lab
}

/// A body of either hull whose lowest point is at `y`.
fn either_hull(x: f64, y: f64) -> [Body; 2] {
    [ball(0.5, x, y + 0.5), block(2.0, 1.0, x, y + 0.5)]
}

#[test]
fn a_body_pressed_along_a_wall_follows_the_exact_parabola_with_no_hits() {
    for (body, friction) in [(0, 0.0), (1, 0.0), (1, 0.2)] {
        let mut lab = floored(1.0, friction);
        lab.add(either_hull(0.0, 0.0)[body].clone().moving(10.0, 0.0));
        lab.run_with(120, |body| body.uniform = dvec3(3.0, -9.0, 0.0));
        let acceleration = 3.0 - friction * 9.0;
        assert_within(lab.body(0).position.x, 10.0 * 2.0 + 0.5 * acceleration * 4.0, 1e-7);
        assert_within(lab.body(0).position.y, 0.5, 1e-8);
        assert_eq!((lab.world.hits(), lab.world.fallbacks()), (0, 0));
    }
}

#[test]
fn friction_holds_a_box_that_is_not_pushed_hard_enough() {
    let mut lab = floored(0.0, 0.5);
    lab.add(block(2.0, 1.0, 0.1, 0.5));
    lab.run_with(300, |body| body.uniform = dvec3(4.0, -9.0, 0.0));
    assert_within(lab.body(0).position.x, 0.1, 1e-6);
}

#[test]
fn friction_brings_a_sliding_ball_to_rolling_at_five_sevenths_of_its_speed() {
    let mut lab = floored(0.0, 0.3);
    lab.add(ball(0.5, 0.0, 0.5).moving(7.0, 0.0));
    lab.run_with(120, |body| body.uniform = dvec3(0.0, -9.0, 0.0));
    assert_near(lab.body(0).velocity.x, 5.0);
    assert_near(lab.body(0).spin, -5.0 / 0.5);
}

#[test]
fn a_body_bouncing_on_a_wall_comes_to_rest_under_either_kind_of_field() {
    let fields: [fn(&mut Body); 2] =
        [|body| body.uniform = dvec3(0.0, -9.0, 0.0), |body| body.kick(dvec3(0.0, -9.0 * DT, 0.0))];
    for (field, restitution) in
        fields.into_iter().flat_map(|f| [0.0, 0.3, 0.6, 0.8].map(|e| (f, e)))
    {
        for body in either_hull(0.0, 1.3) {
            let mut lab = floored(restitution, 0.0);
            lab.add(body);
            lab.run_with(400, field);
            let (hits, before) = (lab.world.hits(), lab.body(0).pose_at(1.0));
            lab.run_with(60, field);
            assert_eq!((lab.body(0).velocity, lab.body(0).pose_at(1.0)), (DVec3::ZERO, before));
            assert_eq!((lab.world.hits(), lab.world.fallbacks()), (hits, 0));
            assert_within(before.position.y, 0.5, 1e-8);
        }
    }
}

#[test]
fn a_tumbling_box_settles_on_a_side() {
    for (angle, spin, friction) in [(0.3, 0.0, 0.0), (1.0, 7.0, 0.5), (2.5, -20.0, 0.2)] {
        let mut lab = floored(0.3, friction);
        lab.add(block(2.0, 1.0, 40.0, 3.0).turned(angle, spin));
        lab.run_with(900, |body| body.uniform = dvec3(0.0, -9.0, 0.0));
        assert_within(libm::sin(2.0 * lab.body(0).angle), 0.0, 1e-6);
        assert_within(lab.body(0).velocity.y.abs() + lab.body(0).spin.abs(), 0.0, 1e-6);
        assert_eq!(lab.world.fallbacks(), 0);
    }
}

#[test]
fn a_pushed_row_moves_as_one_body() {
    for count in [2, 5, 20] {
        let mut lab = Lab::new(1.0, 0.0);
        (0..count).for_each(|i| _ = lab.add(ball(0.5, f64::from(i), 0.0)));
        lab.run_with(60, |body| body.kick(DVec3::X * if body.id.0 == 1 { 10.0 * DT } else { 0.0 }));
        lab.world
            .bodies()
            .iter()
            .for_each(|body| assert_near(body.velocity.x, 10.0 / f64::from(count)));
        assert_eq!(lab.world.hits(), 0);
    }
}

#[test]
fn a_light_body_bears_one_a_million_times_heavier() {
    for (light, heavy) in either_hull(0.0, 0.0).into_iter().zip(either_hull(0.0, 1.0)) {
        let mut lab = floored(0.0, 0.0);
        lab.add(light);
        lab.add(heavy.weighing(1e6));
        lab.run_with(300, |body| body.uniform = dvec3(0.0, -9.0, 0.0));
        assert_within(lab.body(1).position.y, 1.5, 1e-6);
        assert_eq!((lab.world.hits(), lab.world.fallbacks()), (0, 0));
    }
}

#[test]
fn a_shock_passes_through_a_ball_that_is_pressed_on_a_wall() {
    let mut lab = floored(1.0, 0.0);
    lab.add(ball(0.5, 0.0, 0.5));
    lab.add(ball(0.5, 0.0, 1.51).moving(0.0, -0.02));
    lab.run_with(60, |body| body.kick(DVec3::Y * if body.id.0 == 1 { -9.0 * DT } else { 0.0 }));
    assert_near(lab.body(1).velocity.y, 0.02);
}

#[test]
fn a_car_rubs_round_either_side_of_a_bend_without_catching() {
    const RADIUS: f64 = 60.0;
    for (side, pieces) in [(1.0, 75), (1.0, 2000), (-1.0, 75), (-1.0, 2000)] {
        let mut lab = Lab::new(0.3, 0.0);
        lab.fence(
            (0..=pieces).map(|i| heading(TAU * f64::from(i % pieces) / f64::from(pieces)) * RADIUS),
        );
        lab.add(block(4.5, 1.9, 0.0, -RADIUS + side * 1.2).moving(20.0, 0.0).weighing(750.0));
        for _ in 0..900 {
            lab.run_with(1, |car| {
                let outward = car.position.truncate().normalize();
                let wanted = outward.perp() * 20.0 + outward * side * 2.0;
                car.steer(
                    Wanted { vx: Some(wanted.x), vy: Some(wanted.y), ..Wanted::default() },
                    DT,
                );
            });
            assert!(lab.body(0).velocity.length() > 18.5, "it caught at tick {}", lab.ticks);
        }
        assert_within(wall_overlap(lab.world.bodies(), lab.world.walls()), 0.0, 1e-8);
        assert!(lab.world.hits() < 100, "{} hits on {pieces} walls, side {side}", lab.world.hits());
        assert_eq!(lab.world.fallbacks(), 0);
    }
}

#[test]
fn cars_rub_past_each_other() {
    let mut lab = Lab::new(0.3, 0.0);
    lab.add(block(4.5, 1.9, -1.0, 0.95).moving(33.0, 0.0));
    lab.add(block(4.5, 1.9, 0.0, -0.95).moving(30.0, 0.0));
    lab.run_with(120, |car| {
        let (vx, inward) = if car.id.0 == 1 { (33.0, -0.02) } else { (30.0, 0.02) };
        car.steer(Wanted { vx: Some(vx), vy: Some(inward), vz: None, spin: Some(0.0) }, DT);
    });
    assert_within(lab.body(0).position.x - lab.body(1).position.x, 3.0 * 2.0 - 1.0, 1e-3);
    assert_eq!(lab.world.hits(), 0);
}

#[test]
fn a_body_put_a_little_into_a_wall_does_not_catch_on_the_next() {
    for body in either_hull(0.0, -0.01) {
        let mut lab = floored(1.0, 0.0);
        lab.add(body.moving(60.0, 0.0));
        lab.run(60);
        assert_eq!(lab.body(0).velocity, DVec3::X * 60.0);
        assert_within(lab.body(0).position.y, 0.5, 1e-8);
    }
}

#[test]
fn boxes_that_meet_corner_to_corner_keep_their_symmetry() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.add(block(1.0, 1.0, -2.0, 0.0).turned(FRAC_PI_4, 0.0).moving(3.0, 0.0));
    lab.add(block(1.0, 1.0, 0.0, 0.0).turned(FRAC_PI_4, 0.0));
    lab.run(60);
    assert_near(lab.body(1).velocity.distance(DVec3::X * 3.0) + lab.body(1).spin.abs(), 0.0);
}

#[test]
fn bodies_come_to_rest_on_top_of_a_box_and_of_a_low_wall() {
    for body in either_hull(0.2, -0.4) {
        let mut lab = Lab::new(0.5, 0.0);
        lab.add(body.clone().raised(3.0));
        lab.add(Body { position: dvec3(20.0, 0.0, 3.0), ..body });
        lab.add(block(4.0, 4.0, 0.0, 0.0));
        lab.world.add_wall(Wall { height: 0.7, ..Wall::new(dvec2(15.0, 0.1), dvec2(25.0, 0.1)) });
        lab.run_with(300, |body| body.uniform = GRAVITY);
        assert_within(lab.body(0).position.z, 1.0, 1e-8);
        assert_within(lab.body(1).position.z, 0.7, 1e-8);
        assert_eq!((lab.world.energy(), lab.world.fallbacks()), (0.0, 0));
    }
}

#[test]
fn the_ground_adds_to_the_mass_of_a_ball_hit_from_above() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.add(Body { velocity: DVec3::Z * -4.0, ..ball(0.5, 0.6, 0.0).raised(1.0) });
    lab.add(ball(0.5, 0.0, 0.0).weighing(2.0));
    lab.run(4);
    assert_near(lab.laws.hits[0].mass, 1.0 / (1.0 + 0.6 * 0.6 / 2.0));
    assert_near(lab.world.energy(), 8.0);
    assert_eq!((lab.body(1).position.z, lab.body(1).velocity.z), (0.0, 0.0));
}

#[test]
fn when_an_immovable_body_crushes_others_the_wall_wins() {
    for (restitution, count) in [(0.0, 1), (0.5, 1), (1.0, 1), (0.0, 3), (0.5, 3)] {
        let mut lab = floored(restitution, 0.0);
        let press = lab.add(block(6.0, 1.0, 0.0, 5.0).weighing(f64::INFINITY).moving(0.0, -2.0));
        (0..count).for_each(|i| _ = lab.add(ball(0.5, 0.0, 0.6 + 1.1 * f64::from(i))));
        for _ in 0..240 {
            lab.run(1);
            assert!(lab.world.bodies()[1..].iter().all(|ball| ball.position.y > 0.5 - 1e-8));
        }
        assert_near(lab.body(press).position.y, -3.0);
        assert!(lab.world.fallbacks() < 20, "{} fallbacks", lab.world.fallbacks());
    }
}

#[test]
fn a_pair_that_passes_through_is_asked_again_only_once_it_has_parted() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.laws.passes = |hit| hit.other != Other::Wall(0) && hit.time < 0.3;
    lab.fence([dvec2(3.5, -1.0), dvec2(3.5, 1.0)]);
    lab.add(ball(0.5, -1.5, 0.0).moving(3.0, 0.0));
    lab.add(ball(0.5, 0.0, 0.0));
    lab.run(90 + 60);
    assert_eq!((lab.body(0).velocity.x, lab.body(1).velocity.x), (0.0, -3.0));
    assert_near(lab.body(0).position.x, 1.0);
}

#[test]
fn piles_of_either_hull_go_quiet() {
    let cases = [
        (false, 0.0, 1.0),
        (false, 0.4, 1.0),
        (true, 0.0, 1.0),
        (true, 0.4, 1.0),
        (false, 0.0, 1e3),
    ];
    for (boxes, friction, heaviest) in cases {
        let mut lab = Lab::new(0.3, friction);
        lab.room(12.0);
        for i in 0..100 {
            let at = dvec2(f64::from(i % 10), f64::from(i / 10)) * 2.0 - 9.0;
            let body = if boxes { block(1.0, 1.0, at.x, at.y) } else { ball(0.5, at.x, at.y) };
            let velocity = heading(f64::from(i) * 2.4) * 5.0;
            lab.add(body.moving(velocity.x, velocity.y).weighing(if i % 17 == 0 {
                heaviest
            } else {
                1.0
            }));
        }
        let slope = |body: &mut Body| {
            body.uniform = dvec3(-2.0, -5.0, 0.0);
            body.kick(-0.5 * DT * body.velocity);
        };
        lab.run_with(1200, slope);
        let hits = lab.world.hits();
        lab.run_with(120, slope);
        let speed =
            lab.world.bodies().iter().map(|body| body.velocity.length()).sum::<f64>() / 100.0;
        let case = format!("boxes {boxes}, friction {friction}, mass {heaviest}");
        assert!(speed < 0.01, "{case}: {speed} m/s");
        assert!(overlap(lab.world.bodies()) < 0.01, "{case}");
        assert!(lab.world.hits() - hits < 30, "{case}: {} more hits", lab.world.hits() - hits);
        assert_within(wall_overlap(lab.world.bodies(), lab.world.walls()), 0.0, 1e-8);
    }
}
