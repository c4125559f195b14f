//! Making many tables that have the same keys.

use super::layout::{Raw, Table, Thread};
use super::{Failure, RESULTS, Scalar, Vm};
use mlua::{RegistryKey, ffi};
use std::ffi::c_int;
use std::rc::Rc;

/// A template for tables with `N` named keys. Copying it saves hashing each key again.
pub struct Record<const N: usize> {
    pattern: RegistryKey,
    clone: RegistryKey,
    /// The node that holds each key, in the pattern and so in every copy.
    nodes: [usize; N],
    latest: RegistryKey,
    core: Rc<super::Core>,
}

impl<const N: usize> Record<N> {
    pub fn new(vm: &Vm, keys: [&str; N]) -> mlua::Result<Self> {
        unsafe extern "C-unwind" fn clone(state: *mut ffi::lua_State) -> c_int {
            unsafe {
                ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
                ffi::lua_clonetable(state, 1);
            }
            1
        }
        let lua = &vm.core.lua;
        let pattern = lua.create_table_from(keys.into_iter().zip(0..N))?;
        let mut nodes = [0; N];
        // SAFETY: the table is alive, and its values are the numbers given above.
        unsafe {
            let table = &*pattern.to_pointer().cast::<Table>();
            for place in 0..1 << table.node_bits {
                if let Some(key) = Scalar((*table.nodes.add(place)).value).as_number() {
                    nodes[key as usize] = place;
                }
            }
        }
        Ok(Self {
            pattern: lua.create_registry_value(pattern)?,
            // SAFETY: `clone` checks its argument.
            clone: lua.create_registry_value(unsafe { lua.create_c_function(clone)? })?,
            nodes,
            latest: lua.create_registry_value(false)?,
            core: vm.core.clone(),
        })
    }

    /// A new table of these values. The key is good until the next is made.
    pub fn make(&self, vm: &Vm, values: [Scalar; N]) -> Result<&RegistryKey, Box<Failure>> {
        assert!(Rc::ptr_eq(&self.core, &vm.core), "a record of another Lua state");
        let (state, mut fuel) = (vm.core.state, i64::MAX);
        // SAFETY: the first result is a new table, with the pattern's nodes. Nothing else holds it,
        // and what is put in it is in the registry, so the collector misses nothing. The key is never
        // empty, so setting it does not allocate.
        vm.enter([&self.clone, &self.pattern], &[], &mut fuel, || unsafe {
            let copy: [Raw; RESULTS] = Thread::last(state);
            let copy = &*copy[0].pointer::<Table>();
            for (place, value) in self.nodes.into_iter().zip(values) {
                (*copy.nodes.add(place & ((1 << copy.node_bits) - 1))).value = vm.core.raw(value);
            }
            ffi::lua_pushvalue(state, -(RESULTS as c_int));
            ffi::lua_rawseti_(state, ffi::LUA_REGISTRYINDEX, self.latest.id());
        })?;
        Ok(&self.latest)
    }
}
