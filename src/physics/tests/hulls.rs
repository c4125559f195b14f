//! Polygons and capsules, filters, and pads of any outline.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec2, DVec3, dvec2};

use super::lab::{GRAVITY, Lab, assert_near, assert_within, ball, block, polygon};
use super::polygon::{gap, outline, rounding};
use super::random::for_seeds;
use super::stacks::sideways;
use crate::physics::{Body, Collider, Filter, Mount, Pad, PadEvent, Polygon, PolygonError, Wall};

fn points<const N: usize>(list: [(f64, f64); N]) -> Vec<DVec2> {
    list.map(DVec2::from).to_vec()
}

#[test]
fn the_centre_and_inertia_are_those_of_the_points_inside() {
    for_seeds(12, |random| {
        let body = random.polygon(DVec2::ZERO);
        let (corners, step) = (outline(&body), body.hull.radius() / 150.0);
        let grid = (-150..150).flat_map(|x| {
            (-150..150).map(move |y| (dvec2(f64::from(x), f64::from(y)) + 0.5) * step)
        });
        let inside: Vec<DVec2> =
            grid.filter(|&point| gap(&[point], &corners) <= rounding(&body)).collect();
        let count = inside.len() as f64;
        assert_within((inside.iter().sum::<DVec2>() / count).length(), 0.0, step / 4.0);
        let inertia = inside.iter().map(|point| point.length_squared()).sum::<f64>() / count;
        assert_within(body.hull.unit_inertia() / inertia, 1.0, 0.005);
    });
}

#[test]
fn an_outline_may_wind_either_way_and_repeat_its_first_corner() {
    let far = points([(100.0, 0.0), (100.0, 3.0), (101.0, 2.25), (104.0, 0.0), (100.0, 0.0)]);
    let triangle = Polygon::new(&far, 0.0, 1.0).unwrap();
    assert_near(triangle.centre().distance(dvec2(100.0 + 4.0 / 3.0, 1.0)), 0.0);
    assert_near(triangle.unit_inertia(), (9.0 + 16.0 + 25.0) / 36.0);
    assert_eq!(triangle.corners().len(), 3);
}

#[test]
fn an_outline_that_is_not_convex_is_refused_by_its_corner() {
    let refusal = |list: &[DVec2], rounding| Polygon::new(list, rounding, 1.0).unwrap_err();
    let dart = points([(0.0, 0.0), (2.0, 1.0), (4.0, 0.0), (2.0, 4.0)]);
    assert_eq!(refusal(&dart, 0.0), PolygonError::Concave(2));
    assert_eq!(
        refusal(&dart.iter().rev().copied().collect::<Vec<_>>(), 0.0),
        PolygonError::Concave(3)
    );
    let star: Vec<DVec2> = (0..5).map(|i| DVec2::from_angle(f64::from(i) * 0.8 * PI)).collect();
    assert!(matches!(refusal(&star, 0.0), PolygonError::Crossed(..)));
    assert_eq!(refusal(&points([(0.0, 0.0), (1.0, 1.0), (3.0, 3.0)]), 0.0), PolygonError::Flat);
    assert_eq!(refusal(&[DVec2::ONE; 2], 1.0), PolygonError::Point);
}

#[test]
fn a_square_given_by_its_points_does_what_the_box_does() {
    let square = points([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]);
    for (angle, friction) in [(0.0, 0.0), (0.4, 0.0), (1.0, 0.5)] {
        let [one, other] =
            [block(1.0, 1.0, 0.0, 2.0), polygon(&square, 0.0, 0.0, 2.0)].map(|body| {
                let mut lab = Lab::new(0.5, friction);
                lab.fence([dvec2(-50.0, 0.0), dvec2(50.0, 0.0)]);
                lab.add(body.turned(angle, 0.0).moving(2.0, 0.0));
                lab.add(ball(0.3, 1.5, 0.3));
                lab.run_with(70, sideways);
                lab.body(0).clone()
            });
        assert_within(
            one.position.distance(other.position) + (one.angle - other.angle).abs(),
            0.0,
            1e-7,
        );
    }
}

#[test]
fn any_hull_dropped_on_a_floor_comes_to_rest_on_it() {
    for_seeds(25, |random| {
        let mut lab = Lab::new(0.2, 0.6);
        lab.fence([dvec2(-500.0, 0.0), dvec2(500.0, 0.0)]);
        lab.add(random.polygon(dvec2(0.0, 3.0)));
        lab.run_with(900, |body| {
            sideways(body);
            body.spin *= 0.98;
        });
        let lowest =
            outline(lab.body(0)).iter().map(|corner| corner.y).fold(f64::INFINITY, f64::min);
        assert_within(lowest, rounding(lab.body(0)), 1e-6);
        assert_within(lab.world.energy(), 0.0, 1e-6);
    });
}

#[test]
fn a_pair_passes_through_and_asks_no_script_if_either_ignores_the_other() {
    let red = || Some(Arc::new(Filter { group: Some("red".into()), ..Filter::default() }));
    let no_red =
        || Some(Arc::new(Filter { ignored_groups: vec!["red".into()], ..Filter::default() }));
    let not_first =
        Filter { ignored: vec![Collider::Body(crate::physics::BodyId(1))], ..Filter::default() };
    for (own, theirs, passes) in [
        (red(), no_red(), true),
        (no_red(), red(), true),
        (None, Some(Arc::new(not_first)), true),
        (red(), red(), false),
        (None, no_red(), false),
    ] {
        let mut lab = Lab::new(1.0, 0.0);
        lab.laws.formulas = Some(0);
        lab.add(Body { filter: own, ..ball(0.5, 0.0, 0.0).moving(6.0, 0.0) });
        lab.add(Body { filter: theirs.clone(), ..ball(0.5, 2.0, 0.0) });
        lab.world.add_wall(Wall { filter: theirs, ..Wall::new(dvec2(4.0, -1.0), dvec2(4.0, 1.0)) });
        lab.run(60);
        assert_eq!((lab.body(0).position.x > 5.9, lab.laws.formulas == Some(0)), (passes, passes));
    }
}

/// The times of the enters and leaves, which must come by turns.
fn crossings(lab: &Lab) -> Vec<f64> {
    let edges =
        lab.laws.crossings.iter().filter(|crossing| !matches!(crossing.0, PadEvent::Stay(_)));
    let by_turns = [PadEvent::Enter, PadEvent::Leave].into_iter().cycle();
    edges
        .zip(by_turns)
        .map(|(&(event, time), due)| if event == due { time } else { panic!("{event:?}") })
        .collect()
}

#[track_caller]
fn assert_times(lab: &Lab, want: &[f64]) {
    let got = crossings(lab);
    assert_eq!(got.len(), want.len(), "{got:?}");
    got.iter().zip(want).for_each(|(&got, &want)| assert_near(got, want));
}

#[test]
fn a_body_crosses_both_arms_of_a_concave_pad_at_the_true_times() {
    let cup = points([
        (0., -2.),
        (9., -2.),
        (9., 2.),
        (8., 2.),
        (8., -1.5),
        (1., -1.5),
        (1., 2.),
        (0., 2.),
    ]);
    for (speed, touches_hull) in [(10.0, false), (10.0, true), (5000.0, false), (5000.0, true)] {
        let (mut lab, mut pad) =
            (Lab::new(1.0, 0.0), Pad { touches_hull, ..Pad::disc(dvec2(3.0, 0.0), 1.0) });
        pad.set_corners(cup.clone().into());
        lab.world.add_pad(pad);
        lab.add(block(1.0, 1.0, 0.0, 0.0).moving(speed, 0.0));
        lab.run(90);
        let half = if touches_hull { 0.5 } else { 0.0 };
        assert_times(&lab, &[3.0 - half, 4.0 + half, 11.0 - half, 12.0 + half].map(|x| x / speed));
    }
}

#[test]
fn a_riding_pad_sweeps_over_a_body_at_rest_and_goes_with_its_carrier() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.add(ball(0.1, 0.0, 3.0));
    lab.run(30);
    let carrier = lab.add(ball(0.5, 0.0, 0.0).turned(0.0, 2.0));
    let pad = Pad::disc(dvec2(3.0, 0.0), 0.6);
    lab.world.add_pad(Pad { mount: Some(Mount::new(&pad, lab.body(carrier))), ..pad });
    lab.run(60 + 176);
    // The chord between the two centres is the pad's radius.
    let half = 2.0 * (0.1_f64).asin();
    let time = |angle: f64| 0.5 + angle / 2.0;
    lab.world.remove(carrier);
    lab.run(1);
    assert_times(
        &lab,
        &[time(0.5 * PI - half), time(0.5 * PI + half), time(2.5 * PI - half), 267.0 / 60.0],
    );
    assert!(lab.world.pads().is_empty());
}

#[test]
fn a_pad_with_a_height_notices_a_body_as_it_falls_through_that() {
    let mut lab = Lab::new(1.0, 0.0);
    lab.world.add_pad(Pad { height: 2.0, ..Pad::disc(DVec2::ZERO, 1.0) });
    lab.add(Body { position: DVec3::Z * 5.0, ..ball(0.5, 0.0, 0.0) });
    lab.run_with(120, |body| body.uniform = GRAVITY);
    let fall = |height: f64| (2.0 * height / 9.81).sqrt();
    assert_times(&lab, &[fall(3.0), 2.0 * fall(5.0) - fall(3.0)]);
}
