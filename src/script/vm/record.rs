//! Making many tables that have the same keys.

use super::layout::{Node, Table};
use super::{Arg, Failure, RESULTS, Vm};
use mlua::{RegistryKey, ffi};
use std::ffi::c_int;

/// A pattern for tables with `N` named keys. Copying it saves hashing each key again.
pub struct Record<const N: usize> {
    pattern: RegistryKey,
    clone: RegistryKey,
    /// The node that holds each key, in the pattern and so in every copy.
    nodes: [usize; N],
    latest: RegistryKey,
}

impl<const N: usize> Record<N> {
    pub fn new(vm: &Vm, keys: [&str; N]) -> mlua::Result<Self> {
        unsafe extern "C-unwind" fn clone(state: *mut ffi::lua_State) -> c_int {
            // SAFETY: only `make` calls this, with the pattern.
            unsafe { ffi::lua_clonetable(state, 1) };
            1
        }
        let lua = &vm.lua;
        let pattern = lua.create_table_from(keys.into_iter().zip(0..N))?;
        let mut nodes = [0; N];
        // SAFETY: the table is alive, and its values are the numbers given above.
        unsafe {
            let table = &*pattern.to_pointer().cast::<Table>();
            for place in 0..1 << table.node_bits {
                if let Some(key) = (*table.nodes.add(place)).value.as_number() {
                    nodes[key as usize] = place;
                }
            }
        }
        Ok(Self {
            pattern: lua.create_registry_value(pattern)?,
            clone: lua.create_registry_value(unsafe { lua.create_c_function(clone)? })?,
            nodes,
            latest: lua.create_registry_value(false)?,
        })
    }

    /// A new table of these values. The key is good until the next is made.
    pub fn make(&self, vm: &Vm, values: [Arg; N]) -> Result<&RegistryKey, Box<Failure>> {
        let mut fuel = i64::MAX;
        // SAFETY: the first result is a copy of the pattern. Nothing else holds it, and what is put
        // in it is in the registry, so the collector misses nothing. The key's slot is never empty,
        // so setting it does not allocate.
        vm.enter(&self.clone, Some(&self.pattern), &[], &mut fuel, || unsafe {
            ffi::lua_pushvalue(vm.state, -(RESULTS as c_int));
            let copy = &*ffi::lua_topointer(vm.state, -1).cast::<Table>();
            for (place, value) in self.nodes.into_iter().zip(values) {
                let node: *mut Node = copy.nodes.add(place).cast_mut();
                (*node).value = vm.slot(value);
            }
            ffi::lua_rawseti_(vm.state, ffi::LUA_REGISTRYINDEX, self.latest.id());
        })?;
        Ok(&self.latest)
    }
}
