//! One object of an object layer.

use std::collections::BTreeMap;

use glam::DVec2;

use super::Tile;
use super::links::Files;
use super::properties::{self, Properties};
use super::tileset::{self, Tileset, size_of_rect};
use super::xml::{self, Element};
use crate::message::Fault;

/// The shapes that have an XML element of their own. Any other object is a rectangle or a tile.
const SHAPES: [&str; 6] = ["ellipse", "capsule", "point", "polygon", "polyline", "text"];

pub struct Object {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub shape: &'static str,
    /// The point that Tiled gives as its position.
    pub origin: DVec2,
    pub centre: DVec2,
    pub size: DVec2,
    /// Clockwise, in radians.
    pub angle: f64,
    /// Those of a polygon or a polyline, on the map.
    pub points: Vec<DVec2>,
    pub tile: Tile,
    pub text: Option<String>,
    pub visible: bool,
    pub properties: Properties,
}

/// By path, so that each is read once.
pub type Templates<'a> = BTreeMap<&'a str, Element<'a>>;

impl Object {
    pub fn read<'a>(
        own: &Element,
        tilesets: &[Tileset],
        files: &mut Files<'a>,
        templates: &mut Templates<'a>,
    ) -> Result<Self, Fault> {
        let file = own.get("template").map(|name| files.open(own, name)).transpose()?;
        if let Some(file) = file.filter(|file| !templates.contains_key(&*file.path)) {
            templates.insert(&file.path, Element::root(file, "template")?);
        }
        let template = file.and_then(|file| templates.get(&*file.path));
        let model = template.and_then(|template| template.child("object")).unwrap_or(own);
        // What the object does not say, its template does.
        let with = |key: &str| if own.get(key).is_some() { own } else { model };

        let mut tile = Tile(with("gid").whole("gid")?.unwrap_or(0));
        if let Some(entry) = template.and_then(|template| template.child("tileset"))
            && own.get("gid").is_none()
        {
            tile = on_the_map(tile, entry, tilesets, files)?;
        }
        let in_set = tileset::find(tilesets, tile);
        let details = in_set.and_then(|(set, id)| set.tiles.get(&id));
        let usual = in_set.and_then(|(set, id)| set.picture(id));
        let usual = usual.map_or(DVec2::ZERO, |(_, rect)| size_of_rect(rect));
        let side = |key, usual| with(key).number(key).map(|given| given.unwrap_or(usual));
        let size = DVec2::new(side("width", usual.x)?, side("height", usual.y)?);

        let origin = own.pair(["x", "y"], 0.0)?;
        let angle = with("rotation").number("rotation")?.unwrap_or(0.0).to_radians();
        let place = |offset: DVec2| origin + direction(angle).rotate(offset);
        let anchor = in_set.map_or(DVec2::ZERO, |(set, _)| set.anchor);
        let shaped = [own, model].into_iter().find_map(|object| {
            SHAPES.into_iter().find_map(|shape| Some((shape, object.child(shape)?)))
        });
        let plain = if tile == Tile::NONE { "rectangle" } else { "tile" };
        let points = shaped.map(|(_, shape)| points(shape)).transpose()?.unwrap_or_default();

        let mut properties = details.map(|tile| tile.properties.clone()).unwrap_or_default();
        properties.extend(properties::of(model)?);
        properties.extend(properties::of(own)?);
        let class =
            own.class().or(model.class()).or(details.and_then(|tile| tile.class.as_deref()));
        Ok(Self {
            id: own.whole("id")?.unwrap_or(0),
            name: with("name").get("name").unwrap_or_default().to_owned(),
            class: class.unwrap_or_default().to_owned(),
            shape: shaped.map_or(plain, |(shape, _)| shape),
            origin,
            centre: place((0.5 - anchor) * size),
            size,
            angle,
            points: points.into_iter().map(place).collect(),
            tile,
            text: shaped.filter(|(shape, _)| *shape == "text").map(|(_, text)| text.text.clone()),
            visible: with("visible").switch("visible").unwrap_or(true),
            properties,
        })
    }

    /// The direction of its top side.
    pub fn along(&self) -> DVec2 {
        direction(self.angle)
    }
}

/// It uses `libm`, since scripts see the result and it must be the same on every machine.
fn direction(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

/// Renumbers a template's tile for the map. The template counts from its own `<tileset>`, `entry`.
fn on_the_map(
    tile: Tile,
    entry: &Element,
    tilesets: &[Tileset],
    files: &mut Files,
) -> Result<Tile, Fault> {
    let path = &files.open(entry, entry.get("source").unwrap_or_default())?.path;
    let set = tilesets.iter().find(|set| set.path.as_ref() == Some(path));
    let set =
        set.ok_or_else(|| entry.fault(format!("the map does not have the tile set {path}")))?;
    let id = tile.number().saturating_sub(entry.required("firstgid")?);
    Ok(tile.renumbered(set.first.saturating_add(id)))
}

fn points(shape: &Element) -> Result<Vec<DVec2>, Fault> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(DVec2::new(xml::number(x)?, xml::number(y)?))
    };
    let points = shape.get("points").unwrap_or_default().split_whitespace().map(point);
    points.collect::<Option<_>>().ok_or_else(|| shape.fault("points must be pairs such as 3,-1.5"))
}
