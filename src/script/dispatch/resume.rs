//! Moving attachments on to a new version of their script, with their state kept.

use super::dispatcher::Dispatcher;
use crate::script::code::{Health, Hook, Script, Version};
use crate::script::state::Attachment;
use crate::script::store::{Walk, replace_held};
use crate::script::vm::{Failure, Item, Kind, Writer};
use mlua::RegistryKey;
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
        hooks.bind_self(attachment);
        hooks.checked(add_missing_keys(hooks, attachment));
    }
    hooks.runtime.vm.paused().keep_scratch();
    hooks.guard_shared_data();
    for attachment in attachments.iter().filter(|_| call_reloaded) {
        if attachment.health.get() == Health::Current && attachment.has(Hook::Reloaded) {
            hooks.notify(attachment, Hook::Reloaded, &[]);
        }
    }
    hooks.run_inits();
    super::drop_removed(hooks);
}

/// Runs `init` on a blank table, and copies over the keys that `self` lacks. Likewise, of the timers
/// that it asks for, only those for new functions start.
fn add_missing_keys(hooks: &Dispatcher, attachment: &Attachment) -> mlua::Result<()> {
    let Some(version) = attachment.version().filter(|_| attachment.has(Hook::Init)) else {
        return Ok(());
    };
    let (runtime, last_timer) = (&*hooks.runtime, hooks.state.borrow().timers.last_id);
    let timed = attachment.timed.borrow().clone();
    let outcome = rehearse_init(hooks, attachment, &version);
    let mut state = hooks.state.borrow_mut();
    let asked = state.timers.waiting.split_off(&last_timer.saturating_add(1));
    state.timers.waiting.extend(asked.into_iter().filter(|(_, t)| !timed.contains(&t.function)));
    drop(state);
    let blank = match outcome.map(|blank| attachment.self_table.set(blank)) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(blank)) => blank,
        Err(failure) => {
            hooks.fail(attachment, &version, Hook::Init, *failure);
            return Ok(());
        }
    };
    let paused = runtime.vm.paused();
    let own = attachment.self_table.get().and_then(|own| paused.at(own));
    let (Some(own), Some(blank)) = (own, paused.at(&blank)) else { return Ok(()) };
    // The closures that `init` has made are to work on the real `self`.
    for (_, made) in Walk::new([blank], |held| !runtime.definitions.is_named(held)).entered() {
        replace_held(made, |held| (held == blank).then_some(own), || {});
    }
    runtime.before_change(&paused, own);
    for (key, value) in blank.entries().filter(|&(key, _)| own.get(key) == Item::Nil) {
        own.set(key, value);
    }
    Ok(())
}

/// Runs `init` on a blank table, and gives that. Its other writes are undone, except those that
/// fill a nil file-level local, or add a string key to a table that a file made.
fn rehearse_init(
    hooks: &Dispatcher,
    attachment: &Attachment,
    version: &Version,
) -> Result<RegistryKey, Box<Failure>> {
    let (runtime, vm) = (&*hooks.runtime, &hooks.runtime.vm);
    let (undo, scratch) = (runtime.files.scope(vm), vm.writing_as(Writer::Scratch));
    let blank = vm.lua.create_registry_value(hooks.blank_self(version)?)?;
    runtime.rehearsal.set(Some(hooks.state.borrow().timers.last_id));
    let called = version
        .module
        .hook(Hook::Init)
        .map(|init| hooks.call(attachment, Hook::Init, init, &blank, &[]));
    runtime.rehearsal.set(None);
    drop(scratch);

    let (paused, mut added) = (vm.paused(), Vec::new());
    for [object, before] in undo.swaps().iter().map(|change| change.objects(&paused)) {
        let is_named = |key: Item| key.bytes().is_some() || object.kind() == Kind::Upvalue;
        let new =
            object.entries().filter(|&(key, _)| is_named(key) && before.get(key) == Item::Nil);
        added.extend(
            new.filter(|_| runtime.definitions.is_named(object)).map(|entry| (object, entry)),
        );
    }
    drop(undo);
    called.transpose()?;
    for (object, (key, value)) in added {
        runtime.before_change(&paused, object);
        object.set(key, value);
    }
    Ok(blank)
}
