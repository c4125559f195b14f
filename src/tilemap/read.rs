//! Reading a map's file, with its layers.

use std::num::NonZeroU16;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use xxhash_rust::xxh3::Xxh3;

use super::links::Files;
use super::object::{Object, Templates};
use super::tileset::{self, Image, Tileset};
use super::xml::Element;
use super::{Content, Grid, Layer, LayerStyle, Tile, TileMap, encoding, properties};
use crate::draw::Color;
use crate::limits;
use crate::message::Fault;
use crate::source::{Source, Sources};

const WHITE: Color = Color::rgb(0xffffff);

impl TileMap {
    /// `sources` has the files that it names.
    pub fn read(file: &Arc<Source>, sources: &Sources) -> Result<Self, Fault> {
        let map = Element::root(file, "map")?;
        if let Some(kind) = map.get("orientation").filter(|kind| *kind != "orthogonal") {
            return Err(
                map.fault(format!("this map is {kind}; only orthogonal ones are supported"))
            );
        }
        let side = |key| map.required::<NonZeroU16>(key).map(NonZeroU16::get);
        let cell_size = DVec2::new(side("tilewidth")?.into(), side("tileheight")?.into());
        let mut files = Files::new(sources);
        let tilesets = map.all("tileset").map(|entry| Tileset::read(entry, &mut files));
        let mut tilesets = tilesets.collect::<Result<Vec<_>, _>>()?;
        tilesets.sort_by_key(|set| set.first);

        let (layers, templates) = Default::default();
        let mut reader = Reader { files, tilesets: &tilesets, templates, layers, cells: 0 };
        let plain = LayerStyle {
            visible: true,
            offset: DVec2::ZERO,
            tint: WHITE,
            opacity: 1.0,
            parallax: DVec2::ONE,
        };
        reader.group(&map, "", plain)?;
        let Reader { files, layers, .. } = reader;
        let stated = [0..map.required("width")?, 0..map.required("height")?];
        let used = extent(&layers).filter(|_| map.switch("infinite") == Some(true));
        let [columns, rows] = used.unwrap_or(stated);
        if ![&columns, &rows].iter().all(|range| (1..=limits::MAP_SIDE).contains(&range.len())) {
            return Err(map.fault(format!("a map has from 1 to {} tiles a side", limits::MAP_SIDE)));
        }
        let order = map.get("renderorder").unwrap_or_default();
        Ok(Self {
            path: file.path.clone(),
            files: files.used.into_iter().chain([file.clone()]).collect(),
            cell_size,
            columns,
            rows,
            backward: [order.starts_with("left"), order.ends_with("up")],
            background: map.color("backgroundcolor")?,
            parallax_origin: map.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
            digest: digest(&layers),
            layers,
            tilesets,
            properties: properties::of(&map)?,
        })
    }
}

/// The columns and the rows of the chunks that hold any tile.
fn extent(layers: &[Layer]) -> Option<[Range<i32>; 2]> {
    let along = |axis: usize| {
        let grids = layers.iter().filter_map(Layer::grid);
        let starts: Vec<i32> =
            grids.flat_map(Grid::keys).map(|key| key[axis] * Grid::SIDE).collect();
        Some(*starts.iter().min()?..starts.iter().max()? + Grid::SIDE)
    };
    Some([along(0)?, along(1)?])
}

fn digest(layers: &[Layer]) -> u64 {
    let mut hasher = Xxh3::new();
    for (layer, grid) in (0..).zip(layers.iter().filter_map(Layer::grid)) {
        for ([x, y], chunk) in grid.changes_from(&Grid::default()) {
            hasher.update([layer, x, y].map(i32::to_le_bytes).as_flattened());
            hasher.update(chunk.map(|tile| tile.0.to_le_bytes()).as_flattened());
        }
    }
    hasher.digest()
}

impl Layer {
    pub fn grid(&self) -> Option<&Grid> {
        if let Content::Tiles(grid) = &self.content { Some(grid) } else { None }
    }
}

struct Reader<'a, 't> {
    files: Files<'a>,
    tilesets: &'t [Tileset],
    templates: Templates<'a>,
    layers: Vec<Layer>,
    /// The cells read so far, rounded up to whole chunks.
    cells: usize,
}

impl Reader<'_, '_> {
    /// Adds the layers of the map, or of a group whose full name and a slash are `prefix`.
    fn group(&mut self, group: &Element, prefix: &str, outer: LayerStyle) -> Result<(), Fault> {
        for layer in &group.children {
            let name = layer.get("name").unwrap_or_default().to_owned();
            let full_name = format!("{prefix}{name}");
            let content = match layer.name.as_str() {
                "layer" => Content::Tiles(self.tiles(layer)?),
                "objectgroup" => self.objects(layer)?,
                "imagelayer" => Content::Image {
                    image: Image::of(layer, &mut self.files)?,
                    repeats: ["repeatx", "repeaty"].map(|key| layer.switch(key) == Some(true)),
                },
                "group" => {
                    self.group(layer, &format!("{full_name}/"), style(layer, outer)?)?;
                    continue;
                }
                _ => continue,
            };
            if self.layers.len() == limits::MAP_LAYERS || full_name.len() > limits::NAME_BYTES {
                let (layers, bytes) = (limits::MAP_LAYERS, limits::NAME_BYTES);
                let limit = format!("{layers} layers, with names of {bytes} bytes");
                return Err(layer.fault(format!("a map has a limit of {limit}")));
            }
            let (style, properties) = (style(layer, outer)?, properties::of(layer)?);
            self.layers.push(Layer { name, full_name, style, properties, content });
        }
        Ok(())
    }

    fn tiles(&mut self, layer: &Element) -> Result<Grid, Fault> {
        let mut grid = Grid::default();
        let Some(data) = layer.child("data") else { return Ok(grid) };
        for chunk in data.all("chunk") {
            let start = |key| chunk.required::<i16>(key).map(i32::from);
            self.fill(&mut grid, [start("x")?, start("y")?], chunk, data, chunk)?;
        }
        // An empty layer of an infinite map has nothing at all.
        if data.child("tile").is_some() || !data.text.trim().is_empty() {
            self.fill(&mut grid, [0, 0], layer, data, data)?;
        }
        Ok(grid)
    }

    /// Puts the tiles in `holder` into a rectangle from `corner`, as large as `sized` says.
    fn fill(
        &mut self,
        grid: &mut Grid,
        [left, top]: [i32; 2],
        sized: &Element,
        data: &Element,
        holder: &Element,
    ) -> Result<(), Fault> {
        let side = |key| sized.required::<NonZeroU16>(key).map(|side| usize::from(side.get()));
        let (width, height) = (side("width")?, side("height")?);
        let [wide, high] = [width, height].map(|side| side.next_multiple_of(Grid::SIDE as usize));
        self.cells = self.cells.saturating_add(wide.saturating_mul(high));
        if self.cells > limits::MAP_CELLS {
            let limit = limits::MAP_CELLS;
            return Err(sized.fault(format!("a map's layers have a limit of {limit} cells in all")));
        }
        let tiles = encoding::tiles(data, holder, width * height)?;
        for (row, tiles) in (top..).zip(tiles.chunks(width)) {
            for (column, &tile) in (left..).zip(tiles).filter(|(_, tile)| tile.number() > 0) {
                if tileset::find(self.tilesets, tile).is_none() {
                    return Err(holder.fault(format!("no tile set has tile {}", tile.number())));
                }
                grid.set([column, row], tile);
            }
        }
        Ok(())
    }

    fn objects(&mut self, layer: &Element) -> Result<Content, Fault> {
        let read = |one| Object::read(one, self.tilesets, &mut self.files, &mut self.templates);
        let list = layer.all("object").map(read).collect::<Result<Vec<_>, _>>()?;
        let is_drawn = |place: &usize| list[*place].visible && list[*place].tile != Tile::NONE;
        let mut drawn: Vec<usize> = (0..list.len()).filter(is_drawn).collect();
        if layer.get("draworder") != Some("index") {
            drawn.sort_by(|&a, &b| list[a].origin.y.total_cmp(&list[b].origin.y));
        }
        Ok(Content::Objects { list, drawn })
    }
}

fn style(layer: &Element, outer: LayerStyle) -> Result<LayerStyle, Fault> {
    if let Some(mode) = layer.get("mode").filter(|mode| *mode != "normal") {
        return Err(layer.fault(format!("the blend mode '{mode}' is not supported")));
    }
    Ok(LayerStyle {
        visible: outer.visible && layer.switch("visible").unwrap_or(true),
        offset: outer.offset + layer.pair(["offsetx", "offsety"], 0.0)?,
        tint: outer.tint.times(layer.color("tintcolor")?.unwrap_or(WHITE)),
        opacity: outer.opacity * layer.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0),
        parallax: outer.parallax * layer.pair(["parallaxx", "parallaxy"], 1.0)?,
    })
}
