//! What a map's handle says of its file.

use crate::script::state::MapInUse;
use crate::script::store::from_json;
use crate::script::vm::Handle;
use crate::tilemap::{self, Content, Layer, Object, PlacedMap};
use mlua::{Lua, Table};
use serde_json::{Value as Json, json};

pub fn fill(lua: &Lua, handle: &Table, in_use: &MapInUse) -> mlua::Result<()> {
    let MapInUse { placed, wall, .. } = in_use;
    let (map, bounds) = (&placed.map, placed.bounds());
    let objects = map.layers.iter().flat_map(|layer| {
        let list = if let Content::Objects { list, .. } = &layer.content { &list[..] } else { &[] };
        list.iter().map(move |one| object(placed, layer, one))
    });
    let members = [
        ("name", json!(tilemap::name(&map.path))),
        ("width", json!(map.columns.len())),
        ("height", json!(map.rows.len())),
        ("tile", json!(placed.placing.tile)),
        ("x1", json!(bounds.min.x)),
        ("y1", json!(bounds.min.y)),
        ("x2", json!(bounds.max.x)),
        ("y2", json!(bounds.max.y)),
        ("properties", json!(map.properties)),
        ("layers", map.layers.iter().map(layer).collect()),
        ("objects", objects.collect()),
    ];
    for (name, value) in members {
        handle.raw_set(name, from_json(lua, &value, false)?)?;
    }
    let tiles = lua.create_table()?;
    for set in &map.tilesets {
        for (&id, tile) in &set.tiles {
            let details = json!({ "class": tile.class, "properties": tile.properties });
            tiles.raw_set(set.first.saturating_add(id), from_json(lua, &details, false)?)?;
        }
    }
    handle.raw_set("tiles", tiles)?;
    handle.raw_set("wall", placed.solid.map(|_| Handle::Wall(*wall)))
}

fn layer(layer: &Layer) -> Json {
    let kind = match layer.content {
        Content::Tiles(_) => "tiles",
        Content::Objects { .. } => "objects",
        Content::Image { .. } => "image",
    };
    let Layer { name, style, properties, .. } = layer;
    json!({ "name": name, "kind": kind, "visible": style.visible, "properties": properties })
}

fn object(placed: &PlacedMap, layer: &Layer, object: &Object) -> Json {
    let place = |pixel| placed.to_world(pixel + layer.style.offset).to_array();
    let ([x, y], size) =
        (place(object.centre), object.size / placed.map.cell_size.x * placed.placing.tile);
    let points: Vec<f64> = object.points.iter().copied().flat_map(place).collect();
    json!({
        "id": object.id, "name": object.name, "class": object.class, "layer": layer.name,
        "shape": object.shape, "x": x, "y": y, "width": size.x, "height": size.y,
        "angle": 0.0 - object.angle,
        "points": Some(points).filter(|points| !points.is_empty()),
        "tile": Some(object.tile.number()).filter(|&tile| tile > 0),
        "text": object.text, "visible": object.visible, "properties": object.properties,
    })
}
