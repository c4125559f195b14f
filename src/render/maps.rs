//! Tile maps. A frame visits only the cells that are in view.

use std::ops::Range;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Canvas;
use super::blit::{Pose, is_upright, texel};
use super::camera::Projection;
use super::pixel;
use super::sprites::Sprites;
use crate::draw::Color;
use crate::geometry::Bounds;
use crate::tilemap::{Content, Grid, Image, LayerStyle, PlacedMap, Stamp, Tile};

/// Tiles narrower than this many pixels are each one colour, and the canvas is painted pixel by pixel.
const SPECK: f64 = 3.0;
/// Looking at a cell costs about as much as painting this many pixels.
const CELL_COST: u64 = 8;

/// Paints the layers of a map that lie under the bodies, or else those `above` them.
pub(super) fn paint(
    canvas: &mut Canvas,
    placed: &PlacedMap,
    above: bool,
    view: &Projection,
    time: f64,
    sprites: &mut Sprites,
) {
    let map = &*placed.map;
    if let Some(color) = map.background.filter(|_| !above) {
        canvas.polygon(placed.bounds().corners().map(|corner| view.screen(corner)), color);
    }
    let middle = placed.to_map(view.centre);
    let scale = placed.metres_a_pixel() * view.scale * canvas.scale();
    for index in if above { placed.above..map.layers.len() } else { 0..placed.above } {
        let LayerStyle { visible, offset, tint, opacity, parallax } = map.layers[index].style;
        if !visible {
            continue;
        }
        let centre = middle - offset - (1.0 - parallax) * (middle - map.parallax_origin);
        let mut painter = Painter {
            seen: Bounds::centred(centre, view.visible().size() / placed.metres_a_pixel()),
            middle: view.middle() * canvas.scale(),
            turn: view.right,
            scale,
            tint: tint.with_alpha(opacity),
            placed,
            time,
            canvas,
            sprites,
        };
        match &map.layers[index].content {
            Content::Tiles(_) if map.cell_size.max_element() * scale < SPECK => {
                if !painter.canvas.is_measuring_cover() {
                    painter.specks(placed.grid(index));
                }
            }
            Content::Tiles(_) => painter.tiles(placed.grid(index)),
            Content::Objects { list, drawn } => {
                let stamps = drawn.iter().filter_map(|&place| map.object_stamp(&list[place], time));
                stamps.for_each(|stamp| painter.stamp(&stamp));
            }
            Content::Image { image: Some(image), repeats } => painter.image(image, *repeats),
            Content::Image { image: None, .. } => {}
        }
    }
}

/// Paints one layer.
struct Painter<'a> {
    canvas: &'a mut Canvas,
    sprites: &'a mut Sprites,
    placed: &'a PlacedMap,
    time: f64,
    tint: Color,
    /// Holds the part of the layer that is in view, in the map's pixels.
    seen: Bounds,
    /// Where the centre of that is on the canvas, and how the layer is turned and scaled about it.
    middle: DVec2,
    turn: DVec2,
    scale: f64,
}

impl Painter<'_> {
    #[inline]
    fn stamp(&mut self, stamp: &Stamp) {
        let pose = Pose {
            centre: self.middle
                + (stamp.centre - self.seen.centre()).rotate(self.turn) * self.scale,
            size: stamp.size * self.scale,
            along: stamp.along.rotate(self.turn),
            tint: self.tint,
            smooth: self.placed.placing.smooth,
            askew: !is_upright(stamp.along),
            is_tile: is_upright(stamp.along),
        };
        if let Some(part) = self.sprites.of_map(self.canvas, stamp.image, stamp.rect) {
            self.canvas.blit(part, &pose);
        }
    }

    fn tiles(&mut self, grid: &Grid) {
        let map = &*self.placed.map;
        let [columns, rows] = steps(self.seen.grown(map.overhang()), map.cell_size);
        let inside =
            |seen: Range<i32>, all: &Range<i32>| seen.start.max(all.start)..seen.end.min(all.end);
        let (columns, rows) = (inside(columns, &map.columns), inside(rows, &map.rows));
        for row in ordered(rows, map.backward[1]) {
            if !self.canvas.spend(columns.len() as u64 * CELL_COST) {
                return;
            }
            for column in ordered(columns.clone(), map.backward[0]) {
                if let Some(stamp) = map.stamp(grid.get([column, row]), [column, row], self.time) {
                    self.stamp(&stamp);
                }
            }
        }
    }

    fn specks(&mut self, grid: &Grid) {
        let (map, mut colors) = (&*self.placed.map, FxHashMap::<u32, u32>::default());
        let step = DVec2::new(self.turn.x, -self.turn.y) / self.scale;
        let (area, mut texels) = (self.canvas.clip, Vec::new());
        for y in area.min.y..area.max.y {
            texels.clear();
            let mut last = (Tile::NONE, 0);
            for x in area.min.x..area.max.x {
                let offset = DVec2::new(x.into(), y.into()) + 0.5 - self.middle;
                let at = (self.seen.centre() + offset.rotate(step)) / map.cell_size;
                let cell = pixel::Point::floor(at);
                let cell = Some([cell.x, cell.y]).filter(|&cell| self.placed.holds(cell));
                let tile = cell.map_or(Tile::NONE, |cell| grid.get(cell));
                if tile != last.0 {
                    last = (tile, *colors.entry(tile.number()).or_insert_with(|| self.mean(tile)));
                }
                texels.push(last.1);
            }
            let row =
                area.within(pixel::Point::new(i32::MIN, y), pixel::Point::new(i32::MAX, y + 1));
            self.canvas.each_row(row, |pixels, _| {
                for (under, &texel) in
                    pixels.iter_mut().zip(&texels).filter(|(_, texel)| **texel != 0)
                {
                    *under = texel::over(*under, texel);
                }
            });
        }
    }

    /// The colour of a tile as a whole, as a texel.
    fn mean(&mut self, tile: Tile) -> u32 {
        let stamp = self.placed.map.stamp(tile, [0, 0], self.time);
        let part =
            stamp.and_then(|stamp| self.sprites.of_map(self.canvas, stamp.image, stamp.rect));
        texel::multiply(part.map_or(0, |part| part.mean()), self.tint.premultiplied())
    }

    fn image(&mut self, image: &Image, repeats: [bool; 2]) {
        let size = DVec2::from(image.size.map(f64::from));
        let seen = steps(self.seen, size);
        let [across, down] =
            [0, 1].map(|axis| if repeats[axis] { seen[axis].clone() } else { 0..1 });
        for (x, y) in down.flat_map(|y| across.clone().map(move |x| (x, y))) {
            if !self.canvas.spend(32 * CELL_COST) {
                return;
            }
            self.stamp(&image.stamp(DVec2::new(x.into(), y.into()) * size));
        }
    }
}

/// The columns and the rows that `bounds` touches, of a grid with cells of this size.
fn steps(bounds: Bounds, size: DVec2) -> [Range<i32>; 2] {
    let [min, max] = [bounds.min, bounds.max].map(|corner| pixel::Point::floor(corner / size));
    [min.x..max.x + 1, min.y..max.y + 1]
}

fn ordered(places: Range<i32>, backward: bool) -> impl Iterator<Item = i32> {
    let mirror = places.start + places.end - 1;
    places.map(move |place| if backward { mirror - place } else { place })
}
