//! From Lua's tables to a heap of plain data.

use super::definitions::Definitions;
use super::flaw::{Allowed, Flaw, bad_key, flaw_in};
use super::frozen_cache::{FrozenCache, worth_sharing};
use crate::data::{self, Definition, Heap};
use crate::limits;
use crate::script::vm::{Handle, Vm};
use mlua::{RegistryKey, Table, Value};
use std::collections::HashMap;
use std::sync::Arc;

/// Flaws past this many are found by the next audit.
const MOST_FLAWS: usize = 1000;
const LONG_LIST: usize = 8;

/// How a table was first reached.
struct Link {
    parent: Option<(u32, data::Value)>,
    depth: usize,
}

/// A walk over stored tables. Keys are visited in order, so the heap depends on the data alone and
/// not on how Lua happens to have laid it out.
pub struct Capture<'a> {
    vm: &'a Vm,
    cache: &'a FrozenCache,
    definitions: &'a Definitions,
    allowed: Allowed,
    track: Option<Table>,
    /// The tables found, by place counted from 1. It is in Lua since mlua can hold only so many.
    found: Table,
    places: HashMap<usize, u32>,
    links: Vec<Link>,
    pub flaws: Vec<Flaw>,
    cached: HashMap<usize, (Table, Arc<data::Table>)>,
}

impl<'a> Capture<'a> {
    /// `track` is `world.track`, which is stored by name.
    pub fn new(
        vm: &'a Vm,
        (cache, definitions): (&'a FrozenCache, &'a Definitions),
        track: Option<Table>,
    ) -> mlua::Result<Self> {
        Ok(Self {
            vm,
            cache,
            definitions,
            allowed: Allowed::Everything,
            track,
            found: vm.lua.create_table()?,
            places: HashMap::new(),
            links: Vec::new(),
            flaws: Vec::new(),
            cached: HashMap::new(),
        })
    }

    pub fn allowing(self, allowed: Allowed) -> Self {
        Self { allowed, ..self }
    }

    /// Adds a table to start from, and gives its place in the heap.
    pub fn root(&mut self, key: &RegistryKey) -> mlua::Result<u32> {
        let table: Table = self.vm.lua.registry_value(key)?;
        match self.places.get(&table.to_pointer().addr()) {
            Some(&place) => Ok(place),
            None => self.enqueue(&table, Link { parent: None, depth: 1 }),
        }
    }

    /// Everything that can be reached from the roots.
    pub fn heap(&mut self) -> mlua::Result<Heap> {
        let mut heap = Heap::default();
        while heap.tables.len() < self.links.len() {
            let place = heap.tables.len() as u32;
            let table: Table = self.found.raw_get(place + 1)?;
            let address = table.to_pointer().addr();
            let shared = self.cache.0.borrow().get(&address).map(|(_, stored)| stored.clone());
            let has_handles = |stored: &Arc<data::Table>| {
                use data::Value::{Boolean, Number, String};
                !stored.parts().all(|part| matches!(part, Boolean(_) | Number(_) | String(_)))
            };
            let shared = shared.filter(|s| self.allowed == Allowed::Everything || !has_handles(s));
            let is_cached = shared.is_some();
            let stored = shared.map_or_else(|| self.read(place, &table).map(Arc::new), Ok)?;
            if is_cached || worth_sharing(&stored) && self.flaws.is_empty() {
                self.cached.insert(address, (table, stored.clone()));
            }
            heap.tables.push(stored);
        }
        Ok(heap)
    }

    /// After a walk of the whole game: what it did not reach need not stay in the cache.
    pub fn update_cache(&mut self) {
        self.cache.0.replace(std::mem::take(&mut self.cached));
    }

    /// The keys that lead from its root to `flaw`, such as `.list[2]`.
    pub fn path_to(&self, flaw: &Flaw) -> String {
        let parent = |place: u32| self.links[place as usize].parent.as_ref();
        let line = std::iter::successors(parent(flaw.holder), |(place, _)| parent(*place));
        let mut steps: Vec<String> = line.map(|(_, key)| key.as_step()).collect();
        steps.reverse();
        steps.extend(plain(&flaw.key).map(|key| key.as_step()));
        steps.concat()
    }

    /// Removes the flaw, or the nearest frozen table that holds it. Gives its root.
    pub fn remove(&self, flaw: &Flaw) -> mlua::Result<u32> {
        let (mut place, mut key, mut removed) = (flaw.holder, flaw.key.clone(), false);
        loop {
            let holder: Table = self.found.raw_get(place + 1)?;
            if !removed && !holder.is_readonly() {
                holder.raw_set(&key, Value::Nil)?;
                removed = true;
            }
            let Some((parent, its_key)) = &self.links[place as usize].parent else {
                return Ok(place);
            };
            (place, key) = (*parent, super::rebuild::plain(&self.vm.lua, its_key)?);
        }
    }

    /// Replaces each function, class and metatable that can be reached by its `successor`, if it
    /// has one.
    pub fn replace_definitions(
        &mut self,
        mut successor: impl FnMut(&Definition) -> Option<Value>,
    ) -> mlua::Result<()> {
        let heap = self.heap()?;
        let with_code = (1u32..).zip(&heap.tables).filter(|(_, t)| t.definitions().count() > 0);
        for (place, stored) in with_code {
            let table: Table = self.found.raw_get(place)?;
            table.set_readonly(false);
            if let Some(Value::Table(meta)) = stored.metatable.as_deref().and_then(&mut successor) {
                table.set_metatable(Some(meta))?;
            }
            for (key, value) in stored.pairs() {
                if let data::Value::Definition(old) = value
                    && let Some(new) = successor(old)
                {
                    table.raw_set(super::rebuild::plain(&self.vm.lua, &key)?, new)?;
                }
            }
            table.set_readonly(stored.frozen);
        }
        Ok(())
    }

    fn enqueue(&mut self, table: &Table, link: Link) -> mlua::Result<u32> {
        let place = self.links.len() as u32;
        self.found.raw_set(place + 1, table)?;
        self.places.insert(table.to_pointer().addr(), place);
        self.links.push(link);
        Ok(place)
    }

    fn read(&mut self, place: u32, table: &Table) -> mlua::Result<data::Table> {
        let mut stored = data::Table { frozen: table.is_readonly(), ..Default::default() };
        if self.allowed.takes_code() {
            stored.metatable = self.definitions.of_metatable(table);
        }
        // Large data is mostly of this sort, which can be read many times quicker.
        if table.raw_len() >= LONG_LIST
            && let Some(numbers) = self.vm.numbers(table)?
        {
            stored.list = numbers.into_iter().map(data::Value::Number).collect();
            return Ok(stored);
        }
        // Inner tables get their places below, once the keys are in order.
        let mut entries = Vec::new();
        table.for_each(|key: Value, value: Value| {
            let refusal = self.allowed.refusal(&key).or_else(|| self.allowed.refusal(&value));
            match (plain(&key), refusal) {
                (Some(stored), None) => entries.push((stored, plain(&value))),
                (_, Some(what)) => self.flaw(place, key, value, what),
                (None, _) => self.flaw(place, key.clone(), value, bad_key(&key)),
            }
            Ok(())
        })?;
        entries.sort_by(|a, b| a.0.order(&b.0));
        for (key, value) in entries {
            let value =
                value.map_or_else(|| self.inner(place, table, &key), |value| Ok(Some(value)))?;
            match value {
                Some(value) if key == data::Value::Number(stored.list.len() as f64 + 1.0) => {
                    stored.list.push(value);
                }
                Some(value) => stored.entries.push((key, value)),
                None => {}
            }
        }
        Ok(stored)
    }

    /// The table or the function at `holder[key]`, unless it is a flaw.
    fn inner(
        &mut self,
        place: u32,
        holder: &Table,
        key: &data::Value,
    ) -> mlua::Result<Option<data::Value>> {
        let lua_key = super::rebuild::plain(&self.vm.lua, key)?;
        let value: Value = holder.raw_get(&lua_key)?;
        if let Some(&known) = self.places.get(&value.to_pointer().addr()) {
            return Ok(Some(data::Value::Table(known)));
        }
        if self.track.is_some() && self.track.as_ref() == value.as_table() {
            return Ok(Some(data::Value::Track));
        }
        if self.allowed.takes_code()
            && let Some(name) = self.definitions.of_code(&value)
        {
            return Ok(Some(data::Value::Definition(name)));
        }
        let depth = self.links[place as usize].depth + 1;
        let what = match (flaw_in(self.definitions, &value), &value) {
            (Some(what), _) => what.to_owned(),
            (None, Value::Table(table)) if depth <= limits::NESTING => {
                let link = Link { parent: Some((place, key.clone())), depth };
                return Ok(Some(data::Value::Table(self.enqueue(table, link)?)));
            }
            _ => format!("tables nested past the limit of {} levels", limits::NESTING),
        };
        self.flaw(place, lua_key, value, what);
        Ok(None)
    }

    fn flaw(&mut self, holder: u32, key: Value, value: Value, what: String) {
        if self.flaws.len() < MOST_FLAWS {
            self.flaws.push(Flaw { holder, key, value, what });
        }
    }
}

/// `value` if it can be stored and is not a table.
pub fn plain(value: &Value) -> Option<data::Value> {
    Some(match (value, Handle::of(value)) {
        (&Value::Boolean(on), _) => data::Value::Boolean(on),
        (&Value::Integer(number), _) => data::Value::Number(number as f64),
        (&Value::Number(number), _) => data::Value::Number(number),
        (Value::String(text), _) => data::Value::String((*text.as_bytes()).into()),
        (_, Some(Handle::Body(id))) => data::Value::Body(id.0),
        (_, Some(Handle::Pad(id))) => data::Value::Pad(id.0),
        (_, Some(Handle::Timer(id))) => data::Value::Timer(id),
        (_, Some(Handle::Wall(id))) => data::Value::Wall(id.0),
        (_, Some(Handle::Joint(id))) => data::Value::Joint(id.0),
        _ => return None,
    })
}
