//! The calls into and out of Luau that happen thousands of times a tick.
//!
//! A call through mlua's safe layer costs more than most of the functions that we call, so these
//! few go through Luau's C interface and its stack. There are two rules: every function leaves the
//! stack as it found it, and whatever can raise a Luau error, allocating included, runs inside a
//! protected call. This folder also counts on Luau's layout, and on mlua keeping the value of a
//! `RegistryKey` in the registry under its `id`, which is why `Cargo.toml` pins both exactly.

#![allow(unsafe_code)]

mod c_math;
mod failure;
mod handle;
mod layout;
mod lock;
pub mod meter;
mod native;
mod peek;
mod record;
mod seal;
mod stand_in;

pub use failure::{Failure, Frame, explain};
pub use handle::Handle;
pub use layout::Slot;
pub use peek::{Peek, Seen, TableView};
pub use record::Record;
pub use stand_in::StandIns;

use crate::limits;
use layout::Thread;
use mlua::{Function, Lua, RegistryKey, Table, Value, ffi};
use std::ffi::{CStr, c_int};

/// The most values that a hook returns.
const RESULTS: usize = 4;

/// An argument that can be passed without allocating.
#[derive(Clone, Copy)]
pub enum Arg<'a> {
    Nil,
    Number(f64),
    Handle(Handle),
    Registry(&'a RegistryKey),
}

pub type Results = [Slot; RESULTS];

/// One Luau state.
pub struct Vm {
    pub lua: Lua,
    /// The main thread, which lives as long as `lua`.
    state: *mut ffi::lua_State,
    registry: *const layout::Table,
    /// The address of Luau's whole library, which the host's own Lua functions see.
    library: usize,
    /// It never runs, so its stack always has room.
    spare: mlua::Thread,
    on_error: RegistryKey,
    /// Carries one value from the raw stack to mlua.
    transfer_slot: RegistryKey,
    locks: lock::Locks,
}

/// The part of the stack that one call uses, from its error handler up. Dropping it pops them all.
struct StackFrame<'a> {
    vm: &'a Vm,
    /// The handler's index.
    handler: usize,
}

impl Drop for StackFrame<'_> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the stack was this high when the frame was opened.
        unsafe { Thread::cut_to(self.vm.state, self.handler - 1) }
    }
}

/// A function and its first argument. No other call may be left unfinished across its calls.
pub struct Repeated<'a> {
    frame: StackFrame<'a>,
    callee: [Slot; 2],
}

impl Repeated<'_> {
    /// As [`Vm::call`].
    #[inline(always)]
    pub fn call(&self, [a, b]: [Slot; 2], fuel: &mut i64) -> Result<Results, Box<Failure>> {
        let vm = self.frame.vm;
        // SAFETY: the frame has room for one call, and the registry keeps `callee` alive.
        unsafe {
            Thread::put(vm.state, self.frame.handler, [self.callee[0], self.callee[1], a, b]);
            vm.protected_call(&self.frame, 3, fuel)?;
            Ok(vm.results())
        }
    }
}

impl Vm {
    pub fn new() -> mlua::Result<Self> {
        let lua = Lua::new();
        lua.set_memory_limit(limits::LUA_BYTES)?;
        let state = lua.current_thread().state();
        // SAFETY: `state` is the main thread of `lua`, whose own interrupt is never used.
        let (on_error, registry) = unsafe {
            meter::install(state);
            let registry = ffi::lua_topointer(state, ffi::LUA_REGISTRYINDEX).cast();
            (lua.create_c_function(failure::on_error)?, registry)
        };
        Ok(Self {
            state,
            registry,
            library: lua.globals().to_pointer().addr(),
            spare: lua.create_thread(lua.create_function(|_, ()| Ok(()))?)?,
            on_error: lua.create_registry_value(on_error)?,
            transfer_slot: lua.create_registry_value(false)?,
            locks: lock::Locks::new(&lua)?,
            lua,
        })
    }

    /// Calls `function`, taking the steps that it makes from `fuel`.
    #[inline(always)]
    pub fn call(
        &self,
        function: &RegistryKey,
        args: &[Arg],
        fuel: &mut i64,
    ) -> Result<Results, Box<Failure>> {
        // SAFETY: `enter` reads just after a call that succeeded.
        self.enter(
            function,
            None,
            args,
            fuel,
            #[inline(always)]
            || unsafe { self.results() },
        )
    }

    /// As [`Self::call`], with `own` before `args`.
    #[inline(always)]
    pub fn call_on(
        &self,
        [function, own]: [&RegistryKey; 2],
        args: &[Arg],
        fuel: &mut i64,
    ) -> Result<Results, Box<Failure>> {
        // SAFETY: as in `call`.
        self.enter(
            function,
            Some(own),
            args,
            fuel,
            #[inline(always)]
            || unsafe { self.results() },
        )
    }

    /// As [`Self::call`], for a first result of any type.
    pub fn evaluate(
        &self,
        function: &Function,
        args: &[Arg],
        mut fuel: i64,
    ) -> Result<Value, Box<Failure>> {
        let function = self.lua.create_registry_value(function)?;
        // SAFETY: as in `call`.
        let value = self
            .enter(&function, None, args, &mut fuel, || unsafe { self.fetch(-(RESULTS as c_int)) });
        self.lua.remove_registry_value(function)?;
        value
    }

    /// Makes ready to call `function(own, ...)` again and again.
    #[inline]
    pub fn repeated<'a>(
        &'a self,
        [function, own]: [&'a RegistryKey; 2],
    ) -> Result<Repeated<'a>, Box<Failure>> {
        let callee = [function, own].map(|key| self.slot(Arg::Registry(key)));
        Ok(Repeated { frame: self.open_frame(3)?, callee })
    }

    /// `arg` as Luau holds it.
    #[inline(always)]
    pub fn slot(&self, arg: Arg) -> Slot {
        match arg {
            Arg::Nil => Slot::NIL,
            Arg::Number(number) => Slot::number(number),
            Arg::Handle(handle) => Slot::handle(handle),
            // SAFETY: the registry lives as long as the state, and the place is checked.
            Arg::Registry(key) => unsafe {
                let (registry, place) = (&*self.registry, (key.id() as usize).wrapping_sub(1));
                match place < registry.array_size as usize {
                    true => *registry.array.add(place),
                    false => self.look_up(key),
                }
            },
        }
    }

    #[cold]
    fn look_up(&self, key: &RegistryKey) -> Slot {
        let state = self.spare.state();
        // SAFETY: the spare thread has room, and the value is popped again.
        unsafe {
            push(state, key);
            let [slot] = *Thread::last(state);
            ffi::lua_pop(state, 1);
            slot
        }
    }

    #[inline(always)]
    fn enter<T>(
        &self,
        function: &RegistryKey,
        own: Option<&RegistryKey>,
        args: &[Arg],
        fuel: &mut i64,
        read: impl FnOnce() -> T,
    ) -> Result<T, Box<Failure>> {
        let count = usize::from(own.is_some()) + args.len();
        let frame = self.open_frame(count)?;
        // SAFETY: the frame has room for the call, and nothing pushed allocates.
        unsafe {
            Thread::push(self.state, self.slot(Arg::Registry(function)));
            if let Some(own) = own {
                Thread::push(self.state, self.slot(Arg::Registry(own)));
            }
            for &arg in args {
                Thread::push(self.state, self.slot(arg));
            }
            self.protected_call(&frame, count, fuel)?;
        }
        Ok(read())
    }

    /// Pushes the error handler, with room above it for a function, `values` more, and results.
    #[inline(always)]
    fn open_frame(&self, values: usize) -> Result<StackFrame<'_>, Box<Failure>> {
        // SAFETY: room is made before the push.
        unsafe {
            if !Thread::make_room(self.state, values + RESULTS + 3) {
                return Err(mlua::Error::StackError.into());
            }
            Thread::push(self.state, self.slot(Arg::Registry(&self.on_error)));
            Ok(StackFrame { vm: self, handler: Thread::height(self.state) })
        }
    }

    /// Leaves exactly `RESULTS` values on top of the stack, if the call succeeds.
    ///
    /// # Safety
    /// A function and its `args` arguments are on top of the stack, inside `frame`.
    #[inline(always)]
    unsafe fn protected_call(
        &self,
        frame: &StackFrame,
        args: usize,
        fuel: &mut i64,
    ) -> Result<(), Box<Failure>> {
        let outer = meter::start(*fuel);
        let [args, results, handler] = [args, RESULTS, frame.handler].map(|count| count as c_int);
        let status = unsafe { ffi::lua_pcall(self.state, args, results, handler) };
        let reading = meter::stop(outer);
        *fuel = reading.fuel;
        if status == ffi::LUA_OK && reading.within_budget() {
            return Ok(());
        }
        Err(Failure::new(status, &unsafe { self.fetch(-1) }, reading))
    }

    /// # Safety
    /// A call has just succeeded.
    #[inline(always)]
    unsafe fn results(&self) -> Results {
        unsafe { *Thread::last(self.state) }
    }

    /// # Safety
    /// `index` is on the stack, which has room for one more.
    unsafe fn fetch(&self, index: c_int) -> Value {
        // The slot always holds something, so setting it does not allocate.
        unsafe {
            if ffi::lua_isnil(self.state, index) != 0 {
                return Value::Nil;
            }
            ffi::lua_pushvalue(self.state, index);
            ffi::lua_rawseti_(self.state, ffi::LUA_REGISTRYINDEX, self.transfer_slot.id());
            let value = self.lua.registry_value(&self.transfer_slot).unwrap_or_default();
            ffi::lua_pushboolean(self.state, 0);
            ffi::lua_rawseti_(self.state, ffi::LUA_REGISTRYINDEX, self.transfer_slot.id());
            value
        }
    }

    /// Makes `numbers` the whole of the list in `table`. It is an error if that is read-only.
    pub fn fill(&self, table: &Table, numbers: &[f64]) -> mlua::Result<()> {
        let old_length = table.raw_len();
        // SAFETY: `exec_raw` protects the call, and two slots are in use.
        unsafe {
            self.lua.exec_raw(table, |state| {
                for place in (numbers.len() + 1..=old_length).rev() {
                    ffi::lua_pushnil(state);
                    ffi::lua_rawseti_(state, 1, place as c_int);
                }
                for (place, &number) in (1..).zip(numbers) {
                    ffi::lua_pushnumber(state, number);
                    ffi::lua_rawseti_(state, 1, place);
                }
                ffi::lua_settop(state, 0);
            })
        }
    }

    /// The locals from outside that `function` uses, with their names.
    pub fn upvalues(&self, function: &Function) -> mlua::Result<Vec<(String, Value)>> {
        let mut names = Vec::new();
        // SAFETY: `exec_raw` protects the call, and returns all that is left on the stack. A name is
        // a terminated string that lives as long as the function.
        let values: mlua::MultiValue = unsafe {
            self.lua.exec_raw(function, |state| {
                for number in 1.. {
                    ffi::lua_rawcheckstack(state, 1);
                    let name = ffi::lua_getupvalue(state, 1, number);
                    if name.is_null() {
                        break;
                    }
                    names.push(CStr::from_ptr(name).to_string_lossy().into_owned());
                }
                ffi::lua_remove(state, 1);
            })?
        };
        Ok(names.into_iter().zip(values).collect())
    }
}

/// # Safety
/// The stack has room for one more.
#[inline]
unsafe fn push(state: *mut ffi::lua_State, key: &RegistryKey) {
    unsafe { ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, key.id()) };
}
