//! A field that acts on every body, at a fraction of the cost of invoking it for each.

use super::Host;
use super::code::{Hook, PLAIN_NUMBERS};
use super::invoke::CALL_BUDGET;
use super::state::Attachment;
use super::vm::{Arg, Failure, Handle, Results, Scalar};
use crate::physics::Body;
use mlua::{Buffer, RegistryKey, Table};

/// How many bodies cross into Lua at once.
const BATCH: usize = 256;
const NUMBER_BYTES: usize = size_of::<f64>();
const BODY_BYTES: usize = PLAIN_NUMBERS.len() * NUMBER_BYTES;

/// `prelude.sweep`, and the buffer through which it works: how many bodies it has finished, then
/// each body's numbers, of which it writes over the first three with the acceleration.
pub struct Lane {
    sweep: RegistryKey,
    buffer: Buffer,
}

impl Lane {
    pub fn new(host: &Host, prelude: &Table) -> mlua::Result<Self> {
        let lua = &host.vm.lua;
        let buffer = lua.create_buffer_with_capacity(NUMBER_BYTES + BATCH * BODY_BYTES)?;
        let sweep: mlua::Function = prelude.raw_get::<mlua::Function>("sweep")?.call(&buffer)?;
        Ok(Self { sweep: lua.create_registry_value(sweep)?, buffer })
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
        let own = if view.module.reads_only_params { &view.values } else { own };
        let (dt, count) = (self.facts().dt(), self.stage.borrow().rigs.len());
        field.credit.update(|(epoch, left)| (epoch, left + CALL_BUDGET * (count - first) as i64));
        let mut sweep =
            Sweep { host: self, callee: [at, own], dt, answer, index: first, complaint: None };
        let swept = self.acting_as(field, Hook::At, own, |fuel| {
            let plain = view.module.reads_only_numbers;
            let swept = if plain { sweep.by_numbers(fuel) } else { sweep.by_handles(fuel) };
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

    fn by_handles(&mut self, fuel: &mut i64) -> Result<(), Box<Failure>> {
        let host = self.host;
        host.vm.call_for_each(self.callee, self.dt, fuel, |results| {
            let mut stage = host.stage.borrow_mut();
            let bodies = stage.world.bodies_mut();
            if let Some(results) = results {
                self.deliver(bodies, results)?;
            }
            self.index += bodies[self.index..].iter().take_while(|body| body.removed).count();
            Some(Handle::Body(bodies.get(self.index)?.id))
        })
    }

    fn by_numbers(&mut self, fuel: &mut i64) -> Result<(), Box<Failure>> {
        let (host, [at, own]) = (self.host, self.callee);
        let lane = &host.sandbox().lane;
        while let count @ 1.. = self.load_batch(lane) {
            let args =
                [Arg::Kept(at), Arg::Kept(own), Arg::Number(self.dt), Arg::Number(count as f64)];
            let outcome = host.vm.call(&lane.sweep, &args, fuel);

            let bytes = lane.buffer.to_vec();
            let (numbers, _) = bytes.as_chunks::<NUMBER_BYTES>();
            let done = f64::from_le_bytes(numbers[0]) as usize;
            let mut stage = host.stage.borrow_mut();
            let bodies = stage.world.bodies_mut();
            for answer in numbers[1..].chunks(PLAIN_NUMBERS.len()).take(done) {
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

    /// Writes the next run of bodies into the lane, and says how many they are.
    fn load_batch(&mut self, lane: &Lane) -> usize {
        let stage = self.host.stage.borrow();
        let bodies = stage.world.bodies();
        self.index += bodies[self.index..].iter().take_while(|body| body.removed).count();
        let mut bytes = Vec::with_capacity(NUMBER_BYTES + BATCH * BODY_BYTES);
        bytes.extend(0f64.to_le_bytes());
        for body in bodies[self.index..].iter().take(BATCH).take_while(|body| !body.removed) {
            let (at, going) = (body.position, body.velocity);
            let numbers =
                [at.x, at.y, at.z, going.x, going.y, going.z, body.mass, body.hull.radius()];
            bytes.extend_from_slice(numbers.map(f64::to_le_bytes).as_flattened());
        }
        lane.buffer.write_bytes(0, &bytes);
        bytes.len() / BODY_BYTES
    }
}
