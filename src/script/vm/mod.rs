//! The calls into and out of Luau that happen thousands of times a tick.
//!
//! A call through mlua's safe layer costs more than most of the functions that we call, so these
//! few go through Luau's C interface. All of the crate's `unsafe` is in this folder, under two
//! rules: every function leaves the stack as it found it, and whatever can raise a Luau error,
//! allocating included, runs inside a protected call. It also counts on mlua keeping the value of a
//! `RegistryKey` in the registry under its `id`, which is why `Cargo.toml` pins mlua exactly.

#![allow(unsafe_code)]

mod failure;
mod handle;
mod lock;
pub mod meter;
mod native;
mod pow;

pub use failure::{Failure, Frame, explain};
pub use handle::Handle;

use crate::limits;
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

/// A value that can be returned without allocating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Nil,
    Boolean(bool),
    Number(f64),
    /// Anything else, such as `a string`.
    Other(&'static str),
}

pub type Results = [Scalar; RESULTS];

/// One Luau state.
pub struct Vm {
    pub lua: Lua,
    /// The main thread, which lives as long as `lua`.
    state: *mut ffi::lua_State,
    on_error: RegistryKey,
    /// Carries one value from the raw stack to mlua.
    transfer_slot: RegistryKey,
    locks: lock::Locks,
}

/// The part of the stack that one call uses, from its error handler up. Dropping it pops them all.
struct StackFrame<'a> {
    vm: &'a Vm,
    handler: c_int,
}

impl Drop for StackFrame<'_> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the stack was this high when the frame was opened.
        unsafe { ffi::lua_settop(self.vm.state, self.handler - 1) }
    }
}

impl Vm {
    pub fn new() -> mlua::Result<Self> {
        let lua = Lua::new();
        lua.set_memory_limit(limits::LUA_BYTES)?;
        let state = lua.current_thread().state();
        // SAFETY: `state` is the main thread of `lua`, whose own interrupt is never used.
        let on_error = unsafe {
            meter::install(state);
            lua.create_c_function(failure::on_error)?
        };
        Ok(Self {
            state,
            on_error: lua.create_registry_value(on_error)?,
            transfer_slot: lua.create_registry_value(false)?,
            locks: lock::Locks::new(&lua)?,
            lua,
        })
    }

    /// Calls `function`, taking the steps that it makes from `fuel`.
    #[inline]
    pub fn call(
        &self,
        function: &RegistryKey,
        args: &[Arg],
        fuel: &mut i64,
    ) -> Result<Results, Box<Failure>> {
        // SAFETY: `enter` reads just after a call that succeeded.
        self.enter(function, args, fuel, || unsafe { self.results() })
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
        let value =
            self.enter(&function, args, &mut fuel, || unsafe { self.fetch(-(RESULTS as c_int)) });
        self.lua.remove_registry_value(function)?;
        value
    }

    /// Calls `function(own, subject, dt)` for each subject that `next` gives. `next` is shown the
    /// results of the call before.
    #[inline]
    pub fn call_for_each(
        &self,
        [function, own]: [&RegistryKey; 2],
        dt: f64,
        fuel: &mut i64,
        mut next: impl FnMut(Option<Results>) -> Option<Handle>,
    ) -> Result<(), Box<Failure>> {
        const ARGS: usize = 3;
        let state = self.state;
        let frame = self.open_frame(2 + ARGS)?;
        // SAFETY: the frame has room for these two and for one call, and nothing pushed allocates.
        unsafe {
            push(state, Arg::Registry(function));
            push(state, Arg::Registry(own));
            let mut results = None;
            while let Some(subject) = next(results) {
                ffi::lua_settop(state, frame.handler + 2);
                ffi::lua_pushvalue(state, frame.handler + 1);
                ffi::lua_pushvalue(state, frame.handler + 2);
                push(state, Arg::Handle(subject));
                push(state, Arg::Number(dt));
                self.protected_call(&frame, ARGS, fuel)?;
                results = Some(self.results());
            }
        }
        Ok(())
    }

    #[inline]
    fn enter<T>(
        &self,
        function: &RegistryKey,
        args: &[Arg],
        fuel: &mut i64,
        read: impl FnOnce() -> T,
    ) -> Result<T, Box<Failure>> {
        let frame = self.open_frame(args.len())?;
        // SAFETY: the frame has room for the call, and nothing pushed allocates.
        unsafe {
            push(self.state, Arg::Registry(function));
            args.iter().for_each(|&arg| push(self.state, arg));
            self.protected_call(&frame, args.len(), fuel)?;
        }
        Ok(read())
    }

    /// Pushes the error handler, with room above it for a function, `values` more, and results.
    #[inline]
    fn open_frame(&self, values: usize) -> Result<StackFrame<'_>, Box<Failure>> {
        // SAFETY: room is made before the push.
        unsafe {
            if ffi::lua_checkstack(self.state, (values + RESULTS + 3) as c_int) == 0 {
                return Err(mlua::Error::StackError.into());
            }
            push(self.state, Arg::Registry(&self.on_error));
            Ok(StackFrame { vm: self, handler: ffi::lua_gettop(self.state) })
        }
    }

    /// Leaves exactly `RESULTS` values on top of the stack, if the call succeeds.
    ///
    /// # Safety
    /// A function and its `args` arguments are on top of the stack, inside `frame`.
    #[inline]
    unsafe fn protected_call(
        &self,
        frame: &StackFrame,
        args: usize,
        fuel: &mut i64,
    ) -> Result<(), Box<Failure>> {
        let outer = meter::start(*fuel);
        let status =
            unsafe { ffi::lua_pcall(self.state, args as c_int, RESULTS as c_int, frame.handler) };
        let reading = meter::stop(outer);
        *fuel = reading.fuel;
        if status == ffi::LUA_OK && reading.within_budget() {
            return Ok(());
        }
        Err(Failure::new(status, &unsafe { self.fetch(-1) }, reading))
    }

    /// # Safety
    /// A call has just succeeded.
    #[inline]
    unsafe fn results(&self) -> Results {
        let result = |place| unsafe { scalar(self.state, place - RESULTS as c_int) };
        [result(0), result(1), result(2), result(3)]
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

    /// The values of a table that is a list of numbers and nothing else.
    pub fn numbers(&self, table: &Table) -> mlua::Result<Option<Vec<f64>>> {
        let mut numbers = Some(Vec::with_capacity(table.raw_len()));
        // SAFETY: `exec_raw` protects the call, and three slots are in use.
        unsafe {
            self.lua.exec_raw::<()>(table, |state| {
                let mut cursor = ffi::lua_rawiter(state, 1, 0);
                while let (0.., Some(list)) = (cursor, &mut numbers) {
                    let next = Scalar::Number(list.len() as f64 + 1.0);
                    match scalar(state, 3) {
                        Scalar::Number(number) if scalar(state, 2) == next => list.push(number),
                        _ => numbers = None,
                    }
                    ffi::lua_settop(state, 1);
                    cursor = ffi::lua_rawiter(state, 1, cursor);
                }
                ffi::lua_settop(state, 0);
            })?;
        }
        Ok(numbers)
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
unsafe fn push(state: *mut ffi::lua_State, arg: Arg) {
    unsafe {
        match arg {
            Arg::Nil => ffi::lua_pushnil(state),
            Arg::Number(number) => ffi::lua_pushnumber(state, number),
            Arg::Handle(handle) => ffi::lua_pushlightuserdata(state, handle.pointer()),
            Arg::Registry(key) => drop(ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, key.id())),
        }
    }
}

/// # Safety
/// `index` is on the stack.
#[inline]
unsafe fn scalar(state: *mut ffi::lua_State, index: c_int) -> Scalar {
    unsafe {
        match ffi::lua_type(state, index) {
            ffi::LUA_TNUMBER => Scalar::Number(ffi::lua_tonumber(state, index)),
            ffi::LUA_TNIL => Scalar::Nil,
            ffi::LUA_TBOOLEAN => Scalar::Boolean(ffi::lua_toboolean(state, index) != 0),
            ffi::LUA_TSTRING => Scalar::Other("a string"),
            ffi::LUA_TTABLE => Scalar::Other("a table"),
            ffi::LUA_TFUNCTION => Scalar::Other("a function"),
            ffi::LUA_TLIGHTUSERDATA => Scalar::Other("a handle"),
            _ => Scalar::Other("something else"),
        }
    }
}
