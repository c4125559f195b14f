//! What a pad's handle reads and does.

use super::body::gone;
use super::{data_of, define, no_such_key, refuse};
use crate::physics::PadId;
use crate::script::Host;
use crate::script::vm::Handle;
use mlua::{IntoLua, Table, Value};

pub const MEMBERS: [&str; 10] =
    ["id", "name", "x", "y", "radius", "color", "script", "valid", "data", "remove"];

pub fn read(host: &Host, id: PadId, key: &str) -> mlua::Result<Value> {
    let lua = &host.vm.lua;
    let stage = host.stage.borrow();
    let found = stage.world.pad_index_of(id).map(|i| (stage.world.pads()[i], &stage.pad_rigs[i]));
    match (key, found) {
        ("id", _) => id.0.into_lua(lua),
        ("valid", _) => found.is_some_and(|(pad, _)| !pad.removed).into_lua(lua),
        (_, None) => gone(Handle::Pad(id)),
        ("x", Some((pad, _))) => pad.centre.x.into_lua(lua),
        ("y", Some((pad, _))) => pad.centre.y.into_lua(lua),
        ("radius", Some((pad, _))) => pad.radius.into_lua(lua),
        ("name", Some((_, rig))) => rig.name.as_deref().into_lua(lua),
        ("color", Some((_, rig))) => rig.look.color.map(|color| color.to_string()).into_lua(lua),
        ("script", Some((_, rig))) => rig.scripts().first().map(|s| s.name()).into_lua(lua),
        ("data", _) => {
            drop(stage);
            data_of(host, Some(Handle::Pad(id)))
        }
        _ => no_such_key("a pad", key, MEMBERS),
    }
}

pub fn methods(host: &Host) -> mlua::Result<Table> {
    let methods = host.vm.lua.create_table()?;
    define(host, &methods, "remove", |host, pad: Value| {
        host.caller.must_write("pad:remove")?;
        let Some(Handle::Pad(id)) = Handle::of(&pad) else {
            return refuse("write pad:remove() with a colon");
        };
        let mut stage = host.stage.borrow_mut();
        if let Some(index) = stage.world.pad_index_of(id) {
            stage.world.remove_pad(index);
            stage.removals = true;
        }
        Ok(())
    })?;
    Ok(methods)
}
