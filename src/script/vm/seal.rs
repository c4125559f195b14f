//! Making sure that a function can keep nothing of what it is given.

use super::layout::{self, Closure};
use super::{Seen, Vm};
use mlua::{RegistryKey, ffi};
use rustc_hash::FxHashSet;

/// Makes the tables that it has made read-only writable again, when dropped.
pub struct Seal<'a> {
    tables: Vec<*mut layout::Table>,
    _roots: &'a [&'a RegistryKey],
}

impl Vm {
    /// Makes all that `roots` reach read-only, through functions too, but for the globals. It refuses
    /// if they reach a handle, a coroutine, a weak table, a local that is ever assigned to, or more
    /// than `most` values.
    pub fn seal<'a>(
        &'a self,
        roots: &'a [&'a RegistryKey],
        globals: &mlua::Table,
        mut most: usize,
    ) -> Option<Seal<'a>> {
        let mut tables = Vec::new();
        let mut met = FxHashSet::from_iter([globals.to_pointer().addr(), self.library]);
        self.peek(|peek| {
            let mut waiting: Vec<Seen> = roots.iter().filter_map(|key| peek.at(key)).collect();
            while let Some(value) = waiting.pop() {
                match value {
                    Seen::Handle(_) | Seen::Other(_) => return None,
                    Seen::Table(table) if met.insert(table.address()) => {
                        most = most.checked_sub(table.room()).filter(|_| !table.makes_weak())?;
                        waiting.extend(table.entries().flat_map(|(key, value)| [key, value]));
                        waiting.extend(table.metatable().map(Seen::Table));
                        tables.extend((!table.is_read_only()).then(|| table.0.cast_mut()));
                    }
                    Seen::Function(function) if met.insert(function.address()) => {
                        // SAFETY: it is a closure, and keeps its parts alive.
                        let (environment, upvalues) = unsafe { Closure::parts(function.0) };
                        most = most.checked_sub(1 + upvalues.len())?;
                        // A C function's userdata is the host's. A local that is assigned to is
                        // held through an object of its own, which is seen as `Other`.
                        let own = upvalues.iter().filter(|slot| slot.tag() != ffi::LUA_TUSERDATA);
                        let parts = own.chain([&environment]);
                        waiting.extend(parts.filter_map(|slot| unsafe { super::peek::see(slot) }));
                    }
                    _ => {}
                }
            }
            Some(())
        })?;
        // SAFETY: the roots keep these alive, since none of them can now be changed.
        tables.iter().for_each(|&table: &*mut layout::Table| unsafe { (*table).read_only |= 1 });
        Some(Seal { tables, _roots: roots })
    }
}

impl Drop for Seal<'_> {
    fn drop(&mut self) {
        // SAFETY: as above.
        self.tables.iter().for_each(|&table| unsafe { (*table).read_only &= !1 });
    }
}
