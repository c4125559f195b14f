//! `world.track`. It keeps no state: where a body was last seen is an argument, or in its `data`.

use super::body;
use super::context::{Api, api_table, define};
use crate::script::runtime::hidden_metatable;
use crate::script::values::{Range, keys_of, no_such_key, number, point, refuse};
use crate::script::vm::{Handle, Item, meter};
use crate::track::Track;
use mlua::{FromLuaMulti, IntoLuaMulti, Table, Value};

/// How many of the track's segments can be examined in the time of one step.
const SEGMENTS_A_STEP: usize = 4;
/// For pricing `track.room`: the most walls that it examines for each road width of its `length`.
const WALLS_A_WIDTH: f64 = 24.0;

/// Makes the numbers of `world.track` those of `track`.
pub fn describe(api: &Api, track: &Track) {
    let paused = api.runtime.vm.paused();
    let Ok(Item::Object(table)) = paused.of(&api.track) else { return };
    let set = |key: &str, value| table.set(paused.string(key.as_bytes()), value);
    set("name", paused.string(track.name().as_bytes()));
    set("length", Item::Number(track.length()));
    set("width", Item::Number(track.width()));
    set("id", paused.string(format!("{:016x}", track.id()).as_bytes()));
}

/// Gives `world.track` its functions.
pub(super) fn install(api: &Api) -> mlua::Result<()> {
    let members = Members(api);
    members.define("sample", |_, track, at: Value| {
        let road = track.sample(distance(&at, "sample")?);
        Ok((road.centre.x, road.centre.y, road.heading(), road.curvature, road.left, road.right))
    })?;
    members.define("point", |_, track, (at, offset): (Value, Value)| {
        let offset = optional(&offset, "track.point: offset")?.unwrap_or(0.0);
        Ok(<(f64, f64)>::from(track.sample(distance(&at, "point")?).point(offset)))
    })?;
    members.define("gap", |_, track, (from, to): (Value, Value)| {
        Ok(track.gap(distance(&from, "gap")?, distance(&to, "gap")?))
    })?;
    members.define("wrap", |_, track, at: Value| Ok(track.wrap(distance(&at, "wrap")?)))?;
    members.define("locate", locate)?;
    members.define("room", room)?;

    let meta = hidden_metatable(&api.runtime.vm.lua)?;
    define(api, &meta, "__index", |_, (table, key): (Table, String)| {
        no_such_key::<(), _>("world.track", &key, keys_of(&table)?)
    })?;
    api_table("world.track", api.track.clone(), meta)?.set_readonly(true);
    Ok(())
}

struct Members<'a>(&'a Api);

impl Members<'_> {
    fn define<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        answer: impl Fn(&Api, &Track, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        define(self.0, &self.0.track, name, move |api, args| {
            let track = api.state.borrow().circuit.as_ref().map(|circuit| circuit.track.clone());
            track.map_or_else(
                || refuse("this scene has no track"),
                |track| answer(api, &track, args),
            )
        })
    }
}

fn locate(
    api: &Api,
    track: &Track,
    (first, second, third): (Value, Value, Value),
) -> mlua::Result<(f64, f64, f64, f64)> {
    const NEAR: &str = "track.locate: near";
    let (position, near) = match Handle::of(&first) {
        Some(handle) => {
            let position = body::with(api, &first, "track.locate: body", |body| body.position)?;
            (position.truncate(), optional(&second, NEAR)?.or_else(|| last_seen(api, handle)))
        }
        None => (point(&first, &second, "track.locate")?, optional(&third, NEAR)?),
    };
    let found = track.locate(position, near);
    meter::spend(found.work / SEGMENTS_A_STEP);
    Ok((found.distance, found.offset, found.left, found.right))
}

/// A body's `data.distance`. Reading `data` as a script does would create it.
fn last_seen(api: &Api, body: Handle) -> Option<f64> {
    let mut state = api.state.borrow_mut();
    let key = state.entity_mut(Some(body))?.data.as_ref()?;
    let data: Table = api.runtime.vm.lua.registry_value(key).ok()?;
    data.raw_get::<Option<f64>>("distance").ok()?.filter(|distance| distance.is_finite())
}

fn room(
    _: &Api,
    track: &Track,
    (x, y, angle, length): (Value, Value, Value, Value),
) -> mlua::Result<(f64, f64)> {
    let angle = number(&angle, "track.room: angle", Range::COORDINATE)?;
    let length = number(&length, "track.room: length", Range::DISTANCE)?;
    let widths = length / track.width();
    let walls = (WALLS_A_WIDTH * widths * widths.max(1.0)) as usize;
    meter::spend(walls.min(track.walls().len()) / SEGMENTS_A_STEP);
    Ok(track.room(point(&x, &y, "track.room")?, crate::physics::heading(angle), length).into())
}

fn distance(value: &Value, function: &str) -> mlua::Result<f64> {
    number(value, format_args!("track.{function}: a distance"), Range::FORCE)
}

fn optional(value: &Value, what: &str) -> mlua::Result<Option<f64>> {
    (!value.is_nil()).then(|| number(value, what, Range::FORCE)).transpose()
}
