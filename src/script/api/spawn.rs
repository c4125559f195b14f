//! The tables that make bodies, and adding fields and rules.

use super::context::{Api, MAKING_COST};
use super::{filter, points, reference};
use crate::draw::{Look, Style};
use crate::limits;
use crate::physics::Hull;
use crate::script::state::{BodyEdit, DEFAULT_HULL, DEFAULT_RESPONSE, Ration, Role};
use crate::script::values::{Range, Spec, refuse};
use crate::script::vm::{Handle, meter};
use crate::source::{Reference, ScriptKind};
use mlua::Value;

const MEBIBYTE: f64 = (1 << 20) as f64;

/// What `spawn` and `set` take.
#[rustfmt::skip]
pub const KEYS: [&str; 36] = [
    "name", "x", "y", "z", "vx", "vy", "vz", "angle", "spin", "mass", "radius", "length", "width",
    "height", "points", "color", "sprite", "look", "data", "controller", "vehicle", "grip",
    "air_grip", "top_speed", "top_spin", "ground_friction", "group", "ignores", "fields",
    "responses", "landing", "budget", "memory", "shapes", "fixed_angle", "surface_speed",
];

/// `hull` is the one that the body has now.
pub fn body_edit(api: &Api, what: &str, table: &Value, hull: &Hull) -> mlua::Result<BodyEdit> {
    let spec = Spec::new(what, table, &KEYS)
        .or_else(|error| refuse_bounce_keys(what, table).and(Err(error)))?;
    let outline = points::hull(&spec, hull)?;
    let mut edit = BodyEdit {
        position: spec.numbers(["x", "y", "z"], Range::COORDINATE)?,
        velocity: spec.numbers(["vx", "vy", "vz"], Range::COORDINATE)?,
        angle: spec.number("angle", Range::COORDINATE)?,
        spin: spec.number("spin", Range::COORDINATE)?,
        mass: spec.number("mass", Range::MASS)?,
        radius: if outline.is_some() { None } else { spec.number("radius", Range::SIZE)? },
        size: spec.numbers(["length", "width", "height"], Range::SIZE)?,
        outline,
        fixed_angle: spec.switch("fixed_angle")?,
        surface_speed: spec.number("surface_speed", Range::COORDINATE)?,
        ground_friction: spec.number("ground_friction", Range::FRICTION)?,
        filter: filter::edit(&spec)?,
        limits: spec.numbers(["grip", "air_grip", "top_speed", "top_spin"], Range::LIMIT)?,
        ration: Ration {
            steps: spec.number("budget", Range::STEPS)?.map(|steps| steps as u32),
            bytes: spec.number("memory", Range::MEBIBYTES)?.map(|size| (size * MEBIBYTE) as u32),
        },
        name: spec.text("name")?.map(Into::into),
        look: look(&spec, &Style::ALL)?,
        data: spec.data(&api.runtime.vm.lua)?,
        scripts: Vec::new(),
    };
    if edit.radius.is_some() && edit.size.iter().any(Option::is_some) {
        return refuse(format!("{what} takes a radius for a sphere, or sizes for a box, not both"));
    }
    let roles = [
        ("controller", Role::Controller),
        ("vehicle", Role::Vehicle),
        ("fields", Role::Field),
        ("responses", Role::Response),
        ("landing", Role::Landing),
    ];
    for (key, role) in roles {
        let Some(bindings) = reference::bind_list(api, role, &spec, key)? else { continue };
        if matches!(role, Role::Controller | Role::Vehicle) && bindings.len() > 1 {
            return refuse(format!("{what}: a body has at most one {key}"));
        }
        edit.scripts.push((role, bindings));
    }
    Ok(edit)
}

/// Other engines give a body these keys. Here they belong to its response.
fn refuse_bounce_keys(what: &str, table: &Value) -> mlua::Result<()> {
    let gives = |key: &&str| {
        table
            .as_table()
            .is_some_and(|table| !table.raw_get(*key).is_ok_and(|value: Value| value.is_nil()))
    };
    match ["friction", "restitution"].into_iter().find(gives) {
        Some(key) => refuse(format!(
            "{what} has no key '{key}'; give it responses = {{ {{ \"bounce\", {key} = 0.5 }} }}"
        )),
        None => Ok(()),
    }
}

/// Its `color`, its `sprite`, and its `look`, which is one of `styles`.
pub fn look(spec: &Spec, styles: &[Style]) -> mlua::Result<Look> {
    let named = || styles.iter().map(|&style| (style.name(), style)).collect::<Vec<_>>();
    let style = spec.given("look").map(|_| spec.required_choice("look", &named())).transpose()?;
    let sprite = spec.read("sprite", |value, what| super::sprite::worn(value, what))?;
    Ok(Look { color: spec.color("color")?, sprite, style })
}

/// Checks that there is room for one more of something, of which there are `count`.
pub fn check_room(count: usize, limit: usize, things: &str) -> mlua::Result<()> {
    if count < limit { Ok(()) } else { refuse(format!("a world has a limit of {limit} {things}")) }
}

pub fn spawn(api: &Api, table: Value) -> mlua::Result<Handle> {
    api.runtime.caller.must_write("world.spawn")?;
    check_room(api.state.borrow().body_count(), limits::BODIES, "bodies")?;
    meter::spend(MAKING_COST);
    let mut edit = body_edit(api, "spawn", &table, &DEFAULT_HULL)?;
    if !edit.scripts.iter().any(|(role, _)| *role == Role::Response) {
        let default = api.code.bind(ScriptKind::Response, Reference::plain(DEFAULT_RESPONSE))?;
        edit.scripts.push((Role::Response, vec![default]));
    }
    Ok(Handle::Body(api.state.borrow_mut().spawn(edit)))
}

/// `world.add_field` and `world.add_rule`.
pub fn add_script(api: &Api, what: &str, role: Role, given: &Value) -> mlua::Result<()> {
    let count = api.state.borrow().root.scripts().len();
    api.runtime.caller.must_write(what)?;
    check_room(count, limits::SCRIPTS_IN_A_LIST, "fields and rules")?;
    meter::spend(MAKING_COST);
    let binding = reference::bind(api, role, given, format_args!("the argument of {what}"))?;
    api.state.borrow_mut().attach_to_world(binding, role);
    Ok(())
}
