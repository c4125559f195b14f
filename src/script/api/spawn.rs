//! The tables that make bodies, walls and pads.

use super::context::Api;
use crate::limits;
use crate::physics::{Pad, Wall};
use crate::script::code::Binding;
use crate::script::state::{BodyEdit, DEFAULT_RESPONSE, Entity, Role};
use crate::script::values::{Range, Spec, reference, references, refuse};
use crate::script::vm::{Handle, meter};
use crate::source::{Reference, ScriptKind};
use glam::DVec2;
use mlua::Value;
use std::rc::Rc;

/// What making something costs, in steps, beyond reading its table.
const MAKING_COST: usize = 50;
/// All that a wall costs. It is low enough for one `setup` to reach the limit on walls.
const WALL_COST: usize = 25;
const DEFAULT_PAD_RADIUS: f64 = 1.0;

/// What `spawn` and `set` take.
pub const KEYS: [&str; 25] = [
    "name",
    "x",
    "y",
    "z",
    "vx",
    "vy",
    "vz",
    "angle",
    "spin",
    "mass",
    "radius",
    "length",
    "width",
    "height",
    "color",
    "sprite",
    "data",
    "controller",
    "grip",
    "air_grip",
    "top_speed",
    "top_spin",
    "fields",
    "responses",
    "landing",
];

pub fn body_edit(api: &Api, what: &str, table: &Value) -> mlua::Result<BodyEdit> {
    let spec = Spec::new(what, table, &KEYS)?;
    let mut edit = BodyEdit {
        position: spec.numbers(["x", "y", "z"], Range::COORDINATE)?,
        velocity: spec.numbers(["vx", "vy", "vz"], Range::COORDINATE)?,
        angle: spec.number("angle", Range::COORDINATE)?,
        spin: spec.number("spin", Range::COORDINATE)?,
        mass: spec.number("mass", Range::MASS)?,
        radius: spec.number("radius", Range::SIZE)?,
        size: spec.numbers(["length", "width", "height"], Range::SIZE)?,
        limits: spec.numbers(["grip", "air_grip", "top_speed", "top_spin"], Range::LIMIT)?,
        name: spec.text("name")?.map(Into::into),
        color: spec.color("color")?,
        sprite: spec.text("sprite")?.map(Into::into),
        data: spec.data(&api.runtime.vm.lua)?,
        scripts: Vec::new(),
    };
    if edit.radius.is_some() && edit.size.iter().any(Option::is_some) {
        return refuse(format!("{what} takes a radius for a sphere, or sizes for a box, not both"));
    }
    let roles = [
        ("controller", Role::Controller),
        ("fields", Role::Field),
        ("responses", Role::Response),
        ("landing", Role::Landing),
    ];
    for (key, role) in roles {
        let Some(bindings) = bindings(api, &spec, key, role)? else { continue };
        if role == Role::Controller && bindings.len() > 1 {
            return refuse(format!("{what}: a body has at most one controller"));
        }
        edit.scripts.push((role, bindings));
    }
    Ok(edit)
}

fn bindings(
    api: &Api,
    spec: &Spec,
    key: &str,
    role: Role,
) -> mlua::Result<Option<Vec<Rc<Binding>>>> {
    let listed = spec.read(key, |value, what| references(value, what))?;
    let bind = |reference| {
        meter::spend(MAKING_COST);
        api.code.bind(role.kind(), reference)
    };
    listed.map(|listed| listed.into_iter().map(bind).collect()).transpose()
}

/// Checks the caller's right to make one more of something, of which there are `count`.
fn check_room(api: &Api, what: &str, count: usize, limit: usize, things: &str) -> mlua::Result<()> {
    api.runtime.caller.must_write(what)?;
    if count < limit { Ok(()) } else { refuse(format!("a world has a limit of {limit} {things}")) }
}

pub fn spawn(api: &Api, table: Value) -> mlua::Result<Handle> {
    let state = api.state.borrow();
    let count =
        state.bodies.len() + state.deferred.as_ref().map_or(0, |deferred| deferred.spawns.len());
    drop(state);
    check_room(api, "world.spawn", count, limits::BODIES, "bodies")?;
    meter::spend(MAKING_COST);
    let mut edit = body_edit(api, "spawn", &table)?;
    if !edit.scripts.iter().any(|(role, _)| *role == Role::Response) {
        let default = api.code.bind(ScriptKind::Response, Reference::plain(DEFAULT_RESPONSE))?;
        edit.scripts.push((Role::Response, vec![default]));
    }
    Ok(Handle::Body(api.state.borrow_mut().spawn(edit)))
}

pub fn add_wall(api: &Api, table: Value) -> mlua::Result<()> {
    let state = api.state.borrow();
    let count = state.world.walls().len()
        + state.deferred.as_ref().map_or(0, |deferred| deferred.walls.len());
    drop(state);
    check_room(api, "world.add_wall", count, limits::WALLS, "walls")?;
    meter::spend(WALL_COST);
    let keys = ["x1", "y1", "x2", "y2", "height", "color", "responses"];
    let spec = Spec::unmetered("add_wall", &table, &keys)?;
    let at = |key| spec.required(key, Range::COORDINATE);
    let mut wall = Wall::new(DVec2::new(at("x1")?, at("y1")?), DVec2::new(at("x2")?, at("y2")?));
    wall.height = spec.number("height", Range::LIMIT)?.unwrap_or(wall.height);
    let responses = bindings(api, &spec, "responses", Role::Response)?.unwrap_or_default();

    let mut entity = Entity::default();
    entity.look.color = spec.color("color")?;
    let mut state = api.state.borrow_mut();
    for binding in responses {
        entity.add(state.attach(binding, Role::Response, None));
    }
    state.add_wall(
        wall,
        Some(entity).filter(|entity| entity.look.color.is_some() || !entity.scripts().is_empty()),
    );
    Ok(())
}

pub fn add_pad(api: &Api, table: Value) -> mlua::Result<Handle> {
    let count = api.state.borrow().pads.len();
    check_room(api, "world.add_pad", count, limits::PADS, "pads")?;
    meter::spend(MAKING_COST);
    let keys = ["script", "x", "y", "radius", "name", "color", "sprite", "data"];
    let spec = Spec::new("add_pad", &table, &keys)?;
    let centre = spec.numbers(["x", "y"], Range::COORDINATE)?.map(Option::unwrap_or_default);
    let radius = spec.number("radius", Range::SIZE)?.unwrap_or(DEFAULT_PAD_RADIUS);
    let script =
        spec.read("script", |value, what| api.code.bind(ScriptKind::Pad, reference(value, what)?))?;
    let mut entity = Entity::default();
    entity.look.color = spec.color("color")?;
    entity.look.sprite = spec.text("sprite")?.map(Into::into);
    entity.name = spec.text("name")?.map(Into::into);
    entity.data = spec.data(&api.runtime.vm.lua)?;

    let mut state = api.state.borrow_mut();
    let handle = Handle::Pad(state.world.add_pad(Pad::disc(centre.into(), radius)));
    if let Some(binding) = script {
        entity.add(state.attach(binding, Role::Pad, Some(handle)));
    }
    state.pads.push(entity);
    state.invalidate_lists();
    Ok(handle)
}

/// `world.add_field` and `world.add_rule`.
pub fn add_script(api: &Api, what: &str, role: Role, given: &Value) -> mlua::Result<()> {
    let count = api.state.borrow().root.scripts().len();
    check_room(api, what, count, limits::SCRIPTS_IN_A_LIST, "fields and rules")?;
    meter::spend(MAKING_COST);
    let binding =
        api.code.bind(role.kind(), reference(given, format_args!("the argument of {what}"))?)?;
    api.state.borrow_mut().attach_to_world(binding, role);
    Ok(())
}
