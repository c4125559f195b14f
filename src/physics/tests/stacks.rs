//! Columns, blocks and pyramids stay put.

use glam::{DVec3, dvec2, dvec3};

use super::lab::{Lab, assert_within, block};
use super::polygon::{overlap, wall_overlap};
use crate::physics::Body;

pub fn sideways(body: &mut Body) {
    body.uniform = dvec3(0.0, -9.81, 0.0);
}

/// Unit boxes on a floor, at each of `places`.
fn stacked(restitution: f64, places: impl Iterator<Item = (f64, f64)>) -> Lab {
    let mut lab = Lab::new(restitution, 0.5);
    lab.fence([dvec2(-500.0, 0.0), dvec2(500.0, 0.0)]);
    places.for_each(|(x, y)| _ = lab.add(Body { reacts: false, ..block(1.0, 1.0, x, y) }));
    lab
}

/// Runs it, and gives the furthest that any box has been sideways from where it began.
fn sway(lab: &mut Lab, seconds: u32) -> f64 {
    let start: Vec<f64> = lab.world.bodies().iter().map(|body| body.position.x).collect();
    let each_second = (0..seconds).map(|_| {
        lab.run_with(60, sideways);
        let moves =
            lab.world.bodies().iter().zip(&start).map(|(body, x)| (body.position.x - x).abs());
        moves.fold(0.0, f64::max)
    });
    each_second.fold(0.0, f64::max)
}

#[test]
fn a_column_of_any_height_stands_even_if_it_is_not_quite_straight() {
    for count in [3, 8, 9, 10, 32, 33, 40, 60, 150] {
        for (restitution, gap, askew) in [(0.0, 0.0, 0.0), (0.2, 0.01, 0.0), (0.0, 0.0, 1e-3)] {
            let place =
                |i| (askew * f64::from(i * i % 7 - 2), 0.5 + f64::from(i) * (1.0 + gap) + gap);
            let mut lab = stacked(restitution, (0..count).map(place));
            let (sway, top) = (sway(&mut lab, 20), lab.body(count as usize - 1).position.y + 0.5);
            assert!(sway < 0.01, "{count} boxes, gap {gap}, askew {askew}: swayed {sway}");
            assert_within(top / f64::from(count), 1.0, 0.003);
            assert!(
                lab.world.energy() < 1e-6,
                "{count} boxes, gap {gap}, askew {askew}: {} J",
                lab.world.energy()
            );
        }
    }
}

#[test]
fn a_block_and_a_pyramid_stand_and_hardly_sink() {
    // The rows, the spacing within one, how far each is set in from the last, and the gaps between.
    for (rows, spacing, inset, gap) in [
        (20, 1.0, 0.0, 0.0),
        (20, 1.0, 0.0, 0.01),
        (20, 1.01, 0.0, 0.01),
        (40, 1.0, 0.5, 0.0),
        (40, 1.1, 0.5, 0.01),
    ] {
        let row = |r: i32| {
            let count = if inset > 0.0 { rows - r } else { rows };
            (0..count).map(move |i| {
                (
                    (f64::from(i) + inset * f64::from(r)) * spacing,
                    0.5 + f64::from(r) * (1.0 + gap) + gap,
                )
            })
        };
        let mut lab = stacked(0.2, (0..rows).flat_map(row));
        let sway = sway(&mut lab, 15);
        let top = lab.world.bodies().last().unwrap().position.y + 0.5;
        let case = format!("{rows} rows, spacing {spacing}, gap {gap}");
        // With gaps the top of a pyramid falls 40 cm, and the boxes at its edges bounce.
        assert!(sway < if inset * gap > 0.0 { 0.15 } else { 0.05 }, "{case}: swayed {sway}");
        assert!((top / f64::from(rows) - 1.0).abs() < 0.003, "{case}: top at {top}");
        assert!(lab.load < 1.0 && lab.overload.is_none(), "{case}: load {}", lab.load);
        assert_within(wall_overlap(lab.world.bodies(), lab.world.walls()), 0.0, 1e-8);
    }
}

#[test]
fn light_boxes_bear_one_a_thousand_times_heavier() {
    for (count, mass) in [(1, 1e3), (5, 1e3), (20, 1e3), (50, 1e4)] {
        let mut lab = stacked(0.0, (0..=count).map(|i| (0.0, 0.5 + f64::from(i))));
        lab.world.body_mut(count as usize).mass = mass;
        lab.run_with(300, sideways);
        assert_within(overlap(lab.world.bodies()), 0.0, 1e-3);
        assert_within(lab.body(count as usize).position.y, 0.5 + f64::from(count), 0.01);
    }
}

#[test]
fn a_pile_that_is_dropped_dead_gains_no_energy() {
    let pyramid = (0..12).flat_map(|r| {
        (0..12 - r).map(move |i| (f64::from(i) + 0.5 * f64::from(r), 2.0 + f64::from(r)))
    });
    let mut lab = stacked(0.0, pyramid);
    lab.world.bodies_mut().iter_mut().for_each(|body| body.velocity = DVec3::Y * -8.0);
    for _ in 0..120 {
        let before = lab.world.energy();
        lab.run(1);
        assert!(lab.world.energy() <= before * (1.0 + 1e-12), "{before} to {}", lab.world.energy());
    }
    assert!(lab.world.energy() < 0.01 * 0.5 * 78.0 * 64.0);
}
