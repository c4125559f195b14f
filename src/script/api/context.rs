//! What the functions of the API can reach, and how they are defined.

use super::drawing::Drawing;
use super::map::MapCache;
use super::track_cache::TrackCache;
use crate::message::{Cue, Signals};
use crate::script::code::{Bundle, Code, fault_at};
use crate::script::runtime::{Rights, Runtime, hidden_metatable};
use crate::script::state::{Entity, State, Status};
use crate::script::values::{self, describe, keys_of, refuse};
use crate::script::vm::{Handle, Mark, Scalar, Writer};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, RegistryKey, Table, Value};
use std::cell::{Ref, RefCell};
use std::rc::{Rc, Weak};

/// What making something costs, in steps, beyond reading its table.
pub const MAKING_COST: usize = 50;

/// Every function of the API is given this. None of them calls a hook.
pub struct Api {
    pub runtime: Rc<Runtime>,
    pub code: Rc<Code>,
    pub state: Rc<RefCell<State>>,
    /// Present while `draw` hooks run.
    pub drawing: RefCell<Option<Drawing>>,
    /// The sounds that have been asked for, and not yet taken.
    pub cues: RefCell<Vec<Cue>>,
    /// What has been plotted since the last tick began.
    pub signals: RefCell<Signals>,
    pub tracks: TrackCache,
    pub maps: MapCache,
    /// `world.track`, whichever track is in use, so that scripts may keep it.
    pub track: Table,
    /// The globals of console lines.
    pub console: Table,
    pub(super) me: Weak<Self>,
}

impl Api {
    pub fn status(&self) -> Ref<'_, Status> {
        Ref::map(self.state.borrow(), |state| &state.status)
    }

    /// Shows an error that points at the caller's line, though the caller goes on.
    pub fn report_at_caller(&self, message: String) {
        let sources = self.code.sources();
        let caller = self.runtime.vm.lua.inspect_stack(1, |frame| {
            let file = sources.get(frame.source().source?.strip_prefix('@')?)?;
            Some((file, frame.current_line()?))
        });
        self.code.report_unowned(match caller.flatten() {
            Some((file, line)) => fault_at(file, line as u32, message),
            None => Bundle::gather(&sources, &self.status().scene_path(), 0).fault(1, message),
        });
    }
}

/// `body` as a Lua function.
pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
    api: &Api,
    body: impl Fn(&Api, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    api.runtime.function(&api.me, move |api, args| api.runtime.vm.host_work(|| body(api, args)))
}

/// The names in the table `owner`, with those that its metatable has `computed`.
pub fn known_keys(owner: &Value, computed: &[&str]) -> Vec<String> {
    let mut names = owner.as_table().and_then(|table| keys_of(table).ok()).unwrap_or_default();
    names.extend(computed.iter().map(|&name| name.to_owned()));
    names
}

/// Makes `body` the Lua function `table[name]`.
pub fn define<A: FromLuaMulti, R: IntoLuaMulti>(
    api: &Api,
    table: &Table,
    name: &str,
    body: impl Fn(&Api, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<()> {
    table.raw_set(name, function(api, body)?)
}

/// `table` with the metatable `meta`, marked so that a message can call it `name`.
pub fn api_table(name: &str, table: Table, meta: Table) -> mlua::Result<Table> {
    meta.raw_set(values::API_NAME, name)?;
    table.set_metatable(Some(meta))?;
    Ok(table)
}

/// A metatable whose `__index` asks `quick` for what needs no allocating, and `slow` for all else.
pub fn indexed(
    api: &Api,
    quick: impl Fn(&Api, Option<Handle>, &[u8]) -> Option<Scalar> + 'static,
    slow: impl Fn(&Api, &Value, &str) -> mlua::Result<Value> + 'static,
) -> mlua::Result<Table> {
    let slow = function(api, move |api, (owner, key): (Value, Value)| match &key {
        Value::String(key) => slow(api, &owner, &key.to_str()?),
        other => refuse(format!("a {} cannot be a key here", other.type_name())),
    })?;
    let (me, caller) = (api.me.clone(), api.runtime.caller.clone());
    let quick = move |handle, key: &[u8]| match me.upgrade() {
        Some(api) if caller.rights.get() != Rights::Load => quick(&api, handle, key),
        _ => None,
    };
    let meta = hidden_metatable(&api.runtime.vm.lua)?;
    meta.raw_set("__index", api.runtime.vm.indexer(quick, slow)?)?;
    Ok(meta)
}

/// The `data` table of `owner`, or of the world.
pub fn data_of(api: &Api, owner: Option<Handle>) -> mlua::Result<Value> {
    let mut state = api.state.borrow_mut();
    let Some(entity) = state.entity_mut(owner) else { return Ok(Value::Nil) };
    let had_none = entity.data.is_none();
    let data = shared_table(api, &mut entity.data);
    if had_none && entity.data.is_some() {
        state.note_data(owner);
    }
    data
}

/// The fast path of [`data_of`]: `None` if the table must first be made, or marked as shared.
#[inline]
pub fn ready_data(api: &Api, entity: &Entity) -> Option<Scalar> {
    let key = entity.data.as_ref()?;
    let ready = match api.runtime.caller.rights.get() {
        Rights::Formula => false,
        Rights::Read => api.runtime.vm.paused().at(key)?.has(Mark::Shared),
        _ => true,
    };
    ready.then(|| Scalar::stored(key))
}

/// The table under `key`, made if need be.
pub fn shared_table(api: &Api, key: &mut Option<RegistryKey>) -> mlua::Result<Value> {
    let (vm, rights) = (&api.runtime.vm, api.runtime.caller.rights.get());
    if key.is_none() && rights.write_nothing() {
        // Making the real one would change the game's state.
        let empty = vm.lua.create_table()?;
        empty.set_readonly(true);
        return Ok(Value::Table(empty));
    }
    let make = || {
        let _writer = vm.writing_as(Writer::Play);
        vm.lua.create_registry_value(vm.lua.create_table()?)
    };
    let made = key.take().map_or_else(make, Ok)?;
    let key = &*key.insert(made);
    if rights == Rights::Read {
        api.runtime.shared.add(&vm.paused(), [key]);
    }
    vm.lua.registry_value(key)
}

/// The `id` of the handle that `method` was called on.
pub fn receiver<T>(
    value: &Value,
    method: &str,
    id: impl FnOnce(Handle) -> Option<T>,
) -> mlua::Result<T> {
    let complain = || {
        refuse(format!("write {method}(...) with a colon; it was called on {}", describe(value)))
    };
    Handle::of(value).and_then(id).map_or_else(complain, Ok)
}
