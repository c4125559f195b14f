//! How true a run was, worked out in the same way from any engine's bodies.

use crate::layout::{Layout, Point, Shape};

#[derive(Clone, Copy)]
pub struct State {
    pub at: Point,
    pub angle: f64,
    pub velocity: Point,
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The furthest that any body is from where it was.
pub fn drift(before: &[State], after: &[State]) -> f64 {
    before.iter().zip(after).map(|(a, b)| distance(a.at, b.at)).fold(0.0, f64::max)
}

/// The greatest share by which any rod is longer than it should be.
pub fn stretch(layout: &Layout, states: &[State]) -> f64 {
    let of = |rod: &crate::layout::Rod| {
        let other = rod.b.map_or_else(|point| point, |b| states[b].at);
        distance(states[rod.a].at, other) / rod.length - 1.0
    };
    layout.rods.iter().map(of).fold(0.0, f64::max)
}

/// Of travel and of height.
pub fn energy(layout: &Layout, states: &[State]) -> f64 {
    let of = |state: &State| {
        0.5 * distance(state.velocity, [0.0; 2]).powi(2) + layout.gravity * state.at[1]
    };
    layout.bodies.iter().zip(states).map(|(body, state)| body.mass * of(state)).sum()
}

/// The deepest overlap of two movable bodies.
pub fn overlap(layout: &Layout, states: &[State]) -> f64 {
    let all = layout.bodies.iter().zip(states).filter(|(body, _)| body.mass.is_finite());
    let mut bodies: Vec<(Shape, State)> = all.map(|(body, state)| (body.shape, *state)).collect();
    bodies.sort_by(|a, b| a.1.at[0].total_cmp(&b.1.at[0]));
    // No movable body of any layout is this wide.
    const REACH: f64 = 1.5;
    let deepest_ahead = |(i, one): (usize, &(Shape, State))| {
        let near = bodies[i + 1..].iter().take_while(|other| other.1.at[0] - one.1.at[0] < REACH);
        near.map(|other| depth(one, other)).fold(0.0, f64::max)
    };
    bodies.iter().enumerate().map(deepest_ahead).fold(0.0, f64::max)
}

/// For two balls or two boxes: the least, over the axes that could part them, of their overlap.
fn depth(a: &(Shape, State), b: &(Shape, State)) -> f64 {
    let offset = [a.1.at[0] - b.1.at[0], a.1.at[1] - b.1.at[1]];
    let extent = |(shape, state): &(Shape, State), axis: f64| match *shape {
        Shape::Ball { radius } => radius,
        Shape::Box { length, width } => {
            let (sin, cos) = (axis - state.angle).sin_cos();
            (length * cos.abs() + width * sin.abs()) / 2.0
        }
    };
    let quarter = std::f64::consts::FRAC_PI_2;
    let axes = [
        offset[1].atan2(offset[0]),
        a.1.angle,
        a.1.angle + quarter,
        b.1.angle,
        b.1.angle + quarter,
    ];
    let along = |axis: f64| {
        extent(a, axis) + extent(b, axis) - (offset[0] * axis.cos() + offset[1] * axis.sin()).abs()
    };
    axes.map(along).into_iter().fold(f64::INFINITY, f64::min)
}
