//! What a pad's handle reads and does.

use super::body::gone;
use super::context::{Api, data_of, define};
use crate::physics::PadId;
use crate::script::values::{no_such_key, refuse};
use crate::script::vm::Handle;
use mlua::{IntoLua, Table, Value};

pub const MEMBERS: [&str; 10] =
    ["id", "name", "x", "y", "radius", "color", "script", "valid", "data", "remove"];

pub fn read(api: &Api, id: PadId, key: &str) -> mlua::Result<Value> {
    let lua = &api.runtime.vm.lua;
    let state = api.state.borrow();
    let found = state.world.pad_index_of(id).map(|i| (&state.world.pads()[i], &state.pads[i]));
    match (key, found) {
        ("id", _) => id.0.into_lua(lua),
        ("valid", _) => found.is_some_and(|(pad, _)| !pad.removed).into_lua(lua),
        (_, None) => gone(Handle::Pad(id)),
        ("x", Some((pad, _))) => pad.centre.x.into_lua(lua),
        ("y", Some((pad, _))) => pad.centre.y.into_lua(lua),
        ("radius", Some((pad, _))) => pad.radius.into_lua(lua),
        ("name", Some((_, entity))) => entity.name.as_deref().into_lua(lua),
        ("color", Some((_, entity))) => {
            entity.look.color.map(|color| color.to_string()).into_lua(lua)
        }
        ("script", Some((_, entity))) => entity.scripts().first().map(|s| s.name()).into_lua(lua),
        ("data", _) => {
            drop(state);
            data_of(api, Some(Handle::Pad(id)))
        }
        _ => no_such_key("a pad", key, MEMBERS),
    }
}

pub fn methods(api: &Api) -> mlua::Result<Table> {
    let methods = api.runtime.vm.lua.create_table()?;
    define(api, &methods, "remove", |api, pad: Value| {
        api.runtime.caller.must_write("pad:remove")?;
        let Some(Handle::Pad(id)) = Handle::of(&pad) else {
            return refuse("write pad:remove() with a colon");
        };
        let mut state = api.state.borrow_mut();
        if let Some(index) = state.world.pad_index_of(id) {
            state.world.remove_pad(index);
            state.removals = true;
        }
        Ok(())
    })?;
    Ok(methods)
}
