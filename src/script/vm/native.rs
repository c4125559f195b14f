//! Host functions that scripts call in their inner loops.

use super::layout::{Text, Thread, USERDATA_HEADER};
use super::{Core, Handle, Item, Paused, Scalar, Vm, stand_in};
use mlua::{Function, ffi};
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

impl Vm {
    /// An `__index` that tries `quick` with the handle (if it is one that is indexed) and the key,
    /// and calls `slow` with the same arguments when that has nothing to give.
    pub fn indexer<F>(&self, quick: F, slow: Function) -> mlua::Result<Function>
    where
        F: Fn(Option<Handle>, &[u8]) -> Option<Scalar> + 'static,
    {
        unsafe extern "C-unwind" fn index<F>(state: *mut ffi::lua_State) -> c_int
        where
            F: Fn(Option<Handle>, &[u8]) -> Option<Scalar>,
        {
            // SAFETY: the stack keeps the arguments alive, and has room for one result.
            unsafe {
                let [object, key] = [0, 1].map(|place| Thread::argument(state, place));
                let quick = &*captured::<F>(state);
                if let (ffi::LUA_TSTRING, Some(core)) = (key.tag(), Core::of(state)) {
                    let (handle, key) = (stand_in::handle_of(object), Text::bytes(key.pointer()));
                    let value = guarded(state, || quick(handle, key).unwrap_or(Scalar::NIL));
                    if !value.is_nil() {
                        Thread::push(state, core.raw(value));
                        return 1;
                    }
                }
                ffi::lua_settop(state, 2);
                ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
                ffi::lua_insert(state, 1);
                ffi::lua_call(state, 2, 1);
                1
            }
        }
        self.closure(index::<F>, quick, Some(slow))
    }

    /// A function with no results. It tries `quick` with its first `N` arguments, read in place,
    /// and calls `slow` with all of them if that gives `None`.
    pub fn shortcut<const N: usize, F>(&self, quick: F, slow: Function) -> mlua::Result<Function>
    where
        F: Fn([Item; N]) -> Option<()> + 'static,
    {
        unsafe extern "C-unwind" fn call<const N: usize, F>(state: *mut ffi::lua_State) -> c_int
        where
            F: Fn([Item; N]) -> Option<()>,
        {
            // SAFETY: the stack keeps the arguments alive, and has room for one more value.
            unsafe {
                let quick = &*captured::<F>(state);
                let done = guarded(state, || {
                    let paused = Paused::new(Core::of(state)?);
                    quick(std::array::from_fn(|place| paused.item(Thread::argument(state, place))))
                });
                if done.is_none() {
                    let count = ffi::lua_gettop(state);
                    ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
                    ffi::lua_insert(state, 1);
                    ffi::lua_call(state, count, 0);
                }
                0
            }
        }
        self.closure(call::<N, F>, quick, Some(slow))
    }

    /// A function of `N` numbers. Those after the first `required` are `None` if left out.
    pub fn arithmetic<const N: usize, F>(&self, required: usize, f: F) -> mlua::Result<Function>
    where
        F: Fn([Option<f64>; N]) -> f64 + 'static,
    {
        unsafe extern "C-unwind" fn apply<const N: usize, F>(state: *mut ffi::lua_State) -> c_int
        where
            F: Fn([Option<f64>; N]) -> f64,
        {
            // SAFETY: Luau reads a missing argument as none, and has room for one result.
            unsafe {
                let (required, f) = &*captured::<(usize, F)>(state);
                let args = std::array::from_fn(|i| {
                    let place = i as c_int + 1;
                    let given = i < *required || ffi::lua_isnoneornil(state, place) == 0;
                    given.then(|| ffi::luaL_checknumber(state, place))
                });
                ffi::lua_pushnumber(state, guarded(state, || f(args)));
                1
            }
        }
        self.closure(apply::<N, F>, (required, f), None)
    }

    /// `code` as a closure whose upvalues are `capture`, which the collector drops, and `second`.
    fn closure<T: 'static>(
        &self,
        code: ffi::lua_CFunction,
        capture: T,
        second: Option<Function>,
    ) -> mlua::Result<Function> {
        const { assert!(align_of::<T>() <= align_of::<f64>()) };
        // SAFETY: `exec_raw` protects the call, and Luau aligns userdata as checked above.
        unsafe {
            self.core.lua.exec_raw(second, |state| {
                ffi::lua_newuserdata_t(state, capture);
                ffi::lua_insert(state, 1);
                ffi::lua_pushcclosure(state, code, 2);
            })
        }
    }
}

/// Turns a panic in `work` into a Lua error, since a panic must not unwind through Luau.
///
/// # Safety
/// Luau is calling a C function on `state`, and `work` raises no Luau error.
#[inline]
unsafe fn guarded<T>(state: *mut ffi::lua_State, work: impl FnOnce() -> T) -> T {
    match catch_unwind(AssertUnwindSafe(work)).ok() {
        Some(result) => result,
        None => unsafe {
            ffi::lua_pushliteral(state, c"Carom itself has failed here; please report this");
            ffi::lua_error(state)
        },
    }
}

/// # Safety
/// The running function was made by [`Vm::closure`] with a `T`.
#[inline]
unsafe fn captured<T>(state: *mut ffi::lua_State) -> *const T {
    unsafe { Thread::first_upvalue(state).pointer::<u8>().add(USERDATA_HEADER).cast() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_the_host_is_an_error_in_the_script() {
        let vm = Vm::new().unwrap();
        let root = vm.arithmetic(1, |[x]| x.filter(|x| *x >= 0.0).unwrap().sqrt()).unwrap();
        let index = vm.indexer(|_, _| panic!(), root.clone()).unwrap();
        for failed in [root.call::<f64>(-1), index.call((1, "key"))] {
            assert!(failed.unwrap_err().to_string().contains("please report"));
        }
        assert_eq!(root.call::<f64>(9).unwrap(), 3.0);
    }
}
