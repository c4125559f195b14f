//! The scripts' side of a prediction: `before` and `after` in the copy, and the answer in the game.

use super::dispatcher::Dispatcher;
use crate::data::{Heap, Object};
use crate::message::Fault;
use crate::script::code::Hook;
use crate::script::state::{Role, Schedule};
use crate::script::store::{Allowed, from_plain, plain_data};
use crate::script::vm::{Failure, Scalar};
use mlua::Table;

/// What `after` returned, as `table.pack` gives it.
pub type Answer = Result<Heap, Fault>;

/// In a copy: if the asker has a ration, as in a race, detaches the controller and the vehicle of
/// every other body that has one.
pub fn hide_rivals(hooks: &Dispatcher, timer: u32) {
    let mut state = hooks.state.borrow_mut();
    let Some((_, asker)) = state.timer_owner(timer).filter(|(_, a)| a.ration.get().is_some())
    else {
        return;
    };
    for car in state.bodies.iter_mut().filter(|entity| entity.ration().is_some()) {
        if car.scripts().iter().all(|script| script.owner != asker.owner) {
            car.detach(|script| matches!(script.role, Role::Controller | Role::Vehicle));
        }
    }
    state.invalidate_lists();
}

/// In a copy: calls `before` or `after`, and gives its results. It has none if the asker is gone.
pub fn call(hooks: &Dispatcher, timer: u32, name: &str) -> Heap {
    let (lua, owner) = (&hooks.runtime.vm.lua, hooks.state.borrow().timer_owner(timer));
    let Some((asker, version)) = owner.and_then(|(_, a)| Some((a.clone(), a.version()?))) else {
        return Heap::default();
    };
    let results = || -> Result<Heap, Box<Failure>> {
        let asked: Table =
            lua.registry_value(&hooks.state.borrow().timers.waiting[&timer].arguments)?;
        let Some(function) = asked.raw_get::<Option<mlua::Function>>(name)? else {
            return Ok(Heap::default());
        };
        let collect = lua.create_registry_value(hooks.runtime.sandbox.helper("collect")?)?;
        let (function, into) = (lua.create_registry_value(function)?, lua.create_table()?);
        let into = lua.create_registry_value(into)?;
        let own = hooks.own_table(&asker, &version, Hook::Predict)?;
        hooks.call(
            &asker,
            Hook::Predict,
            &collect,
            own,
            &[&function, &into].map(Scalar::stored),
        )?;
        let paused = hooks.runtime.vm.paused();
        let results = paused.at(&into).filter(|_| name == "after");
        match results.map(|results| plain_data(results, Allowed::Handles)).unwrap_or_default() {
            (_, Some(complaint)) => Err(Failure::plain(format!("after's result {complaint}"))),
            (heap, None) => Ok(heap),
        }
    };
    hooks.begin_epoch();
    let results =
        results().map_err(|failure| hooks.fail(&asker, &version, Hook::Predict, *failure));
    hooks.run_inits();
    super::drop_removed(hooks);
    results.unwrap_or_default()
}

/// In the game: has `done` called among this tick's timers, or blames the asker.
pub fn deliver(hooks: &Dispatcher, timer: u32, answer: &Answer) {
    let mut state = hooks.state.borrow_mut();
    let (now, owner) = (state.status.time(), state.timer_owner(timer));
    match (answer, owner, state.timers.waiting.get_mut(&timer)) {
        (Ok(results), _, Some(waiting)) => {
            let paused = hooks.runtime.vm.paused();
            let Some(arguments) = paused.at(&waiting.arguments) else { return };
            let thawed = results.objects().map(|table| Object { frozen: false, ..table.clone() });
            hooks.runtime.before_change(&paused, arguments);
            let results = from_plain(&paused, &thawed.collect());
            results.entries().for_each(|(key, value)| arguments.set(key, value));
            waiting.schedule = Schedule { start: now, seconds: 0.0, turn: 1.0, repeats: false };
        }
        (Err(fault), Some((_, asker)), _) => {
            state.timers.waiting.remove(&timer);
            drop(state);
            let message = format!("in a prediction: {}", fault.message);
            hooks.demote(&asker, Fault { message, ..fault.clone() });
        }
        _ => {}
    }
}
