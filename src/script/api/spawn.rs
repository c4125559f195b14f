//! The tables that make bodies, walls and pads.

use super::values::{Range, reference, references};
use super::{Spec, refuse};
use crate::limits;
use crate::physics::Wall;
use crate::script::Host;
use crate::script::scene::USUAL_RESPONSE;
use crate::script::state::{Binding, BodyEdit, Rig, Role};
use crate::script::vm::{Handle, meter};
use crate::source::{Reference, ScriptKind};
use glam::DVec2;
use mlua::Value;
use std::rc::Rc;

/// What making something costs, in steps, beyond reading its table.
const MAKING_COST: usize = 50;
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

pub fn body_edit(host: &Host, what: &str, table: &Value) -> mlua::Result<BodyEdit> {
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
        data: spec.data(&host.vm.lua)?,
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
        let Some(bindings) = bindings(host, &spec, key, role)? else { continue };
        if role == Role::Controller && bindings.len() > 1 {
            return refuse(format!("{what}: a body has at most one controller"));
        }
        edit.scripts.push((role, bindings));
    }
    Ok(edit)
}

fn bindings(
    host: &Host,
    spec: &Spec,
    key: &str,
    role: Role,
) -> mlua::Result<Option<Vec<Rc<Binding>>>> {
    let listed = spec.read(key, |value, what| references(value, what))?;
    let bind = |reference| {
        meter::spend(MAKING_COST);
        host.bind(role.kind(), reference)
    };
    listed.map(|listed| listed.into_iter().map(bind).collect()).transpose()
}

/// Checks the caller's right to make one more of something, of which there are `count`.
fn make_room(
    host: &Host,
    what: &str,
    count: usize,
    limit: usize,
    things: &str,
) -> mlua::Result<()> {
    host.caller.must_write(what)?;
    meter::spend(MAKING_COST);
    if count < limit { Ok(()) } else { refuse(format!("a world has a limit of {limit} {things}")) }
}

pub fn spawn(host: &Host, table: Value) -> mlua::Result<Handle> {
    let stage = host.stage.borrow();
    let count = stage.rigs.len() + stage.step.as_ref().map_or(0, |step| step.spawns.len());
    drop(stage);
    make_room(host, "world.spawn", count, limits::BODIES, "bodies")?;
    let mut edit = body_edit(host, "spawn", &table)?;
    if !edit.scripts.iter().any(|(role, _)| *role == Role::Response) {
        let usual = host.bind(ScriptKind::Response, Reference::plain(USUAL_RESPONSE))?;
        edit.scripts.push((Role::Response, vec![usual]));
    }
    Ok(Handle::Body(host.stage.borrow_mut().spawn(edit)))
}

pub fn add_wall(host: &Host, table: Value) -> mlua::Result<()> {
    let stage = host.stage.borrow();
    let count = stage.world.walls().len() + stage.step.as_ref().map_or(0, |step| step.walls.len());
    drop(stage);
    make_room(host, "world.add_wall", count, limits::WALLS, "walls")?;
    let keys = ["x1", "y1", "x2", "y2", "height", "color", "responses"];
    let spec = Spec::new("add_wall", &table, &keys)?;
    let at = |key| spec.required(key, Range::COORDINATE);
    let mut wall = Wall::new(DVec2::new(at("x1")?, at("y1")?), DVec2::new(at("x2")?, at("y2")?));
    wall.height = spec.number("height", Range::LIMIT)?.unwrap_or(wall.height);
    let responses = bindings(host, &spec, "responses", Role::Response)?.unwrap_or_default();

    let mut rig = Rig::default();
    rig.look.color = spec.color("color")?;
    let mut stage = host.stage.borrow_mut();
    for binding in responses {
        rig.add(stage.attach(binding, Role::Response, None));
    }
    stage.add_wall(
        wall,
        Some(rig).filter(|rig| rig.look.color.is_some() || !rig.scripts().is_empty()),
    );
    Ok(())
}

pub fn add_pad(host: &Host, table: Value) -> mlua::Result<Handle> {
    let count = host.stage.borrow().pad_rigs.len();
    make_room(host, "world.add_pad", count, limits::PADS, "pads")?;
    let keys = ["script", "x", "y", "radius", "name", "color", "sprite", "data"];
    let spec = Spec::new("add_pad", &table, &keys)?;
    let centre = spec.numbers(["x", "y"], Range::COORDINATE)?.map(Option::unwrap_or_default);
    let radius = spec.number("radius", Range::SIZE)?.unwrap_or(DEFAULT_PAD_RADIUS);
    let script =
        spec.read("script", |value, what| host.bind(ScriptKind::Pad, reference(value, what)?))?;
    let mut rig = Rig::default();
    rig.look.color = spec.color("color")?;
    rig.look.sprite = spec.text("sprite")?.map(Into::into);
    rig.name = spec.text("name")?.map(Into::into);
    rig.data = spec.data(&host.vm.lua)?;

    let mut stage = host.stage.borrow_mut();
    let handle = Handle::Pad(stage.world.add_pad(centre.into(), radius));
    if let Some(binding) = script {
        rig.add(stage.attach(binding, Role::Pad, Some(handle)));
    }
    stage.pad_rigs.push(rig);
    stage.cast_changed();
    Ok(handle)
}

/// `world.add_field` and `world.add_rule`.
pub fn add_script(host: &Host, what: &str, role: Role, given: &Value) -> mlua::Result<()> {
    let count = host.stage.borrow().root.scripts().len();
    make_room(host, what, count, limits::SCRIPTS_IN_A_LIST, "fields and rules")?;
    let binding =
        host.bind(role.kind(), reference(given, format_args!("the argument of {what}"))?)?;
    host.stage.borrow_mut().attach_to_world(binding, role);
    Ok(())
}
