//! A hit, as scripts see it. `impulse` is called for every bounce and can keep nothing, so it gets
//! a handle; `react` gets a table of its own.

use super::context::Api;
use crate::physics::{Hit, Other, WallId, World};
use crate::script::runtime::Rights;
use crate::script::values::no_such_key;
use crate::script::vm::{Handle, Scalar};
use mlua::{IntoLua, Lua, Table, Value};

pub const MEMBERS: [&str; 14] = [
    "kind", "body", "other", "wall", "speed", "mass", "nx", "ny", "nz", "x", "y", "z", "time",
    "impulse",
];

#[inline]
fn number(hit: &Hit, key: &[u8]) -> Option<f64> {
    Some(match key {
        b"speed" => hit.speed,
        b"mass" => hit.mass,
        b"nx" => hit.normal.x,
        b"ny" => hit.normal.y,
        b"nz" => hit.normal.z,
        b"x" => hit.point.x,
        b"y" => hit.point.y,
        b"z" => hit.point.z,
        b"time" => hit.time,
        _ => return None,
    })
}

fn kind(hit: &Hit) -> &'static str {
    match hit.other {
        Other::Body(_) => "body",
        Other::Wall(_) => "wall",
        Other::Ground => "ground",
    }
}

/// Its `body`, its `other` or its `wall`. A track's walls have no handle.
fn party(world: &World, hit: &Hit, key: &str) -> Option<Handle> {
    let body = |index: usize| Some(Handle::Body(world.bodies().get(index)?.id));
    match (key, hit.other) {
        ("body", _) => body(hit.body),
        ("other", Other::Body(index)) => body(index),
        ("wall", Other::Wall(index)) => {
            let id = world.walls().get(index)?.id;
            (id != WallId::default()).then_some(Handle::Wall(id))
        }
        _ => None,
    }
}

#[inline]
pub fn quick(api: &Api, key: &[u8]) -> Scalar {
    // Of its numbers, only the normal differs between the two sides of a hit.
    if key.starts_with(b"n") && api.runtime.caller.rights.get() == Rights::Formula {
        return Scalar::Nil;
    }
    api.runtime
        .caller
        .hit
        .get()
        .and_then(|hit| number(&hit, key))
        .map_or(Scalar::Nil, Scalar::Number)
}

pub fn read(api: &Api, key: &str) -> mlua::Result<Value> {
    let (lua, hit) = (&api.runtime.vm.lua, api.runtime.caller.hit.get());
    match key {
        "kind" => hit.as_ref().map(kind).into_lua(lua),
        "body" | "other" | "wall" => {
            hit.and_then(|hit| party(&api.state.borrow().world, &hit, key)).into_lua(lua)
        }
        "impulse" => Ok(Value::Nil),
        _ => no_such_key("a hit", key, MEMBERS),
    }
}

pub fn table(lua: &Lua, world: &World, hit: &Hit) -> mlua::Result<Table> {
    let table = lua.create_table_with_capacity(0, MEMBERS.len())?;
    for key in MEMBERS {
        match key {
            "kind" => table.raw_set(key, kind(hit))?,
            "body" | "other" | "wall" => table.raw_set(key, party(world, hit, key))?,
            "impulse" => table.raw_set(key, hit.impulse)?,
            _ => table.raw_set(key, number(hit, key.as_bytes()))?,
        }
    }
    Ok(table)
}
