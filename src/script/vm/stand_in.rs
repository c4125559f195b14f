//! Userdata that stand in for handles, and whose numbers Luau reads without making a call.

use super::layout::{Raw, USERDATA_HEADER};
use super::{Core, Handle, Object, Pinned, Scalar, Vm};
use mlua::{RegistryKey, Table, ffi};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::rc::Rc;

/// How many numbers each has.
pub const NUMBERS: usize = 8;
/// Luau's tag for them, which mlua does not use.
const TAG: c_int = 100;
/// Where a `Udata` has its tag.
const TAG_OFFSET: usize = 3;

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

/// The contents of one stand-in's userdata.
struct Shown {
    numbers: [f64; NUMBERS],
    handle: Scalar,
}

/// A fixed pool of stand-ins. A Lua state has only one, since the getters are registered by tag.
pub struct StandIns {
    /// A list of them all.
    pub list: RegistryKey,
    /// Inside the userdata, which the pins and their state keep alive.
    shown: Vec<*mut Shown>,
    _pins: (Vec<Pinned>, Rc<Core>),
}

impl StandIns {
    /// Makes `count` stand-ins whose numbers have these `names`. Any other use goes to `metatable`.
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
        let (list, mut shown) = (vm.core.lua.create_table()?, Vec::with_capacity(count));
        // SAFETY: `exec_raw` protects the call, and four places are in use.
        unsafe {
            vm.core.lua.exec_raw::<()>((&list, metatable), |state| {
                for (name, getter) in names.into_iter().zip(getters) {
                    lua_registeruserdatadirectfieldget(state, TAG, name.as_ptr(), getter);
                }
                for place in 1..=count as c_int {
                    let new = ffi::lua_newuserdatatagged(state, size_of::<Shown>(), TAG).cast();
                    std::ptr::write(new, Shown { numbers: [0.0; NUMBERS], handle: Scalar::NIL });
                    shown.push(new);
                    ffi::lua_pushvalue(state, 2);
                    ffi::lua_setmetatable(state, -2);
                    ffi::lua_rawseti_(state, 1, place);
                }
                ffi::lua_settop(state, 0);
            })?;
        }
        let (list, paused) = (vm.core.lua.create_registry_value(list)?, vm.paused());
        let all = paused.at(&list).into_iter().flat_map(Object::entries);
        let pins = all.map(|(_, stand_in)| paused.pin(stand_in)).collect();
        Ok(Self { list, shown, _pins: (pins, vm.core.clone()) })
    }

    /// Makes the one at `place`, from 0, stand for `handle`. The numbers go in the order of their
    /// names.
    #[inline(always)]
    pub fn show(&self, place: usize, handle: Handle, numbers: [f64; NUMBERS]) {
        // SAFETY: it is alive, and only Luau reads it.
        unsafe { self.shown[place].write(Shown { numbers, handle: Scalar::handle(handle) }) };
    }
}

/// The handle that `value` is, or stands for.
///
/// # Safety
/// `value` is alive.
#[inline(always)]
pub(super) unsafe fn handle_of(value: Raw) -> Option<Handle> {
    match value.tag() {
        ffi::LUA_TUSERDATA => unsafe {
            let is_ours = c_int::from(*value.pointer::<u8>().add(TAG_OFFSET)) == TAG;
            let shown = value.pointer::<Shown>().byte_add(USERDATA_HEADER);
            if is_ours { (*shown).handle.as_handle() } else { None }
        },
        _ => Scalar(value).as_handle(),
    }
}
