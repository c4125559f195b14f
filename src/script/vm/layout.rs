//! Luau's own structures, as far as Carom reads and writes them directly.
//!
//! Each function of Luau's C interface costs some twenty instructions to move one value, which is
//! more than many hooks do. These mirror `lobject.h` and `lstate.h`, and [`matches_luau`] holds them
//! against the Luau that has been compiled.

use mlua::ffi;
use std::ffi::{c_int, c_void};
use std::mem::offset_of;

const _: () = assert!(cfg!(target_endian = "little") && size_of::<Raw>() == 16);

/// The bytes of `Udata` that come before its contents.
pub const USERDATA_HEADER: usize = 16;
/// `LUA_TUPVAL`.
pub const UPVALUE_TAG: c_int = 16;

/// `TValue`: a place on the stack, or in a table. A copy keeps nothing alive.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Raw {
    /// A number, a pointer, or in its first half a boolean.
    pub content: u64,
    /// Two halves, of which the second is the tag. As one number they stay in one register.
    kind: u64,
}

/// `CaromState`, which `luau/carom.h` describes.
#[repr(C)]
pub struct Global {
    pub unguarded: u8,
    pub fresh: u8,
    pub pauses: u32,
    pub serial: u64,
    pub host: *const c_void,
    pub indexed: *const c_void,
    pub iterate: Raw,
}

/// The start of `lua_State`.
#[repr(C)]
pub struct Thread {
    header: [u8; 7],
    /// The first free place.
    top: *mut Raw,
    /// The first argument of the running function.
    base: *mut Raw,
    global: *mut Global,
    call: *const Call,
}

/// The start of `CallInfo`.
#[repr(C)]
struct Call {
    base: *mut Raw,
    function: *const Raw,
    /// The end of the room that the running function has been given.
    end: *mut Raw,
}

#[repr(C)]
pub struct Closure {
    header: [u8; 3],
    pub is_c: bool,
    pub upvalue_count: u8,
    collector: *mut c_void,
    pub environment: *mut Table,
    pub serial: u64,
    pub code: Code,
}

#[repr(C)]
pub union Code {
    pub c: Upvalues<[*mut c_void; 3]>,
    pub lua: Upvalues<*mut Prototype>,
}

/// What comes before a closure's upvalues, and the first of those.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Upvalues<T>(pub T, pub [Raw; 0]);

/// The start of `Proto`.
#[repr(C)]
pub struct Prototype {
    header: [u8; 8],
    code: [usize; 2],
    pub inner: *const *mut Prototype,
    debugging: [usize; 6],
    pub upvalue_names: *const *const Text,
    pub source: *const Text,
    pub name: *const Text,
    other: [usize; 4],
    code_size: c_int,
    pub inner_count: c_int,
    local_count: c_int,
    pub upvalue_name_count: c_int,
    sizes: [c_int; 3],
    pub line: c_int,
    /// Its place among all those of its chunk.
    pub number: c_int,
}

/// The start of `UpVal`: a local that closures share, because it is assigned to.
#[repr(C)]
pub struct Upvalue {
    header: [u8; 4],
    pub marks: u8,
    pub value: *mut Raw,
}

/// `TString`.
#[repr(C)]
pub struct Text {
    header: [u8; 6],
    next: *mut c_void,
    hash: u32,
    length: u32,
    bytes: [u8; 0],
}

impl Text {
    /// # Safety
    /// `text` is not collected during `'a`.
    #[inline]
    pub unsafe fn bytes<'a>(text: *const Self) -> &'a [u8] {
        unsafe {
            std::slice::from_raw_parts((&raw const (*text).bytes).cast(), (*text).length as usize)
        }
    }
}

/// `LuaTable`.
#[repr(C)]
pub struct Table {
    header: [u8; 4],
    pub marks: u8,
    safe_environment: u8,
    /// Log base 2 of the number of hash nodes.
    pub node_bits: u8,
    node_mask: u8,
    pub array_size: c_int,
    boundary: c_int,
    pub metatable: *mut Table,
    pub array: *const Raw,
    pub nodes: *mut Node,
    collector: *mut c_void,
    pub serial: u64,
}

/// `LuaNode`: an entry of a table that is not in its array.
#[repr(C)]
pub struct Node {
    pub value: Raw,
    key: Raw,
}

/// In the order of `carom_layout`.
#[rustfmt::skip]
const LAYOUT: [usize; 40] = [
    size_of::<Raw>(), offset_of!(Raw, kind) + 4, size_of::<Node>(), offset_of!(Node, key),
    USERDATA_HEADER, offset_of!(Text, length), offset_of!(Text, bytes),
    offset_of!(Thread, top), offset_of!(Thread, base), offset_of!(Thread, global),
    offset_of!(Thread, call), offset_of!(Call, function), offset_of!(Call, end),
    0, size_of::<Global>(),
    offset_of!(Table, marks), offset_of!(Table, node_bits), offset_of!(Table, array_size),
    offset_of!(Table, metatable), offset_of!(Table, array), offset_of!(Table, nodes),
    offset_of!(Table, serial),
    offset_of!(Upvalue, marks), offset_of!(Upvalue, value),
    offset_of!(Closure, is_c), offset_of!(Closure, upvalue_count), offset_of!(Closure, environment),
    offset_of!(Closure, serial), offset_of!(Closure, code.lua.0), offset_of!(Closure, code.lua.1),
    offset_of!(Closure, code.c.1),
    offset_of!(Prototype, inner), offset_of!(Prototype, upvalue_names),
    offset_of!(Prototype, source), offset_of!(Prototype, name), offset_of!(Prototype, inner_count),
    offset_of!(Prototype, upvalue_name_count), offset_of!(Prototype, line),
    offset_of!(Prototype, number),
    UPVALUE_TAG as usize,
];
const _: () = assert!(offset_of!(Upvalue, marks) == offset_of!(Table, marks));

/// Whether the sizes and offsets in this file match the Luau in this program.
pub fn matches_luau() -> bool {
    unsafe extern "C" {
        safe static carom_layout: [usize; LAYOUT.len()];
    }
    carom_layout == LAYOUT
}

impl Node {
    #[inline]
    pub fn key(&self) -> Raw {
        // The other bits link the nodes of a bucket.
        Raw::new(self.key.content, self.key.tag() & 0xf)
    }
}

impl Raw {
    pub const NIL: Self = Self::new(0, ffi::LUA_TNIL);

    #[inline]
    pub const fn new(content: u64, tag: c_int) -> Self {
        Self { content, kind: (tag as u64) << 32 }
    }

    #[inline]
    pub fn pointing<T>(at: *const T, tag: c_int) -> Self {
        Self::new(at.expose_provenance() as u64, tag)
    }

    #[inline]
    pub fn number(number: f64) -> Self {
        Self::new(number.to_bits(), ffi::LUA_TNUMBER)
    }

    #[inline]
    pub fn tag(self) -> c_int {
        (self.kind >> 32) as c_int
    }

    #[inline]
    pub fn pointer<T>(self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.content as usize)
    }

    #[inline]
    pub fn is_nil(self) -> bool {
        self.tag() == ffi::LUA_TNIL
    }
}

impl Thread {
    #[inline]
    fn of(state: *mut ffi::lua_State) -> *mut Self {
        state.cast()
    }

    /// # Safety
    /// `state` is live.
    #[inline]
    pub unsafe fn global(state: *mut ffi::lua_State) -> *mut Global {
        unsafe { (*Self::of(state)).global }
    }

    /// # Safety
    /// `state` is running or about to, and has room for one more. `value` is alive, and no upvalue.
    #[inline]
    pub unsafe fn push(state: *mut ffi::lua_State, value: Raw) {
        unsafe {
            let top = (*Self::of(state)).top;
            top.write(value);
            (*Self::of(state)).top = top.add(1);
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

    /// The top `N` values.
    ///
    /// # Safety
    /// `state` is live, and has that many.
    #[inline]
    pub unsafe fn last<const N: usize>(state: *mut ffi::lua_State) -> [Raw; N] {
        unsafe { *(*Self::of(state)).top.sub(N).cast() }
    }

    /// The argument of the running C function at `place`, from 0.
    ///
    /// # Safety
    /// `state` is live.
    #[inline]
    pub unsafe fn argument(state: *mut ffi::lua_State, place: usize) -> Raw {
        unsafe {
            if place < Self::height(state) { *(*Self::of(state)).base.add(place) } else { Raw::NIL }
        }
    }

    /// The first upvalue of the running function.
    ///
    /// # Safety
    /// That is a C function, and has one.
    #[inline]
    pub unsafe fn first_upvalue(state: *mut ffi::lua_State) -> Raw {
        unsafe {
            let function = *(*(*Self::of(state)).call).function;
            *(&raw const (*function.pointer::<Closure>()).code.c.1).cast()
        }
    }
}

#[cfg(test)]
#[test]
fn the_mirror_is_true_of_the_compiled_luau() {
    assert!(matches_luau());
}
