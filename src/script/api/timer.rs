//! `world.after`, `world.every`, and what a timer's handle reads and does.

use super::context::{Api, define};
use crate::limits;
use crate::script::runtime::Rights;
use crate::script::state::{Attachment, Schedule, Timer};
use crate::script::values::{self, Range, no_such_key, number, refuse};
use crate::script::vm::{Handle, meter};
use mlua::{MultiValue, Table, Value};
use std::rc::Rc;

/// In steps.
const TIMER_COST: usize = 50;

pub const MEMBERS: [&str; 2] = ["valid", "cancel"];

pub fn install(api: &Api, world: &Table) -> mlua::Result<()> {
    for (name, repeats) in [("after", false), ("every", true)] {
        let what = format!("world.{name}");
        define(api, world, name, move |api, args| start(api, &what, repeats, args))?;
    }
    Ok(())
}

fn start(
    api: &Api,
    what: &str,
    repeats: bool,
    (seconds, function, arguments): (Value, Value, MultiValue),
) -> mlua::Result<Handle> {
    let lua = &api.runtime.vm.lua;
    meter::spend(arguments.len());
    let seconds = number(&seconds, format_args!("{what}: seconds"), Range::DISTANCE)?;
    let packed = lua.create_table_from([("n", arguments.len())])?;
    for (place, argument) in (1..).zip(arguments) {
        packed.raw_seti(place, argument)?;
    }
    let name = if function.is_function() {
        packed.raw_set("callee", &function)?;
        String::new()
    } else {
        values::name(&function, format_args!("{what}: the function, or its name,"))?
    };
    let schedule = Schedule { start: api.status().time(), seconds, turn: 1.0, repeats };
    add(api, what, name, packed, schedule)
}

/// Starts a timer that belongs to the running script.
pub fn add(
    api: &Api,
    what: &str,
    name: String,
    arguments: Table,
    schedule: Schedule,
) -> mlua::Result<Handle> {
    let caller = &api.runtime.caller;
    caller.must(matches!(caller.rights.get(), Rights::Read | Rights::Write), what)?;
    meter::spend(TIMER_COST);
    let Some(address) = caller.attachment.get() else {
        return refuse(format!("{what} calls a script's function, so only a script can use it"));
    };
    let arguments = api.runtime.vm.lua.create_registry_value(arguments)?;

    let mut state = api.state.borrow_mut();
    // A script that has just been taken off its body gets a timer that has already ended.
    let attachment = state.find_attachment(caller.owner.get(), address).map(|(_, found)| found);
    if let Some(attachment) = &attachment {
        if let Some(version) = attachment.version().filter(|_| !name.is_empty()) {
            version.module.function(&name)?;
        }
        let is_rationed = attachment.ration.get().is_some();
        if is_rationed && state.timers.of(attachment).nth(limits::OWN_TIMERS - 1).is_some() {
            return refuse(format!("this controller has a limit of {} timers", limits::OWN_TIMERS));
        }
        attachment.note_timer(&name);
    }
    if state.timers.waiting.len() >= limits::TIMERS {
        meter::spend(limits::TIMERS);
        state.timers.drop_ended();
    }
    if state.timers.waiting.len() >= limits::TIMERS {
        return refuse(format!("a world has a limit of {} timers", limits::TIMERS));
    }
    let attachment = attachment.as_ref().map(Rc::downgrade).unwrap_or_default();
    Ok(Handle::Timer(state.timers.add(Timer { attachment, function: name, arguments, schedule })))
}

pub fn read(api: &Api, id: u32, key: &str) -> mlua::Result<Value> {
    let state = api.state.borrow();
    match key {
        "valid" => Ok(Value::Boolean(state.timer_owner(id).is_some())),
        _ => no_such_key("a timer", key, MEMBERS),
    }
}

pub fn methods(api: &Api) -> mlua::Result<Table> {
    let methods = api.runtime.vm.lua.create_table()?;
    define(api, &methods, "cancel", |api, timer: Value| {
        let Some(Handle::Timer(id)) = Handle::of(&timer) else {
            return refuse("write timer:cancel() with a colon");
        };
        let (caller, mut state) = (&api.runtime.caller, api.state.borrow_mut());
        let is_anothers = |(_, owner): (_, Rc<Attachment>)| {
            caller.attachment.get() != Some(Rc::as_ptr(&owner).addr())
        };
        if caller.rights.get() != Rights::Read || state.timer_owner(id).is_some_and(is_anothers) {
            caller.must_write("timer:cancel")?;
        }
        // A rehearsed `init` starts no timer in the place of one that runs, so it stops none either.
        if api.runtime.rehearsal.get().is_none_or(|last_before| id > last_before) {
            state.timers.waiting.remove(&id);
        }
        Ok(())
    })?;
    Ok(methods)
}
