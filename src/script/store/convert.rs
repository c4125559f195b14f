//! One object, from Lua to data and back.

use crate::data::{self, Value};
use crate::physics::{BodyId, JointId, PadId, WallId};
use crate::script::vm::{Handle, Item, Object, Paused};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// `item`, if it can be stored and is no object.
#[inline]
pub fn plain_value(item: Item) -> Option<Value> {
    Some(match item {
        Item::Boolean(on) => Value::Boolean(on),
        Item::Number(number) => Value::Number(number),
        Item::String(text) => Value::String(Arc::new(text.bytes().to_vec())),
        Item::Handle(Handle::Body(id)) => Value::Body(id.0),
        Item::Handle(Handle::Pad(id)) => Value::Pad(id.0),
        Item::Handle(Handle::Timer(id)) => Value::Timer(id),
        Item::Handle(Handle::Wall(id)) => Value::Wall(id.0),
        Item::Handle(Handle::Joint(id)) => Value::Joint(id.0),
        Item::Nil | Item::Handle(Handle::Hit) | Item::Object(_) => return None,
    })
}

/// Reads objects into plain data. A string that it meets again shares one copy of the bytes.
#[derive(Default)]
pub(super) struct Reader {
    /// By the address in Lua, with the last round in which that was known to hold these bytes.
    strings: FxHashMap<usize, (Arc<Vec<u8>>, u64)>,
    round: u64,
    pub skips_handles: bool,
}

impl Reader {
    /// To be called in each new pause, since the collector may have reused addresses.
    pub fn begin(&mut self) {
        self.round += 1;
    }

    /// Forgets the strings that no snapshot holds.
    pub fn prune(&mut self) {
        self.strings.retain(|_, (text, _)| Arc::strong_count(text) > 1);
    }

    /// An entry that holds an object for which there is no `place` is left out.
    pub fn read<'p>(
        &mut self,
        object: Object<'p>,
        mut place: impl FnMut(Object<'p>) -> Option<u32>,
    ) -> data::Object {
        let mut value = |item: Item<'p>| match item {
            Item::Object(held) => place(held).map(Value::Object),
            Item::String(text) => Some(Value::String(self.string(text))),
            Item::Handle(_) if self.skips_handles => None,
            _ => plain_value(item),
        };
        // Luau keeps all that comes before the first gap in its array.
        let (room, _) = object.room();
        let mut list = Vec::with_capacity(room);
        list.extend((0..room).map_while(|index| value(object.listed(index))));
        let mut entries = Vec::new();
        for (key, item) in object.entries_after(list.len()) {
            match (key, value(item)) {
                (Item::Number(key), Some(item)) if key == list.len() as f64 + 1.0 => {
                    list.push(item)
                }
                (_, Some(item)) => entries.extend(value(key).map(|key| (key, item))),
                (_, None) => {}
            }
        }
        list.shrink_to_fit();
        entries.shrink_to_fit();
        let metatable = object.metatable().and_then(place);
        let (frozen, serial) = (object.is_frozen(), object.serial());
        data::Object { kind: data::Kind::Table, list, entries, metatable, frozen, serial }
    }

    fn string(&mut self, text: Object) -> Arc<Vec<u8>> {
        let (known, round) = self.strings.entry(text.address()).or_default();
        if std::mem::replace(round, self.round + 1) != self.round + 1 && **known != text.bytes() {
            *known = Arc::new(text.bytes().to_vec());
        }
        known.clone()
    }
}

/// Fills objects, and makes each string once.
pub(super) struct Filler<'p> {
    paused: &'p Paused<'p>,
    strings: FxHashMap<*const Vec<u8>, Item<'p>>,
}

impl<'p> Filler<'p> {
    pub fn new(paused: &'p Paused) -> Self {
        Self { paused, strings: FxHashMap::default() }
    }

    /// Makes `object` hold what `stored` does. `at` gives the object at a place.
    pub fn fill(
        &mut self,
        object: Object<'p>,
        stored: &data::Object,
        at: impl Fn(u32) -> Option<Object<'p>>,
    ) {
        let mut item = |value: &Value| match *value {
            Value::Boolean(on) => Item::Boolean(on),
            Value::Number(number) => Item::Number(number),
            Value::String(ref text) => {
                *self.strings.entry(Arc::as_ptr(text)).or_insert_with(|| self.paused.string(text))
            }
            Value::Body(id) => Item::Handle(Handle::Body(BodyId(id))),
            Value::Pad(id) => Item::Handle(Handle::Pad(PadId(id))),
            Value::Timer(id) => Item::Handle(Handle::Timer(id)),
            Value::Wall(id) => Item::Handle(Handle::Wall(WallId(id))),
            Value::Joint(id) => Item::Handle(Handle::Joint(JointId(id))),
            Value::Object(place) => at(place).map_or(Item::Nil, Item::Object),
        };
        object.clear(stored.list.len(), stored.entries.len());
        for (key, value) in (1u32..).zip(&stored.list) {
            object.set(Item::Number(key.into()), item(value));
        }
        for (key, value) in &stored.entries {
            object.set(item(key), item(value));
        }
        object.set_metatable(stored.metatable.and_then(&at));
        object.set_frozen(stored.frozen);
    }
}
