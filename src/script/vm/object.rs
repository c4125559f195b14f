//! Lua's tables, functions and upvalues, read and written in place.
//!
//! All three are seen alike, as entries. A function has its globals at 1 and its upvalues under
//! their names; an upvalue has its value at 1. No write here passes the barrier.

// SAFETY, throughout: an `Object` is borrowed from a pause, so nothing that it leads to is collected,
// and Luau moves nothing. Its parts are looked up afresh each time, since a table may be resized.

use super::barrier::{FROZEN, INDEXED};
use super::layout::{self, Closure, Raw, Table, UPVALUE_TAG, Upvalue};
use super::{Core, Handle, Prototype, Scalar};
use mlua::ffi;
use std::ffi::{c_int, c_void};

unsafe extern "C-unwind" {
    pub(super) fn carom_get(table: *mut Table, key: *const Raw) -> *const Raw;
    pub(super) fn carom_set(
        state: *mut ffi::lua_State,
        table: *mut Table,
        key: *const Raw,
        value: *const Raw,
    );
    fn carom_now_holds(state: *mut ffi::lua_State, holder: *mut c_void, value: *const Raw);
    fn carom_clear(state: *mut ffi::lua_State, table: *mut Table, listed: c_int, others: c_int);
    fn carom_clone_table(state: *mut ffi::lua_State, table: *mut Table) -> *mut c_void;
    fn carom_swap(state: *mut ffi::lua_State, a: *mut Table, b: *mut Table);
}

/// Any Lua value, for as long as a pause lasts.
#[derive(Clone, Copy, PartialEq)]
pub enum Item<'p> {
    Nil,
    Boolean(bool),
    Number(f64),
    Handle(Handle),
    String(Object<'p>),
    Object(Object<'p>),
}

#[derive(Clone, Copy)]
pub struct Object<'p> {
    pub(super) core: &'p Core,
    pub(super) pointer: *mut c_void,
    tag: c_int,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Table,
    Function,
    /// A local that is assigned to, as closures share it.
    Upvalue,
    /// A coroutine, or the function that `coroutine.wrap` makes of one.
    Coroutine,
    Other,
}

impl<'p> From<Object<'p>> for Item<'p> {
    fn from(object: Object<'p>) -> Self {
        if object.tag == ffi::LUA_TSTRING { Self::String(object) } else { Self::Object(object) }
    }
}

impl<'p> Item<'p> {
    /// The key of a function's globals, and of an upvalue's value.
    pub const FIRST: Self = Self::Number(1.0);

    /// # Safety
    /// `value` is alive in the state of `core`, whose collector is paused for `'p`.
    #[inline]
    pub(super) unsafe fn new(core: &'p Core, value: Raw) -> Self {
        match value.tag() {
            ffi::LUA_TNUMBER => Self::Number(f64::from_bits(value.content)),
            ffi::LUA_TBOOLEAN => Self::Boolean(value.content as u32 != 0),
            ..ffi::LUA_TSTRING => Scalar(value).as_handle().map_or(Self::Nil, Self::Handle),
            tag => unsafe { Object::new(core, value.pointer(), tag) }.into(),
        }
    }

    #[inline]
    pub(super) fn raw(self, core: &Core) -> Raw {
        match self {
            Self::Nil => Raw::NIL,
            Self::Boolean(on) => Scalar::boolean(on).0,
            Self::Number(number) => Raw::number(number),
            Self::Handle(handle) => Scalar::handle(handle).0,
            Self::String(object) | Self::Object(object) => {
                assert!(std::ptr::eq(object.core, core), "an object of another Lua state");
                Raw::pointing(object.pointer, object.tag)
            }
        }
    }

    /// As [`Self::raw`], but an upvalue, which no script may ever see, is nil.
    #[inline]
    pub(super) fn storable(self, core: &Core) -> Raw {
        Some(self.raw(core)).filter(|raw| raw.tag() != UPVALUE_TAG).unwrap_or(Raw::NIL)
    }

    #[inline]
    pub fn object(self) -> Option<Object<'p>> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn bytes(self) -> Option<&'p [u8]> {
        if let Self::String(text) = self { Some(text.bytes()) } else { None }
    }

    /// The value that an upvalue holds, or any other item itself.
    pub fn content(self) -> Self {
        self.object()
            .filter(|held| held.tag == UPVALUE_TAG)
            .map_or(self, |held| held.get(Item::FIRST))
    }
}

impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.pointer == other.pointer
    }
}

impl<'p> Object<'p> {
    /// # Safety
    /// As for [`Item::new`].
    #[inline]
    pub(super) unsafe fn new(core: &'p Core, pointer: *mut c_void, tag: c_int) -> Self {
        Self { core, pointer, tag }
    }

    #[inline]
    fn see(self, value: Raw) -> Item<'p> {
        unsafe { Item::new(self.core, value) }
    }

    #[inline]
    pub fn address(self) -> usize {
        self.pointer.addr()
    }

    #[inline]
    pub fn kind(self) -> Kind {
        let is_wrapped = || {
            let closure = self.pointer.cast::<Closure>();
            unsafe {
                (*closure).is_c
                    && (*closure).upvalue_count > 0
                    && (*(&raw const (*closure).code.c.1).cast::<Raw>()).tag() == ffi::LUA_TTHREAD
            }
        };
        match self.tag {
            ffi::LUA_TTABLE => Kind::Table,
            ffi::LUA_TFUNCTION if !is_wrapped() => Kind::Function,
            ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD => Kind::Coroutine,
            UPVALUE_TAG => Kind::Upvalue,
            _ => Kind::Other,
        }
    }

    /// The bytes of a string. Empty for any other object.
    #[inline]
    pub fn bytes(self) -> &'p [u8] {
        match self.tag {
            ffi::LUA_TSTRING => unsafe { layout::Text::bytes(self.pointer.cast()) },
            _ => &[],
        }
    }

    #[inline]
    pub(super) fn table(self) -> Option<*mut Table> {
        (self.tag == ffi::LUA_TTABLE).then_some(self.pointer.cast())
    }

    /// The code of a function that is written in Lua.
    pub fn prototype(self) -> Option<Prototype<'p>> {
        let closure = self.pointer.cast::<Closure>();
        let is_lua = self.tag == ffi::LUA_TFUNCTION && unsafe { !(*closure).is_c };
        is_lua.then(|| unsafe { Prototype::new(self.core, (*closure).code.lua.0) })
    }

    /// Where a Lua function keeps the upvalue at `index`, which it has.
    fn upvalue_place(self, index: usize) -> *mut Raw {
        unsafe { (&raw mut (*self.pointer.cast::<Closure>()).code.lua.1).cast::<Raw>().add(index) }
    }

    /// Tables and functions are numbered as they are made. That is their order as keys.
    pub fn serial(self) -> u64 {
        self.serial_place().map_or(0, |serial| unsafe { *serial })
    }

    pub fn set_serial(self, serial: u64) {
        if let Some(place) = self.serial_place().filter(|_| serial != self.serial()) {
            self.core.indexes.clear();
            unsafe { *place = serial };
        }
    }

    fn serial_place(self) -> Option<*mut u64> {
        match self.tag {
            ffi::LUA_TTABLE => Some(unsafe { &raw mut (*self.pointer.cast::<Table>()).serial }),
            ffi::LUA_TFUNCTION => {
                Some(unsafe { &raw mut (*self.pointer.cast::<Closure>()).serial })
            }
            _ => None,
        }
    }

    /// A function has no marks.
    #[inline]
    pub(super) fn marks(self) -> u8 {
        self.marks_place().map_or(0, |marks| unsafe { *marks })
    }

    #[inline]
    pub(super) fn change_marks(self, removed: u8, added: u8) {
        if let Some(marks) = self.marks_place() {
            unsafe { *marks = *marks & !removed | added };
        }
    }

    #[inline]
    fn marks_place(self) -> Option<*mut u8> {
        let has_marks = matches!(self.tag, ffi::LUA_TTABLE | UPVALUE_TAG);
        has_marks.then(|| unsafe { &raw mut (*self.pointer.cast::<Upvalue>()).marks })
    }

    pub fn is_frozen(self) -> bool {
        self.marks() & FROZEN != 0
    }

    pub fn set_frozen(self, frozen: bool) {
        self.change_marks(FROZEN, if frozen && self.table().is_some() { FROZEN } else { 0 });
    }

    #[inline]
    pub fn metatable(self) -> Option<Self> {
        let meta = unsafe { (*self.table()?).metatable };
        (!meta.is_null()).then_some(Self { pointer: meta.cast(), ..self })
    }

    pub fn set_metatable(self, meta: Option<Self>) {
        let Some(table) = self.table() else { return };
        let meta = meta.filter(|meta| meta.table().is_some()).map_or(Item::Nil, Item::Object);
        let meta = meta.raw(self.core);
        unsafe {
            (*table).metatable = meta.pointer();
            carom_now_holds(self.core.state, self.pointer, &meta);
        }
    }

    /// How many entries it has room for: in its array, and elsewhere.
    #[inline]
    pub fn room(self) -> (usize, usize) {
        match (self.table(), self.tag) {
            (Some(table), _) => unsafe { ((*table).array_size as usize, 1 << (*table).node_bits) },
            (_, UPVALUE_TAG) => (1, 0),
            _ => self.prototype().map_or((0, 0), |code| (1, code.upvalue_count())),
        }
    }

    /// The value at `index + 1`, if that is in its array. Otherwise nil.
    #[inline]
    pub fn listed(self, index: usize) -> Item<'p> {
        self.see(unsafe {
            match self.tag {
                _ if index >= self.room().0 => Raw::NIL,
                ffi::LUA_TTABLE => *(*self.pointer.cast::<Table>()).array.add(index),
                UPVALUE_TAG => *(*self.pointer.cast::<Upvalue>()).value,
                _ => Raw::pointing((*self.pointer.cast::<Closure>()).environment, ffi::LUA_TTABLE),
            }
        })
    }

    #[inline]
    fn unlisted(self, index: usize) -> Option<(Item<'p>, Item<'p>)> {
        if index >= self.room().1 {
            return None;
        }
        let Some(table) = self.table() else {
            let value = self.see(unsafe { *self.upvalue_place(index) });
            return Some((self.prototype()?.upvalue_name(index), value));
        };
        // The key of an entry that has been removed may be dead, so the value comes first.
        let node = unsafe { &*(*table).nodes.add(index) };
        (!node.value.is_nil()).then(|| (self.see(node.key()), self.see(node.value)))
    }

    /// The entries that are not in its array, in no fixed order. Only a function's may be nil.
    #[inline]
    pub fn outside_array(self) -> impl Iterator<Item = (Item<'p>, Item<'p>)> {
        (0..self.room().1).filter_map(move |index| self.unlisted(index))
    }

    /// All its keys and values, in no fixed order.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Item<'p>, Item<'p>)> {
        self.entries_after(0)
    }

    /// The same, but for the first `count` places of its array.
    #[inline]
    pub fn entries_after(self, count: usize) -> impl Iterator<Item = (Item<'p>, Item<'p>)> {
        let listed =
            (count..self.room().0).map(move |i| (Item::Number(i as f64 + 1.0), self.listed(i)));
        listed.filter(|(_, value)| !matches!(value, Item::Nil)).chain(self.outside_array())
    }

    pub fn get(self, key: Item<'p>) -> Item<'p> {
        match self.table() {
            Some(table) => self.see(unsafe { *carom_get(table, &key.storable(self.core)) }),
            None => self.entries().find(|entry| entry.0 == key).map_or(Item::Nil, |entry| entry.1),
        }
    }

    /// What cannot be set, such as a key of nil or an upvalue that a function lacks, is passed over.
    pub fn set(self, key: Item<'p>, value: Item<'p>) {
        let (core, storable) = (self.core, value.storable(self.core));
        let put = |place: *mut Raw, value: Raw| unsafe {
            *place = value;
            carom_now_holds(core.state, self.pointer, &value);
        };
        match (self.table(), self.tag) {
            (Some(table), _) => {
                let is_nan = matches!(key, Item::Number(number) if number.is_nan());
                if let Some(key) = Some(key.storable(core)).filter(|key| !key.is_nil() && !is_nan) {
                    self.drop_index();
                    unsafe { carom_set(core.allocating(), table, &key, &storable) };
                }
            }
            (_, UPVALUE_TAG) if key == Item::FIRST => {
                put(unsafe { (*self.pointer.cast::<Upvalue>()).value }, storable);
            }
            _ if key == Item::FIRST => {
                if self.prototype().is_some() && storable.tag() == ffi::LUA_TTABLE {
                    unsafe {
                        (*self.pointer.cast::<Closure>()).environment = storable.pointer();
                        carom_now_holds(core.state, self.pointer, &storable);
                    }
                }
            }
            _ => {
                let Some(index) = self.outside_array().position(|entry| entry.0 == key) else {
                    return;
                };
                let (place, value) = (self.upvalue_place(index), value.raw(core));
                // The function may assign to it, and then counts on finding an upvalue there.
                match self.see(unsafe { *place }).object().filter(|held| held.tag == UPVALUE_TAG) {
                    Some(held) if value.tag() != UPVALUE_TAG => {
                        held.set(Item::FIRST, self.see(value))
                    }
                    _ => put(place, value),
                }
            }
        }
    }

    /// Empties it. A table gets room for a list and for other entries.
    pub fn clear(self, listed: usize, others: usize) {
        const MOST: usize = 1 << 25;
        let [listed, others] = [listed, others].map(|count| count.min(MOST) as c_int);
        self.drop_index();
        match self.table() {
            Some(table) => unsafe { carom_clear(self.core.allocating(), table, listed, others) },
            None if self.tag == UPVALUE_TAG => self.set(Item::FIRST, Item::Nil),
            None => {
                let Some(blank) = self.prototype().map(Prototype::instantiate) else { return };
                for index in 0..self.room().1 {
                    unsafe {
                        *self.upvalue_place(index) = *blank.upvalue_place(index);
                        carom_now_holds(self.core.state, self.pointer, self.upvalue_place(index));
                    }
                }
            }
        }
    }

    /// A new object with the same entries and metatable, which is not frozen. What is neither a table,
    /// an upvalue nor a Lua function is its own copy.
    pub fn shallow_copy(self) -> Self {
        let paused = super::Paused::new(self.core);
        let pointer = match (self.table(), self.prototype()) {
            (Some(table), _) => {
                let pointer = unsafe { carom_clone_table(self.core.allocating(), table) };
                return Self { pointer, ..self };
            }
            (_, Some(code)) => code.instantiate().pointer,
            _ if self.tag == UPVALUE_TAG => paused.new_upvalue().pointer,
            _ => return self,
        };
        let copy = Self { pointer, ..self };
        self.entries().for_each(|(key, value)| copy.set(key, value));
        copy
    }

    /// Exchanges the contents of two tables, or of two upvalues, and all their marks but `Shared`.
    pub fn swap(self, other: Self) {
        assert!(std::ptr::eq(self.core, other.core), "an object of another Lua state");
        match (self.table(), other.table()) {
            (Some(a), Some(b)) => unsafe { carom_swap(self.core.state, a, b) },
            _ if self.tag == UPVALUE_TAG && other.tag == UPVALUE_TAG => {
                let held = self.get(Item::FIRST);
                self.set(Item::FIRST, other.get(Item::FIRST));
                other.set(Item::FIRST, held);
            }
            _ => return,
        }
        [self, other].into_iter().for_each(Self::drop_index);
        let moved = !(super::Mark::Shared as u8);
        let (mine, theirs) = (self.marks() & moved, other.marks() & moved);
        self.change_marks(moved, theirs);
        other.change_marks(moved, mine);
    }

    #[inline]
    pub(super) fn drop_index(self) {
        if self.marks() & INDEXED != 0 {
            self.change_marks(INDEXED, 0);
            self.core.indexes.forget(self.address());
        }
    }
}
