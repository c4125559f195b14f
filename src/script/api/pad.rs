//! `world.add_pad`, and what a pad's handle reads and does.

use super::body::{self, gone};
use super::context::{Api, MAKING_COST, data_of, define, receiver};
use super::query::{ITEM_COST, SEARCH_COST};
use super::spawn::{check_room, look};
use super::{points, reference};
use crate::draw::Style;
use crate::limits;
use crate::physics::{Pad, PadId};
use crate::script::state::{PadEdit, Role};
use crate::script::values::{Range, Spec, no_such_key};
use crate::script::vm::{Handle, meter};
use mlua::{IntoLua, Table, Value};

/// What `add_pad` and `set` take.
#[rustfmt::skip]
pub const KEYS: [&str; 14] = [
    "script", "x", "y", "angle", "radius", "points", "touch", "height", "follow", "name", "color",
    "sprite", "look", "data",
];

#[rustfmt::skip]
pub const MEMBERS: [&str; 18] = [
    "id", "name", "x", "y", "angle", "radius", "points", "touch", "height", "follow", "color",
    "look", "script", "valid", "data", "set", "bodies", "remove",
];

pub fn add(api: &Api, table: Value) -> mlua::Result<Handle> {
    api.runtime.caller.must_write("world.add_pad")?;
    check_room(api.state.borrow().pads.len(), limits::PADS, "pads")?;
    meter::spend(MAKING_COST);
    let spec = Spec::new("add_pad", &table, &KEYS)?;
    let edit = pad_edit(api, &spec)?;
    let script = spec.read("script", |value, what| reference::bind(api, Role::Pad, value, what))?;
    Ok(Handle::Pad(api.state.borrow_mut().add_pad(edit, script)))
}

fn pad_edit(api: &Api, spec: &Spec) -> mlua::Result<PadEdit> {
    if spec.given("radius").and(spec.given("points")).is_some() {
        return spec.refuse("a pad has a radius or points, not both");
    }
    let touches = [("centre", false), ("center", false), ("hull", true)];
    Ok(PadEdit {
        centre: spec.numbers(["x", "y"], Range::COORDINATE)?,
        angle: spec.number("angle", Range::COORDINATE)?,
        radius: spec.number("radius", Range::SIZE)?,
        corners: spec.read("points", |value, what| points::simple_outline(value, what))?,
        touches_hull: spec.choice("touch", &touches)?,
        height: spec.number("height", Range::LIMIT)?,
        follow: spec.read("follow", |value, what| match value {
            Value::Boolean(false) => Ok(None),
            carrier => body::present(api, carrier, what).map(|body| Some(body.id)),
        })?,
        name: spec.text("name")?.map(Into::into),
        look: look(spec, &[Style::Plain, Style::None])?,
        data: spec.data(&api.runtime.vm.lua)?,
    })
}

pub fn read(api: &Api, id: PadId, key: &str) -> mlua::Result<Value> {
    let (lua, state) = (&api.runtime.vm.lua, api.state.borrow());
    let (pad, entity) = match (key, state.pad(id)) {
        ("id", _) => return id.0.into_lua(lua),
        ("valid", found) => return found.is_some_and(|(pad, _)| !pad.removed).into_lua(lua),
        (_, found) => found.map_or_else(|| gone(Handle::Pad(id)), Ok)?,
    };
    match key {
        "x" => pad.centre.x.into_lua(lua),
        "y" => pad.centre.y.into_lua(lua),
        "angle" => pad.angle.into_lua(lua),
        "radius" => pad.radius.into_lua(lua),
        "points" => pad.corners.map_or(Ok(Value::Nil), |corners| points::table(lua, &corners)),
        "touch" => if pad.touches_hull { "hull" } else { "centre" }.into_lua(lua),
        "height" => pad.height.into_lua(lua),
        "follow" => pad.mount.map(|mount| Handle::Body(mount.body)).into_lua(lua),
        "name" => entity.name.as_deref().into_lua(lua),
        "color" => entity.look.color.map(|color| color.to_string()).into_lua(lua),
        "look" => entity.look.style.map(Style::name).into_lua(lua),
        "script" => entity.scripts().first().map(|script| script.name()).into_lua(lua),
        "data" => {
            drop(state);
            data_of(api, Some(Handle::Pad(id)))
        }
        _ => no_such_key("a pad", key, MEMBERS),
    }
}

fn id_of(pad: &Value, method: &str) -> mlua::Result<PadId> {
    receiver(pad, method, |handle| if let Handle::Pad(id) = handle { Some(id) } else { None })
}

fn pad_of(api: &Api, pad: &Value, method: &str) -> mlua::Result<Pad> {
    let id = id_of(pad, method)?;
    api.state.borrow().pad(id).map_or_else(|| gone(Handle::Pad(id)), |(pad, _)| Ok(pad))
}

pub fn methods(api: &Api) -> mlua::Result<Table> {
    let methods = api.runtime.vm.lua.create_table()?;
    define(api, &methods, "set", |api, (pad, changes): (Value, Value)| {
        api.runtime.caller.must_write("pad:set")?;
        let id = pad_of(api, &pad, "pad:set")?.id;
        let spec = Spec::new("pad:set", &changes, &KEYS)?;
        if spec.given("script").is_some() {
            return spec.refuse("a pad keeps its script; remove the pad, and add another");
        }
        let edit = pad_edit(api, &spec)?;
        api.state.borrow_mut().set_pad(id, edit);
        Ok(())
    })?;
    define(api, &methods, "bodies", |api, pad: Value| {
        let pad = pad_of(api, &pad, "pad:bodies")?;
        let (bodies, searched) = api.state.borrow().bodies_on(&pad);
        let sides = pad.corners.map_or(0, |corners| corners.len());
        meter::spend(SEARCH_COST + searched * (ITEM_COST + sides));
        api.runtime.vm.lua.create_sequence_from(bodies.into_iter().map(Handle::Body))
    })?;
    define(api, &methods, "remove", |api, pad: Value| {
        api.runtime.caller.must_write("pad:remove")?;
        let world = &mut api.state.borrow_mut().world;
        let index = world.pad_index_of(id_of(&pad, "pad:remove")?);
        index.into_iter().for_each(|index| world.remove_pad(index));
        Ok(())
    })?;
    Ok(methods)
}
