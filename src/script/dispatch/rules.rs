//! Calling the scene and the rules.

use super::dispatcher::Dispatcher;
use crate::script::code::Hook;
use crate::script::state::Typed;
use crate::script::vm::Scalar;

/// Tells them of a key or of some text.
pub fn typed(hooks: &Dispatcher, typed: &Typed) {
    let (hook, text) = match typed {
        Typed::Key(name) => (Hook::Key, name.as_str()),
        Typed::Text(text) => (Hook::Text, text.as_str()),
    };
    let Some(text) = hooks.checked(hooks.runtime.vm.lua.create_registry_value(text)) else {
        return;
    };
    // Each key has a budget of its own, so that fast typing cannot fault a script.
    hooks.budgets.next_epoch();
    call_all(hooks, hook, Scalar::stored(&text));
}

pub fn tick(hooks: &Dispatcher, dt: f64) {
    call_all(hooks, Hook::Tick, Scalar::number(dt));
}

fn call_all(hooks: &Dispatcher, hook: Hook, arg: Scalar) {
    let work_lists = hooks.state.borrow_mut().work_lists();
    for rule in &work_lists.rules {
        hooks.notify(rule, hook, &[arg]);
    }
    hooks.run_inits();
}
