//! A map in a world: where it lies, in metres, and what play has made of its tiles.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::outline::{self, Line, Run};
use super::{Cell, Chunk, Grid, Tile, TileMap};
use crate::geometry::Bounds;

/// What a script chose for a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Placing {
    /// The map's bottom left corner, in the world.
    pub corner: DVec2,
    /// The width of a tile.
    pub tile: f64,
    /// The layer whose outline is walls.
    pub solid: Option<String>,
    /// The first layer that is drawn over the bodies.
    pub above: Option<String>,
    pub smooth: bool,
}

/// A chunk of a layer that is no longer as the file has it.
#[derive(Clone, Debug)]
pub struct Edit {
    pub layer: usize,
    pub key: Cell,
    pub tiles: Chunk,
}

pub struct PlacedMap {
    pub map: Arc<TileMap>,
    pub placing: Placing,
    /// The places of the layers that `placing` names.
    pub solid: Option<usize>,
    pub above: usize,
    /// One for each layer.
    grids: Vec<Grid>,
}

impl PlacedMap {
    pub fn new(map: Arc<TileMap>, placing: Placing) -> Result<Self, String> {
        let solid = placing.solid.as_ref().map(|name| map.tile_layer(name)).transpose()?;
        let above = placing.above.as_ref().map_or(Ok(map.layers.len()), |name| map.layer(name))?;
        let grids = map.layers.iter().map(|layer| layer.grid().cloned().unwrap_or_default());
        Ok(Self { grids: grids.collect(), map, placing, solid, above })
    }

    pub fn grid(&self, layer: usize) -> &Grid {
        &self.grids[layer]
    }

    pub fn set(&mut self, layer: usize, cell: Cell, tile: Tile) {
        self.grids[layer].set(cell, tile);
    }

    pub fn holds(&self, [column, row]: Cell) -> bool {
        self.map.columns.contains(&column) && self.map.rows.contains(&row)
    }

    pub fn edits(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (layer, (grid, read)) in self.grids.iter().zip(&self.map.layers).enumerate() {
            let changes = read.grid().into_iter().flat_map(|original| grid.changes_from(original));
            edits.extend(changes.map(|(key, tiles)| Edit { layer, key, tiles }));
        }
        edits
    }

    /// Applies what [`Self::edits`] gave for the same files. Edits out of range are skipped.
    pub fn restore(&mut self, edits: &[Edit]) {
        let is_sane = |edit: &&Edit| edit.key.iter().all(|&place| i16::try_from(place).is_ok());
        for Edit { layer, key, tiles } in edits.iter().filter(is_sane) {
            if let Some(grid) = self.grids.get_mut(*layer) {
                grid.put_chunk(*key, tiles.clone());
            }
        }
    }

    /// The same with a newly saved `map`. What play has changed stays, unless the save changes that
    /// very cell.
    pub fn reloaded(&self, map: Arc<TileMap>) -> Result<Self, String> {
        let mut new = Self::new(map, self.placing.clone())?;
        for Edit { layer, key, tiles } in self.edits() {
            let old = &self.map.layers[layer];
            let (Ok(layer), Some(original)) = (new.map.tile_layer(&old.full_name), old.grid())
            else {
                continue;
            };
            for (cell, &tile) in Grid::cells(key).zip(tiles.iter()) {
                if new.holds(cell) && new.grid(layer).get(cell) == original.get(cell) {
                    new.set(layer, cell, tile);
                }
            }
        }
        Ok(new)
    }

    pub fn metres_a_pixel(&self) -> f64 {
        self.placing.tile / self.map.cell_size.x
    }

    fn bottom_left(&self) -> DVec2 {
        DVec2::new(self.map.columns.start.into(), self.map.rows.end.into()) * self.map.cell_size
    }

    /// A point of the map, in the world.
    pub fn to_world(&self, pixel: DVec2) -> DVec2 {
        let tiles = (pixel - self.bottom_left()) / self.map.cell_size.x;
        self.placing.corner + tiles * DVec2::new(1.0, -1.0) * self.placing.tile
    }

    pub fn to_map(&self, point: DVec2) -> DVec2 {
        let tiles = (point - self.placing.corner) / self.placing.tile;
        self.bottom_left() + tiles * DVec2::new(1.0, -1.0) * self.map.cell_size.x
    }

    pub fn bounds(&self) -> Bounds {
        let top_right = DVec2::new(self.map.columns.end.into(), self.map.rows.start.into());
        Bounds::between(self.placing.corner, self.to_world(top_right * self.map.cell_size))
    }

    /// The segments round the tiles of the solid layer, each going clockwise.
    pub fn walls(&self) -> Vec<[DVec2; 2]> {
        let Some(layer) = self.solid else { return Vec::new() };
        outline::whole(self.grid(layer)).into_iter().map(|run| self.segment(layer, run)).collect()
    }

    /// The splices that bring `walls`, from [`Self::walls`], up to date after `cell` has changed:
    /// replace each range, in turn, by its segments. `ends` gives a wall's two ends.
    pub fn mend_walls<W>(
        &self,
        cell: Cell,
        walls: &[W],
        ends: impl Fn(&W) -> [DVec2; 2],
    ) -> Vec<(Range<usize>, Vec<[DVec2; 2]>)> {
        let Some(layer) = self.solid else { return Vec::new() };
        let mend = |(line, place): (Line, i32)| {
            let run = |wall: &W| self.run(layer, ends(wall));
            let start =
                walls.partition_point(|wall| (run(wall).line, run(wall).end) < (line, place));
            let touches = |run: &Run| run.line == line && run.start <= place + 1;
            let old: Vec<Run> = walls[start..].iter().map(run).take_while(touches).collect();
            let from = old.first().map_or(place, |run| run.start.min(place));
            let to = old.last().map_or(place + 1, |run| run.end.max(place + 1));
            let new = line.runs(self.grid(layer), from..to).into_iter();
            (start..start + old.len(), new.map(|run| self.segment(layer, run)).collect())
        };
        // From the last, so that no change moves the next.
        outline::sides(cell).into_iter().rev().map(mend).collect()
    }

    fn segment(&self, layer: usize, Run { line, start, end, tiles_after }: Run) -> [DVec2; 2] {
        let places = if tiles_after != line.upright { [start, end] } else { [end, start] };
        places.map(|place| {
            let corner = if line.upright { [line.before, place] } else { [place, line.before] };
            let pixel = DVec2::from(corner.map(f64::from)) * self.map.cell_size;
            self.to_world(pixel + self.map.layers[layer].style.offset)
        })
    }

    /// The reverse of [`Self::segment`].
    fn run(&self, layer: usize, ends: [DVec2; 2]) -> Run {
        let TileMap { columns, rows, cell_size, layers, .. } = &*self.map;
        let [a, b] = ends.map(|end| {
            let at = ((self.to_map(end) - layers[layer].style.offset) / cell_size).round();
            let inside = |place: f64, all: &Range<i32>| (place as i32).clamp(all.start, all.end);
            [inside(at.x, columns), inside(at.y, rows)]
        });
        let upright = a[0] == b[0];
        let (along, across) = if upright { (1, 0) } else { (0, 1) };
        let (start, end) = (a[along].min(b[along]), a[along].max(b[along]));
        let tiles_after = (a[along] < b[along]) != upright;
        Run { line: Line { upright, before: a[across] }, start, end, tiles_after }
    }
}
