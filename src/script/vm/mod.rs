//! The crossings into and out of Luau that happen thousands of times a tick.
//!
//! A call through mlua's safe layer costs more than most of the functions that we call, so these
//! few go through Luau's C interface. All of the crate's `unsafe` is in this folder, under two
//! rules: every function leaves the stack as it found it, and whatever can raise a Luau error,
//! allocating included, runs inside a protected call.

#![allow(unsafe_code)]

mod failure;
mod handle;
mod lock;
pub mod meter;
mod native;

pub use failure::{Failure, Frame, explain};
pub use handle::Handle;

use crate::world::limits;
use mlua::{Function, Lua, RegistryKey, Value, ffi};
use std::cell::Cell;
use std::ffi::c_int;

/// The most values that a hook returns.
const RESULTS: usize = 4;

/// An argument that can be passed without allocating.
#[derive(Clone, Copy)]
pub enum Arg<'a> {
    Nil,
    Number(f64),
    Handle(Handle),
    Kept(&'a RegistryKey),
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
    hatch: RegistryKey,
    /// The tables that are read-only for now, and how many they are.
    locked: RegistryKey,
    locks: Cell<c_int>,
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
            hatch: lua.create_registry_value(false)?,
            locked: lua.create_registry_value(lua.create_table()?)?,
            locks: Cell::new(0),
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
        // SAFETY: `enter` leaves exactly `RESULTS` values on top of the stack.
        self.enter(function, args, fuel, || {
            std::array::from_fn(|i| unsafe { scalar(self.state, i as c_int - RESULTS as c_int) })
        })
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

    #[inline]
    fn enter<T>(
        &self,
        function: &RegistryKey,
        args: &[Arg],
        fuel: &mut i64,
        read: impl FnOnce() -> T,
    ) -> Result<T, Box<Failure>> {
        let state = self.state;
        // SAFETY: room is made first, nothing pushed allocates, and the top is put back.
        unsafe {
            if ffi::lua_checkstack(state, (args.len() + RESULTS + 2) as c_int) == 0 {
                return Err(mlua::Error::StackError.into());
            }
            let top = ffi::lua_gettop(state);
            push(state, Arg::Kept(&self.on_error));
            push(state, Arg::Kept(function));
            args.iter().for_each(|&arg| push(state, arg));

            let outer = meter::start(*fuel);
            let status = ffi::lua_pcall(state, args.len() as c_int, RESULTS as c_int, top + 1);
            let reading = meter::stop(outer);
            *fuel = reading.fuel;

            let result = if status == ffi::LUA_OK && reading.within_budget() {
                Ok(read())
            } else {
                Err(Failure::new(status, &self.fetch(-1), reading))
            };
            ffi::lua_settop(state, top);
            result
        }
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
            ffi::lua_rawseti_(self.state, ffi::LUA_REGISTRYINDEX, self.hatch.id());
            let value = self.lua.registry_value(&self.hatch).unwrap_or_default();
            ffi::lua_pushboolean(self.state, 0);
            ffi::lua_rawseti_(self.state, ffi::LUA_REGISTRYINDEX, self.hatch.id());
            value
        }
    }

    /// The file-level locals that `function` uses.
    pub fn upvalues(&self, function: &Function) -> mlua::Result<mlua::MultiValue> {
        // SAFETY: `exec_raw` protects the call, and returns all that is left on the stack.
        unsafe {
            self.lua.exec_raw(function, |state| {
                for number in 1.. {
                    ffi::lua_rawcheckstack(state, 1);
                    if ffi::lua_getupvalue(state, 1, number).is_null() {
                        break;
                    }
                }
                ffi::lua_remove(state, 1);
            })
        }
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
            Arg::Kept(key) => drop(ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, key.id())),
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
