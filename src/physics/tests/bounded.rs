//! However messy a world is, the work of a tick is bounded, walls hold and nothing is NaN.

use glam::{DVec2, DVec3, dvec2};

use super::joints::join_anyhow;
use super::lab::{DT, Lab, assert_near, assert_within, ball, block};
use super::polygon::wall_overlap;
use super::random::{Random, for_seeds};
use super::stacks::sideways;
use crate::physics::{Body, Overload};

const HALF: f64 = 10.0;

fn assert_sound(lab: &Lab) {
    let movable: Vec<Body> =
        lab.world.bodies().iter().filter(|body| !body.immovable()).cloned().collect();
    assert_eq!(lab.world.validate(), Ok(()));
    assert!(movable.iter().all(|body| body.position.truncate().abs().max_element() < HALF));
    assert_within(wall_overlap(&movable, lab.world.walls()), 0.0, 1e-8);
    // Past its budget a tick has only to halt each body that is still due an event.
    assert!(lab.load < 4.0, "a load of {}", lab.load);
    assert!(lab.world.memory().contacts.len() <= 1_000 + 10 * lab.world.bodies().len());
}

fn messy_room(random: &mut Random) -> Lab {
    let mut lab = Lab::new(random.pick(&[0.0, 0.5, 1.0, 1.3, 2.0]), random.pick(&[0.0, 0.6]));
    lab.room(HALF);
    let (spread, speed) = (random.pick(&[0.0, 2.0, 7.0]), random.pick(&[0.0, 5.0, 300.0]));
    for _ in 0..random.pick(&[10, 40, 120]) {
        let (at, velocity) = (random.point(spread), random.point(speed));
        lab.add(random.body(at).moving(velocity.x, velocity.y).weighing(random.scale(1.0, 1e3)));
    }
    for i in 0..random.pick(&[0, 0, 8]) {
        join_anyhow(&mut lab, random, i, i + 1);
    }
    if random.below(2) == 0 {
        lab.add(block(25.0, 1.0, 0.0, HALF).weighing(f64::INFINITY).moving(0.0, -30.0));
    }
    lab
}

#[test]
fn messy_worlds_stay_within_their_walls_and_their_budget() {
    for_seeds(12, |random| {
        let mut lab = messy_room(random);
        let (breeds, forces) =
            (random.below(3) == 0, random.pick::<fn(&mut Body)>(&[sideways, |_| {}]));
        for _ in 0..30 {
            lab.run_with(1, forces);
            assert_sound(&lab);
            // As a `react` that spawns does: the new bodies come at the end of the step.
            for hit in std::mem::take(&mut lab.laws.hits).iter().filter(|_| breeds).take(10) {
                let at =
                    hit.point.truncate().clamp(DVec2::splat(1.0 - HALF), DVec2::splat(HALF - 1.0));
                lab.add(ball(0.5, at.x, at.y).moving(3.0, 1.0));
            }
        }
    });
}

#[test]
fn an_overfull_room_stays_near_its_budget_and_says_that_its_bodies_overlap() {
    let fill = |random: &mut Random, count: usize| {
        let mut lab = Lab::new(1.0, 0.0);
        lab.room(HALF);
        for _ in 0..count {
            let at = random.point(HALF - 0.5);
            lab.add(ball(0.5, at.x, at.y).moving(random.between(-2.0, 2.0), 0.0));
        }
        // All of them touch, so the first impact is one event.
        lab.run(1);
        assert!(lab.load < 1.6, "a load of {} with {count} balls", lab.load);
        lab.run(9);
        assert_sound(&lab);
        assert!(matches!(lab.overload, Some(Overload::Overlap(100..))), "{:?}", lab.overload);
    };
    for_seeds(2, |random| [600, 800, 1000].into_iter().for_each(|count| fill(random, count)));
}

#[test]
fn runaway_bounces_say_how_fast_they_have_become() {
    let mut lab = Lab::new(1.5, 0.0);
    lab.room(HALF);
    (0..25).for_each(|i| {
        _ = lab.add(
            ball(0.5, f64::from(i % 5) * 3.0 - 6.0, f64::from(i / 5) * 3.0 - 6.0)
                .moving(50.0, f64::from(i)),
        )
    });
    lab.run(30);
    assert_sound(&lab);
    assert!(matches!(lab.overload, Some(Overload::Speed(1000..))), "{:?}", lab.overload);
}

#[test]
fn a_runaway_room_soon_stops_and_leaves_a_quiet_one_alone() {
    let run = |side: u32| {
        let mut lab = Lab::new(1.2, 0.0);
        lab.room(HALF);
        lab.fence([(98., -2.), (102., -2.), (102., 2.), (98., 2.), (98., -2.)].map(DVec2::from));
        lab.add(ball(0.5, 100.0, 0.0).moving(400.0, 0.0));
        for i in 0..side * side {
            let at = dvec2(f64::from(i % side), f64::from(i / side)) * 1.5 - 8.5;
            lab.add(ball(0.5, at.x, at.y).moving(5e3, 100.0 * f64::from(i)));
        }
        lab.run(1);
        (lab.body(0).position.x, lab.load)
    };
    // It goes 1.5 m to one wall and 3 m to each next, 1.2 times as fast after each.
    let last_flight = DT - (1.5 / 400.0 + 3.0 / 480.0 + 3.0 / 576.0);
    for side in [7, 10, 12] {
        let (x, load) = run(side);
        assert_near(x, 101.5 - 691.2 * last_flight);
        assert!((1.0..1.5).contains(&load), "a load of {load} with {side} balls a side");
    }
}

#[test]
fn too_many_pairs_to_list_halt_the_same_bodies_whatever_their_order() {
    let run = |stride: u32| {
        let mut lab = Lab::new(1.0, 0.0);
        lab.room(60.0);
        for i in (0..900).map(|n| n * stride % 900) {
            let at = dvec2(f64::from(i % 30), f64::from(i / 30)) * 3.0 - 45.0;
            lab.add(Body {
                velocity: DVec3::new(9000.0, f64::from(i), 0.0),
                ..ball(0.5, at.x, at.y)
            });
        }
        lab.run(3);
        assert!(lab.overload.is_some() && lab.load < 4.0, "{}", lab.load);
        let mut places: Vec<_> = lab
            .world
            .bodies()
            .iter()
            .map(|body| body.position.to_array().map(f64::to_bits))
            .collect();
        places.sort_unstable();
        places
    };
    assert!(run(1) == run(7));
}
