//! The axes of joints, as rows.

use std::ops::Range;

use glam::DVec3;

use crate::physics::joint::{Axis, Rule};
use crate::physics::solver::{Limits, Row, Solver};
use crate::physics::step::joints;
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::AT_LIMIT;

/// Adds the rows that hold some joints at an instant. A spring or a motor of bounded strength can
/// do nothing in no time. `note` is told the place and the rows of each joint.
pub fn add_rigid_rows(
    solver: &mut Solver,
    tick: &Tick,
    places: &[usize],
    mut note: impl FnMut(usize, Range<usize>),
) {
    for &place in places {
        let (live, first) = (&tick.joints.list[place], solver.rows.len());
        let bodies = live.slots.map(|slot| solver.body(slot, || tick.movers[slot].solver_body()));
        tick.world.joints()[live.index].axes(&joints::frames(tick, place), |axis| {
            rigid_row(bodies, &axis).into_iter().for_each(|row| solver.add_row(row));
        });
        note(place, first..solver.rows.len());
    }
}

pub fn rigid_row(bodies: [u32; 2], axis: &Axis) -> Option<Row> {
    let limits = match axis.rule {
        Rule::Fixed => Limits::NONE,
        Rule::Limit if axis.offset <= AT_LIMIT => Limits::PUSH,
        _ => return None,
    };
    Some(Row::new(bodies, axis.jacobian, 0.0, limits))
}

/// The row that an axis needs for a step of `span`, if the bodies move all through it at the
/// velocities that they end it with.
#[inline(always)]
pub fn stepping_row(bodies: [u32; 2], axis: &Axis, span: f64) -> Row {
    let row = |target, limits| Row::new(bodies, axis.jacobian, target, limits);
    match axis.rule {
        Rule::Fixed => row(0.0, Limits::NONE),
        Rule::Limit => row(-axis.offset.max(0.0) / span, Limits::PUSH),
        Rule::Motor(freedom) => row(
            freedom.speed_within_limits(axis.offset, span),
            Limits::either_way(freedom.effort * span),
        ),
        Rule::Spring { stiffness, damping } => spring_row(
            row(0.0, Limits::NONE),
            stiffness * span * axis.offset,
            span * (stiffness * span + damping),
        ),
    }
}

/// Makes `row` take the impulse `-(impulse + gain * (rate - target))`.
pub fn spring_row(row: Row, impulse: f64, gain: f64) -> Row {
    if gain.is_normal() {
        Row { target: row.target - impulse / gain, softness: gain.recip(), ..row }
    } else {
        Row { limits: Limits::either_way(0.0), ..row }
    }
}

/// The size of the impulse that a joint's rows have passed from one body to the other.
#[inline]
pub fn borne_by(rows: &[Row]) -> f64 {
    rows.iter().map(|row| row.jacobian.direction * row.impulse).sum::<DVec3>().length()
}
