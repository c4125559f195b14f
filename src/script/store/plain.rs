//! Plain data: tables that can leave the game, with no code in them.

use super::convert::{Filler, Reader};
use super::definitions::Definitions;
use super::walk::{Walk, step_between};
use crate::data::{self, Definition, Heap};
use crate::script::vm::{Item, Kind, Object, Paused, Vm};
use mlua::{Lua, RegistryKey, Value};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

/// What a table may hold besides numbers, strings, booleans and tables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Allowed {
    /// Functions and objects, but no handles: for data that outlives the scene.
    Code,
    /// Handles, but no code: for a reference, which reloads do not update, or another Lua state.
    Handles,
    /// Neither: for data that outlives the program.
    Nothing,
}

/// An entry that is not allowed where it is.
pub struct Flaw<'p> {
    /// From the root to the table that has the entry.
    pub way: Vec<Object<'p>>,
    pub key: Item<'p>,
    /// The path to it, what it is, and what to do instead.
    pub complaint: String,
}

impl Allowed {
    /// The entries that `walk` has met and that are not allowed.
    pub fn flaws<'p>(self, walk: &Walk<'p>) -> impl Iterator<Item = Flaw<'p>> {
        walk.entered().flat_map(move |(place, holder)| {
            holder.entries().filter_map(move |(key, value)| {
                let what = self.refusal(key, true).or_else(|| self.refusal(value, false))?;
                let path = walk.path_to(place) + &step_between(holder, value);
                Some(Flaw {
                    way: walk.way_to(place),
                    key,
                    complaint: format!("{path} holds {what}"),
                })
            })
        })
    }

    pub fn enters(self, object: Object) -> bool {
        self == Self::Code || object.kind() == Kind::Table && object.metatable().is_none()
    }

    fn refusal(self, item: Item, is_key: bool) -> Option<String> {
        let what = match item {
            Item::Handle(handle) if self != Self::Handles => {
                return Some(format!(
                    "{handle}, which ends with its scene; keep its name or its numbers"
                ));
            }
            Item::Object(object) if object.kind() == Kind::Coroutine => "a coroutine",
            Item::Object(object) if !self.enters(object) => "an object or a function",
            Item::Object(_) if is_key && self != Self::Code => "a table as a key",
            _ => return None,
        };
        Some(match self {
            Self::Code => format!("{what}, which cannot be saved"),
            Self::Handles => format!("{what}, but only handles and plain data can be passed on"),
            Self::Nothing => {
                format!("{what}, but only plain data outlives the program; keep its fields")
            }
        })
    }
}

/// The table `root` as plain data, without what is not `allowed`, and a complaint about any of that.
pub fn plain_data(root: Object, allowed: Allowed) -> (Heap, Option<String>) {
    let walk = Walk::new([root], |object| object == root || allowed.enters(object));
    let complaint = allowed.flaws(&walk).map(|flaw| flaw.complaint).min();
    let heap = read(&walk, allowed == Allowed::Nothing, |object, mut stored| {
        stored.entries.retain(|(key, _)| key.place().is_none());
        let frozen = stored.frozen || allowed == Allowed::Handles;
        (object == root || allowed.enters(object)).then_some(data::Object {
            frozen,
            serial: 0,
            ..stored
        })
    });
    (heap, complaint)
}

/// All that `root` holds, to be shown: a class or a function is only named.
pub fn report_data(root: Object, definitions: &Definitions) -> Heap {
    let is_data = |object: Object| object == root || !definitions.is_code(object);
    let walk = Walk::new([root], |object| object.kind() == Kind::Table && is_data(object));
    read(&walk, false, |object, stored| {
        if object.kind() == Kind::Table && is_data(object) {
            return Some(stored);
        }
        let nameless =
            || Definition { file: String::new(), version: 0, path: vec!["function".into()] };
        let name = definitions.name(object).unwrap_or_else(|| nameless().into());
        Some(data::Object { serial: object.serial(), ..data::Object::named(name) })
    })
}

/// The compact heap of what has been met. Each object is as `adjust` gives it, or is left out.
fn read<'p>(
    walk: &Walk<'p>,
    skips_handles: bool,
    adjust: impl Fn(Object<'p>, data::Object) -> Option<data::Object>,
) -> Heap {
    let kept = walk.objects().filter(|&object| adjust(object, data::Object::default()).is_some());
    let kept: Vec<_> = kept.collect();
    let places: FxHashMap<usize, u32> =
        kept.iter().map(|object| object.address()).zip(0..).collect();
    let mut reader = Reader::default();
    reader.skips_handles = skips_handles;
    let objects = kept.into_iter().filter_map(|object| {
        let stored = reader.read(object, |held| places.get(&held.address()).copied());
        adjust(object, data::Object { metatable: None, ..stored })
    });
    objects.collect::<Heap>().compact([&mut 0])
}

/// A new table of plain data, which can be written to even if what it holds is frozen.
pub fn from_plain<'p>(paused: &'p Paused, heap: &Heap) -> Object<'p> {
    let tables: Vec<Object> = heap.objects().map(|_| paused.new_table()).collect();
    let mut filler = Filler::new(paused);
    for (&table, stored) in tables.iter().zip(heap.objects()) {
        filler.fill(table, stored, |place| tables.get(place as usize).copied());
    }
    let root = tables.first().copied().unwrap_or_else(|| paused.new_table());
    root.set_frozen(false);
    root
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
