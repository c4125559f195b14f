//! Calling the hooks of a task, which is attached to the world as a rule is.

use super::dispatcher::Dispatcher;
use crate::script::code::Hook;
use crate::script::state::{Attachment, Role};
use crate::script::values::Range;
use crate::script::vm::{Item, Results, Scalar};
use crate::source::{Reference, ScriptKind};
use mlua::{RegistryKey, Value};
use std::rc::Rc;

/// The task that is attached, after attaching `name` if that is given and there is none.
pub fn attached(hooks: &Dispatcher, name: Option<&str>) -> Option<Rc<Attachment>> {
    let is_task = |one: &&Rc<Attachment>| {
        matches!(ScriptKind::split(&one.binding.script.path), Some((ScriptKind::Task, _)))
    };
    let present = hooks.state.borrow().root.scripts().iter().find(is_task).cloned();
    present.or_else(|| {
        let binding = hooks.checked(hooks.code.bind(ScriptKind::Task, Reference::plain(name?)))?;
        let task = hooks.state.borrow_mut().attach_to_world(binding, Role::Rule);
        hooks.run_inits();
        Some(task)
    })
}

/// The name of each agent. A task that names none has one, which is nil.
fn agents(hooks: &Dispatcher, task: &Attachment) -> Vec<RegistryKey> {
    let names =
        task.version().map(|version| version.module.info.agents.clone()).unwrap_or_default();
    let names = if names.is_empty() { vec![None] } else { names.into_iter().map(Some).collect() };
    let key = |name| hooks.checked(hooks.runtime.vm.lua.create_registry_value(name));
    names.into_iter().filter_map(key).collect()
}

/// Gives each agent its action: the one number if it is a `choice`, and otherwise a list.
pub fn act(hooks: &Dispatcher, task: &Attachment, actions: &[Vec<f64>], is_choice: bool) {
    let vm = &hooks.runtime.vm;
    for (agent, numbers) in agents(hooks, task).iter().zip(actions) {
        let action = vm.host_work(|| {
            vm.lua.create_registry_value(match numbers[..] {
                [choice] if is_choice => Value::Number(choice),
                _ => Value::Table(vm.lua.create_sequence_from(numbers.iter().copied())?),
            })
        });
        if let Some(action) = hooks.checked(action) {
            hooks.notify(task, Hook::Act, &[&action, agent].map(Scalar::stored));
        }
    }
    hooks.run_inits();
    super::drop_removed(hooks);
}

/// Adds each agent's reward to `row`, and then what each observes. `None` after a fault.
pub fn sense(hooks: &Dispatcher, task: &Attachment, row: &mut Vec<f64>) -> Option<()> {
    let (agents, vm) = (agents(hooks, task), &hooks.runtime.vm);
    let finite = |[reward, ..]: Results| {
        let number = reward.as_number().filter(|&number| Range::FINITE.holds(number));
        number.ok_or_else(|| format!("{}, and not a finite number", reward.noun()))
    };
    for agent in &agents {
        row.push(hooks.invoke(task, Hook::Reward, &[Scalar::stored(agent)], finite)?);
    }
    let (version, collect) = (task.version()?, hooks.runtime.sandbox.helper("collect"));
    let keep = |value| hooks.checked(vm.lua.create_registry_value(value));
    let collect = keep(Value::Function(hooks.checked(collect)?))?;
    let results = keep(Value::Table(hooks.checked(vm.lua.create_table())?))?;
    for agent in &agents {
        let args = [version.module.hook(Hook::Observe)?, &results, agent].map(Scalar::stored);
        let mut observe = || {
            let own = hooks.own_table(task, &version, Hook::Observe)?;
            hooks.call(task, Hook::Observe, &collect, own, &args)?;
            let paused = vm.paused();
            let list = paused.at(&results).and_then(|results| results.get(Item::FIRST).object());
            let bad = |what: String| hooks.bad_answer(&version.module, Hook::Observe, &what);
            let list = list.ok_or_else(|| bad("no list of numbers".to_owned()))?;
            for place in 1..=list.entries().count() {
                let listed = Some(list.listed(place - 1)).filter(|item| *item != Item::Nil);
                match listed.unwrap_or_else(|| list.get(Item::Number(place as f64))) {
                    Item::Number(number) if number.is_finite() => row.push(number),
                    _ => return Err(bad(format!("a list whose item {place} is no finite number"))),
                }
            }
            Ok(())
        };
        observe().map_err(|failure| hooks.fail(task, &version, Hook::Observe, *failure)).ok()?;
    }
    Some(())
}
