//! A hit, as scripts see it. `impulse` is called for every bounce and can keep nothing, so it gets
//! a handle; `react` gets a table of its own.

use super::context::Api;
use crate::physics::{Hit, Other, WallId, World};
use crate::script::runtime::Rights;
use crate::script::values::no_such_key;
use crate::script::vm::{Failure, Handle, Record, Scalar, Vm};
use mlua::{IntoLua, RegistryKey, Value};

pub const MEMBERS: [&str; 15] = [
    "kind", "body", "other", "wall", "speed", "mass", "nx", "ny", "nz", "x", "y", "z", "time",
    "impulse", "shape",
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
        b"shape" => f64::from(hit.shapes[0]) + 1.0,
        _ => return None,
    })
}

const KINDS: [&str; 3] = ["body", "wall", "ground"];

/// Its place in [`KINDS`].
fn kind(hit: &Hit) -> usize {
    match hit.other {
        Other::Body(_) => 0,
        Other::Wall(_) => 1,
        Other::Ground => 2,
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
pub fn quick(api: &Api, key: &[u8]) -> Option<Scalar> {
    // Of its numbers, only the normal and the shape differ between the two sides of a hit.
    if (key.starts_with(b"n") || key == b"shape")
        && api.runtime.caller.rights.get() == Rights::Formula
    {
        return None;
    }
    number(&api.runtime.caller.hit.get()?, key).map(Scalar::number)
}

pub fn read(api: &Api, key: &str) -> mlua::Result<Value> {
    let (lua, hit) = (&api.runtime.vm.lua, api.runtime.caller.hit.get());
    match key {
        "kind" => hit.map(|hit| KINDS[kind(&hit)]).into_lua(lua),
        "body" | "other" | "wall" => {
            hit.and_then(|hit| party(&api.state.borrow().world, &hit, key)).into_lua(lua)
        }
        "impulse" => Ok(Value::Nil),
        _ => no_such_key("a hit", key, MEMBERS),
    }
}

/// Makes the tables that `react` is given.
pub struct HitTables {
    record: Record<{ MEMBERS.len() }>,
    kinds: Vec<RegistryKey>,
}

impl HitTables {
    pub fn new(vm: &Vm) -> mlua::Result<Self> {
        let kinds = KINDS.into_iter().map(|kind| vm.lua.create_registry_value(kind));
        Ok(Self { record: Record::new(vm, MEMBERS)?, kinds: kinds.collect::<mlua::Result<_>>()? })
    }

    /// The key is good until the next is made.
    pub fn make(&self, vm: &Vm, world: &World, hit: &Hit) -> Result<&RegistryKey, Box<Failure>> {
        let value = |key: &str| match key {
            "kind" => Scalar::stored(&self.kinds[kind(hit)]),
            "body" | "other" | "wall" => party(world, hit, key).map_or(Scalar::NIL, Scalar::handle),
            _ => Scalar::number(number(hit, key.as_bytes()).unwrap_or(hit.impulse)),
        };
        self.record.make(vm, MEMBERS.map(value))
    }
}
