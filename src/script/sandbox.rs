//! The globals that scripts see. All else of Luau's library is out of their reach.

use super::api::{self, define, refuse};
use super::sweep::Lane;
use super::vm::{Handle, explain, meter};
use super::{Host, math, show};
use crate::text::did_you_mean;
use mlua::chunk::Compiler;
use mlua::{Function, RegistryKey, Table, Value};
use std::rc::Rc;

const KEPT: &str = "assert error getmetatable ipairs next rawequal rawget rawlen rawset select \
    setmetatable tonumber type typeof bit32 coroutine math string table utf8 _VERSION";
const WITHHELD: &str = "io os debug package load loadfile loadstring dofile getfenv setfenv \
    collectgarbage gcinfo newproxy buffer vector _G";

/// What every script's environment is made from.
pub struct Sandbox {
    pub globals: Table,
    pub lane: Lane,
    /// `prelude.formula`, ready to be called.
    pub formula: RegistryKey,
    /// The host's own Lua functions: see `prelude.lua`.
    prelude: Table,
    /// The metatable of an environment whose file has been run.
    sealed: Table,
}

impl Sandbox {
    pub fn new(host: &Rc<Host>) -> mlua::Result<Self> {
        let lua = &host.vm.lua;
        lua.set_compiler(
            Compiler::new()
                .set_optimization_level(2)
                // Otherwise `world.time` would be read once, as the file loads.
                .set_mutable_globals(["world", "input"])
                .set_disabled_builtins(math::replaced()),
        );
        let native = lua.globals();
        native.set_safeenv(true);
        let globals = lua.create_table()?;
        for name in KEPT.split(' ') {
            globals.raw_set(name, native.raw_get::<Value>(name)?)?;
        }
        math::install(host, &globals.raw_get("math")?)?;
        api::install(host, &globals)?;
        let prelude = lua.load(include_str!("prelude.lua")).set_name("=carom");
        let prelude: Table = prelude.call((&globals, services(host)?))?;

        globals.for_each(|_: Value, value: Value| {
            value.as_table().inspect(|library| library.set_readonly(true));
            Ok(())
        })?;
        lua.type_metatable::<mlua::LuaString>().inspect(|meta| meta.set_readonly(true));
        let strict = hidden_metatable(host)?;
        define(host, &strict, "__index", unknown_global)?;
        globals.set_metatable(Some(strict))?;
        globals.set_readonly(true);
        // As a chunk loads, Luau looks its globals up in the thread's table, whatever environment
        // the chunk has. So the full library must not be left there.
        globals.set_safeenv(true);
        lua.set_globals(globals.clone())?;

        let sealed = hidden_metatable(host)?;
        sealed.raw_set("__index", &globals)?;
        define(host, &sealed, "__newindex", |_, (_, name): (Value, String)| -> mlua::Result<()> {
            refuse(format!("'{name}' is not declared; write 'local {name}', or keep it in self"))
        })?;
        let formula = lua.create_registry_value(prelude.raw_get::<Function>("formula")?)?;
        Ok(Self { globals, lane: Lane::new(host, &prelude)?, formula, prelude, sealed })
    }

    pub fn helper(&self, name: &str) -> mlua::Result<Function> {
        self.prelude.raw_get(name)
    }

    /// A file's own globals. It can add to them until [`Self::seal`].
    pub fn environment(&self, host: &Host, require: Function) -> mlua::Result<Table> {
        let environment = host.vm.lua.create_table()?;
        environment.raw_set("require", self.helper("remember")?.call::<Function>(require)?)?;
        let open = hidden_metatable(host)?;
        open.raw_set("__index", &self.globals)?;
        environment.set_metatable(Some(open))?;
        environment.set_safeenv(true);
        Ok(environment)
    }

    pub fn seal(&self, environment: &Table) -> mlua::Result<()> {
        environment.set_metatable(Some(self.sealed.clone()))?;
        environment.set_readonly(true);
        Ok(())
    }
}

/// A metatable that `getmetatable` does not give away.
pub fn hidden_metatable(host: &Host) -> mlua::Result<Table> {
    host.vm.lua.create_table_from([("__metatable", false)])
}

/// What the prelude needs of the host.
fn services(host: &Rc<Host>) -> mlua::Result<Table> {
    let services = host.vm.lua.create_table()?;
    let spend = host.vm.arithmetic(1, |[steps]| {
        meter::spend(steps.unwrap_or_default() as usize);
        0.0
    })?;
    services.raw_set("spend", spend)?;
    define(host, &services, "explain", |_, error: Value| Ok(explain(&error)))?;
    define(host, &services, "show", |host, value: Value| Ok(show::on_one_line(host, &value)))?;
    define(host, &services, "print", |host, line: mlua::LuaString| {
        host.journal.print(&line.as_bytes());
        Ok(())
    })?;
    define(host, &services, "rank", |_, key: Value| {
        Ok(match (&key, Handle::of(&key)) {
            (Value::Boolean(on), _) => f64::from(*on) - 2.0,
            (_, Some(handle)) => handle.rank() as f64,
            (_, None) => f64::INFINITY,
        })
    })?;
    define(host, &services, "owner", |host, key: mlua::LuaString| {
        Ok(host
            .caller
            .owner
            .get()
            .filter(|owner| (key == "pad") == matches!(owner, Handle::Pad(_))))
    })?;
    Ok(services)
}

fn unknown_global(_: &Host, (globals, name): (Table, String)) -> mlua::Result<()> {
    if WITHHELD.split(' ').any(|withheld| withheld == name) {
        return refuse(format!("'{name}' is not available: scripts run in a sandbox"));
    }
    let mut known = api::keys_of(&globals)?;
    known.extend(["require", "self"].map(str::to_owned).into_iter().filter(|other| *other != name));
    refuse(format!("unknown global '{name}'{}", did_you_mean(&name, known)))
}
