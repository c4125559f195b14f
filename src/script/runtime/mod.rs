//! Running Lua: the virtual machine, the sandbox, who is running, and what they may change. It knows
//! of no world and no script files.

mod caller;
mod guard;
mod math;
mod sandbox;

pub use caller::{CALL_COST, Caller, Rights};
pub use guard::Sighting;
pub use math::next_random;
pub use sandbox::{Sandbox, hidden_metatable};

use super::store::{Chunks, Definitions, FileState, Mirror, Shared, Successors, Target, copy_all};
use super::values::refuse;
use super::vm::{Failure, Object, Paused, Vm, Writer, WriterScope, meter};
use crate::data::Chunk;
use crate::limits;
use caller::CallScope;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, LuaString, RegistryKey, Table, Value};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

/// In steps: compiling a text, and each byte of it; and making a coroutine.
const COMPILE_COST: [usize; 2] = [1_000, 10];
const COROUTINE_COST: usize = 50;

pub struct Runtime {
    pub caller: Rc<Caller>,
    pub sandbox: Sandbox,
    pub definitions: Definitions,
    pub chunks: Chunks,
    pub files: FileState,
    pub shared: Shared,
    pub mirror: RefCell<Mirror>,
    /// The coroutines that have been made since they were last looked for, by address.
    pub coroutines: RefCell<FxHashMap<usize, Sighting>>,
    /// Set when a loading file tries to change another file's object: the path of that other file.
    pub foreign_write: RefCell<Option<String>>,
    /// While `init` runs again after a save: the id of the last timer that was made before.
    pub rehearsal: Cell<Option<u32>>,
    pub vm: Vm,
}

impl Runtime {
    pub fn new() -> mlua::Result<Rc<Self>> {
        let (vm, caller, chunks) = (Vm::new()?, Rc::default(), Chunks::default());
        vm.number_from(Definitions::first_serial(0));
        let sandbox = Sandbox::new(&vm, &caller, &chunks)?;
        let (definitions, files, shared, mirror, coroutines, foreign_write, rehearsal) =
            Default::default();
        let runtime = Rc::new(Self {
            caller,
            sandbox,
            definitions,
            chunks,
            files,
            shared,
            mirror,
            coroutines,
            foreign_write,
            rehearsal,
            vm,
        });
        let (me, services) = (Rc::downgrade(&runtime), &runtime.sandbox.services);
        let freeze = runtime.function(&me, |me, root: Value| {
            let paused = me.vm.paused();
            me.freeze(&paused, paused.of(&root)?);
            Ok(root)
        })?;
        runtime.sandbox.globals.raw_get::<Table>("table")?.raw_set("freeze", freeze)?;
        let made = runtime.function(&me, |me, coroutine: Value| {
            meter::spend(COROUTINE_COST);
            me.vm.paused().of(&coroutine)?.object().inspect(|&made| me.note_coroutine(made));
            Ok(coroutine)
        })?;
        services.raw_set("made_coroutine", made)?;
        let pay = runtime.function(&me, |_, text: LuaString| {
            meter::spend(COMPILE_COST[0] + COMPILE_COST[1] * text.as_bytes().len());
            Ok(())
        })?;
        services.raw_set("pay_to_compile", pay)?;
        services.raw_set("compile", runtime.function(&me, Self::compile_text)?)?;
        runtime.vm.set_guard(move |paused, object, value| {
            me.upgrade().is_some_and(|me| me.allows(paused, object, value))
        });
        Ok(runtime)
    }

    /// Begins a call that has `rights`, no owner, and a random stream from zero.
    #[inline(always)]
    pub fn enter(&self, rights: Rights) -> (CallScope<'_>, WriterScope<'_>) {
        let writer = match rights {
            Rights::Load => Writer::Loading,
            Rights::Law | Rights::Formula | Rights::Draw => Writer::Scratch,
            Rights::Read if self.rehearsal.get().is_some() => Writer::Scratch,
            Rights::Read => Writer::Play,
            Rights::Write => {
                self.shared.mark_inexact();
                Writer::Play
            }
        };
        (self.caller.enter(rights), self.vm.writing_as(writer))
    }

    /// A table that can be written to, with a copy of all that `root` holds but files' objects.
    pub fn copy<'p>(
        &self,
        paused: &'p Paused,
        root: Option<Object<'p>>,
    ) -> mlua::Result<RegistryKey> {
        let copy = copy_all(root.as_slice(), |held| self.definitions.is_named(held)).pop();
        let copy = copy.unwrap_or_else(|| paused.new_table());
        copy.set_frozen(false);
        paused.key(copy)
    }

    pub fn successors<'p>(
        &'p self,
        paused: &'p Paused,
        targets: &'p HashMap<u64, Target>,
    ) -> Successors<'p> {
        Successors::new((&self.vm, paused), (&self.definitions, &self.chunks), targets)
    }

    /// What `loadstring` gives: a function, or else nil and why there is none.
    fn compile_text(
        &self,
        (text, globals): (LuaString, Table),
    ) -> mlua::Result<(Value, Option<String>)> {
        let chunk = Chunk { file: None, text: text.to_string_lossy() };
        if chunk.text.len() > limits::SCRIPT_BYTES {
            return refuse(format!("loadstring has a limit of {} MiB", limits::SCRIPT_BYTES >> 20));
        }
        Ok(match self.chunks.load(&self.vm, &chunk, &globals) {
            Ok(function) => (Value::Function(function), None),
            Err(error) => (Value::Nil, Some(Box::<Failure>::from(error).message)),
        })
    }

    /// Whether `holding` is true, and still is after a full collection. Collecting must never turn
    /// it from false to true, so that the answer does not depend on when the collector last ran.
    pub fn even_without_garbage(&self, holding: impl Fn() -> bool) -> bool {
        holding() && {
            self.collect();
            holding()
        }
    }

    /// Frees all that no script can reach, with what only snapshots have kept alive.
    pub fn collect(&self) {
        self.mirror.take();
        self.shared.forget();
        self.vm.release_dropped();
        let _ = self.vm.lua.gc_collect();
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

    /// Leaves all that is loaded from now on to Luau's interpreter.
    #[cfg(test)]
    pub fn use_interpreter(&self) {
        self.vm.native.set(false);
    }

    /// How many objects Lua holds, once it has dropped all that it can. Its bytes are no measure:
    /// they come in pages, and which stay in use depends on the clock that paces the collector.
    #[cfg(test)]
    pub fn lua_objects(&self) -> usize {
        let lua = &self.vm.lua;
        (0..2).for_each(|_| self.collect());
        lua.heap_dump().unwrap().size_by_type(None).values().map(|(count, _)| count).sum()
    }
}
