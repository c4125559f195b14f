//! Worlds that no one would build on purpose still end each tick, with every number finite.

use glam::{DVec3, dvec2};

use super::lab::{Lab, assert_near, assert_within, ball, block};
use super::polygon::{overlap, wall_overlap};
use super::random::{Random, for_seeds};
use crate::physics::{Body, Hull, Motion, Pad, Wall};

fn extreme_body(random: &mut Random) -> Body {
    let mut size = || random.pick(&[1e-6, 0.5, 1.0, 1e6]);
    let hulls = [
        Hull::Sphere { radius: size() },
        Hull::Box { length: size(), width: size(), height: size() },
    ];
    let mut body =
        Body::new(random.pick(&hulls), random.pick(&[1e-9, 1.0, 1.0, 1e18, f64::INFINITY]));
    let mut number = || random.pick(&[0.0, 0.0, 0.0, 1e-300, 1.0, -1.0, 1e9, -1e9]);
    body.position = DVec3::new(number(), number(), number());
    body.velocity = DVec3::new(number(), number(), number());
    body.uniform = DVec3::new(number(), number(), number()) * 1e290;
    body.turned(number(), number())
}

#[test]
fn extreme_values_give_no_nan() {
    for_seeds(60, |random| {
        let mut lab = Lab::new(random.pick(&[0.0, 1.0, 1e30]), random.pick(&[0.0, 1.0, 1e300]));
        for _ in 0..3 {
            let mut end = || random.point(1.0).round() * random.pick(&[1e-300, 1.0, 1e9]);
            lab.world.add_wall(Wall { height: 1.0, ..Wall::new(end(), end()) });
            lab.add(extreme_body(random));
            lab.add(extreme_body(random));
        }
        lab.world.add_pad(Pad::disc(dvec2(0.0, 0.0), random.pick(&[1e-6, 1e6])));
        for _ in 0..3 {
            lab.run(1);
            assert_eq!(lab.world.validate(), Ok(()));
        }
    });
}

#[test]
fn endless_bouncing_falls_back_and_is_counted() {
    for width in [1.0, 1.000_001] {
        let mut lab = Lab::new(1.0, 0.0);
        lab.fence([dvec2(0.0, -9.0), dvec2(0.0, 9.0), dvec2(width, 9.0), dvec2(width, -9.0)]);
        lab.add(ball(0.5, 0.5, 0.0).moving(5.0, 1.0));
        lab.run(60);
        assert_eq!((lab.body(0).velocity, lab.world.fallbacks()), (DVec3::Y, 1));
        assert_near(lab.body(0).position.y, 1.0);
    }
}

#[test]
fn a_ball_too_wide_for_a_corridor_still_moves_along_it() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.fence([dvec2(0.0, -9.0), dvec2(0.0, 9.0), dvec2(0.8, 9.0), dvec2(0.8, -9.0)]);
    lab.add(ball(0.5, 0.3, 0.0).moving(0.0, 1.0));
    lab.run(60);
    assert_near(lab.body(0).position.y, 1.0);
    assert!((0.3..=0.5).contains(&lab.body(0).position.x));
}

#[test]
fn a_script_that_undoes_every_bounce_cannot_push_a_ball_through_a_wall() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.laws.on_hit = |world, hit| {
        world
            .set_motion(hit.body, Motion { velocity: Some(DVec3::X * 100.0), ..Motion::default() });
    };
    lab.room(2.0);
    lab.add(ball(0.5, 0.0, 0.0).moving(100.0, 0.0));
    lab.run(5);
    assert_near(lab.body(0).position.x, 1.5);
}

#[test]
fn a_crowd_spawned_at_one_point_parts_with_no_speed() {
    for body in [ball(0.5, 0.0, 0.0), block(1.0, 0.6, 0.0, 0.0)] {
        let mut lab = Lab::new(1.0, 0.0);
        (0..60).for_each(|_| _ = lab.add(body.clone()));
        lab.run(600);
        assert_within(overlap(lab.world.bodies()), 0.0, 1e-8);
        assert_eq!((lab.world.energy(), lab.world.hits()), (0.0, 0));
    }
}

#[test]
fn a_pile_too_big_for_its_room_stays_in_it_with_few_contacts() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.room(2.0);
    (0..5000).for_each(|_| _ = lab.add(ball(0.5, 0.0, 0.0)));
    lab.run(20);
    assert_within(wall_overlap(lab.world.bodies(), lab.world.walls()), 0.0, 1e-8);
    assert!(lab.world.0.memory.contacts.len() < 5000);
}

#[test]
fn a_large_rack_breaks_with_all_its_energy() {
    let mut lab = Lab::new(1.0, 0.0);
    for (row, seat) in
        (0..20).flat_map(|row| (0..=row).map(move |seat| (f64::from(row), f64::from(seat))))
    {
        lab.add(ball(0.5, row * 0.75_f64.sqrt(), seat - row / 2.0));
    }
    lab.add(ball(0.5, -2.0, 0.0).moving(10.0, 0.0));
    lab.run(30);
    assert_near(lab.world.energy(), 50.0);
    assert_near(lab.world.momentum().x, 10.0);
}
