//! A field that acts on every body, at a fraction of the cost of invoking it for each.

use super::Host;
use super::code::{BODY_NUMBERS, Hook};
use super::invoke::CALL_BUDGET;
use super::state::Attachment;
use super::vm::{Arg, Failure, Handle, Results, Scalar};
use crate::physics::Body;
use mlua::{Buffer, Function, RegistryKey, Table};

/// How many bodies cross into Lua at once.
const BATCH: usize = 128;
const ANSWER_BYTES: usize = (1 + 3 * BATCH) * size_of::<Number>();

type Number = [u8; size_of::<f64>()];
type Numbers = [Number; BODY_NUMBERS.len()];

/// `prelude.sweep`, and the buffers through which it works.
pub struct Lane {
    sweep: RegistryKey,
    /// Each body's [`BODY_NUMBERS`].
    bodies: Buffer,
    /// How many bodies it has finished, then the acceleration of each.
    answers: Buffer,
}

impl Lane {
    pub fn new(host: &Host, prelude: &Table) -> mlua::Result<Self> {
        let lua = &host.vm.lua;
        let bodies = lua.create_buffer_with_capacity(BATCH * size_of::<Numbers>())?;
        let answers = lua.create_buffer_with_capacity(ANSWER_BYTES)?;
        let sweep: Function = prelude.raw_get::<Function>("sweep")?.call((&bodies, &answers))?;
        Ok(Self { sweep: lua.create_registry_value(sweep)?, bodies, answers })
    }
}

/// A sweep under way.
struct Sweep<'a, F> {
    host: &'a Host,
    /// The field's `at` and its `self`.
    callee: [&'a RegistryKey; 2],
    dt: f64,
    answer: F,
    /// The first body that has had no answer.
    index: usize,
    complaint: Option<String>,
}

impl Host {
    /// Calls `at` of a field that has just come through a call, for the bodies from `first` on.
    /// `answer` takes each one's results. Gives the index of the first body that has had no answer.
    pub(super) fn sweep_field(
        &self,
        field: &Attachment,
        first: usize,
        answer: impl Fn(&mut Body, Results) -> Result<(), String>,
    ) -> usize {
        let Some(view) = field.view() else { return first };
        let (Some(at), Some(own)) = (view.module.hook(Hook::At), field.state.get()) else {
            return first;
        };
        let own = if view.module.needs.only_params { &view.values } else { own };
        let (dt, count) = (self.facts().dt(), self.stage.borrow().rigs.len());
        field.credit.update(|(epoch, left)| (epoch, left + CALL_BUDGET * (count - first) as i64));
        let mut sweep =
            Sweep { host: self, callee: [at, own], dt, answer, index: first, complaint: None };
        let swept = self.acting_as(field, Hook::At, own, |fuel| {
            let swept = match view.module.needs.only_numbers {
                Some(wanted) => sweep.by_numbers(wanted, fuel),
                None => sweep.by_handles(fuel),
            };
            (swept, (sweep.index - first) as u64)
        });
        let bad_answer = sweep.complaint.map(|why| self.bad_answer(&view.module, Hook::At, &why));
        if let Some(failure) = bad_answer.or(swept.err()) {
            self.fail(field, &view, Hook::At, *failure);
        }
        sweep.index
    }
}

impl<F: Fn(&mut Body, Results) -> Result<(), String>> Sweep<'_, F> {
    /// Gives `results` to the next body. `None` if they will not do.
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
        let host = self.host;
        host.vm.call_for_each(self.callee, self.dt, fuel, |results| {
            let mut stage = host.stage.borrow_mut();
            let bodies = stage.world.bodies_mut();
            if let Some(results) = results {
                self.deliver(bodies, results)?;
            }
            Some(Handle::Body(self.remaining(bodies).first()?.id))
        })
    }

    fn by_numbers(&mut self, wanted: u8, fuel: &mut i64) -> Result<(), Box<Failure>> {
        let (host, [at, own]) = (self.host, self.callee);
        let Lane { sweep, bodies, answers } = &host.sandbox().lane;
        let mut batch = [Numbers::default(); BATCH];
        while let count @ 1.. = self.load(&mut batch) {
            bodies.write_bytes(0, batch[..count].as_flattened().as_flattened());
            answers.write_bytes(0, &Number::default());
            let [dt, length, wanted] = [self.dt, count as f64, wanted.into()].map(Arg::Number);
            let outcome =
                host.vm.call(sweep, &[Arg::Kept(at), Arg::Kept(own), dt, length, wanted], fuel);

            let bytes = answers.read_bytes::<ANSWER_BYTES>(0);
            let (numbers, _) = bytes.as_chunks();
            let done = f64::from_le_bytes(numbers[0]) as usize;
            let mut stage = host.stage.borrow_mut();
            let bodies = stage.world.bodies_mut();
            for answer in &numbers[1..].as_chunks::<3>().0[..done] {
                let part = |axis: usize| Scalar::Number(f64::from_le_bytes(answer[axis]));
                if self.deliver(bodies, [part(0), part(1), part(2), Scalar::Nil]).is_none() {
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
        let stage = self.host.stage.borrow();
        let run = self.remaining(stage.world.bodies()).iter().take_while(|body| !body.removed);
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
