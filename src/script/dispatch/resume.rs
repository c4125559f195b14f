//! Moving attachments on to a new version of their script, with their state kept.

use super::dispatcher::Dispatcher;
use crate::script::code::{Health, Hook, Script};
use crate::script::state::Attachment;
use mlua::{Table, Value};
use std::rc::Rc;

/// Puts every attachment of `scripts` on its script's current version.
pub fn resume(hooks: &Dispatcher, scripts: &[Rc<Script>], call_reloaded: bool) {
    let live = hooks.code.live.borrow().clone();
    for binding in scripts.iter().flat_map(|script| script.bindings()) {
        hooks.checked(binding.refresh(&hooks.runtime, &live));
    }
    let mut state = hooks.state.borrow_mut();
    state.update_reacts();
    state.invalidate_lists();
    let changed = |attachment: &&Rc<Attachment>| {
        scripts.iter().any(|script| Rc::ptr_eq(script, &attachment.binding.script))
    };
    let attachments: Vec<_> = state.attachments().filter(changed).cloned().collect();
    drop(state);

    attachments.iter().for_each(|attachment| attachment.health.set(Health::Current));
    super::relink(hooks);
    for attachment in &attachments {
        attachment.needs_init.set(false);
        hooks.checked(
            hooks.bind_self(attachment).and_then(|()| add_missing_keys(hooks, attachment)),
        );
    }
    for attachment in attachments.iter().filter(|_| call_reloaded) {
        if attachment.health.get() == Health::Current && attachment.has(Hook::Reloaded) {
            let _locks = hooks.runtime.vm.lock_scope();
            if attachment.role.only_reads() {
                hooks.lock_shared_data();
            }
            hooks.notify(attachment, Hook::Reloaded, &[]);
        }
    }
    hooks.run_inits();
    super::drop_removed(hooks);
}

/// Runs `init` on a blank table, and copies over the keys that `self` lacks. Likewise, of the timers
/// that it asks for, only those for new functions start.
fn add_missing_keys(hooks: &Dispatcher, attachment: &Attachment) -> mlua::Result<()> {
    let lua = &hooks.runtime.vm.lua;
    let Some(version) = attachment.version() else { return Ok(()) };
    let Some(init) = version.module.hook(Hook::Init) else { return Ok(()) };
    let blank = hooks.blank_self(&version)?;
    let key = lua.create_registry_value(&blank)?;
    let (last_timer, timed) =
        (hooks.state.borrow().timers.last_id, attachment.timed.borrow().clone());
    let outcome = hooks.call(attachment, Hook::Init, init, &key, &[]);
    let mut state = hooks.state.borrow_mut();
    let asked = state.timers.waiting.split_off(&last_timer.saturating_add(1));
    state.timers.waiting.extend(asked.into_iter().filter(|(_, t)| !timed.contains(&t.function)));
    drop(state);
    if let Err(failure) = outcome {
        hooks.fail(attachment, &version, Hook::Init, *failure);
        return Ok(());
    }
    let Err(key) = attachment.self_table.set(key) else { return Ok(()) };
    lua.remove_registry_value(key)?;
    let Some(own) = attachment.self_table.get() else { return Ok(()) };
    let own: Table = lua.registry_value(own)?;
    // Anything that `init` left pointing at the blank table is plain data from now on.
    blank.set_metatable(None)?;
    blank.for_each(|key: Value, value: Value| {
        let value =
            if value.as_table() == Some(&blank) { Value::Table(own.clone()) } else { value };
        if own.raw_get::<Value>(&key)?.is_nil() { own.raw_set(key, value) } else { Ok(()) }
    })
}
