//! `world.add_map`, the methods of a map's handle, and reloading maps.

use super::context::{Api, define};
use super::map_members;
use super::spawn::check_room;
use crate::limits;
use crate::message::Fault;
use crate::script::runtime::Rights;
use crate::script::values::{self, NoMore, Range, Spec, describe, mismatch, refuse};
use crate::script::vm::{Scalar, meter};
use crate::source::Sources;
use crate::text::suggest;
use crate::tilemap::{self, Cell, PlacedMap, Placing, Tile, TileMap};
use glam::DVec2;
use mlua::{Table, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

const KEYS: [&str; 6] = ["x", "y", "tile", "solid", "above", "smooth"];
/// In steps.
const MAP_COST: usize = 100_000;
/// How many segments can be moved along the world's list of walls in the time of one step.
const MOVES_A_STEP: usize = 64;

/// The last reading of each map, since a restart or a rewind nearly always wants it again.
#[derive(Default)]
pub struct MapCache(RefCell<BTreeMap<String, Arc<TileMap>>>);

impl MapCache {
    pub fn read(&self, path: &str, sources: &Sources) -> Result<Arc<TileMap>, Fault> {
        if let Some(map) = self.0.borrow().get(path).filter(|map| map.is_current(sources)) {
            return Ok(map.clone());
        }
        let message = "there is no such file".to_owned();
        let gone = Fault { file: path.into(), origin: path.into(), message, ..Fault::default() };
        let map = Arc::new(TileMap::read(sources.get(path).ok_or(gone)?, sources)?);
        self.0.borrow_mut().insert(path.to_owned(), map.clone());
        Ok(map)
    }
}

/// Defines `world.add_map`. Gives the methods of a handle, under the names that snapshots use.
pub fn install(api: &Api, world: &Table) -> mlua::Result<Vec<(String, Value)>> {
    let methods = api.runtime.vm.lua.create_table()?;
    define(api, &methods, "get", get)?;
    define(api, &methods, "set", set)?;
    define(api, &methods, "to_cell", to_cell)?;
    define(api, &methods, "to_world", to_world)?;
    let names = values::keys_of(&methods)?.into_iter();
    let methods = names.map(|name| Ok((name.clone(), methods.raw_get(name)?)));
    let methods: Vec<(String, Value)> = methods.collect::<mlua::Result<_>>()?;
    let roots =
        methods.iter().map(|(name, method)| (format!("map:{name}"), method.clone())).collect();
    define(api, world, "add_map", move |api, given| add(api, given, &methods))?;
    Ok(roots)
}

fn add(
    api: &Api,
    (name, options, _): (Value, Value, NoMore),
    methods: &[(String, Value)],
) -> mlua::Result<Table> {
    api.runtime.caller.must_write("world.add_map")?;
    meter::spend(MAP_COST);
    check_room(api.state.borrow().maps.len(), limits::MAPS, "maps")?;
    if api.state.borrow().deferred.is_some() {
        return refuse("a map cannot be added while bodies are moving; do it in tick");
    }
    let (name, lua) = (values::name(&name, "the name for world.add_map")?, &api.runtime.vm.lua);
    let options = if options.is_nil() { Value::Table(lua.create_table()?) } else { options };
    let placing = placing(&Spec::new("add_map", &options, &KEYS)?)?;
    let (sources, path) = (api.code.sources(), tilemap::path(&name));
    if sources.get(&path).is_none() {
        let hint = suggest(&name, sources.iter().filter_map(|file| tilemap::name(&file.path)));
        return refuse(format!("there is no map called '{name}'{hint}"));
    }
    let map = api.maps.read(&path, &sources).map_err(mlua::Error::external)?;
    let placed = PlacedMap::new(map, placing).or_else(refuse)?;
    check_room(api.state.borrow().wall_count() + placed.walls().len(), limits::WALLS, "walls")?;

    let handle = lua.create_table_from(methods.iter().cloned())?;
    let key = lua.create_registry_value(&handle)?;
    let mut state = api.state.borrow_mut();
    state.add_map(placed, key);
    state.maps.last().iter().try_for_each(|map| map_members::fill(lua, &handle, map))?;
    api.runtime.shared.forget();
    Ok(handle)
}

fn placing(spec: &Spec) -> mlua::Result<Placing> {
    let corner = spec.numbers(["x", "y"], Range::COORDINATE)?.map(|part| part.unwrap_or(0.0));
    Ok(Placing {
        corner: corner.into(),
        tile: spec.number("tile", Range::SIZE)?.unwrap_or(1.0),
        solid: spec.text("solid")?,
        above: spec.text("above")?,
        smooth: spec.switch("smooth")?.unwrap_or(false),
    })
}

/// Rereads the maps whose files have been saved. A bad save leaves the last good map.
pub fn reload(api: &Api) {
    let count = api.state.borrow().maps.len();
    for place in 0..count {
        reload_one(api, place).unwrap_or_else(|fault| api.code.report_unowned(fault));
    }
}

fn reload_one(api: &Api, place: usize) -> Result<(), Fault> {
    let (sources, lua) = (api.code.sources(), &api.runtime.vm.lua);
    let mut state = api.state.borrow_mut();
    let old = &state.maps[place].placed;
    if old.map.is_current(&sources) {
        return Ok(());
    }
    let map = api.maps.read(&old.map.path, &sources)?;
    let file = map.files.get(&map.path).cloned();
    let fault =
        |why: String| file.as_ref().map(|file| Fault::of_file(file, why)).unwrap_or_default();
    let new = old.reloaded(map).map_err(fault)?;
    let others = state.wall_count() - state.wall_place(state.maps[place].wall).len();
    if others + new.walls().len() > limits::WALLS {
        return Err(fault(format!("a world has a limit of {} walls", limits::WALLS)));
    }
    state.maps[place].placed = new;
    state.rebuild_map_walls(place);
    drop(state);

    let (_caller, state) = (api.runtime.enter(Rights::Write), api.state.borrow());
    let handle = lua.registry_value(&state.maps[place].handle);
    let filled = handle.and_then(|handle| map_members::fill(lua, &handle, &state.maps[place]));
    filled.map_err(|error| fault(error.to_string()))
}

/// Runs `work` on the map that `method` was called on, and its place among the world's.
fn with<T>(
    api: &Api,
    handle: &Value,
    method: &str,
    work: impl FnOnce(&PlacedMap, usize) -> mlua::Result<T>,
) -> mlua::Result<T> {
    api.runtime.caller.must_read(method)?;
    let (state, address) = (api.state.borrow(), Some(handle.to_pointer().addr()));
    let mut maps = state.maps.iter();
    match maps.position(|map| api.runtime.vm.address(Scalar::stored(&map.handle)) == address) {
        Some(place) => work(&state.maps[place].placed, place),
        None if handle.is_table() => refuse(format!("{method}: this map is not in the world")),
        None => refuse(format!(
            "write {method}(...) with a colon; it was called on {}",
            describe(handle)
        )),
    }
}

/// A tile layer, and a cell of it unless that is off the map.
fn locate(
    placed: &PlacedMap,
    method: &str,
    [layer, column, row]: [&Value; 3],
) -> mlua::Result<(usize, Option<Cell>)> {
    let name = values::name(layer, format_args!("{method}: layer"))?;
    let layer = placed.map.tile_layer(&name).or_else(refuse)?;
    let place = |given: &Value, what: &str, first: i32| {
        let number = values::number(given, format_args!("{method}: {what}"), Range::COORDINATE)?;
        if number.fract() != 0.0 {
            return mismatch(format_args!("{method}: {what}"), "a whole number", given);
        }
        Ok(first + number as i32 - 1)
    };
    let TileMap { columns, rows, .. } = &*placed.map;
    let cell = [place(column, "column", columns.start)?, place(row, "row", rows.start)?];
    Ok((layer, Some(cell).filter(|&cell| placed.holds(cell))))
}

fn get(
    api: &Api,
    (map, layer, column, row, _): (Value, Value, Value, Value, NoMore),
) -> mlua::Result<Option<u32>> {
    with(api, &map, "map:get", |placed, _| {
        let (layer, cell) = locate(placed, "map:get", [&layer, &column, &row])?;
        Ok(cell.map(|cell| placed.grid(layer).get(cell).number()).filter(|&tile| tile > 0))
    })
}

fn set(api: &Api, given: (Value, Value, Value, Value, Value, NoMore)) -> mlua::Result<()> {
    api.runtime.caller.must_write("map:set")?;
    let (map, layer, column, row, tile, _) = given;
    let (place, layer, cell, tile) = with(api, &map, "map:set", |placed, place| {
        let (layer, Some(cell)) = locate(placed, "map:set", [&layer, &column, &row])? else {
            let (width, height) = (placed.map.columns.len(), placed.map.rows.len());
            let cell = format!("column {}, row {}", describe(&column), describe(&row));
            return refuse(format!("map:set: {cell} is off the map, which is {width} by {height}"));
        };
        if placed.solid == Some(layer) {
            let walls = api.state.borrow().wall_count();
            meter::spend(walls / MOVES_A_STEP);
            check_room(walls, limits::WALLS, "walls")?;
        }
        Ok((place, layer, cell, read_tile(&placed.map, &tile)?))
    })?;
    api.state.borrow_mut().set_tile(place, layer, cell, tile);
    Ok(())
}

fn read_tile(map: &TileMap, given: &Value) -> mlua::Result<Tile> {
    let number = values::number(given, "", Range::DISTANCE).ok();
    let whole = number.filter(|number| number.fract() == 0.0 && *number <= Tile::GREATEST.into());
    match whole.map(|number| Tile(number as u32)) {
        Some(tile) if tile == Tile::NONE || map.has_tile(tile) => Ok(tile),
        None if given.is_nil() => Ok(Tile::NONE),
        _ => mismatch("map:set: tile", "nil, or the number of a tile that the map has", given),
    }
}

fn to_cell(api: &Api, (map, x, y, _): (Value, Value, Value, NoMore)) -> mlua::Result<(f64, f64)> {
    with(api, &map, "map:to_cell", |placed, _| {
        let pixel = placed.to_map(values::point(&x, &y, "map:to_cell")?);
        Ok(((pixel / placed.map.cell_size).floor() - first_cell(&placed.map) + 1.0).into())
    })
}

fn to_world(
    api: &Api,
    (map, column, row, _): (Value, Value, Value, NoMore),
) -> mlua::Result<(f64, f64)> {
    with(api, &map, "map:to_world", |placed, _| {
        let cell = values::point(&column, &row, "map:to_world")? + first_cell(&placed.map);
        Ok(placed.to_world((cell - 0.5) * placed.map.cell_size).into())
    })
}

fn first_cell(map: &TileMap) -> DVec2 {
    DVec2::new(map.columns.start.into(), map.rows.start.into())
}
