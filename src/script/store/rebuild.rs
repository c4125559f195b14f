//! From plain data back to Lua's tables.

use super::definitions::Definitions;
use super::frozen_cache::{FrozenCache, worth_sharing};
use crate::data::{self, Definition, Heap};
use crate::physics::{BodyId, JointId, PadId, WallId};
use crate::script::vm::{Handle, Vm};
use mlua::{Lua, RegistryKey, Table, Value};
use serde_json::Value as Json;
use std::collections::HashMap;
use std::sync::Arc;

/// A heap as Lua tables again.
pub struct Rebuilt<'a> {
    lua: &'a Lua,
    /// By place, counted from 1.
    tables: Table,
}

impl<'a> Rebuilt<'a> {
    /// `track` is what `world.track` is to be.
    pub fn new(
        vm: &'a Vm,
        (cache, definitions): (&FrozenCache, &Definitions),
        heap: &Heap,
        track: Option<&Table>,
    ) -> mlua::Result<Self> {
        let lua = &vm.lua;
        let rebuilt = Self { lua, tables: lua.create_table()? };
        let old_cache = cache.0.take();
        let mut reusable: HashMap<_, _> =
            old_cache.values().map(|(table, stored)| (Arc::as_ptr(stored), table)).collect();
        for stored in &heap.tables {
            let fresh = || lua.create_table_with_capacity(stored.list.len(), stored.entries.len());
            let table = reusable.remove(&Arc::as_ptr(stored)).cloned().map_or_else(fresh, Ok)?;
            rebuilt.tables.raw_push(table)?;
        }

        let find = |name: &Definition| {
            let missing = || mlua::Error::runtime(format!("{name} is stored, and cannot be found"));
            definitions.find(name.version, &name.path).ok_or_else(missing)
        };
        let value = |value: &data::Value| match *value {
            data::Value::Definition(ref name) => find(name),
            data::Value::Table(place) => rebuilt.table(place).map(Value::Table),
            data::Value::Track => Ok(track.cloned().map_or(Value::Nil, Value::Table)),
            _ => plain(lua, value),
        };
        for (place, stored) in (0..).zip(&heap.tables) {
            let table = rebuilt.table(place)?;
            if !table.is_readonly() {
                for (index, item) in (1..).zip(&stored.list) {
                    table.raw_seti(index, value(item)?)?;
                }
                for (key, item) in &stored.entries {
                    table.raw_set(plain(lua, key)?, value(item)?)?;
                }
                if let Some(name) = &stored.metatable {
                    table.set_metatable(find(name)?.as_table().cloned())?;
                }
                table.set_readonly(stored.frozen);
            }
            if worth_sharing(stored) {
                cache.0.borrow_mut().insert(table.to_pointer().addr(), (table, stored.clone()));
            }
        }
        let inner_tables = |table: &Arc<data::Table>| {
            let places = table.parts().filter_map(|value| match *value {
                data::Value::Table(place) => heap.tables.get(place as usize),
                _ => None,
            });
            places.collect::<Vec<_>>()
        };
        let frozen = (0..).zip(&heap.tables).filter(|(_, table)| table.frozen);
        if frozen.clone().any(|(_, table)| inner_tables(table).iter().any(|inner| !inner.frozen)) {
            for (place, _) in frozen.filter(|(_, table)| !inner_tables(table).is_empty()) {
                vm.mark_partly_frozen(&rebuilt.table(place)?)?;
            }
        }
        Ok(rebuilt)
    }

    /// The table at `place`, if there is to be one, as a key to keep.
    pub fn root(&self, place: Option<u32>) -> mlua::Result<Option<RegistryKey>> {
        place.map(|place| self.key(place)).transpose()
    }

    pub fn key(&self, place: u32) -> mlua::Result<RegistryKey> {
        self.lua.create_registry_value(self.table(place)?)
    }

    fn table(&self, place: u32) -> mlua::Result<Table> {
        let table: Option<Table> = self.tables.raw_get(f64::from(place) + 1.0)?;
        table.ok_or_else(|| mlua::Error::runtime("a stored table is missing"))
    }
}

/// Any stored value but a table or a function.
pub fn plain(lua: &Lua, value: &data::Value) -> mlua::Result<Value> {
    Ok(match *value {
        data::Value::Boolean(on) => Value::Boolean(on),
        data::Value::Number(number) => Value::Number(number),
        data::Value::String(ref bytes) => Value::String(lua.create_string(bytes)?),
        data::Value::Body(id) => Handle::Body(BodyId(id)).value(),
        data::Value::Pad(id) => Handle::Pad(PadId(id)).value(),
        data::Value::Timer(id) => Handle::Timer(id).value(),
        data::Value::Wall(id) => Handle::Wall(WallId(id)).value(),
        data::Value::Joint(id) => Handle::Joint(JointId(id)).value(),
        data::Value::Table(_) | data::Value::Track | data::Value::Definition(_) => Value::Nil,
    })
}

/// `json` as a table to keep. It is empty unless `json` is an object or an array.
pub fn table_from_json(vm: &Vm, json: &Json) -> mlua::Result<RegistryKey> {
    let table = from_json(&vm.lua, json, false)?.as_table().cloned();
    vm.lua.create_registry_value(table.map_or_else(|| vm.lua.create_table(), Ok)?)
}

/// A `null` is nil.
pub fn from_json(lua: &Lua, json: &Json, frozen: bool) -> mlua::Result<Value> {
    Ok(match json {
        Json::Null => Value::Nil,
        Json::Bool(on) => Value::Boolean(*on),
        Json::Number(number) => number.as_f64().map_or(Value::Nil, Value::Number),
        Json::String(text) => Value::String(lua.create_string(text)?),
        Json::Array(items) => {
            let table = lua.create_table()?;
            for (index, item) in (1..).zip(items) {
                table.raw_seti(index, from_json(lua, item, frozen)?)?;
            }
            table.set_readonly(frozen);
            Value::Table(table)
        }
        Json::Object(members) => {
            let table = lua.create_table()?;
            for (key, member) in members {
                table.raw_set(key.as_str(), from_json(lua, member, frozen)?)?;
            }
            table.set_readonly(frozen);
            Value::Table(table)
        }
    })
}
