//! The one order of a table's keys: numbers, strings, booleans, handles, and then tables and
//! functions as they were made. It owes nothing to addresses, or to how the table has grown.

use super::barrier::INDEXED;
use super::layout::{Raw, Thread};
use super::{Core, Item, Object, Paused, Vm, meter, object};
use mlua::{Function, ffi};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ffi::c_int;
use std::ops::Bound;

/// `next` looks through this many entries before it needs an index.
const FEW: usize = 16;
/// Comparing this many bytes of keys costs a step.
const BYTES_A_STEP: usize = 32;

impl Item<'_> {
    pub fn order(self, other: Self) -> Ordering {
        let rank = |item: Self| match item {
            Self::Nil => (0, 0, 0),
            Self::Number(_) => (1, 0, 0),
            Self::String(_) => (2, 0, 0),
            Self::Boolean(on) => (3, on.into(), 0),
            Self::Handle(handle) => (4, handle.rank(), 0),
            Self::Object(object) => (5, object.serial(), object.address()),
        };
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.partial_cmp(&b).unwrap_or(Ordering::Greater),
            (Self::String(a), Self::String(b)) => a.bytes().cmp(b.bytes()),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

/// The keys of the large tables that `next` has been used on, by address. The barrier keeps them
/// exact, so each key is alive for as long as it is here.
#[derive(Default)]
pub(super) struct Indexes(RefCell<FxHashMap<usize, BTreeSet<Key>>>);

/// The `'static` is nominal: a key is valid only while its table has that entry.
struct Key(Item<'static>);

impl Key {
    /// # Safety
    /// It is not compared once `item` has been collected.
    unsafe fn new(item: Item) -> Self {
        Self(unsafe { std::mem::transmute::<Item, Item<'static>>(item) })
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.order(other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

impl Indexes {
    pub fn forget(&self, table: usize) {
        self.0.borrow_mut().remove(&table);
    }

    pub fn clear(&self) {
        if !self.0.borrow().is_empty() {
            self.0.take();
        }
    }
}

/// Brings the index of `table` up to date with a write that is about to be made.
///
/// # Safety
/// `key` and `value` are alive.
pub(super) unsafe fn note_write(table: Object, key: Option<Raw>, value: Raw) {
    let (core, mut indexes) = (table.core, table.core.indexes.0.borrow_mut());
    let item = key.map_or(Item::Nil, |key| unsafe { Item::new(core, key) });
    let is_key = !matches!(item, Item::Nil) && item.order(item).is_eq();
    let (Some(index), Some(raw), Some(key)) =
        (indexes.get_mut(&table.address()), table.table(), key.filter(|_| is_key))
    else {
        drop(indexes);
        return table.drop_index();
    };
    unsafe {
        if value.is_nil() {
            index.remove(&Key::new(item));
        } else if matches!(table.get(item), Item::Nil) {
            // Luau's own write could yet fail, so it is made here.
            object::carom_set(core.allocating(), raw, &key, &value);
            index.insert(Key::new(item));
        }
    }
}

impl<'p> Object<'p> {
    /// Its entries, in order.
    pub fn sorted(self) -> Vec<(Item<'p>, Item<'p>)> {
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_unstable_by(|a, b| a.0.order(b.0));
        entries
    }

    /// Counts its entries. A table that is mostly empty is shrunk, so that the next look is quick.
    fn settle(self) -> usize {
        let (count, (listed, others)) = (self.entries().count(), self.room());
        if listed + others > FEW.max(4 * count) {
            let entries = self.sorted();
            self.clear(0, 0);
            entries.into_iter().for_each(|(key, value)| self.set(key, value));
        }
        count
    }

    /// The first key after `after`, or the table's first key if `after` is nil.
    fn next_key(self, after: Item<'p>) -> Option<Item<'p>> {
        if let Some(found) = self.next_nearby(after) {
            return found;
        }
        let indexes = &self.core.indexes.0;
        if self.marks() & INDEXED == 0 || !indexes.borrow().contains_key(&self.address()) {
            self.settle();
            if let Some(found) = self.next_nearby(after) {
                return found;
            }
            // SAFETY, here and below: the index holds only keys that the table does.
            #[allow(clippy::mutable_key_type, reason = "the order rests on what is fixed")]
            let keys = self.entries().map(|(key, _)| unsafe { Key::new(key) }).collect();
            indexes.borrow_mut().insert(self.address(), keys);
            self.change_marks(0, INDEXED);
        }
        let range = (Bound::Excluded(unsafe { Key::new(after) }), Bound::Unbounded);
        Some(indexes.borrow().get(&self.address())?.range(range).next()?.0)
    }

    /// As [`Self::next_key`] without the index. The outer `None` means that the search is too long.
    #[inline]
    fn next_nearby(self, after: Item<'p>) -> Option<Option<Item<'p>>> {
        let (listed, others) = self.room();
        let start = match after {
            Item::Nil => 0,
            Item::Number(number) => (number as usize).min(listed),
            _ => listed,
        };
        let end = listed.min(start + FEW);
        let in_list = (start..end).find(|&index| !matches!(self.listed(index), Item::Nil));
        if others > FEW || (in_list.is_none() && end < listed) {
            return None;
        }
        let later = self.outside_array().map(|(key, _)| key).filter(|key| key.order(after).is_gt());
        Some(later.chain(in_list.map(|i| Item::Number(i as f64 + 1.0))).min_by(|a, b| a.order(*b)))
    }
}

fn charge_for(key: Item) {
    if let Some(bytes) = key.bytes().filter(|bytes| bytes.len() > BYTES_A_STEP) {
        meter::spend(bytes.len() / BYTES_A_STEP);
    }
}

/// Answers a call whose first argument must be a table.
///
/// # Safety
/// Luau is calling a C function on `state`.
#[inline]
unsafe fn answer<const N: usize>(
    state: *mut ffi::lua_State,
    work: impl for<'p> FnOnce(&'p Paused, Object<'p>, Item<'p>) -> [Item<'p>; N],
) -> usize {
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        let Some(core) = Core::of(state) else { return 0 };
        let paused = Paused::new(core);
        let [table, second] = [0, 1].map(|place| paused.item(Thread::argument(state, place)));
        let Some(table) = table.object() else { return 0 };
        for result in work(&paused, table, second) {
            Thread::push(state, result.storable(core));
        }
        N
    }
}

unsafe extern "C-unwind" fn next(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        answer(state, |_, table, after| {
            let is_key = after.order(after).is_eq();
            let key = if is_key { table.next_key(after) } else { None }.unwrap_or(Item::Nil);
            [after, key].into_iter().for_each(charge_for);
            [key, table.get(key)]
        });
        // At the end there is just the one nil.
        let [key, _] = Thread::last(state);
        if key.is_nil() { 1 } else { 2 }
    }
}

/// The `__iter` for `for k, v in t`. Its upvalue is `next`.
unsafe extern "C-unwind" fn iterate(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_pushvalue(state, 1);
    }
    2
}

unsafe extern "C-unwind" fn keys(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        answer(state, |paused, table, _| {
            let (count, list) = (table.settle(), paused.new_table());
            meter::spend(count);
            list.clear(count, 0);
            for (place, (key, _)) in (1u32..).zip(table.sorted()) {
                charge_for(key);
                list.set(Item::Number(place.into()), key);
            }
            [list.into()]
        }) as c_int
    }
}

unsafe extern "C-unwind" fn count(state: *mut ffi::lua_State) -> c_int {
    unsafe { answer(state, |_, table, _| [Item::Number(table.settle() as f64)]) as c_int }
}

impl Vm {
    /// Makes a bare `for` go in order. Gives `next`, a function that lists a table's keys in order,
    /// and one that counts them.
    pub fn install_order(&self) -> mlua::Result<[Function; 3]> {
        let lua = &self.core.lua;
        // SAFETY: each checks its arguments, and the registry keeps `iterate` for good.
        unsafe {
            let next = lua.exec_raw((), |state| {
                ffi::lua_pushcclosured(state, next, c"next".as_ptr(), 0);
                ffi::lua_pushvalue(state, -1);
                ffi::lua_pushcclosure(state, iterate, 1);
                ffi::lua_ref(state, -1);
                [(*self.core.global).iterate] = Thread::last(state);
                ffi::lua_pop(state, 1);
            })?;
            Ok([next, lua.create_c_function(keys)?, lua.create_c_function(count)?])
        }
    }
}
