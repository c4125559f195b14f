//! Holding Lua's objects from Rust: for a while, by pausing the collector, or for good, by a pin.

use super::layout::{self, Raw, Thread};
use super::object::{self, Item, Object};
use super::{Core, Mark, Scalar, Vm, Writer};
use mlua::{Lua, RegistryKey, Value, ffi};
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

unsafe extern "C-unwind" {
    fn carom_new_string(state: *mut ffi::lua_State, bytes: *const u8, length: usize)
    -> *mut c_void;
    fn carom_new_table(state: *mut ffi::lua_State) -> *mut c_void;
    fn carom_new_upvalue(state: *mut ffi::lua_State) -> *mut c_void;
    fn carom_unmark_all(state: *mut ffi::lua_State, marks: u8);
}

/// A pause of the garbage collector, which lasts until this is dropped. Allocations made through it
/// ignore the memory limit, so that they cannot fail.
pub struct Paused<'v>(pub(super) &'v Core);

/// Keeps a value alive.
pub struct Pinned {
    value: Raw,
    place: u32,
    pins: Rc<Pins>,
}

/// A list in the registry, of all that is pinned. No script can reach it.
pub(super) struct Pins {
    list: *mut layout::Table,
    _key: RegistryKey,
    length: Cell<u32>,
    free: RefCell<Vec<u32>>,
    /// Places that are not wanted any more, and have yet to be emptied.
    dropped: RefCell<Vec<u32>>,
}

impl Pins {
    pub fn new(lua: &Lua) -> mlua::Result<Rc<Self>> {
        let table = lua.create_table()?;
        let list = table.to_pointer().cast_mut().cast();
        let (_key, (length, free, dropped)) =
            (lua.create_registry_value(table)?, Default::default());
        Ok(Rc::new(Self { list, _key, length, free, dropped }))
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        self.pins.dropped.borrow_mut().push(self.place);
    }
}

impl Vm {
    #[inline]
    pub fn paused(&self) -> Paused<'_> {
        Paused::new(&self.core)
    }

    /// Lets Lua collect the values whose pins and registry keys have been dropped.
    pub fn release_dropped(&self) {
        self.core.lua.expire_registry_values();
        let paused = self.paused();
        for place in self.core.pins.dropped.take() {
            // Nil would let Luau shrink the list.
            paused.set_pin(place, Scalar::boolean(false).0);
            self.core.pins.free.borrow_mut().push(place);
        }
    }
}

impl<'v> Paused<'v> {
    #[inline]
    pub(super) fn new(core: &'v Core) -> Self {
        // SAFETY: the state lives as long as `core`.
        unsafe { (*core.global).pauses += 1 };
        Self(core)
    }

    /// # Safety
    /// `value` is of this state, and alive.
    #[inline]
    pub(super) unsafe fn item(&self, value: Raw) -> Item<'_> {
        unsafe { Item::new(self.0, value) }
    }

    #[inline]
    pub fn at(&self, key: &RegistryKey) -> Option<Object<'_>> {
        // SAFETY: the registry holds it.
        unsafe { self.item(self.0.raw(Scalar::stored(key))) }.object()
    }

    pub fn of(&self, value: impl mlua::IntoLua) -> mlua::Result<Item<'_>> {
        let mut raw = Raw::NIL;
        // SAFETY: `exec_raw` puts the value on the stack of this state.
        unsafe {
            self.0.allocating();
            self.0.lua.exec_raw::<()>(value, |state| raw = Thread::argument(state, 0))?;
            Ok(self.item(raw))
        }
    }

    /// `item` in mlua's form, which outlasts the pause. An upvalue is nil.
    pub fn value<'p>(&self, item: impl Into<Item<'p>>) -> mlua::Result<Value> {
        let raw = item.into().storable(self.0);
        self.0.allocating();
        // SAFETY: `exec_raw` gives room on the stack.
        unsafe { self.0.lua.exec_raw((), |state| Thread::push(state, raw)) }
    }

    pub fn key<'p>(&self, item: impl Into<Item<'p>>) -> mlua::Result<RegistryKey> {
        self.0.lua.create_registry_value(self.value(item)?)
    }

    pub fn pin<'p>(&self, item: impl Into<Item<'p>>) -> Pinned {
        let (pins, value) = (&self.0.pins, item.into().raw(self.0));
        let unused = pins.dropped.borrow_mut().pop().or_else(|| pins.free.borrow_mut().pop());
        let place = unused.unwrap_or_else(|| {
            self.0.allocating();
            pins.length.update(|length| length + 1);
            pins.length.get()
        });
        self.set_pin(place, value);
        Pinned { value, place, pins: pins.clone() }
    }

    fn set_pin(&self, place: u32, value: Raw) {
        let value = if value.is_nil() { Scalar::boolean(false).0 } else { value };
        // SAFETY: the list is alive, and either has this place or may grow.
        unsafe {
            object::carom_set(self.0.state, self.0.pins.list, &Raw::number(place.into()), &value);
        }
    }

    #[inline]
    pub fn get(&self, pinned: &Pinned) -> Item<'_> {
        assert!(Rc::ptr_eq(&pinned.pins, &self.0.pins), "a pin of another Lua state");
        // SAFETY: the pin keeps it alive.
        unsafe { self.item(pinned.value) }
    }

    pub fn string(&self, bytes: &[u8]) -> Item<'_> {
        // SAFETY, here and below: it cannot fail, and nothing is collected during the pause.
        unsafe {
            let text = carom_new_string(self.0.allocating(), bytes.as_ptr(), bytes.len());
            self.item(Raw::pointing(text, ffi::LUA_TSTRING))
        }
    }

    pub fn new_table(&self) -> Object<'_> {
        unsafe { Object::new(self.0, carom_new_table(self.0.allocating()), ffi::LUA_TTABLE) }
    }

    pub fn new_upvalue(&self) -> Object<'_> {
        unsafe { Object::new(self.0, carom_new_upvalue(self.0.allocating()), layout::UPVALUE_TAG) }
    }

    /// Takes `mark` off every object, at a cost in proportion to all the memory in use.
    pub fn unmark_all(&self, mark: Mark) {
        unsafe { carom_unmark_all(self.0.state, mark as u8) }
    }

    /// Changes the maker of every `Scratch` object to `Play`. As slow as [`Self::unmark_all`].
    pub fn keep_scratch(&self) {
        unsafe { carom_unmark_all(self.0.state, Writer::Scratch as u8) }
    }
}

impl Core {
    /// Lifts the memory limit until the pause ends, and gives the main thread.
    pub(super) fn allocating(&self) -> *mut ffi::lua_State {
        if self.lifted_limit.get().is_none() {
            self.lifted_limit.set(self.lua.set_memory_limit(0).ok());
        }
        self.state
    }
}

impl Drop for Paused<'_> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: as in `new`.
        let pauses = unsafe { &mut (*self.0.global).pauses };
        *pauses -= 1;
        if *pauses == 0
            && let Some(limit) = self.0.lifted_limit.take()
        {
            let _ = self.0.lua.set_memory_limit(limit);
        }
    }
}
