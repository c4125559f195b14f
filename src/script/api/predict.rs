//! `world.predict`. A prediction is a timer that is not due until its answer has come.

use super::context::Api;
use super::timer;
use crate::limits;
use crate::script::state::Schedule;
use crate::script::values::{NoMore, Range, Spec, mismatch, number, refuse};
use crate::script::vm::{Handle, meter};
use mlua::Value;

pub fn ask(api: &Api, (given, _): (Value, NoMore)) -> mlua::Result<Handle> {
    const WHAT: &str = "world.predict";
    let spec = Spec::new(WHAT, &given, &["seconds", "before", "after", "done"])?;
    let seconds = number(spec.get("seconds"), spec.name_of("seconds"), Range::LOOK_AHEAD)?;
    let arguments = api.runtime.vm.lua.create_table_from([("n", 0)])?;
    for (key, name) in [("before", "before"), ("after", "after"), ("done", "callee")] {
        match spec.get(key) {
            Value::Nil if key == "before" => {}
            function @ Value::Function(_) => arguments.raw_set(name, function)?,
            other => return mismatch(spec.name_of(key), "a function", other),
        }
    }
    let state = api.state.borrow();
    meter::spend(state.timers.waiting.len() / 4);
    if state.timers.predictions().nth(limits::PREDICTIONS - 1).is_some() {
        return refuse(format!("a world has a limit of {} predictions", limits::PREDICTIONS));
    }
    drop(state);
    timer::add(api, WHAT, String::new(), arguments, Schedule::prediction(seconds))
}
