//! Asking the world's fields about places where no body is.

use super::dispatcher::Dispatcher;
use super::results::acceleration;
use crate::script::code::Hook;
use crate::script::state::BodyEdit;
use crate::script::vm::{Handle, Scalar};
use glam::{DVec2, DVec3};

/// The fields' acceleration of a plain ball at rest at each of `points`. The balls are left there.
pub fn probe(hooks: &Dispatcher, points: &[DVec2]) -> Vec<DVec3> {
    hooks.begin_epoch();
    let mut state = hooks.state.borrow_mut();
    let ball = |at: &DVec2| {
        state.spawn(BodyEdit { position: [Some(at.x), Some(at.y), None], ..BodyEdit::default() })
    };
    let balls: Vec<_> = points.iter().map(ball).collect();
    let (lists, dt) = (state.work_lists(), state.status.dt());
    drop(state);

    hooks.guard_shared_data();
    let total = |hook, args: &[Scalar]| -> DVec3 {
        lists.fields.iter().filter_map(|field| hooks.invoke(field, hook, args, acceleration)).sum()
    };
    let uniform = total(Hook::Uniform, &[]);
    let at =
        |ball| uniform + total(Hook::At, &[Scalar::handle(Handle::Body(ball)), Scalar::number(dt)]);
    balls.into_iter().map(at).collect()
}
