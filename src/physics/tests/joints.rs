//! Joints against their formulas.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec2};

use super::lab::{DT, Lab, assert_within, ball, block};
use super::polygon::overlap;
use super::random::{Random, for_seeds};
use super::stacks::sideways;
use super::worlds::angular_momentum;
use crate::physics::{Freedom, Joint, JointKind, Motion};

impl Lab {
    /// Joins two bodies, or one and the world, at points of the world. Returns the joint's index.
    pub fn join(&mut self, kind: JointKind, a: usize, b: Option<usize>, ends: [DVec2; 2]) -> usize {
        let joint = Joint::new(kind, self.body(a), b.map(|b| self.body(b)), ends);
        self.world.add_joint(joint);
        self.world.joints().len() - 1
    }

    pub fn centre(&self, body: usize) -> DVec2 {
        self.body(body).position.truncate()
    }

    /// A rod between two centres, or from one to the origin.
    pub fn rod(&mut self, a: usize, b: Option<usize>) -> usize {
        let ends = [self.centre(a), b.map_or(DVec2::ZERO, |b| self.centre(b))];
        self.join(JointKind::Rod { length: ends[0].distance(ends[1]) }, a, b, ends)
    }

    fn joint_position(&self, index: usize) -> f64 {
        let joint = &self.world.joints()[index];
        joint.position(self.world.joint_frames(joint).unwrap())
    }

    /// Kinetic, and potential under [`sideways`].
    pub fn total_energy(&self) -> f64 {
        self.world.energy()
            + self.world.bodies().iter().map(|body| body.mass * 9.81 * body.position.y).sum::<f64>()
    }

    /// The greatest distance by which any joint is out of true.
    pub fn joint_error(&self) -> f64 {
        let error = |joint: &Joint| {
            let [a, b] = joint.ends(self.world.joint_frames(joint).unwrap());
            match joint.kind {
                JointKind::Hinge(_) | JointKind::Weld => a.distance(b),
                JointKind::Rod { length } => (a.distance(b) - length).abs(),
                JointKind::Rope { length } => a.distance(b) - length,
                _ => 0.0,
            }
        };
        self.world.joints().iter().map(error).fold(0.0, f64::max)
    }
}

/// The mean time between upward crossings of zero by `value`, over so many ticks.
fn period(lab: &mut Lab, ticks: u32, tick: impl Fn(&mut Lab) -> f64) -> f64 {
    let values: Vec<f64> = (0..ticks).map(|_| tick(lab)).collect();
    let rises = values.windows(2).zip(0..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f64> =
        rises.map(|(pair, i)| (f64::from(i) + pair[0] / (pair[0] - pair[1])) * DT).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}

#[test]
fn a_pendulum_released_level_keeps_its_period_and_its_energy() {
    for (length, rope) in [(1.0, false), (1.0, true), (0.3, false), (7.0, false)] {
        let mut lab = Lab::new(1.0, 0.0);
        lab.add(ball(0.05, length, 0.0));
        let kind = if rope { JointKind::Rope { length } } else { JointKind::Rod { length } };
        lab.join(kind, 0, None, [lab.centre(0), DVec2::ZERO]);
        let period = period(&mut lab, 3600, |lab| {
            lab.run_with(1, sideways);
            lab.body(0).position.x
        });
        // Four times the complete elliptic integral K(1/√2).
        assert_within(period / (4.0 * 1.854_074_677 * (length / 9.81_f64).sqrt()), 1.0, 1e-3);
        assert_within(lab.total_energy() / (9.81 * length), 0.0, 1e-3);
    }
}

#[test]
fn a_chain_with_a_heavy_end_hardly_stretches_and_gains_no_energy() {
    for (links, mass) in [(20, 1.0), (20, 100.0), (20, 1000.0), (7, 5000.0), (40, 300.0)] {
        let mut lab = Lab::new(0.0, 0.0);
        for i in 0..links {
            lab.add(ball(0.1, 0.5 * (i + 1) as f64, 0.0).weighing(if i + 1 == links {
                mass
            } else {
                1.0
            }));
            lab.rod(i, i.checked_sub(1));
        }
        let scale = (mass + links as f64) * 9.81 * 0.5 * links as f64;
        for _ in 0..400 {
            lab.run_with(1, sideways);
            assert!(
                lab.joint_error() < 0.01 * 0.5,
                "mass {mass}: {} at {}",
                lab.joint_error(),
                lab.ticks
            );
            assert!(
                lab.total_energy() < 1e-5 * scale,
                "mass {mass}: {} at {}",
                lab.total_energy(),
                lab.ticks
            );
        }
        assert!(lab.overload.is_none());
    }
}

#[test]
fn a_spring_keeps_its_period_and_its_amplitude_unless_it_is_damped() {
    for (stiffness, mass, damping) in
        [(40.0, 1.0, 0.0), (900.0, 0.5, 0.0), (5000.0, 2.0, 0.0), (100.0, 2.0, 0.1)]
    {
        let mut lab = Lab::new(1.0, 0.0);
        lab.add(ball(0.1, 2.5, 0.0).weighing(mass));
        lab.join(
            JointKind::Spring { length: 2.0, stiffness, damping },
            0,
            None,
            [lab.centre(0), DVec2::ZERO],
        );
        let want = TAU * (mass / stiffness).sqrt();
        let ticks = (100.0 * want / DT) as u32;
        let period = period(&mut lab, ticks, |lab| {
            lab.run(1);
            lab.body(0).position.x - 2.0
        });
        let amplitude =
            (2.0 * lab.world.energy() / stiffness + (lab.body(0).position.x - 2.0).powi(2)).sqrt();
        assert_within(period / want, 1.0, 0.005);
        assert_within(
            amplitude / (0.5 * (-damping * f64::from(ticks) * DT / (2.0 * mass)).exp()),
            1.0,
            0.01,
        );
    }
}

pub fn any_kind(random: &mut Random, length: f64) -> JointKind {
    let limited = Freedom { min: -0.5, max: 0.7, ..Freedom::default() };
    let (freedom, direction) = (random.pick(&[Freedom::default(), limited]), random.direction());
    random.pick(&[
        JointKind::Hinge(freedom),
        JointKind::Slider { direction, freedom: limited },
        JointKind::Weld,
        JointKind::Rod { length },
        JointKind::Rope { length: 1.2 * length },
        JointKind::Spring { length, stiffness: 30.0, damping: 0.5 },
    ])
}

/// Joins two bodies as they stand.
pub fn join_anyhow(lab: &mut Lab, random: &mut Random, a: usize, b: usize) {
    let ends = [a, b].map(|body| lab.centre(body) + random.point(0.3));
    let kind = any_kind(random, ends[0].distance(ends[1]));
    let at_a_point =
        matches!(kind, JointKind::Hinge(_) | JointKind::Slider { .. } | JointKind::Weld);
    lab.join(kind, a, Some(b), if at_a_point { [ends[0].midpoint(ends[1]); 2] } else { ends });
}

#[test]
fn free_bodies_joined_by_anything_keep_both_momenta() {
    for_seeds(16, |random| {
        let mut lab = Lab::new(0.5, 0.0);
        lab.laws.passes = |_| true;
        for i in 0..4 {
            let at = dvec2(2.0 * i as f64 - 3.0, random.between(-1.0, 1.0));
            let velocity = at.perp() + random.point(1.0);
            lab.add(
                random
                    .body(at)
                    .moving(velocity.x, velocity.y)
                    .turned(0.0, random.between(-3.0, 3.0))
                    .weighing(random.scale(1.0, 10.0)),
            );
        }
        (1..4).for_each(|i| join_anyhow(&mut lab, random, i, i - 1));
        let (linear, angular) = (lab.world.momentum(), angular_momentum(&lab.world));
        lab.run(3600);
        assert_within(lab.world.momentum().distance(linear), 0.0, 1e-9);
        assert_within(angular_momentum(&lab.world) / angular, 1.0, 1e-3);
        assert_within(lab.joint_error(), 0.0, 1e-4);
    });
}

/// A bar from the origin along x, hinged there.
fn hinged_bar(lab: &mut Lab, length: f64, mass: f64, freedom: Freedom) {
    lab.add(block(length, 0.1, length / 2.0, 0.0).weighing(mass));
    lab.join(JointKind::Hinge(freedom), 0, None, [DVec2::ZERO; 2]);
}

#[test]
fn a_ball_that_hits_a_hinged_bar_feels_its_inertia_about_the_hinge() {
    for (arm, mass, speed) in [(1.5, 3.0, 4.0), (0.3, 1.0, 50.0), (1.9, 200.0, 0.5)] {
        let mut lab = Lab::new(1.0, 0.0);
        hinged_bar(&mut lab, 2.0, mass, Freedom::default());
        lab.add(ball(0.1, arm, -0.15 - 0.6 * speed * DT).moving(0.0, speed));
        lab.run(1);
        let inertia = mass * ((4.0 + 0.01) / 12.0 + 1.0);
        let effective = 1.0 / (1.0 + arm * arm / inertia);
        assert_within(lab.laws.hits[0].mass, effective, 1e-9);
        assert_within(lab.laws.hits[0].impulse / (2.0 * speed * effective), 1.0, 1e-9);
        assert_within(lab.world.energy() / (0.5 * speed * speed), 1.0, 1e-5);
    }
}

#[test]
fn nothing_passes_through_a_fast_flipper() {
    for_seeds(60, |random| {
        let mut lab = Lab::new(random.pick(&[0.0, 0.5, 1.0]), random.pick(&[0.0, 0.3]));
        let effort = random.pick(&[500.0, 1e5, f64::INFINITY]);
        hinged_bar(
            &mut lab,
            2.0,
            1.0,
            Freedom { min: 0.0, max: 1.0, speed: 30.0, effort, ..Freedom::default() },
        );
        lab.add(
            ball(0.05, random.between(0.5, 1.0), random.between(0.2, 1.5))
                .moving(0.0, -50.0)
                .weighing(random.scale(0.05, 2.0)),
        );
        for _ in 0..10 {
            lab.run(1);
            let place = lab.body(0).frame().to_local(lab.centre(1));
            assert!(
                place.y > 0.0
                    || place.x.abs() > 1.0
                    || !lab.laws.hits.is_empty() && place.length() > 3.0,
                "{place}"
            );
            assert_within(overlap(lab.world.bodies()), 0.0, 1e-6);
            assert_within(lab.joint_error(), 0.0, 1e-3);
        }
        assert!(!lab.laws.hits.is_empty());
    });
}

#[test]
fn a_motor_gives_way_to_a_greater_load_and_reaches_its_speed_under_a_lesser() {
    for share in [0.5, 0.99, 1.01, 3.0] {
        let mut lab = Lab::new(0.0, 0.0);
        lab.add(block(1.0, 1.0, 0.0, 0.0).weighing(2.0));
        let freedom = Freedom { speed: 0.1, effort: share * 2.0 * 9.81, ..Freedom::default() };
        lab.join(JointKind::Slider { direction: DVec2::Y, freedom }, 0, None, [DVec2::ZERO; 2]);
        lab.run_with(120, sideways);
        assert_within(lab.body(0).velocity.y, ((share - 1.0) * 9.81 * 2.0).min(0.1), 1e-9);

        let mut lab = Lab::new(0.0, 0.0);
        hinged_bar(
            &mut lab,
            2.0,
            2.0,
            Freedom { speed: 0.0, effort: share * 2.0 * 9.81, ..Freedom::default() },
        );
        lab.run_with(30, sideways);
        assert_eq!(lab.joint_position(0) < -1e-9, share < 1.0);
    }
}

#[test]
fn a_limit_holds_a_hinge_that_is_driven_or_thrown_into_it() {
    for (speed, effort, spin) in
        [(2.0, 50.0, 0.0), (-30.0, 1e6, 0.0), (100.0, f64::INFINITY, 0.0), (0.0, 0.0, 40.0)]
    {
        let mut lab = Lab::new(0.0, 0.0);
        hinged_bar(
            &mut lab,
            2.0,
            1.0,
            Freedom { min: -0.5, max: 0.8, speed, effort, ..Freedom::default() },
        );
        lab.world.body_mut(0).spin = spin;
        for _ in 0..60 {
            lab.run(1);
            assert!((-0.501..0.801).contains(&lab.joint_position(0)), "{}", lab.joint_position(0));
        }
        assert_within(lab.joint_position(0), if speed < 0.0 { -0.5 } else { 0.8 }, 1e-3);
    }
}

#[test]
fn a_rope_bears_nothing_when_slack_and_breaks_only_past_its_strength() {
    for (length, share, force) in
        [(9.0, 0.5, Some(0.0)), (1.0, 1.001, Some(3.0 * 9.81)), (1.0, 0.999, None)]
    {
        let mut lab = Lab::new(0.0, 0.0);
        lab.add(ball(0.1, 0.0, -1.0).weighing(3.0));
        lab.join(JointKind::Rope { length }, 0, None, [lab.centre(0), DVec2::ZERO]);
        lab.world.joint_mut(0).breaks = share * 3.0 * 9.81;
        lab.run_with(60, sideways);
        assert_eq!(lab.world.joints().len(), usize::from(force.is_some()));
        force.into_iter().for_each(|force| assert_within(lab.world.joints()[0].force, force, 1e-9));
    }
}

#[test]
fn loops_redundant_joints_and_joints_far_from_true_settle_with_no_burst_of_speed() {
    for_seeds(40, |random| {
        let mut lab = Lab::new(0.5, 0.2);
        for i in 0..4 {
            lab.add(
                random
                    .body(DVec2::from_angle(f64::from(i) * TAU / 4.0) * 3.0)
                    .weighing(random.scale(1.0, 100.0)),
            );
        }
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (1, 3), (0, 1)] {
            let ends = [a, b].map(|body| lab.centre(body));
            match random.below(3) {
                0 => _ = lab.rod(a, Some(b)),
                1 => {
                    _ = lab.join(
                        JointKind::Hinge(Freedom::default()),
                        a,
                        Some(b),
                        [ends[0].midpoint(ends[1]); 2],
                    )
                }
                _ => _ = lab.join(JointKind::Weld, a, Some(b), [ends[0]; 2]),
            }
        }
        lab.run(5);
        let far = Some(
            (random.direction() * random.pick(&[0.1, 5.0, 1000.0])).extend(0.0)
                + lab.body(0).position,
        );
        lab.world.set_motion(0, Motion { position: far, ..Motion::default() });
        lab.run(100);
        lab.world.remove(2);
        lab.run(200);
        assert_within(lab.world.energy(), 0.0, 1e-9);
        assert_within(lab.joint_error(), 0.0, 1e-3);
    });
}

#[test]
fn a_hitch_holds_while_one_of_its_bodies_is_in_the_air() {
    let mut lab = Lab::new(0.0, 0.0);
    lab.add(block(4.0, 2.0, 0.0, 0.0).moving(10.0, 1.0).weighing(2000.0));
    lab.add(block(5.0, 2.0, -5.0, 0.0).moving(10.0, 0.0).weighing(500.0));
    lab.join(JointKind::Hinge(Freedom::default()), 0, Some(1), [dvec2(-2.2, 0.0); 2]);
    lab.world.add_pad(crate::physics::Pad::disc(dvec2(6.0, 0.0), 2.0));
    lab.laws.on_enter = |world, body| world.body_mut(body).velocity.z = 5.0;
    let mut highest = DVec2::ZERO;
    for _ in 0..180 {
        lab.run_with(1, |body| body.uniform = DVec3::Z * -9.81);
        highest = highest.max(dvec2(lab.body(0).position.z, lab.body(1).position.z));
        assert_within(lab.joint_error(), 0.0, 1e-5);
    }
    assert_within(highest.distance(DVec2::splat(25.0 / (2.0 * 9.81))), 0.0, 1e-3);
}

#[test]
fn a_bridge_that_is_built_straight_sags_a_little_and_bears_its_weight_by_a_finite_tension() {
    for planks in [5, 12, 30] {
        let mut lab = Lab::new(0.0, 0.0);
        for i in 0..planks {
            lab.add(block(1.0, 0.2, i as f64 + 0.5, 0.0));
            lab.join(
                JointKind::Hinge(Freedom::default()),
                i,
                i.checked_sub(1),
                [DVec2::X * i as f64; 2],
            );
        }
        lab.join(
            JointKind::Hinge(Freedom::default()),
            planks - 1,
            None,
            [DVec2::X * planks as f64; 2],
        );
        lab.run_with(300, |body| {
            sideways(body);
            body.velocity *= 0.95;
        });
        // A shallow cable of weight W and span L that sags by d is pulled by W L / 8 d.
        let (span, sag) = (planks as f64, -lab.centre(planks / 2).y);
        assert!((0.002..0.02).contains(&(sag / span)), "{planks} planks sag by {sag}");
        assert_within(lab.world.joints()[0].force / (9.81 * span * span / (8.0 * sag)), 1.0, 0.1);
    }
}

#[test]
fn a_large_net_hangs_with_little_stretch() {
    let mut lab = Lab::new(0.0, 0.0);
    for i in 0..400_usize {
        lab.add(ball(0.2, (i % 20) as f64, -((i / 20) as f64)));
        for other in [(i % 20 > 0).then(|| i - 1), i.checked_sub(20)].into_iter().flatten() {
            lab.rod(i, Some(other));
        }
    }
    [0, 19].into_iter().for_each(|corner| {
        _ = lab.join(JointKind::Hinge(Freedom::default()), corner, None, [lab.centre(corner); 2])
    });
    let start = lab.total_energy();
    lab.run_with(600, sideways);
    assert!(lab.joint_error() < 0.03 && lab.total_energy() < start, "{}", lab.joint_error());
}
