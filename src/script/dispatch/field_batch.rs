//! A field that acts on every body, at a fraction of the cost of invoking it for each.

use super::budget::CALL_BUDGET;
use super::dispatcher::Dispatcher;
use crate::physics::Body;
use crate::script::code::{BODY_NUMBERS, Hook};
use crate::script::runtime::Runtime;
use crate::script::state::Attachment;
use crate::script::vm::{Arg, Failure, Handle, Results, Scalar};
use mlua::{Buffer, Function, RegistryKey};

/// How many bodies cross into Lua at once.
const BATCH: usize = 128;
const ANSWER_BYTES: usize = (1 + 4 * BATCH) * size_of::<Number>();

type Number = [u8; size_of::<f64>()];
type Numbers = [Number; BODY_NUMBERS.len()];

/// `prelude.field_batch`, and the buffers through which it works.
pub struct FieldBatch {
    function: RegistryKey,
    /// Each body's [`BODY_NUMBERS`].
    bodies: Buffer,
    /// How many bodies it has finished, then the acceleration and the hold of each.
    answers: Buffer,
}

impl FieldBatch {
    pub fn new(runtime: &Runtime) -> mlua::Result<Self> {
        let lua = &runtime.vm.lua;
        let bodies = lua.create_buffer_with_capacity(BATCH * size_of::<Numbers>())?;
        let answers = lua.create_buffer_with_capacity(ANSWER_BYTES)?;
        let function: Function =
            runtime.sandbox.helper("field_batch")?.call((&bodies, &answers))?;
        Ok(Self { function: lua.create_registry_value(function)?, bodies, answers })
    }
}

/// One field, on its way through the bodies.
struct Pass<'a, F> {
    hooks: &'a Dispatcher,
    batch: &'a FieldBatch,
    /// The field's `at` and its `self`.
    callee: [&'a RegistryKey; 2],
    dt: f64,
    answer: F,
    /// The first body that has had no answer.
    index: usize,
    complaint: Option<String>,
}

impl FieldBatch {
    /// Calls `at` of a field that has just been called without a fault, for the bodies from `first` on.
    /// `answer` takes each one's results. Gives the index of the first body that has had no answer.
    pub(super) fn run(
        &self,
        hooks: &Dispatcher,
        field: &Attachment,
        first: usize,
        answer: impl Fn(&mut Body, Results) -> Result<(), String>,
    ) -> usize {
        let Some(version) = field.version() else { return first };
        let (Some(at), Some(own)) = (version.module.hook(Hook::At), field.self_table.get()) else {
            return first;
        };
        let own = if version.module.needs.only_params { &version.values } else { own };
        let (dt, count) = (hooks.state.borrow().status.dt(), hooks.state.borrow().bodies.len());
        field.credit.update(|(epoch, left)| (epoch, left + CALL_BUDGET * (count - first) as i64));
        let mut pass = Pass {
            hooks,
            batch: self,
            callee: [at, own],
            dt,
            answer,
            index: first,
            complaint: None,
        };
        let outcome = hooks.acting_as(field, Hook::At, own, |fuel| {
            let outcome = match version.module.needs.only_numbers {
                Some(wanted) => pass.by_numbers(wanted, fuel),
                None => pass.by_handles(fuel),
            };
            (outcome, (pass.index - first) as u64)
        });
        let bad_answer =
            pass.complaint.map(|why| hooks.bad_answer(&version.module, Hook::At, &why));
        if let Some(failure) = bad_answer.or(outcome.err()) {
            hooks.fail(field, &version, Hook::At, *failure);
        }
        pass.index
    }
}

impl<F: Fn(&mut Body, Results) -> Result<(), String>> Pass<'_, F> {
    /// Gives `results` to the next body. `None` if they are not an acceleration.
    #[inline]
    fn deliver(&mut self, bodies: &mut [Body], results: Results) -> Option<()> {
        let answered = (self.answer)(&mut bodies[self.index], results);
        answered.map(|()| self.index += 1).map_err(|why| self.complaint = Some(why)).ok()
    }

    /// The bodies that have had no answer, from the first that has not been removed.
    #[inline]
    fn remaining<'b>(&mut self, bodies: &'b [Body]) -> &'b [Body] {
        self.index += bodies[self.index..].iter().take_while(|body| body.removed).count();
        &bodies[self.index..]
    }

    fn by_handles(&mut self, fuel: &mut i64) -> Result<(), Box<Failure>> {
        let hooks = self.hooks;
        hooks.runtime.vm.call_for_each(self.callee, self.dt, fuel, |results| {
            let mut state = hooks.state.borrow_mut();
            let bodies = state.world.bodies_mut();
            if let Some(results) = results {
                self.deliver(bodies, results)?;
            }
            Some(Handle::Body(self.remaining(bodies).first()?.id))
        })
    }

    fn by_numbers(&mut self, wanted: u8, fuel: &mut i64) -> Result<(), Box<Failure>> {
        let (hooks, [at, own]) = (self.hooks, self.callee);
        let FieldBatch { function, bodies, answers } = self.batch;
        let mut batch = [Numbers::default(); BATCH];
        while let count @ 1.. = self.load(&mut batch) {
            bodies.write_bytes(0, batch[..count].as_flattened().as_flattened());
            answers.write_bytes(0, &Number::default());
            let [dt, length, wanted] = [self.dt, count as f64, wanted.into()].map(Arg::Number);
            let outcome = hooks.runtime.vm.call(
                function,
                &[Arg::Registry(at), Arg::Registry(own), dt, length, wanted],
                fuel,
            );

            let bytes = answers.read_bytes::<ANSWER_BYTES>(0);
            let (numbers, _) = bytes.as_chunks();
            let done = f64::from_le_bytes(numbers[0]) as usize;
            let mut state = hooks.state.borrow_mut();
            let bodies = state.world.bodies_mut();
            for answer in &numbers[1..].as_chunks::<4>().0[..done] {
                let results = answer.map(|part| Scalar::Number(f64::from_le_bytes(part)));
                if self.deliver(bodies, results).is_none() {
                    return Ok(());
                }
            }
            // It stops early, and returns them, at results that are not numbers.
            let odd = outcome?;
            if done < count && self.deliver(bodies, odd).is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Fills `batch` from the next run of bodies, and says how many they are.
    fn load(&mut self, batch: &mut [Numbers]) -> usize {
        let state = self.hooks.state.borrow();
        let run = self.remaining(state.world.bodies()).iter().take_while(|body| !body.removed);
        let mut count = 0;
        for (numbers, body) in batch.iter_mut().zip(run) {
            let (at, going) = (body.position, body.velocity);
            *numbers = [at.x, at.y, at.z, going.x, going.y, going.z, body.mass, body.hull.radius()]
                .map(f64::to_le_bytes);
            count += 1;
        }
        count
    }
}
