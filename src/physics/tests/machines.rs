//! Whatever is built, joints hold, and add no energy.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};

use super::joints::any_kind;
use super::lab::{DT, Lab, assert_near, ball, block};
use super::random::{Random, for_seeds};
use super::stacks::sideways;
use crate::physics::{Compound, Freedom, JointKind, Overload, Shape, heading};

/// A tree of bodies over a floor, with a few loops, perhaps held to the world or begun in the floor.
/// Returns the most power that its motors have.
fn random_machine(lab: &mut Lab, random: &mut Random) -> f64 {
    let (count, heaviest) = (random.pick(&[2, 5, 12, 30]), random.pick(&[1.0, 30.0, 1000.0]));
    let (driven, mut power) = (random.below(3) == 0, 0.0);
    let mut join = |lab: &mut Lab, random: &mut Random, a: usize, b: Option<usize>| {
        let ends = [lab.centre(a), b.map_or(lab.centre(a) + DVec2::Y, |b| lab.centre(b))];
        let ends = ends.map(|end| end + random.point(0.2));
        let kind = match any_kind(random, ends[0].distance(ends[1])) {
            JointKind::Hinge(limits) if driven => {
                let (speed, effort) = (random.between(-3.0, 3.0), random.scale(1.0, 300.0));
                power += speed.abs() * effort;
                JointKind::Hinge(Freedom { speed, effort, ..limits })
            }
            kind => kind,
        };
        let pivot = [ends[0].midpoint(ends[1]); 2];
        lab.join(kind, a, b, if kind.length().is_some() { ends } else { pivot });
    };
    for body in 0..count {
        let parent = (body > 0).then(|| body - 1 - random.below(body.min(3)));
        let mut at = parent.map_or(DVec2::ZERO, |parent| lab.centre(parent));
        while !lab.world.is_free(at, 1.8) {
            at += heading(random.between(-0.1, 0.6) * TAU);
        }
        lab.add(random.body(at).weighing(random.scale(1.0, heaviest)));
        if parent.is_some() || random.below(2) == 0 {
            join(lab, random, body, parent);
        }
    }
    for _ in 0..random.pick(&[0, 1, 4]) {
        let a = 1 + random.below(count - 1);
        let b = Some(random.below(a)).filter(|_| random.below(3) > 0);
        join(lab, random, a, b);
    }
    let lowest = (0..count).map(|body| lab.centre(body).y).fold(0.0, f64::min);
    let floor = lowest - random.pick(&[0.05, 2.0, 4.0]);
    lab.fence([dvec2(-500.0, floor), dvec2(500.0, floor)]);
    power
}

#[test]
fn random_machines_stay_together_and_get_energy_only_from_their_motors() {
    for_seeds(40, |random| {
        let mut lab = Lab::new(random.pick(&[0.0, 0.3, 0.8]), random.pick(&[0.0, 0.6]));
        let power = random_machine(&mut lab, random);
        let weight: f64 = lab.world.bodies().iter().map(|body| body.mass * 9.81).sum();
        let sunk = super::polygon::wall_overlap(lab.world.bodies(), lab.world.walls()) > 0.0;
        // Being lifted out of the floor gives height, and no speed.
        let (start, spare) = (lab.total_energy(), weight * if sunk { 2.0 } else { 0.002 });
        for tick in 1..=180 {
            lab.run_with(1, sideways);
            let (gap, gain) = (lab.joint_error(), lab.total_energy() - start);
            assert!(gap < 0.02, "a gap of {gap} at tick {tick}");
            let allowed = spare + power * f64::from(tick) * DT;
            assert!(gain <= allowed, "{gain} J of {allowed} at tick {tick}");
            assert!(!sunk || tick > 1 || lab.world.energy() <= weight * DT + power * DT);
        }
    });
}

#[test]
fn a_long_taut_bridge_with_stiff_hinges_gains_no_energy_when_it_is_struck() {
    for planks in [257, 400] {
        let mut lab = Lab::new(0.0, 0.6);
        let hinge = JointKind::Hinge(Freedom { effort: 200.0, ..Freedom::default() });
        for i in 0..planks {
            lab.add(block(1.0, 0.25, i as f64 + 0.5, 0.0).weighing(5.0));
            lab.join(hinge, i, i.checked_sub(1), [DVec2::X * i as f64; 2]);
        }
        lab.join(hinge, planks - 1, None, [DVec2::X * planks as f64; 2]);
        for i in (0..5).map(f64::from) {
            lab.add(ball(0.5, planks as f64 / 2.0 + 3.0 * (i - 2.0), 2.0 + i).weighing(15.0));
        }
        let start = lab.total_energy();
        for _ in 0..240 {
            lab.run_with(1, sideways);
            assert!(lab.total_energy() <= start + 1.0, "{planks} planks, tick {}", lab.ticks);
        }
    }
}

#[test]
fn a_joint_that_cannot_be_closed_is_told_of_and_gives_no_speed() {
    let mut lab = Lab::new(0.0, 0.0);
    lab.add(ball(0.5, 0.0, 0.3));
    for x in [-3.0, 3.0] {
        lab.join(JointKind::Rod { length: 1.0 }, 0, None, [lab.centre(0), dvec2(x, 0.0)]);
    }
    lab.run(120);
    let Some(Overload::Joint(open)) = lab.overload else { panic!("{:?}", lab.overload) };
    assert!((open.gap - 2.0).abs() < 0.1 && lab.world.energy() == 0.0, "{open:?}");
}

#[test]
fn any_simple_outline_is_cut_into_parts_that_add_up_to_it() {
    for_seeds(60, |random| {
        let count = random.pick(&[5, 9, 17, 60, 256]);
        let (least, winding) = (random.pick(&[0.1, 1.0]), random.pick(&[-TAU, TAU]));
        let corner =
            |i| heading(winding * f64::from(i) / f64::from(count)) * random.between(least, 1.0);
        let points: Vec<DVec2> = (0..count).map(corner).collect();
        // The moments of the triangles that each side makes with the origin.
        let (mut area, mut first, mut second) = (0.0, DVec2::ZERO, 0.0);
        for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
            let part = 0.5 * a.perp_dot(b);
            area += part;
            first += part * (a + b) / 3.0;
            second += part * (a.dot(a) + a.dot(b) + b.dot(b)) / 6.0;
        }
        let compound = Compound::new(vec![Shape { points, rounding: 0.0, height: 1.0 }]).unwrap();
        assert_near(compound.centre().distance(first / area), 0.0);
        assert_near(compound.unit_inertia, second / area - (first / area).length_squared());
    });
}
