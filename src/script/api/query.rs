//! The functions of `world` that only look.

use super::context::{Api, define};
use super::{body, filter};
use crate::limits;
use crate::physics::{Fan, Filter, Ray, WallId, World};
use crate::script::values::{self, Range, Spec, number, point};
use crate::script::vm::{Handle, meter};
use mlua::{FromLuaMulti, IntoLuaMulti, MultiValue, Table, Value};

/// In steps: a search of the world, and each thing that it lists.
pub const SEARCH_COST: usize = 30;
pub const ITEM_COST: usize = 4;
/// How many bodies' names can be compared in the time of one step.
const NAMES_A_STEP: usize = 4;
/// In steps, for each wall.
const INDEXING_COST: usize = 8;
/// In steps, for each ray of a fan that is swept. Cast by itself, a ray costs a search.
const SWEPT_RAY_COST: usize = 3;
const RAY_KEYS: [&str; 5] = ["radius", "ignore", "ignores", "walls", "bodies"];
/// No ray or search need reach further than the world is wide.
const FURTHEST: f64 = 4e9;

pub fn install(api: &Api, table: &Table) -> mlua::Result<()> {
    query(api, table, "bodies", |api, world, ()| bodies(api, world, 0..world.bodies().len()))?;
    query(api, table, "pads", |api, world, ()| {
        meter::spend(world.pads().len() * ITEM_COST);
        let pads = world.pads().iter().filter(|pad| !pad.removed);
        api.runtime.vm.lua.create_sequence_from(pads.map(|pad| Handle::Pad(pad.id)))
    })?;
    query(api, table, "joints", |api, world, ()| {
        meter::spend(world.joints().len() * ITEM_COST);
        let state = api.state.borrow();
        let joints = world.joints().iter().filter(|joint| state.holds(joint));
        api.runtime.vm.lua.create_sequence_from(joints.map(|joint| Handle::Joint(joint.id)))
    })?;
    query(api, table, "walls", walls)?;
    query(api, table, "find", |_, world, name: Value| {
        meter::spend(world.bodies().len() / NAMES_A_STEP);
        let name = values::name(&name, "the argument of world.find")?;
        let mut present = world.bodies().iter().filter(|body| !body.removed);
        Ok(present
            .find(|body| body.name.as_deref() == Some(&name))
            .map(|body| Handle::Body(body.id)))
    })?;
    query(api, table, "near", |api, world, (x, y, radius): (Value, Value, Value)| {
        let radius = number(&radius, "world.near: radius", Range::LIMIT)?.min(FURTHEST);
        bodies(api, world, world.near(point(&x, &y, "world.near")?, radius).into_iter())
    })?;
    query(api, table, "is_free", |api, world, (x, y, radius): (Value, Value, Value)| {
        let radius = number(&radius, "world.is_free: radius", Range::DISTANCE)?;
        pay_for_new_walls(api, world);
        Ok(world.is_free(point(&x, &y, "world.is_free")?, radius))
    })?;
    query(api, table, "raycast", raycast)?;
    query(api, table, "fan", fan)?;
    query(api, table, "energy", |_, world, ()| {
        meter::spend(world.bodies().len() * ITEM_COST);
        Ok(world.energy())
    })
}

fn query<A: FromLuaMulti, R: IntoLuaMulti>(
    api: &Api,
    table: &Table,
    name: &str,
    answer: impl Fn(&Api, &World, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<()> {
    let what = format!("world.{name}");
    define(api, table, name, move |api, args| {
        api.runtime.caller.must_read(&what)?;
        meter::spend(SEARCH_COST);
        answer(api, &api.state.borrow().world, args)
    })
}

/// The first search after a wall has changed builds the index of the walls afresh.
fn pay_for_new_walls(api: &Api, world: &World) {
    if api.state.borrow().new_walls.take() {
        meter::spend(world.walls().len() * INDEXING_COST);
    }
}

fn bodies(
    api: &Api,
    world: &World,
    indices: impl ExactSizeIterator<Item = usize>,
) -> mlua::Result<Table> {
    meter::spend(indices.len() * ITEM_COST);
    let present = indices.map(|index| &world.bodies()[index]).filter(|body| !body.removed);
    let handles: Vec<Handle> = present.map(|body| Handle::Body(body.id)).collect();
    api.runtime.vm.lua.create_sequence_from(handles)
}

fn walls(api: &Api, world: &World, options: Value) -> mlua::Result<Table> {
    let spec =
        options.is_table().then(|| Spec::new("world.walls", &options, &["track"])).transpose()?;
    let with_track = spec.map(|spec| spec.switch("track")).transpose()?.flatten() != Some(false);
    let left_out =
        api.state.borrow().circuit.as_ref().filter(|_| !with_track).map(|it| it.walls.clone());
    let (all, left_out) = (world.walls(), left_out.unwrap_or_default());
    meter::spend((all.len() - left_out.len()) * SEARCH_COST);
    let list = api.runtime.vm.lua.create_table()?;
    for wall in all[..left_out.start].iter().chain(&all[left_out.end..]) {
        let numbers = [wall.a.x, wall.a.y, wall.b.x, wall.b.y, wall.height];
        let members = ["x1", "y1", "x2", "y2", "height"].into_iter().zip(numbers);
        let segment = api.runtime.vm.lua.create_table_from(members)?;
        segment.raw_set("wall", (wall.id != WallId::default()).then_some(Handle::Wall(wall.id)))?;
        list.raw_push(segment)?;
    }
    Ok(list)
}

type RayArguments = (Value, Value, Value, Value, Value);

/// The ray that the arguments of `function` give, but for its `ignores`, which come beside it.
fn read_ray(
    world: &World,
    function: &str,
    (x, y, angle, range, _): &RayArguments,
    spec: Option<&Spec>,
) -> mlua::Result<(Ray<'static>, Option<Filter>)> {
    let mut ray = Ray {
        origin: point(x, y, function)?,
        angle: number(angle, format_args!("{function}: angle"), Range::COORDINATE)?,
        range: number(range, format_args!("{function}: range"), Range::LIMIT)?.min(FURTHEST),
        radius: 0.0,
        ignore: None,
        filter: None,
        walls: true,
        bodies: true,
    };
    let Some(spec) = spec else { return Ok((ray, None)) };
    ray.radius = spec.number("radius", Range::DISTANCE)?.unwrap_or(ray.radius);
    ray.walls = spec.switch("walls")?.unwrap_or(ray.walls);
    ray.bodies = spec.switch("bodies")?.unwrap_or(ray.bodies);
    let ignored = spec.read("ignore", |value, what| body::id_of(value, what))?;
    ray.ignore = ignored.and_then(|id| world.index_of(id));
    Ok((ray, filter::ignores(spec)?))
}

fn raycast(api: &Api, world: &World, args: RayArguments) -> mlua::Result<MultiValue> {
    let spec = (!args.4.is_nil()).then(|| Spec::new("raycast", &args.4, &RAY_KEYS)).transpose()?;
    let (ray, ignores) = read_ray(world, "world.raycast", &args, spec.as_ref())?;
    pay_for_new_walls(api, world);
    let Some(hit) = world.raycast(Ray { filter: ignores.as_ref(), ..ray }) else {
        return Value::Nil.into_lua_multi(&api.runtime.vm.lua);
    };
    let body = hit.body.map(|index| Handle::Body(world.bodies()[index].id));
    (hit.distance, body, hit.normal.x, hit.normal.y).into_lua_multi(&api.runtime.vm.lua)
}

fn fan(api: &Api, world: &World, args: RayArguments) -> mlua::Result<Table> {
    let spec = Spec::new("fan", &args.4, &[&["count", "spread", "into"][..], &RAY_KEYS].concat())?;
    let (ray, ignores) = read_ray(world, "world.fan", &args, Some(&spec))?;
    let count = spec.required("count", Range::DISTANCE)?;
    if count.fract() != 0.0 || count > limits::RAYS as f64 {
        return spec.refuse(format_args!("count must be a whole number, up to {}", limits::RAYS));
    }
    let (middle, count) = (Ray { filter: ignores.as_ref(), ..ray }, count as usize);
    let fan = Fan { middle, count, spread: spec.required("spread", Range::COORDINATE)? };
    let vm = &api.runtime.vm;
    let into =
        spec.table("into")?.map_or_else(|| vm.lua.create_table_with_capacity(count, 0), Ok)?;

    pay_for_new_walls(api, world);
    meter::spend(count * SWEPT_RAY_COST);
    let mut distances = fan.sweep(world).unwrap_or_else(|| {
        meter::spend(count * SEARCH_COST);
        (0..count).map(|ray| fan.cast_one(world, ray)).collect()
    });
    // A ray that meets nothing reads the range as it was given, though that be endless.
    let range = number(&args.3, "world.fan: range", Range::LIMIT)?;
    if range > FURTHEST {
        distances
            .iter_mut()
            .filter(|distance| **distance == FURTHEST)
            .for_each(|distance| *distance = range);
    }
    meter::spend(into.raw_len().saturating_sub(count));
    vm.fill(&into, &distances)?;
    Ok(into)
}
