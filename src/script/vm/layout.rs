//! Luau's own structures, as far as Carom reads and writes them directly.
//!
//! Each function of Luau's C interface costs some twenty instructions to move one value, which is
//! more than many hooks do. These mirror `lobject.h` and `lstate.h` of the release that `Cargo.toml`
//! pins, and `peek.rs` has a test of them against mlua. Whatever is written is either a
//! plain value or held by the registry, so the collector cannot lose it.

use super::Handle;
use mlua::ffi;
use std::ffi::{c_int, c_void};

const _: () = assert!(cfg!(target_endian = "little"));

/// The bytes of `Udata` that come before its contents.
pub(super) const USERDATA_HEADER: usize = 16;

/// `TValue`: a place on the stack, or in a table. A copy keeps nothing alive.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Slot {
    /// A number, a pointer, or in its first half a boolean.
    content: u64,
    /// Two halves, of which the second is the tag. As one number they stay in one register.
    kind: u64,
}

/// The start of `lua_State`.
#[repr(C)]
pub(super) struct Thread {
    header: [u8; 7],
    /// The first free slot.
    top: *mut Slot,
    /// The first argument of the running function.
    base: *mut Slot,
    global: *mut c_void,
    call: *const Call,
}

/// The start of `CallInfo`.
#[repr(C)]
struct Call {
    base: *mut Slot,
    function: *const Slot,
    /// The end of the room that the running function has been given.
    end: *mut Slot,
}

/// The start of `Closure`.
#[repr(C)]
pub(super) struct Closure {
    header: [u8; 3],
    is_c: bool,
    upvalue_count: u8,
    collector: *mut c_void,
    environment: *const Table,
    code: Code,
}

/// Each form ends with the first of its upvalues.
#[repr(C)]
union Code {
    c: Upvalues<3>,
    lua: Upvalues<1>,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Upvalues<const POINTERS_BEFORE: usize>([*mut c_void; POINTERS_BEFORE], [Slot; 0]);

impl Closure {
    /// The table of its globals, and its upvalues.
    ///
    /// # Safety
    /// `function` holds a function, which lives for `'a`.
    #[inline]
    pub unsafe fn parts<'a>(function: Slot) -> (Slot, &'a [Slot]) {
        unsafe {
            let closure = function.pointer::<Self>();
            let first = match (*closure).is_c {
                true => &raw const (*closure).code.c.1,
                false => &raw const (*closure).code.lua.1,
            };
            let count = (*closure).upvalue_count.into();
            (Slot::table((*closure).environment), std::slice::from_raw_parts(first.cast(), count))
        }
    }
}

/// `TString`.
#[repr(C)]
struct Text {
    header: [u8; 6],
    next: *mut c_void,
    hash: u32,
    length: u32,
    bytes: [u8; 0],
}

/// The start of `LuaTable`.
#[repr(C)]
pub(super) struct Table {
    header: [u8; 4],
    /// In its lowest bit.
    pub read_only: u8,
    safe_environment: u8,
    /// There are two to this power.
    pub node_bits: u8,
    node_mask: u8,
    pub array_size: c_int,
    boundary: c_int,
    pub metatable: *const Table,
    pub array: *const Slot,
    pub nodes: *const Node,
}

/// `LuaNode`: an entry of a table that is not in its array.
#[repr(C)]
pub(super) struct Node {
    pub value: Slot,
    key: Slot,
}

impl Node {
    #[inline]
    pub fn key(&self) -> Slot {
        // The other bits link the nodes of a bucket.
        Slot::new(self.key.content, self.key.tag() & 0xf)
    }
}

impl Slot {
    pub const NIL: Self = Self::new(0, ffi::LUA_TNIL);

    #[inline]
    const fn new(content: u64, tag: c_int) -> Self {
        Self { content, kind: (tag as u64) << 32 }
    }

    #[inline]
    pub fn number(number: f64) -> Self {
        Self::new(number.to_bits(), ffi::LUA_TNUMBER)
    }

    #[inline]
    pub fn boolean(on: bool) -> Self {
        Self::new(on.into(), ffi::LUA_TBOOLEAN)
    }

    #[inline]
    pub fn handle(handle: Handle) -> Self {
        Self::new(handle.pointer().addr() as u64, ffi::LUA_TLIGHTUSERDATA)
    }

    pub(super) fn table(table: *const Table) -> Self {
        Self::new(table.expose_provenance() as u64, ffi::LUA_TTABLE)
    }

    #[inline]
    pub(super) fn tag(self) -> c_int {
        (self.kind >> 32) as c_int
    }

    #[inline]
    pub(super) fn pointer<T>(self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.content as usize)
    }

    #[inline]
    pub fn is_nil(self) -> bool {
        self.tag() == ffi::LUA_TNIL
    }

    #[inline]
    pub fn as_number(self) -> Option<f64> {
        (self.tag() == ffi::LUA_TNUMBER).then_some(f64::from_bits(self.content))
    }

    #[inline]
    pub fn as_boolean(self) -> Option<bool> {
        (self.tag() == ffi::LUA_TBOOLEAN).then_some(self.content as u32 != 0)
    }

    #[inline]
    pub(super) fn as_handle(self) -> Option<Handle> {
        Handle::from_pointer((self.tag() == ffi::LUA_TLIGHTUSERDATA).then_some(self.pointer())?)
    }

    /// # Safety
    /// The slot's value is not collected during `'a`.
    #[inline]
    pub(super) unsafe fn as_text<'a>(self) -> Option<&'a [u8]> {
        (self.tag() == ffi::LUA_TSTRING).then(|| unsafe {
            let text = self.pointer::<Text>();
            std::slice::from_raw_parts((&raw const (*text).bytes).cast(), (*text).length as usize)
        })
    }

    /// What it is, for a message, if it is no number.
    pub fn noun(self) -> &'static str {
        match (self.tag(), self.as_boolean()) {
            (_, Some(true)) => "true",
            (_, Some(false)) => "false",
            (ffi::LUA_TNIL, _) => "nil",
            (ffi::LUA_TSTRING, _) => "a string",
            (ffi::LUA_TTABLE, _) => "a table",
            (ffi::LUA_TFUNCTION, _) => "a function",
            (ffi::LUA_TLIGHTUSERDATA, _) => "a handle",
            _ => "something else",
        }
    }
}

impl Thread {
    #[inline]
    fn of(state: *mut ffi::lua_State) -> *mut Self {
        state.cast()
    }

    /// # Safety
    /// `state` is live and has room for one more. `slot` is a plain value, or a copy from the
    /// registry or from this stack.
    #[inline]
    pub unsafe fn push(state: *mut ffi::lua_State, slot: Slot) {
        unsafe {
            let top = (*Self::of(state)).top;
            top.write(slot);
            (*Self::of(state)).top = top.add(1);
        }
    }

    /// Makes `slots` all that lies above `height`.
    ///
    /// # Safety
    /// As for [`Self::cut_to`], and then [`Self::push`] of each.
    #[inline(always)]
    pub unsafe fn put<const N: usize>(state: *mut ffi::lua_State, height: usize, slots: [Slot; N]) {
        unsafe {
            let first = (*Self::of(state)).base.add(height);
            first.cast::<[Slot; N]>().write(slots);
            (*Self::of(state)).top = first.add(N);
        }
    }

    /// Says whether there is now room for `count` more.
    ///
    /// # Safety
    /// `state` is live.
    #[inline]
    pub unsafe fn make_room(state: *mut ffi::lua_State, count: usize) -> bool {
        unsafe {
            let thread = Self::of(state);
            (*thread).top.wrapping_add(count) <= (*(*thread).call).end
                || ffi::lua_checkstack(state, count as c_int) != 0
        }
    }

    /// How many values the running function has on the stack.
    ///
    /// # Safety
    /// `state` is live.
    #[inline]
    pub unsafe fn height(state: *mut ffi::lua_State) -> usize {
        unsafe { (*Self::of(state)).top.offset_from_unsigned((*Self::of(state)).base) }
    }

    /// # Safety
    /// `state` is live, and its stack is at least this high.
    #[inline]
    pub unsafe fn cut_to(state: *mut ffi::lua_State, height: usize) {
        unsafe { (*Self::of(state)).top = (*Self::of(state)).base.add(height) }
    }

    /// The top `N` slots.
    ///
    /// # Safety
    /// `state` is live and has that many, and its stack does not change during `'a`.
    #[inline]
    pub unsafe fn last<'a, const N: usize>(state: *mut ffi::lua_State) -> &'a [Slot; N] {
        unsafe { &*(*Self::of(state)).top.sub(N).cast() }
    }

    /// The first upvalue of the running function.
    ///
    /// # Safety
    /// That is a C function, and has one.
    #[inline]
    pub unsafe fn first_upvalue(state: *mut ffi::lua_State) -> Slot {
        unsafe {
            let function = *(*(*Self::of(state)).call).function;
            *(&raw const (*function.pointer::<Closure>()).code.c.1).cast()
        }
    }
}
