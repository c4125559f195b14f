//! Lines of Lua that the player types, and their completion.

use super::api::{self, Api, define, function};
use super::code::{Bundle, LOAD_BUDGET, split_place};
use super::runtime::{Rights, hidden_metatable};
use super::show;
use super::values::refuse;
use super::vm::{Arg, Failure, Handle};
use crate::physics::BodyId;
use mlua::{Table, Value};

const CHUNK: &str = "console";
const MOST_RESULTS: usize = 20;

/// Runs `line`, an expression or statements, with a scene's rights, and gives its results or its
/// error as text. Its variables are stored data, so they are saved and rewound with the game.
pub fn run(api: &Api, line: &str) -> Result<String, String> {
    let newest = api.state.borrow().newest();
    evaluate_line(api, line).map_err(|failure| {
        api.state.borrow_mut().take_back(newest, &failure);
        let at_limit = failure.out_of_budget || failure.out_of_memory;
        api.code.log.hit_limit.update(|hit| hit || at_limit);
        let placed = split_place(&failure.message).filter(|(chunk, ..)| !chunk.ends_with(".lua"));
        let message = placed.map_or(failure.message.as_str(), |(_, _, rest)| rest);
        failure.cause.as_ref().map_or_else(|| message.to_owned(), ToString::to_string)
    })
}

fn evaluate_line(api: &Api, line: &str) -> Result<String, Box<Failure>> {
    let (lua, name) = (&api.runtime.vm.lua, format!("={CHUNK}"));
    let environment = console_environment(api)?;
    let chunk = (api.code.loader.compile(&name, &format!("return {line}"), &environment))
        .or_else(|_| api.code.loader.compile(&name, line, &environment))?;
    let chunk = lua.create_registry_value(chunk)?;

    let _call = api.runtime.caller.enter(Rights::Write);
    api.runtime.caller.random.set(api.state.borrow_mut().status.next_seed());
    let results = api.runtime.sandbox.helper("results")?;
    let results = api.runtime.vm.evaluate(&results, &[Arg::Registry(&chunk)], LOAD_BUDGET)?;

    let Value::Table(results) = results else { return Ok(String::new()) };
    let shown = (1..=results.raw_get::<usize>("n")?.min(MOST_RESULTS)).map(|place| {
        Ok(show::in_lines(&api.runtime, &api.state.borrow(), &results.raw_get(place)?))
    });
    Ok(shown.collect::<mlua::Result<Vec<_>>>()?.join(", "))
}

/// Reads the console's variables before the globals, and writes to them.
fn console_environment(api: &Api) -> mlua::Result<Table> {
    let environment = api.runtime.vm.lua.create_table()?;
    let require = function(api, |api, name: Value| {
        let anything =
            Bundle { path: CHUNK.to_owned(), depth: 0, files: api.code.sources(), fingerprint: 0 };
        api.code.loader.require(&anything, &name)
    })?;
    environment.raw_set("require", require)?;
    let meta = hidden_metatable(&api.runtime.vm.lua)?;
    define(api, &meta, "__index", |api, (_, name): (Value, Value)| match variable(api, &name)? {
        Value::Nil => api.runtime.sandbox.globals.get(name),
        value => Ok(value),
    })?;
    define(api, &meta, "__newindex", |api, (_, name, value): (Value, Value, Value)| {
        let is_code = value.is_function() || value.is_thread();
        if is_code && api.runtime.definitions.of_code(&value).is_none() {
            return refuse("the console keeps only plain data; make that a local instead");
        }
        let lua = &api.runtime.vm.lua;
        let variables = &mut api.state.borrow_mut().console;
        let key =
            variables.take().map_or_else(|| lua.create_registry_value(lua.create_table()?), Ok)?;
        lua.registry_value::<Table>(variables.insert(key))?.raw_set(name, value)
    })?;
    environment.set_metatable(Some(meta))?;
    Ok(environment)
}

fn variables(api: &Api) -> Option<Table> {
    api.runtime.vm.lua.registry_value(api.state.borrow().console.as_ref()?).ok()
}

fn variable(api: &Api, name: &Value) -> mlua::Result<Value> {
    variables(api).map_or(Ok(Value::Nil), |variables| variables.raw_get(name))
}

/// The whole lines that `line` might be the start of. It runs no script and changes nothing.
pub fn complete(api: &Api, line: &str) -> Vec<String> {
    let in_path = |c: char| c.is_ascii_alphanumeric() || "_.:".contains(c);
    let path = &line[line.trim_end_matches(in_path).len()..];
    let (owners, partial) = path.rsplit_once(['.', ':']).unwrap_or(("", path));
    let start = &line[..line.len() - partial.len()];

    let mut names = if start.ends_with(['"', '\'']) {
        let state = api.state.borrow();
        let names = state.world.bodies().iter().filter_map(|body| body.name.as_deref());
        names.map(str::to_owned).collect()
    } else if owners.is_empty() && start.ends_with(['.', ':']) {
        // After a call or an index: what comes back is nearly always a body.
        api::members(api, &Handle::Body(BodyId(0)).value())
    } else if owners.is_empty() {
        let tables = variables(api).into_iter().chain([api.runtime.sandbox.globals.clone()]);
        tables.flat_map(|table| api::members(api, &Value::Table(table))).collect()
    } else {
        look_up(api, owners).map(|owner| api::members(api, &owner)).unwrap_or_default()
    };
    names.retain(|name| name.starts_with(partial));
    names.sort();
    names.dedup();
    names.into_iter().map(|name| format!("{start}{name}")).collect()
}

/// The value of `a.b.c`, read as a `draw` hook would.
fn look_up(api: &Api, path: &str) -> Option<Value> {
    let _call = api.runtime.caller.enter(Rights::Draw);
    let _locks = api.runtime.vm.lock_scope();
    let mut names = path.split(['.', ':']);
    let first = Value::String(api.runtime.vm.lua.create_string(names.next()?).ok()?);
    let root = variable(api, &first).ok().filter(|value| !value.is_nil());
    let root = root.or_else(|| api.runtime.sandbox.globals.get(first).ok())?;
    names.try_fold(root, |owner, name| api::member(api, &owner, name))
}
