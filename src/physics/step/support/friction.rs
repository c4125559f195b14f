//! Coulomb friction, as rows.

use std::ops::Range;

use glam::{DVec2, DVec3};

use crate::physics::solver::{GROUND, Jacobian, Limits, Row, Solver};
use crate::physics::tolerances::REST_SPEED;

/// Two directions along a surface. The first is level.
#[inline]
pub fn surface_axes(normal: DVec3) -> [DVec3; 2] {
    let along = normal.truncate().perp().extend(0.0);
    let along = if normal.z == 0.0 { along } else { along.normalize_or(DVec3::X) };
    [along, normal.cross(along)]
}

/// Adds friction to the contact whose normal impulses are those of `rows`. If all is level that is
/// one row. Otherwise there is one against the way the pair is slipping, one across that, and one
/// against twisting if they meet in a patch.
pub fn add_friction(
    solver: &mut Solver,
    rows: Range<usize>,
    coefficient: f64,
    levers: [DVec2; 2],
    patch_radius: f64,
    belt_speed: f64,
) {
    let Row { bodies, jacobian: Jacobian { direction: normal, .. }, .. } = solver.rows[rows.start];
    let limits = |coefficient| Limits::Friction {
        coefficient,
        first: rows.start as u32,
        count: rows.len() as u32,
    };
    let [a, b] = bodies.map(|body| solver.bodies[body as usize].velocity);
    let slip = a.linear - b.linear + (a.spin * levers[0] - b.spin * levers[1]).perp().extend(0.0);
    let [along, _] = surface_axes(normal);
    let slip = slip - along * belt_speed;
    let mut add = |jacobian: Jacobian, coefficient| {
        let target = belt_speed * jacobian.direction.dot(along);
        solver.add_row(Row::new(bodies, jacobian, target, limits(coefficient)))
    };
    if normal.z == 0.0 && slip.z == 0.0 {
        return add(Jacobian::at(along, levers), coefficient);
    }
    let slip = slip.reject_from_normalized(normal);
    let way = if slip.length() > REST_SPEED { slip.normalize() } else { along };
    add(Jacobian::at(way, levers), coefficient);
    add(Jacobian::at(normal.cross(way), levers), coefficient);
    if patch_radius > 0.0 {
        add(Jacobian::TURNING, coefficient * patch_radius);
    }
}

/// Adds the same three rows between a body and the ground, for an impulse of at most `most`.
pub fn add_ground_friction(solver: &mut Solver, body: u32, most: f64, twisting_arm: f64) {
    let way = solver.bodies[body as usize].velocity.linear.truncate().normalize_or(DVec2::X);
    for (jacobian, most) in [
        (Jacobian::in_plane(way, [DVec2::ZERO; 2]), most),
        (Jacobian::in_plane(way.perp(), [DVec2::ZERO; 2]), most),
        (Jacobian::TURNING, most * twisting_arm),
    ] {
        solver.add_row(Row::new([body, GROUND], jacobian, 0.0, Limits::either_way(most)));
    }
}
