//! From Lua's tables to a heap of plain data.

use super::definitions::Definitions;
use super::flaw::{Allowed, Flaw};
use super::frozen_cache::FrozenCache;
use super::walk::{self, plain};
use crate::data::{self, Definition, Heap};
use crate::script::vm::Vm;
use mlua::{RegistryKey, Table, Value};
use rustc_hash::FxHashMap;
use std::collections::HashMap;
use std::sync::Arc;

/// How a table was first reached.
pub(super) struct Link {
    pub parent: Option<(u32, data::Value)>,
    pub depth: usize,
}

/// A walk over stored tables. Keys are visited in order, so the heap depends on the data alone and
/// not on how Lua happens to have laid it out.
pub struct Capture<'a> {
    pub(super) vm: &'a Vm,
    pub(super) cache: &'a FrozenCache,
    pub(super) definitions: &'a Definitions,
    pub(super) allowed: Allowed,
    /// The address of `world.track`.
    pub(super) track: Option<usize>,
    /// The roots, and the other tables that may have to be changed, by place counted from 1. It is in
    /// Lua since mlua can hold only so many.
    pub(super) found: Table,
    pub(super) places: FxHashMap<usize, u32>,
    pub(super) links: Vec<Link>,
    pub flaws: Vec<Flaw>,
    pub(super) cached: HashMap<usize, (Table, Arc<data::Table>)>,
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
            track: track.map(|track| track.to_pointer().addr()),
            found: vm.lua.create_table()?,
            places: FxHashMap::default(),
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
        let next = self.links.len() as u32;
        let place = *self.places.entry(table.to_pointer().addr()).or_insert(next);
        if place == next {
            self.links.push(Link { parent: None, depth: 1 });
            self.found.raw_set(place + 1, table)?;
        }
        Ok(place)
    }

    /// Everything that can be reached from the roots. A capture gives it once.
    pub fn heap(&mut self) -> mlua::Result<Heap> {
        let vm = self.vm;
        let found = vm.lua.create_registry_value(&self.found)?;
        let heap = vm.peek(|peek| {
            peek.table(&found).map_or(Ok(Heap::default()), |roots| walk::heap(self, peek, roots))
        });
        vm.lua.remove_registry_value(found)?;
        heap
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
}
