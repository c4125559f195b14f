//! What a body's handle reads and does.

use super::context::{Api, data_of, define, ready_data, receiver};
use super::{points, spawn};
use crate::draw::Style;
use crate::physics::{Bearing, Body, BodyId, Hull, Other, WallId};
use crate::script::runtime::Rights;
use crate::script::state::{Edit, Role, State};
use crate::script::values::{NoMore, Range, mismatch, no_such_key, number, refuse};
use crate::script::vm::{Handle, Scalar, meter};
use glam::{DVec2, DVec3};
use mlua::{IntoLua, Table, Value};
use std::fmt::Display;
use std::rc::Rc;

/// What listing one contact costs, in steps.
const CONTACT_COST: usize = 40;

/// All that can be read from a body: most of what can be set, and more.
pub fn members() -> impl Iterator<Item = &'static str> {
    const WRITE_ONLY: [&str; 6] = ["fields", "responses", "landing", "ignores", "budget", "memory"];
    const READ_ONLY: [&str; 5] = ["id", "hull", "grounded", "valid", "fault"];
    const METHODS: [&str; 11] = [
        "impulse",
        "set",
        "remove",
        "contributions",
        "gauge",
        "force",
        "torque",
        "to_world",
        "to_local",
        "velocity_at",
        "contacts",
    ];
    let settable = spawn::KEYS.into_iter().filter(|key| !WRITE_ONLY.contains(key));
    settable.chain(READ_ONLY).chain(METHODS)
}

/// The fast path, for what needs no allocation: a body's numbers, its booleans and its `data`.
#[inline(always)]
pub fn quick(api: &Api, id: BodyId, key: &[u8]) -> Option<Scalar> {
    let state = api.state.borrow();
    let (body, entity) = state.body(id)?;
    Some(Scalar::number(match key {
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
        b"ground_friction" => body.ground_friction,
        b"surface_speed" => body.surface_speed,
        b"fixed_angle" => return Some(Scalar::boolean(body.fixed_angle)),
        b"grounded" => return Some(Scalar::boolean(body.grounded())),
        b"valid" => return Some(Scalar::boolean(!body.removed)),
        b"data" => return ready_data(api, entity),
        _ => return None,
    }))
}

/// The slow path: all other keys, and any key of a body that has been dropped.
pub fn read(api: &Api, id: BodyId, key: &str) -> mlua::Result<Value> {
    let lua = &api.runtime.vm.lua;
    let state = api.state.borrow();
    let Some((body, entity)) = state.body(id) else {
        return match key {
            "valid" => Ok(Value::Boolean(false)),
            "id" => id.0.into_lua(lua),
            _ => gone(Handle::Body(id)),
        };
    };
    let controller = || entity.with_role(Role::Controller).next();
    match key {
        "data" => {
            drop(state);
            data_of(api, Some(Handle::Body(id)))
        }
        "name" => body.name.as_deref().into_lua(lua),
        "hull" => body.hull.name().into_lua(lua),
        "color" => entity.look.color.map(|color| color.to_string()).into_lua(lua),
        "sprite" => entity.look.sprite.as_ref().map(|sprite| &*sprite.name).into_lua(lua),
        "look" => entity.look.style.map(Style::name).into_lua(lua),
        "group" => body.filter.as_ref().and_then(|filter| filter.group.as_deref()).into_lua(lua),
        "points" => match &body.hull {
            Hull::Polygon(polygon) => points::table(lua, polygon.corners()),
            hull => match hull.shape() {
                Some(shape) => points::table(lua, &points::about(&shape.points, hull.centre())),
                None => Ok(Value::Nil),
            },
        },
        "shapes" => match &body.hull {
            Hull::Compound(compound) => points::shapes_table(lua, compound),
            _ => Ok(Value::Nil),
        },
        "controller" => controller().map(|script| script.name()).into_lua(lua),
        "vehicle" => {
            entity.with_role(Role::Vehicle).next().map(|script| script.name()).into_lua(lua)
        }
        "fault" => controller().and_then(|script| script.fault()).into_lua(lua),
        _ => no_such_key("a body", key, members()),
    }
}

/// The error for using a handle after the tick in which its thing was removed.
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

/// Calls `look` on the body that `value` is a handle to.
pub fn with<T>(
    api: &Api,
    value: &Value,
    what: &str,
    look: impl FnOnce(&Body) -> T,
) -> mlua::Result<T> {
    let id = id_of(value, what)?;
    api.state.borrow().body(id).map_or_else(|| gone(Handle::Body(id)), |(body, _)| Ok(look(body)))
}

/// A copy of the body that `value` is a handle to, which must not have been removed even just now.
pub fn present(api: &Api, value: &Value, what: impl Display) -> mlua::Result<Body> {
    let id = id_of(value, what)?;
    let body = api.state.borrow().body(id).map(|(body, _)| body.clone());
    body.filter(|body| !body.removed).map_or_else(|| gone(Handle::Body(id)), Ok)
}

pub fn methods(api: &Api) -> mlua::Result<Table> {
    let methods = api.runtime.vm.lua.create_table()?;
    define(api, &methods, "impulse", impulse)?;
    define(api, &methods, "set", |api, (body, changes): (Value, Value)| {
        change(api, &body, "body:set", || {
            let hull = with(api, &body, "body:set", |body| body.hull.clone())?;
            Ok(Edit::Set(spawn::body_edit(api, "set", &changes, &hull)?.into()))
        })
    })?;
    define(api, &methods, "remove", |api, body: Value| match Handle::of(&body) {
        // Removing twice is harmless, however much later.
        Some(Handle::Body(id)) if api.state.borrow().body(id).is_none() => Ok(()),
        _ => change(api, &body, "body:remove", || Ok(Edit::Remove)),
    })?;
    define(api, &methods, "contributions", contributions)?;
    define(api, &methods, "gauge", gauge)?;
    define(api, &methods, "force", force)?;
    define(api, &methods, "torque", |api, (body, torque, _): (Value, Value, NoMore)| {
        change(api, &body, "body:torque", || {
            Ok(Edit::Push(
                DVec2::ZERO,
                None,
                number(&torque, "torque: the torque", Range::IMPULSE)?,
            ))
        })
    })?;
    type Map = fn(&Body, DVec2) -> DVec2;
    let maps: [(_, Map); 3] = [
        ("body:to_world", |body, point| body.frame().to_world(point)),
        ("body:to_local", |body, point| body.frame().to_local(point)),
        ("body:velocity_at", Body::velocity_at),
    ];
    for (method, map) in maps {
        let name = method.trim_start_matches("body:");
        define(api, &methods, name, move |api, (body, x, y, _): (Value, Value, Value, NoMore)| {
            receiver(&body, method, Some)?;
            let point = pair([(&x, "x"), (&y, "y")], name, Range::COORDINATE)?;
            with(api, &body, method, |body| <(f64, f64)>::from(map(body, point)))
        })?;
    }
    define(api, &methods, "contacts", contacts)?;
    Ok(methods)
}

fn change(
    api: &Api,
    body: &Value,
    method: &str,
    edit: impl FnOnce() -> mlua::Result<Edit>,
) -> mlua::Result<()> {
    api.runtime.caller.must_write(method)?;
    receiver(body, method, Some)?;
    let (id, edit) = (with(api, body, method, |body| body.id)?, edit()?);
    api.state.borrow_mut().edit(id, edit);
    Ok(())
}

fn impulse(api: &Api, args: (Value, Value, Value, Value, Value, Value)) -> mlua::Result<()> {
    let (body, jx, jy, jz, x, y) = args;
    change(api, &body, "body:impulse", || {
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

/// Two arguments of `method`, each with its name.
fn pair(parts: [(&Value, &str); 2], method: &str, range: Range) -> mlua::Result<DVec2> {
    let [x, y] = parts.map(|(value, name)| number(value, format_args!("{method}: {name}"), range));
    Ok(DVec2::new(x?, y?))
}

fn force(api: &Api, args: (Value, Value, Value, Value, Value, NoMore)) -> mlua::Result<()> {
    let (body, fx, fy, x, y, _) = args;
    change(api, &body, "body:force", || {
        let force = pair([(&fx, "fx"), (&fy, "fy")], "force", Range::IMPULSE)?;
        let at = || pair([(&x, "x"), (&y, "y")], "force", Range::COORDINATE);
        Ok(Edit::Push(force, (!x.is_nil() || !y.is_nil()).then(at).transpose()?, 0.0))
    })
}

fn contacts(api: &Api, (body, _): (Value, NoMore)) -> mlua::Result<Table> {
    receiver(&body, "body:contacts", Some)?;
    let (lua, id) = (&api.runtime.vm.lua, with(api, &body, "body:contacts", |body| body.id)?);
    let (list, world) = (lua.create_table()?, &api.state.borrow().world);
    for Bearing { other, point, normal, force } in world.bearings(id) {
        meter::spend(CONTACT_COST);
        let numbers =
            [("x", point.x), ("y", point.y), ("nx", normal.x), ("ny", normal.y), ("force", force)];
        let entry = lua.create_table_from(numbers)?;
        match other {
            Other::Body(index) => entry.set("other", Handle::Body(world.bodies()[index].id))?,
            Other::Wall(index) if world.walls()[index].id != WallId::default() => {
                entry.set("wall", Handle::Wall(world.walls()[index].id))?;
            }
            Other::Wall(_) | Other::Ground => {}
        }
        list.push(entry)?;
    }
    Ok(list)
}

fn contributions(api: &Api, body: Value) -> mlua::Result<Table> {
    // Only half of them would have been added, and which half would depend on the order of the bodies.
    if api.runtime.caller.rights.get() == Rights::Read {
        return refuse("contributions are still being gathered; read them in a rule or in draw");
    }
    let lua = &api.runtime.vm.lua;
    let id = with(api, &body, "the owner of contributions", |body| body.id)?;
    let world = &api.state.borrow().world;
    let parts = world.index_of(id).map(|index| world.contributions(index)).unwrap_or_default();
    let vector = |v: DVec3| lua.create_table_from([("x", v.x), ("y", v.y), ("z", v.z)]);
    lua.create_table_from([
        ("field", vector(parts.field)?),
        ("controller", vector(parts.controller)?),
        ("collision", vector(parts.collision)?),
    ])
}

/// One value of the vehicle's `self`. A table is withheld, since the reader could write to it.
fn gauge(api: &Api, (body, name): (Value, Value)) -> mlua::Result<Value> {
    receiver(&body, "body:gauge", Some)?;
    let id = with(api, &body, "body:gauge", |body| body.id)?;
    if !name.is_string() {
        return mismatch("body:gauge: the name", "a string", &name);
    }
    let state = api.state.borrow();
    if is_vehicle_running(api, &state) {
        return refuse("vehicles are still moving, so one cannot read gauges; its own are in self");
    }
    let vehicle = state.body(id).and_then(|(_, entity)| entity.with_role(Role::Vehicle).next());
    let Some(vehicle) = vehicle else { return Ok(Value::Nil) };
    let blank = vehicle.version();
    let own = vehicle.self_table.get().or(blank.as_ref().map(|version| &version.blank));
    let own: Option<Table> = own.map(|own| api.runtime.vm.lua.registry_value(own)).transpose()?;
    drop(state);
    let value = own.map_or(Ok(Value::Nil), |own| own.get(name))?;
    Ok(match value {
        Value::Boolean(_) | Value::Integer(_) | Value::Number(_) | Value::String(_) => value,
        _ => Value::Nil,
    })
}

fn is_vehicle_running(api: &Api, state: &State) -> bool {
    let caller = &api.runtime.caller;
    let Some(Handle::Body(owner)) = caller.owner.get() else { return false };
    let vehicle = state.body(owner).and_then(|(_, entity)| entity.with_role(Role::Vehicle).next());
    caller.rights.get() == Rights::Read
        && vehicle
            .is_some_and(|vehicle| caller.attachment.get() == Some(Rc::as_ptr(vehicle).addr()))
}
