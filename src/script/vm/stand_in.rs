//! Userdata that stand in for handles, and whose numbers Luau reads without making a call.

use super::layout::USERDATA_HEADER;
use super::{Handle, Slot, Vm};
use mlua::{RegistryKey, Table, ffi};
use std::ffi::{CStr, c_char, c_int, c_void};

/// How many numbers each has.
pub const NUMBERS: usize = 8;
/// Luau's tag for them, which mlua does not use.
const TAG: c_int = 100;

type Getter = unsafe extern "C" fn(shown: *mut c_void, result: *mut c_void);

unsafe extern "C" {
    fn lua_registeruserdatadirectfieldget(
        state: *mut ffi::lua_State,
        tag: c_int,
        field: *const c_char,
        getter: Getter,
    );
    fn lua_userdatadirectfield_setnumber(result: *mut c_void, number: f64);
}

/// What one holds.
struct Shown {
    numbers: [f64; NUMBERS],
    handle: Slot,
}

/// A Lua state has one set of them.
pub struct StandIns {
    /// A list of them all.
    pub list: RegistryKey,
    /// Inside the userdata, which that list keeps alive.
    shown: Vec<*mut Shown>,
}

impl StandIns {
    /// Whatever else is done with one goes to `metatable`.
    pub fn new(
        vm: &Vm,
        count: usize,
        names: [&CStr; NUMBERS],
        metatable: Table,
    ) -> mlua::Result<Self> {
        unsafe extern "C" fn get<const PLACE: usize>(shown: *mut c_void, result: *mut c_void) {
            // SAFETY: Luau calls this only for a userdata with our tag.
            unsafe {
                lua_userdatadirectfield_setnumber(result, (*shown.cast::<Shown>()).numbers[PLACE])
            }
        }
        let getters: [Getter; NUMBERS] =
            [get::<0>, get::<1>, get::<2>, get::<3>, get::<4>, get::<5>, get::<6>, get::<7>];
        let (list, mut shown) = (vm.lua.create_table()?, Vec::with_capacity(count));
        // SAFETY: `exec_raw` protects the call, and four slots are in use.
        unsafe {
            vm.lua.exec_raw::<()>((&list, metatable), |state| {
                for (name, getter) in names.into_iter().zip(getters) {
                    lua_registeruserdatadirectfieldget(state, TAG, name.as_ptr(), getter);
                }
                for place in 1..=count as c_int {
                    shown.push(ffi::lua_newuserdatatagged(state, size_of::<Shown>(), TAG).cast());
                    ffi::lua_pushvalue(state, 2);
                    ffi::lua_setmetatable(state, -2);
                    ffi::lua_rawseti_(state, 1, place);
                }
                ffi::lua_settop(state, 0);
            })?;
        }
        Ok(Self { list: vm.lua.create_registry_value(list)?, shown })
    }

    /// Makes the one at `place`, from 0, stand for `handle`. The numbers go in the order of their
    /// names. The `Vm` is the one that made them, and shows that it is still alive.
    #[inline(always)]
    pub fn show(&self, _: &Vm, place: usize, handle: Handle, numbers: [f64; NUMBERS]) {
        // SAFETY: the list keeps it alive, and no script is running.
        unsafe { self.shown[place].write(Shown { numbers, handle: Slot::handle(handle) }) };
    }
}

/// The handle that `object` is, or stands for.
///
/// # Safety
/// If it is a userdata, it is a live stand-in that has been shown something.
#[inline(always)]
pub(super) unsafe fn handle_of(object: Slot) -> Option<Handle> {
    match object.tag() {
        ffi::LUA_TUSERDATA => unsafe {
            (*object.pointer::<Shown>().byte_add(USERDATA_HEADER)).handle.as_handle()
        },
        _ => object.as_handle(),
    }
}
