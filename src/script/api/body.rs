//! What a body's handle reads and does.

use super::values::{Range, describe, mismatch, number};
use super::{data_of, define, no_such_key, refuse, spawn};
use crate::physics::{Body, BodyId};
use crate::script::Host;
use crate::script::caller::Rights;
use crate::script::state::{Edit, Role};
use crate::script::vm::{Handle, Scalar};
use glam::{DVec2, DVec3};
use mlua::{IntoLua, Table, Value};
use std::fmt::Display;

/// All that can be read from a body: most of what can be set, and more.
pub fn members() -> impl Iterator<Item = &'static str> {
    const WRITE_ONLY: [&str; 3] = ["fields", "responses", "landing"];
    const READ_ONLY: [&str; 5] = ["id", "hull", "grounded", "valid", "fault"];
    const METHODS: [&str; 4] = ["impulse", "set", "remove", "contributions"];
    let settable = spawn::KEYS.into_iter().filter(|key| !WRITE_ONLY.contains(key));
    settable.chain(READ_ONLY).chain(METHODS)
}

/// Its numbers and booleans.
#[inline]
pub fn quick(host: &Host, id: BodyId, key: &[u8]) -> Scalar {
    let stage = host.stage.borrow();
    let Some((body, _)) = stage.body(id) else { return Scalar::Nil };
    Scalar::Number(match key {
        b"x" => body.position.x,
        b"y" => body.position.y,
        b"z" => body.position.z,
        b"vx" => body.velocity.x,
        b"vy" => body.velocity.y,
        b"vz" => body.velocity.z,
        b"id" => f64::from(id.0),
        b"angle" => body.angle,
        b"spin" => body.spin,
        b"mass" => body.mass,
        b"radius" => body.hull.radius(),
        b"length" => body.hull.size()[0],
        b"width" => body.hull.size()[1],
        b"height" => body.hull.size()[2],
        b"grip" => body.limits.grip,
        b"air_grip" => body.limits.air_grip,
        b"top_speed" => body.limits.top_speed,
        b"top_spin" => body.limits.top_spin,
        b"grounded" => return Scalar::Boolean(body.grounded()),
        b"valid" => return Scalar::Boolean(!body.removed),
        _ => return Scalar::Nil,
    })
}

/// Its other values, and those of a body that has gone.
pub fn read(host: &Host, id: BodyId, key: &str) -> mlua::Result<Value> {
    let lua = &host.vm.lua;
    let stage = host.stage.borrow();
    let Some((body, rig)) = stage.body(id) else {
        return match key {
            "valid" => Ok(Value::Boolean(false)),
            "id" => id.0.into_lua(lua),
            _ => gone(Handle::Body(id)),
        };
    };
    let controller = || rig.with_role(Role::Controller).next();
    match key {
        "data" => {
            drop(stage);
            data_of(host, Some(Handle::Body(id)))
        }
        "name" => body.name.as_deref().into_lua(lua),
        "hull" => if body.hull.is_box() { "box" } else { "sphere" }.into_lua(lua),
        "color" => rig.look.color.map(|color| color.to_string()).into_lua(lua),
        "sprite" => rig.look.sprite.as_deref().into_lua(lua),
        "controller" => controller().map(|script| script.name()).into_lua(lua),
        "fault" => controller().and_then(|script| script.fault()).into_lua(lua),
        _ => no_such_key("a body", key, members()),
    }
}

/// The error for using a body or a pad after the tick in which it was removed.
pub fn gone<T>(handle: Handle) -> mlua::Result<T> {
    refuse(format!("{handle} has been removed; test its .valid before using one that you kept"))
}

/// `value` as a body's id. `what` names it in the error.
pub fn id_of(value: &Value, what: impl Display) -> mlua::Result<BodyId> {
    match Handle::of(value) {
        Some(Handle::Body(id)) => Ok(id),
        _ => mismatch(what, "a body", value),
    }
}

/// `look` at the body that `value` is a handle to.
pub fn with<T>(
    host: &Host,
    value: &Value,
    what: &str,
    look: impl FnOnce(&Body) -> T,
) -> mlua::Result<T> {
    let id = id_of(value, what)?;
    host.stage.borrow().body(id).map_or_else(|| gone(Handle::Body(id)), |(body, _)| Ok(look(body)))
}

pub fn methods(host: &Host) -> mlua::Result<Table> {
    let methods = host.vm.lua.create_table()?;
    define(host, &methods, "impulse", impulse)?;
    define(host, &methods, "set", |host, (body, changes): (Value, Value)| {
        change(host, &body, "body:set", || {
            Ok(Edit::Set(spawn::body_edit(host, "set", &changes)?.into()))
        })
    })?;
    define(host, &methods, "remove", |host, body: Value| match Handle::of(&body) {
        // Removing twice is harmless, however much later.
        Some(Handle::Body(id)) if host.stage.borrow().body(id).is_none() => Ok(()),
        _ => change(host, &body, "body:remove", || Ok(Edit::Remove)),
    })?;
    define(host, &methods, "contributions", contributions)?;
    Ok(methods)
}

fn change(
    host: &Host,
    body: &Value,
    method: &str,
    edit: impl FnOnce() -> mlua::Result<Edit>,
) -> mlua::Result<()> {
    host.caller.must_write(method)?;
    if Handle::of(body).is_none() {
        return refuse(format!(
            "write {method}(...) with a colon; it was called on {}",
            describe(body)
        ));
    }
    let (id, edit) = (with(host, body, method, |body| body.id)?, edit()?);
    host.stage.borrow_mut().edit(id, edit);
    Ok(())
}

fn impulse(host: &Host, args: (Value, Value, Value, Value, Value, Value)) -> mlua::Result<()> {
    let (body, jx, jy, jz, x, y) = args;
    change(host, &body, "body:impulse", || {
        let read = |value, name, range| number(value, format_args!("impulse: {name}"), range);
        let part = |value, name| {
            if Value::is_nil(value) { Ok(0.0) } else { read(value, name, Range::IMPULSE) }
        };
        let impulse = DVec3::new(part(&jx, "jx")?, part(&jy, "jy")?, part(&jz, "jz")?);
        if x.is_nil() && y.is_nil() {
            return Ok(Edit::Impulse(impulse, None));
        }
        let at = DVec2::new(read(&x, "x", Range::COORDINATE)?, read(&y, "y", Range::COORDINATE)?);
        Ok(Edit::Impulse(impulse, Some(at)))
    })
}

fn contributions(host: &Host, body: Value) -> mlua::Result<Table> {
    // Half of them would be in, and which half would depend on the order of the bodies.
    if host.caller.rights.get() == Rights::Read {
        return refuse("contributions are still being gathered; read them in a rule or in draw");
    }
    let lua = &host.vm.lua;
    let id = with(host, &body, "the owner of contributions", |body| body.id)?;
    let world = &host.stage.borrow().world;
    let parts = world.index_of(id).map(|index| world.contributions(index)).unwrap_or_default();
    let vector = |v: DVec3| lua.create_table_from([("x", v.x), ("y", v.y), ("z", v.z)]);
    lua.create_table_from([
        ("field", vector(parts.field)?),
        ("controller", vector(parts.controller)?),
        ("collision", vector(parts.collision)?),
    ])
}
