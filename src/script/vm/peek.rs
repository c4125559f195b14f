//! Reading Lua's tables where they lie, many times quicker than through mlua.

use super::layout::{self, Slot, Thread};
use super::{Arg, Handle, Vm};
use crate::physics::prefetch::prefetch;
use mlua::{RegistryKey, Value, ffi};
use std::marker::PhantomData;

/// A value that has been peeked at.
#[derive(Clone, Copy)]
pub enum Seen<'a> {
    Boolean(bool),
    Number(f64),
    String(&'a [u8]),
    Handle(Handle),
    Table(TableView<'a>),
    Function(Opaque<'a>),
    Other(Opaque<'a>),
}

/// A value that is not looked into.
#[derive(Clone, Copy)]
pub struct Opaque<'a>(pub(super) Slot, PhantomData<&'a Vm>);

impl Opaque<'_> {
    pub fn address(self) -> usize {
        self.0.pointer::<()>().addr()
    }
}

/// A table, for as long as [`Vm::peek`] lasts.
#[derive(Clone, Copy)]
pub struct TableView<'a>(pub(super) *const layout::Table, PhantomData<&'a Vm>);

/// Gives views of the tables in the registry.
#[derive(Clone, Copy)]
pub struct Peek<'a>(&'a Vm);

impl Vm {
    /// `look` must run no script, and change no table that it is looking at.
    #[inline]
    pub fn peek<T>(&self, look: impl for<'a> FnOnce(Peek<'a>) -> T) -> T {
        look(Peek(self))
    }

    /// Starts to load the table under `soon`, and the entries of the one under `next`.
    #[inline(always)]
    pub fn prefetch(&self, soon: &RegistryKey, next: &RegistryKey) {
        // SAFETY: both tables are alive, and a table always has a node.
        self.peek(|peek| unsafe {
            if let Some(table) = peek.table(soon) {
                prefetch(&(*table.0).read_only);
                prefetch(&(*table.0).nodes);
            }
            peek.table(next).inspect(|table| prefetch(&*(*table.0).nodes));
        });
    }

    /// Whether `key` holds a table with nothing in it.
    #[inline]
    pub fn is_empty(&self, key: &RegistryKey) -> bool {
        self.peek(|peek| peek.table(key).is_some_and(|table| table.entries().next().is_none()))
    }
}

impl<'a> Peek<'a> {
    #[inline]
    pub fn at(self, key: &RegistryKey) -> Option<Seen<'a>> {
        // SAFETY: the registry keeps the value alive.
        unsafe { see(&self.0.slot(Arg::Registry(key))) }
    }

    #[inline]
    pub fn table(self, key: &RegistryKey) -> Option<TableView<'a>> {
        if let Seen::Table(table) = self.at(key)? { Some(table) } else { None }
    }

    /// `seen` in mlua's form, which outlasts the peek.
    pub fn value(self, seen: Seen<'a>) -> mlua::Result<Value> {
        let slot = match seen {
            Seen::String(bytes) => return self.0.lua.create_string(bytes).map(Value::String),
            Seen::Boolean(on) => Slot::boolean(on),
            Seen::Number(number) => Slot::number(number),
            Seen::Handle(handle) => Slot::handle(handle),
            Seen::Table(table) => Slot::table(table.0),
            Seen::Function(opaque) | Seen::Other(opaque) => opaque.0,
        };
        // SAFETY: `exec_raw` gives room on the stack, and the registry reaches the value.
        unsafe { self.0.lua.exec_raw((), |state| Thread::push(state, slot)) }
    }
}

/// `None` for nil.
///
/// # Safety
/// The value lives, unchanged, for `'a`.
#[inline]
pub(super) unsafe fn see<'a>(slot: &Slot) -> Option<Seen<'a>> {
    let opaque = Opaque(*slot, PhantomData);
    Some(unsafe {
        match slot.tag() {
            ffi::LUA_TNUMBER => Seen::Number(slot.as_number()?),
            ffi::LUA_TNIL => return None,
            ffi::LUA_TSTRING => Seen::String(slot.as_text()?),
            ffi::LUA_TTABLE => Seen::Table(TableView(slot.pointer(), PhantomData)),
            ffi::LUA_TBOOLEAN => Seen::Boolean(slot.as_boolean()?),
            ffi::LUA_TLIGHTUSERDATA => slot.as_handle().map_or(Seen::Other(opaque), Seen::Handle),
            ffi::LUA_TFUNCTION => Seen::Function(opaque),
            _ => Seen::Other(opaque),
        }
    })
}

// SAFETY, throughout: a table keeps alive all that it holds, and Luau moves nothing. Only
// `Peek::value` lets the collector run, so it must be stopped if a weak table is being looked at.
impl<'a> TableView<'a> {
    pub fn address(self) -> usize {
        self.0.addr()
    }

    pub fn is_read_only(self) -> bool {
        unsafe { (*self.0).read_only & 1 != 0 }
    }

    pub fn metatable(self) -> Option<Self> {
        let meta = unsafe { (*self.0).metatable };
        (!meta.is_null()).then_some(Self(meta, PhantomData))
    }

    /// Whether, as a metatable, it lets the collector take entries out of a table.
    pub fn makes_weak(self) -> bool {
        self.outside_array().any(|(key, _)| matches!(key, Seen::String(b"__mode")))
    }

    /// Luau keeps the values at 1 to this apart from the others. It depends on how the table grew.
    #[inline]
    pub fn array_size(self) -> usize {
        unsafe { (*self.0).array_size as usize }
    }

    /// Those values, with nil in the gaps.
    #[inline]
    pub fn array(self) -> &'a [Slot] {
        match self.array_size() {
            0 => &[],
            size => unsafe { std::slice::from_raw_parts((*self.0).array, size) },
        }
    }

    /// How many entries it has room for.
    #[inline]
    pub fn room(self) -> usize {
        self.array_size() + (1 << unsafe { (*self.0).node_bits })
    }

    /// The value at `key`, if that is in the array.
    #[inline]
    pub fn in_array(self, key: usize) -> Option<Seen<'a>> {
        let place = key.checked_sub(1).filter(|&place| place < self.array_size())?;
        unsafe { see(&*(*self.0).array.add(place)) }
    }

    /// The keys and values that are not in the array, in no fixed order.
    #[inline]
    pub fn outside_array(self) -> impl Iterator<Item = (Seen<'a>, Seen<'a>)> {
        let nodes =
            unsafe { std::slice::from_raw_parts((*self.0).nodes, 1 << (*self.0).node_bits) };
        // The key of an entry that has been removed may be dead, so the value comes first.
        nodes.iter().filter_map(|node| unsafe {
            let value = see(&node.value)?;
            Some((see(&node.key())?, value))
        })
    }

    /// All its keys and values, in no fixed order.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Seen<'a>, Seen<'a>)> {
        let listed = move |key| Some((Seen::Number(key as f64), self.in_array(key)?));
        (1..self.array_size() + 1).filter_map(listed).chain(self.outside_array())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::BodyId;

    fn text(value: Seen) -> String {
        match value {
            Seen::Boolean(on) => on.to_string(),
            Seen::Number(number) => number.to_string(),
            Seen::String(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            Seen::Handle(handle) => handle.to_string(),
            Seen::Table(table) => {
                let pair = |(key, value)| format!("{}={}", text(key), text(value));
                let mut pairs: Vec<_> = table.entries().map(pair).collect();
                pairs.sort();
                pairs.extend(table.metatable().map(|meta| text(Seen::Table(meta))));
                pairs.extend(table.is_read_only().then(|| "frozen".to_owned()));
                format!("{{{}}}", pairs.join(" "))
            }
            Seen::Function(_) => "function".to_owned(),
            Seen::Other(_) => "other".to_owned(),
        }
    }

    #[test]
    fn a_table_is_seen_as_lua_made_it() {
        let vm = Vm::new().unwrap();
        let code =
            "local t = { 1.5, false, nil, 'word', gone = 1, [true] = ..., f = print, [-2] = {},
            co = coroutine.create(print), own = table.freeze(setmetatable({ 7 }, { a = 'b' })) }
            t.gone = nil return t";
        let table: mlua::Table = vm.lua.load(code).call(Handle::Body(BodyId(9))).unwrap();
        let key = vm.lua.create_registry_value(&table).unwrap();
        vm.peek(|peek| {
            let view = peek.table(&key).unwrap();
            assert_eq!(view.address(), table.to_pointer().addr());
            assert_eq!(
                text(Seen::Table(view)),
                "{-2={} 1=1.5 2=false 4=word co=other f=function own={1=7 {a=b} frozen} true=body 9}"
            );
        });
    }
}
