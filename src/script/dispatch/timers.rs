//! Making the calls that `world.after` and `world.every` asked for.

use super::dispatcher::Dispatcher;
use crate::script::code::{Hook, Version};
use crate::script::runtime::Rights;
use crate::script::state::Attachment;
use crate::script::vm::{Failure, Scalar};
use mlua::{Function, RegistryKey};

/// Fires those that are due. One that is asked for meanwhile waits for the next tick.
pub fn fire(hooks: &Dispatcher) {
    let mut state = hooks.state.borrow_mut();
    state.timers.drop_ended();
    let now = state.status.time();
    let due = state.timers.waiting.iter().filter(|(_, timer)| timer.schedule.is_due(now));
    let mut due: Vec<_> = due
        .filter_map(|(&id, timer)| Some((timer.schedule.instant(), state.timer_owner(id)?.0, id)))
        .collect();
    drop(state);
    due.sort_unstable();
    for (_, _, id) in due {
        hooks.checked(fire_one(hooks, id, now));
        hooks.run_inits();
    }
}

fn fire_one(hooks: &Dispatcher, id: u32, now: f64) -> mlua::Result<()> {
    let lua = &hooks.runtime.vm.lua;
    let mut state = hooks.state.borrow_mut();
    let Some((_, attachment)) = state.timer_owner(id) else { return Ok(()) };
    // The timers of a script that is switched off wait until it is mended.
    let (Some(version), Some(timer)) = (attachment.version(), state.timers.waiting.get_mut(&id))
    else {
        return Ok(());
    };
    let name = timer.function.clone();
    let arguments =
        lua.create_registry_value(lua.registry_value::<mlua::Table>(&timer.arguments)?)?;
    timer.schedule.pass(now);
    if !timer.schedule.repeats || callee(&version, &name).is_err() {
        state.timers.waiting.remove(&id);
    }
    drop(state);

    if Hook::Timer.rights(attachment.role) == Rights::Read {
        hooks.guard_shared_data();
    }
    if let Err(failure) = call(hooks, &attachment, &version, &name, &arguments) {
        hooks.fail(&attachment, &version, Hook::Timer, *failure);
    }
    lua.remove_registry_value(arguments)
}

fn callee(version: &Version, name: &str) -> mlua::Result<Option<Function>> {
    if name.is_empty() { Ok(None) } else { version.module.function(name).map(Some) }
}

fn call(
    hooks: &Dispatcher,
    attachment: &Attachment,
    version: &Version,
    name: &str,
    arguments: &RegistryKey,
) -> Result<(), Box<Failure>> {
    let lua = &hooks.runtime.vm.lua;
    let function = lua.create_registry_value(callee(version, name)?)?;
    let spread = lua.create_registry_value(hooks.runtime.sandbox.helper("spread")?)?;
    let own = hooks.own_table(attachment, version, Hook::Timer)?;
    let args = [&function, arguments].map(Scalar::stored);
    hooks.call(attachment, Hook::Timer, &spread, own, &args).map(drop)
}
