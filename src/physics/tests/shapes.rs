//! Separating axes and sweeps, against plain polygon geometry.

use glam::{DVec2, DVec3, dvec2};

use super::lab::{DT, assert_near, assert_within, block};
use super::polygon::{gap_between, gap_to_wall, outline};
use super::random::{Random, for_seeds};
use crate::physics::flight::Flight;
use crate::physics::shape::sweep::{self, Overlap};
use crate::physics::shape::{Manifold, Solid};
use crate::physics::tolerances::TOUCH;
use crate::physics::{Body, Wall};

fn solid(body: &Body) -> Solid<'_> {
    Solid::body(&body.hull, 0, &Flight::of(body, DT), None, TOUCH)
}

fn prism(random: &mut Random) -> Body {
    if random.below(2) == 0 { random.block(DVec2::ZERO) } else { random.polygon(DVec2::ZERO) }
}

fn separation(a: &Solid, b: &Solid) -> f64 {
    Manifold::of_solids(a, b, f64::INFINITY).unwrap().plane.gap
}

#[test]
fn two_cars_miss_though_their_bounding_spheres_overlap() {
    let from_corners = |corners: [(f64, f64); 4]| {
        let [a, b, c, _] = corners.map(DVec2::from);
        let centre = a.midpoint(c);
        block(b.distance(c), a.distance(b), centre.x, centre.y).turned((b - c).to_angle(), 0.0)
    };
    let red = from_corners([(-2., 7.), (2., 4.), (-4., -4.), (-8., -1.)]);
    let blue = from_corners([(-1., -3.), (3., 0.), (9., -8.), (5., -11.)]);
    let (red, blue) = (solid(&red), solid(&blue));
    let projections = [
        (dvec2(0.6, 0.8), [-5.6, 4.4], [-5.8, 1.8]),
        (dvec2(0.8, -0.6), [-5.8, -0.8], [1.0, 12.0]),
        (dvec2(-0.6, 0.8), [-0.8, 6.8], [-11.8, -1.8]),
        (dvec2(0.8, 0.6), [-7.0, 4.0], [-2.6, 2.4]),
    ];
    for (axis, of_red, of_blue) in projections {
        for (car, [low, high]) in [(&red, of_red), (&blue, of_blue)] {
            assert_near(axis.dot(car.centre.truncate()) - car.extent(axis), low);
            assert_near(axis.dot(car.centre.truncate()) + car.extent(axis), high);
        }
    }
    assert_near(separation(&red, &blue), 1.0 - -0.8);
    assert!(red.centre.distance(blue.centre) < red.radius + blue.radius);
}

#[test]
fn separating_axes_agree_with_clipping_polygons() {
    let mut overlaps = 0;
    for_seeds(5000, |random| {
        let at = random.point(2.0);
        let (a, b) = (random.body(at), prism(random));
        let wall = Wall::new(random.point(2.0), random.point(2.0));
        let cases =
            [(solid(&b), gap_between(&a, &b)), (Solid::wall(&wall), gap_to_wall(&a, &wall))];
        for (other, gap) in cases {
            let separation = separation(&solid(&a), &other);
            assert_eq!(separation < 0.0, gap < 0.0);
            // No one axis can show more than the true distance.
            assert!(gap < 0.0 || separation <= gap + 1e-12);
            overlaps += u32::from(gap < 0.0);
        }
    });
    assert!(overlaps > 1000);
}

fn launch(mut body: Body, random: &mut Random) -> Body {
    body.velocity = (random.direction() * random.scale(1.0, 300.0)).extend(0.0);
    body.uniform = random.pick(&[DVec3::ZERO, DVec3::new(3000.0, -2000.0, 0.0)]);
    body.spin = random.between(-1.0, 1.0) * random.pick(&[0.0, 5.0, 200.0]);
    body
}

fn after(body: &Body, time: f64) -> Body {
    let position = body.position + body.velocity * time + 0.5 * body.uniform * time * time;
    Body { position, angle: body.angle + body.spin * time, ..body.clone() }
}

#[test]
fn a_sweep_stops_at_the_first_touch() {
    let mut touches = 0;
    for_seeds(1500, |random| {
        let at = random.point(3.0);
        let (a, b) = (random.body(at), prism(random));
        let (a, b) = (launch(a, random), launch(b, random));
        let gap = |time| gap_between(&after(&a, time), &after(&b, time));
        if gap(0.0) <= 0.0 {
            return;
        }
        let met = sweep::solids(&solid(&a), &solid(&b), DT, Overlap::Meets);
        for sample in 0..=100 {
            assert!(gap(met.unwrap_or(DT) * f64::from(sample) / 100.0) > -2.0 * TOUCH);
        }
        let Some(time) = met.filter(|&time| gap(time) < 1e-8) else { return };
        touches += 1;
        let (a, b) = (after(&a, time), after(&b, time));
        let manifold = Manifold::of_solids(&solid(&a), &solid(&b), 1e-8).unwrap();
        let point = manifold.points().iter().min_by(|a, b| a.gap.total_cmp(&b.gap)).unwrap();
        for body in [a, b] {
            let distance = super::polygon::gap(&[point.position.truncate()], &outline(&body));
            assert_within(distance, super::polygon::rounding(&body), 1e-7);
        }
    });
    assert!(touches > 100);
}
