//! The globals that scripts see. All else of Luau's library is out of their reach.

use super::caller::Caller;
use super::math;
use crate::data::Chunk;
use crate::message::Fault;
use crate::script::store::Chunks;
use crate::script::values::{keys_of, refuse};
use crate::script::vm::{Vm, explain, meter};
use crate::source::tokens;
use crate::text::did_you_mean;
use mlua::chunk::Compiler;
use mlua::{Function, Lua, Table, Value};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

const ALLOWED: &str = "assert error getmetatable ipairs rawequal rawget rawlen rawset select \
    setmetatable tonumber type typeof _VERSION";
const LIBRARIES: [&str; 6] = ["bit32", "coroutine", "math", "string", "table", "utf8"];
const WITHHELD: &str = "io os debug package load loadfile dofile getfenv setfenv \
    collectgarbage gcinfo newproxy buffer vector integer _G";
/// Luau calls a builtin directly, whatever its name now holds, unless it is told not to. These are
/// the builtins that `library.lua` wraps and whose direct form can do unbounded work.
const METERED: [&str; 3] = ["unpack", "table.unpack", "tonumber"];

/// The compiler for scripts.
fn compiler() -> Compiler {
    Compiler::new()
        // Level 2 inlines local functions, which loses their lines from errors and tracebacks.
        .set_optimization_level(1)
        // Level 2 keeps the names of locals, by which stored objects find their classes.
        .set_debug_level(2)
        // The compiler assumes nothing of these. Otherwise `world.time` would be read once, as the
        // file loads, and `vector.create` would work without its library.
        .set_mutable_globals(WITHHELD.split(' ').chain(["world", "input", "storage"]))
        .set_disabled_builtins(math::REPLACED.into_iter().chain(METERED))
}

/// What every script's environment is made from.
pub struct Sandbox {
    pub globals: Table,
    /// The globals for libs, in which an unknown name is nil, as published libraries expect.
    pub lib_globals: Table,
    /// The last unknown global that a lib has read.
    last_unknown: Rc<RefCell<String>>,
    /// The functions of the host that the Lua files in this folder call.
    pub services: Table,
    /// The host's own Lua functions: see `prelude.lua`.
    prelude: Table,
    /// The metatable of an environment whose file has been run.
    sealed: Table,
    /// What `testing.lua` returns, once a test has needed it.
    test_kit: OnceCell<Table>,
}

impl Sandbox {
    /// The standard library. The game's API is added to `globals` before [`Self::freeze_globals`].
    pub fn new(vm: &Vm, caller: &Rc<Caller>, chunks: &Chunks) -> mlua::Result<Self> {
        let lua = &vm.lua;
        lua.set_compiler(compiler());
        let native = lua.globals();
        native.set_safeenv(true);
        let globals = lua.create_table()?;
        for name in ALLOWED.split(' ').chain(LIBRARIES) {
            globals.raw_set(name, native.raw_get::<Value>(name)?)?;
        }
        math::install(vm, caller, &globals.raw_get("math")?)?;
        let services = services(vm, caller)?;
        let load = |text: &'static str| {
            lua.load(text)
                .set_name("=carom")
                .set_compiler(Compiler::new().set_optimization_level(2))
        };
        let [next, keys, count] = vm.install_order()?;
        globals.raw_set("next", &next)?;
        services.raw_set("count", count)?;
        let find: Function = globals.raw_get::<Table>("string")?.raw_get("find")?;
        let iterators = Chunk { file: None, text: include_str!("iterators.lua").to_owned() };
        let iterators: Table = chunks.load(vm, &iterators, &globals)?.call((keys, next, find))?;
        load(include_str!("library.lua")).call::<()>((&globals, &services, iterators))?;
        let prelude: Table = load(include_str!("prelude.lua")).call(&services)?;

        let sealed = hidden_metatable(lua)?;
        sealed.raw_set("__index", &globals)?;
        let undeclared = caller.function(lua, |_, (_, name): (Value, String)| {
            refuse::<()>(format!(
                "'{name}' is not declared; write 'local {name}', or keep it in self"
            ))
        })?;
        sealed.raw_set("__newindex", undeclared)?;
        let (lib_globals, (last_unknown, test_kit)) = (lua.create_table()?, Default::default());
        Ok(Self { globals, lib_globals, last_unknown, services, prelude, sealed, test_kit })
    }

    /// Makes the globals read-only, and any other name an error. No script may run before this.
    /// `storage` gives the global of that name, which is another table after each rewind.
    pub fn freeze_globals(
        &self,
        lua: &Lua,
        caller: &Rc<Caller>,
        storage: Function,
    ) -> mlua::Result<()> {
        let globals = &self.globals;
        globals.for_each(|name: Value, value: Value| {
            value.as_table().inspect(|library| library.set_readonly(true));
            self.lib_globals.raw_set(name, value)
        })?;
        lua.type_metatable::<mlua::LuaString>().inspect(|meta| meta.set_readonly(true));
        let refused = caller.function(lua, |_, (globals, name): (Table, String)| {
            refuse::<()>(why_unknown(&globals, &name))
        })?;
        let last_unknown = self.last_unknown.clone();
        let noted = caller.function(lua, move |_, (_, name): (Value, Value)| {
            last_unknown.replace(name.as_string().map(|s| s.to_string_lossy()).unwrap_or_default());
            Ok(())
        })?;
        for (table, unknown) in [(globals, refused), (&self.lib_globals, noted)] {
            let missing: Function = self.helper("missing_global")?.call((&storage, unknown))?;
            let metatable = hidden_metatable(lua)?;
            metatable.raw_set("__index", missing)?;
            table.set_metatable(Some(metatable))?;
            table.set_readonly(true);
        }
        // As a chunk loads, Luau looks its globals up in the thread's table, whatever environment
        // the chunk has. So the full library must not be left there.
        globals.set_safeenv(true);
        lua.set_globals(globals.clone())
    }

    pub fn test_kit(&self, lua: &Lua) -> mlua::Result<&Table> {
        if let Some(kit) = self.test_kit.get() {
            return Ok(kit);
        }
        let kit = lua.load(include_str!("testing.lua")).set_name("=carom");
        let kit: Table = kit.call(&self.services)?;
        kit.raw_get::<Table>("test")?.set_readonly(true);
        Ok(self.test_kit.get_or_init(|| kit))
    }

    /// One of Luau's libraries, such as `math`.
    pub fn library(&self, name: &str) -> Option<Value> {
        self.globals.raw_get(name).ok().filter(|_| LIBRARIES.contains(&name))
    }

    pub fn helper(&self, name: &str) -> mlua::Result<Function> {
        self.prelude.raw_get(name)
    }

    /// The built-in values that scripts can refer to, under the names that snapshots use.
    pub fn roots(&self) -> mlua::Result<Vec<(String, Value)>> {
        let globals = keys_of(&self.globals)?.into_iter();
        let globals = globals.map(|name| Ok((name.clone(), self.globals.raw_get(name)?)));
        let mut roots = globals.collect::<mlua::Result<Vec<_>>>()?;
        for name in ["owner", "assign", "ipairs_step", "codes_step"] {
            roots.push((name.to_owned(), self.prelude.raw_get(name)?));
        }
        let tables = [
            ("globals", &self.globals),
            ("lib_globals", &self.lib_globals),
            ("sealed", &self.sealed),
        ];
        roots.extend(tables.map(|(name, table)| (name.to_owned(), Value::Table(table.clone()))));
        Ok(roots)
    }

    /// A file's own globals. It can declare more until [`Self::seal`].
    pub fn environment(&self, lua: &Lua, require: Function, is_lib: bool) -> mlua::Result<Table> {
        let environment = lua.create_table()?;
        environment.raw_set("require", require)?;
        environment
            .raw_set("loadstring", self.helper("loadstring")?.call::<Function>(&environment)?)?;
        let open = hidden_metatable(lua)?;
        open.raw_set("__index", if is_lib { &self.lib_globals } else { &self.globals })?;
        environment.raw_set("_G", is_lib.then_some(&environment))?;
        environment.set_metatable(Some(open))?;
        environment.set_safeenv(true);
        Ok(environment)
    }

    pub fn seal(&self, environment: &Table) -> mlua::Result<()> {
        environment.set_metatable(Some(self.sealed.clone()))
    }

    /// If `fault` is about a nil that a lib got for an unknown global, says which that was.
    pub fn explain_nil(&self, mut fault: Fault) -> Fault {
        let last = self.last_unknown.borrow();
        // A lib has a `_G`, through which it may have read the name.
        let is_unknown = |name: &&str| *name == *last || is_withheld(name) && *name != "_G";
        let mut names = tokens::split(&fault.source_line).into_iter().map(|token| token.text);
        if let Some(name) = names.find(is_unknown).filter(|_| fault.message.contains("nil")) {
            fault.message = format!("{}; {}", fault.message, why_unknown(&self.globals, name));
        }
        fault
    }
}

/// A metatable that `getmetatable` does not give away.
pub fn hidden_metatable(lua: &Lua) -> mlua::Result<Table> {
    lua.create_table_from([("__metatable", false)])
}

/// The services that need no world. The runtime and the API add others.
fn services(vm: &Vm, caller: &Rc<Caller>) -> mlua::Result<Table> {
    let lua = &vm.lua;
    let spend = vm.arithmetic(1, |[steps]| {
        meter::spend(steps.unwrap_or_default() as usize);
        0.0
    })?;
    lua.create_table_from([
        ("spend", spend),
        ("no_formula", caller.function(lua, |_, ()| Ok(()))?),
        ("explain", caller.function(lua, |_, error: Value| Ok(explain(&error)))?),
        ("keep_frames", vm.frame_keeper()?),
    ])
}

fn is_withheld(name: &str) -> bool {
    WITHHELD.split(' ').any(|other| other == name)
}

fn why_unknown(globals: &Table, name: &str) -> String {
    if is_withheld(name) {
        return format!("'{name}' is not available: scripts run in a sandbox");
    }
    let mut known = keys_of(globals).unwrap_or_default();
    known.extend(["require", "loadstring", "self", "storage"].map(str::to_owned));
    known.retain(|other| other != name);
    format!("unknown global '{name}'{}", did_you_mean(name, known))
}
