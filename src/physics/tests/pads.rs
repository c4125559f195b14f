//! When a body is on a pad.

use glam::{DVec2, DVec3, dvec2};

use super::lab::{GRAVITY, Lab, assert_near, ball};
use crate::physics::{Motion, Pad, PadEvent};

fn lab_with_pad(x: f64, radius: f64) -> Lab {
    let mut lab = Lab::new(0.0, 0.0);
    lab.world.add_pad(Pad::disc(dvec2(x, 0.0), radius));
    lab
}

/// The times of the enters and the leaves, and the sum of the stays.
fn story(lab: &Lab) -> (Vec<f64>, Vec<f64>, f64) {
    let times = |wanted| lab.laws.crossings.iter().filter(|c| c.0 == wanted).map(|c| c.1).collect();
    let stay = |&(event, _): &_| if let PadEvent::Stay(time) = event { time } else { 0.0 };
    (times(PadEvent::Enter), times(PadEvent::Leave), lab.laws.crossings.iter().map(stay).sum())
}

fn move_to(lab: &mut Lab, body: usize, x: f64) {
    lab.world.set_motion(body, Motion { position: Some(DVec3::X * x), ..Motion::default() });
}

#[test]
fn crossings_are_at_their_true_times_even_under_acceleration() {
    for acceleration in [1.0, 30.0, 5000.0] {
        let mut lab = lab_with_pad(1.0, 0.25);
        lab.add(ball(0.1, 0.0, 0.0));
        lab.run_with(120, |body| body.uniform = DVec3::X * acceleration);
        let (enters, leaves, stayed) = story(&lab);
        let [enter, leave] = [0.75, 1.25].map(|x: f64| (2.0 * x / acceleration).sqrt());
        assert_eq!((enters.len(), leaves.len()), (1, 1));
        assert_near(enters[0], enter);
        assert_near(leaves[0], leave);
        assert_near(stayed, leave - enter);
    }
}

#[test]
fn a_body_in_the_air_is_not_on_a_pad_until_it_lands() {
    let mut lab = lab_with_pad(0.0, 1.0);
    lab.add(ball(0.5, 0.0, 0.0).raised(2.0));
    lab.run_with(60, |body| body.uniform = GRAVITY);
    assert_near(story(&lab).0[0], (2.0 * 2.0 / 9.81_f64).sqrt());
}

#[test]
fn landing_on_the_pad_it_took_off_from_is_not_an_enter() {
    for restitution in [0.0, 0.5] {
        let mut lab = lab_with_pad(0.0, 1.0);
        lab.laws.restitution = restitution;
        lab.laws.on_enter = |world, body| world.body_mut(body).apply_impulse(DVec3::Z * 5.0, None);
        let ball = lab.add(ball(0.5, 0.0, 0.0));
        lab.run_with(300, |body| body.uniform = GRAVITY);
        let (enters, leaves, stayed) = story(&lab);
        assert_eq!((enters, leaves), (vec![0.0], vec![0.0]));
        assert!(lab.body(ball).grounded());
        assert!((stayed - (5.0 - 2.0 * 5.0 / 9.81 / (1.0 - restitution))).abs() < 1e-6);
    }
}

#[test]
fn being_put_on_a_pad_is_no_enter_and_so_that_visit_has_no_leave() {
    let mut lab = lab_with_pad(5.0, 1.0);
    let ball = lab.add(ball(0.5, 0.0, 0.0));
    lab.run(30);
    move_to(&mut lab, ball, 5.0);
    lab.run(30);
    move_to(&mut lab, ball, 9.0);
    lab.run(30);
    let (enters, leaves, stayed) = story(&lab);
    assert_eq!((enters, leaves), (vec![], vec![]));
    assert_near(stayed, 0.5);
}

#[test]
fn a_pad_put_under_a_body_at_rest_is_entered() {
    let mut lab = Lab::new(0.0, 0.0);
    lab.add(ball(0.5, 0.0, 0.0));
    lab.run(60);
    lab.world.add_pad(Pad::disc(DVec2::ZERO, 1.0));
    lab.run(60);
    assert_eq!(story(&lab).0, [1.0]);
}

#[test]
fn a_pad_that_turns_a_body_back_at_its_edge_is_entered_once() {
    let mut lab = lab_with_pad(3.0, 0.7);
    lab.laws.on_enter = |world, body| world.body_mut(body).velocity *= -1.0;
    let ball = lab.add(ball(0.5, 0.0, 0.0).moving(7.0, 0.0));
    lab.run(60);
    let (enters, leaves, _) = story(&lab);
    assert_eq!((enters.len(), leaves.len()), (1, 1));
    assert_near(lab.body(ball).position.x, 2.0 * 2.3 - 7.0);
}
