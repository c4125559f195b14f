//! A field on its way through every body, with its rights and its budget set up once.
//!
//! Most fields are formulas: they work a push out of the body's numbers, and change nothing. Such a
//! field is shown a *stand-in* for each body, whose numbers are read several times quicker than a
//! handle's. It cannot tell the difference, since it can reach no real handle to compare it with and
//! nowhere to keep it. The moment that it tries anything else, such as writing to `self` or calling
//! the host, its batch of bodies fails without a trace, and is asked about again with real handles.

use super::budget::CALL_BUDGET;
use super::dispatcher::Dispatcher;
use super::results::Push;
use crate::data::Definition;
use crate::script::api::body_batch::{BATCH, BodyBatch};
use crate::script::code::Hook;
use crate::script::runtime::Rights;
use crate::script::state::Attachment;
use crate::script::store::Walk;
use crate::script::vm::{Failure, Handle, Item, Scalar};
use mlua::RegistryKey;

/// With fewer, finding out what a field can reach costs more than it saves.
const FEWEST_BODIES: usize = 100;
/// For each body, how many values that search may go through.
const SEARCH_PER_BODY: usize = 4;

/// Asks a field that has just answered about the bodies from `first` on. Gives the index of the first
/// body that has had no answer.
pub fn run(hooks: &Dispatcher, batch: &BodyBatch, field: &Attachment, first: usize) -> usize {
    let Some(version) = field.version() else { return first };
    let (Some(at), Some(own)) = (version.module.hook(Hook::At), field.self_table.get()) else {
        return first;
    };
    let calls = hooks.state.borrow().bodies.len() - first;
    field.credit.update(|(epoch, left)| (epoch, left + CALL_BUDGET * calls as i64));
    let mut pass = Pass { hooks, callee: [at, own], index: first };
    let outcome = hooks.acting_as(field, Hook::At, own, |fuel| {
        if calls >= FEWEST_BODIES && !hooks.runtime.vm.has_stops() {
            pass.as_formula(batch, SEARCH_PER_BODY * calls, fuel);
        }
        (pass.with_handles(fuel), (pass.index - first) as u64)
    });
    let failure = outcome.map_or_else(Some, |complaint| {
        complaint.map(|why| hooks.bad_answer(&version.module, Hook::At, &why))
    });
    if let Some(failure) = failure {
        hooks.fail(field, &version, Hook::At, *failure);
    }
    pass.index
}

struct Pass<'a> {
    hooks: &'a Dispatcher,
    /// The field's `at` and its `self`.
    callee: [&'a RegistryKey; 2],
    /// The first body that has had no answer.
    index: usize,
}

impl Pass<'_> {
    /// Goes as far as the field behaves as a formula.
    fn as_formula(&mut self, batch: &BodyBatch, search: usize, fuel: &mut i64) {
        if !self.may_reach_a_handle(search) {
            let _call = self.hooks.runtime.enter(Rights::Formula);
            let mut pushes = Vec::with_capacity(BATCH);
            while self.ask_batch(batch, &mut pushes, fuel).is_some() {}
        }
    }

    /// It looks at no more than `room` entries.
    fn may_reach_a_handle(&self, mut room: usize) -> bool {
        let (runtime, mut may) = (&self.hooks.runtime, false);
        let paused = runtime.vm.paused();
        Walk::new(self.callee.into_iter().filter_map(|key| paused.at(key)), |object| {
            if may || runtime.definitions.version(object) == Some(Definition::BUILT_IN) {
                return false;
            }
            let (listed, others) = object.room();
            room = room.saturating_sub(listed + others);
            let mut parts = object.entries().flat_map(<[Item; 2]>::from);
            may = room == 0 || parts.any(|part| matches!(part, Item::Handle(_)));
            !may
        });
        may
    }

    /// Deals with the next batch of bodies, if there is one and every answer is good.
    fn ask_batch(
        &mut self,
        batch: &BodyBatch,
        pushes: &mut Vec<Push>,
        fuel: &mut i64,
    ) -> Option<()> {
        let Dispatcher { runtime, state, .. } = self.hooks;
        let (vm, before) = (&runtime.vm, state.borrow());
        let (bodies, dt) = (before.world.bodies(), before.status.dt());
        self.index += bodies[self.index..].iter().take_while(|body| body.removed).count();
        let mut count = 0;
        for body in bodies[self.index..].iter().take(BATCH).take_while(|body| !body.removed) {
            before.world.prefetch_after(self.index + count + BATCH);
            batch.show(count, body);
            count += 1;
        }
        drop(before);

        let answered = (count > 0).then(|| batch.ask(vm, self.callee, count, dt, *fuel))?;
        let called_host = runtime.caller.called_host.take();
        let (left, answers) = answered.filter(|_| !called_host)?;
        pushes.clear();
        pushes.extend(answers.iter().take(count).map_while(|&answer| Push::read(answer).ok()));
        (pushes.len() == count).then_some(())?;

        let world = &mut state.borrow_mut().world;
        for (index, push) in (self.index..).zip(pushes.drain(..)) {
            push.give(world, index, dt);
        }
        (self.index, *fuel) = (self.index + count, left);
        Some(())
    }

    /// Stops at a failure, or at a bad answer, of which it gives the complaint.
    fn with_handles(&mut self, fuel: &mut i64) -> Result<Option<String>, Box<Failure>> {
        let Dispatcher { runtime, state, .. } = self.hooks;
        let dt = state.borrow().status.dt();
        loop {
            let subject = {
                let world = &state.borrow().world;
                world.prefetch_after(self.index);
                let Some(body) = world.bodies().get(self.index) else { return Ok(None) };
                (!body.removed).then_some(Scalar::handle(Handle::Body(body.id)))
            };
            if let Some(subject) = subject {
                match Push::read(runtime.vm.call_on(
                    self.callee,
                    &[subject, Scalar::number(dt)],
                    fuel,
                )?) {
                    Ok(push) => push.give(&mut state.borrow_mut().world, self.index, dt),
                    Err(complaint) => return Ok(Some(complaint)),
                }
            }
            self.index += 1;
        }
    }
}
