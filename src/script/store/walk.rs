//! Reading every table that the roots of a [`Capture`] reach.

use super::capture::{Capture, Link};
use super::flaw::{Allowed, Flaw, bad_key, flaw_in};
use super::frozen_cache::worth_sharing;
use crate::data::{self, Heap};
use crate::limits;
use crate::script::vm::{Handle, Peek, Seen, TableView};
use mlua::{Table, Value};
use std::collections::hash_map::Entry;
use std::sync::Arc;

/// Flaws past this many are found by the next audit.
const MOST_FLAWS: usize = 1000;

/// `roots` lists the capture's roots by place, counted from 1.
pub(super) fn heap<'v>(
    capture: &mut Capture,
    peek: Peek<'v>,
    roots: TableView<'v>,
) -> mlua::Result<Heap> {
    let mut tables = vec![roots; capture.links.len()];
    for entry in roots.entries() {
        if let (Seen::Number(place), Seen::Table(root)) = entry {
            tables[place as usize - 1] = root;
        }
    }
    // The collector could free what a weak root holds. No other weak table is looked inside.
    let any_weak = tables.iter().any(|root| root.metatable().is_some_and(TableView::makes_weak));
    let lua = any_weak.then_some(&capture.vm.lua).inspect(|lua| lua.gc_stop());
    let heap = Walk { capture, peek, tables, entries: Vec::new() }.heap();
    lua.inspect(|lua| lua.gc_restart());
    heap
}

struct Walk<'a, 'c, 'v> {
    capture: &'c mut Capture<'a>,
    peek: Peek<'v>,
    /// By place.
    tables: Vec<TableView<'v>>,
    /// Room for those of one table.
    entries: Vec<(data::Value, Seen<'v>)>,
}

impl<'v> Walk<'_, '_, 'v> {
    fn heap(mut self) -> mlua::Result<Heap> {
        let mut heap = Heap::default();
        while let Some(&table) = self.tables.get(heap.tables.len()) {
            let place = heap.tables.len() as u32;
            let shared = self.shared(table);
            let is_cached = shared.is_some();
            let stored = shared.map_or_else(|| self.read(place, table).map(Arc::new), Ok)?;
            if is_cached || worth_sharing(&stored) && self.capture.flaws.is_empty() {
                let kept = self.keep(place)?;
                self.capture.cached.insert(table.address(), (kept, stored.clone()));
            } else if stored.definitions().next().is_some() {
                self.keep(place)?;
            }
            heap.tables.push(stored);
        }
        Ok(heap)
    }

    /// What the last snapshot had for `table`, if that cannot have changed and is allowed here.
    fn shared(&self, table: TableView) -> Option<Arc<data::Table>> {
        use data::Value::{Boolean, Number, String};
        let cache = table.is_read_only().then(|| self.capture.cache.0.borrow())?;
        let (_, stored) = cache.get(&table.address())?;
        let is_plain =
            || stored.parts().all(|part| matches!(part, Boolean(_) | Number(_) | String(_)));
        (self.capture.allowed == Allowed::Everything || is_plain()).then(|| stored.clone())
    }

    /// Lets the table at `place` be found after the walk.
    fn keep(&self, place: u32) -> mlua::Result<Table> {
        let table = self.peek.value(Seen::Table(self.tables[place as usize]))?;
        self.capture.found.raw_set(place + 1, &table)?;
        self.capture.vm.lua.unpack(table)
    }

    fn read(&mut self, place: u32, table: TableView<'v>) -> mlua::Result<data::Table> {
        let mut stored = data::Table { frozen: table.is_read_only(), ..Default::default() };
        if self.capture.allowed.takes_code() {
            stored.metatable = table.metatable().and_then(|m| self.capture.definitions.of_class(m));
        }
        // Inner tables get their places below, once the keys are in order.
        let mut entries = std::mem::take(&mut self.entries);
        for (key, value) in table.entries() {
            match (plain_seen(key), self.refusal([key, value])?) {
                (Some(key), None) => entries.push((key, value)),
                (_, Some(what)) => self.flaw(place, [key, value], what)?,
                (None, _) => self.flaw(place, [key, value], bad_key(&self.peek.value(key)?))?,
            }
        }
        entries.sort_by(|a, b| a.0.order(&b.0));
        let listed =
            entries.iter().take_while(|(key, _)| matches!(key, data::Value::Number(_))).count();
        stored.list.reserve_exact(listed);
        stored.entries.reserve_exact(entries.len() - listed);
        for (key, value) in entries.drain(..) {
            let value = match plain_seen(value) {
                None => self.inner(place, &key, value)?,
                plain => plain,
            };
            match value {
                Some(value) if key == data::Value::Number(stored.list.len() as f64 + 1.0) => {
                    stored.list.push(value);
                }
                Some(value) => stored.entries.push((key, value)),
                None => {}
            }
        }
        self.entries = entries;
        Ok(stored)
    }

    /// Why an entry is not allowed here, though a snapshot could hold it.
    fn refusal(&self, entry: [Seen<'v>; 2]) -> mlua::Result<Option<String>> {
        let allowed = self.capture.allowed;
        for part in entry.into_iter().filter(|_| allowed != Allowed::Everything) {
            if !matches!(part, Seen::Boolean(_) | Seen::Number(_) | Seen::String(_))
                && let Some(what) = allowed.refusal(&self.peek.value(part)?)
            {
                return Ok(Some(what));
            }
        }
        Ok(None)
    }

    /// The table or the function that is under `key` at `place`, unless it is a flaw.
    fn inner(
        &mut self,
        place: u32,
        key: &data::Value,
        value: Seen<'v>,
    ) -> mlua::Result<Option<data::Value>> {
        let Capture { definitions, allowed, track, places, links, .. } = &mut *self.capture;
        let code = |address| definitions.code_at(address).filter(|_| allowed.takes_code());
        let depth = links[place as usize].depth + 1;
        let stored = match value {
            Seen::Function(function) => code(function.address()).map(data::Value::Definition),
            Seen::Table(table) if Some(table.address()) == *track => Some(data::Value::Track),
            Seen::Table(table) => match (places.entry(table.address()), code(table.address())) {
                (Entry::Occupied(known), _) => Some(data::Value::Table(*known.get())),
                (_, Some(name)) => Some(data::Value::Definition(name)),
                (Entry::Vacant(new), None) => {
                    let is_class = |meta| definitions.of_class(meta).is_some();
                    (depth <= limits::NESTING && table.metatable().is_none_or(is_class)).then(
                        || {
                            self.tables.push(table);
                            links.push(Link { parent: Some((place, key.clone())), depth });
                            data::Value::Table(*new.insert(links.len() as u32 - 1))
                        },
                    )
                }
            },
            _ => None,
        };
        if stored.is_none() {
            let too_deep = || format!("tables nested past the limit of {} levels", limits::NESTING);
            let what = flaw_in(definitions, &self.peek.value(value)?);
            let key = super::rebuild::plain(&self.capture.vm.lua, key)?;
            self.note(
                place,
                key,
                self.peek.value(value)?,
                what.map_or_else(too_deep, str::to_owned),
            )?;
        }
        Ok(stored)
    }

    fn flaw(&mut self, holder: u32, [key, value]: [Seen<'v>; 2], what: String) -> mlua::Result<()> {
        self.note(holder, self.peek.value(key)?, self.peek.value(value)?, what)
    }

    /// Removing the flaw may change any table on the way to it.
    fn note(&mut self, holder: u32, key: Value, value: Value, what: String) -> mlua::Result<()> {
        if self.capture.flaws.len() < MOST_FLAWS {
            self.capture.flaws.push(Flaw { holder, key, value, what });
            let parent = |&place: &u32| Some(self.capture.links[place as usize].parent.as_ref()?.0);
            std::iter::successors(Some(holder), parent)
                .try_for_each(|at| self.keep(at).map(drop))?;
        }
        Ok(())
    }
}

/// `value` if it can be stored and is not a table.
pub fn plain(value: &Value) -> Option<data::Value> {
    match *value {
        Value::Boolean(on) => plain_seen(Seen::Boolean(on)),
        Value::Integer(number) => plain_seen(Seen::Number(number as f64)),
        Value::Number(number) => plain_seen(Seen::Number(number)),
        Value::String(ref text) => plain_seen(Seen::String(&text.as_bytes())),
        _ => plain_seen(Seen::Handle(Handle::of(value)?)),
    }
}

#[inline]
fn plain_seen(value: Seen) -> Option<data::Value> {
    Some(match value {
        Seen::Boolean(on) => data::Value::Boolean(on),
        Seen::Number(number) => data::Value::Number(number),
        Seen::String(bytes) => data::Value::String(bytes.into()),
        Seen::Handle(Handle::Body(id)) => data::Value::Body(id.0),
        Seen::Handle(Handle::Pad(id)) => data::Value::Pad(id.0),
        Seen::Handle(Handle::Timer(id)) => data::Value::Timer(id),
        Seen::Handle(Handle::Wall(id)) => data::Value::Wall(id.0),
        Seen::Handle(Handle::Joint(id)) => data::Value::Joint(id.0),
        _ => return None,
    })
}
