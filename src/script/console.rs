//! Lines of Lua that the player types, and their completion.

use super::api::{self, Api, define};
use super::code::{Bundle, Imports, LOAD_BUDGET, split_place};
use super::runtime::{Rights, Runtime, hidden_metatable};
use super::show;
use super::vm::{Failure, Handle, Scalar};
use crate::data::Chunk;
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
    let Runtime { vm, chunks, .. } = &*api.runtime;
    let load = |text: String| chunks.load(vm, &Chunk { file: None, text }, &api.console);
    let chunk = load(format!("return {line}")).or_else(|_| load(line.to_owned()))?;
    let chunk = vm.lua.create_registry_value(chunk)?;

    let _call = api.runtime.enter(Rights::Write);
    api.runtime.caller.random.set(api.state.borrow_mut().status.next_seed());
    let results = api.runtime.sandbox.helper("results")?;
    let results = api.runtime.vm.evaluate(&results, &[Scalar::stored(&chunk)], LOAD_BUDGET)?;

    let Value::Table(results) = results else { return Ok(String::new()) };
    let shown = (1..=results.raw_get::<usize>("n")?.min(MOST_RESULTS)).map(|place| {
        Ok(show::in_lines(&api.runtime, &api.state.borrow(), &results.raw_get(place)?))
    });
    Ok(shown.collect::<mlua::Result<Vec<_>>>()?.join(", "))
}

/// Has the globals of console lines read the console's variables first, and write to them.
pub fn install(api: &Api) -> mlua::Result<()> {
    define(api, &api.console, "require", |api, name: Value| {
        let (path, files) = (CHUNK.to_owned(), api.code.sources());
        let anything = Bundle { path, depth: 0, files, required_as: None, fingerprint: 0 };
        api.code.loader.require(&Imports::new(anything, 0), &name)
    })?;
    let loadstring: Value = api.runtime.sandbox.helper("loadstring")?.call(&api.console)?;
    api.console.raw_set("loadstring", loadstring)?;
    let meta = hidden_metatable(&api.runtime.vm.lua)?;
    define(api, &meta, "__index", |api, (_, name): (Value, Value)| match variable(api, &name)? {
        Value::Nil => api.runtime.sandbox.globals.get(name),
        value => Ok(value),
    })?;
    define(api, &meta, "__newindex", |api, (_, name, value): (Value, Value, Value)| {
        api.runtime.caller.must_write("assigning to a variable of the console")?;
        let lua = &api.runtime.vm.lua;
        let variables = variables(api).map_or_else(|| lua.create_table(), Ok)?;
        api.state.borrow_mut().console = Some(lua.create_registry_value(&variables)?);
        variables.raw_set(name, value)
    })?;
    api.console.set_metatable(Some(meta))?;
    api.console.set_readonly(true);
    Ok(())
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
    let _call = api.runtime.enter(Rights::Draw);
    let mut names = path.split(['.', ':']);
    let first = Value::String(api.runtime.vm.lua.create_string(names.next()?).ok()?);
    let root = variable(api, &first).ok().filter(|value| !value.is_nil());
    let root = root.or_else(|| api.runtime.sandbox.globals.get(first).ok())?;
    names.try_fold(root, |owner, name| api::member(api, &owner, name))
}
