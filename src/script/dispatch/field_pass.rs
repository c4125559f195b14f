//! A field on its way through every body, with its rights and its budget set up once.
//!
//! Most fields are formulas: they work a push out of the body's numbers, and change nothing. Such a
//! field is shown a *stand-in* for each body, whose numbers are read several times quicker than a
//! handle's. It cannot tell the difference, since it can reach no real handle to compare it with and
//! nowhere to keep it. The moment that it tries anything else, such as writing to `self` or calling
//! the host, that call fails without a trace, and is made again with the real handle.

use super::budget::CALL_BUDGET;
use super::dispatcher::Dispatcher;
use super::results::Push;
use crate::physics::Body;
use crate::script::api::body_stand_in::BodyStandIn;
use crate::script::code::Hook;
use crate::script::runtime::Rights;
use crate::script::state::Attachment;
use crate::script::vm::{Failure, Handle, Slot};
use mlua::RegistryKey;

/// With fewer, finding out what a field can reach costs more than it saves.
const FEWEST_BODIES: usize = 100;
/// For each body, how many values that search may go through.
const SEARCH_PER_BODY: usize = 4;

/// Asks a field that has just answered about the bodies from `first` on. Gives the index of the first
/// body that has had no answer.
pub fn run(hooks: &Dispatcher, stand_in: &BodyStandIn, field: &Attachment, first: usize) -> usize {
    let Some(version) = field.version() else { return first };
    let (Some(at), Some(own)) = (version.module.hook(Hook::At), field.self_table.get()) else {
        return first;
    };
    let calls = hooks.state.borrow().bodies.len() - first;
    field.credit.update(|(epoch, left)| (epoch, left + CALL_BUDGET * calls as i64));
    let mut pass = Pass { hooks, callee: [at, own], index: first };
    let outcome = hooks.acting_as(field, Hook::At, own, |fuel| {
        if calls >= FEWEST_BODIES {
            pass.as_formula(stand_in, SEARCH_PER_BODY * calls, fuel);
        }
        let outcome = pass.ask(fuel, &mut 0, |body| Slot::handle(Handle::Body(body.id)));
        (outcome, (pass.index - first) as u64)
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
    fn as_formula(&mut self, stand_in: &BodyStandIn, search: usize, fuel: &mut i64) {
        let (runtime, callee) = (&self.hooks.runtime, self.callee);
        let Some(_seal) = runtime.vm.seal(&callee, &runtime.sandbox.globals, search) else {
            return;
        };
        let _call = runtime.caller.enter(Rights::Formula);
        let show = |body: &Body| stand_in.of(&runtime.vm, body);
        drop(self.ask(&mut { *fuel }, fuel, show));
        runtime.caller.called_host.take();
    }

    /// Stops at a failure, or at a bad answer, of which it gives the complaint. `left` is the fuel
    /// after the last good one.
    #[inline(always)]
    fn ask(
        &mut self,
        fuel: &mut i64,
        left: &mut i64,
        show: impl Fn(&Body) -> Slot,
    ) -> Result<Option<String>, Box<Failure>> {
        let Dispatcher { runtime, state, .. } = self.hooks;
        let dt = state.borrow().status.dt();
        let calls = runtime.vm.repeated(self.callee)?;
        loop {
            let subject = {
                let world = &state.borrow().world;
                world.prefetch_after(self.index);
                let Some(body) = world.bodies().get(self.index) else { return Ok(None) };
                (!body.removed).then(|| show(body))
            };
            if let Some(subject) = subject {
                let results = calls.call([subject, Slot::number(dt)], fuel)?;
                match Push::read(results) {
                    _ if runtime.caller.called_host.get() => return Ok(None),
                    Ok(push) => push.give(&mut state.borrow_mut().world, self.index, dt),
                    Err(complaint) => return Ok(Some(complaint)),
                }
                *left = *fuel;
            }
            self.index += 1;
        }
    }
}
