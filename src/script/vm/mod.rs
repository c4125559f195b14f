//! Luau below mlua: fast calls, objects read in place, the write barrier and the order of keys.
//!
//! A call through mlua's safe layer costs more than most of the functions that we call, so these
//! few go through Luau's C interface and its stack. There are two rules: every function leaves the
//! stack as it found it, and whatever can raise a Luau error runs inside a protected call, or with
//! no limit on memory. This folder counts on Luau's layout, and on mlua keeping the value of a
//! `RegistryKey` in the registry under its `id`, which is why `Cargo.toml` pins both exactly.

#![allow(unsafe_code)]

mod barrier;
mod c_math;
mod failure;
mod handle;
mod layout;
pub mod meter;
mod native;
mod object;
mod order;
mod paused;
mod prototype;
mod record;
mod scalar;
mod stack;
mod stand_in;
mod stops;

pub use barrier::{Mark, Writer, WriterScope};
pub use failure::{Failure, explain};
pub use handle::Handle;
pub use object::{Item, Kind, Object};
pub use paused::{Paused, Pinned};
pub use prototype::Prototype;
pub use record::Record;
pub use scalar::Scalar;
pub use stack::{Frame, Stack};
pub use stand_in::StandIns;
pub use stops::Cause;

use crate::limits;
use crate::physics::prefetch::prefetch;
use layout::{Global, Raw, Thread};
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, RegistryKey, Table, Value, ffi};
use std::cell::{Cell, OnceCell};
use std::ffi::c_int;
use std::rc::Rc;

/// The most values that a hook returns.
const RESULTS: usize = 4;

pub type Results = [Scalar; RESULTS];

/// One Luau state.
pub struct Vm {
    pub lua: Lua,
    core: Rc<Core>,
    on_error: RegistryKey,
    /// Carries one value from the raw stack to mlua.
    transfer: RegistryKey,
    /// Whether files are compiled to native code.
    pub native: Cell<bool>,
}

/// What Luau's calls back into the host can find.
struct Core {
    /// The main thread, which lives as long as `lua`.
    state: *mut ffi::lua_State,
    global: *mut Global,
    registry: *mut layout::Table,
    pins: Rc<paused::Pins>,
    /// The limit on memory, while a pause has lifted it.
    lifted_limit: Cell<Option<usize>>,
    guard: OnceCell<barrier::Guard>,
    on_stop: OnceCell<stops::Handler>,
    indexes: order::Indexes,
    lua: Lua,
}

impl Core {
    /// # Safety
    /// `state` is live, and Luau is calling the host for all of `'a`.
    #[inline]
    unsafe fn of<'a>(state: *mut ffi::lua_State) -> Option<&'a Self> {
        unsafe { (*Thread::global(state)).host.cast::<Self>().as_ref() }
    }

    #[inline(always)]
    fn raw(&self, value: Scalar) -> Raw {
        // SAFETY: the registry lives as long as the state, and the place is checked.
        value.raw(|id| unsafe {
            let place = (id as usize).wrapping_sub(1);
            if place < (*self.registry).array_size as usize {
                *(*self.registry).array.add(place)
            } else {
                *object::carom_get(self.registry, &Raw::number(id.into()))
            }
        })
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        // SAFETY: `lua` has yet to be dropped.
        unsafe { (*self.global).host = std::ptr::null() };
    }
}

impl Vm {
    pub fn new() -> mlua::Result<Self> {
        if !layout::matches_luau() {
            return Err(mlua::Error::runtime(
                "this Carom was built with a Luau that it cannot use",
            ));
        }
        let lua = Lua::new();
        lua.set_memory_limit(limits::LUA_BYTES)?;
        let state = lua.current_thread().state();
        // SAFETY: `state` is the main thread of `lua`, whose own interrupt is never used.
        let (core, on_error) = unsafe {
            meter::install(state);
            let core = Rc::new(Core {
                state,
                global: Thread::global(state),
                registry: ffi::lua_topointer(state, ffi::LUA_REGISTRYINDEX).cast_mut().cast(),
                pins: paused::Pins::new(&lua)?,
                lifted_limit: Cell::new(None),
                guard: OnceCell::new(),
                on_stop: OnceCell::new(),
                indexes: order::Indexes::default(),
                lua: lua.clone(),
            });
            (*core.global).host = Rc::as_ptr(&core).cast();
            (core, lua.create_c_function(failure::on_error)?)
        };
        Ok(Self {
            core,
            on_error: lua.create_registry_value(on_error)?,
            transfer: lua.create_registry_value(false)?,
            native: Cell::new(true),
            lua,
        })
    }

    /// Calls `function`, taking the steps that it makes from `fuel`.
    #[inline(always)]
    pub fn call(
        &self,
        function: &RegistryKey,
        args: &[Scalar],
        fuel: &mut i64,
    ) -> Result<Results, Box<Failure>> {
        self.call_on([function], args, fuel)
    }

    /// As [`Self::call`], where the function comes with its first arguments.
    #[inline(always)]
    pub fn call_on<const N: usize>(
        &self,
        callee: [&RegistryKey; N],
        args: &[Scalar],
        fuel: &mut i64,
    ) -> Result<Results, Box<Failure>> {
        // SAFETY: `enter` reads just after a call that succeeded.
        self.enter(
            callee,
            args,
            fuel,
            #[inline(always)]
            || unsafe { Thread::last(self.core.state).map(Scalar) },
        )
    }

    /// As [`Self::call`], for a first result of any type.
    pub fn evaluate(
        &self,
        function: &Function,
        args: &[Scalar],
        mut fuel: i64,
    ) -> Result<Value, Box<Failure>> {
        let function = self.core.lua.create_registry_value(function)?;
        // The host may be loading a file on a script's behalf.
        let _limit = self.limited_to(limits::LUA_BYTES);
        // SAFETY: as in `call_on`.
        let first = || unsafe { self.fetch(-(RESULTS as c_int)) };
        let value = self.enter([&function], args, &mut fuel, first);
        self.core.lua.remove_registry_value(function)?;
        value
    }

    /// Calls `read` while exactly `RESULTS` values are on top of the stack.
    #[inline(always)]
    fn enter<const N: usize, T>(
        &self,
        callee: [&RegistryKey; N],
        args: &[Scalar],
        fuel: &mut i64,
        read: impl FnOnce() -> T,
    ) -> Result<T, Box<Failure>> {
        const { assert!(N > 0) };
        let (core, state, count) = (&*self.core, self.core.state, N - 1 + args.len());
        // SAFETY: room is made first, nothing pushed allocates, and all is popped again.
        unsafe {
            if !Thread::make_room(state, count + RESULTS + 3) {
                return Err(mlua::Error::StackError.into());
            }
            let height = Thread::height(state);
            Thread::push(state, core.raw(Scalar::stored(&self.on_error)));
            for key in callee {
                Thread::push(state, core.raw(Scalar::stored(key)));
            }
            for &arg in args {
                Thread::push(state, core.raw(arg));
            }
            let outer = meter::start(*fuel);
            let [count, results, handler] = [count, RESULTS, height + 1].map(|n| n as c_int);
            let status = ffi::lua_pcall(state, count, results, handler);
            let reading = meter::stop(outer);
            *fuel = reading.fuel;
            let outcome = if status == ffi::LUA_OK && reading.within_budget() {
                Ok(read())
            } else {
                Err(Failure::new(status, &self.fetch(-1), reading))
            };
            Thread::cut_to(state, height);
            outcome
        }
    }

    /// # Safety
    /// `index` is on the stack, which has room for one more.
    unsafe fn fetch(&self, index: c_int) -> Value {
        let state = self.core.state;
        // The key always holds something, so setting it does not allocate.
        unsafe {
            if ffi::lua_isnil(state, index) != 0 {
                return Value::Nil;
            }
            ffi::lua_pushvalue(state, index);
            ffi::lua_rawseti_(state, ffi::LUA_REGISTRYINDEX, self.transfer.id());
            let value = self.core.lua.registry_value(&self.transfer).unwrap_or_default();
            ffi::lua_pushboolean(state, 0);
            ffi::lua_rawseti_(state, ffi::LUA_REGISTRYINDEX, self.transfer.id());
            value
        }
    }

    /// Compiles text, never bytecode. Luau never frees native code, so only a chunk that is `lasting`
    /// gets any.
    pub fn compile(&self, name: &str, text: &str, lasting: bool) -> mlua::Result<Function> {
        // Luau looks up a chunk's globals now, and keeps those that it gets.
        let _writer = self.writing_as(Writer::Loading);
        let native = lasting && self.native.get();
        #[cfg(feature = "jit")]
        self.lua.enable_jit(native);
        #[cfg(not(feature = "jit"))]
        let _ = native;
        let chunk = self.lua.load(text).set_name(name).set_mode(ChunkMode::Text);
        let chunk = meter::unmetered(|| chunk.into_function())?;
        if self.has_stops() && name.starts_with('@') {
            self.stop_at_lines(&chunk, text.lines().count())?;
        }
        Ok(chunk)
    }

    /// Makes `numbers` the whole of the list in `table`, if that may be written to.
    pub fn fill(&self, table: &Table, numbers: &[f64]) -> mlua::Result<()> {
        let old_length = table.raw_len();
        // SAFETY: `exec_raw` protects the call, and two places are in use.
        unsafe {
            self.core.lua.exec_raw(table, |state| {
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

    /// Copies the start of the list under `key`, and says whether it could.
    #[inline]
    pub fn read_list(&self, key: &RegistryKey, into: &mut [Scalar]) -> bool {
        // SAFETY: the table is alive, and its array is that long.
        self.table_at(key).is_some_and(|table| unsafe {
            let fits = into.len() <= (*table).array_size as usize && !into.is_empty();
            if fits {
                into.copy_from_slice(std::slice::from_raw_parts((*table).array.cast(), into.len()));
            }
            fits
        })
    }

    /// Prefetches the table under `soon`, and the entries of the one under `next`.
    #[inline(always)]
    pub fn prefetch(&self, soon: &RegistryKey, next: &RegistryKey) {
        // SAFETY: both tables are alive, and a table always has a node.
        unsafe {
            if let Some(table) = self.table_at(soon) {
                prefetch(&(*table).marks);
                prefetch(&(*table).nodes);
            }
            if let Some(table) = self.table_at(next) {
                prefetch(&*(*table).nodes);
            }
        }
    }

    #[inline(always)]
    fn table_at(&self, key: &RegistryKey) -> Option<*mut layout::Table> {
        let value = self.core.raw(Scalar::stored(key));
        (value.tag() == ffi::LUA_TTABLE).then(|| value.pointer())
    }

    /// The address of the last value whose lookup fell through to an `__index` table.
    pub fn indexed_address(&self) -> usize {
        // SAFETY: the state is alive.
        unsafe { (*self.core.global).indexed.addr() }
    }

    /// The address of `value`, if it is a table.
    pub fn address(&self, value: Scalar) -> Option<usize> {
        let raw = self.core.raw(value);
        (raw.tag() == ffi::LUA_TTABLE).then(|| raw.pointer::<()>().addr())
    }
}
