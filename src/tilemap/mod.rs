//! Maps as Tiled saves them, and the walls round their tiles.
//!
//! Lengths are in the map's own pixels, with y downward, and cells are numbered as in the file.
//! Only [`PlacedMap`] knows of metres.

mod encoding;
mod grid;
mod links;
mod object;
mod outline;
mod placed;
mod properties;
mod read;
#[cfg(test)]
pub mod tests;
mod tileset;
mod xml;

pub use grid::{Cell, Chunk, Grid, Tile};
pub use links::{Link, links};
pub use object::Object;
pub use placed::{Edit, PlacedMap, Placing};
pub use tileset::{Image, Stamp};

use std::ops::Range;

use glam::DVec2;

use crate::draw::Color;
use crate::source::Sources;
use crate::text::suggest;
use properties::Properties;
use tileset::Tileset;

pub const FOLDER: &str = "maps";

pub fn path(name: &str) -> String {
    format!("{FOLDER}/{name}.tmx")
}

/// The name of the map at `path`, if it is one.
pub fn name(path: &str) -> Option<&str> {
    path.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(".tmx")
}

pub struct TileMap {
    pub path: String,
    /// All that it was read from.
    pub files: Sources,
    pub cell_size: DVec2,
    /// They start from 0, unless the map is infinite.
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    /// Whether tiles are drawn from the right, and from the bottom.
    pub backward: [bool; 2],
    pub background: Option<Color>,
    /// The point that is in the middle of the view when parallax moves no layer.
    pub parallax_origin: DVec2,
    /// From the bottom up, with groups flattened.
    pub layers: Vec<Layer>,
    /// In order of their first tiles.
    pub tilesets: Vec<Tileset>,
    pub properties: Properties,
    /// A hash of the tiles of all its layers, however they were encoded.
    pub digest: u64,
}

/// Its style includes that of the groups that hold it.
pub struct Layer {
    pub name: String,
    /// With the names of its groups before it: `town/roofs`.
    pub full_name: String,
    pub style: LayerStyle,
    pub properties: Properties,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub struct LayerStyle {
    pub visible: bool,
    pub offset: DVec2,
    pub tint: Color,
    pub opacity: f64,
    pub parallax: DVec2,
}

pub enum Content {
    Tiles(Grid),
    Objects {
        /// As the file has them.
        list: Vec<Object>,
        /// The places in that list of those that are drawn, from the bottom up.
        drawn: Vec<usize>,
    },
    Image {
        image: Option<Image>,
        repeats: [bool; 2],
    },
}

impl TileMap {
    /// The place of the first layer that has this name, or why there is none.
    pub fn layer(&self, name: &str) -> Result<usize, String> {
        let by_full_name = self.layers.iter().position(|layer| layer.full_name == name);
        let found =
            by_full_name.or_else(|| self.layers.iter().position(|layer| layer.name == name));
        found.ok_or_else(|| {
            let hint = suggest(name, self.layers.iter().map(|layer| &layer.name));
            format!("{} has no layer '{name}'{hint}", self.path)
        })
    }

    /// The same, for a layer that must be of tiles.
    pub fn tile_layer(&self, name: &str) -> Result<usize, String> {
        let layer = self.layer(name)?;
        match self.layers[layer].content {
            Content::Tiles(_) => Ok(layer),
            _ => Err(format!("the layer '{name}' of {} is not a tile layer", self.path)),
        }
    }

    /// The tile set that would hold `tile`, and its number there.
    fn tileset_of(&self, tile: Tile) -> Option<(&Tileset, u32)> {
        tileset::find(&self.tilesets, tile)
    }

    pub fn has_tile(&self, tile: Tile) -> bool {
        self.tileset_of(tile).is_some_and(|(set, id)| set.picture(id).is_some())
    }

    /// Whether it would be read the same from `sources`.
    pub fn is_current(&self, sources: &Sources) -> bool {
        self.files.iter().all(|file| sources.get(&file.path) == Some(file))
    }

    /// How far any tile reaches out of its cell.
    pub fn overhang(&self) -> f64 {
        self.tilesets.iter().map(|set| set.overhang(self.cell_size)).fold(0.0, f64::max)
    }

    /// How `tile` is drawn in `cell`, this many seconds into its animation.
    #[inline]
    pub fn stamp(&self, tile: Tile, cell: Cell, time: f64) -> Option<Stamp<'_>> {
        let (set, id) = self.tileset_of(tile)?;
        let bottom_left = DVec2::new(cell[0].into(), f64::from(cell[1]) + 1.0) * self.cell_size;
        set.in_cell(set.frame(id, time), tile, bottom_left, self.cell_size)
    }

    /// The same for an object, if it is a tile.
    pub fn object_stamp(&self, object: &Object, time: f64) -> Option<Stamp<'_>> {
        let (set, id) = self.tileset_of(object.tile)?;
        set.as_object(set.frame(id, time), object)
    }
}
