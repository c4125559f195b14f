//! Asking fields, controllers and vehicles for their contributions to a tick.

use super::dispatcher::Dispatcher;
use super::results::{Push, acceleration, pedals, wanted};
use super::{field_pass, vehicles};
use crate::physics::prefetch::{AHEAD, prefetch};
use crate::script::api::body_batch::BodyBatch;
use crate::script::code::Hook;
use crate::script::state::{Attachment, Role};
use crate::script::vm::{Handle, Results, Scalar};
use glam::DVec3;
use std::rc::Rc;

pub struct Forces<'a> {
    pub hooks: &'a Dispatcher,
    pub batch: &'a BodyBatch,
}

impl Forces<'_> {
    /// Every field and controller reads the same state, and gives its contribution.
    pub fn gather(&self) {
        let (work_lists, dt, count) = {
            let mut state = self.hooks.state.borrow_mut();
            (state.work_lists(), state.status.dt(), state.bodies.len())
        };
        if !(work_lists.fields.is_empty()
            && work_lists.per_body.is_empty()
            && work_lists.vehicles.is_empty())
        {
            self.hooks.guard_shared_data();
        }

        let uniform = work_lists.fields.iter().filter_map(|field| self.uniform(field));
        self.give_every_body(uniform.fold(DVec3::ZERO, |sum, part| sum + part));
        for field in work_lists.fields.iter().filter(|field| field.has(Hook::At)) {
            self.kick_every_body(field, count, dt);
        }
        for (place, &(index, ref attachment)) in work_lists.per_body.iter().enumerate() {
            self.prefetch(&work_lists.per_body[place..]);
            if attachment.role == Role::Controller {
                self.steer(attachment, index, dt);
                continue;
            }
            if let Some(own) = self.uniform(attachment) {
                let mut state = self.hooks.state.borrow_mut();
                state.world.body_mut(index).uniform += own;
                state.uniform = None;
            }
            self.kick(attachment, index, dt);
        }
        vehicles::drive(self, &work_lists.vehicles, dt);
    }

    /// Prefetches the memory that the `coming` scripts will need, in three stages, since each reads
    /// what the one before has loaded.
    #[inline(always)]
    fn prefetch(&self, coming: &[(usize, Rc<Attachment>)]) {
        let Some((_, last)) = coming.get(AHEAD) else { return };
        prefetch(&last.self_table);
        prefetch(&last.credit);
        prefetch(&last.needs_init);
        let own = |place: usize| coming[place].1.self_table.get();
        if let (Some(soon), Some(next)) = (own(AHEAD / 2), own(AHEAD / 4)) {
            self.hooks.runtime.vm.prefetch(soon, next);
        }
    }

    fn uniform(&self, field: &Attachment) -> Option<DVec3> {
        self.hooks.invoke(field, Hook::Uniform, &[], acceleration)
    }

    fn give_every_body(&self, uniform: DVec3) {
        let mut state = self.hooks.state.borrow_mut();
        if state.uniform.replace(uniform) != Some(uniform) {
            state.world.bodies_mut().iter_mut().for_each(|body| body.uniform = uniform);
        }
    }

    /// The first body gets an ordinary call, which runs `init` and can fall back. The others go as a
    /// batch; after a fault in it, the next body gets an ordinary call again.
    fn kick_every_body(&self, field: &Attachment, count: usize, dt: f64) {
        let mut index = 0;
        while index < count {
            let answered = self.kick(field, index, dt);
            index += 1;
            if answered {
                index = field_pass::run(self.hooks, self.batch, field, index);
            }
        }
    }

    /// Says whether the field answered.
    #[inline]
    fn kick(&self, field: &Attachment, index: usize, dt: f64) -> bool {
        let answer = self.ask_about(field, Hook::At, index, dt, Push::read);
        answer.map(|push| push.give(&mut self.hooks.state.borrow_mut().world, index, dt)).is_some()
    }

    /// Asks the controller of a body that has no vehicle.
    fn steer(&self, controller: &Attachment, index: usize, dt: f64) {
        if let Some(wanted) = self.ask_about(controller, Hook::Update, index, dt, wanted) {
            self.hooks.state.borrow_mut().world.body_mut(index).steer(wanted, dt);
        } else if !controller.has(Hook::Update)
            && let Some([steer, accel]) = self.ask_about(controller, Hook::Drive, index, dt, pedals)
        {
            self.hooks.state.borrow_mut().world.body_mut(index).roll(steer, accel, dt);
        }
    }

    #[inline(always)]
    pub(super) fn ask_about<T>(
        &self,
        attachment: &Attachment,
        hook: Hook,
        index: usize,
        dt: f64,
        check: impl Fn(Results) -> Result<T, String>,
    ) -> Option<T> {
        let state = self.hooks.state.borrow();
        state.world.prefetch_after(index);
        let id = Some(&state.world.bodies()[index]).filter(|body| !body.removed)?.id;
        drop(state);
        self.hooks.invoke(
            attachment,
            hook,
            &[Scalar::handle(Handle::Body(id)), Scalar::number(dt)],
            check,
        )
    }
}
