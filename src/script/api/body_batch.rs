//! Stand-ins for a run of bodies, and the loop inside Luau that shows them to a field: see
//! `dispatch/field_pass.rs`.

use super::body;
use super::context::{Api, define, indexed};
use crate::physics::Body;
use crate::script::vm::{Handle, Results, Scalar, StandIns, Vm, Writer};
use mlua::{RegistryKey, Value};

/// The most bodies in a batch.
pub const BATCH: usize = 64;
/// The steps that the loop takes for each body, and once to return.
const LOOP_STEPS: [usize; 2] = [2, 1];

pub struct BodyBatch {
    stand_ins: StandIns,
    /// `prelude.ask_each`.
    ask_each: RegistryKey,
    /// The list in which it leaves the results.
    answers: RegistryKey,
}

impl BodyBatch {
    pub fn new(api: &Api) -> mlua::Result<Self> {
        let other_numbers = |api: &Api, handle, key: &[u8]| match handle {
            Some(Handle::Body(id)) => body::quick(api, id, key),
            _ => None,
        };
        // A formula cannot call the host, so the functions that give nil here are never reached.
        let metatable = indexed(api, other_numbers, |_, _, _| Ok(Value::Nil))?;
        define(api, &metatable, "__tostring", |_, ()| Ok(Value::Nil))?;
        let (vm, names) =
            (&api.runtime.vm, [c"x", c"y", c"z", c"vx", c"vy", c"vz", c"mass", c"radius"]);
        let answers = vm.lua.create_sequence_from([[false; 4]; BATCH].concat())?;
        Ok(Self {
            stand_ins: StandIns::new(vm, BATCH, names, metatable)?,
            ask_each: vm.lua.create_registry_value(api.runtime.sandbox.helper("ask_each")?)?,
            answers: vm.lua.create_registry_value(answers)?,
        })
    }

    /// Puts `body` at `place` in the batch.
    #[inline(always)]
    pub fn show(&self, place: usize, body: &Body) {
        let (at, going) = (body.position, body.velocity);
        let numbers = [at.x, at.y, at.z, going.x, going.y, going.z, body.mass, body.hull.radius()];
        self.stand_ins.show(place, Handle::Body(body.id), numbers);
    }

    /// Calls `at(own, body, dt)` for the first `count` bodies, and gives what is left of `fuel`, and
    /// their results, unless a call fails. The loop itself takes none of it.
    pub fn ask(
        &self,
        vm: &Vm,
        [at, own]: [&RegistryKey; 2],
        count: usize,
        dt: f64,
        fuel: i64,
    ) -> Option<(i64, [Results; BATCH])> {
        let mut fuel = fuel + (LOOP_STEPS[0] * count + LOOP_STEPS[1]) as i64;
        let [at, own, bodies, answers] =
            [at, own, &self.stand_ins.list, &self.answers].map(Scalar::stored);
        let args = [at, own, bodies, Scalar::number(count as f64), Scalar::number(dt), answers];
        vm.paused().at(&self.answers)?.set_maker(Writer::Scratch);
        vm.call(&self.ask_each, &args, &mut fuel).ok()?;
        let mut results = [Results::default(); BATCH];
        vm.read_list(&self.answers, results.as_flattened_mut()).then_some((fuel, results))
    }

    /// The first number that the last batch was answered with.
    #[cfg(test)]
    pub fn first_answer(&self, vm: &Vm) -> Option<f64> {
        let mut first = [Scalar::NIL];
        vm.read_list(&self.answers, &mut first).then(|| first[0].as_number())?
    }
}
