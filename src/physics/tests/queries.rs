//! What scripts can ask, against looking at everything.

use glam::{DVec2, DVec3};

use super::lab::{Lab, assert_near, assert_within, ball, block};
use super::polygon::{gap_between, gap_to_wall};
use super::random::{Random, for_seeds};
use crate::physics::body::Limits;
use crate::physics::{Fan, Motion, Ray, Wall, Wanted, World, heading};

/// With some bodies moved and removed after the index was built.
fn clutter(random: &mut Random) -> World {
    let mut world = World::default();
    for _ in 0..random.pick(&[5, 100]) {
        let at = random.point(30.0);
        world.spawn(random.body(at));
        world.add_wall(Wall::new(-at, -at + random.point(3.0)));
    }
    world.near(DVec2::ZERO, 1.0);
    for index in 0..4 {
        world.set_motion(
            index,
            Motion { position: Some(random.point(9.0).extend(0.0)), ..Motion::default() },
        );
    }
    world.remove(4);
    world
}

/// How far a disc is from the nearest body or wall.
fn room(world: &World, at: DVec2, radius: f64) -> f64 {
    let disc = ball(radius, at.x, at.y);
    let bodies =
        world.bodies().iter().filter(|body| !body.removed).map(|body| gap_between(&disc, body));
    bodies
        .chain(world.walls().iter().map(|wall| gap_to_wall(&disc, wall)))
        .fold(f64::INFINITY, f64::min)
}

#[test]
fn near_lists_centres_within_reach_nearest_first() {
    for_seeds(50, |random| {
        let (world, at, radius) = (clutter(random), random.point(10.0), random.between(1.0, 20.0));
        let distance = |index: &usize| world.bodies()[*index].position.truncate().distance(at);
        let mut all: Vec<_> =
            (0..world.bodies().len()).filter(|i| *i != 4 && distance(i) <= radius).collect();
        all.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        assert_eq!(world.near(at, radius), all);
        assert_eq!(world.is_free(at, radius / 5.0), room(&world, at, radius / 5.0) > 0.0);
    });
}

#[test]
fn a_ray_goes_as_far_as_there_is_room() {
    for_seeds(100, |random| {
        let world = clutter(random);
        let (origin, angle, radius) =
            (random.point(10.0), random.between(0.0, 7.0), random.pick(&[0.0, 0.4]));
        if room(&world, origin, radius) <= 0.0 {
            return;
        }
        let hit = world.raycast(Ray {
            origin,
            angle,
            range: 25.0,
            radius,
            ignore: None,
            filter: None,
            walls: true,
            bodies: true,
        });
        // Stepping by the room that there is can never pass through anything.
        let mut distance = 0.0;
        while let (gap @ 1e-11.., ..25.0) =
            (room(&world, origin + heading(angle) * distance, radius), distance)
        {
            distance += gap;
        }
        assert_within(hit.map_or(25.0, |hit| hit.distance), distance.min(25.0), 1e-6);
    });
}

#[test]
fn a_controller_gains_speed_at_its_grip_up_to_its_top_speed() {
    let mut lab = Lab::new(1.0, 0.0);
    let car = lab.add(ball(1.0, 0.0, 0.0));
    lab.world.body_mut(car).limits = Limits { top_speed: 9.0, top_spin: 2.0, ..Limits::default() };
    let wanted = Wanted { vx: Some(30.0), vy: Some(40.0), vz: None, spin: Some(-50.0) };
    lab.run_with(30, |body| body.steer(wanted, super::lab::DT));
    assert_near(lab.body(car).velocity.length(), 12.0 * 0.5);
    lab.run_with(60, |body| body.steer(wanted, super::lab::DT));
    assert_near(lab.body(car).velocity.distance(DVec3::new(0.6, 0.8, 0.0) * 9.0), 0.0);
    assert_near(lab.body(car).spin, -2.0);
}

#[test]
fn a_driven_box_turns_its_nearer_end_to_its_line_of_travel() {
    for (start, end) in [(1.2, 0.0), (-1.5, 0.0), (2.0, std::f64::consts::PI)] {
        let mut lab = Lab::new(1.0, 0.0);
        let car = lab.add(block(4.5, 1.9, 0.0, 0.0).turned(start, 0.0));
        let wanted = Wanted { vx: Some(10.0), vy: Some(0.0), ..Wanted::default() };
        for _ in 0..90 {
            lab.run_with(1, |body| body.steer(wanted, super::lab::DT));
            assert!((lab.body(car).angle - end) / (start - end) > -0.001, "it overshot");
        }
        assert_near(lab.body(car).angle, end);
    }
}

#[test]
fn a_swept_fan_reads_what_its_rays_read_one_at_a_time() {
    for_seeds(30, |random| {
        let world = clutter(random);
        let wall = &world.walls()[0];
        let anywhere = random.point(30.0);
        let origin = random.pick(&[anywhere, wall.a.midpoint(wall.b) + 1e-3 * DVec2::X]);
        let (angle, range) = (random.point(9.0).x, random.pick(&[10.0, 1e9]));
        let (radius, ignore, filter) = (0.0, Some(0), None);
        let middle =
            Ray { origin, angle, range, radius, ignore, filter, walls: true, bodies: true };
        let fan =
            Fan { middle, count: 1080, spread: random.pick(&[0.01, 4.7, std::f64::consts::TAU]) };
        for (ray, distance) in fan.sweep(&world).unwrap().into_iter().enumerate() {
            assert_within(distance, fan.cast_one(&world, ray), 1e-7);
        }
    });
}
