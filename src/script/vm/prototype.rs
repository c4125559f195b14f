//! The compiled code of a Lua function.

// SAFETY, throughout: a `Prototype` is borrowed from a pause, and never changes.

use super::layout::{self, Raw};
use super::{Core, Item, Object};
use mlua::ffi;
use std::ffi::c_void;

unsafe extern "C-unwind" {
    fn carom_new_closure(state: *mut ffi::lua_State, code: *mut layout::Prototype) -> *mut c_void;
    fn carom_reads_varargs(code: *mut layout::Prototype) -> bool;
}

#[derive(Clone, Copy)]
pub struct Prototype<'p> {
    core: &'p Core,
    pointer: *mut layout::Prototype,
}

impl<'p> Prototype<'p> {
    /// # Safety
    /// As for [`Item::new`].
    pub(super) unsafe fn new(core: &'p Core, pointer: *mut layout::Prototype) -> Self {
        Self { core, pointer }
    }

    fn fields(self) -> &'p layout::Prototype {
        unsafe { &*self.pointer }
    }

    fn text(self, text: *const layout::Text) -> Item<'p> {
        let raw = if text.is_null() { Raw::NIL } else { Raw::pointing(text, ffi::LUA_TSTRING) };
        unsafe { Item::new(self.core, raw) }
    }

    pub fn address(self) -> usize {
        self.pointer.addr()
    }

    /// The name of its chunk.
    pub fn source(self) -> &'p [u8] {
        self.text(self.fields().source).bytes().unwrap_or_default()
    }

    /// Empty if it has none.
    pub fn name(self) -> &'p [u8] {
        self.text(self.fields().name).bytes().unwrap_or_default()
    }

    pub fn line(self) -> u32 {
        self.fields().line as u32
    }

    /// Its place among those of its chunk, which is the same whenever this Luau compiles that text.
    pub fn number(self) -> u32 {
        self.fields().number as u32
    }

    /// The functions that are written inside it.
    pub fn inner(self) -> impl Iterator<Item = Self> {
        let at = move |index| Self { pointer: unsafe { *self.fields().inner.add(index) }, ..self };
        (0..self.fields().inner_count as usize).map(at)
    }

    /// Zero unless the code was compiled with the names of its upvalues.
    pub(super) fn upvalue_count(self) -> usize {
        self.fields().upvalue_name_count as usize
    }

    /// `index` is below the count.
    pub(super) fn upvalue_name(self, index: usize) -> Item<'p> {
        self.text(unsafe { *self.fields().upvalue_names.add(index) })
    }

    /// Whether it reads its `...`.
    pub fn reads_varargs(self) -> bool {
        unsafe { carom_reads_varargs(self.pointer) }
    }

    /// A new function, with the common globals and upvalues of nil.
    pub fn instantiate(self) -> Object<'p> {
        unsafe {
            let closure = carom_new_closure(self.core.allocating(), self.pointer);
            Object::new(self.core, closure, ffi::LUA_TFUNCTION)
        }
    }
}
