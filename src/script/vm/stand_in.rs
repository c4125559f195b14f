//! A userdata whose numbers Luau reads without making a call.

use super::{Arg, Slot, Vm};
use mlua::{RegistryKey, Table, ffi};
use std::ffi::{CStr, c_char, c_int, c_void};

/// How many numbers it has.
pub const NUMBERS: usize = 8;
/// Luau's tag for it, which mlua does not use.
const TAG: c_int = 100;

type Getter = unsafe extern "C" fn(numbers: *mut c_void, result: *mut c_void);

unsafe extern "C" {
    fn lua_registeruserdatadirectfieldget(
        state: *mut ffi::lua_State,
        tag: c_int,
        field: *const c_char,
        getter: Getter,
    );
    fn lua_userdatadirectfield_setnumber(result: *mut c_void, number: f64);
}

/// There is one in a Lua state.
pub struct StandIn {
    value: RegistryKey,
    /// Inside the userdata, which lasts as long as the state.
    numbers: *mut [f64; NUMBERS],
}

impl StandIn {
    /// Whatever else is done with it goes to `metatable`.
    pub fn new(vm: &Vm, names: [&CStr; NUMBERS], metatable: Table) -> mlua::Result<Self> {
        unsafe extern "C" fn get<const PLACE: usize>(numbers: *mut c_void, result: *mut c_void) {
            // SAFETY: Luau calls this only for a userdata with our tag.
            unsafe { lua_userdatadirectfield_setnumber(result, *numbers.cast::<f64>().add(PLACE)) }
        }
        let getters: [Getter; NUMBERS] =
            [get::<0>, get::<1>, get::<2>, get::<3>, get::<4>, get::<5>, get::<6>, get::<7>];
        let value = vm.lua.create_registry_value(false)?;
        let mut numbers = std::ptr::null_mut::<[f64; NUMBERS]>();
        // SAFETY: `exec_raw` protects the call, and three slots are in use.
        unsafe {
            vm.lua.exec_raw::<()>(metatable, |state| {
                for (name, getter) in names.into_iter().zip(getters) {
                    lua_registeruserdatadirectfieldget(state, TAG, name.as_ptr(), getter);
                }
                numbers =
                    ffi::lua_newuserdatatagged(state, size_of::<[f64; NUMBERS]>(), TAG).cast();
                ffi::lua_insert(state, 1);
                ffi::lua_setmetatable(state, 1);
                ffi::lua_rawseti_(state, ffi::LUA_REGISTRYINDEX, value.id());
            })?;
        }
        Ok(Self { value, numbers })
    }

    /// Gives it these numbers, in the order of their names. `vm` is the one that made it.
    #[inline(always)]
    pub fn showing(&self, vm: &Vm, numbers: [f64; NUMBERS]) -> Slot {
        // SAFETY: the state is alive, and no script is running.
        unsafe { self.numbers.write(numbers) };
        vm.slot(Arg::Registry(&self.value))
    }
}
