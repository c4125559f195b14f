//! `world.add_wall`, and what a wall's handle reads and does.

use super::body::gone;
use super::context::{Api, data_of, define, receiver, shared_table};
use super::spawn::check_room;
use super::{filter, points, reference};
use crate::geometry::spline;
use crate::limits;
use crate::physics::{Wall, WallId};
use crate::script::state::{Role, WallEdit, path_of};
use crate::script::values::{Range, Spec, no_such_key};
use crate::script::vm::{Handle, meter};
use glam::DVec2;
use mlua::{IntoLua, Table, Value};

/// All that a wall of one segment costs. It is low enough for one `setup` to reach the limit.
const WALL_COST: usize = 25;
/// How many segments can be moved along the world's list in the time of one step.
const MOVES_A_STEP: usize = 16;

const ENDS: [&str; 4] = ["x1", "y1", "x2", "y2"];

/// What `add_wall` and `set` take.
#[rustfmt::skip]
pub const KEYS: [&str; 15] = [
    "x1", "y1", "x2", "y2", "points", "closed", "height", "group", "ignores", "responses", "name",
    "color", "data", "surface_speed", "curved",
];

#[rustfmt::skip]
pub const MEMBERS: [&str; 16] = [
    "id", "name", "valid", "data", "color", "x1", "y1", "x2", "y2", "points", "closed", "height",
    "group", "surface_speed", "set", "remove",
];

pub fn add(api: &Api, table: Value) -> mlua::Result<Handle> {
    api.runtime.caller.must_write("world.add_wall")?;
    meter::spend(WALL_COST);
    let spec = Spec::unmetered("add_wall", &table, &KEYS)?;
    if spec.given("points").is_none() {
        ENDS.iter().try_for_each(|key| spec.required(key, Range::COORDINATE).map(drop))?;
    }
    let edit = wall_edit(api, &spec, &[])?;
    Ok(Handle::Wall(api.state.borrow_mut().add_wall(edit)))
}

/// `present` are the segments that the wall has now.
fn wall_edit(api: &Api, spec: &Spec, present: &[Wall]) -> mlua::Result<WallEdit> {
    let (ends, path) = (spec.numbers(ENDS, Range::COORDINATE)?, path(spec, present)?);
    if path.is_some() && ends.iter().any(Option::is_some) {
        return spec.refuse("a wall has two ends, or else points that may be closed; not both");
    }
    let segments = path.as_ref().map_or(present.len().max(1), |path| path.len() - 1);
    let others = api.state.borrow().wall_count() - present.len();
    check_room(others + segments - 1, limits::WALLS, "walls")?;
    Ok(WallEdit {
        path,
        ends,
        height: spec.number("height", Range::LIMIT)?,
        surface_speed: spec.number("surface_speed", Range::COORDINATE)?,
        filter: filter::edit(spec)?,
        name: spec.text("name")?.map(Into::into),
        color: spec.color("color")?,
        data: spec.data(&api.runtime.vm.lua)?,
        responses: reference::bind_list(api, Role::Response, spec, "responses")?,
    })
}

/// The corners that `points` and `closed` ask for, if either is given.
fn path(spec: &Spec, present: &[Wall]) -> mlua::Result<Option<Vec<DVec2>>> {
    let given = spec.read("points", |value, what| points::read(value, what, Range::COORDINATE))?;
    let closed = spec.switch("closed")?;
    let mut path = match given {
        Some(points) => points,
        None if closed.is_some_and(|closed| closed != is_closed(present)) => corners(present),
        None => return Ok(None),
    };
    meter::spend(path.len() * points::CORNER_COST);
    path.dedup();
    let closed = closed.unwrap_or(is_closed(present));
    if path.len() < 2 + usize::from(closed) {
        return spec.refuse("points must be two different corners or more, or three if closed");
    }
    if spec.switch("curved")? == Some(true) {
        meter::spend(path.len() * spline::PIECES);
        check_room(path.len() * spline::PIECES, limits::WALLS, "walls")?;
        path.truncate(path.len() - usize::from(closed && path.first() == path.last()));
        path = spline::through(&path, closed);
        path.dedup();
    }
    if closed && path.first() != path.last() {
        path.push(path[0]);
    }
    Ok(Some(path))
}

fn is_closed(segments: &[Wall]) -> bool {
    matches!(segments, [first, _, .., last] if first.a == last.b)
}

/// Each corner, once.
fn corners(segments: &[Wall]) -> Vec<DVec2> {
    path_of(&segments[..segments.len() - usize::from(is_closed(segments))])
}

pub fn read(api: &Api, id: WallId, key: &str) -> mlua::Result<Value> {
    let (lua, state) = (&api.runtime.vm.lua, api.state.borrow());
    let (segments, entity) = (state.wall(id), state.walls.get(&id));
    match (key, segments) {
        ("id", _) => id.0.into_lua(lua),
        ("valid", _) => segments.is_some().into_lua(lua),
        (_, None) if entity.is_none() => gone(Handle::Wall(id)),
        ("name", _) => entity.and_then(|entity| entity.name.as_deref()).into_lua(lua),
        ("color", _) => entity.and_then(|e| e.look.color).map(|c| c.to_string()).into_lua(lua),
        // Giving it an entity would change the game's state.
        ("data", _) if entity.is_none() && api.runtime.caller.rights.get().write_nothing() => {
            shared_table(api, &mut None)
        }
        ("data", _) => {
            drop(state);
            data_of(api, Some(Handle::Wall(id)))
        }
        (_, None) => gone(Handle::Wall(id)),
        (_, Some(segments)) => {
            let (first, last) = (&segments[0], &segments[segments.len() - 1]);
            match key {
                "x1" => first.a.x.into_lua(lua),
                "y1" => first.a.y.into_lua(lua),
                "x2" => last.b.x.into_lua(lua),
                "y2" => last.b.y.into_lua(lua),
                "points" => points::table(lua, &corners(segments)),
                "closed" => is_closed(segments).into_lua(lua),
                "height" => first.height.into_lua(lua),
                "surface_speed" => first.surface_speed.into_lua(lua),
                "group" => first.filter.as_ref().and_then(|f| f.group.as_deref()).into_lua(lua),
                _ => no_such_key("a wall", key, MEMBERS),
            }
        }
    }
}

pub fn methods(api: &Api) -> mlua::Result<Table> {
    let this = |api: &Api, wall: &Value, method| {
        api.runtime.caller.must_write(method)?;
        meter::spend(WALL_COST + api.state.borrow().wall_count() / MOVES_A_STEP);
        receiver(wall, method, |handle| if let Handle::Wall(id) = handle { Some(id) } else { None })
    };
    let methods = api.runtime.vm.lua.create_table()?;
    define(api, &methods, "set", move |api, (wall, changes): (Value, Value)| {
        let id = this(api, &wall, "wall:set")?;
        let present = api.state.borrow().wall(id).map(<[Wall]>::to_vec);
        let present = present.map_or_else(|| gone(Handle::Wall(id)), Ok)?;
        meter::spend(present.len());
        let edit = wall_edit(api, &Spec::new("wall:set", &changes, &KEYS)?, &present)?;
        api.state.borrow_mut().set_wall(id, edit);
        Ok(())
    })?;
    define(api, &methods, "remove", move |api, wall: Value| {
        let id = this(api, &wall, "wall:remove")?;
        api.state.borrow_mut().remove_wall(id);
        Ok(())
    })?;
    Ok(methods)
}
