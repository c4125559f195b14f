//! How true a run was, worked out in the same way from any engine's bodies.

use crate::layout::{Joint, Layout, Link, Point, Shape, State};
use std::collections::HashSet;

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The furthest that any body is from where it was.
pub fn drift(before: &[State], after: &[State]) -> f64 {
    before.iter().zip(after).map(|(a, b)| distance(a.at, b.at)).fold(0.0, f64::max)
}

/// The furthest that the two ends of any hinge are apart, or that any rod is over its length.
pub fn gap(layout: &Layout, states: &[State]) -> f64 {
    let of = |&Joint { link, bodies, anchors }: &Joint| {
        let [a, b] = [0, 1].map(|end| {
            bodies[end].map_or(anchors[end], |body| states[body].to_world(anchors[end]))
        });
        distance(a, b) - if let Link::Rod { length } = link { length } else { 0.0 }
    };
    layout.joints.iter().map(of).fold(0.0, f64::max)
}

/// Of travel and of height.
pub fn energy(layout: &Layout, states: &[State]) -> f64 {
    let of = |state: &State| {
        0.5 * distance(state.velocity, [0.0; 2]).powi(2) + layout.laws.gravity * state.at[1]
    };
    layout.bodies.iter().zip(states).map(|(body, state)| body.mass * of(state)).sum()
}

/// The deepest overlap of two small movable bodies that should collide.
pub fn overlap(layout: &Layout, states: &[State]) -> f64 {
    const SMALL: f64 = 0.75;
    let joined: HashSet<_> = layout.joints.iter().map(|joint| joint.bodies).collect();
    let is_joined =
        |a, b| joined.contains(&[Some(a), Some(b)]) || joined.contains(&[Some(b), Some(a)]);
    let placed = |index: usize| {
        let body = &layout.bodies[index];
        let [Shape { points, radius }] = &body.shapes[..] else { return None };
        let small = points.iter().all(|&point| distance(point, [0.0; 2]) + radius < SMALL);
        let points = points.iter().map(|&point| states[index].to_world(point)).collect();
        (small && body.mass.is_finite() && !body.grouped)
            .then_some((index, Shape { points, radius: *radius }))
    };
    let mut bodies: Vec<(usize, Shape)> = (0..states.len()).filter_map(placed).collect();
    bodies.sort_by(|a, b| states[a.0].at[0].total_cmp(&states[b.0].at[0]));
    let deepest_ahead = |(i, (a, one)): (usize, &(usize, Shape))| {
        let apart = |b: usize, axis: usize| (states[b].at[axis] - states[*a].at[axis]).abs();
        let near = bodies[i + 1..].iter().take_while(|(b, _)| apart(*b, 0) < 2.0 * SMALL);
        let near = near.filter(|(b, _)| apart(*b, 1) < 2.0 * SMALL && !is_joined(*a, *b));
        near.map(|(_, other)| depth(one, other)).fold(0.0, f64::max)
    };
    bodies.iter().enumerate().map(deepest_ahead).fold(0.0, f64::max)
}

/// The least, over the axes that could part two shapes, of their overlap.
fn depth(a: &Shape, b: &Shape) -> f64 {
    let sides = [a, b].into_iter().flat_map(|shape| {
        let ends = shape.points.iter().zip(shape.points.iter().cycle().skip(1));
        ends.map(|(from, to)| [to[1] - from[1], from[0] - to[0]])
    });
    let corners = a.points.iter().flat_map(|p| b.points.iter().map(|q| [q[0] - p[0], q[1] - p[1]]));
    let along = |[x, y]: Point| {
        let extent = |shape: &Shape, side: f64| {
            let reaches = shape.points.iter().map(|p| side * (p[0] * x + p[1] * y) / x.hypot(y));
            reaches.fold(f64::MIN, f64::max) + shape.radius
        };
        (extent(a, 1.0) + extent(b, -1.0)).min(extent(a, -1.0) + extent(b, 1.0))
    };
    sides.chain(corners).filter(|axis| *axis != [0.0; 2]).map(along).fold(f64::INFINITY, f64::min)
}
