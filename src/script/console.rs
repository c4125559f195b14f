//! The player's own hand in the world: lines of Lua, their completion, and dragging bodies.

use super::api::{self, Range, define, function, refuse};
use super::caller::Rights;
use super::code::{Bundle, LOAD_BUDGET, split_place};
use super::state::{BodyEdit, Edit};
use super::vm::{Arg, Failure, Handle};
use super::{Host, sandbox, show};
use crate::message::Note;
use crate::physics::BodyId;
use mlua::{Table, Value};

const CHUNK: &str = "console";
const MOST_RESULTS: usize = 20;

impl Host {
    /// Runs `line`, an expression or statements, with a scene's rights. Its variables are stored
    /// data like any other, so they are saved and rewound with the game.
    pub fn run_console(&self, line: &str) {
        self.begin_epoch();
        let result = self.evaluate_line(line).map_err(|failure| {
            self.journal
                .hit_limit
                .update(|hit| hit || failure.out_of_budget || failure.out_of_memory);
            let placed =
                split_place(&failure.message).filter(|(chunk, ..)| !chunk.ends_with(".lua"));
            let message = placed.map_or(failure.message.as_str(), |(_, _, rest)| rest);
            failure.cause.as_ref().map_or_else(|| message.to_owned(), ToString::to_string)
        });
        self.journal.note(Note::Console(result));
        self.settle();
        self.stage.borrow_mut().sweep();
        self.audit();
    }

    fn evaluate_line(&self, line: &str) -> Result<String, Box<Failure>> {
        let (lua, name) = (&self.vm.lua, format!("={CHUNK}"));
        let environment = self.console_environment()?;
        let chunk = (self.compile(&name, &format!("return {line}"), &environment))
            .or_else(|_| self.compile(&name, line, &environment))?;
        let chunk = lua.create_registry_value(chunk)?;

        let _visit = self.caller.visit(Rights::Write);
        self.caller.random.set(self.stage.borrow_mut().facts.next_seed());
        let results = self.sandbox().helper("results")?;
        let results = self.vm.evaluate(&results, &[Arg::Kept(&chunk)], LOAD_BUDGET)?;

        let Value::Table(results) = results else { return Ok(String::new()) };
        let shown = (1..=results.raw_get::<usize>("n")?.min(MOST_RESULTS))
            .map(|place| Ok(show::in_lines(self, &results.raw_get(place)?)));
        Ok(shown.collect::<mlua::Result<Vec<_>>>()?.join(", "))
    }

    /// Reads the console's variables before the globals, and writes to them.
    fn console_environment(&self) -> mlua::Result<Table> {
        let environment = self.vm.lua.create_table()?;
        let require = function(self, |host, name: Value| {
            let anything =
                Bundle { path: CHUNK.to_owned(), depth: 0, files: host.sources(), fingerprint: 0 };
            host.require(&anything, &name)
        })?;
        environment.raw_set("require", require)?;
        let meta = sandbox::hidden_metatable(self)?;
        define(self, &meta, "__index", |host, (_, name): (Value, Value)| {
            match host.variable(&name)? {
                Value::Nil => host.sandbox().globals.get(name),
                value => Ok(value),
            }
        })?;
        define(self, &meta, "__newindex", |host, (_, name, value): (Value, Value, Value)| {
            if value.is_function() || value.is_thread() {
                return refuse("the console keeps only plain data; make that a local instead");
            }
            let lua = &host.vm.lua;
            let variables = &mut host.stage.borrow_mut().console;
            let key = variables
                .take()
                .map_or_else(|| lua.create_registry_value(lua.create_table()?), Ok)?;
            lua.registry_value::<Table>(variables.insert(key))?.raw_set(name, value)
        })?;
        environment.set_metatable(Some(meta))?;
        Ok(environment)
    }

    fn variables(&self) -> Option<Table> {
        self.vm.lua.registry_value(self.stage.borrow().console.as_ref()?).ok()
    }

    fn variable(&self, name: &Value) -> mlua::Result<Value> {
        self.variables().map_or(Ok(Value::Nil), |variables| variables.raw_get(name))
    }

    /// The whole lines that `line` might be the start of. It runs no script and changes nothing.
    pub fn complete(&self, line: &str) -> Vec<String> {
        let in_path = |c: char| c.is_ascii_alphanumeric() || "_.:".contains(c);
        let path = &line[line.trim_end_matches(in_path).len()..];
        let (owners, partial) = path.rsplit_once(['.', ':']).unwrap_or(("", path));
        let start = &line[..line.len() - partial.len()];

        let mut names = if start.ends_with(['"', '\'']) {
            let stage = self.stage.borrow();
            let names = stage.world.bodies().iter().filter_map(|body| body.name.as_deref());
            names.map(str::to_owned).collect()
        } else if owners.is_empty() && start.ends_with(['.', ':']) {
            // After a call or an index: what comes back is nearly always a body.
            api::members(self, &Handle::Body(BodyId(0)).value())
        } else if owners.is_empty() {
            let tables = self.variables().into_iter().chain([self.sandbox().globals.clone()]);
            tables.flat_map(|table| api::members(self, &Value::Table(table))).collect()
        } else {
            self.look_up(owners).map(|owner| api::members(self, &owner)).unwrap_or_default()
        };
        names.retain(|name| name.starts_with(partial));
        names.sort();
        names.dedup();
        names.into_iter().map(|name| format!("{start}{name}")).collect()
    }

    /// The value of `a.b.c`, read as a `draw` hook would.
    fn look_up(&self, path: &str) -> Option<Value> {
        let _visit = self.caller.visit(Rights::Draw);
        let _locks = self.vm.lock_scope();
        let mut names = path.split(['.', ':']);
        let first = Value::String(self.vm.lua.create_string(names.next()?).ok()?);
        let root = self.variable(&first).ok().filter(|value| !value.is_nil());
        let root = root.or_else(|| self.sandbox().globals.raw_get(first).ok())?;
        names.try_fold(root, |owner, name| api::member(self, &owner, name))
    }

    /// Moves or throws a body, as the inspector does.
    pub fn place_body(&self, id: BodyId, position: Option<[f64; 2]>, velocity: Option<[f64; 2]>) {
        let parts = |given: Option<[f64; 2]>| {
            let given = given.filter(|pair| pair.iter().all(|&part| Range::COORDINATE.holds(part)));
            [given.map(|[x, _]| x), given.map(|[_, y]| y), None]
        };
        let edit =
            BodyEdit { position: parts(position), velocity: parts(velocity), ..Default::default() };
        self.stage.borrow_mut().edit(id, Edit::Set(Box::new(edit)));
    }
}
