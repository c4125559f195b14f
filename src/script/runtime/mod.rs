//! Running Lua: the virtual machine, the sandbox, and who is running. It knows of no world and no
//! script files.

mod caller;
mod math;
mod sandbox;

pub use caller::{Caller, Rights};
pub use math::next_random;
pub use sandbox::{Sandbox, hidden_metatable};

use super::store::{Capture, Definitions, FrozenCache, Rebuilt, flaw_in};
use super::values::refuse;
use super::vm::Vm;
use crate::data::Heap;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, RegistryKey, Table, Value};
use std::rc::{Rc, Weak};

pub struct Runtime {
    pub caller: Rc<Caller>,
    pub sandbox: Sandbox,
    pub frozen: FrozenCache,
    pub definitions: Definitions,
    pub vm: Vm,
}

impl Runtime {
    pub fn new() -> mlua::Result<Rc<Self>> {
        let (vm, caller) = (Vm::new()?, Rc::default());
        let sandbox = Sandbox::new(&vm, &caller)?;
        let (frozen, definitions) = Default::default();
        let runtime = Rc::new(Self { caller, sandbox, frozen, definitions, vm });
        let (me, services) = (Rc::downgrade(&runtime), &runtime.sandbox.services);
        let may_thaw = runtime.function(&me, |me, table: Table| me.vm.may_thaw(&table))?;
        services.raw_set("may_thaw", may_thaw)?;
        let mark = runtime.function(&me, |me, table: Table| me.vm.mark_partly_frozen(&table))?;
        services.raw_set("mark_partly_frozen", mark)?;
        let flaw =
            runtime.function(&me, |me, value: Value| Ok(flaw_in(&me.definitions, &value)))?;
        services.raw_set("flaw_in", flaw)?;
        Ok(runtime)
    }

    /// Starts a walk over stored tables. `track` is `world.track`.
    pub fn capture(&self, track: Option<Table>) -> mlua::Result<Capture<'_>> {
        Capture::new(&self.vm, (&self.frozen, &self.definitions), track)
    }

    /// A new copy of the first table of `heap`, which can be written to even if that was frozen.
    pub fn rebuild(&self, heap: &Heap) -> mlua::Result<RegistryKey> {
        let unshared = FrozenCache::default();
        let key = Rebuilt::new(&self.vm, (&unshared, &self.definitions), heap, None)?.key(0)?;
        self.vm.lua.registry_value::<Table>(&key)?.set_readonly(false);
        Ok(key)
    }

    /// `body` as a Lua function that works on `owner`. The reference is weak because `owner` holds
    /// this runtime, which holds the function.
    pub fn function<T: 'static, A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        owner: &Weak<T>,
        body: impl Fn(&T, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<Function> {
        let owner = owner.clone();
        self.caller.function(&self.vm.lua, move |_, args| match owner.upgrade() {
            Some(owner) => body(&owner, args),
            None => refuse("the game is over"),
        })
    }

    /// Lets Lua collect the values whose registry keys have been dropped.
    pub fn release_dropped(&self) {
        self.vm.lua.expire_registry_values();
    }

    /// Leaves all that is loaded from now on to Luau's interpreter.
    #[cfg(test)]
    pub fn use_interpreter(&self) {
        #[cfg(feature = "jit")]
        self.vm.lua.enable_jit(false);
    }

    /// How many objects Lua holds, once it has dropped all that it can. Its bytes are no measure:
    /// they come in pages, and which stay in use depends on the clock that paces the collector.
    #[cfg(test)]
    pub fn lua_objects(&self) -> usize {
        let lua = &self.vm.lua;
        lua.expire_registry_values();
        (0..2).for_each(|_| lua.gc_collect().unwrap());
        lua.heap_dump().unwrap().size_by_type(None).values().map(|(count, _)| count).sum()
    }
}
